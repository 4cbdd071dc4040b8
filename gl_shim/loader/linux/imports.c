#include "gl_shim/loader/linux/imports.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static uintptr_t dynamic_value(const struct link_map *library, long tag)
{
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    }
    return 0;
}

/* The linker has added the library's base, unless the dynamic section is read-only. */
static const char *dynamic_address(const struct link_map *library, long tag)
{
    uintptr_t address = dynamic_value(library, tag);
    return (const char *)(address < library->l_addr ? address + library->l_addr : address);
}

bool imports_visit(const struct link_map *library,
                   bool (*visit)(const struct import *import, void *context), void *context)
{
    bool calls_have_addends = dynamic_value(library, DT_PLTREL) == DT_RELA;
    const struct {
        long start, size;
        size_t step;
    } tables[] = {
        {DT_JMPREL, DT_PLTRELSZ, calls_have_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel))},
        {DT_RELA, DT_RELASZ, sizeof(ElfW(Rela))},
        {DT_REL, DT_RELSZ, sizeof(ElfW(Rel))},
    };
    const ElfW(Sym) *symbols = (const void *)dynamic_address(library, DT_SYMTAB);
    const char *names = dynamic_address(library, DT_STRTAB);
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        const char *next = dynamic_address(library, tables[i].start);
        const char *end = next + dynamic_value(library, tables[i].size);
        for (; next < end; next += tables[i].step) {
            const ElfW(Rel) *relocation = (const void *)next; /* a Rela begins alike */
            uint64_t info = relocation->r_info;
            size_t index = sizeof(void *) == 8 ? ELF64_R_SYM(info) : ELF32_R_SYM(info);
            uintptr_t slot = library->l_addr + relocation->r_offset;
            if (!index || symbols[index].st_shndx != SHN_UNDEF || slot % sizeof(void *))
                continue;
            struct import import = {names + symbols[index].st_name, (void **)slot,
                                    tables[i].start == DT_JMPREL};
            if (!visit(&import, context))
                return false;
        }
    }
    return true;
}

void imports_visit_libraries(const struct link_map *library,
                             void (*visit)(const char *name, void *context), void *context)
{
    const char *names = dynamic_address(library, DT_STRTAB);
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED)
            visit(names + entry->d_un.d_val, context);
    }
}

struct rebinding {
    void **slot;
    void *function;
};

static int write_if_inside(struct dl_phdr_info *info, size_t size, void *argument)
{
    const struct rebinding *rebinding = argument;
    size = (size_t)getpagesize();
    uintptr_t slot = (uintptr_t)rebinding->slot, page = slot & -size;
    bool is_data = false, is_protected = false;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_LOAD && slot >= start && slot < end)
            is_data = segment->p_flags == (PF_R | PF_W);
        /* The linker rounds both ends down. */
        if (segment->p_type == PT_GNU_RELRO)
            is_protected = page >= (start & -size) && page < (end & -size);
    }
    if (!is_data)
        return false;
    if (!is_protected || mprotect((void *)page, size, PROT_READ | PROT_WRITE) == 0)
        __atomic_store_n(rebinding->slot, rebinding->function, __ATOMIC_RELEASE);
    if (is_protected)
        mprotect((void *)page, size, PROT_READ);
    return true;
}

/* Under the linker's lock, so that no thread protects a page while another is about to write. */
void import_rebind(const struct import *import, void *function)
{
    dl_iterate_phdr(write_if_inside, &(struct rebinding){import->slot, function});
}
