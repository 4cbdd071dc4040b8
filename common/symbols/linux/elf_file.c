#include "common/symbols/linux/elf_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/file.h"
#include "common/util/macros.h"

enum {
    MAX_SECTIONS = 1 << 20,
    MAX_SECTION_SIZE = 1 << 30,
    MAX_NOTES_SIZE = 1024,
};

/* What is needed of the file's header. */
struct tables {
    uint64_t segments_position, sections_position;
    uint64_t segment_count, section_count;
    size_t names_index;
};

/* A member of a union of a structure's two forms, which are named `narrow` and `wide`. */
#define FIELD(file, forms, name) ((file)->is_64_bit ? (forms).wide.name : (forms).narrow.name)
#define FORM_SIZE(file, forms) ((file)->is_64_bit ? sizeof(forms).wide : sizeof(forms).narrow)

void build_id_to_text(const void *id, size_t size, char hex[BUILD_ID_TEXT_SIZE])
{
    const unsigned char *bytes = id;
    for (size_t i = 0; i < MIN(size, BUILD_ID_TEXT_SIZE / 2); i++)
        snprintf(hex + 2 * i, 3, "%02x", bytes[i]);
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

static bool holds(const struct elf_file *file, uint64_t position, uint64_t size)
{
    return position <= file->size && size <= file->size - position;
}

bool elf_file_read(const struct elf_file *file, uint64_t position, void *bytes, size_t size)
{
    if (!holds(file, position, size))
        return false;
    if (!file->image)
        return os_input_read_at(file->fd, bytes, size, position) == (ptrdiff_t)size;
    memcpy(bytes, file->image + position, size);
    return true;
}

static bool read_header(struct elf_file *file, struct tables *tables)
{
    union {
        Elf32_Ehdr narrow;
        Elf64_Ehdr wide;
    } header;
    const unsigned char *identity = header.wide.e_ident;
    if (!elf_file_read(file, 0, &header, sizeof header) || memcmp(identity, ELFMAG, SELFMAG) != 0 ||
        (identity[EI_CLASS] != ELFCLASS32 && identity[EI_CLASS] != ELFCLASS64) ||
        identity[EI_DATA] != ELFDATA2LSB)
        return false;
    file->is_64_bit = identity[EI_CLASS] == ELFCLASS64;
    *tables = (struct tables){FIELD(file, header, e_phoff), FIELD(file, header, e_shoff),
                              FIELD(file, header, e_phnum), FIELD(file, header, e_shnum),
                              FIELD(file, header, e_shstrndx)};
    return true;
}

static bool read_section(const struct elf_file *file, const struct tables *tables, size_t index,
                         struct elf_section *section)
{
    union {
        Elf32_Shdr narrow;
        Elf64_Shdr wide;
    } header;
    size_t size = FORM_SIZE(file, header);
    if (!elf_file_read(file, tables->sections_position + index * size, &header, size))
        return false;
    *section = (struct elf_section){
        FIELD(file, header, sh_name),   FIELD(file, header, sh_type),
        FIELD(file, header, sh_link),   FIELD(file, header, sh_flags) & SHF_COMPRESSED,
        FIELD(file, header, sh_offset), FIELD(file, header, sh_size)};
    return true;
}

static void read_sections(struct elf_file *file, const struct tables *tables)
{
    struct elf_section first;
    if (!tables->sections_position || !read_section(file, tables, 0, &first))
        return;
    /* The first section holds the numbers that are too large for the file's header. */
    uint64_t count = tables->section_count ? tables->section_count : first.size;
    file->names_index = tables->names_index == SHN_XINDEX ? first.link : tables->names_index;
    if (count == 0 || count > MAX_SECTIONS || count > file->size / sizeof(Elf32_Shdr))
        return;
    file->sections = calloc((size_t)count, sizeof *file->sections);
    while (file->sections && file->section_count < count &&
           read_section(file, tables, file->section_count, &file->sections[file->section_count]))
        file->section_count++;
}

static void read_notes(struct elf_file *file, uint64_t position, uint64_t whole_size)
{
    uint8_t notes[MAX_NOTES_SIZE];
    size_t size = (size_t)MIN(whole_size, sizeof notes);
    if (elf_file_read(file, position, notes, size))
        build_id_from_notes(notes, size, file->build_id);
}

/* Sections come first, since a debug file keeps the segments of the file that it came from. */
static void read_build_id(struct elf_file *file, const struct tables *tables)
{
    for (size_t i = 0; i < file->section_count && !*file->build_id; i++) {
        if (file->sections[i].type == SHT_NOTE)
            read_notes(file, file->sections[i].position, file->sections[i].size);
    }
    union {
        Elf32_Phdr narrow;
        Elf64_Phdr wide;
    } segment;
    size_t size = FORM_SIZE(file, segment);
    for (size_t i = 0; i < tables->segment_count && !*file->build_id &&
                       elf_file_read(file, tables->segments_position + i * size, &segment, size);
         i++) {
        if (FIELD(file, segment, p_type) == PT_NOTE)
            read_notes(file, FIELD(file, segment, p_offset), FIELD(file, segment, p_filesz));
    }
}

static bool read_or_close(struct elf_file *file, const char *build_id)
{
    struct tables tables;
    if (read_header(file, &tables)) {
        read_sections(file, &tables);
        read_build_id(file, &tables);
        if (!*build_id || strcmp(file->build_id, build_id) == 0)
            return true;
    }
    elf_file_close(file);
    return false;
}

bool elf_file_open(struct elf_file *file, const char *path, const char *build_id)
{
    /* Checked before it is opened: the path may come from a capture, and name a device. */
    *file = (struct elf_file){0};
    int fd = os_file_kind_of(path) == OS_FILE_REGULAR ? os_input_open(path, false) : -1;
    if (fd < 0)
        return false;
    *file = (struct elf_file){.is_open = true, .fd = fd, .size = os_input_status(fd).size};
    return read_or_close(file, build_id);
}

bool elf_file_open_image(struct elf_file *file, const void *image, size_t size)
{
    *file = (struct elf_file){.is_open = true, .fd = -1, .image = image, .size = size};
    return read_or_close(file, "");
}

void elf_file_close(struct elf_file *file)
{
    if (file->is_open && file->fd >= 0)
        os_input_close(file->fd);
    free(file->sections);
    *file = (struct elf_file){0};
}

const struct elf_section *elf_file_section_of_type(const struct elf_file *file, uint32_t type)
{
    for (size_t i = 0; i < file->section_count; i++) {
        if (file->sections[i].type == type)
            return &file->sections[i];
    }
    return NULL;
}

const struct elf_section *elf_file_section_named(const struct elf_file *file, const char *name)
{
    if (file->names_index >= file->section_count)
        return NULL;
    const struct elf_section *table = &file->sections[file->names_index], *found = NULL;
    char *names = elf_file_load_section(file, table);
    for (size_t i = 0; names && i < file->section_count && !found; i++) {
        const struct elf_section *section = &file->sections[i];
        if (section->name < table->size && strcmp(names + section->name, name) == 0)
            found = section;
    }
    free(names);
    return found;
}

char *elf_file_load_section(const struct elf_file *file, const struct elf_section *section)
{
    if (!section || section->type == SHT_NOBITS || section->is_compressed ||
        section->size > MAX_SECTION_SIZE || !holds(file, section->position, section->size))
        return NULL;
    size_t size = (size_t)section->size;
    char *bytes = malloc(size + 1);
    if (!bytes || !elf_file_read(file, section->position, bytes, size)) {
        free(bytes);
        return NULL;
    }
    bytes[size] = '\0';
    return bytes;
}
