#include "common/stacks/stack_decoder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/symbols/function_name.h"
#include "common/util/hash.h"

/* The slot for a definition, which may replace one or follow the last. NULL otherwise. */
#define SLOT(array, id) ((id) >= 1 && (id) - 1 <= (array)->count ? ARRAY_AT(array, (id) - 1) : NULL)
#define IS_DEFINED(array, id) ((id) >= 1 && (id) <= (array)->count)

/* A few seconds. A look-up takes a step for each late name near its address. */
#define MAX_LATE_NAME_STEPS UINT64_C(300000000)

void stack_decoder_finish(struct stack_decoder *decoder)
{
    ARRAY_FOR_EACH (function, &decoder->functions)
        free(function->symbol);
    ARRAY_FINISH(&decoder->addresses);
    ARRAY_FINISH(&decoder->address_functions);
    ARRAY_FINISH(&decoder->modules);
    ARRAY_FINISH(&decoder->functions);
    ARRAY_FINISH(&decoder->locations);
    ARRAY_FINISH(&decoder->calls);
    ARRAY_FINISH(&decoder->recent_addresses);
    map_finish(&decoder->addresses_by_hash);
    memset(decoder->markers, 0, sizeof decoder->markers);
}

bool stack_decoder_add_module(struct stack_decoder *decoder, const struct module_record *record)
{
    uint32_t *module = SLOT(&decoder->modules, record->id);
    return module && (*module = call_tree_module(decoder->tree, record->path, record->build_id));
}

bool stack_decoder_add_function(struct stack_decoder *decoder, const struct function_record *record)
{
    struct decoded_function *function = IS_DEFINED(&decoder->modules, record->module)
                                            ? SLOT(&decoder->functions, record->id)
                                            : NULL;
    if (!function)
        return false;
    free(function->symbol);
    *function = (struct decoded_function){.module = decoder->modules.items[record->module - 1],
                                          .offset = record->offset,
                                          .symbol = *record->name ? strdup(record->name) : NULL,
                                          .may_be_generated = record->may_be_generated,
                                          .bias = record->bias};
    return true;
}

bool stack_decoder_add_locations(struct stack_decoder *decoder,
                                 const struct locations_record *record)
{
    for (uint32_t i = 0; i < record->count; i++) {
        const struct sample_location *given = &record->locations[i];
        struct decoded_location *location = IS_DEFINED(&decoder->functions, given->function)
                                                ? SLOT(&decoder->locations, record->first_id + i)
                                                : NULL;
        if (!location)
            return false;
        *location = (struct decoded_location){given->offset, given->function};
    }
    return true;
}

bool stack_decoder_add_calls(struct stack_decoder *decoder, const struct calls_record *record)
{
    for (uint32_t i = 0; i < record->count; i++) {
        const struct sample_call *given = &record->calls[i];
        uint32_t id = record->first_id + i;
        struct decoded_call *call =
            IS_DEFINED(&decoder->locations, given->location) && given->caller < id
                ? SLOT(&decoder->calls, id)
                : NULL;
        if (!call)
            return false;
        *call = (struct decoded_call){*given};
    }
    return true;
}

static uint32_t add_named(struct call_tree *tree, uint32_t module, const char *symbol)
{
    /* A perf map's names are free text, in which a suffix means nothing. */
    if (strcmp(tree->modules.items[module].path, JIT_MODULE_NAME) == 0 && symbol[0] != '_')
        return call_tree_function(tree, module, symbol, FUNCTION_NAMED);

    char buffer[FUNCTION_NAME_SIZE];
    struct text name = TEXT_IN(buffer);
    function_name_from_symbol(&name, symbol);
    return call_tree_function(tree, module, buffer, FUNCTION_NAMED);
}

static uint32_t add_unnamed(struct call_tree *tree, uint32_t module, uint64_t offset)
{
    char buffer[FUNCTION_NAME_SIZE];
    struct text name = TEXT_IN(buffer);
    text_append(&name, "%s", tree->modules.items[module].name);
    if (offset)
        text_append(&name, "+0x%" PRIx64, offset);
    return call_tree_function(tree, module, buffer, FUNCTION_UNNAMED);
}

static uint32_t name_function(struct call_tree *tree, struct decoded_function *function,
                              const char *found_symbol)
{
    if (!function->symbol && found_symbol)
        return add_named(tree, function->module, found_symbol);
    if (!function->tree_function)
        function->tree_function = function->symbol
                                      ? add_named(tree, function->module, function->symbol)
                                      : add_unnamed(tree, function->module, function->offset);
    return function->tree_function;
}

