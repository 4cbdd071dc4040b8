#include "analysis/hitches.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/diagnosis/slow_frames.h"
#include "analysis/profile.h"
#include "analysis/wording/hitch_text.h"
#include "common/util/checked_alloc.h"

/* A frame does not wait longer for its neighbours, since samples and passes are soon forgotten. */
#define PATIENCE_NS (20 * NS_PER_S)
#define FUNCTION_WORTH_NAMING 0.1 /* of the growth of the first */
#define RECENT_NS (5 * NS_PER_S)

enum {
    HITCHES_ALWAYS_SAMPLED = 1000
};

const char *cause_name(enum cause cause)
{
    static const char *const names[CAUSE_COUNT] = {"unknown",   "compile", "upload", "readback",
                                                   "gpu",       "app",     "driver", "blocked",
                                                   "preempted", "stopped"};
    return names[cause];
}

const char *cause_advice(enum cause cause)
{
    static const char *const advice[CAUSE_COUNT] = {
        [CAUSE_UNKNOWN] = "Compare the frame with a normal one: --frame N.",
        [CAUSE_COMPILE] = "Compile ahead of use or on another thread, and cache it.",
        [CAUSE_UPLOAD] = "Upload ahead of use, or spread it over several frames.",
        [CAUSE_READBACK] = "Read back into a buffer, and use it a frame or two later.",
        [CAUSE_GPU] = "Make that pass cheaper, or spread it over several frames.",
        [CAUSE_APP] = "Spread that work over frames, or move it to another thread.",
        [CAUSE_DRIVER] = "Make those calls fewer, earlier or on another thread.",
        [CAUSE_BLOCKED] = "Keep files, locks and sleeps off the thread that renders.",
        [CAUSE_PREEMPTED] = "Other threads or programs held the cores.",
        [CAUSE_STOPPED] = "It was stopped from outside; --from and --to leave that time out.",
    };
    return advice[cause];
}

/* Every thread that waits for the culprit is blocked for longer, which says nothing. */
static bool is_idle(const struct frame_function *function, const struct blame *blame, uint32_t tid)
{
    if (!function->blocked || !blame->has_thread)
        return false;
    return function->tid != tid ||
           (!function->in_api && blame->cause != CAUSE_BLOCKED && !blame->outsider);
}

static void name_functions(struct hitch *hitch, const struct profile *profile,
                           const struct frame_study *study, const struct blame *blame)
{
    uint32_t tid = blame->has_thread ? profile->cpu.threads.items[blame->thread].tid : 0;
    uint32_t culprit = blame->outsider ? blame->outsider->tid : tid;
    double least_ms = 1;
    for (int others = 0; others < 2; others++) {
        ARRAY_FOR_EACH (function, &study->samples.functions) {
            double growth_ms = frame_function_growth_ms(function);
            if (growth_ms < least_ms || hitch->function_count == HITCH_FUNCTIONS)
                break;
            if ((function->tid != culprit) != others || is_idle(function, blame, tid))
                continue;
            hitch->functions[hitch->function_count++] =
                (struct hitch_function){function->name, function->callee, function->thread,
                                        (float)growth_ms, function->blocked};
            least_ms = MAX(least_ms, FUNCTION_WORTH_NAMING * growth_ms);
        }
    }
}

/* Views repeat the names for each hitch. */
static size_t size_of(const struct hitch *hitch)
{
    size_t size = sizeof *hitch + strlen(hitch->evidence);
    for (const struct hitch_function *function = hitch->functions;
         function < hitch->functions + hitch->function_count; function++)
        size += strlen(function->name) + (function->callee ? strlen(function->callee) : 0);
    return size;
}

static void explain(struct hitch *hitch, struct text *evidence, const struct profile *profile,
                    const struct frame_study *study)
{
    double still_ms =
        ms_of(run_info_stopped_ns(&profile->run, frame_start_ns(&study->frame), hitch->end_ns));
    if (still_ms > 0 && 2 * still_ms >= hitch->excess_ms) {
        hitch->cause = CAUSE_STOPPED;
        text_append(evidence, "The whole process stood still for %.0f ms.", still_ms);
        return;
    }

    struct blame blame = blame_frame(profile, study);
    hitch->cause = blame.cause;
    hitch_words_append(evidence, profile, study, &blame);
    if (!hitch->is_sampled && samples_tree(profile->samples)->nodes.count > 1)
        text_append(evidence, " --frame looks at its samples too.");
    name_functions(hitch, profile, study, &blame);
}

static void add_hitch(struct profile *profile, const struct frame_study *study, bool is_sampled)
{
    struct hitch hitch = {
        study->frame.index, study->frame.end_ns,         study->ms,
        study->usual_ms,    study->ms - study->usual_ms, .is_sampled = is_sampled};
    char bytes[1024];
    struct text evidence = TEXT_IN(bytes);
    explain(&hitch, &evidence, profile, study);
    text_make_utf8(bytes);
    hitch.evidence = CHECK_ALLOC(strdup(bytes));
    budget_take_memory(&profile->budget, size_of(&hitch));
    CHECK_ALLOC(ARRAY_PUSH(&profile->hitches.all, hitch));
}

static void forget_chosen(struct hitches *hitches)
{
    if (hitches->chosen)
        frame_study_finish(hitches->chosen);
    free(hitches->chosen);
    hitches->chosen = NULL;
}

