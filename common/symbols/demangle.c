#include "common/symbols/demangle.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <demangle.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* By default the demangler refuses long names, to spare a stack much smaller than ours. */
    OPTIONS = DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP | DMGL_NO_RECURSE_LIMIT,
    MAX_PARTS = 100000,
    MAX_DEPTH = 1024,
};

/* Parts of a symbol share their subtrees. They lie in one array, two for each of its bytes. */
struct parts {
    uintptr_t start, size;
    int visits_left;
};

static bool is_small(struct parts *parts, const struct demangle_component *part, int depth)
{
    while ((uintptr_t)part - parts->start < parts->size) {
        if (--parts->visits_left < 0 || depth > MAX_DEPTH)
            return false;
        switch (part->type) {
        case DEMANGLE_COMPONENT_NAME:
        case DEMANGLE_COMPONENT_SUB_STD:
        case DEMANGLE_COMPONENT_BUILTIN_TYPE:
        case DEMANGLE_COMPONENT_FIXED_TYPE:
        case DEMANGLE_COMPONENT_OPERATOR:
        case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
        case DEMANGLE_COMPONENT_FUNCTION_PARAM:
        case DEMANGLE_COMPONENT_CHARACTER:
        case DEMANGLE_COMPONENT_NUMBER:
        case DEMANGLE_COMPONENT_UNNAMED_TYPE:
            return true;
        case DEMANGLE_COMPONENT_CTOR:
        case DEMANGLE_COMPONENT_DTOR:
        case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
            part = part->u.s_ctor.name;
            break;
        case DEMANGLE_COMPONENT_LAMBDA:
        case DEMANGLE_COMPONENT_DEFAULT_ARG:
            part = part->u.s_unary_num.sub;
            break;
        default:
            if (!is_small(parts, part->u.s_binary.left, depth + 1))
                return false;
            part = part->u.s_binary.right;
        }
    }
    return true;
}

/* At a parameter pack the demangler searches a whole subtree before it prints any of it. */
static bool packs_are_small(const char *symbol)
{
    if (!strstr(symbol, "Dp") && !strstr(symbol, "sp") && !strstr(symbol, "sZ") &&
        !strstr(symbol, "sP"))
        return true;
    void *memory = NULL;
    const struct demangle_component *root = cplus_demangle_v3_components(symbol, OPTIONS, &memory);
    struct parts parts = {(uintptr_t)memory, 2 * strlen(symbol) * sizeof *root, MAX_PARTS};
    bool are_small = root && is_small(&parts, root, 0);
    free(memory);
    return are_small;
}

struct printing {
    struct text *name;
    jmp_buf when_full; /* the printer holds nothing but stack */
};

static void append_piece(const char *piece, size_t length, void *context)
{
    struct printing *printing = context;
    text_append(printing->name, "%.*s", (int)length, piece);
    if (printing->name->length + 1 == printing->name->size)
        longjmp(printing->when_full, 1);
}

bool demangle(struct text *name, const char *symbol)
{
    struct printing printing = {name};
    if (strncmp(symbol, "_Z", 2) != 0 || !packs_are_small(symbol))
        return false;
    if (setjmp(printing.when_full))
        return true;
    return cplus_demangle_v3_callback(symbol, OPTIONS, append_piece, &printing);
}
