#include "cli/tables/mark_rows.h"

#include <inttypes.h>

#include "common/util/checked_alloc.h"

mark_rows mark_rows_of(const struct profile *profile)
{
    mark_rows rows = {0};
    const struct marks *marks = &profile->outline.marks;
    for (size_t i = 0; i < marks->all.count; i++) {
        const struct mark_record *mark = &marks->all.items[i];
        if (mark->time_ns >= profile->asked.start_ns && mark->time_ns <= profile->asked.end_ns)
            CHECK_ALLOC(ARRAY_PUSH(
                &rows, (struct mark_row){mark, i + 1, marked_hitches_find(profile, mark)}));
    }
    return rows;
}

static void say_hitch(struct text *text, const struct hitch *hitch, const struct mark_record *mark)
{
    double seconds = hitch_seconds_before(hitch, mark);
    text_append(text, "Frame %" PRIu64 " (%s ms, %s) ", hitch->frame, format_figure(hitch->ms).text,
                hitch->is_unfinished ? "a freeze" : cause_name(hitch->cause));
    if (seconds > 0)
        text_append(text, "ended %s s before it", format_figure(seconds).text);
    else
        text_append(text, "was under way");
}

struct mark_sentences mark_row_sentences(const struct profile *profile, const struct mark_row *row)
{
    struct mark_sentences sentences;
    struct text text = TEXT_IN(sentences.text);
    if (!row->hitches.nearest) {
        marked_hitches_say_none(&text, profile, row->mark);
        return sentences;
    }
    say_hitch(&text, row->hitches.nearest, row->mark);
    text_append(&text, ".");
    if (row->hitches.worst) {
        text_append(&text, " A worse one came earlier: ");
        say_hitch(&text, row->hitches.worst, row->mark);
        text_append(&text, ".");
    }
    return sentences;
}

void mark_row_append_name(struct text *list, const struct mark_row *row)
{
    text_append(list, "%s", list->length ? "; " : "");
    if (row->mark->text[0])
        text_append(list, "%s", row->mark->text);
    else
        text_append(list, "mark %zu", row->number);
}

void mark_rows_append_until(struct text *list, const mark_rows *rows, size_t *next, uint64_t end_ns)
{
    for (; *next < rows->count && rows->items[*next].mark->time_ns < end_ns; ++*next)
        mark_row_append_name(list, &rows->items[*next]);
    text_make_utf8(list->bytes);
}
