#include "analysis/diagnosis/window_path.h"

#include "analysis/diagnosis/pacing.h"
#include "analysis/diagnosis/path_walk.h"

#define SHORTEST_WALK_NS (100 * NS_PER_MS) /* so that it holds some samples */
#define SHORTEST_FLIGHT_WALK_NS NS_PER_S   /* as many, at a tenth of the rate */

enum {
    FEWEST_WALKED = 24, /* whole periods of most rhythms */
    MOST_WALKED = 240,
};

struct frame_run {
    size_t first, count;
};

static bool is_walkable(const struct model *model, size_t index)
{
    const struct outline_frame *frame = &model->outline->frames.items[index];
    return frame->kind == FRAME_NORMAL && options_include(model->options, frame->end_ns);
}

static struct frame_run find_longest_run(const struct model *model, const struct window *window)
{
    struct frame_run longest = {0}, run = {0};
    size_t end = frame_table_count_before(model->frames, window->end_ns);
    for (size_t i = frame_table_count_before(model->frames, window->start_ns); i < end; i++) {
        run = is_walkable(model, i) ? (struct frame_run){i - run.count, run.count + 1}
                                    : (struct frame_run){0};
        longest = run.count > longest.count ? run : longest;
    }
    return longest;
}

/* From its middle. */
static struct frame_run shorten(const struct model *model, struct frame_run run)
{
    const struct frame *first = &model->frames->all.items[run.first];
    uint64_t mean_ns = (first[run.count - 1].end_ns - frame_start_ns(first)) / run.count;
    uint64_t shortest_ns = model->run->tier.is_flight ? SHORTEST_FLIGHT_WALK_NS : SHORTEST_WALK_NS;
    size_t count = (size_t)MIN(MAX(shortest_ns / (mean_ns + 1), FEWEST_WALKED), MOST_WALKED);
    return count < run.count ? (struct frame_run){run.first + (run.count - count) / 2, count} : run;
}

struct window_path window_path_of(const struct model *model, const struct window *window)
{
    struct frame_run run = find_longest_run(model, window);
    if (run.count == 0)
        return (struct window_path){0};
    run = shorten(model, run);
    size_t after = 0, end = run.first + run.count;
    while (after < PATH_LEAD_FRAMES && end + after < model->frames->all.count &&
           is_walkable(model, end + after) &&
           outline_same_part(model->outline, run.first, end + after))
        after++;

    struct cadence cadence =
        cadence_of(model, (struct time_span){window->start_ns, window->end_ns});
    const struct frame *first = &model->frames->all.items[run.first];
    struct timelines timelines;
    timelines_init(&timelines, model, first, run.count + after, true);
    struct path_walk walk = {model, &timelines, .cadence = cadence};
    path_walk_frames(&walk, first, run.count, after);
    struct window_path found = {pacing_find(model, &walk.path, &cadence), cadence};
    path_finish(&walk.path);
    timelines_finish(&timelines);
    return found;
}
