#include "sampler/symbols/linux/perf_map.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"

enum {
    CHUNK_SIZE = 65536,
    CHUNKS_PER_UPDATE = 32,
    MAX_BACKLOG = 32 << 20,
    MAX_BLOCKS = 400000,
    MAX_NAMES_SIZE = 24 << 20,
    MAX_NAME_LENGTH = 255,
};

/* A block is listed under the one or two regions it touches, of the smallest size that fits. */
static const unsigned region_bits[] = {10, 14, 20, 32};

static uint64_t region_key(size_t size_class, uint64_t address)
{
    return (address >> region_bits[size_class]) * COUNT_OF(region_bits) + size_class;
}

static void forget_blocks(struct perf_map *map)
{
    ARRAY_FINISH(&map->blocks);
    ARRAY_FINISH(&map->names);
    ARRAY_FINISH(&map->links);
    map_finish(&map->newest_links);
}

void perf_map_finish(struct perf_map *map)
{
    forget_blocks(map);
    *map = (struct perf_map){0};
}

static void link_newest_block(struct perf_map *map, uint64_t key)
{
    uint64_t *newest = map_insert(&map->newest_links, key);
    if (newest && ARRAY_PUSH(&map->links, (struct perf_map_link){(uint32_t)map->blocks.count - 1,
                                                                 (uint32_t)*newest}))
        *newest = map->links.count;
}

static void add_block(struct perf_map *map, uint64_t start, uint32_t size, const char *name)
{
    if (map->blocks.count == MAX_BLOCKS || map->names.count > MAX_NAMES_SIZE ||
        map->newest_links.count > MAX_BLOCKS / 4) {
        forget_blocks(map);
        map->has_forgotten = true;
    }
    size_t length = MIN(strcspn(name, "\r"), MAX_NAME_LENGTH);
    if (!ARRAY_RESERVE(&map->names, map->names.count + length + 1) ||
        !ARRAY_PUSH(&map->blocks, (struct perf_map_block){start, size, (uint32_t)map->names.count}))
        return;
    memcpy(map->names.items + map->names.count, name, length);
    map->names.count += length;
    map->names.items[map->names.count++] = '\0';

    size_t size_class = 0;
    while (size > UINT64_C(1) << region_bits[size_class])
        size_class++;
    uint64_t first = region_key(size_class, start);
    uint64_t last = region_key(size_class, start + size - 1);
    link_newest_block(map, first);
    if (last != first)
        link_newest_block(map, last);
}

static bool parse_number(const char **text, uint64_t *number)
{
    char *end;
    *text += strspn(*text, " \t");
    if (!isxdigit((unsigned char)**text))
        return false;
    *number = strtoull(*text, &end, 16);
    *text = end + strspn(end, " \t");
    return *text > end;
}

/* Dolphin's names of vertex loaders run over several lines. */
static bool continues_name(const struct perf_map *map, const char *line)
{
    const char *end = line;
    while (isprint((unsigned char)*end))
        end++;
    return map->follows_block && !isdigit((unsigned char)*line) && (!*end || *end == '\r');
}

static void add_line(struct perf_map *map, const char *line)
{
    uint64_t start, size;
    const char *name = line;
    bool has_numbers = parse_number(&name, &start) && parse_number(&name, &size);
    if (!line[strspn(line, " \t\r")] || (!has_numbers && continues_name(map, line)))
        return;
    map->follows_block =
        has_numbers && size <= UINT32_MAX && start + size >= start && *name && *name != '\r';
    if (!map->follows_block)
        map->bad_line_count++;
    else if (size)
        add_block(map, start, (uint32_t)size, name);
}

/* Takes whole lines only, since the program may be in the middle of one. */
static bool read_chunk(struct perf_map *map, int fd)
{
    char chunk[CHUNK_SIZE];
    ssize_t size = pread(fd, chunk, sizeof chunk, map->position);
    if (size <= 0)
        return false;

    char *line = chunk;
    for (char *end; (end = memchr(line, '\n', (size_t)(chunk + size - line))); line = end + 1) {
        *end = '\0';
        if (!map->within_line)
            add_line(map, line);
        map->within_line = false;
    }
    if (line == chunk && size == CHUNK_SIZE) {
        map->bad_line_count += !map->within_line;
        map->within_line = true;
        line += size;
    }
    map->position += line - chunk;
    return size == CHUNK_SIZE;
}

/* Such files stay behind, and process ids come round again. */
static bool predates_process(const struct stat *status)
{
    enum {
        FIELDS_FROM_NAME_TO_START = 20
    };
    char line[1024];
    const char *field =
        procfs_read("/proc/self/stat", line, sizeof line) > 0 ? strrchr(line, ')') : NULL;
    for (int i = 0; field && i < FIELDS_FROM_NAME_TO_START; i++)
        field = strchr(field + 1, ' ');
    if (!field)
        return false;

    uint64_t start_ns = strtoull(field, NULL, 10) * (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
    uint64_t age_ns = kernel_clock_ns(CLOCK_BOOTTIME) - start_ns;
    return (uint64_t)status->st_mtime + 2 < (kernel_clock_ns(CLOCK_REALTIME) - age_ns) / NS_PER_S;
}

void perf_map_update(struct perf_map *map, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return;
    if (status.st_ino != map->inode || status.st_size < map->position) {
        if (predates_process(&status))
            return;
        perf_map_finish(map);
        map->inode = status.st_ino;
    }
    if (status.st_size - map->position > MAX_BACKLOG) {
        forget_blocks(map);
        map->position = status.st_size - MAX_BACKLOG / 2;
        map->within_line = map->has_forgotten = true;
    }

    int fd = status.st_size > map->position
                 ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)
                 : -1;
    if (fd < 0)
        return;
    for (int i = 0; i < CHUNKS_PER_UPDATE && read_chunk(map, fd); i++)
        continue;
    close(fd);
}

const struct perf_map_block *perf_map_find(const struct perf_map *map, uint64_t address)
{
    const struct perf_map_block *found = NULL;
    for (size_t size_class = 0; size_class < COUNT_OF(region_bits); size_class++) {
        const uint64_t *newest = map_find(&map->newest_links, region_key(size_class, address));
        for (uint32_t link = newest ? (uint32_t)*newest : 0; link;
             link = map->links.items[link - 1].next) {
            const struct perf_map_block *block =
                &map->blocks.items[map->links.items[link - 1].block];
            if (address - block->start < block->size) {
                if (!found || block > found)
                    found = block;
                break;
            }
        }
    }
    return found;
}
