#include "sampler/output/sample_writer.h"

#include <string.h>

#include "common/os/clock.h"
#include "common/os/thread.h"

enum {
    ROUND_MS = 100,
    FLIGHT_ROUND_MS = 220,
    LIVE_ROUND_MS = 25,
    SHORT_ROUND_MS = 3,
    LOG_TREE_NODES = 100000,
    FILE_TREE_NODES = 700000,
    FILE_INTERVAL_S = 2,
    REST_PER_FILE = 200,
    MAX_WEIGHT_S = 3600,
};

static bool writes_files(const struct sample_writer *writer)
{
    const char *prefix = writer->host->settings->sample_out;
    return prefix[0] && strcmp(prefix, "off") != 0;
}

static void count_sample(void *context, uint32_t index, const struct sample *sample)
{
    struct sample_writer *writer = context;
    call_tree_add_time(&writer->tree, index, sample);
    const struct tree_node *node = &writer->tree.nodes.items[index];
    const struct tree_thread *thread = &writer->tree.threads.items[node->thread];
    if (sample->stall)
        stall_log_add(&writer->stall_log, index, sample);
    if (sample->stage == STAGE_APP && node->rule_stage && thread->calls_api)
        writer->host->add_rule_time((os_thread_id)thread->tid, node->rule_stage,
                                    string_set_get(&writer->rules->stages, node->rule_stage),
                                    sample->weight_us * NS_PER_US);
}

static void observe(void *context, const struct sample *sample)
{
    struct sample_writer *writer = context;
    const struct call_tree *tree = &writer->tree;
    bool is_needed = writes_files(writer) || sample->stall || writer->rules->rules.count;
    if (!is_needed && sample->state == SAMPLE_KERNEL)
        return;
    uint32_t node = is_needed
                        ? stack_decoder_node(&writer->decoder, sample)
                        : tree->threads.items[call_tree_find_thread(tree, sample->thread)].root;
    if (node)
        node = kernel_placer_add(&writer->kernel_placer, node, sample);
    if (node && is_needed)
        count_sample(writer, node, sample);
}

static bool init_tree(struct sample_writer *writer)
{
    return call_tree_init(&writer->tree, writer->rules,
                          writes_files(writer) ? FILE_TREE_NODES : LOG_TREE_NODES);
}

bool sample_writer_init(struct sample_writer *writer, const struct sampler_host *host,
                        struct sample_queue *queue, const struct stage_rules *rules)
{
    writer->host = writer->encoder.host = host;
    writer->encoder.symbolizer = symbolizer_create(host);
    writer->queue = queue;
    writer->rules = rules;
    writer->frames.stall_ns = (uint64_t)(host->settings->stall_ms * NS_PER_MS);
    writer->decoder.tree = &writer->tree;
    writer->kernel_placer = (struct kernel_placer){&writer->tree, count_sample, writer};
    writer->encoder.mirror = &writer->decoder;
    writer->encoder.observe = observe;
    writer->encoder.context = writer;
    return writer->encoder.symbolizer && init_tree(writer);
}

/* A long wait may cover stalls and good frames, and is then written as several samples. */
static void write_sample(struct sample_writer *writer, const struct raw_sample *raw,
                         const struct stack_frame *frames)
{
    struct sample sample;
    if (!stack_encoder_describe(&writer->encoder, raw, frames, &sample)) {
        writer->encoder.lost++;
        return;
    }
    uint64_t end_ns = subtract_or_zero(raw->time_ns, writer->host->origin_ns);
    uint64_t start_ns = subtract_or_zero(end_ns, MIN(raw->weight_ns, MAX_WEIGHT_S * NS_PER_S));
    while (end_ns > start_ns) {
        struct sample_piece piece = frame_starts_last_piece(&writer->frames, start_ns, end_ns);
        if (raw->state == SAMPLE_RUNNING)
            piece.start_ns = start_ns;
        sample.time_us = end_ns / NS_PER_US;
        sample.weight_us = (uint32_t)(sample.time_us - piece.start_ns / NS_PER_US);
        sample.frame = piece.frame;
        sample.stall = piece.stall;
        if (piece.stall && raw->lock_owner)
            stall_log_add_lock(&writer->stall_log, piece.frame, raw->thread.tid, raw->lock_owner);
        if (sample.weight_us)
            stack_encoder_add(&writer->encoder, &sample);
        end_ns = piece.start_ns;
    }
}

