#include "analysis/wording/hitch_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/wording/hitch_code_text.h"
#include "analysis/wording/phrases.h"

#define WORTH_A_WORD 0.15 /* of the excess */

enum {
    STAGES_NAMED = 3,
    PIPELINES_NAMED = 2,
};

const char *cause_name(enum cause cause)
{
    static const char *const names[CAUSE_COUNT] = {"unknown",   "compile", "upload", "readback",
                                                   "gpu",       "app",     "driver", "blocked",
                                                   "preempted", "stopped"};
    return names[cause];
}

struct hitch_writer {
    struct text *text;
    const struct model *model;
    const struct frame_comparison *comparison;
    double least_ms;
};

static void begin_clause(struct text *text)
{
    if (text->length)
        text_append(text, "; ");
}

const struct frame_gpu *hitch_pipelines(const struct frame_comparison *comparison, enum cause cause)
{
    bool compiled_earlier = cause == CAUSE_COMPILE && !comparison->gpu.pipelines_created &&
                            !comparison->gpu.pipelines_first_used;
    return compiled_earlier ? &comparison->awaited : &comparison->gpu;
}

/* Those that took longest to compile, and what the driver has said of the cache. */
static void say_builds(struct text *text, const struct gpu_detail *detail,
                       struct event_range events)
{
    const struct pipeline_cost *longest[PIPELINES_NAMED] = {0};
    size_t counts[PIPELINE_CACHE_COUNT] = {0}, all = 0;
    for (size_t i = events.first; i < events.end; i++) {
        const struct pipeline_event *event = &detail->events.items[i];
        const struct pipeline_cost *pipeline = &detail->pipelines.items[event->pipeline];
        if (event->frame != events.frame || event->first_use || !pipeline->hash)
            continue;
        counts[pipeline->build.cache]++;
        all++;
        for (size_t k = 0; k < PIPELINES_NAMED && pipeline; k++) {
            const struct pipeline_cost *other = longest[k];
            if (!other || pipeline->build.compile_ns > other->build.compile_ns) {
                longest[k] = pipeline;
                pipeline = other;
            }
        }
    }
    for (size_t k = 0; k < PIPELINES_NAMED && longest[k]; k++) {
        text_append(text, k ? ", " : " (");
        if (longest[k]->label[0])
            text_append(text, "\"%.60s\"", longest[k]->label);
        else
            text_append(text, "%016" PRIx64, longest[k]->hash);
        if (longest[k]->build.cache != CACHE_UNKNOWN)
            text_append(text, " in %s ms", words_ms(pipeline_compile_ms(&longest[k]->build)).text);
    }
    if (all > PIPELINES_NAMED)
        text_append(text, " and %zu more", all - PIPELINES_NAMED);
    if (counts[CACHE_MISSED])
        text_append(text, ", %zu not in the pipeline cache", counts[CACHE_MISSED]);
    if (counts[CACHE_HIT])
        text_append(text, ", %zu from the pipeline cache", counts[CACHE_HIT]);
    if (counts[CACHE_NOT_GIVEN])
        text_append(text, ", %zu without a pipeline cache", counts[CACHE_NOT_GIVEN]);
    text_append(text, "%s", all ? ")" : "");
}

static void say_pipelines(struct text *text, const struct model *model,
                          const struct frame_gpu *work, bool names_them)
{
    uint32_t created = work->pipelines_created, used = work->pipelines_first_used;
    uint32_t first = created ? created : used;
    if (!first)
        return;
    begin_clause(text);
    text_append(text, "%u pipeline%s %s", first, first == 1 ? "" : "s",
                created ? "created" : "first used");
    if (names_them)
        say_builds(text, model->detail, work->events);
    if (created && used)
        text_append(text, ", %u first used", used);
}

static void say_bytes(struct text *text, const char *verb, double now, double usual)
{
    begin_clause(text);
    text_append(text, "%s %s", words_bytes(now).text, verb);
    if (usual >= 1)
        text_append(text, " (usually %s)", words_bytes(usual).text);
}

static void say_stage(const struct hitch_writer *writer, uint32_t thread, enum stage stage,
                      double ms)
{
    const struct slow_call_record *call = &writer->comparison->longest_calls[stage];
    text_append(writer->text, "%s +%s ms", stage_name(stage), words_ms(ms).text);
    if (call->duration_ns && call->thread == thread && ms_of(call->duration_ns) >= ms / 20)
        text_append(writer->text, " (%s)", writer->model->cpu->commands.items[call->command].name);
}

static double unwrapped_ms(const struct path *path, uint32_t tid)
{
    double ms = 0;
    ARRAY_FOR_EACH (part, &path->parts)
        ms += part->tid == tid && part->stage == STAGE_UNWRAPPED ? part->ms : 0;
    return ms;
}

