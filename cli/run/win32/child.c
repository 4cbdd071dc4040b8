#include "cli/run/child.h"

#include <stdlib.h>
#include <string.h>

#include "cli/run/win32/launch.h"
#include "cli/ui/messages.h"
#include "cli/ui/win32/console.h"
#include "common/os/clock.h"
#include "common/util/checked_alloc.h"

/* Some builds of mingw would expand a * that is meant for the program. */
int expands_wildcards __asm__("_dowildcard") = 0;

static HANDLE job, interrupted;

static wchar_t *widen(const char *text)
{
    size_t capacity = strlen(text) + 1;
    wchar_t *wide = CHECK_ALLOC(calloc(capacity, sizeof *wide));
    wide_from_text(text, wide, capacity);
    return wide;
}

void child_set_variable(const char *name, const char *value)
{
    wchar_t *wide_name = widen(name), *wide_value = value ? widen(value) : NULL;
    CHECK_ALLOC(SetEnvironmentVariableW(wide_name, wide_value) || !value);
    free(wide_name);
    free(wide_value);
}

/* By the C library's rules: a quote counts unless an odd number of backslashes comes before it. */
static const wchar_t *after_argument(const wchar_t *next)
{
    bool is_quoted = false;
    for (size_t backslashes = 0; *next && (is_quoted || !wcschr(L" \t", *next)); next++) {
        is_quoted ^= *next == L'"' && backslashes % 2 == 0;
        backslashes = *next == L'\\' ? backslashes + 1 : 0;
    }
    return next + wcsspn(next, L" \t");
}

/* As it was typed, since each program takes its line apart in a way of its own. */
static wchar_t *command_line_from(char **argv)
{
    int skipped = __argc;
    for (char **each = argv; *each; each++)
        skipped--;
    const wchar_t *line = GetCommandLineW();
    while (skipped-- > 0)
        line = after_argument(line);
    return CHECK_ALLOC(_wcsdup(line));
}

/* Every program in the console gets the key itself. */
static BOOL WINAPI note_interrupt(DWORD event)
{
    return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && SetEvent(interrupted);
}

/* The job only counts the program's descendants. They may leave it. */
static void follow_descendants(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    job = CreateJobObjectW(NULL, NULL);
    if (SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, process);
}

struct child_end child_run(char **argv, child_watcher *watch, void *context)
{
    PROCESS_INFORMATION child;
    int failure_status;
    wchar_t *command_line = command_line_from(argv);
    const char *problem = launch_suspended(argv[0], command_line, NULL, &child, &failure_status);
    free(command_line);
    if (problem) {
        tell("cannot run %s: %s", argv[0], problem);
        return (struct child_end){false, failure_status};
    }
    interrupted = CreateEventW(NULL, FALSE, FALSE, NULL);
    SetConsoleCtrlHandler(note_interrupt, TRUE);
    follow_descendants(child.hProcess);

    console_restore_code_page();
    ResumeThread(child.hThread);
    while (WaitForSingleObject(child.hProcess, watch(context) ?: INFINITE) == WAIT_TIMEOUT)
        continue;
    console_use_utf8();
    ResetEvent(interrupted);

    DWORD status = EXIT_FAILURE;
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    if (status == (DWORD)STATUS_CONTROL_C_EXIT)
        tell("%s was ended by Ctrl-C", argv[0]);
    else if (launch_status_is_crash(status))
        tell("%s was ended by exception 0x%08lx", argv[0], status);
    return (struct child_end){true, (int)status, os_unix_time_ns()};
}

enum descendants child_wait_for_descendants(unsigned ms)
{
    if (WaitForSingleObject(interrupted, ms) == WAIT_OBJECT_0)
        return DESCENDANTS_ABANDONED;
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts = {0};
    QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts,
                              NULL);
    return counts.ActiveProcesses ? DESCENDANTS_ALIVE : DESCENDANTS_GONE;
}

static uint64_t ns_of(FILETIME time)
{
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

static bool is_younger(DWORD pid, unsigned seconds)
{
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
    if (!process)
        return false;
    FILETIME start, now, unused;
    bool is_known = GetProcessTimes(process, &start, &unused, &unused, &unused);
    CloseHandle(process);
    GetSystemTimeAsFileTime(&now);
    return is_known && ns_of(start) + seconds * NS_PER_S > ns_of(now);
}

bool child_has_descendant_younger_than(unsigned seconds)
{
    union {
        JOBOBJECT_BASIC_PROCESS_ID_LIST list;
        ULONG_PTR room[1024];
    } processes = {0};
    QueryInformationJobObject(job, JobObjectBasicProcessIdList, &processes, sizeof processes, NULL);
    const ULONG_PTR *ids = processes.list.ProcessIdList;
    for (DWORD i = 0; i < processes.list.NumberOfProcessIdsInList; i++) {
        if (is_younger((DWORD)ids[i], seconds))
            return true;
    }
    return false;
}

void child_finish(void)
{
    SetConsoleCtrlHandler(note_interrupt, FALSE);
}
