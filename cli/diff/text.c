#include <math.h>

#include "cli/diff/output.h"
#include "cli/ui/format.h"
#include "common/util/text.h"

enum {
    CHANGES_SHOWN = 8,
    NOISY_SHOWN = 3
};

static struct formatted with_sign(double value, struct formatted size)
{
    return format_text("%s%s", value > 0 ? "+" : value < 0 ? "-" : "", size.text);
}

static void print_headline(const struct diff *diff, struct printer *printer)
{
    const struct change *median = diff->median, *culprit = diff->culprit;
    if (!median)
        return;
    char bytes[3 * CAPTURE_MAX_STRING_SIZE];
    struct text words = TEXT_IN(bytes);
    text_append(&words, "The median frame went from %s to %s ms (%s)%s.",
                format_figure(median->before.ms).text, format_figure(median->after.ms).text,
                with_sign(median->ms, format_percent(fabs(change_share(median)))).text,
                median->significance == CHANGE_WITHIN_NOISE ? ", which is within the noise"
                : median->significance == CHANGE_NOISE_UNKNOWN
                    ? "; too few frames to tell the noise"
                    : "");
    if (culprit) {
        const struct series_names *names = &culprit->identity.names;
        bool is_pass = culprit->identity.subject == SUBJECT_PASS;
        text_append(&words, " The change is mainly in %s \"%s\"%s%s: %s ms a frame.",
                    is_pass ? "the GPU pass" : "the stage", names->name, is_pass ? "" : " of ",
                    names->thread, with_sign(culprit->ms, format_figure(fabs(culprit->ms))).text);
    }
    print_heading(printer,
                  median->significance == CHANGE_WITHIN_NOISE ? "No change"
                  : median->ms > 0                            ? "Slower"
                                                              : "Faster",
                  "%s", bytes);
}

static void add_row(struct text_table *table, const struct change *change)
{
    static const char *const remarks[] = {
        [CHANGE_REAL] = "", [CHANGE_WITHIN_NOISE] = "noise", [CHANGE_NOISE_UNKNOWN] = "unsure"};
    char bytes[2 * CAPTURE_MAX_STRING_SIZE];
    struct text name = TEXT_IN(bytes);
    if (change->identity.subject == SUBJECT_PIPELINE)
        text_append(&name, "%s ", format_hash(change->identity.hash).text);
    text_append(&name, "%s%s", change->is_rule_stage ? "~" : "", change->identity.names.name);
    double share = change_share(change);
    TABLE_ROW(table, bytes, change->identity.names.thread, format_figure(change->before.ms).text,
              format_figure(change->after.ms).text,
              with_sign(change->ms, format_figure(fabs(change->ms))).text,
              change->ms == 0          ? ""
              : change->before.ms == 0 ? "new"
              : change->after.ms == 0  ? "gone"
                                       : with_sign(share, format_percent(fabs(share))).text,
              remarks[change->significance]);
}

/* Changes within the noise may be the largest, so only the first few take room from real ones. */
static void print_subject(const struct diff *diff, enum cost_subject subject,
                          struct printer *printer)
{
    static const char *const titles[SUBJECT_COUNT][2] = {
        {"Frames", ""},
        {"Stages", "stages"},
        {"Zones", "zones"},
        {"Calls", "calls"},
        {"GPU passes", "passes"},
        {"Pipelines", "pipelines"},
        {"Functions", "functions"},
    };
    struct text_table table = table_with("nnRrRrl");
    size_t count = 0, shown = 0;
    ARRAY_FOR_EACH (change, &diff->changes) {
        if (change->identity.subject != subject)
            continue;
        if (count++ == 0) {
            print_heading(printer, titles[subject][0], "%sms per %s",
                          subject == SUBJECT_FUNCTION ? "own running time in " : "",
                          diff->per_frame ? "frame" : "second");
            TABLE_HEADING(&table, "", change->identity.names.thread[0] ? "thread" : "", "before",
                          "after", "change", "", "");
        }
        size_t room = change->significance == CHANGE_WITHIN_NOISE ? NOISY_SHOWN : CHANGES_SHOWN;
        if (printer->everything || subject == SUBJECT_FRAME || shown < room) {
            add_row(&table, change);
            shown++;
        }
    }
    table_print(&table, printer);
    print_left_out(printer, count - shown, titles[subject][1]);
}

static void print_side(struct printer *printer, const char *lead, const struct profile *profile)
{
    print_sentence(printer, lead, "%s, %s frames in %s s", run_info_program(&profile->run),
                   format_count((double)profile->frames.count).text,
                   format_figure(profile_seconds(profile)).text);
}

void diff_text(const struct diff *diff, const struct profile *before, const struct profile *after,
               struct printer *printer)
{
    print_side(printer, "before  ", before);
    print_side(printer, "after   ", after);
    ARRAY_FOR_EACH (warning, &diff->warnings.strings)
        print_sentence(printer, "! ", "%s", *warning);
    print_headline(diff, printer);
    for (int subject = 0; subject < SUBJECT_COUNT; subject++)
        print_subject(diff, subject, printer);
}
