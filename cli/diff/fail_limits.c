#include "cli/diff/fail_limits.h"

#include "cli/ui/format.h"
#include "cli/ui/messages.h"

/* Times are floats: exactly the limit must not come out a hair above it. */
static bool is_over(const struct change *change, double limit_percent)
{
    return 100 * change->ms > (limit_percent + 1e-4) * change->before.ms;
}

/* A run without frames must not pass for one that got no slower. */
bool diff_frame_time_passes(const struct diff *diff, double limit_percent)
{
    if (!diff->median) {
        tell("--fail-over cannot compare frame times: a capture has no frames");
        return false;
    }
    if (!is_over(diff->median, limit_percent))
        return true;
    tell("the median frame is %.1f%% slower, which is over the limit of %g%%%s",
         100 * change_share(diff->median), limit_percent,
         change_stands_out(diff->median)
             ? ""
             : "; that is within the noise, so longer or steadier runs may pass");
    return false;
}

/* Work scatters far more than a frame time does, so growth within the noise is only told of. */
static bool change_passes(const struct change *work, const char *where, double limit_percent)
{
    if (!work || !is_over(work, limit_percent))
        return true;
    tell("a frame's median time on %s grew from %s to %s ms (+%s), which is over the limit of "
         "%g%%%s",
         where, format_figure(work->before.ms).text, format_figure(work->after.ms).text,
         format_percent(change_share(work)).text, limit_percent,
         change_stands_out(work) ? "" : " but within the noise: longer runs would tell");
    return !change_stands_out(work);
}

/* What neither run has was left out on purpose, or cannot be had on this machine. */
static bool is_measured_alike(const struct diff *diff, enum work_kind kind)
{
    bool before = diff->before.has_work[kind], after = diff->after.has_work[kind];
    if (before != after)
        tell("--fail-work-over cannot compare the work: only the %s capture has %s",
             before ? "first" : "second", work_kind_text(kind));
    else if (!before)
        tell("--fail-work-over checks only a part of the work: neither capture has %s",
             work_kind_text(kind));
    return before == after;
}

bool diff_work_passes(const struct diff *diff, double limit_percent)
{
    if (!diff->per_frame) {
        tell("--fail-work-over cannot compare the work per frame: a capture has no frames");
        return false;
    }
    bool passes = true;
    for (enum work_kind kind = 0; kind < WORK_KIND_COUNT; kind++)
        passes &= is_measured_alike(diff, kind);
    if (passes && !diff->busiest && !diff->gpu_work) {
        tell("--fail-work-over cannot compare the work: none was measured");
        return false;
    }
    passes &= change_passes(diff->busiest, "the busiest thread", limit_percent);
    passes &= change_passes(diff->gpu_work, "the GPU", limit_percent);
    return passes;
}
