#include "sampler/output/stack_encoder.h"

#include <string.h>

#include "common/util/hash.h"

enum {
    MAX_THREADS = 8192,
    MAX_LOCATIONS = 90000,
    MAX_CALLS = 180000,
    STAGE_SHIFT = 32, /* a location's entry holds its number and its stage */
};

/* After one definition is lost, later ones would refer to it, and make the capture look damaged. */
static bool send(struct stack_writer *writer, uint32_t kind, record_coder *coder,
                 const void *record)
{
    return !writer->lacks_definition && writer->host->send(kind, coder, record);
}

static void define(struct stack_writer *writer, uint32_t kind, record_coder *coder,
                   const void *record)
{
    writer->lacks_definition |= !send(writer, kind, coder, record);
}

static void flush_definitions(struct stack_writer *writer)
{
    if (writer->new_locations.count) {
        define(writer, RECORD_LOCATIONS, locations_record_code, &writer->new_locations);
        stack_decoder_add_locations(writer->mirror, &writer->new_locations);
    }
    if (writer->new_calls.count) {
        define(writer, RECORD_CALLS, calls_record_code, &writer->new_calls);
        stack_decoder_add_calls(writer->mirror, &writer->new_calls);
    }
    writer->new_locations.count = writer->new_calls.count = 0;
}

void stack_writer_flush(struct stack_writer *writer)
{
    flush_definitions(writer);
    struct samples_record *samples = &writer->samples;
    if (samples->count && !send(writer, RECORD_SAMPLES, samples_record_code, samples))
        writer->lost += samples->count;
    for (uint32_t i = 0; i < samples->count; i++)
        writer->observe(writer->context, &samples->samples[i]);
    samples->count = 0;
}

void stack_writer_restart(struct stack_writer *writer)
{
    stack_writer_flush(writer);
    map_finish(&writer->threads);
    map_finish(&writer->modules);
    map_finish(&writer->functions);
    map_finish(&writer->locations);
    map_finish(&writer->calls);
    writer->lacks_definition = false;
}

void stack_writer_finish(struct stack_writer *writer)
{
    stack_writer_restart(writer);
    namer_finish(&writer->namer);
}

static bool define_thread(struct stack_writer *writer, const struct thread_identity *thread)
{
    uint64_t hash = hash_bytes(HASH_SEED + thread->calls_api, thread->name, sizeof thread->name);
    uint64_t *sent_hash = map_insert(&writer->threads, thread->id);
    if (!sent_hash || *sent_hash == hash)
        return sent_hash != NULL;
    *sent_hash = hash;

    struct sampled_thread_record record = {thread->id, (uint32_t)thread->tid, thread->name,
                                           thread->calls_api};
    define(writer, RECORD_SAMPLED_THREAD, sampled_thread_record_code, &record);
    call_tree_define_thread(writer->mirror->tree, &record);
    return true;
}

static uint32_t define_module(struct stack_writer *writer, const struct module *module)
{
    uint64_t *id = map_insert(&writer->modules, module->index);
    if (id && !*id) {
        *id = writer->modules.count;
        struct module_record record = {(uint32_t)*id, module->path, module->build_id};
        define(writer, RECORD_MODULE, module_record_code, &record);
        stack_decoder_add_module(writer->mirror, &record);
    }
    return id ? (uint32_t)*id : 0;
}

static uint64_t place_key(uint32_t module_index, uint64_t offset)
{
    return (uint64_t)module_index << 51 ^ offset;
}

/* Generated code is replaced at the same address, so its name is part of its key. */
static uint64_t key_with_name(uint64_t key, const struct function_identity *function)
{
    return hash_bytes(hash_bytes(HASH_SEED, &key, sizeof key), function->symbol,
                      strlen(function->symbol));
}

