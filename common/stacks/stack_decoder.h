/*
 * Follows the sampler's definitions, and finds each sample's node in a call tree. Names are worked
 * out only when a sample needs them.
 */
#pragma once

#include "common/stacks/call_tree.h"
#include "common/symbols/debug_symbols.h"
#include "common/symbols/generated/code_blocks.h"

/* An address that some sample has used. */
struct code_address {
    uint64_t offset;
    uint64_t running_us; /* for the decoder's user to count in */
    uint32_t module;
    uint32_t first_function; /* in address_functions: the function, then those inlined into it */
    uint32_t function_count;
};

struct decoded_function {
    uint32_t module;
    uint32_t tree_function; /* once known */
    uint64_t offset;
    char *symbol;
    bool may_be_generated;
    uint64_t bias;
};

struct decoded_location {
    uint64_t offset;
    uint32_t function;
    uint32_t address;       /* its index plus one, once known */
    uint32_t only_function; /* of that address, unless others are inlined there */
    uint32_t recent;        /* in recent_addresses, plus one, if its name depends on the time */
};

/* What a location stood for at the time of its last sample. */
struct recent_address {
    uint64_t from_ns, until_ns;
    size_t late_names_passed;
    uint32_t address;
};

struct decoded_call {
    struct sample_call call;
    uint32_t base; /* the node that `node` was last found under */
    uint32_t node;
    uint32_t depth;               /* in calls, once `node` is known */
    uint32_t callee, callee_node; /* the last function seen called here; mostly there is one */
};

struct stack_decoder {
    struct call_tree *tree;
    symbol_finder *find_symbols; /* may be NULL */
    void *context;
    ARRAY(struct code_address) addresses;
    ARRAY(uint32_t) address_functions;

    /* By the capture's numbers, less one. */
    ARRAY(uint32_t) modules;
    ARRAY(struct decoded_function) functions;
    ARRAY(struct decoded_location) locations;
    ARRAY(struct decoded_call) calls;
    struct map addresses_by_hash;
    uint32_t markers[SAMPLE_STATE_COUNT];

    /* Those of the whole capture, or NULL. Its user counts their records as it passes them. */
    const struct code_blocks *late_names;
    size_t late_names_passed;
    uint64_t late_name_steps;
    ARRAY(struct recent_address) recent_addresses;
    uint64_t time_ns;     /* of the last sample */
    bool depends_on_time; /* at another time, that sample may have another node */
};

/* Start from all zero, with `tree` set. */
void stack_decoder_finish(struct stack_decoder *decoder);

/* These return false if the record refers to something undefined, or when out of memory. */
bool stack_decoder_add_module(struct stack_decoder *decoder, const struct module_record *record);
bool stack_decoder_add_function(struct stack_decoder *decoder,
                                const struct function_record *record);
bool stack_decoder_add_locations(struct stack_decoder *decoder,
                                 const struct locations_record *record);
bool stack_decoder_add_calls(struct stack_decoder *decoder, const struct calls_record *record);

/* Starts to fetch what stack_decoder_node will read first. */
void stack_decoder_prefetch(const struct stack_decoder *decoder, const struct sample *sample);

/* The node of the sample's stack, or 0 if it refers to something undefined or is too deep. */
uint32_t stack_decoder_node(struct stack_decoder *decoder, const struct sample *sample);

/* The address of a sample whose node was just found, or NULL. It holds until the next call. */
struct code_address *stack_decoder_leaf(struct stack_decoder *decoder, const struct sample *sample);
