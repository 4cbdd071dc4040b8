/* accuracy-vulkan or accuracy-gl NAME=NUMBER...: plays a scenario on a fake driver. */
#include "tests/accuracy/game/game.h"
#include "tests/accuracy/game/scenario.h"
#include "tests/accuracy/real/machine.h"

int main(int argc, char **argv)
{
    scenario_read(argc - 1, argv + 1);
    machine_init();
    game_play();
    game_print_measurements();
    machine_print_load();
    return 0;
}
