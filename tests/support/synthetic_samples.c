/* The stack samples of a synthetic capture. A function has one location, with its own number. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"
#include "tests/support/synthetic.h"

enum {
    PERIOD_US = 1000
};

static void define_thread(struct synthetic *capture, uint32_t index, const char *name)
{
    if (name)
        synthetic_record(capture, RECORD_SAMPLED_THREAD, sampled_thread_record_code,
                         &(struct sampled_thread_record){index + 1, SYNTHETIC_FIRST_TID + index,
                                                         name, index < SYNTHETIC_THREADS});
}

void synthetic_samples_begin(struct synthetic *capture)
{
    synthetic_record(capture, RECORD_SAMPLER, sampler_record_code,
                     &(struct sampler_record){SOURCE_PERF, PERIOD_US * NS_PER_US});
    for (uint32_t i = 0; i < SYNTHETIC_THREADS; i++) {
        define_thread(capture, i, capture->options.threads[i]);
        define_thread(capture, SYNTHETIC_THREADS + i, capture->options.others[i]);
    }
}

static uint32_t define_module(struct synthetic *capture, const char *name)
{
    uint32_t id = string_set_find(&capture->stacks.modules, name);
    if (!id) {
        id = CHECK_ALLOC(string_set_add(&capture->stacks.modules, name));
        synthetic_record(capture, RECORD_MODULE, module_record_code,
                         &(struct module_record){id, name, ""});
    }
    return id;
}

static uint32_t define_location(struct synthetic *capture, const char *function)
{
    uint32_t id = string_set_find(&capture->stacks.functions, function);
    if (id)
        return id;
    id = CHECK_ALLOC(string_set_add(&capture->stacks.functions, function));
    const char *at = strchrnul(function, '@');
    char *name = CHECK_ALLOC(strndup(function, (size_t)(at - function)));
    uint32_t module = define_module(capture, *at ? at + 1 : "program");
    synthetic_record(capture, RECORD_FUNCTION, function_record_code,
                     &(struct function_record){id, module, id * UINT64_C(256), name,
                                               strcmp(at, "@" JIT_MODULE_NAME) == 0});
    synthetic_record(capture, RECORD_LOCATIONS, locations_record_code,
                     &(struct locations_record){id, 1, {{id, 4}}});
    free(name);
    return id;
}

/* Each path is also the call with its number. */
static uint32_t define_path(struct synthetic *capture, const char *path, uint32_t caller,
                            const char *function)
{
    uint32_t id = string_set_find(&capture->stacks.paths, path);
    if (id)
        return id;
    struct sample_call call = {caller, define_location(capture, function)};
    id = CHECK_ALLOC(string_set_add(&capture->stacks.paths, path));
    CHECK_ALLOC(ARRAY_PUSH(&capture->stacks.ends, call));
    synthetic_record(capture, RECORD_CALLS, calls_record_code,
                     &(struct calls_record){id, 1, {call}});
    return id;
}

uint32_t synthetic_stack(struct synthetic *capture, const char *path)
{
    char *copy = CHECK_ALLOC(strdup(path));
    uint32_t id = 0;
    for (char *function = copy, *end = NULL; !end || *end; function = end + 1) {
        end = strchrnul(function, ';');
        char separator = *end;
        *end = '\0';
        id = define_path(capture, copy, id, function);
        *end = separator;
    }
    free(copy);
    return id;
}

void synthetic_samples_flush(struct synthetic *capture)
{
    struct samples_record *batch = &capture->stacks.batch;
    if (batch->count)
        synthetic_record(capture, RECORD_SAMPLES, samples_record_code, batch);
    batch->count = 0;
}

static void add_activities(struct synthetic *capture, uint32_t index,
                           const struct synthetic_activity *activities)
{
    struct samples_record *batch = &capture->stacks.batch;
    uint64_t time_us = capture->now_ns / NS_PER_US;
    for (const struct synthetic_activity *activity = activities;
         activity < activities + SYNTHETIC_ACTIVITIES && activity->stack; activity++) {
        struct sample_call end = capture->stacks.ends.items[activity->stack - 1];
        for (long left_us = lround(activity->ms * 1000); left_us > 0;) {
            uint32_t weight_us = (uint32_t)(activity->blocked ? left_us : MIN(left_us, PERIOD_US));
            left_us -= weight_us;
            time_us += weight_us;
            batch->samples[batch->count++] = (struct sample){
                index + 1,
                weight_us,
                time_us,
                capture->frame,
                end.caller,
                end.location,
                activity->blocked ? SAMPLE_BLOCKED : SAMPLE_RUNNING,
                (uint8_t)activity->stage,
            };
            if (batch->count == SAMPLE_BATCH_SIZE)
                synthetic_samples_flush(capture);
        }
    }
}

void synthetic_samples_add(struct synthetic *capture, const struct synthetic_frame *frame)
{
    for (uint32_t i = 0; i < SYNTHETIC_THREADS; i++) {
        add_activities(capture, i, frame->threads[i].activities);
        add_activities(capture, SYNTHETIC_THREADS + i, frame->others[i]);
    }
}
