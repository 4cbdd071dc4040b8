/* The text report's verdict and hitches. */
#include <inttypes.h>

#include "analysis/wording/phrases.h"
#include "cli/report/text.h"
#include "cli/ui/format.h"

enum {
    GROUPS_SHOWN = 2,
    FUNCTIONS_SHOWN = 1,
    FRAMES_LISTED = 5,
};

#define SHARE_WORTH_A_WORD 0.05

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
    print_heading(printer, bound_title(verdicts->run.bound), "%s", verdicts->run.evidence);
    print_other_bounds(verdicts, printer);
    if (verdicts->advice[0])
        print_sentence(printer, "  > ", "%s", verdicts->advice);
}

static void print_hitch(const struct hitch *hitch, struct printer *printer)
{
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
    print_sentence(printer, "    > ", "%s", cause_advice(group->cause));
}

void report_text_hitches(const struct profile *profile, struct printer *printer)
{
    const struct hitches *hitches = &profile->hitches;
    if (hitches->all.count == 0) {
        if (profile->frames.all.count > hitches->startup_frames && profile->frames.count)
            print_heading(printer, "Hitches", "none");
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