/* Returns the time at which the queue was emptied. */
static uint64_t write_queued(struct sample_writer *writer)
{
    struct sample_batch batch = sample_queue_take(writer->queue);
    uint64_t now_ns = os_monotonic_ns() - writer->host->origin_ns;
    frame_starts_update(&writer->frames, writer->host, now_ns);
    symbolizer_refresh(writer->encoder.symbolizer);
    generated_names_refresh(&writer->encoder.generated, writer->host);

    if (writer->host->wants_new_numbers())
        stack_encoder_restart(&writer->encoder);

    const struct stack_frame *frames;
    for (const struct raw_sample *raw; (raw = sample_batch_next(&batch, &frames));)
        write_sample(writer, raw, frames);
    stack_encoder_flush(&writer->encoder);

    uint64_t *lost = &writer->encoder.lost;
    *lost += batch.dropped;
    if (*lost && writer->host->send(RECORD_LOST_SAMPLES, lost_samples_record_code,
                                    &(struct lost_samples_record){now_ns, *lost}))
        *lost = 0;
    return now_ns;
}

static struct stall_source stall_source_of(const struct sample_writer *writer, uint64_t now_ns)
{
    return (struct stall_source){&writer->tree, &writer->frames, writer->host, now_ns};
}

static bool end_window(struct sample_writer *writer, uint64_t now_ns)
{
    uint64_t interval_ns = (uint64_t)(writer->host->settings->interval_s * NS_PER_S);
    writer->window_end_ns = (now_ns / interval_ns + 1) * interval_ns;
    bool is_full =
        MAX(writer->tree.nodes.count, writer->decoder.addresses.count) >= LOG_TREE_NODES / 2;
    bool forgets =
        !writes_files(writer) && (is_full || now_ns - writer->forgot_ns >= FORGET_INTERVAL_NS);
    if (!forgets)
        return true;

    /* Before the log is written, since what these let go of is noted there by its node. */
    stack_encoder_restart(&writer->encoder);
    kernel_placer_release(&writer->kernel_placer, true);
    struct stall_source source = stall_source_of(writer, now_ns);
    stall_log_flush(&writer->stall_log, &source, false);
    writer->forgot_ns = now_ns;
    kernel_placer_finish(&writer->kernel_placer);
    stack_decoder_finish(&writer->decoder);
    call_tree_finish(&writer->tree);
    return init_tree(writer);
}

bool sample_writer_round(struct sample_writer *writer, bool is_last)
{
    uint64_t now_ns = write_queued(writer);
    kernel_placer_release(&writer->kernel_placer, is_last);
    if (is_last)
        generated_names_end(&writer->encoder.generated, writer->host);

    /* Not only at the end: the program may crash or be killed. */
    if (writes_files(writer) && (is_last || now_ns >= writer->next_file_ns)) {
        uint64_t start_ns = os_current_thread_running_ns();
        sample_out_write(&writer->sample_out, &writer->tree, writer->host);
        writer->next_file_ns =
            now_ns + MAX(FILE_INTERVAL_S * NS_PER_S,
                         REST_PER_FILE * (os_current_thread_running_ns() - start_ns));
    }
    struct stall_source source = stall_source_of(writer, now_ns);
    if (is_last)
        stall_log_flush(&writer->stall_log, &source, true);
    else
        stall_log_advance(&writer->stall_log, &source);
    return (!is_last && now_ns < writer->window_end_ns) || end_window(writer, now_ns);
}

uint64_t sample_writer_rest_ns(const struct sample_writer *writer)
{
    const struct generated_names *names = &writer->encoder.generated;
    if (writer->host->settings->flight)
        return FLIGHT_ROUND_MS * NS_PER_MS;
    if (generated_names_need_short_rounds(names))
        return SHORT_ROUND_MS * NS_PER_MS;

    /* Rounds date the names of generated code, and put stage rules' times into their windows. */
    bool is_live = names->blocks.all.count || writer->rules->rules.count;
    return (is_live ? LIVE_ROUND_MS : ROUND_MS) * NS_PER_MS;
}

void sample_writer_finish(struct sample_writer *writer)
{
    stall_log_finish(&writer->stall_log);
    stack_encoder_finish(&writer->encoder);
    kernel_placer_finish(&writer->kernel_placer);
    stack_decoder_finish(&writer->decoder);
    call_tree_finish(&writer->tree);
}
