/* Holds the reader of ELF files to libelf's, and gives it damaged ones. */
#include "tests/support/unit.h"

#include <dlfcn.h>
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/symbols/linux/symbol_table.h"
#include "common/util/macros.h"

/* Whether the file has a symbol of this name, place and size. */
static bool has_symbol(Elf *elf, Elf_Data *data, size_t strings, const struct symbol *wanted)
{
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        if (symbol.st_value == wanted->start && symbol.st_size == wanted->size &&
            strcmp(elf_strptr(elf, strings, symbol.st_name), wanted->name) == 0)
            return true;
    }
    return false;
}

static void compare_symbols(const struct symbol_table *table, Elf *elf, uint32_t type)
{
    GElf_Shdr header = {0};
    Elf_Scn *section = NULL;
    while (header.sh_type != type && (section = elf_nextscn(elf, section)))
        gelf_getshdr(section, &header);
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;
        const struct symbol *found = symbol_table_find(table, symbol.st_value);
        assert_true(found && found->start == symbol.st_value);
        if (i % 10 == 0 && (type == SHT_SYMTAB || !table->static_names))
            assert_true(has_symbol(elf, data, header.sh_link, found));
    }
}

static void compare_file(const char *path, uint32_t type)
{
    struct elf_file file;
    struct symbol_table table;
    assert_true(elf_file_open(&file, path, ""));
    symbol_table_init(&table, &file);
    assert_true(table.symbols.count > 20);

    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file.fd, ELF_C_READ_MMAP, NULL);
    const void *id;
    char build_id[BUILD_ID_TEXT_SIZE] = "";
    ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    assert_true(size > 0);
    build_id_to_text(id, (size_t)size, build_id);
    assert_string_equal(file.build_id, build_id);
    compare_symbols(&table, elf, type);
    elf_end(elf);
    symbol_table_finish(&table);
    elf_file_close(&file);
}

static void symbols_and_build_ids_are_those_of_libelf(void **state)
{
    (void)state;
    struct link_map *libc;
    assert_int_equal(dlinfo(dlopen("libc.so.6", RTLD_LAZY), RTLD_DI_LINKMAP, &libc), 0);
    compare_file(libc->l_name, SHT_DYNSYM);
    compare_file(program_invocation_name, SHT_SYMTAB);
}

/* This program's file. */
static struct elf_file self;
static uint8_t *image;

static int read_self(void **state)
{
    (void)state;
    return !elf_file_open(&self, program_invocation_name, "") || !(image = malloc(self.size)) ||
           !elf_file_read(&self, 0, image, self.size);
}

static int forget_self(void **state)
{
    (void)state;
    free(image);
    elf_file_close(&self);
    return 0;
}

static size_t count_symbols(struct elf_file *file)
{
    struct symbol_table table;
    symbol_table_init(&table, file);
    elf_file_close(file);
    ARRAY_FOR_EACH (symbol, &table.symbols)
        assert_in_range(strlen(symbol->name), 1, self.size);
    size_t count = table.symbols.count;
    symbol_table_finish(&table);
    return count;
}

static void the_first_section_may_hold_the_count_of_all(void **state)
{
    (void)state;
    ElfW(Ehdr) *header = (ElfW(Ehdr) *)image;
    ElfW(Shdr) *first = (ElfW(Shdr) *)(image + header->e_shoff);
    first->sh_size = header->e_shnum;
    first->sh_link = header->e_shstrndx;
    header->e_shnum = 0;
    header->e_shstrndx = SHN_XINDEX;
    struct elf_file file;
    assert_true(elf_file_open_image(&file, image, self.size));
    assert_int_equal(elf_file_section_named(&file, ".symtab")->type, SHT_SYMTAB);
    assert_null(elf_file_section_named(&file, ".symta"));
    elf_file_close(&file);
}

static void a_file_that_is_cut_short_keeps_its_build_id(void **state)
{
    (void)state;
    char path[64];
    int fd = memfd_create("copy", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    assert_int_equal(write(fd, image, self.size), self.size);

    struct elf_file file;
    assert_true(elf_file_open(&file, path, self.build_id));
    assert_int_equal(ftruncate(fd, 2048), 0);
    assert_int_equal(count_symbols(&file), 0);
    assert_true(elf_file_open(&file, path, self.build_id));
    assert_int_equal(count_symbols(&file), 0);
    assert_int_equal(ftruncate(fd, 20), 0);
    assert_false(elf_file_open(&file, path, ""));
    close(fd);
}

static void a_damaged_file_gives_what_is_left(void **state)
{
    (void)state;
    const ElfW(Ehdr) *header = (ElfW(Ehdr) *)image;
    const struct elf_section *symbols = elf_file_section_of_type(&self, SHT_SYMTAB);
    const struct elf_section *names = &self.sections[symbols->link];
    const struct {
        uint64_t position, size;
    } parts[] = {{0, 1024},
                 {header->e_shoff, self.size - header->e_shoff},
                 {symbols->position, symbols->size},
                 {names->position + names->size - 4, 4}};

    uint64_t seed = 9;
    size_t named_count = 0, nameless_count = 0;
    for (size_t round = 0; round < 2000; round++) {
        uint64_t position = parts[round % COUNT_OF(parts)].position;
        size_t size = parts[round % COUNT_OF(parts)].size;
        for (uint64_t left = 1 + unit_random(&seed) % 100; left > 0; left--)
            image[position + unit_random(&seed) % size] = (uint8_t)unit_random(&seed);
        struct elf_file file;
        if (elf_file_open_image(&file, image, self.size)) {
            free(elf_file_load_section(&file, elf_file_section_named(&file, ".comment")));
            size_t count = count_symbols(&file);
            named_count += count > 0;
            nameless_count += count == 0;
        }
        assert_true(elf_file_read(&self, position, image + position, size));
    }
    assert_true(named_count > 100 && nameless_count > 100);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, read_self, forget_self)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_and_build_ids_are_those_of_libelf),
        TEST(the_first_section_may_hold_the_count_of_all),
        TEST(a_file_that_is_cut_short_keeps_its_build_id),
        TEST(a_damaged_file_gives_what_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
