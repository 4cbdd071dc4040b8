#include "sampler/output/sample_writer.h"

#include <string.h>

#include "common/os/clock.h"
#include "common/os/thread.h"
#include "sampler/output/sample_out.h"

enum {
    LOG_TREE_NODES = 100000,
    FILE_TREE_NODES = 700000,
    FILE_INTERVAL_S = 2,
    REST_PER_FILE = 200,
    HANG_S = 1,
    MAX_WEIGHT_S = 3600,
};

static bool writes_files(const struct scribe *scribe)
{
    return scribe->host->settings->sample_out[0] != '\0';
}

/* Workers wait through every slow frame. That is news only in a hang, or if they were asked for. */
static bool is_idling(const struct scribe *scribe, const struct sample *sample)
{
    const char *chosen = scribe->host->settings->sample;
    return sample->state == SAMPLE_BLOCKED &&
           (strcmp(chosen, "auto") == 0 || strcmp(chosen, "all") == 0) &&
           sample->time_us * NS_PER_US <
               timeline_newest_start_ns(&scribe->timeline) + HANG_S * NS_PER_S;
}

static void observe(void *context, const struct sample *sample)
{
    struct scribe *scribe = context;
    bool may_have_stage = sample->stage == STAGE_APP && scribe->rules->rules.count;
    uint32_t index = writes_files(scribe) || sample->stall || may_have_stage
                         ? stack_decoder_node(&scribe->decoder, sample)
                         : 0;
    if (!index)
        return;
    call_tree_add_time(&scribe->tree, index, sample);
    const struct tree_node *node = &scribe->tree.nodes.items[index];
    const struct tree_thread *thread = &scribe->tree.threads.items[node->thread];
    if (sample->stall && (thread->calls_api || !is_idling(scribe, sample)))
        stall_log_add(&scribe->stall_log, index, sample);
    if (may_have_stage && node->rule_stage && thread->calls_api)
        scribe->host->add_rule_time((os_thread_id)thread->tid, node->rule_stage,
                                    string_set_get(&scribe->rules->stages, node->rule_stage),
                                    sample->weight_us * NS_PER_US);
}

static bool init_tree(struct scribe *scribe)
{
    return call_tree_init(&scribe->tree, scribe->rules,
                          writes_files(scribe) ? FILE_TREE_NODES : LOG_TREE_NODES);
}

bool scribe_init(struct scribe *scribe, const struct sampler_host *host, struct sample_queue *queue,
                 const struct stage_rules *rules)
{
    scribe->host = scribe->writer.host = scribe->writer.namer.host = host;
    scribe->queue = queue;
    scribe->rules = rules;
    scribe->timeline.stall_ns = (uint64_t)(host->settings->stall_ms * NS_PER_MS);
    scribe->decoder.tree = &scribe->tree;
    scribe->writer.mirror = &scribe->decoder;
    scribe->writer.observe = observe;
    scribe->writer.context = scribe;
    return init_tree(scribe);
}

/* A long wait may cover stalls and good frames, and is then written as several samples. */
static void write_sample(struct scribe *scribe, const struct raw_sample *raw,
                         const struct frame *frames)
{
    struct sample sample;
    if (!stack_writer_describe(&scribe->writer, raw, frames, &sample)) {
        scribe->writer.lost++;
        return;
    }
    uint64_t end_ns = subtract_or_zero(raw->time_ns, scribe->host->origin_ns);
    uint64_t start_ns = subtract_or_zero(end_ns, MIN(raw->weight_ns, MAX_WEIGHT_S * NS_PER_S));
    while (end_ns > start_ns) {
        struct timeline_piece piece = timeline_last_piece(&scribe->timeline, start_ns, end_ns);
        if (raw->state == SAMPLE_RUNNING)
            piece.start_ns = start_ns;
        sample.time_us = end_ns / NS_PER_US;
        sample.weight_us = (uint32_t)(sample.time_us - piece.start_ns / NS_PER_US);
        sample.frame = piece.frame;
        sample.stall = piece.stall;
        if (sample.weight_us)
            stack_writer_add(&scribe->writer, &sample);
        end_ns = piece.start_ns;
    }
}

static void write_queued(struct scribe *scribe, uint64_t *now_ns)
{
    struct sample_batch batch = sample_queue_take(scribe->queue);
    *now_ns = os_monotonic_ns() - scribe->host->origin_ns;
    timeline_update(&scribe->timeline, scribe->host, *now_ns);
    namer_refresh(&scribe->writer.namer);

    const struct frame *frames;
    for (const struct raw_sample *raw; (raw = sample_batch_next(&batch, &frames));)
        write_sample(scribe, raw, frames);
    stack_writer_flush(&scribe->writer);

    uint64_t *lost = &scribe->writer.lost;
    *lost += batch.dropped;
    if (*lost && scribe->host->send(RECORD_LOST_SAMPLES, lost_samples_record_code,
                                    &(struct lost_samples_record){*now_ns, *lost}))
        *lost = 0;
}

static bool end_window(struct scribe *scribe, uint64_t now_ns)
{
    uint64_t interval_ns = (uint64_t)(scribe->host->settings->interval_s * NS_PER_S);
    scribe->window_end_ns = (now_ns / interval_ns + 1) * interval_ns;
    stall_log_end_window(&scribe->stall_log, &scribe->tree, scribe->host);
    bool is_full =
        MAX(scribe->tree.nodes.count, scribe->decoder.places.count) >= LOG_TREE_NODES / 2;
    if (writes_files(scribe) || (!is_full && now_ns - scribe->forgot_ns < FORGET_INTERVAL_NS))
        return true;

    scribe->forgot_ns = now_ns;
    stack_writer_restart(&scribe->writer);
    stack_decoder_finish(&scribe->decoder);
    call_tree_finish(&scribe->tree);
    return init_tree(scribe);
}

bool scribe_round(struct scribe *scribe, bool is_last)
{
    uint64_t now_ns;
    write_queued(scribe, &now_ns);

    /* Not only at the end: the program may crash or be killed. */
    if (writes_files(scribe) && (is_last || now_ns >= scribe->next_file_ns)) {
        uint64_t start_ns = os_current_thread_running_ns();
        sample_out_write(&scribe->tree, scribe->host);
        scribe->next_file_ns =
            now_ns + MAX(FILE_INTERVAL_S * NS_PER_S,
                         REST_PER_FILE * (os_current_thread_running_ns() - start_ns));
    }
    return (!is_last && now_ns < scribe->window_end_ns) || end_window(scribe, now_ns);
}

void scribe_finish(struct scribe *scribe)
{
    stack_writer_finish(&scribe->writer);
    stack_decoder_finish(&scribe->decoder);
    call_tree_finish(&scribe->tree);
}
