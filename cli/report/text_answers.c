/* The text report's marks, freeze, verdict, hitches and pauses. */
#include <inttypes.h>
#include <string.h>

#include "analysis/wording/phrases.h"
#include "cli/report/text.h"
#include "cli/tables/hitch_rows.h"
#include "cli/tables/mark_rows.h"
#include "cli/ui/format.h"

enum {
    CAUSES_DESCRIBED = 2,
    HITCHES_LISTED = 8,
    MARKS_LISTED = 10,
    PAUSES_LISTED = 3,
    PAUSES_LISTED_IN_ALL = 100,
};

static const char *evidence_of(const struct hitch *hitch, const struct printer *printer)
{
    return printer->everything || !hitch->summary ? hitch->evidence : hitch->summary;
}

static void print_mark(const struct profile *profile, const struct mark_row *row, bool explains,
                       struct printer *printer)
{
    const struct mark_record *mark = row->mark;
    struct formatted time = time_of_day(profile, mark->time_ns);
    print_sentence(printer, "  ", "%.2f s  %s%smark %zu%s%s", (double)mark->time_ns / NS_PER_S,
                   time.text, time.text[0] ? "  " : "", row->number, mark->text[0] ? ": " : "",
                   mark->text);
    print_sentence(printer, "    ", "%s", mark_row_sentences(profile, row).text);
    const struct hitch *hitch = row->hitches.nearest;
    if (!hitch || hitch->is_unfinished || !explains)
        return;
    print_sentence(printer, "    ", "Frame %" PRIu64 ", usually %s ms: %s", hitch->frame,
                   format_figure(hitch->usual_ms).text, evidence_of(hitch, printer));
    if (hitch->advice[0])
        print_sentence(printer, "    > ", "%s", hitch->advice);
}

static size_t first_mark_shown(const mark_rows *rows, const struct printer *printer)
{
    struct printer unsqueezed = {.everything = printer->everything};
    return rows->count - printer_rows(&unsqueezed, rows->count, MARKS_LISTED);
}

static bool is_explained_at_mark(const mark_rows *rows, const struct hitch *hitch,
                                 const struct printer *printer)
{
    for (size_t i = first_mark_shown(rows, printer); i < rows->count; i++) {
        if (rows->items[i].hitches.nearest == hitch)
            return true;
    }
    return false;
}

void report_text_marks(const struct profile *profile, struct printer *printer)
{
    mark_rows rows = mark_rows_of(profile);
    if (rows.count == 0)
        return;
    print_heading(printer, "Marks", "%s, each with the hitch nearest before it",
                  format_count((double)rows.count).text);
    size_t first = first_mark_shown(&rows, printer);
    print_left_out(printer, first, "marks");
    for (size_t i = first; i < rows.count; i++)
        print_mark(profile, &rows.items[i],
                   i == first || rows.items[i].hitches.nearest != rows.items[i - 1].hitches.nearest,
                   printer);
    ARRAY_FINISH(&rows);
}

void report_text_freeze(const struct profile *profile, struct printer *printer)
{
    const struct hitch *freeze = hitches_freeze(&profile->hitches);
    if (!freeze)
        return;
    bool follows_gap = profile->outline.tail.start_ns == gaps_end_ns(&profile->outline.gaps);
    print_heading(printer, "Frozen", "for the last %s s: no frame followed %s, at %s s",
                  format_figure(freeze->ms / 1000).text,
                  follows_gap ? "the gap" : format_text("frame %" PRIu64, freeze->frame - 1).text,
                  format_figure((double)profile->outline.tail.start_ns / NS_PER_S).text);
    print_sentence(printer, "  ", "%s", freeze->evidence);
}

void report_text_verdict(const struct profile *profile, struct printer *printer)
{
    const struct verdicts *verdicts = &profile->verdicts;
    bool is_past = hitches_freeze(&profile->hitches) && verdicts->shares[verdicts->run.bound] > 0;
    print_heading(printer, bound_title(verdicts->run.bound), "%s%s", is_past ? "until then. " : "",
                  verdicts->run.evidence);
    /* A path of one part says the same again. */
    struct path_line path = path_line_of(&verdicts->run.path);
    if (path.parts > (printer->everything ? 0 : 1))
        print_sentence(printer, "  ", "%s", path.text);
    char bytes[512];
    struct text shares = TEXT_IN(bytes);
    verdict_text_shares(&shares, verdicts->run.bound, verdicts->shares);
    if (shares.length)
        print_sentence(printer, "  ", "%s", bytes);
    if (verdicts->advice[0])
        print_sentence(printer, "  > ", "%s", verdicts->advice);
}

