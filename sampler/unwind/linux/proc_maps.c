/* Reads the kernel's list: asking the dynamic linker takes a lock that a fork would leave held. */
#include "sampler/unwind/module_map.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/capture/records_sample.h"
#include "common/os/linux/mappings.h"
#include "common/os/linux/procfs.h"
#include "common/symbols/linux/elf_file.h"
#include "sampler/unwind/pe_image.h"

union elf_header {
    ElfW(Ehdr) elf;
    uint8_t bytes[MODULE_HEADER_SIZE];
};

/* The number of program headers, which is 0 for anything but a sound ELF file. */
static size_t list_segments(const union elf_header *header, const ElfW(Phdr) * *segments)
{
    const ElfW(Ehdr) *elf = &header->elf;
    if (memcmp(elf->e_ident, ELFMAG, SELFMAG) != 0 || elf->e_phentsize != sizeof **segments ||
        elf->e_phoff > MODULE_HEADER_SIZE || elf->e_phoff % sizeof(void *))
        return 0;
    *segments = (const ElfW(Phdr) *)(header->bytes + elf->e_phoff);
    return MIN(elf->e_phnum, (MODULE_HEADER_SIZE - elf->e_phoff) / sizeof **segments);
}

static bool find_bias(const ElfW(Phdr) * segments, size_t count, const struct mapping *mapping,
                      uintptr_t *bias)
{
    for (const ElfW(Phdr) *segment = segments; segment < segments + count; segment++) {
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
            mapping->file_offset + (mapping->end - mapping->start) > segment->p_offset &&
            mapping->file_offset < segment->p_offset + segment->p_filesz) {
            *bias = mapping->start - mapping->file_offset + segment->p_offset - segment->p_vaddr;
            return true;
        }
    }
    return false;
}

static void describe(struct module *module, const ElfW(Phdr) * segments, size_t count,
                     uintptr_t bias)
{
    struct eh_frame_extent *extent = &module->table.extent;
    for (const ElfW(Phdr) *segment = segments; segment < segments + count; segment++) {
        uint8_t notes[512];
        if (segment->p_type == PT_NOTE) {
            size_t size = MIN(segment->p_filesz, sizeof notes);
            build_id_from_notes(notes, safe_read(segment->p_vaddr + bias, notes, size),
                                module->build_id);
        } else if (segment->p_type == PT_GNU_EH_FRAME) {
            extent->index_offset = segment->p_vaddr;
            extent->index_size = segment->p_filesz;
        }
    }
}

static struct module *find_module(const struct module_map *map, uint64_t file_id,
                                  uint64_t fingerprint)
{
    ARRAY_FOR_EACH (module, &map->modules) {
        if ((*module)->file_id == file_id && (*module)->fingerprint == fingerprint)
            return *module;
    }
    return NULL;
}

static struct module *add_module(struct module_map *map, const struct mapping *mapping,
                                 uint64_t fingerprint)
{
    struct module *module = module_map_add(map, mapping->path, mapping->inode, fingerprint);
    if (!module)
        return NULL;
    /* There Windows code enters Wine's Linux side. */
    module->switches_stacks = strcmp(basename(module->path), "ntdll.so") == 0;
    if (strcmp(mapping->path, VDSO_MODULE_NAME) == 0) {
        module->image_start = mapping->start;
        module->image_end = mapping->end;
    }
    return module;
}

/* `header_address` is where the start of the mapping's file lies, or 0. */
static struct code_range identify(struct module_map *map, const struct mapping *mapping,
                                  uintptr_t header_address)
{
    struct code_range range = {mapping->start, mapping->end, .module = &map->jit};
    union elf_header header;
    uint64_t fingerprint = header_address ? module_read_header(header_address, header.bytes) : 0;
    if (!fingerprint)
        return range;

    const ElfW(Phdr) *segments = NULL;
    size_t count = list_segments(&header, &segments);
    uintptr_t bias = header_address;
    if (count ? !find_bias(segments, count, mapping, &bias) : !pe_image_size(header_address))
        return range;

    struct module *module = find_module(map, mapping->inode, fingerprint);
    char build_id[BUILD_ID_TEXT_SIZE] = "";
    if (!module && (count || pe_image_build_id(bias, build_id)) &&
        (module = add_module(map, mapping, fingerprint))) {
        module->table.is_pe = count == 0;
        memcpy(module->build_id, build_id, sizeof build_id);
        describe(module, segments, count, bias);
    }
    if (!module)
        return (struct code_range){range.start, range.end, .module = &map->unknown};
    return (struct code_range){range.start, range.end, bias, header_address, map->now_ns, module};
}

/* The latest mapping of a file's first bytes. */
struct file_start {
    uintptr_t address;
    uint64_t inode;
    bool image_is_measured;
    size_t image_size;
    char path[PATH_MAX];
};

/* Wine reads most Windows code into anonymous memory, behind a mapping of the file's header. */
static bool adopt_into_image(struct file_start *file, struct mapping *mapping)
{
    if (!file->image_is_measured && file->address)
        file->image_size = pe_image_size(file->address);
    file->image_is_measured = true;
    if (mapping->start - file->address >= file->image_size)
        return false;
    mapping->inode = file->inode;
    mapping->path = file->path;
    return true;
}

bool module_map_read_ranges(struct module_map *map)
{
    char *maps = procfs_read_whole("/proc/thread-self/maps");
    if (!maps)
        return false;
    char *lines = maps;
    struct file_start file = {0};
    map->ranges.count = 0;
    for (struct mapping mapping; mappings_take_next(&lines, &mapping);) {
        bool has_file = mapping.inode || strcmp(mapping.path, VDSO_MODULE_NAME) == 0;
        if (has_file && mapping.file_offset == 0) {
            file.address = mapping.start;
            file.inode = mapping.inode;
            file.image_is_measured = false;
            snprintf(file.path, sizeof file.path, "%s", mapping.path);
        }

        /* The list may repeat itself when it changes between two reads. */
        size_t count = map->ranges.count;
        if (!mapping.executable || (count && mapping.start < map->ranges.items[count - 1].end))
            continue;
        bool is_of_file =
            has_file ? mapping.inode == file.inode : adopt_into_image(&file, &mapping);
        uintptr_t header = is_of_file ? file.address : 0;
        if (!ARRAY_PUSH(&map->ranges, identify(map, &mapping, header)))
            break;
        map->ranges.items[count].is_writable = mapping.writable;
    }
    free(maps);
    return true;
}
