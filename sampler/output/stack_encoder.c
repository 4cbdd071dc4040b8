#include "sampler/output/stack_encoder.h"

#include <string.h>

#include "common/util/hash.h"

enum {
    MAX_THREADS = 8192,
    MAX_LOCATIONS = 90000,
    MAX_CALLS = 180000,
    COMMAND_SHIFT = 32, /* a location's entry holds its number, and the command that it wraps */
};

/* After one definition is lost, later ones would refer to it, and make the capture look damaged. */
static bool send(struct stack_encoder *encoder, uint32_t kind, record_coder *coder,
                 const void *record)
{
    return !encoder->lacks_definition && encoder->host->send(kind, coder, record);
}

static void define(struct stack_encoder *encoder, uint32_t kind, record_coder *coder,
                   const void *record)
{
    encoder->lacks_definition |= !send(encoder, kind, coder, record);
}

static void flush_definitions(struct stack_encoder *encoder)
{
    if (encoder->new_locations.count) {
        define(encoder, RECORD_LOCATIONS, locations_record_code, &encoder->new_locations);
        stack_decoder_add_locations(encoder->mirror, &encoder->new_locations);
    }
    if (encoder->new_calls.count) {
        define(encoder, RECORD_CALLS, calls_record_code, &encoder->new_calls);
        stack_decoder_add_calls(encoder->mirror, &encoder->new_calls);
    }
    encoder->new_locations.count = encoder->new_calls.count = 0;
}

void stack_encoder_flush(struct stack_encoder *encoder)
{
    flush_definitions(encoder);
    struct samples_record *samples = &encoder->samples;
    if (samples->count && !send(encoder, RECORD_SAMPLES, samples_record_code, samples))
        encoder->lost += samples->count;
    for (uint32_t i = 0; i < samples->count; i++)
        encoder->observe(encoder->context, &samples->samples[i]);
    samples->count = 0;
}

void stack_encoder_restart(struct stack_encoder *encoder)
{
    stack_encoder_flush(encoder);
    map_finish(&encoder->threads);
    map_finish(&encoder->modules);
    map_finish(&encoder->functions);
    map_finish(&encoder->locations);
    map_finish(&encoder->calls);
    encoder->lacks_definition = false;
}

void stack_encoder_finish(struct stack_encoder *encoder)
{
    stack_encoder_restart(encoder);
    symbolizer_destroy(encoder->symbolizer);
    generated_names_finish(&encoder->generated);
}

static bool define_thread(struct stack_encoder *encoder, const struct thread_identity *thread)
{
    uint64_t hash = hash_bytes(HASH_SEED + thread->calls_api, thread->name, sizeof thread->name);
    uint64_t *sent_hash = map_insert(&encoder->threads, thread->id);
    if (!sent_hash || *sent_hash == hash)
        return sent_hash != NULL;
    *sent_hash = hash;

    struct sampled_thread_record record = {thread->id, (uint32_t)thread->tid, thread->name,
                                           thread->calls_api};
    define(encoder, RECORD_SAMPLED_THREAD, sampled_thread_record_code, &record);
    call_tree_define_thread(encoder->mirror->tree, &record);
    return true;
}

static uint32_t define_module(struct stack_encoder *encoder, const struct module *module)
{
    uint64_t *id = map_insert(&encoder->modules, module->index);
    if (id && !*id) {
        *id = encoder->modules.count;
        struct module_record record = {(uint32_t)*id, module->path, module->build_id};
        define(encoder, RECORD_MODULE, module_record_code, &record);
        stack_decoder_add_module(encoder->mirror, &record);
    }
    return id ? (uint32_t)*id : 0;
}

static uint64_t address_key(uint32_t module_index, uint64_t offset)
{
    return (uint64_t)module_index << 51 ^ offset;
}

/* A stack frame, with what the program says of the code there. */
struct code_place {
    struct stack_frame frame;
    bool may_be_generated;
    struct function_identity generated; /* its symbol is NULL unless the program has named it */
};

/* Generated code is replaced at the same address, so its name is part of its key. */
static uint64_t key_of(const struct code_place *place, uint64_t offset, const char *symbol)
{
    uint64_t parts[] = {address_key(place->frame.module->index, offset), place->may_be_generated,
                        place->may_be_generated ? place->frame.bias : 0};
    uint64_t hash = hash_bytes(HASH_SEED, parts, sizeof parts);
    return symbol ? hash_bytes(hash, symbol, strlen(symbol)) : hash;
}

static uint32_t define_function(struct stack_encoder *encoder, const struct code_place *place,
                                const struct function_identity *function)
{
    uint32_t module_id = define_module(encoder, place->frame.module);
    uint64_t key = key_of(place, function->offset, function->symbol);
    uint64_t *id = module_id ? map_insert(&encoder->functions, key) : NULL;
    if (id && !*id) {
        *id = encoder->functions.count;
        struct function_record record = {(uint32_t)*id,           module_id,
                                         function->offset,        function->symbol,
                                         place->may_be_generated, place->frame.bias};
        define(encoder, RECORD_FUNCTION, function_record_code, &record);
        stack_decoder_add_function(encoder->mirror, &record);
    }
    return id ? (uint32_t)*id : 0;
}

