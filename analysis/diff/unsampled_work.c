#include "analysis/diff/unsampled_work.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/model/brief_threads.h"
#include "analysis/model/units.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

#define REPORT_NS NS_PER_S
#define LATEST_REPORT_NS (3 * REPORT_NS / 2) /* after this, one was left out for lack of work */
#define EDGE_FRAMES 2 /* a report may begin and end anywhere in a frame's work */
#define SHORTEST_USEFUL_NS (REPORT_NS / 10)

void unsampled_work_add(struct unsampled_work *work, const struct record *record)
{
    struct unsampled_thread_record report;
    if (record->kind != RECORD_UNSAMPLED_THREAD ||
        !record_decode(record, unsampled_thread_record_code, &report))
        return;
    brief_threads_fold_report(&report, &work->threads_by_tid);
    struct reported_thread *thread = FIND_OR_ADD(&work->threads_by_tid, report.tid, &work->threads,
                                                 (struct reported_thread){report.tid});
    size_t count = thread->reports.count;
    if (count > 0 && report.time_ns <= thread->reports.items[count - 1].end_ns)
        return;
    free(thread->name);
    thread->name = CHECK_ALLOC(strdup(report.name));
    text_make_utf8(thread->name);
    CHECK_ALLOC(
        ARRAY_PUSH(&thread->reports, (struct running_report){report.time_ns, report.running_ns}));
}

void unsampled_work_finish(struct unsampled_work *work)
{
    ARRAY_FOR_EACH (thread, &work->threads) {
        free(thread->name);
        ARRAY_FINISH(&thread->reports);
    }
    ARRAY_FINISH(&work->threads);
    map_finish(&work->threads_by_tid);
}

static uint64_t start_of(const struct reported_thread *thread, const struct running_report *report)
{
    uint64_t last_ns = report > thread->reports.items ? report[-1].end_ns : 0;
    uint64_t longest_ns = report > thread->reports.items ? LATEST_REPORT_NS : REPORT_NS;
    if (report->end_ns - last_ns <= MAX(longest_ns, report->running_ns))
        return last_ns;
    return report->end_ns - MAX(REPORT_NS, report->running_ns);
}

static double counted_share(const struct batches *batches, uint64_t start_ns, uint64_t end_ns)
{
    return (double)time_range_overlap_ns(&batches->range, start_ns, end_ns) /
           (double)MAX(end_ns - start_ns, 1);
}

/* A report that reaches into start-up or a pause is used only if there is no better one. */
static double least_share(const struct reported_thread *thread, const struct batches *batches)
{
    double best = 0;
    ARRAY_FOR_EACH (report, &thread->reports) {
        uint64_t start_ns = start_of(thread, report);
        if (report->end_ns - start_ns >= SHORTEST_USEFUL_NS)
            best = fmax(best, counted_share(batches, start_ns, report->end_ns));
    }
    return best;
}

static void cover_idle_time(const struct batches *batches, uint64_t start_ns, uint64_t end_ns,
                            uint64_t least_ns, struct batch_coverage *coverage)
{
    if (subtract_or_zero(end_ns, start_ns) > least_ns)
        batches_cover(batches, start_ns, end_ns, coverage);
}

struct estimate unsampled_work_estimate(const struct reported_thread *thread,
                                        const struct batches *batches, struct batch_sums *running)
{
    struct batch_sums sums = {0};
    struct batch_coverage coverage = {0};
    double least = least_share(thread, batches), frames = 0, unsure_frames = EDGE_FRAMES;
    uint64_t last_ns = 0;
    ARRAY_FOR_EACH (report, &thread->reports) {
        uint64_t start_ns = start_of(thread, report), end_ns = report->end_ns;
        double busy = fmin((double)report->running_ns / (double)MAX(end_ns - start_ns, 1), 1);
        double share = counted_share(batches, start_ns, end_ns);
        cover_idle_time(batches, last_ns, start_ns, LATEST_REPORT_NS - REPORT_NS, &coverage);
        last_ns = end_ns;
        batches_spread(batches, start_ns, end_ns, busy, running->ms);
        if (share < least || share == 0)
            continue;
        size_t batch = batch_at(batches, start_ns + (end_ns - start_ns) / 2);
        double its_frames = batches_counted_frames(batches, start_ns, end_ns);
        sums.ms[batch] += busy * share * ms_of(end_ns - start_ns);
        coverage.frames[batch] += its_frames;
        frames += its_frames;
        unsure_frames += (1 - share) * its_frames;
    }
    /* A run that was killed lacks its last report. */
    cover_idle_time(batches, last_ns, time_range_extent(&batches->range).end_ns, LATEST_REPORT_NS,
                    &coverage);

    /* A short run has too few reports to scatter, which leaves what their edges may be off by. */
    struct estimate estimate = estimate_of_median(&sums, coverage.frames);
    if (frames > 0)
        estimate.margin_ms = fmax(estimate.margin_ms, estimate.ms * unsure_frames / frames);
    return estimate;
}
