#include "common/os/win32/exit.h"

#include "common/os/process.h"
#include "common/os/win32/redirect.h"
#include "common/util/macros.h"

enum {
    MAX_HOLD_MS = 2000
};

static _Atomic bool has_begun, is_held;
static _Atomic int ending_calls;
static os_exit_function *_Atomic at_exit;
static void(NTAPI *exit_process)(LONG status);
static LONG(NTAPI *terminate_process)(HANDLE process, LONG status);

void os_at_exit(os_exit_function *run)
{
    at_exit = run;
}

static void run_once(bool threads_are_alive)
{
    os_exit_function *run = at_exit;
    if (run)
        run(threads_are_alive);
    at_exit = NULL;
}

bool exit_has_begun(void)
{
    return has_begun;
}

bool exit_hold(void)
{
    is_held = true;
    is_held = ending_calls == 0;
    return is_held;
}

void exit_release(void)
{
    is_held = false;
}

/* The wait has a limit, since a program's crash handler may have suspended the holder. */
static void begin_ending(void)
{
    ending_calls++;
    for (int i = 0; is_held && i < MAX_HOLD_MS; i++)
        Sleep(1);
}

/* The function may give up before the sampler has stopped, as when a disk is stuck. */
static void NTAPI stop_then_exit(LONG status)
{
    has_begun = true;
    run_once(true);
    begin_ending();
    exit_process(status);
}

/* It returns if the call fails, or is meant for another process. */
static LONG NTAPI wait_then_terminate(HANDLE process, LONG status)
{
    begin_ending();
    LONG result = terminate_process(process, status);
    ending_calls--;
    return result;
}

/* Wine's ntdll then terminates the process by a call of its own, which no table leads to. */
static LONG WINAPI filter_then_wait(EXCEPTION_POINTERS *exception)
{
    LONG result = UnhandledExceptionFilter(exception);
    if (result != EXCEPTION_CONTINUE_EXECUTION)
        begin_ending();
    return result;
}

/* A mingw library's destructors run before its atexit handlers, which may ask what has ended. */
__attribute__((destructor)) static void stop_at_detach(void)
{
    run_once(false);
}

void exit_watch(void)
{
    static const wchar_t ntdll[] = L"ntdll.dll";
    /* exit, ExitProcess and a return from main all lead to the first. */
    static const char exit_name[] = "RtlExitUserProcess", terminate_name[] = "NtTerminateProcess";
    exit_process = system_function(ntdll, exit_name);

    /* Windows ends a terminated process with its suspended threads. Wine's caller stays stopped. */
    if (system_function(ntdll, "wine_get_version")) {
        terminate_process = system_function(ntdll, terminate_name);
        /* Not the program's filter, but the one that calls it. */
        void(NTAPI * set_filter)(LPTOP_LEVEL_EXCEPTION_FILTER) =
            system_function(ntdll, "RtlSetUnhandledExceptionFilter");
        if (set_filter)
            set_filter(filter_then_wait);
    }

    const struct redirect redirects[] = {
        {exit_name, (void *)exit_process, (void *)stop_then_exit},
        {terminate_name, (void *)terminate_process, (void *)wait_then_terminate},
    };
    redirect_functions(GetModuleHandleW(ntdll), redirects, COUNT_OF(redirects));
}
