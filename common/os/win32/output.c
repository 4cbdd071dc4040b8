/* The os_output of file.h. No Windows program closes handles that it did not open. */
#include <errno.h>

#include "common/os/file.h"
#include "common/os/win32/handles.h"
#include "common/util/macros.h"

/* A byte that no file reaches, because a lock keeps readers out. */
#define LOCKED_OFFSET (INT64_MAX - 1)

static os_output standard_error;

/* A copy, since the program may close its own and get the number for another file. */
__attribute__((constructor(101))) static void remember_standard_error(void)
{
    HANDLE process = GetCurrentProcess(), handle = GetStdHandle(STD_ERROR_HANDLE);
    if (handle != INVALID_HANDLE_VALUE && GetFileType(handle) != FILE_TYPE_UNKNOWN)
        DuplicateHandle(process, handle, process, &standard_error.handle, 0, FALSE,
                        DUPLICATE_SAME_ACCESS);
}

const os_output *os_standard_error(void)
{
    return &standard_error;
}

bool os_output_open(os_output *output, const char *path, enum os_output_mode mode)
{
    static const DWORD creations[] = {
        [OS_OUTPUT_NEW] = CREATE_NEW,
        [OS_OUTPUT_EXISTING] = OPEN_EXISTING,
        [OS_OUTPUT_LOG] = OPEN_ALWAYS,
    };
    output->handle = file_open(path, GENERIC_WRITE, creations[mode], 0);
    return output->handle;
}

bool os_output_is_open(const os_output *output)
{
    return output->handle;
}

void os_output_close(os_output *output)
{
    if (output->handle)
        CloseHandle(output->handle);
    output->handle = NULL;
}

void os_output_lock(os_output *output)
{
    OVERLAPPED position = file_position(LOCKED_OFFSET);
    /* It waits, since another process may just be asking. */
    LockFileEx(output->handle, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &position);
}

enum os_lock_state os_file_lock_state(const char *path)
{
    HANDLE file = file_open(path, GENERIC_READ, OPEN_EXISTING, 0);
    if (!file)
        return OS_FILE_LOCK_UNKNOWN;
    OVERLAPPED position = file_position(LOCKED_OFFSET);
    enum os_lock_state state = OS_FILE_UNLOCKED;
    if (LockFileEx(file, LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &position))
        UnlockFileEx(file, 0, 1, 0, &position);
    else
        state = GetLastError() == ERROR_LOCK_VIOLATION ? OS_FILE_LOCKED : OS_FILE_LOCK_UNKNOWN;
    CloseHandle(file);
    return state;
}

bool os_output_write(os_output *output, const char *path, const void *bytes, size_t size)
{
    return os_output_write_at(output, path, bytes, size, FILE_APPEND);
}

bool os_output_write_at(os_output *output, const char *path, const void *bytes, size_t size,
                        uint64_t offset)
{
    (void)path;
    return file_write(output->handle, bytes, size, offset);
}

/* A console takes bytes in a code page that belongs to the program. */
bool os_output_try_write(const os_output *output, const void *bytes, size_t size)
{
    DWORD mode, count;
    if (!output->handle)
        return true; /* a program with windows has no standard error, and loses nothing */
    if (!GetConsoleMode(output->handle, &mode))
        return file_write(output->handle, bytes, size, FILE_APPEND);
    wchar_t wide[4096];
    int length = MultiByteToWideChar(CP_UTF8, 0, bytes, (int)size, wide, COUNT_OF(wide));
    return with_errno(WriteConsoleW(output->handle, wide, (DWORD)length, &count, NULL));
}

int os_output_columns(const os_output *output)
{
    CONSOLE_SCREEN_BUFFER_INFO console;
    return output->handle && GetConsoleScreenBufferInfo(output->handle, &console)
               ? console.srWindow.Right - console.srWindow.Left + 1
               : 0;
}
