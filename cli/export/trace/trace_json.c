/* Chrome's trace-event JSON. It has no tracks but threads, so each lane poses as one. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/export/trace/trace_format.h"
#include "common/util/checked_alloc.h"

struct json_file {
    FILE *out;
    uint32_t pid;
    ARRAY(uint32_t) lane_ids;
};

static void write_string(FILE *out, const char *string)
{
    for (const unsigned char *next = (const unsigned char *)string; *next; next++) {
        if (*next == 0xc2 && next[1] < 0xa0)
            next++;
        else if (*next >= ' ' && *next != '"' && *next != '\\' && *next != 0x7f) {
            putc_unlocked(*next, out);
            continue;
        }
        fprintf(out, "\\u%04x", *next);
    }
}

static void write_time(FILE *out, const char *key, uint64_t ns)
{
    fprintf(out, ",\"%s\":%" PRIu64 ".%03u", key, ns / NS_PER_US, (unsigned)(ns % NS_PER_US));
}

static void begin_event(const struct json_file *json, char phase, uint32_t id, const char *name)
{
    fprintf(json->out, ",\n{\"ph\":\"%c\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32 ",\"name\":\"",
            phase, json->pid, id);
    write_string(json->out, name);
    fputc('"', json->out);
}

static void end_event_with_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, ",\"args\":{\"%s\":\"", key);
    write_string(out, text);
    fputs("\"}}", out);
}

static void *start(FILE *out, const struct trace_process *process)
{
    struct json_file *json = CHECK_ALLOC(malloc(sizeof *json));
    *json = (struct json_file){out, process->pid};
    fprintf(out,
            "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%" PRIu32
            ",\"tid\":%" PRIu32 ",\"name\":\"process_name\"",
            process->pid, process->pid);
    end_event_with_text(out, "name", process->program);
    return json;
}

static void add_lane(void *file, const struct trace_lane *lane)
{
    struct json_file *json = file;
    CHECK_ALLOC(ARRAY_PUSH(&json->lane_ids, lane->id));
    begin_event(json, 'M', lane->id, "thread_name");
    end_event_with_text(json->out, "name", lane->name);
    begin_event(json, 'M', lane->id, "thread_sort_index");
    fprintf(json->out, ",\"args\":{\"sort_index\":%" PRIu32 "}}", lane->order);
}

static void add_slice(void *file, uint32_t lane, const struct trace_slice *slice)
{
    const struct json_file *json = file;
    begin_event(json, 'X', json->lane_ids.items[lane], slice->name);
    fprintf(json->out, ",\"cat\":\"%s\"", slice->category);
    write_time(json->out, "ts", slice->start_ns);
    write_time(json->out, "dur", slice->end_ns - slice->start_ns);
    if (slice->frame != NOT_MEASURED)
        fprintf(json->out, ",\"args\":{\"frame\":%" PRIu64 "%s}", slice->frame,
                slice->sampled ? ",\"sampled\":true" : "");
    else if (trace_slice_has_sums(slice))
        fprintf(json->out,
                ",\"args\":{\"sampled\":true,\"running_us\":%" PRIu32 ",\"blocked_us\":%" PRIu32
                "}",
                slice->running_us, slice->blocked_us);
    else if (slice->sampled)
        fputs(",\"args\":{\"sampled\":true}", json->out);
    fputc('}', json->out);
}

static void add_counter(void *file, const struct trace_counter *counter)
{
    const struct json_file *json = file;
    begin_event(json, 'C', json->pid, counter->name);
    write_time(json->out, "ts", counter->time_ns);
    fprintf(json->out, ",\"args\":{\"value\":%.9g}}", counter->value);
}

static void add_mark(void *file, const struct trace_mark *mark)
{
    /* All kinds would share one row, where a note could pass for something that happened. */
    if (mark->kind == TRACE_NOTE)
        return;
    const struct json_file *json = file;
    begin_event(json, 'i', json->pid, mark->name);
    write_time(json->out, "ts", mark->start_ns);
    fputs(",\"s\":\"p\"", json->out);
    end_event_with_text(json->out, "remark", mark->remark);
}

static void finish(void *file)
{
    struct json_file *json = file;
    fputs("\n]}\n", json->out);
    ARRAY_FINISH(&json->lane_ids);
    free(json);
}

const struct trace_format trace_json = {.start = start,
                                        .add_lane = add_lane,
                                        .add_slice = add_slice,
                                        .add_counter = add_counter,
                                        .add_mark = add_mark,
                                        .finish = finish};
