#include "common/os/thread.h"

#include <locale.h>
#include <stdio.h>

#include "common/os/clock.h"
#include "common/os/lock.h"
#include "common/os/process.h"
#include "common/os/win32/exit.h"
#include "common/os/win32/thread_clock.h"
#include "common/util/macros.h"

enum {
    STACK_SIZE = 8 << 20, /* reserved only; the program's default may be far less */
    MAX_EXIT_HOOKS = 4,
    READS_PER_LAG = 8,
};

static struct {
    HRESULT(WINAPI *get_description)(HANDLE thread, wchar_t **description);
    HRESULT(WINAPI *set_description)(HANDLE thread, const wchar_t *description);
    LONG(NTAPI *next_thread)
    (HANDLE process, HANDLE thread, ACCESS_MASK access, ULONG attributes, ULONG flags,
     HANDLE *next);
} calls;

/* Not later, when a hook would have to wait for the loader's lock. */
__attribute__((constructor(101))) static void find_calls(void)
{
    calls.get_description = system_function(L"kernelbase.dll", "GetThreadDescription");
    calls.set_description = system_function(L"kernelbase.dll", "SetThreadDescription");
    calls.next_thread = system_function(L"ntdll.dll", "NtGetNextThread");
    os_program_name();
}

os_thread_id os_current_thread(void)
{
    return GetCurrentThreadId();
}

/* NULL once it has ended. Its id may then go to another process's thread. */
static HANDLE open_thread(os_thread_id id)
{
    if (id == GetCurrentThreadId())
        return GetCurrentThread();
    HANDLE thread = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, id);
    if (!thread ||
        (GetProcessIdOfThread(thread) == GetCurrentProcessId() && thread_is_alive(thread)))
        return thread;
    CloseHandle(thread);
    return NULL;
}

static void close_thread(HANDLE thread)
{
    if (thread && thread != GetCurrentThread())
        CloseHandle(thread);
}

/* One without a description has the program's name, as on Linux. */
static void read_name(HANDLE thread, char name[THREAD_NAME_SIZE])
{
    wchar_t *description = NULL;
    char whole[3 * THREAD_NAME_SIZE] = "";
    if (calls.get_description && SUCCEEDED(calls.get_description(thread, &description))) {
        description[wcsnlen(description, THREAD_NAME_SIZE - 1)] = L'\0';
        text_from_wide(description, whole, sizeof whole);
        LocalFree(description);
    }
    snprintf(name, THREAD_NAME_SIZE, "%s", whole[0] ? whole : os_program_name());
}

bool os_thread_name(os_thread_id id, char name[THREAD_NAME_SIZE])
{
    os_error_state saved_error = os_save_error();
    HANDLE thread = open_thread(id);
    if (thread)
        read_name(thread, name);
    close_thread(thread);
    os_restore_error(saved_error);
    return thread;
}

void os_current_thread_name(char name[THREAD_NAME_SIZE])
{
    os_thread_name(os_current_thread(), name);
}

/* A snapshot of Toolhelp would list the threads of every process, for milliseconds. */
void os_list_threads(void (*visit)(void *context, os_thread_id thread), void *context)
{
    HANDLE thread = NULL, next;
    while (calls.next_thread &&
           calls.next_thread(GetCurrentProcess(), thread, THREAD_QUERY_LIMITED_INFORMATION, 0, 0,
                             &next) == 0) {
        close_thread(thread);
        thread = next;
        if (thread_is_alive(thread))
            visit(context, GetThreadId(thread));
    }
    close_thread(thread);
}

/* Hooks ask often, and a clock that moves in ticks is a call to a server under Wine. */
static bool read_own_clock(uint64_t *ns)
{
    static _Thread_local uint64_t running_ns, next_read_ns;
    uint64_t lag_ns = thread_clock_lag_ns(), now_ns = lag_ns ? os_monotonic_ns() : 0;
    if (now_ns >= next_read_ns && !thread_clock_read(GetCurrentThread(), &running_ns))
        return false;
    if (now_ns >= next_read_ns)
        next_read_ns = now_ns + lag_ns / READS_PER_LAG;
    *ns = running_ns;
    return true;
}

