/*
 * libdw's own dwarf_getscopes walks a whole unit for each address, which takes minutes for a C++
 * program, and needs .debug_aranges, which clang leaves out.
 */
#include "common/symbols/linux/inline_index.h"

#include <dwarf.h>
#include <string.h>

#include "common/symbols/function_name.h"
#include "common/util/search.h"

enum {
    MAX_NESTING = 64
};

void inline_index_finish(struct inline_index *index)
{
    ARRAY_FOR_EACH (functions, &index->functions)
        ARRAY_FINISH(&functions->ranges);
    ARRAY_FINISH(&index->functions);
    ARRAY_FINISH(&index->units.ranges);
    map_finish(&index->functions_by_unit);
    string_set_finish(&index->names);
}

static void add_ranges(struct die_ranges *list, Dwarf_Die *die)
{
    /* Code that the linker dropped is left at address 0. */
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (start > 1 && end > start &&
            !ARRAY_PUSH(&list->ranges, (struct die_range){start, end, *die}))
            return;
    }
}

static int compare_ranges(const void *left, const void *right)
{
    const struct die_range *a = left, *b = right;
    return COMPARE(a->start, b->start);
}

static Dwarf_Die *find_range(const struct die_ranges *list, uint64_t address)
{
    size_t count = SEARCH_COUNT_UP_TO(&list->ranges, address);
    struct die_range *range = count ? &list->ranges.items[count - 1] : NULL;
    return range && address < range->end ? &range->die : NULL;
}

