#include "analysis/diagnosis/path.h"

#include "common/util/checked_alloc.h"

enum {
    MAX_PARTS = 256 /* then what is new counts as unknown, so that finding a part stays quick */
};

static bool is_same(const struct path_part *a, const struct path_part *b)
{
    return a->stage == b->stage && a->kind == b->kind && a->tid == b->tid && a->wait == b->wait &&
           a->spins == b->spins;
}

static struct path_part *find(const struct path *path, const struct path_part *like)
{
    ARRAY_FOR_EACH (part, &path->parts) {
        if (is_same(part, like))
            return part;
    }
    return NULL;
}

static void merge(struct path_part *sum, const struct path_part *part)
{
    if (part->ms > sum->ms) {
        sum->rival = part->rival;
        sum->is_inferred = part->is_inferred;
    }
    sum->ms += part->ms;
}

void path_add(struct path *path, struct path_part part)
{
    if (!(part.ms > 0))
        return;
    path->ms += part.ms;
    struct path_part *known = find(path, &part);
    if (!known && path->parts.count >= MAX_PARTS) {
        part = (struct path_part){PATH_UNKNOWN, .thread = "other threads", .ms = part.ms};
        known = find(path, &part);
    }
    if (known)
        merge(known, &part);
    else
        CHECK_ALLOC(ARRAY_PUSH(&path->parts, part));
}

void path_add_all(struct path *path, const struct path *other, double weight)
{
    ARRAY_FOR_EACH (part, &other->parts) {
        struct path_part scaled = *part;
        scaled.ms *= weight;
        path_add(path, scaled);
    }
    path->busiest_ms += weight * other->busiest_ms;
}

void path_finish(struct path *path)
{
    ARRAY_FINISH(&path->parts);
    *path = (struct path){0};
}

double path_part_ms(const struct path *path, const struct path_part *like)
{
    const struct path_part *part = find(path, like);
    return part ? part->ms : 0;
}

double path_kind_ms(const struct path *path, enum path_kind kind)
{
    double ms = 0;
    ARRAY_FOR_EACH (part, &path->parts)
        ms += part->kind == kind ? part->ms : 0;
    return ms;
}

bool path_has_thread(const struct path *path, uint32_t tid)
{
    ARRAY_FOR_EACH (part, &path->parts) {
        if (part->tid == tid)
            return true;
    }
    return false;
}

const struct path_part *path_longest(const struct path *path, enum path_kind kind)
{
    const struct path_part *longest = NULL;
    ARRAY_FOR_EACH (part, &path->parts) {
        if (part->kind == kind && (!longest || part->ms > longest->ms))
            longest = part;
    }
    return longest;
}

static int compare_parts(const void *a, const void *b)
{
    const struct path_part *first = a, *second = b;
    if (first->ms != second->ms)
        return COMPARE(second->ms, first->ms);
    return first->kind != second->kind ? COMPARE(first->kind, second->kind)
                                       : COMPARE(first->tid, second->tid);
}

struct path path_summarise(const struct path *path)
{
    struct path summary = {0};
    path_add_all(&summary, path, 1);
    ARRAY_SORT(&summary.parts, compare_parts);
    size_t kept = 0;
    ARRAY_FOR_EACH (part, &summary.parts) {
        struct path_part *sum = summary.parts.items;
        while (
            sum < summary.parts.items + kept &&
            (sum->kind != part->kind || (path_kind_is_work(part->kind) && sum->tid != part->tid)))
            sum++;
        if (sum < summary.parts.items + kept)
            sum->ms += part->ms;
        else
            summary.parts.items[kept++] = *part;
    }
    summary.parts.count = kept;
    ARRAY_SORT(&summary.parts, compare_parts);
    return summary;
}
