/*
 * A file in which a program names its generated code. It is read as it grows, and what is new in it
 * is dated by when it appeared. Times are on os_monotonic_ns. One thread only.
 */
#pragma once

#include "common/symbols/generated/code_blocks.h"

enum {
    NAME_FILE_TAIL_SIZE = 32,
    NAME_FILE_BUFFER_SIZE = 64 << 10,
};

/* The circumstances of one look at the file. */
struct name_file_look {
    uint64_t process_start_ns;
    uint64_t previous_ns, now_ns;

    /*
     * May be NULL. Copies what the program has printed to the file and not yet flushed, and returns
     * its size, or -1 if that changed meanwhile.
     */
    ptrdiff_t (*read_unflushed)(const char *path, char bytes[NAME_FILE_BUFFER_SIZE]);
};

enum name_file_refusal {
    NAME_FILE_ACCEPTED,
    NAME_FILE_FOREIGN, /* another user's, or no plain file */
    NAME_FILE_STALE,   /* such files stay behind, and process ids come round again */
};

/* All zero is a file that has not been seen. */
struct name_file {
    enum name_file_refusal refusal;
    uint64_t position; /* for the reader to move; back at 0 when the file has started again */

    /* While it is open. */
    int fd;
    uint64_t size; /* with what is unflushed */
    char *unflushed;
    uint64_t first_position;
    uint64_t previous_ns, written_ns;
    bool is_held_back; /* what is new may have been kept in a buffer since the file last grew */

    uint64_t number, flushed_size, seen_size, grown_ns;
    char tail[NAME_FILE_TAIL_SIZE]; /* the bytes before `position` */
};

/* True, and it must be closed, if there is something new to read. */
bool name_file_open(struct name_file *file, const char *path, const struct name_file_look *look);
void name_file_close(struct name_file *file);

/* Returns how much it has read. */
size_t name_file_read(const struct name_file *file, uint64_t offset, void *bytes, size_t size);

/* When the program may have made the code that an entry names. It ends at this offset. */
struct code_time name_file_time(const struct name_file *file, uint64_t offset);