static bool add_address(struct stack_decoder *decoder, struct decoded_function *function,
                        uint64_t offset)
{
    const struct tree_module *module = &decoder->tree->modules.items[function->module];
    struct module_address wanted = {function->module, module->path, module->build_id, offset};
    const char *symbols[ADDRESS_MAX_FUNCTIONS] = {NULL};
    size_t count =
        decoder->find_symbols ? decoder->find_symbols(decoder->context, &wanted, symbols) : 0;
    struct code_address address = {.offset = offset,
                                   .module = function->module,
                                   .first_function = (uint32_t)decoder->address_functions.count,
                                   .function_count = (uint32_t)MAX(count, 1)};
    if (!ARRAY_RESERVE(&decoder->address_functions,
                       address.first_function + address.function_count) ||
        !ARRAY_PUSH(&decoder->addresses, address))
        return false;

    uint32_t *functions = decoder->address_functions.items + address.first_function;
    functions[0] = name_function(decoder->tree, function, symbols[0]);
    for (size_t i = 1; i < count; i++)
        functions[i] = add_named(decoder->tree, function->module, symbols[i]);
    decoder->address_functions.count += address.function_count;
    return true;
}

/* Locations are renumbered now and then, and generated code is replaced, so all three count. */
static uint64_t hash_address(const struct decoded_function *function, uint64_t offset)
{
    uint64_t hash = hash_bytes(HASH_SEED, &offset, sizeof offset);
    hash = hash_bytes(hash, &function->module, sizeof function->module);
    return function->symbol ? hash_bytes(hash, function->symbol, strlen(function->symbol)) : hash;
}

/* These return an address's index plus one, or 0 if there is no room. */
static uint32_t number_address(struct stack_decoder *decoder, struct decoded_function *function,
                               uint64_t offset)
{
    uint64_t hash = hash_address(function, offset);
    uint64_t *number = map_find(&decoder->addresses_by_hash, hash);
    if (!number) {
        if (decoder->addresses.count >= decoder->tree->node_limit ||
            !add_address(decoder, function, offset) ||
            !(number = map_insert(&decoder->addresses_by_hash, hash))) {
            decoder->tree->overflowed = true;
            return 0;
        }
        *number = decoder->addresses.count;
    }
    return (uint32_t)*number;
}

static struct recent_address apply_late_names(struct stack_decoder *decoder,
                                              struct decoded_function *function, uint64_t offset)
{
    bool is_jit = strcmp(decoder->tree->modules.items[function->module].path, JIT_MODULE_NAME) == 0;
    struct code_query query = {offset + function->bias, decoder->time_ns,
                               decoder->late_names_passed, is_jit ? function->symbol : NULL};
    struct code_name name;
    code_blocks_name(decoder->late_names, &query, &name);
    decoder->late_name_steps += name.steps;
    decoder->tree->overflowed |= decoder->late_name_steps >= MAX_LATE_NAME_STEPS;

    struct decoded_function named = {.offset = name.start, .symbol = name.text};
    bool is_renamed =
        name.is_of_block && (named.module = call_tree_module(decoder->tree, JIT_MODULE_NAME, ""));
    return (struct recent_address){name.from_ns, name.until_ns, decoder->late_names_passed,
                                   is_renamed ? number_address(decoder, &named, query.address)
                                              : number_address(decoder, function, offset)};
}

/* Also sets the location's address, unless that depends on the time. */
static uint32_t number_location(struct stack_decoder *decoder, struct decoded_location *location)
{
    struct decoded_function *function = &decoder->functions.items[location->function - 1];
    uint64_t offset = function->offset + location->offset;
    if (!function->may_be_generated || !decoder->late_names ||
        decoder->late_name_steps >= MAX_LATE_NAME_STEPS)
        return location->address = number_address(decoder, function, offset);

    struct recent_address recent = {0};
    if (location->recent)
        recent = decoder->recent_addresses.items[location->recent - 1];
    if (decoder->time_ns < recent.from_ns || decoder->time_ns >= recent.until_ns ||
        recent.late_names_passed != decoder->late_names_passed)
        recent = apply_late_names(decoder, function, offset);
    if (recent.from_ns == 0 && recent.until_ns == UINT64_MAX)
        return location->address = recent.address;

    decoder->depends_on_time = true;
    if (location->recent)
        decoder->recent_addresses.items[location->recent - 1] = recent;
    else if (ARRAY_PUSH(&decoder->recent_addresses, recent))
        location->recent = (uint32_t)decoder->recent_addresses.count;
    return recent.address;
}