/* Code that the program has named is generated code, wherever it lies. */
static struct code_place find_place(struct stack_encoder *encoder, const struct stack_frame *frame,
                                    uint64_t time_ns, struct code_name *name)
{
    static const struct module jit = {JIT_MODULE_INDEX, MODULE_JIT, .path = JIT_MODULE_NAME};
    if (!frame_may_be_generated(frame))
        return (struct code_place){*frame};
    uintptr_t address = frame->offset + frame->bias;
    generated_names_find(&encoder->generated, encoder->host, address, time_ns, name);
    if (!*name->text)
        return (struct code_place){*frame, true};
    return (struct code_place){{&jit, address}, true, {name->start, name->text}};
}

/* Returns the location's entry, or 0. */
static uint64_t define_location(struct stack_encoder *encoder, const struct stack_frame *sampled,
                                uint64_t time_ns)
{
    struct code_name name;
    struct code_place place = find_place(encoder, sampled, time_ns, &name);
    const struct stack_frame *frame = &place.frame;
    struct function_identity function = place.generated;
    uint64_t key = place.may_be_generated ? key_of(&place, frame->offset, function.symbol)
                                          : address_key(frame->module->index, frame->offset);
    uint64_t *entry = map_find(&encoder->locations, key);
    if (entry)
        return *entry;

    uint32_t command = 0;
    if (frame->module->kind == MODULE_FILE) {
        function.offset = frame->function_offset;
        function.symbol =
            encoder->host->command_of_wrapper(function.offset + frame->bias, &command);
    }
    if (!function.symbol)
        function = symbolizer_find(encoder->symbolizer, frame);
    uint32_t function_id = define_function(encoder, &place, &function);
    entry = function_id ? map_insert(&encoder->locations, key) : NULL;
    if (!entry)
        return 0;
    *entry = (uint64_t)command << COMMAND_SHIFT | encoder->locations.count;

    struct locations_record *batch = &encoder->new_locations;
    if (batch->count == 0)
        batch->first_id = (uint32_t)encoder->locations.count;
    batch->locations[batch->count++] =
        (struct sample_location){function_id, frame->offset - function.offset};
    if (batch->count == SAMPLE_BATCH_SIZE)
        flush_definitions(encoder);
    return *entry;
}

static uint32_t define_call(struct stack_encoder *encoder, const struct raw_sample *raw,
                            uint32_t caller, uint32_t location)
{
    /* Threads share no calls, so that a reader can remember one tree node for each. */
    uint32_t above = caller ? caller : ~(raw->thread.id * 2 + (raw->end != STACK_END_ROOT));
    uint64_t *id = map_insert(&encoder->calls, (uint64_t)above << 32 | location);
    if (!id || *id)
        return id ? (uint32_t)*id : 0;
    *id = encoder->calls.count;

    struct calls_record *batch = &encoder->new_calls;
    if (batch->count == 0)
        batch->first_id = (uint32_t)*id;
    batch->calls[batch->count++] = (struct sample_call){caller, location};
    if (batch->count == SAMPLE_BATCH_SIZE)
        flush_definitions(encoder);
    return (uint32_t)*id;
}

bool stack_encoder_describe(struct stack_encoder *encoder, const struct raw_sample *raw,
                            const struct stack_frame *frames, struct sample *sample)
{
    if (encoder->lacks_definition || encoder->threads.count > MAX_THREADS ||
        encoder->locations.count > MAX_LOCATIONS || encoder->calls.count > MAX_CALLS)
        stack_encoder_restart(encoder);

    *sample = (struct sample){.thread = raw->thread.id,
                              .state = raw->state,
                              .stage = raw->stage,
                              .end = raw->end,
                              .guessed = raw->guessed,
                              .estimated = raw->estimated};
    uint32_t command = 0;
    for (size_t i = raw->depth; i-- > 0;) {
        uint64_t entry = define_location(encoder, &frames[i], raw->time_ns);
        if (entry && i > 0)
            sample->caller = define_call(encoder, raw, sample->caller, (uint32_t)entry);
        if (!entry || (i > 0 && !sample->caller))
            return false;
        sample->leaf = (uint32_t)entry;
        if (entry >> COMMAND_SHIFT)
            command = (uint32_t)(entry >> COMMAND_SHIFT);
    }

    const struct sampler_host *host = encoder->host;
    if (command)
        sample->stage = (uint8_t)host->stage_of_call(command);
    if (raw->thread.calls_api && raw->state != SAMPLE_BLOCKED && raw->depth)
        host->add_call_sample(raw->thread.tid, command,
                              subtract_or_zero(raw->time_ns, host->origin_ns), raw->weight_ns);
    return define_thread(encoder, &raw->thread);
}

void stack_encoder_add(struct stack_encoder *encoder, const struct sample *sample)
{
    encoder->samples.samples[encoder->samples.count++] = *sample;
    if (encoder->samples.count == SAMPLE_BATCH_SIZE)
        stack_encoder_flush(encoder);
}
