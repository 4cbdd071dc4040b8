#include "analysis/outline/moment.h"

#include <stdlib.h>
#include <string.h>

#define MARK_PREFIX "mark:"
#define LATEST_S 1e9

enum {
    MOST_FIELDS = 3,
    MARKS_LISTED = 8,
};

static bool parse_seconds(const char *text, double *seconds)
{
    *seconds = 0;
    for (int field = 0; field < MOST_FIELDS; field++) {
        char *end;
        double number = strtod(text, &end);
        if (end == text || *text == '-' || !(number >= 0 && number <= LATEST_S) ||
            (field > 0 && number >= 60))
            return false;
        *seconds = 60 * *seconds + number;
        if (*end != ':')
            return !*end && *seconds <= LATEST_S;
        if (number != (double)(uint64_t)number)
            return false;
        text = end + 1;
    }
    return false;
}

bool moment_parse(struct moment *moment, const char *text)
{
    if (strncmp(text, MARK_PREFIX, strlen(MARK_PREFIX)) == 0) {
        *moment = (struct moment){MOMENT_MARK, .text = text + strlen(MARK_PREFIX)};
        return true;
    }
    bool is_before_end = text[0] == '-';
    double seconds;
    if (!parse_seconds(text + is_before_end, &seconds))
        return false;
    *moment = (struct moment){is_before_end ? MOMENT_BEFORE_END : MOMENT_AFTER_START,
                              (uint64_t)(seconds * NS_PER_S + 0.5), text};
    return true;
}

static void list_marks(const struct marks *marks, struct text *text)
{
    text_append(text, "the capture has%s", marks->all.count ? "" : " none");
    for (size_t i = 0; i < MIN(marks->all.count, MARKS_LISTED); i++) {
        const struct mark_record *mark = &marks->all.items[i];
        text_append(text, "%s mark:%zu", i ? "," : "", i + 1);
        if (mark->text[0])
            text_append(text, " \"%.60s\"", mark->text);
        text_append(text, " at %.1f s", (double)mark->time_ns / NS_PER_S);
    }
    if (marks->all.count > MARKS_LISTED)
        text_append(text, " and %zu more", marks->all.count - MARKS_LISTED);
}

/* A mark is looked for from `earliest_ns` on. */
static bool resolve(struct moment moment, const char *option, const struct outline *outline,
                    uint64_t earliest_ns, uint64_t *time_ns, struct text *problem)
{
    if (moment.kind == MOMENT_AFTER_START)
        *time_ns = moment.ns;
    if (moment.kind == MOMENT_BEFORE_END)
        *time_ns = subtract_or_zero(outline_end_ns(outline), moment.ns);
    if (moment.kind != MOMENT_MARK)
        return true;
    const struct mark_record *mark = marks_find(&outline->marks, moment.text, earliest_ns);
    if (!mark) {
        text_append(problem, "%s: there is no mark \"%.200s\"; ", option, moment.text);
        list_marks(&outline->marks, problem);
        return false;
    }
    *time_ns = mark->time_ns;
    return true;
}

bool moments_resolve(struct moment from, struct moment to, const struct outline *outline,
                     struct time_span *span, struct text *problem)
{
    if (!resolve(from, "--from", outline, 0, &span->start_ns, problem) ||
        !resolve(to, "--to", outline, span->start_ns + 1, &span->end_ns, problem))
        return false;
    if (span->start_ns >= span->end_ns && to.kind != MOMENT_NONE) {
        text_append(problem, "--from must come before --to, but they are at %.2f and %.2f s",
                    (double)span->start_ns / NS_PER_S, (double)span->end_ns / NS_PER_S);
        return false;
    }
    return true;
}
