#include "common/symbols/linux/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/macros.h"

void build_id_to_text(const void *id, size_t size, char hex[BUILD_ID_TEXT_SIZE])
{
    const unsigned char *bytes = id;
    for (size_t i = 0; i < MIN(size, BUILD_ID_TEXT_SIZE / 2); i++)
        snprintf(hex + 2 * i, 3, "%02x", bytes[i]);
}

void elf_file_build_id(const struct elf_file *file, char hex[BUILD_ID_TEXT_SIZE])
{
    const void *bytes;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &bytes);
    hex[0] = '\0';
    if (size > 0)
        build_id_to_text(bytes, (size_t)size, hex);
}

bool elf_file_open(struct elf_file *file, const char *path, const char *build_id, Elf_Cmd access)
{
    /* Checked before it is opened: the path may come from a capture, and name a device. */
    struct stat status;
    *file = (struct elf_file){0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;

    elf_version(EV_CURRENT);
    *file = (struct elf_file){elf_begin(fd, access, NULL), fd};
    if (!file->elf) {
        close(fd);
        return false;
    }
    char found[BUILD_ID_TEXT_SIZE];
    elf_file_build_id(file, found);
    if (elf_kind(file->elf) != ELF_K_ELF || (*build_id && strcmp(found, build_id) != 0))
        elf_file_close(file);
    return file->elf != NULL;
}

void elf_file_stop_reading(struct elf_file *file)
{
    if (!file->elf || file->fd < 0)
        return;
    elf_cntl(file->elf, ELF_C_FDDONE);
    close(file->fd);
    file->fd = -1;
}

void elf_file_close(struct elf_file *file)
{
    elf_file_stop_reading(file);
    elf_end(file->elf);
    *file = (struct elf_file){0};
}

void build_id_from_notes(const void *notes, size_t size, char hex[BUILD_ID_TEXT_SIZE])
{
    const unsigned char *bytes = notes;
    Elf32_Nhdr note; /* the same in both classes */
    for (uint64_t offset = 0; offset + sizeof note <= size;) {
        memcpy(&note, bytes + offset, sizeof note);
        uint64_t name = offset + sizeof note;
        uint64_t value = name + (((uint64_t)note.n_namesz + 3) & ~UINT64_C(3));
        offset = value + (((uint64_t)note.n_descsz + 3) & ~UINT64_C(3));
        if (offset <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            memcmp(bytes + name, "GNU", sizeof "GNU") == 0)
            build_id_to_text(bytes + value, note.n_descsz, hex);
    }
}
