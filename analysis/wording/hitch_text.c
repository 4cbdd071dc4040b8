#include "analysis/wording/hitch_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/profile.h"
#include "analysis/wording/phrases.h"

#define WORTH_A_WORD 0.15 /* of the excess */

enum {
    STAGES_NAMED = 3
};

struct story {
    struct text *text;
    const struct profile *profile;
    const struct frame_study *study;
    double least_ms;
};

static void begin_clause(struct text *text)
{
    if (text->length)
        text_append(text, "; ");
}

static void say_pipelines(struct text *text, const struct frame_gpu *work)
{
    uint32_t created = work->pipelines_created, used = work->pipelines_first_used;
    uint32_t first = created ? created : used;
    if (!first)
        return;
    begin_clause(text);
    text_append(text, "%u pipeline%s %s", first, first == 1 ? "" : "s",
                created ? "created" : "first used");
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

static void say_stage(const struct story *story, uint32_t thread, enum stage stage, double ms)
{
    const struct slow_call_record *call = &story->study->longest_calls[stage];
    text_append(story->text, "%s +%s ms", stage_name(stage), words_ms(ms).text);
    if (call->duration_ns && call->thread == thread && ms_of(call->duration_ns) >= ms / 20)
        text_append(story->text, " (%s)", story->profile->cpu.commands.items[call->command].name);
}

static void say_thread(const struct story *story, uint32_t thread, bool is_blocked)
{
    struct thread_average now = frame_average_thread(&story->study->now, thread);
    struct thread_average usual = frame_average_thread(&story->study->usual, thread);
    double growth_ms[STAGE_COUNT];
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        growth_ms[stage] = now.stage_ms[stage] - usual.stage_ms[stage];

    begin_clause(story->text);
    text_append(story->text, "%s:", story->profile->cpu.threads.items[thread].name);
    for (int named = 0; named < STAGES_NAMED; named++) {
        enum stage stage = longest_api_stage(growth_ms, true);
        stage = growth_ms[STAGE_APP] > growth_ms[stage] ? STAGE_APP : stage;
        if (named > 0 && growth_ms[stage] < story->least_ms)
            break;
        text_append(story->text, named ? ", " : " ");
        say_stage(story, thread, stage, fmax(growth_ms[stage], 0));
        growth_ms[stage] = 0;
    }

    double runnable_ms = now.runnable_ms - usual.runnable_ms;
    double blocked_ms = story->study->now.ms - story->study->usual.ms - runnable_ms -
                        (now.running_ms - usual.running_ms);
    if (is_blocked && blocked_ms > 0)
        text_append(story->text, ", blocked +%s ms", words_ms(blocked_ms).text);
    if (runnable_ms >= story->least_ms)
        text_append(story->text, ", waiting for a core +%s ms", words_ms(runnable_ms).text);
}

/* Another thread that did more work, as when one records and the blamed one presents. */
static void say_second_thread(const struct story *story, uint32_t first)
{
    const struct thread_average *second = NULL;
    double most_ms = story->least_ms;
    ARRAY_FOR_EACH (now, &story->study->now.threads) {
        struct thread_average usual = frame_average_thread(&story->study->usual, now->thread);
        if (now->thread != first && now->working_ms - usual.working_ms > most_ms) {
            second = now;
            most_ms = now->working_ms - usual.working_ms;
        }
    }
    if (second)
        say_thread(story, second->thread, false);
}

static void say_rule_stage(const struct story *story)
{
    const struct frame_rule_stage *most = NULL;
    ARRAY_FOR_EACH (stage, &story->study->samples.rule_stages) {
        if (stage->ms - stage->usual_ms > (most ? most->ms - most->usual_ms : story->least_ms))
            most = stage;
    }
    if (most) {
        begin_clause(story->text);
        text_append(story->text, "sampled stage \"%.100s\" +%s ms", most->name,
                    words_ms(most->ms - most->usual_ms).text);
    }
}

/* The innermost of the program's own zones that is long enough to hold the excess. */
static void say_zone(const struct story *story, uint32_t thread)
{
    const struct zone_profile *zones = &story->profile->zones;
    const struct frame_study *study = story->study;
    const struct long_zone *innermost = NULL;
    for (size_t i = zones->long_zones.count; i-- > study->first_long_zone;) {
        const struct long_zone *zone = &zones->long_zones.items[i];

        if (zone->frame == study->frame.index && zone->thread == thread &&
            ms_of(zone->duration_ns) >= (1 - WORTH_A_WORD) * (study->ms - study->usual_ms) &&
            (!innermost || zone->duration_ns <= innermost->duration_ns))
            innermost = zone;
    }
    if (innermost) {
        char *path = zones_path(zones, innermost->node);
        text_append(story->text, ", within zone \"%.200s\"", path);
        free(path);
    }
}

static void say_gpu(const struct story *story)
{
    const struct frame_gpu *work = &story->study->awaited;
    double growth_ms = work->ms - story->study->usual.gpu_ms;
    if (!(growth_ms >= story->least_ms))
        return;
    begin_clause(story->text);
    text_append(story->text, "GPU +%s ms", words_ms(growth_ms).text);
    if (work->frame != story->study->frame.index)
        text_append(story->text, " for frame %" PRIu64, work->frame);

    const struct frame_pass *most = NULL;
    ARRAY_FOR_EACH (pass, &work->passes) {
        if (pass->ms - pass->usual_ms > (most ? most->ms - most->usual_ms : 0))
            most = pass;
    }
    if (most)
        text_append(story->text, ", most in \"%.200s\"",
                    run_info_name(&story->profile->run, most->label));
}

void hitch_words_append(struct text *text, const struct profile *profile,
                        const struct frame_study *study, const struct blame *blame)
{
    struct story story = {text, profile, study, WORTH_A_WORD * (study->ms - study->usual_ms)};
    struct thread_average now = frame_average_total(&study->now),
                          usual = frame_average_total(&study->usual);
    bool compiled_earlier = blame->cause == CAUSE_COMPILE && !study->gpu.pipelines_created &&
                            !study->gpu.pipelines_first_used;
    say_pipelines(text, compiled_earlier ? &study->awaited : &study->gpu);
    if (blame->cause == CAUSE_COMPILE && !text->length && study->samples.compiler_growth_ms >= 1)
        text_append(text, "The driver's shader compiler ran +%s ms",
                    words_ms(study->samples.compiler_growth_ms).text);
    if (blame_upload_grew(study))
        say_bytes(text, "uploaded", now.upload_bytes, usual.upload_bytes);
    if (blame_readback_grew(study))
        say_bytes(text, "read back", now.readback_bytes, usual.readback_bytes);
    if (now.draws >= 2 * usual.draws + 10) {
        begin_clause(text);
        text_append(text, "%.0f draws (usually %.0f)", now.draws, usual.draws);
    }
    if (blame->outsider) {
        begin_clause(text);
        text_append(text, "%s, which makes no API calls: running +%s ms", blame->outsider->name,
                    words_ms(blame->outsider->running_growth_ms).text);
    }
    if (blame->has_thread) {
        say_thread(&story, blame->thread, blame->cause == CAUSE_BLOCKED || blame->outsider);
        say_zone(&story, blame->thread);
        say_second_thread(&story, blame->thread);
    }
    say_rule_stage(&story);
    if (blame->waited_for_gpu || !blame->has_thread)
        say_gpu(&story);
    if (!blame->has_thread) {
        begin_clause(text);
        text_append(text, "%so one cause explains much of it", text->length ? "n" : "N");
    }
    text_append(text, ".");
}
