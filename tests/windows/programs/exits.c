/* exits SCENARIO: the ways in which a process ends, while the sampler suspends its threads. */
#include "tests/windows/programs/program.h"

#include <drawprof.h>
#include <tlhelp32.h>

enum {
    THREAD_SUSPEND_COUNT = 35, /* a class of NtQueryInformationThread that the headers lack */
    STATUS = 7,
    PATIENCE_MS = 20000,
    MAX_THREADS = 16,
};

enum exit_way {
    BY_RETURN,
    BY_EXIT_PROCESS,
    BY_NTDLL,
    BY_OTHER_THREAD,
    EXIT_WAYS
};

static int exit_number;
static bool exits_early;
static HANDLE spinning_thread, go;
static volatile bool is_running, is_ending;
static LONG (*query)(HANDLE, int, void *, ULONG, ULONG *);

static void *ntdll_function(const char *name)
{
    return (void *)GetProcAddress(GetModuleHandleA("ntdll"), name);
}

/* The sampler needs from a few to hundreds of milliseconds to start, so no fixed time will do. */
static int wait_for_stops(int wanted, double at_most_ms)
{
    double end_ms = now_ms() + at_most_ms;
    int stops = 0;
    for (bool was_stopped = false; stops < wanted && now_ms() < end_ms;) {
        ULONG count;
        REQUIRE(query(spinning_thread, THREAD_SUSPEND_COUNT, &count, sizeof count, NULL) == 0);
        stops += count > 0 && !was_stopped;
        was_stopped = count > 0;
    }
    return stops;
}

static DWORD WINAPI spin(void *unused)
{
    (void)unused;
    /* Under Wine a thread that spins would delay each call of the starting sampler. */
    WaitForSingleObject(go, INFINITE);
    for (is_running = true; !is_ending;)
        continue;
    return 0;
}

static void start_spinning(void)
{
    SetEvent(go);
    while (!is_running)
        Sleep(1);
}

static void wait_until_sampled(void)
{
    REQUIRE(wait_for_stops(1, PATIENCE_MS) == 1);
    start_spinning();
    REQUIRE(wait_for_stops(3, PATIENCE_MS) == 3);
}

static DWORD WINAPI time_the_exit(void *unused)
{
    (void)unused;
    if (exits_early) {
        Sleep(exit_number * exit_number); /* densely early, and far enough for a slow start */
        start_spinning();
    } else {
        wait_until_sampled();
    }
    if (exit_number % EXIT_WAYS == BY_OTHER_THREAD)
        ExitProcess(0);
    is_ending = true;
    return 0;
}

/* Each orderly way: while the process is being sampled, or early, while the sampler starts. */
static void exit_once(void)
{
    spinning_thread = OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId());
    REQUIRE(spinning_thread && CreateThread(NULL, 0, time_the_exit, NULL, 0, NULL));
    spin(NULL);
    if (exit_number % EXIT_WAYS == BY_EXIT_PROCESS)
        ExitProcess(0);
    if (exit_number % EXIT_WAYS == BY_NTDLL)
        ((void (*)(LONG))ntdll_function("RtlExitUserProcess"))(0);
}

static PROCESS_INFORMATION start_again(const char *words, int number, DWORD flags)
{
    char line[MAX_PATH + 32];
    snprintf(line, sizeof line, "\"%s\" %s %d", __argv[0], words, number);
    STARTUPINFOA startup = {sizeof startup};
    PROCESS_INFORMATION child;
    REQUIRE(CreateProcessA(NULL, line, NULL, NULL, FALSE, flags, NULL, NULL, &startup, &child));
    return child;
}

/* Starts itself for each exit, which is quicker than starting Wine. */
static void many_exits(int count)
{
    int hung = 0;
    for (int i = 0; i < count; i++) {
        PROCESS_INFORMATION child = start_again(exits_early ? "once early" : "once", i, 0);
        DWORD status = 1;
        if (WaitForSingleObject(child.hProcess, PATIENCE_MS) == WAIT_TIMEOUT)
            hung += TerminateProcess(child.hProcess, 1);
        else
            REQUIRE(GetExitCodeProcess(child.hProcess, &status) && status == 0);
        CloseHandle(child.hProcess);
        CloseHandle(child.hThread);
    }
    printf("= hung %d\n", hung);
}

/* mov rax, target; jmp rax */
static struct __attribute__((packed)) {
    uint8_t load_rax[2];
    void *target;
    uint8_t jump_to_rax[2];
} other_code = {{0x48, 0xb8}, NULL, {0xff, 0xe0}};

static LONG (*system_call)(HANDLE process, LONG status);

static void swap_code(void)
{
    uint8_t code[sizeof other_code];
    DWORD before;
    REQUIRE(VirtualProtect((void *)system_call, sizeof code, PAGE_EXECUTE_READWRITE, &before));
    memcpy(code, (void *)system_call, sizeof code);
    memcpy((void *)system_call, &other_code, sizeof code);
    memcpy(&other_code, code, sizeof code);
}

static _Atomic int ended_threads;

static void NTAPI count_ended_thread(void *module, DWORD reason, void *reserved)
{
    (void)module, (void)reserved;
    ended_threads += reason == DLL_THREAD_DETACH;
}

__attribute__((section(".CRT$XLY"), used)) static const PIMAGE_TLS_CALLBACK at_thread_exit =
    count_ended_thread;

