#include "common/os/file.h"

#include <errno.h>
#include <string.h>

#include "common/os/win32/handles.h"
#include "common/util/macros.h"

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

const char *os_file_name_of(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]) && name[-1] != ':')
        name--;
    return name;
}

bool os_path_is_absolute(const char *path)
{
    return is_separator(path[0]) || (path[0] && path[1] == ':');
}

struct os_file_status os_input_status(int input)
{
    BY_HANDLE_FILE_INFORMATION file;
    if (GetFileType(handle_of(input)) != FILE_TYPE_DISK)
        return (struct os_file_status){OS_FILE_OTHER};
    if (!with_errno(GetFileInformationByHandle(handle_of(input), &file)))
        return (struct os_file_status){0};
    return (struct os_file_status){
        file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FILE_FOLDER : OS_FILE_REGULAR,
        (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
        (int64_t)unix_ns_from_file_time(file.ftLastWriteTime),
        file.dwVolumeSerialNumber,
        (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow,
    };
}

struct os_file_status os_file_status_of(const char *path)
{
    /* To open a pipe is to use up its connection. */
    if (is_separator(path[0]) && is_separator(path[1]) && path[2] == '.' && is_separator(path[3]))
        return (struct os_file_status){OS_FILE_OTHER};
    HANDLE file = file_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return (struct os_file_status){0};
    struct os_file_status status = os_input_status(input_of(file));
    CloseHandle(file);
    return status;
}

static bool is_link(const char *path)
{
    wchar_t wide[PATH_MAX];
    DWORD attributes = wide_from_path(path, wide) ? GetFileAttributesW(wide) : 0;
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

struct os_file_status os_name_status_of(const char *path)
{
    return is_link(path) ? (struct os_file_status){OS_FILE_OTHER} : os_file_status_of(path);
}

/* Access lists decide here, and keep others out of a user's folders. */
bool os_file_is_mine(struct os_file_status status)
{
    return status.kind != OS_FILE_MISSING;
}

static bool can_open(const char *path, DWORD access)
{
    HANDLE file = file_open(path, access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    return file && CloseHandle(file);
}

bool os_file_is_readable(const char *path)
{
    return can_open(path, FILE_READ_DATA);
}

/* For a folder, that right is the one to add a file. */
bool os_file_is_writable(const char *path)
{
    return can_open(path, FILE_WRITE_DATA);
}

bool os_folder_free_bytes(const char *folder, uint64_t *bytes)
{
    wchar_t wide[PATH_MAX];
    ULARGE_INTEGER available = {0};
    bool is_known = wide_from_path(folder, wide) &&
                    with_errno(GetDiskFreeSpaceExW(wide, &available, NULL, NULL));
    *bytes = available.QuadPart;
    return is_known;
}

bool os_follow_link(const char *path, char resolved[PATH_MAX])
{
    if (!is_link(path))
        return snprintf(resolved, PATH_MAX, "%s", path) < PATH_MAX;
    HANDLE file = file_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return false;
    wchar_t wide[PATH_MAX];
    DWORD length = GetFinalPathNameByHandleW(file, wide, COUNT_OF(wide), 0);
    bool is_found = with_errno(length > 0 && length < COUNT_OF(wide));
    CloseHandle(file);
    return is_found && path_from_wide(wide, resolved);
}

void os_list_folder(const char *folder, void (*visit)(const char *name, void *context),
                    void *context)
{
    char text[PATH_MAX];
    wchar_t pattern[PATH_MAX];
    if (snprintf(text, sizeof text, "%s/*", folder) >= PATH_MAX || !wide_from_path(text, pattern))
        return;
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern, &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        if (text_from_wide(entry.cFileName, text, sizeof text))
            visit(text, context);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}

bool os_make_absolute(char path[PATH_MAX])
{
    wchar_t wide[PATH_MAX];
    char absolute[PATH_MAX];
    if (!wide_from_path(path, wide) || !path_from_wide(wide, absolute) ||
        strcmp(path, absolute) == 0)
        return false;
    memcpy(path, absolute, strlen(absolute) + 1);
    return true;
}

/* A drive or a server cannot be made, so only the last step has to succeed. */
bool os_make_folder(const char *folder)
{
    wchar_t wide[PATH_MAX];
    if (!wide_from_path(folder, wide))
        return false;
    for (wchar_t *next = wide; (next = wcschr(next + 1, L'\\')) && next[1];) {
        *next = L'\0';
        CreateDirectoryW(wide, NULL);
        *next = L'\\';
    }
    if (with_errno(CreateDirectoryW(wide, NULL)))
        return true;
    int cause = errno;
    bool exists = os_file_kind_of(folder) == OS_FILE_FOLDER;
    errno = cause;
    return exists;
}

bool os_state_folder(char folder[PATH_MAX])
{
    return folder_from_variable("LOCALAPPDATA", folder);
}

bool os_shared_temporary_folder(char folder[PATH_MAX])
{
    wchar_t wide[MAX_PATH + 1];
    DWORD length = GetTempPathW(COUNT_OF(wide), wide);
    if (!with_errno(length > 0))
        return false;
    wide[length - 1] = L'\0';
    return path_from_wide(wide, folder);
}

bool os_make_temporary_folder(const char *stem, char folder[PATH_MAX])
{
    char parent[PATH_MAX];
    wchar_t wide[PATH_MAX];
    for (unsigned try = 0; os_shared_temporary_folder(parent); try++) {
        snprintf(folder, PATH_MAX, "%s/%s-%lu-%u", parent, stem, GetCurrentProcessId(), try);
        if (wide_from_path(folder, wide) && with_errno(CreateDirectoryW(wide, NULL)))
            return true;
        if (errno != EEXIST)
            break;
    }
    return false;
}

bool os_remove(const char *path)
{
    wchar_t wide[PATH_MAX];
    bool is_folder = os_file_kind_of(path) == OS_FILE_FOLDER;
    return wide_from_path(path, wide) &&
           with_errno(is_folder ? RemoveDirectoryW(wide) : DeleteFileW(wide));
}

bool os_rename(const char *path, const char *new_path)
{
    wchar_t from[PATH_MAX], to[PATH_MAX];
    return wide_from_path(path, from) && wide_from_path(new_path, to) &&
           with_errno(MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING));
}

bool os_names_descriptor(const char *path)
{
    (void)path;
    return false;
}

/* N keeps it from the program's children. */
FILE *os_stream_create(const char *path)
{
    wchar_t wide[PATH_MAX];
    return wide_from_path(path, wide) ? _wfopen(wide, L"wbN") : NULL;
}

bool os_file_replace(const char *path, os_file_filler *fill, const void *context)
{
    char unfinished[PATH_MAX];
    if (!os_claim_numbered_name(path, "part", unfinished))
        return false;
    FILE *out = os_stream_create(unfinished);
    bool complete = out && fill(out, context) && !ferror(out);
    complete = out && fclose(out) == 0 && complete && os_rename(unfinished, path);
    int cause = errno;
    if (!complete)
        os_remove(unfinished);
    errno = cause;
    return complete;
}

int os_input_open(const char *path, bool may_wait)
{
    (void)may_wait;
    HANDLE file = file_open(path, GENERIC_READ, OPEN_EXISTING, 0);
    int cause = errno;
    if (!file)
        errno = cause == EACCES && os_file_kind_of(path) == OS_FILE_FOLDER ? EISDIR : cause;
    return input_of(file);
}

int os_input_open_standard(void)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    with_errno(DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &copy, 0, FALSE,
                               DUPLICATE_SAME_ACCESS));
    return input_of(copy);
}

static ptrdiff_t read_some(int input, void *bytes, size_t size, OVERLAPPED *position)
{
    DWORD count = 0;
    bool is_read = ReadFile(handle_of(input), bytes, (DWORD)MIN(size, INT_MAX), &count, position) ||
                   GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE;
    return with_errno(is_read) ? (ptrdiff_t)count : -1;
}

ptrdiff_t os_input_read(int input, void *bytes, size_t size)
{
    return read_some(input, bytes, size, NULL);
}

ptrdiff_t os_input_read_at(int input, void *bytes, size_t size, uint64_t offset)
{
    OVERLAPPED position = file_position(offset);
    return read_some(input, bytes, size, &position);
}

int os_input_spool(int input, uint64_t offset)
{
    wchar_t folder[MAX_PATH + 1], name[MAX_PATH];
    char bytes[65536];
    if (!with_errno(GetTempPathW(COUNT_OF(folder), folder) &&
                    GetTempFileNameW(folder, L"dpr", 0, name)) ||
        !path_from_wide(name, bytes))
        return -1;
    HANDLE file =
        file_open(bytes, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
    if (!file)
        return -1;
    ptrdiff_t count;
    while ((count = os_input_read(input, bytes, sizeof bytes)) > 0 &&
           file_write(file, bytes, (size_t)count, offset))
        offset += (uint64_t)count;
    if (count == 0)
        return input_of(file);
    CloseHandle(file);
    return -1;
}

void os_input_close(int input)
{
    CloseHandle(handle_of(input));
}

/* The name of the last request stays, and refuses all, until both sides have closed it. */
int os_exchange_create(const char *path)
{
    LONG NTAPI RtlGetLastNtStatus(void);
    const LONG delete_is_pending = (LONG)0xc0000056;
    HANDLE file = file_open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, 0);
    if (!file && RtlGetLastNtStatus() == delete_is_pending)
        errno = EEXIST;
    return input_of(file);
}

int os_exchange_open(const char *path, struct os_file_status model)
{
    (void)model;
    HANDLE file =
        file_open(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    BY_HANDLE_FILE_INFORMATION status;
    if (!file || (GetFileInformationByHandle(file, &status) && status.nNumberOfLinks == 1 &&
                  !(status.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)))
        return input_of(file);
    CloseHandle(file);
    return -1;
}

bool os_exchange_append(int exchange, const void *bytes, size_t size)
{
    return file_write(handle_of(exchange), bytes, size, FILE_APPEND);
}
