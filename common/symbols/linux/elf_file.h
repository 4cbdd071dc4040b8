/*
 * An ELF file of either word size, which may be damaged. It is read and never mapped: a mapped
 * file that is cut short raises SIGBUS.
 */
#pragma once

#include <elf.h>
#include <stddef.h>

#include "common/symbols/module_names.h"

struct elf_section {
    uint32_t name, type, link;
    bool is_compressed;
    uint64_t position, size;
};

/* All zero is closed. */
struct elf_file {
    bool is_open;
    bool is_64_bit;
    int fd;
    const uint8_t *image; /* if it lies in memory, and has no descriptor */
    uint64_t size;
    char build_id[BUILD_ID_TEXT_SIZE]; /* empty if it has none */
    struct elf_section *sections;
    size_t section_count; /* 0 if their table is lost */
    size_t names_index;   /* of the section that holds their names */
};

/* Fails unless the path is a regular ELF file, with this build id if that is not empty. */
bool elf_file_open(struct elf_file *file, const char *path, const char *build_id);

/* The bytes must stay until it is closed. */
bool elf_file_open_image(struct elf_file *file, const void *image, size_t size);

void elf_file_close(struct elf_file *file);

bool elf_file_read(const struct elf_file *file, uint64_t position, void *bytes, size_t size);

/* The first of its kind, or NULL. */
const struct elf_section *elf_file_section_of_type(const struct elf_file *file, uint32_t type);
const struct elf_section *elf_file_section_named(const struct elf_file *file, const char *name);

/* Its bytes with a zero after them, from malloc. NULL if they cannot be had, and for NULL. */
char *elf_file_load_section(const struct elf_file *file, const struct elf_section *section);

/* Looks through the contents of a note segment. Leaves `hex` alone if there is no build id. */
void build_id_from_notes(const void *notes, size_t size, char hex[BUILD_ID_TEXT_SIZE]);

void build_id_to_text(const void *id, size_t size, char hex[BUILD_ID_TEXT_SIZE]);
