#include "analysis/outline/marks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"
#include "common/util/text.h"

void marks_add(struct marks *marks, struct mark_record mark)
{
    char text[CAPTURE_MAX_NAME_SIZE];
    snprintf(text, sizeof text, "%s", mark.text);
    text_make_utf8(text);
    mark.text = string_set_get(&marks->texts, CHECK_ALLOC(string_set_add(&marks->texts, text)));
    CHECK_ALLOC(ARRAY_PUSH(&marks->all, mark));
}

static int compare_marks(const void *a, const void *b)
{
    const struct mark_record *first = a, *second = b;
    return first->time_ns != second->time_ns ? COMPARE(first->time_ns, second->time_ns)
                                             : strcmp(first->text, second->text);
}

void marks_update(struct marks *marks)
{
    if (marks->sorted_count == marks->all.count)
        return;
    ARRAY_SORT(&marks->all, compare_marks);
    size_t kept = 0;
    ARRAY_FOR_EACH (mark, &marks->all) {
        if (kept == 0 || compare_marks(&marks->all.items[kept - 1], mark) != 0)
            marks->all.items[kept++] = *mark;
    }
    marks->all.count = marks->sorted_count = kept;
}

void marks_finish(struct marks *marks)
{
    ARRAY_FINISH(&marks->all);
    string_set_finish(&marks->texts);
}

bool marks_between(const struct marks *marks, uint64_t start_ns, uint64_t end_ns)
{
    size_t count = SEARCH_COUNT_UP_TO(&marks->all, end_ns);
    return count > 0 && marks->all.items[count - 1].time_ns >= start_ns;
}

const struct mark_record *marks_find(const struct marks *marks, const char *text, uint64_t from_ns)
{
    const struct mark_record *earlier = NULL;
    ARRAY_FOR_EACH (mark, &marks->all) {
        if (strcmp(mark->text, text) != 0)
            continue;
        if (mark->time_ns >= from_ns)
            return mark;
        earlier = mark;
    }
    if (earlier || text[strspn(text, "0123456789")])
        return earlier;
    unsigned long long number = strtoull(text, NULL, 10);
    return number >= 1 && number <= marks->all.count ? &marks->all.items[number - 1] : NULL;
}
