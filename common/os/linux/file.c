#include "common/os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"
#include "common/util/macros.h"

static struct os_file_status convert_status(const struct stat *status)
{
    enum os_file_kind kind = S_ISDIR(status->st_mode)   ? OS_FILE_FOLDER
                             : S_ISREG(status->st_mode) ? OS_FILE_REGULAR
                                                        : OS_FILE_OTHER;
    return (struct os_file_status){kind,
                                   (uint64_t)status->st_size,
                                   (int64_t)timespec_ns(status->st_mtim),
                                   status->st_dev,
                                   status->st_ino,
                                   status->st_uid};
}

struct os_file_status os_file_status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? convert_status(&status) : (struct os_file_status){0};
}

struct os_file_status os_name_status_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? convert_status(&status) : (struct os_file_status){0};
}

const char *os_file_name_of(const char *path)
{
    return basename(path);
}

bool os_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool os_file_is_mine(struct os_file_status status)
{
    return status.owner == geteuid();
}

bool os_file_is_readable(const char *path)
{
    return access(path, R_OK) == 0;
}

bool os_file_is_writable(const char *path)
{
    return access(path, W_OK) == 0;
}

bool os_follow_link(const char *path, char resolved[PATH_MAX])
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
        return realpath(path, resolved) != NULL;
    return snprintf(resolved, PATH_MAX, "%s", path) < PATH_MAX;
}

void os_list_folder(const char *folder, void (*visit)(const char *name, void *context),
                    void *context)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        visit(entry->d_name, context);
    closedir(listing);
}

bool os_make_absolute(char path[PATH_MAX])
{
    char folder[PATH_MAX], absolute[PATH_MAX];
    if (path[0] == '/' || !getcwd(folder, sizeof folder) ||
        snprintf(absolute, sizeof absolute, "%s/%s", folder, path) >= PATH_MAX)
        return false;
    memcpy(path, absolute, strlen(absolute) + 1);
    return true;
}

bool os_make_folder(const char *folder)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/", folder) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

bool os_state_folder(char folder[PATH_MAX])
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && state[0] == '/')
        return snprintf(folder, PATH_MAX, "%s", state) < PATH_MAX;
    return home && home[0] && snprintf(folder, PATH_MAX, "%s/.local/state", home) < PATH_MAX;
}

bool os_shared_temporary_folder(char folder[PATH_MAX])
{
    return snprintf(folder, PATH_MAX, P_tmpdir) > 0;
}

static char *temporary_template(const char *stem, char path[PATH_MAX])
{
    const char *parent = getenv("TMPDIR");
    snprintf(path, PATH_MAX, "%s/%s-XXXXXX", parent && parent[0] == '/' ? parent : P_tmpdir, stem);
    return path;
}

bool os_make_temporary_folder(const char *stem, char folder[PATH_MAX])
{
    return mkdtemp(temporary_template(stem, folder));
}

bool os_folder_free_bytes(const char *folder, uint64_t *bytes)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return false;
    *bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    return true;
}

bool os_remove(const char *path)
{
    return remove(path) == 0;
}

bool os_rename(const char *path, const char *new_path)
{
    return rename(path, new_path) == 0;
}

bool os_names_descriptor(const char *path)
{
    static const char *const starts[] = {"/dev/std", "/dev/fd/", "/proc/"};
    bool is_so = false;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        is_so |= strncmp(path, starts[i], strlen(starts[i])) == 0;
    return is_so;
}

/* Linux opens a descriptor's file anew, and would empty one that the shell appends to. */
FILE *os_stream_create(const char *path)
{
    return fopen(path, os_names_descriptor(path) ? "ae" : "we");
}

static bool write_all(int fd, const char *bytes, size_t size)
{
    for (ssize_t written; size && (written = write(fd, bytes, size)) > 0; bytes += written)
        size -= (size_t)written;
    return size == 0;
}

static bool save(const char *path, const char *bytes, size_t size)
{
    int fd = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_whole = write_all(fd, bytes, size);
    return close(fd) == 0 && is_whole;
}

/* Through memory: a child forked meanwhile would, at its exit, write a file's buffer again. */
bool os_file_replace(const char *path, os_file_filler *fill, const void *context)
{
    char unfinished[PATH_MAX], *bytes = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    bool is_filled = memory && fill(memory, context);
    is_filled = memory && fclose(memory) == 0 && is_filled;
    bool is_claimed = is_filled && os_claim_numbered_name(path, "part", unfinished);
    bool complete = is_claimed && save(unfinished, bytes, size) && rename(unfinished, path) == 0;
    int error = errno;
    if (is_claimed && !complete)
        unlink(unfinished);
    free(bytes);
    errno = error;
    return complete;
}

int os_input_open(const char *path, bool may_wait)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | (may_wait ? 0 : O_NONBLOCK));
    if (fd >= 0 && !may_wait)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

int os_input_open_standard(void)
{
    return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
}

ptrdiff_t os_input_read(int input, void *bytes, size_t size)
{
    return TEMP_FAILURE_RETRY(read(input, bytes, size));
}

struct os_file_status os_input_status(int input)
{
    struct stat status;
    return fstat(input, &status) == 0 ? convert_status(&status) : (struct os_file_status){0};
}

ptrdiff_t os_input_read_at(int input, void *bytes, size_t size, uint64_t offset)
{
    return TEMP_FAILURE_RETRY(pread(input, bytes, size, (off_t)offset));
}

int os_input_spool(int input, uint64_t offset)
{
    char path[PATH_MAX], bytes[65536];
    int copy = mkostemp(temporary_template("drawprof", path), O_CLOEXEC);
    if (copy < 0)
        return -1;
    unlink(path);
    ptrdiff_t count = lseek(copy, (off_t)offset, SEEK_SET);
    while (count >= 0 && (count = os_input_read(input, bytes, sizeof bytes)) > 0 &&
           write_all(copy, bytes, (size_t)count))
        continue;
    if (count == 0)
        return copy;
    int cause = errno;
    close(copy);
    errno = cause;
    return -1;
}

void os_input_close(int input)
{
    close(input);
}

int os_exchange_create(const char *path)
{
    return open(path, O_RDWR | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static bool is_exchange(const struct stat *status, struct os_file_status model)
{
    return S_ISREG(status->st_mode) && status->st_nlink == 1 && status->st_uid == model.owner;
}

/* Checked before, since opening a device may act on it, and after, since the name may change. */
int os_exchange_open(const char *path, struct os_file_status model)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !is_exchange(&status, model))
        return -1;
    int fd = open(path, O_RDWR | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 || (fstat(fd, &status) == 0 && is_exchange(&status, model)))
        return fd;
    close(fd);
    return -1;
}

bool os_exchange_append(int exchange, const void *bytes, size_t size)
{
    errno = ENOSPC;
    return TEMP_FAILURE_RETRY(write(exchange, bytes, size)) == (ssize_t)size;
}
