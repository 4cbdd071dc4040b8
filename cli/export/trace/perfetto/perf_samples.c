#include "cli/export/trace/perfetto/perf_samples.h"

#include "cli/export/trace/perfetto/fields.h"
#include "common/util/checked_alloc.h"

enum {
    MAX_HELD_BYTES = 64 << 10
};

static void write_entries(struct perf_samples *samples, byte_array *entries)
{
    if (entries->count == 0)
        return;
    packets_begin_in(samples->packets, &samples->sequence);
    protobuf_bytes(&samples->packets->bytes, PACKET_INTERNED_DATA, entries->items, entries->count);
    packets_end(samples->packets);
    entries->count = 0;
}

static size_t begin_entry(byte_array *entries, uint32_t field, uint32_t iid)
{
    size_t entry = protobuf_begin(entries, field);
    protobuf_number(entries, ENTRY_IID, iid);
    return entry;
}

static void end_entry(struct perf_samples *samples, byte_array *entries, size_t entry)
{
    protobuf_end(entries, entry);
    if (entries->count >= MAX_HELD_BYTES)
        write_entries(samples, entries);
}

static void add_name(struct perf_samples *samples, uint32_t field, uint32_t iid, const char *name)
{
    put_interned_text(&samples->names, field, iid, name);
    if (samples->names.count >= MAX_HELD_BYTES)
        write_entries(samples, &samples->names);
}

/* Finds or makes the number for an index. True if it is new, and has to be defined. */
static bool take_number(struct map *ids, uint32_t index, uint32_t *iid)
{
    uint64_t *known = CHECK_ALLOC(map_insert(ids, index));
    bool is_new = *known == 0;
    if (is_new)
        *known = ids->count;
    *iid = (uint32_t)*known;
    return is_new;
}

/* Only the file's name: folders would tell the user's name to whoever gets the trace. */
static uint32_t intern_mapping(struct perf_samples *samples, uint32_t module)
{
    uint32_t iid;
    if (!take_number(&samples->mapping_ids, module, &iid))
        return iid;
    add_name(samples, INTERNED_MAPPING_PATHS, iid, samples->tree->modules.items[module].name);
    size_t entry = begin_entry(&samples->frames, INTERNED_MAPPINGS, iid);
    protobuf_number(&samples->frames, ENTRY_MAPPING_PATH_IDS, iid);
    end_entry(samples, &samples->frames, entry);
    return iid;
}

static uint32_t intern_frame(struct perf_samples *samples, uint32_t index)
{
    uint32_t iid;
    if (!take_number(&samples->frame_ids, index, &iid))
        return iid;
    const struct tree_function *function = &samples->tree->functions.items[index];
    uint32_t mapping = intern_mapping(samples, function->module);
    add_name(samples, INTERNED_FUNCTION_NAMES, iid, function->name);
    size_t entry = begin_entry(&samples->frames, INTERNED_FRAMES, iid);
    protobuf_number(&samples->frames, ENTRY_FRAME_FUNCTION_NAME_ID, iid);
    protobuf_number(&samples->frames, ENTRY_FRAME_MAPPING_ID, mapping);
    end_entry(samples, &samples->frames, entry);
    return iid;
}

static uint32_t intern_callstack(struct perf_samples *samples, uint32_t node)
{
    uint32_t iid;
    if (!take_number(&samples->callstack_ids, node, &iid))
        return iid;
    const struct tree_node *nodes = samples->tree->nodes.items;
    for (; nodes[node].parent; node = nodes[node].parent) {
        uint32_t frame = intern_frame(samples, nodes[node].function);
        CHECK_ALLOC(ARRAY_PUSH(&samples->path, frame));
    }
    size_t entry = begin_entry(&samples->callstacks, INTERNED_CALLSTACKS, iid);
    while (samples->path.count > 0)
        protobuf_number(&samples->callstacks, ENTRY_CALLSTACK_FRAME_IDS,
                        samples->path.items[--samples->path.count]);
    end_entry(samples, &samples->callstacks, entry);
    return iid;
}

/* Old versions plot the counter that drove the sampling, as zeros. Its name says why. */
static void start_sequence(struct perf_samples *samples)
{
    byte_array *bytes = &samples->packets->bytes;
    size_t defaults = packets_begin_sequence(samples->packets, &samples->sequence, NS_PER_US);
    size_t perf = protobuf_begin(bytes, DEFAULTS_PERF_SAMPLE);
    size_t timebase = protobuf_begin(bytes, PERF_DEFAULTS_TIMEBASE);
    protobuf_string(bytes, TIMEBASE_NAME, "running time (no counter)");
    protobuf_end(bytes, timebase);
    protobuf_end(bytes, perf);
    protobuf_end(bytes, defaults);
    packets_end(samples->packets);
}

static void write_sample(struct perf_samples *samples, const struct trace_sample *sample)
{
    uint32_t callstack = intern_callstack(samples, sample->node);
    byte_array *bytes = &samples->packets->bytes;
    packets_begin_at(samples->packets, &samples->sequence, sample->time_ns);
    size_t fields = protobuf_begin(bytes, PACKET_PERF_SAMPLE);
    protobuf_number(bytes, PERF_SAMPLE_PID, samples->pid);
    protobuf_number(bytes, PERF_SAMPLE_TID, sample->tid);
    protobuf_number(bytes, PERF_SAMPLE_CALLSTACK_IID, callstack);
    protobuf_end(bytes, fields);
    packets_end(samples->packets);
}

void perf_samples_add(struct perf_samples *samples, const struct trace_sample *items, size_t count)
{
    if (!samples->sequence.id)
        start_sequence(samples);
    for (size_t i = 0; i < count; i++)
        intern_callstack(samples, items[i].node);
    write_entries(samples, &samples->names);
    write_entries(samples, &samples->frames);
    write_entries(samples, &samples->callstacks);
    for (size_t i = 0; i < count; i++)
        write_sample(samples, &items[i]);
}

void perf_samples_finish(struct perf_samples *samples)
{
    map_finish(&samples->mapping_ids);
    map_finish(&samples->frame_ids);
    map_finish(&samples->callstack_ids);
    ARRAY_FINISH(&samples->path);
    ARRAY_FINISH(&samples->names);
    ARRAY_FINISH(&samples->frames);
    ARRAY_FINISH(&samples->callstacks);
}
