/* An ELF file on disk. */
#pragma once

#include <libelf.h>
#include <stddef.h>

#include "common/symbols/module_names.h"

struct elf_file {
    Elf *elf;
    int fd;
};

/*
 * Fails unless the path is a regular ELF file, with this build id if that is not empty. Inside the
 * program `access` must be ELF_C_READ: a mapped file that is cut short raises SIGBUS.
 */
bool elf_file_open(struct elf_file *file, const char *path, const char *build_id, Elf_Cmd access);

/* Empty if it has none. */
void elf_file_build_id(const struct elf_file *file, char hex[BUILD_ID_TEXT_SIZE]);

/* Closes the descriptor. What has been read stays valid, and nothing more can be. */
void elf_file_stop_reading(struct elf_file *file);

/* Does nothing on a file that is all zero. */
void elf_file_close(struct elf_file *file);

/* Looks through the contents of a note segment. Leaves `hex` alone if there is no build id. */
void build_id_from_notes(const void *notes, size_t size, char hex[BUILD_ID_TEXT_SIZE]);

void build_id_to_text(const void *id, size_t size, char hex[BUILD_ID_TEXT_SIZE]);
