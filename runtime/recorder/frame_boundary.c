#include "runtime/recorder/frame_boundary.h"

#include "common/util/macros.h"

/* Surfaces whose weights are within this factor are equals. */
#define CLEARLY_MORE 1.5

/* A game that is drawn in software has one draw, and its work shows in the picture it uploads. */
#define UPLOAD_BYTES_PER_DRAW 16384.0
#define MOST_DRAWS_FOR_UPLOADS 100.0

/* Presenting more often than this adds no weight: an idle toolbar may be faster than the game. */
#define SHORTEST_PERIOD_NS (50.0 * NS_PER_MS)

/* How long the main surface may be silent before a lesser one takes over. */
#define LONGEST_SILENCE_NS (10.0 * NS_PER_S)
#define SILENCE_AFTER_CLOSING_NS NS_PER_S
#define SILENCE_PER_WEIGHT_NS (100.0 * NS_PER_MS)
#define SILENCE_PER_PRESENT_SQUARED_NS (50.0 * NS_PER_MS)

enum {
    PRESENTS_FOR_FULL_WEIGHT = 8,
    PRESENTS_IN_MEANS = 32,
};

struct surface *frame_boundary_find(struct frame_boundary *boundary, uint64_t key)
{
    for (size_t i = 0; i < FRAME_BOUNDARY_SURFACES; i++) {
        if (boundary->surfaces[i].key == key)
            return &boundary->surfaces[i];
    }
    return NULL;
}

/* A new surface takes a free entry, or else the one that has been silent longest. */
static struct surface *find_or_add(struct frame_boundary *boundary, uint64_t key)
{
    struct surface *surface = frame_boundary_find(boundary, key);
    if (surface)
        return surface;
    surface = frame_boundary_find(boundary, 0);
    bool is_full = !surface;
    for (size_t i = 0; i < FRAME_BOUNDARY_SURFACES && is_full; i++) {
        struct surface *each = &boundary->surfaces[i];
        if (each != boundary->main && (!surface || each->presented_ns < surface->presented_ns))
            surface = each;
    }
    if (boundary->replaced == surface)
        boundary->replaced = NULL;
    *surface = (struct surface){key};
    return surface;
}

/* A new surface of the size of one that has closed is that window, made again. */
static struct surface *find_presented(struct frame_boundary *boundary,
                                      const struct surface_present *present)
{
    struct surface *surface = find_or_add(boundary, present->surface);
    for (size_t i = 0; i < FRAME_BOUNDARY_SURFACES && !surface->presents && present->width; i++) {
        struct surface *old = &boundary->surfaces[i];
        if (old->closed_ns && old->width == present->width && old->height == present->height) {
            old->key = surface->key;
            old->open_work = surface->open_work;
            *surface = (struct surface){0};
            return old;
        }
    }
    return surface;
}

static void add_to_mean(double *mean, double value, uint64_t count)
{
    *mean += (value - *mean) / (double)MIN(count, PRESENTS_IN_MEANS);
}

static void count_present(struct surface *surface, const struct surface_present *present,
                          uint32_t thread, uint64_t now_ns)
{
    /* A freeze says nothing about the usual rate. */
    double period_ns = (double)(now_ns - surface->presented_ns);
    if (surface->presents > 1)
        period_ns = MIN(period_ns, MAX(2 * surface->period_ns, SHORTEST_PERIOD_NS));
    if (surface->presents > 0)
        add_to_mean(&surface->period_ns, period_ns, surface->presents);
    surface->presents++;
    add_to_mean(&surface->work, 1 + surface->open_work, surface->presents);

    surface->open_work = 0;
    surface->presented_ns = now_ns;
    surface->closed_ns = 0;
    surface->thread = thread;
    if (present->width && present->height) {
        surface->width = present->width;
        surface->height = present->height;
    }
}

/* The weight of `a` over that of `b`: size times work in a second. */
static double weight_ratio(const struct surface *a, const struct surface *b)
{
    if (a->key == SURFACE_OF_MARKS || b->key == SURFACE_OF_MARKS)
        return 1;
    double ratio = a->work / b->work * MAX(b->period_ns, SHORTEST_PERIOD_NS) /
                   MAX(a->period_ns, SHORTEST_PERIOD_NS);
    if (a->width && b->width)
        ratio *= (double)a->width * a->height / ((double)b->width * b->height);
    return ratio;
}