static struct code_address *find_address(struct stack_decoder *decoder, uint32_t location_id)
{
    struct decoded_location *location = &decoder->locations.items[location_id - 1];
    if (LIKELY(location->address))
        return &decoder->addresses.items[location->address - 1];

    uint32_t number = number_location(decoder, location);
    struct code_address *found = number ? &decoder->addresses.items[number - 1] : NULL;
    if (found && location->address && found->function_count == 1)
        location->only_function = decoder->address_functions.items[found->first_function];
    return found;
}

static uint32_t descend(struct stack_decoder *decoder, uint32_t node, uint32_t location)
{
    const struct code_address *address = find_address(decoder, location);
    for (uint32_t i = 0; address && i < address->function_count; i++)
        node =
            call_tree_child(decoder->tree, node,
                            decoder->address_functions.items[address->first_function + i], i > 0);
    return node;
}

static uint32_t find_call_node(struct stack_decoder *decoder, uint32_t base, uint32_t call_id)
{
    struct decoded_call *unknown[SAMPLE_MAX_DEPTH];
    size_t count = 0;
    uint32_t node = base, depth = 0;
    while (call_id) {
        struct decoded_call *call = &decoder->calls.items[call_id - 1];
        if (call->base == base) {
            node = call->node;
            depth = call->depth;
            break;
        }
        if (count == SAMPLE_MAX_DEPTH)
            return 0;
        unknown[count++] = call;
        call_id = call->call.caller;
    }
    if (depth + count >= SAMPLE_MAX_DEPTH)
        return 0;
    while (count) {
        struct decoded_call *call = unknown[--count];
        call->node = node = descend(decoder, node, call->call.location);
        call->base = decoder->depends_on_time ? 0 : base;
        call->depth = ++depth;
        call->callee = 0;
    }
    return node;
}

/* Stands in for what a sample lacks: its whole stack, or, if it was running, the outer part. */
static uint32_t add_marker(struct stack_decoder *decoder, uint32_t root, enum sample_state state)
{
    static const char *const names[SAMPLE_STATE_COUNT] = {
        [SAMPLE_RUNNING] = "[incomplete stack]",
        [SAMPLE_BLOCKED] = "[blocked]",
        [SAMPLE_MISSED] = "[not sampled]",
    };
    if (state == SAMPLE_KERNEL)
        return call_tree_kernel_child(decoder->tree, root, false);
    if (!decoder->markers[state])
        decoder->markers[state] =
            call_tree_function(decoder->tree, 0, names[state], FUNCTION_MARKER);
    return call_tree_child(decoder->tree, root, decoder->markers[state], false);
}

static uint32_t find_leaf_node(struct stack_decoder *decoder, uint32_t node,
                               const struct sample *sample)
{
    uint32_t function = decoder->locations.items[sample->leaf - 1].only_function;
    if (!function || !sample->caller)
        return descend(decoder, node, sample->leaf);
    struct decoded_call *call = &decoder->calls.items[sample->caller - 1];
    if (call->callee != function) {
        call->callee = function;
        call->callee_node = call_tree_child(decoder->tree, node, function, false);
    }
    return call->callee_node;
}

void stack_decoder_prefetch(const struct stack_decoder *decoder, const struct sample *sample)
{
    if (IS_DEFINED(&decoder->calls, sample->caller))
        __builtin_prefetch(&decoder->calls.items[sample->caller - 1]);
    if (IS_DEFINED(&decoder->locations, sample->leaf))
        __builtin_prefetch(&decoder->locations.items[sample->leaf - 1]);
}

uint32_t stack_decoder_node(struct stack_decoder *decoder, const struct sample *sample)
{
    struct call_tree *tree = decoder->tree;
    uint32_t node = tree->threads.items[call_tree_find_thread(tree, sample->thread)].root;
    decoder->time_ns = sample->time_us * NS_PER_US;
    decoder->depends_on_time = false;
    if (!node || sample->leaf > decoder->locations.count || sample->caller > decoder->calls.count)
        return 0;
    if (!sample->leaf)
        return add_marker(decoder, node, sample->state);

    if (sample->end != STACK_END_ROOT)
        node = add_marker(decoder, node, SAMPLE_RUNNING);
    node = find_call_node(decoder, node, sample->caller);
    return node ? find_leaf_node(decoder, node, sample) : 0;
}

struct code_address *stack_decoder_leaf(struct stack_decoder *decoder, const struct sample *sample)
{
    return sample->leaf ? find_address(decoder, sample->leaf) : NULL;
}
