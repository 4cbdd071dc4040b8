/*
 * Files and folders, by UTF-8 names. A path that comes from here has / between its folders; one
 * that is given may be written as the system's users write it. What fails sets errno.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include OS_TYPES_HEADER

enum os_file_kind {
    OS_FILE_MISSING,
    OS_FILE_REGULAR,
    OS_FILE_FOLDER,
    OS_FILE_OTHER, /* a pipe or a device */
};

struct os_file_status {
    enum os_file_kind kind;
    uint64_t size;
    int64_t modified_ns;     /* on os_unix_time_ns */
    uint64_t device, number; /* together they tell it from every other file */
    uint32_t owner;
};

/* Both follow links. All is zero for a missing file. */
struct os_file_status os_file_status_of(const char *path);
enum os_file_kind os_file_kind_of(const char *path);

/* To this one a link is an OS_FILE_OTHER. */
struct os_file_status os_name_status_of(const char *path);

static inline bool os_is_same_file(struct os_file_status a, struct os_file_status b)
{
    return a.device == b.device && a.number == b.number;
}

bool os_file_is_mine(struct os_file_status status);

/* Whether a process holds it by os_output_lock. One that does must not ask: that would end it. */
enum os_lock_state {
    OS_FILE_UNLOCKED,
    OS_FILE_LOCKED,
    OS_FILE_LOCK_UNKNOWN, /* it cannot be read, or its file system has no locks */
};

enum os_lock_state os_file_lock_state(const char *path);

/* Leaves alone the bytes that the file lacks, and all if it is not a regular one. */
void os_file_read_start(const char *path, void *bytes, size_t size);

/* Whether it is a regular file with that text, of under 128 bytes, at its start. */
bool os_file_begins_with(const char *path, const char *text);

/* The end of the path, after its folder. */
const char *os_file_name_of(const char *path);
bool os_path_is_absolute(const char *path);

bool os_file_is_readable(const char *path);
bool os_file_is_writable(const char *path);

/* Copies `path`, or if that is a link, the full path of the file that it leads to. */
bool os_follow_link(const char *path, char resolved[PATH_MAX]);

/* Visits each name in the folder, and none if it cannot be read. */
void os_list_folder(const char *folder, void (*visit)(const char *name, void *context),
                    void *context);

/* Puts the current folder before a relative path. Returns whether it changed the path. */
bool os_make_absolute(char path[PATH_MAX]);

/* Creates the folder and its missing parents, private to the user. */
bool os_make_folder(const char *folder);

/* Where programs keep what they record for this user. False if the environment names no home. */
bool os_state_folder(char folder[PATH_MAX]);

/* Where any program may leave a file for another. */
bool os_shared_temporary_folder(char folder[PATH_MAX]);

/* Creates a private one, whose name begins with `stem`. */
bool os_make_temporary_folder(const char *stem, char folder[PATH_MAX]);

bool os_folder_free_bytes(const char *folder, uint64_t *bytes);

/* A file, or a folder that is empty. */
bool os_remove(const char *path);

/* Replaces a file that has the new name. */
bool os_rename(const char *path, const char *new_path);

/* Likewise, but fails with EEXIST if the new name is taken. */
bool os_rename_to_free_name(const char *path, const char *new_path);

/* Creates an empty, private file, or fails with EEXIST. Of several processes, one gets the name. */
bool os_claim_name(const char *path);

/* Likewise the first free one of PATH.1.SUFFIX, PATH.2.SUFFIX and so on. */
bool os_claim_numbered_name(const char *path, const char *suffix, char claimed[PATH_MAX]);

/* Whether it stands for something that the process has open, as /dev/stdout does. */
bool os_names_descriptor(const char *path);

/*
 * Creates or empties a file, which takes bytes as they are; a descriptor's is appended to. NULL if
 * it fails.
 */
FILE *os_stream_create(const char *path);

/* Writes a file that is private to the user, so that no reader and no crash sees half of it. */
typedef bool os_file_filler(FILE *out, const void *context);
bool os_file_replace(const char *path, os_file_filler *fill, const void *context);

/* Returns a descriptor, or -1. Opening a pipe waits for its writer only with `may_wait`. */
int os_input_open(const char *path, bool may_wait);

/* A descriptor of its own for the standard input, or -1. */
int os_input_open_standard(void);

/* Returns the number of bytes, 0 at the end, or -1. */
ptrdiff_t os_input_read(int input, void *bytes, size_t size);
struct os_file_status os_input_status(int input);
void os_input_close(int input);

/* Likewise from an offset in a regular file. After it, os_input_read has lost its place. */
ptrdiff_t os_input_read_at(int input, void *bytes, size_t size, uint64_t offset);

/* Puts all that is left in a pipe into a temporary file, from `offset` on. Returns that, or -1. */
int os_input_spool(int input, uint64_t offset);

/*
 * A file that two processes of one user both read and append to. Those that open return an input,
 * or -1. Opening takes only a regular file with that one name and the owner of `model`.
 */
int os_exchange_create(const char *path);
int os_exchange_open(const char *path, struct os_file_status model);
bool os_exchange_append(int exchange, const void *bytes, size_t size);

/*
 * An os_output is a file that is appended to from inside the program, which may close it and get
 * its number for a file of its own. Nothing is ever written to such a file. All zero is closed.
 */
enum os_output_mode {
    OS_OUTPUT_NEW,      /* fails with EEXIST */
    OS_OUTPUT_EXISTING, /* also a device, or a pipe that has a reader and no such writer yet */
    OS_OUTPUT_LOG,      /* either, for os_output_try_write */
};

bool os_output_open(os_output *output, const char *path, enum os_output_mode mode);
bool os_output_is_open(const os_output *output);
void os_output_close(os_output *output);

/* The standard error that the process was started with. It must not be closed. */
const os_output *os_standard_error(void);

/* Opens `path` again if the program has closed it. */
bool os_output_write(os_output *output, const char *path, const void *bytes, size_t size);

/* Likewise at an offset in a regular file, which is then no longer appended to. */
bool os_output_write_at(os_output *output, const char *path, const void *bytes, size_t size,
                        uint64_t offset);

/* Shows other processes that it is being written, until it is closed. It hinders none of them. */
void os_output_lock(os_output *output);

/* Fails with EAGAIN where there is no room, but a terminal can still block part of the way. */
bool os_output_try_write(const os_output *output, const void *bytes, size_t size);

/* The width of the terminal that it is, or 0. */
int os_output_columns(const os_output *output);