static void print_hitch_line(const struct profile *profile, const struct hitch *hitch,
                             bool is_explained, struct printer *printer)
{
    struct formatted time = hitch_time_of_day(profile, hitch);
    /* The function that waits for the GPU is not the one that gave it the work. */
    bool is_named = hitch->functions.count && !hitch->is_unfinished && hitch->cause != CAUSE_GPU &&
                    (!is_explained || printer->everything ||
                     !strstr(hitch->summary, words_function(hitch->functions.items[0].name).text));
    print_sentence(printer, "  ", "%.2f s  %s%sFrame %" PRIu64 ": %s ms, %s%s%s",
                   (double)hitch_time_ns(hitch) / NS_PER_S, time.text, time.text[0] ? "  " : "",
                   hitch->frame, format_figure(hitch->ms).text,
                   hitch->is_unfinished ? "the freeze above" : cause_name(hitch->cause),
                   is_named ? ", " : "",
                   is_named ? words_function(hitch->functions.items[0].name).text : "");
}

/* Which of the causes it is the worst hitch of, or SIZE_MAX. */
static size_t group_led_by(const struct hitches *hitches, size_t index)
{
    for (size_t i = 0; i < hitches->group_count; i++) {
        if (hitches->groups[i].worst == index)
            return i;
    }
    return SIZE_MAX;
}

/* The worst hitch of a cause that is described has its place, however many others are worse. */
static ranking choose_hitches(const struct hitches *hitches, const struct printer *printer)
{
    size_t count = hitches->all.count, room = printer_rows(printer, count, HITCHES_LISTED);
    ranking chosen = rank_hitches(hitches, count, count);
    ARRAY_FOR_EACH (ranked, &chosen) {
        if (group_led_by(hitches, ranked->index) < CAUSES_DESCRIBED)
            ranked->figure = INFINITY;
    }
    ranking_sort(&chosen);
    chosen.count = room;
    order_hitches_by_time(&chosen);
    return chosen;
}

static void print_hitch_list(const struct profile *profile, struct printer *printer)
{
    const struct hitches *hitches = &profile->hitches;
    ranking chosen = choose_hitches(hitches, printer);
    mark_rows marks = mark_rows_of(profile);
    ARRAY_FOR_EACH (ranked, &chosen) {
        const struct hitch *hitch = &hitches->all.items[ranked->index];
        size_t group = group_led_by(hitches, ranked->index);
        bool is_explained =
            !hitch->is_unfinished &&
            (printer->everything ||
             (group < CAUSES_DESCRIBED && !is_explained_at_mark(&marks, hitch, printer)));
        print_hitch_line(profile, hitch, is_explained, printer);
        if (!is_explained)
            continue;
        print_sentence(printer, "    ", "Usually %s ms. %s", format_figure(hitch->usual_ms).text,
                       evidence_of(hitch, printer));
        if (group != SIZE_MAX && hitch->advice[0])
            print_sentence(printer, "    > ", "%s", hitch->advice);
    }
    print_left_out(printer, hitches->all.count - chosen.count, "hitches");
    ARRAY_FINISH(&marks);
    ARRAY_FINISH(&chosen);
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
    char bytes[1024];
    struct text causes = TEXT_IN(bytes);
    double lost_ms = 0;
    for (const struct hitch_group *group = hitches->groups;
         group < hitches->groups + hitches->group_count; group++) {
        lost_ms += group->excess_ms;
        text_append(&causes, "%s%s %s (%s ms)", causes.length ? ", " : "",
                    format_count((double)group->count).text, cause_name(group->cause),
                    format_figure(group->excess_ms).text);
    }
    print_heading(printer, "Hitches", "%s, which lost %s ms; --frame N shows one in full",
                  format_count((double)hitches->all.count).text, format_figure(lost_ms).text);
    if (hitches->all.count > HITCHES_LISTED && hitches->group_count > 1)
        print_sentence(printer, "  ", "By cause: %s.", bytes);
    print_hitch_list(profile, printer);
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
