#include "analysis/marked_hitches.h"

#include <inttypes.h>

#include "common/util/search.h"

/* Of the time before a mark, for it to count as whole. */
#define WHOLE_SHARE 0.95

static uint64_t start_of(const struct hitch *hitch)
{
    return subtract_or_zero(hitch->end_ns, whole_number_of(hitch->ms * NS_PER_MS));
}

static size_t count_begun(const struct hitches *hitches, uint64_t time_ns)
{
    const struct hitch *all = hitches->all.items;
    size_t count =
        all ? search_count_up_to(&all->end_ns, hitches->all.count, sizeof *all, time_ns) : 0;
    return count + (all && count < hitches->all.count && start_of(&all[count]) <= time_ns);
}

struct marked_hitches marked_hitches_find(const struct profile *profile,
                                          const struct mark_record *mark)
{
    uint64_t from_ns = subtract_or_zero(mark->time_ns, MARK_REACH_NS);
    struct marked_hitches found = {.recorded_ns = time_range_overlap_ns(
                                       &profile->scopes.ranges[SCOPE_ALL], from_ns, mark->time_ns)};
    for (size_t i = count_begun(&profile->hitches, mark->time_ns); i-- > 0;) {
        const struct hitch *hitch = &profile->hitches.all.items[i];
        if (hitch->end_ns < from_ns) {
            found.earlier = found.nearest ? NULL : hitch;
            break;
        }
        if (!found.nearest)
            found.nearest = hitch;
        else if (hitch->excess_ms > (found.worst ? found.worst : found.nearest)->excess_ms)
            found.worst = hitch;
    }
    return found;
}

/* What is felt as a stutter may be a stretch of slow frames. */
static void say_window(struct text *text, const struct profile *profile, uint64_t time_ns)
{
    size_t count = SEARCH_COUNT_UP_TO(&profile->cpu.windows, time_ns);
    if (count == 0 || count > profile->verdicts.windows.count)
        return;
    const struct window *window = &profile->cpu.windows.items[count - 1];
    enum bound bound = profile->verdicts.windows.items[count - 1].bound;
    if (window->end_ns < time_ns || window->frame_ms.count == 0)
        return;
    text_append(text, " It ran at %.1f fps then", 1000 / spread_mean(&window->frame_ms));
    if (bound != BOUND_UNKNOWN)
        text_append(text, " (%s)", bound_title(bound));
    text_append(text, ".");
}

void marked_hitches_say_none(struct text *text, const struct profile *profile,
                             const struct mark_record *mark)
{
    struct marked_hitches found = marked_hitches_find(profile, mark);
    uint64_t reach_ns = MIN(mark->time_ns, MARK_REACH_NS);
    bool is_cut = profile->options.from_ns > mark->time_ns - reach_ns;
    if (found.recorded_ns == 0) {
        text_append(text, "No hitch is known before it: that time %s.",
                    is_cut ? "lies outside --from" : "was not recorded");
    } else {
        text_append(text, "No hitch in the %.2g s before it", (double)reach_ns / NS_PER_S);
        if ((double)found.recorded_ns < WHOLE_SHARE * (double)reach_ns)
            text_append(text, ", of which %.1f s %s", (double)found.recorded_ns / NS_PER_S,
                        is_cut ? "lie within --from" : "were recorded");
        text_append(text, ".");
    }
    say_window(text, profile, mark->time_ns);
    if (found.earlier)
        text_append(text, " The last hitch was frame %" PRIu64 ", %.1f s earlier.",
                    found.earlier->frame, hitch_seconds_before(found.earlier, mark));
}
