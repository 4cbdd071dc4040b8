/* The text report's freeze, verdict, hitches and pauses. */
#include <inttypes.h>

#include "analysis/wording/phrases.h"
#include "cli/report/text.h"
#include "cli/ui/format.h"

enum {
    GROUPS_SHOWN = 2,
    FUNCTIONS_SHOWN = 1,
    FRAMES_LISTED = 5,
    PAUSES_LISTED = 3,
    PAUSES_LISTED_IN_ALL = 100,
};

#define SHARE_WORTH_A_WORD 0.05

void report_text_freeze(const struct profile *profile, struct printer *printer)
{
    const struct hitch *freeze = hitches_freeze(&profile->hitches);
    if (!freeze)
        return;
    print_heading(printer, "Frozen",
                  "for the last %s s: no frame followed frame %" PRIu64 ", at %s s",
                  format_figure(freeze->ms / 1000).text, freeze->frame - 1,
                  format_figure((double)profile->outline.tail.start_ns / NS_PER_S).text);
    print_sentence(printer, "  ", "%s", freeze->evidence);
}

static void print_other_bounds(const struct verdicts *verdicts, struct printer *printer)
{
    char bytes[256];
    struct text others = TEXT_IN(bytes);
    for (int bound = BOUND_COUNT - 1; bound >= 0; bound--) {
        if (bound != (int)verdicts->run.bound && verdicts->shares[bound] >= SHARE_WORTH_A_WORD)
            text_append(&others, "%s%s %s", others.length ? ", " : "", bound_name(bound),
                        format_percent(verdicts->shares[bound]).text);
    }
    if (others.length)
        print_sentence(printer, "  ", "That is %s of the time; else %s (--seconds).",
                       format_percent(verdicts->shares[verdicts->run.bound]).text, bytes);
}

void report_text_verdict(const struct profile *profile, struct printer *printer)
{
    const struct verdicts *verdicts = &profile->verdicts;
    bool is_past = hitches_freeze(&profile->hitches) && verdicts->shares[verdicts->run.bound] > 0;
    print_heading(printer, bound_title(verdicts->run.bound), "%s%s", is_past ? "until then. " : "",
                  verdicts->run.evidence);
    if (verdicts->run.path.count)
        print_sentence(printer, "  ", "%s", path_line_of(&verdicts->run.path).text);
    print_other_bounds(verdicts, printer);
    if (verdicts->advice[0])
        print_sentence(printer, "  > ", "%s", verdicts->advice);
}

static void print_hitch(const struct hitch *hitch, struct printer *printer)
{
    if (hitch->is_unfinished) {
        print_sentence(printer, "    ", "Frame %" PRIu64 " is the freeze above.", hitch->frame);
        return;
    }
    char bytes[2048];
    struct text functions = TEXT_IN(bytes);
    size_t shown =
        printer->everything ? hitch->function_count : MIN(hitch->function_count, FUNCTIONS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const struct hitch_function *function = &hitch->functions[i];
        text_append(&functions, "%s%s", i ? ", " : " In ", words_function(function->name).text);
        if (function->callee)
            text_append(&functions, " (%s%s)", function->blocked ? "waits in " : "",
                        words_function(function->callee).text);
        text_append(&functions, " +%s ms%s", words_ms(function->excess_ms).text,
                    i + 1 == shown ? "." : "");
    }
    print_sentence(printer, "    ", "Frame %" PRIu64 ": %s ms, usually %s. %s%s", hitch->frame,
                   format_figure(hitch->ms).text, format_figure(hitch->usual_ms).text,
                   hitch->evidence, bytes);
}

static void print_group_line(const struct hitches *hitches, const struct hitch_group *group,
                             struct printer *printer)
{
    char bytes[256];
    struct text frames = TEXT_IN(bytes);
    if (group->count > FRAMES_LISTED) {
        text_append(&frames, "%s frames, most in frame %" PRIu64,
                    format_count((double)group->count).text,
                    hitches->all.items[group->worst].frame);
    } else {
        text_append(&frames, group->count == 1 ? "frame" : "frames");
        const char *separator = " ";
        ARRAY_FOR_EACH (hitch, &hitches->all) {
            if (hitch->cause == group->cause) {
                text_append(&frames, "%s%" PRIu64, separator, hitch->frame);
                separator = ", ";
            }
        }
    }
    print_sentence(printer, "  ", "%s: %s ms lost in %s", cause_name(group->cause),
                   format_figure(group->excess_ms).text, bytes);
}

static void print_group(const struct hitches *hitches, const struct hitch_group *group,
                        struct printer *printer)
{
    print_hitch(&hitches->all.items[group->worst], printer);
    for (size_t i = 0; printer->everything && i < hitches->all.count; i++) {
        if (hitches->all.items[i].cause == group->cause && i != group->worst)
            print_hitch(&hitches->all.items[i], printer);
    }
    if (group->count > 1 || !hitches->all.items[group->worst].is_unfinished)
        print_sentence(printer, "    > ", "%s", cause_advice(group->cause));
}

void report_text_hitches(const struct profile *profile, struct printer *printer)
{
    const struct hitches *hitches = &profile->hitches;
    bool is_frozen = hitches_freeze(hitches);
    if (hitches->all.count == (is_frozen ? 1 : 0)) {
        if (profile->frames.all.count > hitches->startup_frames && profile->frames.count)
            print_heading(printer, "Hitches", "none%s", is_frozen ? " before the freeze" : "");
        return;
    }
    double lost_ms = 0;
    for (size_t i = 0; i < hitches->group_count; i++)
        lost_ms += hitches->groups[i].excess_ms;
    print_heading(printer, "Hitches", "%s, which lost %s ms; --frame N shows one in full",
                  format_count((double)hitches->all.count).text, format_figure(lost_ms).text);
    for (size_t i = 0; i < hitches->group_count; i++) {
        print_group_line(hitches, &hitches->groups[i], printer);
        if (i < GROUPS_SHOWN || printer->everything)
            print_group(hitches, &hitches->groups[i], printer);
    }
}

void report_text_pauses(const struct profile *profile, struct printer *printer)
{
    char bytes[4096];
    struct text list = TEXT_IN(bytes);
    size_t count = 0, listed = printer->everything ? PAUSES_LISTED_IN_ALL : PAUSES_LISTED;
    uint64_t total_ns = 0;
    ARRAY_FOR_EACH (whole, &profile->outline.pauses) {
        struct time_span pause = profile_clip(profile, *whole);
        if (pause.start_ns >= pause.end_ns)
            continue;
        total_ns += pause.end_ns - pause.start_ns;
        if (count++ < listed)
            text_append(&list, "%s%s s from %s s", list.length ? ", " : "",
                        format_figure((double)(pause.end_ns - pause.start_ns) / NS_PER_S).text,
                        format_figure((double)pause.start_ns / NS_PER_S).text);
    }
    if (count == 0)
        return;
    if (count > listed)
        text_append(&list, " and %zu more, %s s in all", count - listed,
                    format_figure((double)total_ns / NS_PER_S).text);
    bool has_samples = samples_tree(profile->samples)->nodes.count > 1;
    print_heading(printer, "Pauses",
                  "%s. The window was hidden or the threads idled, so that time "
                  "is in no rate.%s",
                  bytes,
                  has_samples ? ""
                              : " Without samples, a wait for a lock, a file or a thread "
                                "that makes no API calls looks the same.");
}
