#include <math.h>
#include <string.h>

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

static void append_thread(struct text *words, const struct run_thread *thread)
{
    text_append(words, "%s", thread->name);
    if (thread->number)
        text_append(words, " #%u", thread->number);
}

static void append_subject(struct text *words, const struct change *change)
{
    const struct run_thread *thread = change->identity.thread;
    if (change->identity.subject == SUBJECT_FRAME) {
        text_append(words, "The %s", change->identity.name);
    } else if (!thread) {
        text_append(words, "A frame's GPU time");
    } else {
        bool is_same = change->before_thread->pair == thread->pair;
        text_append(words, "A frame's CPU time on %s", is_same ? "" : "the busiest thread, now ");
        append_thread(words, thread);
        text_append(words, "%s", is_same ? "" : ",");
    }
}

static void append_change(struct text *words, const struct change *change)
{
    text_append(words, "%s", words->length ? " " : "");
    append_subject(words, change);
    text_append(words, " went from %s to %s ms",
                format_marked(change->before.ms, change->is_sampled).text,
                format_marked(change->after.ms, change->is_sampled).text);
    if (change->before.ms > 0)
        text_append(words, " (%s)",
                    with_sign(change->ms, format_percent(fabs(change_share(change)))).text);
    text_append(words, "%s.",
                change->significance == CHANGE_NOISE_UNKNOWN ? "; too few frames to tell the noise"
                                                             : "");
}

static void append_culprit(struct text *words, const struct change *culprit)
{
    static const char *const kinds[SUBJECT_COUNT] = {
        [SUBJECT_STAGE] = "stage", [SUBJECT_PASS] = "GPU pass", [SUBJECT_FUNCTION] = "function"};
    const struct cost_identity *identity = &culprit->identity;
    text_append(words, " The change is mainly in the %s \"%s\"%s", kinds[identity->subject],
                identity->name, identity->thread ? " of " : "");
    if (identity->thread)
        append_thread(words, identity->thread);
    text_append(words, ": %s ms a frame.",
                with_sign(culprit->ms, format_figure(fabs(culprit->ms))).text);
}

static void print_headline(const struct diff *diff, struct printer *printer)
{
    const struct change *headline = diff->headline;
    if (!headline) {
        if (diff->median)
            print_heading(printer, "No change", "The median frame%s the same, within the noise.",
                          diff->busiest || diff->gpu_work ? " and the work per frame are" : " is");
        return;
    }
    char bytes[3 * CAPTURE_MAX_STRING_SIZE];
    struct text words = TEXT_IN(bytes);
    append_change(&words, headline);
    if (diff->culprit)
        append_culprit(&words, diff->culprit);
    const struct change *others[] = {diff->thread_work, diff->gpu_work, diff->median};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (others[i] != headline && change_stands_out(others[i]))
            append_change(&words, others[i]);
    }
    if (headline->identity.subject == SUBJECT_WORK && diff->before.is_paced &&
        diff->after.is_paced && !change_stands_out(diff->median))
        text_append(&words, " Both runs are paced, so the median frame does not show it.");
    print_heading(printer, headline->ms > 0 ? "Slower" : "Faster", "%s", bytes);
}

static void add_row(struct text_table *table, const struct change *change)
{
    static const char *const remarks[] = {
        [CHANGE_REAL] = "", [CHANGE_WITHIN_NOISE] = "noise", [CHANGE_NOISE_UNKNOWN] = "unsure"};
    char bytes[2 * CAPTURE_MAX_STRING_SIZE];
    struct text name = TEXT_IN(bytes);
    if (change->identity.subject == SUBJECT_PIPELINE)
        text_append(&name, "%s ", format_hash(change->identity.hash).text);
    text_append(&name, "%s%s", change->is_sampled ? "~" : "", change->identity.name);
    char thread_bytes[CAPTURE_MAX_STRING_SIZE];
    struct text thread = TEXT_IN(thread_bytes);
    if (change->identity.thread)
        append_thread(&thread, change->identity.thread);
    double share = change_share(change);
    TABLE_ROW(table, bytes, thread_bytes, format_figure(change->before.ms).text,
              format_figure(change->after.ms).text,
              with_sign(change->ms, format_figure(fabs(change->ms))).text,
              change->ms == 0          ? ""
              : change->before.ms == 0 ? "new"
              : change->after.ms == 0  ? "gone"
                                       : with_sign(share, format_percent(fabs(share))).text,
              remarks[change->significance]);
}

/* The table of work has these too, for each thread. */
static bool repeats_work(const struct change *change)
{
    const char *name = change->identity.name;
    return change->identity.subject == SUBJECT_FRAME &&
           (strcmp(name, FRAME_CPU) == 0 || strcmp(name, FRAME_GPU) == 0);
}

static bool is_main_work(const struct diff *diff, const struct change *change)
{
    return change == diff->gpu_work || (change->identity.subject == SUBJECT_WORK && diff->busiest &&
                                        change->after_thread == diff->busiest->after_thread);
}

static void print_title(const struct diff *diff, enum cost_subject subject, const char *title,
                        struct text_table *table, struct printer *printer)
{
    bool is_work = subject == SUBJECT_WORK, is_function = subject == SUBJECT_FUNCTION;
    print_heading(printer, title, "%sms per %s",
                  is_function ? "own running time in "
                  : is_work   ? "median busy time in "
                              : "",
                  diff->per_frame ? "frame" : "second");
    TABLE_HEADING(table, "", is_work || is_function || subject == SUBJECT_STAGE ? "thread" : "",
                  "before", "after", "change", "", "");
}

/* Changes within the noise may be the largest, so only the first few take room from real ones. */
static void print_subject(const struct diff *diff, enum cost_subject subject,
                          struct printer *printer)
{
    static const char *const titles[SUBJECT_COUNT][2] = {
        {"Frames", ""},
        {"Work", "threads"},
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
        if (change->identity.subject != subject || (repeats_work(change) && !printer->everything))
            continue;
        if (count++ == 0)
            print_title(diff, subject, titles[subject][0], &table, printer);
        size_t room =
            change_stands_out(change) || subject == SUBJECT_WORK ? CHANGES_SHOWN : NOISY_SHOWN;
        if (printer->everything || subject == SUBJECT_FRAME || is_main_work(diff, change) ||
            shown < room) {
            add_row(&table, change);
            shown++;
        }
    }
    table_print(&table, printer);
    print_left_out(printer, count - shown, titles[subject][1]);
}

static void print_side(struct printer *printer, const char *lead, const struct profile *profile,
                       const struct diff_basis *basis)
{
    print_sentence(printer, lead, "%s, %s frames in %s s", run_info_program(&profile->run),
                   format_count((double)basis->frames).text, format_figure(basis->seconds).text);
}

void diff_text(const struct diff *diff, const struct profile *before, const struct profile *after,
               struct printer *printer)
{
    print_side(printer, "before  ", before, &diff->before);
    print_side(printer, "after   ", after, &diff->after);
    ARRAY_FOR_EACH (warning, &diff->warnings.strings)
        print_sentence(printer, "! ", "%s", *warning);
    print_headline(diff, printer);
    for (int subject = 0; subject < SUBJECT_COUNT; subject++)
        print_subject(diff, subject, printer);
}
