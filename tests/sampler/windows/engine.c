/* A stripped library: only its export has a name, and a function without one follows that. */
static volatile unsigned sink;

static void hidden(unsigned rounds);

__attribute__((dllexport)) void engine_update(unsigned rounds)
{
    hidden(rounds);
    sink++;
}

static __attribute__((noinline)) void hidden(unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        sink += i;
}
