/* accuracy-simulated CAPTURE NAME=NUMBER...: the same arguments always give the same capture. */
#include <err.h>

#include "tests/accuracy/game/game.h"
#include "tests/accuracy/game/scenario.h"
#include "tests/accuracy/simulated/machine.h"

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: accuracy-simulated CAPTURE NAME=NUMBER...");
    scenario_read(argc - 2, argv + 2);
    machine_run(game_play);
    history_write_capture(argv[1]);
    game_print_measurements();
    return 0;
}