static uint32_t define_function(struct stack_writer *writer, const struct module *module,
                                const struct function_identity *function)
{
    uint32_t module_id = define_module(writer, module);
    uint64_t key = key_with_name(place_key(module->index, function->offset), function);
    uint64_t *id = module_id ? map_insert(&writer->functions, key) : NULL;
    if (id && !*id) {
        *id = writer->functions.count;
        struct function_record record = {(uint32_t)*id, module_id, function->offset,
                                         function->symbol};
        define(writer, RECORD_FUNCTION, function_record_code, &record);
        stack_decoder_add_function(writer->mirror, &record);
    }
    return id ? (uint32_t)*id : 0;
}

/* Returns the location's entry, or 0. */
static uint64_t define_location(struct stack_writer *writer, const struct frame *frame)
{
    struct function_identity function = {0};
    uint64_t key = place_key(frame->module->index, frame->offset);
    if (frame->module->kind == MODULE_JIT) {
        function = namer_find(&writer->namer, frame);
        key = key_with_name(key, &function);
    }
    uint64_t *entry = map_find(&writer->locations, key);
    if (entry)
        return *entry;

    if (!function.symbol)
        function = namer_find(&writer->namer, frame);
    uint32_t function_id = define_function(writer, frame->module, &function);
    if (!function_id || !(entry = map_insert(&writer->locations, key)))
        return 0;
    *entry = (uint64_t)function.stage << STAGE_SHIFT | writer->locations.count;

    struct locations_record *batch = &writer->new_locations;
    if (batch->count == 0)
        batch->first_id = (uint32_t)writer->locations.count;
    batch->locations[batch->count++] =
        (struct sample_location){function_id, frame->offset - function.offset};
    if (batch->count == SAMPLE_BATCH_SIZE)
        flush_definitions(writer);
    return *entry;
}

static uint32_t define_call(struct stack_writer *writer, const struct raw_sample *raw,
                            uint32_t caller, uint32_t location)
{
    /* Threads share no calls, so that a reader can remember one tree node for each. */
    uint32_t above = caller ? caller : ~(raw->thread.id * 2 + (raw->end != STACK_END_ROOT));
    uint64_t *id = map_insert(&writer->calls, (uint64_t)above << 32 | location);
    if (!id || *id)
        return id ? (uint32_t)*id : 0;
    *id = writer->calls.count;

    struct calls_record *batch = &writer->new_calls;
    if (batch->count == 0)
        batch->first_id = (uint32_t)*id;
    batch->calls[batch->count++] = (struct sample_call){caller, location};
    if (batch->count == SAMPLE_BATCH_SIZE)
        flush_definitions(writer);
    return (uint32_t)*id;
}

bool stack_writer_describe(struct stack_writer *writer, const struct raw_sample *raw,
                           const struct frame *frames, struct sample *sample)
{
    if (writer->lacks_definition || writer->threads.count > MAX_THREADS ||
        writer->locations.count > MAX_LOCATIONS || writer->calls.count > MAX_CALLS)
        stack_writer_restart(writer);

    *sample = (struct sample){.thread = raw->thread.id,
                              .state = raw->state,
                              .stage = raw->stage,
                              .end = raw->end,
                              .guessed = raw->guessed};
    for (size_t i = raw->depth; i-- > 0;) {
        uint64_t entry = define_location(writer, &frames[i]);
        if (!entry || (i > 0 && !(sample->caller =
                                      define_call(writer, raw, sample->caller, (uint32_t)entry))))
            return false;
        sample->leaf = (uint32_t)entry;
        if (entry >> STAGE_SHIFT != STAGE_APP)
            sample->stage = (uint8_t)(entry >> STAGE_SHIFT);
    }
    return define_thread(writer, &raw->thread);
}

void stack_writer_add(struct stack_writer *writer, const struct sample *sample)
{
    writer->samples.samples[writer->samples.count++] = *sample;
    if (writer->samples.count == SAMPLE_BATCH_SIZE)
        stack_writer_flush(writer);
}