/* A dialog that paints itself once may be larger than the game, so weight is earned. */
static bool outweighs(const struct surface *a, const struct surface *b)
{
    double ratio = weight_ratio(a, b);
    return ratio > CLEARLY_MORE &&
           ratio * (double)MIN(a->presents, PRESENTS_FOR_FULL_WEIGHT) >
               CLEARLY_MORE * (double)MIN(b->presents, PRESENTS_FOR_FULL_WEIGHT);
}

static bool is_lesser(const struct surface *a, const struct surface *b)
{
    return weight_ratio(b, a) > CLEARLY_MORE;
}

/* A launcher may hide and never present again, which from here looks like a freeze. */
static bool has_been_left(const struct surface *main, const struct surface *lesser)
{
    uint64_t now_ns = lesser->presented_ns;
    if (main->closed_ns && now_ns - main->closed_ns >= SILENCE_AFTER_CLOSING_NS)
        return true;
    double presents = (double)main->presents;
    double allowed_ns =
        MIN(LONGEST_SILENCE_NS, presents * presents * SILENCE_PER_PRESENT_SQUARED_NS);
    if (!lesser->is_beside_main)
        allowed_ns = MIN(allowed_ns, weight_ratio(main, lesser) * SILENCE_PER_WEIGHT_NS);
    return lesser->presents >= MIN(main->presents + 1, PRESENTS_FOR_FULL_WEIGHT) &&
           (double)(now_ns - main->presented_ns) >= allowed_ns;
}

/* GLX does not tell when a window goes. A new one presents in its place, when it is due. */
static bool seems_to_replace(const struct surface *surface, const struct surface *main)
{
    return surface->presents == 1 && surface->key != SURFACE_OF_MARKS && main->presents > 1 &&
           (surface->thread == main->thread || !is_lesser(surface, main)) &&
           (double)(surface->presented_ns - main->presented_ns) >= 0.75 * main->period_ns;
}

static bool takes_over(const struct frame_boundary *boundary, const struct surface *surface)
{
    const struct surface *main = boundary->main;
    if (!main || outweighs(surface, main) || (main->closed_ns && !surface->is_beside_main))
        return true;
    if (is_lesser(surface, main))
        return has_been_left(main, surface);
    /* Among equals, frames follow the one that presents most. */
    return main->closed_ns || (surface->presents > 1 && surface->frames_then == boundary->frames);
}

/* Returns whether the surface, which has just presented, ends a frame. */
static bool choose_main(struct frame_boundary *boundary, struct surface *surface)
{
    struct surface *before = boundary->main;
    if (surface == boundary->replaced) {
        /* The guess was wrong, and the frame that it ended stands for this one. */
        boundary->main = surface;
        boundary->replaced = NULL;
        return false;
    }
    if (surface == before || takes_over(boundary, surface))
        boundary->replaced = NULL;
    else if (seems_to_replace(surface, before))
        boundary->replaced = before;
    else
        return false;
    boundary->main = surface;
    return true;
}

static void count_frame(struct frame_boundary *boundary)
{
    boundary->frames++;
    boundary->main->frames++;
    for (size_t i = 0; i < FRAME_BOUNDARY_SURFACES; i++) {
        struct surface *each = &boundary->surfaces[i];
        each->is_beside_main = each->presents > 0 && each != boundary->main;
    }
}

void frame_boundary_add_work(struct frame_boundary *boundary, uint64_t surface, uint64_t draws,
                             uint64_t upload_bytes)
{
    find_or_add(boundary, surface)->open_work +=
        (double)draws + MIN((double)upload_bytes / UPLOAD_BYTES_PER_DRAW, MOST_DRAWS_FOR_UPLOADS);
}

bool frame_boundary_present(struct frame_boundary *boundary, const struct surface_present *presents,
                            size_t count, uint32_t thread, uint64_t now_ns)
{
    bool ends_frame = false;
    for (size_t i = 0; i < count; i++) {
        struct surface *surface = find_presented(boundary, &presents[i]);
        if (!surface->id)
            surface->id = ++boundary->last_id;
        count_present(surface, &presents[i], thread, now_ns);
        ends_frame |= choose_main(boundary, surface);
    }
    if (ends_frame)
        count_frame(boundary);
    for (size_t i = 0; i < count; i++)
        find_or_add(boundary, presents[i].surface)->frames_then = boundary->frames;
    return ends_frame;
}

void frame_boundary_close(struct frame_boundary *boundary, uint64_t surface, uint64_t now_ns)
{
    struct surface *known = surface ? frame_boundary_find(boundary, surface) : NULL;
    if (known && !known->presents)
        *known = (struct surface){0};
    else if (known && !known->closed_ns)
        known->closed_ns = MAX(now_ns, 1);
}