bool os_thread_running_ns(os_thread_id id, uint64_t *ns)
{
    DWORD saved_error = GetLastError();
    HANDLE thread = open_thread(id);
    bool is_read =
        thread == GetCurrentThread() ? read_own_clock(ns) : thread && thread_clock_read(thread, ns);
    close_thread(thread);
    SetLastError(saved_error);
    return is_read;
}

uint64_t os_current_thread_running_ns(void)
{
    uint64_t ns = 0;
    os_thread_running_ns(os_current_thread(), &ns);
    return ns;
}

/* Windows tells these two only to an administrator's trace. */
bool os_thread_runnable_ns(os_thread_id thread, uint64_t *ns)
{
    (void)thread, (void)ns;
    return false;
}

bool os_thread_is_ready(os_thread_id thread)
{
    (void)thread;
    return false;
}

void os_thread_yield(void)
{
    SwitchToThread();
}

void os_sleep_ms(unsigned ms)
{
    Sleep(ms);
}

/* Not fiber-local storage, whose callbacks also run when the program deletes a fiber. */
static void (*exit_hooks[MAX_EXIT_HOOKS])(void *value);
static _Thread_local void *exit_values[MAX_EXIT_HOOKS];

static void NTAPI run_exit_hooks(void *module, DWORD reason, void *reserved)
{
    (void)module, (void)reserved;
    for (size_t i = 0; reason == DLL_THREAD_DETACH && i < MAX_EXIT_HOOKS; i++) {
        if (exit_values[i])
            exit_hooks[i](exit_values[i]);
        exit_values[i] = NULL;
    }
}

__attribute__((section(".CRT$XLY"), used)) static const PIMAGE_TLS_CALLBACK at_thread_exit =
    run_exit_hooks;

bool os_exit_hook_create(os_exit_hook *hook, void (*at_exit)(void *value))
{
    static atomic_uint count;
    *hook = atomic_fetch_add(&count, 1);
    if (*hook < MAX_EXIT_HOOKS)
        exit_hooks[*hook] = at_exit;
    return *hook < MAX_EXIT_HOOKS;
}

bool os_exit_hook_set(os_exit_hook hook, void *value)
{
    exit_values[hook] = value;
    return true;
}

static DWORD WINAPI run_thread(void *argument)
{
    struct os_thread *thread = argument;
    wchar_t name[THREAD_NAME_SIZE];
    if (calls.set_description && wide_from_text(thread->name, name, COUNT_OF(name)))
        calls.set_description(GetCurrentThread(), name);
    _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_ALL, "C");
    thread->handle.id = GetCurrentThreadId();
    thread->run(thread);
    SetEvent(thread->handle.done);

    /* Killed in the middle of its own end, a thread under Wine may keep a lock that exit needs. */
    if (exit_has_begun())
        Sleep(INFINITE);
    return 0;
}

bool os_thread_start(struct os_thread *thread)
{
    thread->handle = (os_thread_handle){.done = CreateEventW(NULL, TRUE, FALSE, NULL)};
    HANDLE started = thread->handle.done ? CreateThread(NULL, STACK_SIZE, run_thread, thread,
                                                        STACK_SIZE_PARAM_IS_A_RESERVATION, NULL)
                                         : NULL;
    return started && CloseHandle(started);
}

/* Not for the thread's very end, which needs the loader's lock: an exiting thread may have that. */
void os_thread_join(struct os_thread *thread)
{
    if (thread->handle.id != GetCurrentThreadId())
        WaitForSingleObject(thread->handle.done, INFINITE);
}

/* Windows has neither masks for faults nor numbers that a program can count on. */
void os_thread_allow_faults(void)
{
}

void os_thread_separate_files(void)
{
}

bool os_files_are_separate(void)
{
    return false;
}