static void list_units(struct inline_index *index)
{
    Dwarf_Die unit;
    for (Dwarf_CU *each = NULL;
         dwarf_get_units(index->dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;)
        add_ranges(&index->units, &unit);
    ARRAY_SORT(&index->units.ranges, compare_ranges);
    index->has_units = true;
}

static bool is_named_scope(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
           tag == DW_TAG_union_type;
}

static void list_functions(struct die_ranges *list, Dwarf_Die *parent, int nesting)
{
    Dwarf_Die child;
    if (nesting == MAX_NESTING || dwarf_child(parent, &child) != 0)
        return;
    do {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram)
            add_ranges(list, &child);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || is_named_scope(tag))
            list_functions(list, &child, nesting + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

static Dwarf_Die *find_unit(struct inline_index *index, uint64_t address)
{
    if (!index->has_units)
        list_units(index);
    return find_range(&index->units, address);
}

/* With -gsplit-dwarf a unit's entries are in a .dwo file, which libdw looks for. */
static Dwarf_Die entries_of(const Dwarf_Die *unit)
{
    uint8_t type;
    Dwarf_Die split;
    bool is_split = dwarf_cu_info(unit->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) == 0 &&
                    type == DW_UT_skeleton &&
                    dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 &&
                    split.addr;
    return is_split ? split : *unit;
}

static Dwarf_Die *find_function(struct inline_index *index, uint64_t address)
{
    Dwarf_Die *unit = find_unit(index, address);
    uint64_t *number = unit ? map_insert(&index->functions_by_unit, dwarf_dieoffset(unit)) : NULL;
    if (!number)
        return NULL;
    if (!*number) {
        struct die_ranges *functions = ARRAY_AT(&index->functions, index->functions.count);
        if (!functions)
            return NULL;
        Dwarf_Die entries = entries_of(unit);
        list_functions(functions, &entries, 0);
        ARRAY_SORT(&functions->ranges, compare_ranges);
        *number = index->functions.count;
    }
    return find_range(&index->functions.items[*number - 1], address);
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
    Dwarf_Attribute link;
    for (int i = 0; i < MAX_NESTING; i++) {
        if ((!dwarf_attr(&die, DW_AT_abstract_origin, &link) &&
             !dwarf_attr(&die, DW_AT_specification, &link)) ||
            !dwarf_formref_die(&link, &die))
            break;
    }
    return die;
}

/* Entries are stored in order, so the way down to one leads through the last child before it. */
static void append_scopes(struct text *name, Dwarf_Die *die)
{
    Dwarf_Off wanted = dwarf_dieoffset(die);
    Dwarf_Die scope, next;
    if (!dwarf_diecu(die, &scope, NULL, NULL))
        return;
    for (int i = 0; i < MAX_NESTING && dwarf_child(&scope, &scope) == 0; i++) {
        while (dwarf_siblingof(&scope, &next) == 0 && dwarf_dieoffset(&next) <= wanted)
            scope = next;
        if (dwarf_dieoffset(&scope) >= wanted)
            return;
        int tag = dwarf_tag(&scope);
        if ((is_named_scope(tag) || tag == DW_TAG_subprogram) && dwarf_diename(&scope))
            text_append(name, "%s::", dwarf_diename(&scope));
    }
}

/* A function that is private to its file has no linkage name, only the scopes around it. */
static const char *symbol_of(struct inline_index *index, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    const char *symbol =
        dwarf_formstring(dwarf_attr_integrate(inlined, DW_AT_linkage_name, &attribute));
    if (symbol || !dwarf_diename(inlined))
        return symbol;

    char buffer[FUNCTION_NAME_SIZE];
    struct text name = TEXT_IN(buffer);
    Dwarf_Die declaration = declaration_of(*inlined);
    append_scopes(&name, &declaration);
    text_append(&name, "%s", dwarf_diename(inlined));
    return string_set_get(&index->names, string_set_add(&index->names, buffer));
}

static bool enter_child_at(Dwarf_Die *scope, uint64_t address)
{
    if (dwarf_child(scope, scope) != 0)
        return false;
    do {
        int tag = dwarf_tag(scope);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(scope, address) > 0)
            return true;
    } while (dwarf_siblingof(scope, scope) == 0);
    return false;
}

/* Moves `scope` to the next inlined call at the address, and gives that one's symbol; or NULL. */
static const char *enter_call_at(struct inline_index *index, Dwarf_Die *scope, uint64_t address)
{
    const char *symbol = NULL;
    while (!symbol && enter_child_at(scope, address)) {
        if (dwarf_tag(scope) == DW_TAG_inlined_subroutine)
            symbol = symbol_of(index, scope);
    }
    return symbol;
}

size_t inline_index_find(struct inline_index *index, uint64_t address, const char **symbols,
                         size_t capacity)
{
    const Dwarf_Die *function = find_function(index, address);
    if (!function)
        return 0;

    size_t count = 0;
    Dwarf_Die scope = *function;
    while (count < capacity && (symbols[count] = enter_call_at(index, &scope, address)))
        count++;
    return count;
}

static struct source_line line_in(struct inline_index *index, Dwarf_Die *unit, const char *file,
                                  uint64_t line)
{
    if (!file || line == 0 || line > UINT32_MAX)
        return (struct source_line){0};
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    char buffer[PATH_MAX];
    struct text path = TEXT_IN(buffer);
    /* libdw has already put the folder before some names, and it may itself be relative. */
    if (file[0] != '/' && folder && strncmp(file, folder, strlen(folder)) != 0)
        text_append(&path, "%s/", folder);
    text_append(&path, "%s", file);
    return (struct source_line){
        string_set_get(&index->names, string_set_add(&index->names, buffer)), (uint32_t)line};
}

static struct source_line line_of_call(struct inline_index *index, Dwarf_Die *unit, Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    Dwarf_Die own_unit;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) != 0 ||
        !dwarf_diecu(call, &own_unit, NULL, NULL) ||
        (dwarf_getsrcfiles(&own_unit, &files, NULL) != 0 &&
         dwarf_getsrcfiles(unit, &files, NULL) != 0))
        return (struct source_line){0};
    return line_in(index, unit, dwarf_filesrc(files, (size_t)file, NULL, NULL), line);
}

struct source_line inline_index_line(struct inline_index *index, uint64_t address, size_t depth)
{
    Dwarf_Die *unit = find_unit(index, address);
    if (!unit)
        return (struct source_line){0};
    const Dwarf_Die *function = find_function(index, address);
    Dwarf_Die scope = function ? *function : *unit;
    for (size_t i = 0; function && enter_call_at(index, &scope, address); i++) {
        if (i == depth)
            return line_of_call(index, unit, &scope);
    }

    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line;
    if (!row || dwarf_lineno(row, &line) != 0)
        return (struct source_line){0};
    return line_in(index, unit, dwarf_linesrc(row, NULL, NULL), (uint64_t)line);
}