static void say_unwrapped(const struct hitch_writer *writer, uint32_t tid)
{
    double ms = unwrapped_ms(&writer->comparison->path, tid) -
                unwrapped_ms(&writer->comparison->usual_path, tid);
    if (run_info_is_unwrapped(writer->model->run, STAGE_UNWRAPPED) && ms >= writer->least_ms)
        text_append(writer->text, " (about %s ms of app in " UNWRAPPED_NAME ")", words_ms(ms).text);
}

static void say_thread(const struct hitch_writer *writer, uint32_t thread, bool is_blocked)
{
    struct thread_average now = frame_average_thread(&writer->comparison->now, thread);
    struct thread_average usual = frame_average_thread(&writer->comparison->usual, thread);
    double growth_ms[STAGE_COUNT];
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        growth_ms[stage] = now.stage_ms[stage] - usual.stage_ms[stage];

    begin_clause(writer->text);
    const struct cpu_thread *named_thread = &writer->model->cpu->threads.items[thread];
    text_append(writer->text,
                "%s:", thread_label(writer->model->labels, named_thread->tid, named_thread->name));
    for (int named = 0; named < STAGES_NAMED; named++) {
        enum stage stage = longest_api_stage(growth_ms, true);
        stage = growth_ms[STAGE_APP] > growth_ms[stage] ? STAGE_APP : stage;
        if (named > 0 && growth_ms[stage] < writer->least_ms)
            break;
        text_append(writer->text, named ? ", " : " ");
        say_stage(writer, thread, stage, fmax(growth_ms[stage], 0));
        growth_ms[stage] = 0;
    }

    say_unwrapped(writer, named_thread->tid);

    double runnable_ms = now.runnable_ms - usual.runnable_ms;
    double blocked_ms = writer->comparison->now.ms - writer->comparison->usual.ms - runnable_ms -
                        (now.running_ms - usual.running_ms);
    if (is_blocked && blocked_ms > 0)
        text_append(writer->text, ", blocked +%s ms", words_ms(blocked_ms).text);
    if (runnable_ms >= writer->least_ms)
        text_append(writer->text, ", waiting for a core +%s ms", words_ms(runnable_ms).text);
}

static bool is_on_path(const struct hitch_writer *writer, uint32_t thread)
{
    return path_has_thread(&writer->comparison->path,
                           writer->model->cpu->threads.items[thread].tid);
}

/* Another thread that did more work, as when one records and the first one presents. */
static void say_second_thread(const struct hitch_writer *writer, uint32_t first)
{
    const struct thread_average *second = NULL;
    double most_ms = writer->least_ms;
    ARRAY_FOR_EACH (now, &writer->comparison->now.threads) {
        struct thread_average usual = frame_average_thread(&writer->comparison->usual, now->thread);
        if (now->thread != first && is_on_path(writer, now->thread) &&
            now->working_ms - usual.working_ms > most_ms) {
            second = now;
            most_ms = now->working_ms - usual.working_ms;
        }
    }
    if (second)
        say_thread(writer, second->thread, false);
}

/* By running time, since every thread that waits for the hitch is blocked longer in some stage. */
static void say_rule_stage(const struct hitch_writer *writer)
{
    const struct frame_rule_stage *most = NULL;
    ARRAY_FOR_EACH (stage, &writer->comparison->samples.rule_stages) {
        if (stage->running_growth_ms > (most ? most->running_growth_ms : writer->least_ms))
            most = stage;
    }
    if (most) {
        begin_clause(writer->text);
        text_append(writer->text, "sampled stage \"%.100s\" +%s ms", most->name,
                    words_ms(most->running_growth_ms).text);
    }
}

/* The innermost of the program's own zones that is long enough to hold the excess. */
static void say_zone(const struct hitch_writer *writer, uint32_t thread)
{
    const struct zone_profile *zones = writer->model->zones;
    const struct frame_comparison *comparison = writer->comparison;
    const struct long_zone *innermost = NULL;
    for (size_t i = zones->long_zones.count; i-- > comparison->first_long_zone;) {
        const struct long_zone *zone = &zones->long_zones.items[i];

        if (zone->frame == comparison->frame.index && zone->thread == thread &&
            ms_of(zone->duration_ns) >=
                (1 - WORTH_A_WORD) * (comparison->ms - comparison->usual_ms) &&
            (!innermost || zone->duration_ns <= innermost->duration_ns))
            innermost = zone;
    }
    if (innermost) {
        char *path = zones_path(zones, innermost->node);
        text_append(writer->text, ", within zone \"%.200s\"", path);
        free(path);
    }
}