/* Start-up goes on while every frame is slow, or the next one is. */
static enum frame_kind classify(const struct profile *profile, size_t place)
{
    const struct frame_table *frames = &profile->frames;
    uint64_t stall_ns = profile->run.process.stall_ns;
    if (frames->all.items[place].index == 0)
        return FRAME_STARTUP;
    bool is_slow = neighbours_find_slow(frames, place, stall_ns);
    if (place > 0 && place < HITCH_NEIGHBOURS &&
        frames->all.items[place - 1].kind == FRAME_STARTUP &&
        (is_slow ||
         (place + 1 < frames->all.count && neighbours_find_slow(frames, place + 1, stall_ns))))
        return FRAME_STARTUP;
    return is_slow ? FRAME_HITCH : FRAME_NORMAL;
}

/* Going through samples is the slow part, and a game that keeps missing vsync has many hitches. */
static bool deserves_samples(const struct hitches *hitches, const struct frame *frame)
{
    for (size_t i = hitches->all.count; i-- > HITCHES_ALWAYS_SAMPLED;) {
        const struct hitch *earlier = &hitches->all.items[i];
        if (frame->end_ns - earlier->end_ns > RECENT_NS)
            break;
        if (earlier->is_sampled && 1.25 * earlier->ms >= ms_of(frame->duration_ns))
            return false;
    }
    return true;
}

static void judge_frame(struct profile *profile, size_t place)
{
    struct frame *frame = &profile->frames.all.items[place];
    frame->kind = classify(profile, place);
    bool counts = frame->kind == FRAME_HITCH && options_include(&profile->options, frame->end_ns);
    bool is_chosen = profile->options.has_frame && profile->options.frame == frame->index;
    if ((!counts && !is_chosen) || profile->budget.refusal)
        return;

    struct frame_study study;
    bool is_sampled = is_chosen || deserves_samples(&profile->hitches, frame);
    frame_study_init(&study, profile, place, is_sampled);
    if (counts)
        add_hitch(profile, &study, is_sampled);
    if (is_chosen) {
        forget_chosen(&profile->hitches);
        *(profile->hitches.chosen = CHECK_ALLOC(malloc(sizeof study))) = study;
    } else {
        frame_study_finish(&study);
    }
}

static void forget_after(struct hitches *hitches, size_t count)
{
    while (hitches->all.count > count)
        free(hitches->all.items[--hitches->all.count].evidence);
}

static void add_to_groups(struct hitch_group groups[CAUSE_COUNT], const struct hitches *hitches)
{
    for (size_t i = hitches->settled_hitches; i < hitches->all.count; i++) {
        const struct hitch *hitch = &hitches->all.items[i];
        struct hitch_group *group = &groups[hitch->cause];
        if (group->count++ == 0 || hitch->excess_ms > hitches->all.items[group->worst].excess_ms)
            group->worst = i;
        group->cause = hitch->cause;
        group->excess_ms += hitch->excess_ms;
    }
}

void hitches_settle(struct profile *profile)
{
    struct hitches *hitches = &profile->hitches;
    const struct frame_table *frames = &profile->frames;
    forget_after(hitches, hitches->settled_hitches);
    for (; hitches->settled_frames < frames->all.count; hitches->settled_frames++) {
        size_t place = hitches->settled_frames;
        bool has_neighbours = place + HITCH_NEIGHBOURS + 1 < frames->all.count;
        if (subtract_or_zero(profile->cpu.slice_start_ns, frames->all.items[place].end_ns) <
            (has_neighbours ? SETTLING_NS : PATIENCE_NS))
            break;
        judge_frame(profile, place);
    }
    add_to_groups(hitches->settled_groups, hitches);
    hitches->settled_hitches = hitches->all.count;
}

static int compare_groups(const void *a, const void *b)
{
    const struct hitch_group *first = a, *second = b;
    return first->excess_ms != second->excess_ms ? COMPARE(second->excess_ms, first->excess_ms)
                                                 : COMPARE(first->cause, second->cause);
}

void hitches_advance(struct profile *profile)
{
    struct hitches *hitches = &profile->hitches;
    const struct frame_table *frames = &profile->frames;
    hitches_settle(profile);
    for (size_t place = hitches->settled_frames; place < frames->all.count; place++)
        judge_frame(profile, place);

    hitches->startup_frames = 0;
    while (hitches->startup_frames < frames->all.count &&
           frames->all.items[hitches->startup_frames].kind == FRAME_STARTUP)
        hitches->startup_frames++;

    memcpy(hitches->groups, hitches->settled_groups, sizeof hitches->groups);
    add_to_groups(hitches->groups, hitches);
    qsort(hitches->groups, CAUSE_COUNT, sizeof *hitches->groups, compare_groups);
    hitches->group_count = 0;
    while (hitches->group_count < CAUSE_COUNT && hitches->groups[hitches->group_count].count)
        hitches->group_count++;
}

static int compare_frame(const void *frame, const void *hitch)
{
    return COMPARE(*(const uint64_t *)frame, ((const struct hitch *)hitch)->frame);
}

const struct hitch *hitches_find(const struct hitches *hitches, uint64_t frame)
{
    return hitches->all.count ? bsearch(&frame, hitches->all.items, hitches->all.count,
                                        sizeof(struct hitch), compare_frame)
                              : NULL;
}

void hitches_finish(struct hitches *hitches)
{
    forget_after(hitches, 0);
    forget_chosen(hitches);
    ARRAY_FINISH(&hitches->all);
}
