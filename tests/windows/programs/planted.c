/* planted SCENARIO: a program without graphics whose time goes to known functions. */
#include "tests/windows/programs/program.h"

#include <drawprof.h>

#define NOINLINE __attribute__((noinline))

static volatile bool is_ending;
static HANDLE never;

/* Returns the time that it took. Each caller has a copy, and so holds that time itself. */
static inline __attribute__((always_inline)) double spin(double ms)
{
    double start_ms = now_ms();
    do {
        for (volatile int i = 0; i < 20000; i++) /* the hot line */
            continue;
    } while (now_ms() < start_ms + ms);
    return now_ms() - start_ms;
}

static unsigned scale = 1;
static double heavy_ms, light_ms, generated_ms, sleep_ms;

NOINLINE static void heavy_work(void)
{
    heavy_ms += spin(6 * scale);
}

NOINLINE static void light_work(void)
{
    light_ms += spin(2 * scale);
}

NOINLINE static void called_by_generated_code(void)
{
    generated_ms += spin(2 * scale);
}

/* It has a frame and no table: push rbx; sub rsp, 64; call rcx; add rsp, 64; pop rbx; ret. */
NOINLINE static void enter_generated_code(void)
{
    static const uint8_t code[] = {0x53, 0x48, 0x83, 0xec, 0x40, 0xff, 0xd1,
                                   0x48, 0x83, 0xc4, 0x40, 0x5b, 0xc3};
    static void (*volatile block)(void (*)(void));
    if (!block) {
        char *pages = VirtualAlloc(NULL, 4096, MEM_RESERVE | MEM_COMMIT, PAGE_EXECUTE_READWRITE);
        block = memcpy(pages + 64, code, sizeof code);
        char path[MAX_PATH + 32];
        DWORD length = GetTempPathA(MAX_PATH, path);
        snprintf(path + length, sizeof path - length, "perf-%lu.map", GetCurrentProcessId());
        FILE *map = fopen(path, "w");
        REQUIRE(map && fprintf(map, "%p %zx guest_block\n", (void *)block, sizeof code) &&
                !fclose(map));
    }
    block(called_by_generated_code);
}

NOINLINE static void pace_frame(void)
{
    double start_ms = now_ms();
    Sleep(5 * scale);
    sleep_ms += now_ms() - start_ms;
}

NOINLINE static void decode_level(void)
{
    spin(150);
}

static void run_frames(double seconds, int hitch_frame)
{
    for (double end_ms = now_ms() + 1000 * seconds; now_ms() < end_ms;) {
        DRAWPROF_ZONE("frame");
        heavy_work();
        light_work();
        enter_generated_code();
        if (hitch_frame-- == 0)
            decode_level();
        pace_frame();
        drawprof_frame_mark();
    }
}

/* Under Wine a stop may have to wait for the end of the thread's time slice, of some 3 ms. */
static void shares(void)
{
    scale = 6;
    run_frames(3, -1);
    printf("= heavy_work %f\n= light_work %f\n= called_by_generated_code %f\n= pace_frame %f\n",
           heavy_ms, light_ms, generated_ms, sleep_ms);
}

static void hitch(void)
{
    run_frames(2.2, 90);
}

static void start_thread(LPTHREAD_START_ROUTINE run, const wchar_t *description)
{
    typedef HRESULT describer(HANDLE, const wchar_t *);
    describer *describe =
        (void *)GetProcAddress(GetModuleHandleA("kernelbase"), "SetThreadDescription");
    HANDLE thread = CreateThread(NULL, 0, run, NULL, 0, NULL);
    if (description)
        describe(thread, description);
    CloseHandle(thread);
}

static DWORD WINAPI mix_audio(void *unused)
{
    (void)unused;
    for (; !is_ending; Sleep(3))
        spin(1);
    return 0;
}

static DWORD WINAPI wait_for_jobs(void *unused)
{
    (void)unused;
    return WaitForSingleObject(never, INFINITE);
}

static void threads(void)
{
    start_thread(mix_audio, NULL);
    start_thread(wait_for_jobs, L"Рабочий поток с длинным именем");
    run_frames(1.2, -1);
}

static DWORD WINAPI use_heap(void *unused)
{
    (void)unused;
    while (!is_ending)
        HeapFree(GetProcessHeap(), 0, HeapAlloc(GetProcessHeap(), 0, 100000));
    return 0;
}

static DWORD WINAPI end_soon(void *unused)
{
    (void)unused;
    DRAWPROF_ZONE("brief");
    spin(1);
    return 0;
}

/* The sampled threads hold the heap's and the loader's locks much of the time. */
static void churn(void)
{
    start_thread(use_heap, NULL);
    unsigned count = 0;
    for (double end_ms = now_ms() + 1000; now_ms() < end_ms; count++) {
        HMODULE plugin = LoadLibraryA("plugin.dll");
        REQUIRE(plugin);
        ((void (*)(void))GetProcAddress(plugin, "plugin_work"))();
        FreeLibrary(plugin);
        HANDLE thread = CreateThread(NULL, 0, end_soon, NULL, 0, NULL);
        WaitForSingleObject(thread, INFINITE);
        CloseHandle(thread);
        drawprof_frame_mark();
    }
    /* Long enough to be sampled, where the last one was. */
    void (*work)(void) = (void *)GetProcAddress(LoadLibraryA("plugin.dll"), "plugin_work");
    for (double end_ms = now_ms() + 700; now_ms() < end_ms; count++)
        work();
    printf("= rounds %u\n", count);
}

int main(int argc, char **argv)
{
    (void)argc;
    never = CreateEventA(NULL, TRUE, FALSE, NULL);
    if (has_word(argv, "shares"))
        shares();
    if (has_word(argv, "hitch"))
        hitch();
    if (has_word(argv, "threads"))
        threads();
    if (has_word(argv, "churn"))
        churn();
    is_ending = true;
    return 0;
}
