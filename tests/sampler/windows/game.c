/*
 * A Windows program with known stacks. It needs no C library and no headers. The two long passes,
 * and the two short ones, have stack frames of one size, so only return addresses tell them apart.
 */
#define IMPORT __attribute__((dllimport))
#define FUNCTION static __attribute__((noinline))

typedef unsigned long long word;

IMPORT extern int (*__wine_unix_call_dispatcher)(word functions, unsigned index, word argument);
IMPORT unsigned GetEnvironmentVariableA(const char *name, char *value, unsigned size);
IMPORT void Sleep(unsigned ms);
IMPORT void *CreateEventA(void *security, int is_manual, int is_set, const char *name);
IMPORT unsigned WaitForSingleObject(void *handle, unsigned ms);
IMPORT void ExitProcess(unsigned status);
IMPORT void engine_update(unsigned rounds);

enum {
    CLEAR,
    PRESENT,
    FRAMES = 15,
    ROUNDS = 2000000,
    SHORT_CALLS = 1000,
};

static word driver;
static volatile unsigned sink;

FUNCTION void call_driver(unsigned index, word argument)
{
    sink = (unsigned)__wine_unix_call_dispatcher(driver, index, argument);
}

FUNCTION void long_shadows(void)
{
    call_driver(CLEAR, 3 * ROUNDS);
}

FUNCTION void long_world(void)
{
    call_driver(CLEAR, ROUNDS);
}

FUNCTION void short_sprites(void)
{
    for (int i = 0; i < 3 * SHORT_CALLS; i++)
        call_driver(CLEAR, ROUNDS / SHORT_CALLS);
}

FUNCTION void short_text(void)
{
    for (int i = 0; i < SHORT_CALLS; i++)
        call_driver(CLEAR, ROUNDS / SHORT_CALLS);
}

static inline __attribute__((always_inline)) void add_forces(void)
{
    for (unsigned i = 0; i < ROUNDS; i++)
        sink += i; /* the hot line */
}

FUNCTION void simulate(void)
{
    add_forces();
}

FUNCTION void pace_frame(void)
{
    Sleep(10);
}

FUNCTION void wait_for_loader(void *event)
{
    sink = WaitForSingleObject(event, 10);
}

void start(void)
{
    char address[32];
    if (!GetEnvironmentVariableA("DRIVER_FUNCTIONS", address, sizeof address))
        ExitProcess(1);
    for (const char *digit = address; *digit; digit++)
        driver = 10 * driver + (word)(*digit - '0');
    void *event = CreateEventA(0, 0, 0, 0);
    call_driver(PRESENT, 1);
    Sleep(100); /* the sampler starts meanwhile */
    for (int frame = 0; frame < FRAMES; frame++) {
        simulate();
        engine_update(ROUNDS);
        long_shadows();
        long_world();
        short_sprites();
        short_text();
        pace_frame();
        wait_for_loader(event);
        call_driver(PRESENT, 1);
    }
    ExitProcess(0);
}
