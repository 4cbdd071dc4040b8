#include "analysis/model/function_choice.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/stacks/function_times.h"
#include "common/symbols/name_query.h"
#include "common/util/checked_alloc.h"
#include "common/util/name_distance.h"

struct wanted {
    char module[FUNCTION_NAME_SIZE]; /* empty for any */
    char name[FUNCTION_NAME_SIZE];
};

static int compare_shares(const void *left, const void *right)
{
    const struct time_share *a = left, *b = right;
    uint64_t a_us = sampled_time_us(a->time), b_us = sampled_time_us(b->time);
    return a_us != b_us ? COMPARE(b_us, a_us) : COMPARE(a->index, b->index);
}

void time_shares_sort(time_shares *shares)
{
    ARRAY_SORT(shares, compare_shares);
}

/* The tree's own times are those of the whole range, of which the kept stacks may be one frame. */
static time_shares list_functions(const struct samples *samples)
{
    struct call_tree tree = *samples_tree(samples);
    struct tree_node *nodes = CHECK_ALLOC(calloc(tree.nodes.count, sizeof *nodes));
    for (size_t i = 0; i < tree.nodes.count; i++) {
        nodes[i] = tree.nodes.items[i];
        nodes[i].all = (struct sampled_time){0};
    }
    ARRAY_FOR_EACH (stack, &samples_address_stacks(samples)->stacks)
        sampled_time_add(&nodes[stack->tree_node].all, stack->time);
    tree.nodes.items = nodes;

    struct function_times times;
    CHECK_ALLOC(function_times_init(&times, &tree, &(struct tree_filter){0}));
    time_shares functions = {0};
    struct map rows = {0};
    ARRAY_FOR_EACH (row, &times.rows) {
        struct time_share *share =
            FIND_OR_ADD(&rows, row->function, &functions, (struct time_share){row->function, true});
        share->is_inlined &= !row->is_called;
        sampled_time_add(&share->time, row->total);
    }
    time_shares_sort(&functions);
    map_finish(&rows);
    function_times_finish(&times);
    free(nodes);
    return functions;
}

static bool is_module_name(const char *name, const char *typed, size_t length)
{
    return strlen(name) == length && strncmp(name, typed, length) == 0;
}

/* A sampled address has the capture's name for it. For any other, the debug file may have one. */
static void name_address(struct text *name, const struct samples *samples, uint32_t module,
                         uint64_t offset)
{
    const struct stack_decoder *decoder = samples_decoder(samples);
    ARRAY_FOR_EACH (address, &decoder->addresses) {
        if (address->module == module && address->offset == offset) {
            uint32_t function = decoder->address_functions.items[address->first_function];
            text_append(name, "%s", decoder->tree->functions.items[function].name);
            return;
        }
    }
    const char *symbols[ADDRESS_MAX_FUNCTIONS] = {NULL};
    struct module_address address = samples_module_address(samples, module, offset);
    if (debug_symbols_find(samples_debug_symbols(samples), &address, symbols) && symbols[0])
        function_name_from_symbol(name, symbols[0]);
}

static void parse(struct wanted *wanted, const struct samples *samples, const char *typed)
{
    const struct call_tree *tree = samples_tree(samples);
    struct text module = TEXT_IN(wanted->module), name = TEXT_IN(wanted->name);
    const char *bang = strchr(typed, '!'), *plus = strrchr(typed, '+');
    char *end = NULL;
    uint64_t offset = plus && strncmp(plus, "+0x", 3) == 0 ? strtoull(plus, &end, 16) : 0;
    for (uint32_t i = 1; i < tree->modules.count && name.length == 0; i++) {
        const char *module_name = tree->modules.items[i].name;
        if (bang && is_module_name(module_name, typed, (size_t)(bang - typed)))
            text_append(&name, "%s", bang + 1);
        else if (end && !*end && is_module_name(module_name, typed, (size_t)(plus - typed)))
            name_address(&name, samples, i, offset);
        if (name.length)
            text_append(&module, "%s", module_name);
    }
    if (name.length == 0)
        text_append(&name, "%s", typed);
}

static enum name_match match_function(const struct call_tree *tree, uint32_t index,
                                      const struct wanted *wanted, const struct name_query *query,
                                      struct name_forms *forms)
{
    const struct tree_function *function = &tree->functions.items[index];
    if (*wanted->module && strcmp(wanted->module, tree->modules.items[function->module].name) != 0)
        return MATCH_NONE;
    name_forms_init(forms, function->name);
    enum name_match match = name_query_match(query, forms);
    /* The names of generated code are free text, which the rules of C++ may misread. */
    bool is_verbatim = strcmp(function->name, wanted->name) == 0;
    return is_verbatim && match < MATCH_QUALIFIED ? MATCH_WHOLE : match;
}

static void list_nearest(time_shares *nearest, const struct call_tree *tree,
                         const time_shares *functions, const struct name_query *query)
{
    size_t least = NAME_TOO_FAR - 1;
    ARRAY_FOR_EACH (function, functions) {
        struct name_forms forms;
        name_forms_init(&forms, tree->functions.items[function->index].name);
        size_t distance = name_distance(query->forms.brief + strlen("::"), forms.brief);
        if (distance < least)
            nearest->count = 0;
        if (distance <= least)
            CHECK_ALLOC(ARRAY_PUSH(nearest, *function));
        least = MIN(least, distance);
    }
}

void function_choice_init(struct function_choice *choice, const struct samples *samples,
                          const char *name)
{
    *choice = (struct function_choice){0};
    const struct call_tree *tree = samples_tree(samples);
    struct wanted wanted;
    parse(&wanted, samples, name);
    struct name_query query;
    name_query_init(&query, wanted.name);

    time_shares functions = list_functions(samples), matches = {0};
    enum name_match best = MATCH_NONE;
    struct name_forms forms, best_forms;
    ARRAY_FOR_EACH (function, &functions) {
        enum name_match match = match_function(tree, function->index, &wanted, &query, &forms);
        if (match)
            CHECK_ALLOC(ARRAY_PUSH(&matches, *function));
        if (match > best) {
            best = match;
            best_forms = forms;
        }
    }
    ARRAY_FOR_EACH (function, &matches) {
        bool is_chosen = match_function(tree, function->index, &wanted, &query, &forms) == best &&
                         strcmp(forms.brief, best_forms.brief) == 0;
        time_shares *list = is_chosen ? &choice->chosen : &choice->others;
        CHECK_ALLOC(ARRAY_PUSH(list, *function));
    }
    choice->differs_in_types = query.has_types && !*query.pattern && best < MATCH_PART_OF_WHOLE;
    if (best == MATCH_NONE)
        list_nearest(&choice->others, tree, &functions, &query);
    ARRAY_FINISH(&matches);
    ARRAY_FINISH(&functions);
}

void function_choice_finish(struct function_choice *choice)
{
    ARRAY_FINISH(&choice->chosen);
    ARRAY_FINISH(&choice->others);
}
