#include "runtime/gpu/shader_files.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/capture/records_run.h"
#include "common/os/file.h"
#include "common/os/lock.h"
#include "common/util/map.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"

enum {
    MAX_WAITING_MB = 256
};

struct shader_file {
    struct shader_file *next;
    char name[SHADER_FILE_NAME_SIZE];
    size_t size;
    char code[];
};

static os_mutex lock = OS_MUTEX_INIT;
static struct map seen;
static struct shader_file *_Atomic waiting;
static atomic_size_t waiting_bytes;
static atomic_bool has_failed;

static bool is_new(uint64_t hash)
{
    os_mutex_lock(&lock);
    uint64_t *count = map_insert(&seen, hash);
    bool is_first = count && (*count)++ == 0;
    os_mutex_unlock(&lock);
    return is_first;
}

char *shader_files_begin(uint64_t hash, enum shader_language language, size_t size)
{
    if (setting_means_no(process_settings()->shader_dir) || recording_has_ended() ||
        atomic_load(&has_failed) || !is_new(hash))
        return NULL;
    bool has_room = atomic_load(&waiting_bytes) + size <= (size_t)MAX_WAITING_MB << 20;
    struct shader_file *file = has_room ? malloc(sizeof *file + size) : NULL;
    if (!file) {
        log_problem("Some shaders are missing from --shader-dir: over %d MB of them were waiting "
                    "for the disk, or memory ran out.",
                    MAX_WAITING_MB);
        return NULL;
    }
    atomic_fetch_add(&waiting_bytes, size);
    shader_file_name(hash, language, file->name);
    file->size = size;
    return file->code;
}

void shader_files_end(char *code)
{
    struct shader_file *file = (struct shader_file *)(code - offsetof(struct shader_file, code));
    file->next = atomic_load(&waiting);
    while (!atomic_compare_exchange_weak(&waiting, &file->next, file))
        continue;
}

void shader_files_add(uint64_t hash, enum shader_language language, const void *code, size_t size)
{
    char *copy = shader_files_begin(hash, language, size);
    if (copy)
        shader_files_end(memcpy(copy, code, size));
}

/* A file of that name is left alone, so it must never be seen half written. */
static bool write_file(const char *folder, const struct shader_file *file)
{
    char path[PATH_MAX + 64], partial[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, file->name);
    if (os_name_status_of(path).kind != OS_FILE_MISSING)
        return true;
    if (!os_claim_numbered_name(path, "part", partial))
        return false;
    os_output output = {0};
    bool is_written = os_output_open(&output, partial, OS_OUTPUT_EXISTING) &&
                      os_output_write(&output, partial, file->code, file->size);
    int error = errno;
    os_output_close(&output);
    if (is_written && os_rename(partial, path))
        return true;
    error = is_written ? errno : error;
    os_remove(partial);
    errno = error;
    return false;
}

static bool open_folder(const char *folder)
{
    static bool is_open;
    if (!is_open && (is_open = os_make_folder(folder)))
        record_queue_send_once(RECORD_SHADER_FOLDER, note_record_code,
                               &(struct note_record){folder});
    return is_open;
}

void shader_files_write(void)
{
    const char *folder = process_settings()->shader_dir;
    for (struct shader_file *file = atomic_exchange(&waiting, NULL), *next; file; file = next) {
        if (!atomic_load(&has_failed) && !(open_folder(folder) && write_file(folder, file))) {
            log_problem("No more shaders are written to %s: %s.", folder, strerror(errno));
            atomic_store(&has_failed, true);
        }
        next = file->next;
        atomic_fetch_sub(&waiting_bytes, file->size);
        free(file);
    }
}
