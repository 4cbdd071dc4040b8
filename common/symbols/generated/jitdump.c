#include "common/symbols/generated/jitdump.h"

#include <string.h>

#include "common/os/clock.h"
#include "common/util/macros.h"

enum {
    MAGIC = 0x4A695444,
    FLAG_PROCESSOR_CLOCK = 1,
    CODE_LOAD = 0,
    CODE_MOVE = 1,
    RECORDS_PER_UPDATE = 200000,
};

struct file_header {
    uint32_t magic, version, size, machine, padding, pid;
    uint64_t timestamp, flags;
};

struct record_header {
    uint32_t kind, size;
    uint64_t timestamp;
};

struct code_load {
    struct record_header header;
    uint32_t pid, tid;
    uint64_t mapped_address, address, size, index;
    char name[CODE_NAME_SIZE]; /* as long as it is, and then the code */
};

struct code_move {
    struct record_header header;
    uint32_t pid, tid;
    uint64_t mapped_address, old_address, address, size, index;
};

union jit_record {
    struct record_header header;
    struct code_load load;
    struct code_move move;
};

static bool read_file_header(struct jitdump *dump)
{
    struct file_header header;
    if (name_file_read(&dump->file, 0, &header, sizeof header) < sizeof header || !header.magic)
        return false;
    if (header.magic != MAGIC || header.size < sizeof header) {
        dump->problem = "does not begin as a jitdump file does, so it is ignored";
        return false;
    }
    if (header.size > dump->file.size)
        return false;
    dump->has_other_clock = header.flags & FLAG_PROCESSOR_CLOCK;
    dump->file.position = header.size;
    return true;
}

/* The format only recommends our clock. A time at which the process did not exist is on another. */
static struct code_time find_time(const struct jitdump *dump, const struct name_file_look *look,
                                  uint64_t timestamp)
{
    if (dump->has_other_clock || timestamp < look->process_start_ns ||
        timestamp > os_monotonic_ns())
        return name_file_time(&dump->file, dump->file.position);
    return (struct code_time){timestamp, timestamp};
}

/* These two return false if the record is malformed. */
static bool add_load(struct code_load *load, struct code_time time, struct code_blocks *blocks)
{
    if (load->header.size <= offsetof(struct code_load, name))
        return false;
    size_t room = load->header.size - offsetof(struct code_load, name);
    load->name[MIN(room, sizeof load->name) - 1] = '\0';
    return !*load->name || code_blocks_add(blocks, load->address, load->size, load->name, time);
}

static bool add_move(const struct code_move *move, struct code_time time,
                     struct code_blocks *blocks)
{
    if (move->header.size < sizeof *move)
        return false;
    const struct code_block *old = code_blocks_newest(blocks, move->old_address, blocks->all.count);
    return !old ||
           code_blocks_add(blocks, move->address, move->size, code_block_name(blocks, old), time);
}

/* Takes a whole record only. One of no size is where a file that was made in advance ends. */
static bool read_record(struct jitdump *dump, const struct name_file_look *look,
                        struct code_blocks *blocks)
{
    struct name_file *file = &dump->file;
    union jit_record record = {.load = {{0}}};
    size_t size = name_file_read(file, file->position, &record, sizeof record);
    if (size < sizeof record.header || record.header.size == 0 ||
        record.header.size > file->size - file->position)
        return false;
    if (record.header.size < sizeof record.header) {
        dump->problem = "has a record that is shorter than its header, so the rest is ignored";
        return false;
    }

    file->position += record.header.size;
    struct code_time time = find_time(dump, look, record.header.timestamp);
    if ((record.header.kind == CODE_LOAD && !add_load(&record.load, time, blocks)) ||
        (record.header.kind == CODE_MOVE && !add_move(&record.move, time, blocks)))
        dump->problem = "has malformed records; they are ignored";
    return true;
}

void jitdump_update(struct jitdump *dump, const char *path, const struct name_file_look *look,
                    struct code_blocks *blocks)
{
    if (!name_file_open(&dump->file, path, look))
        return;
    if (dump->file.position > 0 || read_file_header(dump)) {
        for (int i = 0; i < RECORDS_PER_UPDATE && read_record(dump, look, blocks); i++)
            continue;
    }
    name_file_close(&dump->file);
}