static void say_gpu(const struct hitch_writer *writer)
{
    const struct frame_gpu *work = &writer->comparison->awaited;
    double growth_ms = work->ms - writer->comparison->usual.gpu_ms;
    if (!(growth_ms >= writer->least_ms))
        return;
    begin_clause(writer->text);
    text_append(writer->text, "GPU +%s ms", words_ms(growth_ms).text);
    if (work->frame != writer->comparison->frame.index)
        text_append(writer->text, " for frame %" PRIu64, work->frame);

    const struct frame_pass *most = NULL;
    ARRAY_FOR_EACH (pass, &work->passes) {
        if (pass->ms - pass->usual_ms > (most ? most->ms - most->usual_ms : 0))
            most = pass;
    }
    if (most)
        text_append(writer->text, ", most in \"%.200s\"",
                    run_info_name(writer->model->run, most->label));
}

static void say_waker(const struct hitch_writer *writer, const struct hitch_cause *found)
{
    const struct path_handover *wait = &found->waited_for;
    if (!wait->waker || wait->wait == WAIT_LOCK || found->waker_work_ms == 0)
        return;
    begin_clause(writer->text);
    text_append(writer->text, "%s, which makes no API calls: running +%s ms",
                thread_label(writer->model->labels, wait->waker_tid, wait->waker),
                words_ms(found->waker_work_ms).text);
}

static struct hitch_writer writer_of(struct text *text, const struct model *model,
                                     const struct frame_comparison *comparison)
{
    return (struct hitch_writer){text, model, comparison,
                                 WORTH_A_WORD * (comparison->ms - comparison->usual_ms)};
}

static void say_work(struct text *text, const struct model *model,
                     const struct frame_comparison *comparison, const struct hitch_cause *found,
                     bool names_pipelines)
{
    const struct frame_average *now = &comparison->now, *usual = &comparison->usual;
    say_pipelines(text, model, hitch_pipelines(comparison, found->cause), names_pipelines);
    if (found->cause == CAUSE_COMPILE && !text->length &&
        comparison->samples.compiler_growth_ms >= 1)
        text_append(text, "The driver's shader compiler ran +%s ms",
                    words_ms(comparison->samples.compiler_growth_ms).text);
    if (frame_upload_grew(comparison))
        say_bytes(text, "uploaded", now->upload_bytes, usual->upload_bytes);
    if (frame_readback_grew(comparison))
        say_bytes(text, "read back", now->readback_bytes, usual->readback_bytes);
    if (frame_draws_grew(comparison)) {
        begin_clause(text);
        text_append(text, "%.0f draws (usually %.0f)", now->draws, usual->draws);
    }
}

static void say_figures(struct text *text, const struct model *model,
                        const struct frame_comparison *comparison, const struct hitch_cause *found)
{
    struct hitch_writer writer = writer_of(text, model, comparison);
    say_work(text, model, comparison, found, found->cause == CAUSE_COMPILE);
    say_waker(&writer, found);
    if (found->has_thread) {
        say_thread(&writer, found->thread,
                   found->cause == CAUSE_BLOCKED || found->waker_work_ms > 0);
        say_zone(&writer, found->thread);
        say_second_thread(&writer, found->thread);
    }
    say_rule_stage(&writer);
    if (found->waited_for_gpu || !found->has_thread)
        say_gpu(&writer);
    if (!found->has_thread) {
        begin_clause(text);
        text_append(text, "%so one cause explains much of it", text->length ? "n" : "N");
    }
    text_append(text, ".");
}

void hitch_text_append(struct text *text, const struct model *model,
                       const struct frame_comparison *comparison, const struct hitch_cause *found,
                       const struct hitch_functions *functions)
{
    if (found->cause == CAUSE_STOPPED) {
        text_append(text, "The whole process stood still for %.0f ms.", found->stopped_ms);
        return;
    }
    hitch_code_text_append(text, model, found,
                           functions ? functions : &(struct hitch_functions){0});

    char bytes[1024];
    struct text figures = TEXT_IN(bytes);
    say_figures(&figures, model, comparison, found);
    text_append(text, "%s", bytes);
    if (!functions && samples_tree(model->samples)->nodes.count > 1)
        text_append(text, " --frame looks at its samples too.");
}

void hitch_text_append_summary(struct text *text, const struct model *model,
                               const struct frame_comparison *comparison,
                               const struct hitch_cause *found,
                               const struct hitch_functions *functions)
{
    /* The function that waits for the GPU is not the one that gave it the work. */
    if (!functions || functions->count == 0 || found->cause == CAUSE_GPU ||
        found->cause == CAUSE_STOPPED || found->cause == CAUSE_PREEMPTED || !found->has_thread) {
        hitch_text_append(text, model, comparison, found,
                          functions ? &(struct hitch_functions){0} : NULL);
        return;
    }
    char bytes[1024];
    struct text work = TEXT_IN(bytes);
    struct hitch_writer writer = writer_of(&work, model, comparison);
    say_work(&work, model, comparison, found, false);
    if (work.length)
        text_append(text, "%s. ", bytes);
    hitch_code_text_append_summary(text, model, found, functions);

    work = TEXT_IN(bytes);
    say_zone(&writer, found->thread);
    if (work.length)
        text_append(text, "That is%s. ", bytes + 1);
}
