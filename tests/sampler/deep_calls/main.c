/* deep-calls ROUNDS: for a second, works for so many rounds and then has the driver do so. */
#include <stdlib.h>
#include <time.h>

#include "tests/sampler/deep_calls/deep_work.h"

DEEP_WORK(program_work)
DEEP_WORK(other_work)

int main(int argc, char **argv)
{
    static int display, surface;
    unsigned rounds = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0;
    while (clock() < CLOCKS_PER_SEC) {
        eglSwapBuffers(&display, &surface);
        program_work(DEPTH, rounds);
        glClear(rounds);
        /* Rules get no more than `app` has, so this leaves room for the noise in their samples. */
        other_work(0, rounds);
    }
    return 0;
}
