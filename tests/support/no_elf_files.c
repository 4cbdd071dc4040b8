/* Takes the place of elf_file_open, so that no file that a capture names is opened. */
#include "common/symbols/linux/elf_file.h"

bool __wrap_elf_file_open(struct elf_file *file, const char *path, const char *id);
bool __wrap_elf_file_open(struct elf_file *file, const char *path, const char *id)
{
    (void)path, (void)id;
    *file = (struct elf_file){0};
    return false;
}