/* A stop in the instant before the call hangs the process. This makes that instant long. */
static LONG watch_then_call(HANDLE process, LONG status)
{
    printf("= stops %d\n", wait_for_stops(1, 300));
    printf("= ended_threads %d\n", ended_threads);
    fflush(stdout);
    swap_code();
    return system_call(process, status);
}

static LONG WINAPI handle_crash(EXCEPTION_POINTERS *exception)
{
    return exception->ExceptionRecord->ExceptionCode == STATUS ? EXCEPTION_EXECUTE_HANDLER
                                                               : EXCEPTION_CONTINUE_EXECUTION;
}

static DWORD WINAPI crash(void *code)
{
    RaiseException((DWORD)(uintptr_t)code, 0, 0, NULL);
    return 0;
}

/* On a thread of its own, where the C library has no handler. */
static void crash_with(uintptr_t code)
{
    WaitForSingleObject(CreateThread(NULL, 0, crash, (void *)code, 0, NULL), INFINITE);
}

static DWORD WINAPI end_at_once(void *unused)
{
    (void)unused;
    return 0;
}

static void watch_the_end(char **words)
{
    /* One end of the program's own shows that ends are counted. */
    WaitForSingleObject(CreateThread(NULL, 0, end_at_once, NULL, 0, NULL), INFINITE);

    /* Under its second name is the system call itself, and not drawprof's jump. */
    system_call = ntdll_function("ZwTerminateProcess");
    other_code.target = (void *)watch_then_call;
    swap_code();
    if (has_word(words, "exit"))
        ExitProcess(STATUS);
    if (has_word(words, "terminate"))
        TerminateProcess(GetCurrentProcess(), STATUS);
    if (has_word(words, "terminate_by_handle"))
        TerminateProcess(OpenProcess(PROCESS_TERMINATE, FALSE, GetCurrentProcessId()), STATUS);
    if (has_word(words, "handled_crash"))
        SetUnhandledExceptionFilter(handle_crash);
    if (has_word(words, "crash") || has_word(words, "handled_crash"))
        crash_with(STATUS);
}

/* All but this thread and the spinning one. */
static size_t open_other_threads(HANDLE threads[MAX_THREADS])
{
    HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {sizeof entry};
    size_t count = 0;
    for (BOOL has_entry = Thread32First(list, &entry); has_entry && count < MAX_THREADS;
         has_entry = Thread32Next(list, &entry)) {
        DWORD id = entry.th32ThreadID;
        if (entry.th32OwnerProcessID == GetCurrentProcessId() && id != GetCurrentThreadId() &&
            id != GetThreadId(spinning_thread))
            threads[count++] = OpenThread(THREAD_SUSPEND_RESUME, FALSE, id);
    }
    CloseHandle(list);
    return count;
}

/*
 * As a crash reporter may, and just while the sampler has suspended a thread. The others may hold
 * the heap's or the loader's lock, so the loop takes neither.
 */
static void suspend_all_then_terminate(void)
{
    HANDLE threads[MAX_THREADS];
    size_t count = open_other_threads(threads);
    for (double end_ms = now_ms() + PATIENCE_MS; now_ms() < end_ms; wait_for_stops(1, 100)) {
        for (size_t i = 0; i < count; i++)
            SuspendThread(threads[i]);
        if (wait_for_stops(1, 1))
            TerminateProcess(GetCurrentProcess(), STATUS);
        for (size_t i = 0; i < count; i++)
            ResumeThread(threads[i]);
    }
}

/* Calls that could have ended this process. */
static void survive(void)
{
    REQUIRE(!TerminateProcess(go, STATUS) && GetLastError() == ERROR_INVALID_HANDLE);
    HANDLE child = start_again("once", 0, CREATE_SUSPENDED).hProcess;
    DWORD status;
    REQUIRE(TerminateProcess(child, STATUS) && WaitForSingleObject(child, INFINITE) == 0);
    REQUIRE(GetExitCodeProcess(child, &status) && status == STATUS);
    SetUnhandledExceptionFilter(handle_crash);
    crash_with(STATUS + 1);
    printf("= stops %d\n", wait_for_stops(3, PATIENCE_MS));
}

int main(int argc, char **argv)
{
    exits_early = has_word(argv, "early");
    exit_number = (int)strtol(argv[argc - 1], NULL, 10);
    if (has_word(argv, "many")) {
        many_exits(exit_number);
        return 0;
    }
    query = ntdll_function("NtQueryInformationThread");
    go = CreateEventA(NULL, TRUE, FALSE, NULL);
    REQUIRE(go);
    drawprof_frame_mark();
    if (has_word(argv, "once")) {
        exit_once();
        return 0;
    }
    if (has_word(argv, "last_thread")) {
        for (int i = 0; i < 10; i++) {
            DRAWPROF_ZONE("frame");
            Sleep(10);
            drawprof_frame_mark();
        }
        ExitThread(0);
    }
    spinning_thread = CreateThread(NULL, 0, spin, NULL, 0, NULL);
    wait_until_sampled();
    if (has_word(argv, "watch"))
        watch_the_end(argv);
    if (has_word(argv, "suspend_all"))
        suspend_all_then_terminate();
    if (has_word(argv, "survive"))
        survive();
    return 0;
}
