#include "sampler/symbols/generated_names.h"

#include <string.h>

#include "common/os/clock.h"
#include "common/os/thread.h"
#include "common/symbols/generated/late_names.h"

#define SHORTEST_SEARCH_INTERVAL_NS (50 * NS_PER_MS)
#define LONGEST_SEARCH_INTERVAL_NS (10 * NS_PER_S)
#define REST_PER_SEARCH 10000
#define SHORT_ROUNDS_FOR_NS NS_PER_S

void generated_names_finish(struct generated_names *names)
{
    code_blocks_finish(&names->blocks);
    sampled_code_finish(&names->sampled);
}

/* Ever more rarely, since a driver's generated code never gets a name. */
static void search(struct generated_names *names)
{
    uint64_t start_ns = os_current_thread_running_ns();
    name_sources_search(&names->sources);
    uint64_t cost_ns = os_current_thread_running_ns() - start_ns;
    names->lacks_name = false;
    names->search_interval_ns = MIN(MAX(3 * names->search_interval_ns, SHORTEST_SEARCH_INTERVAL_NS),
                                    MAX(LONGEST_SEARCH_INTERVAL_NS, REST_PER_SEARCH * cost_ns));
    names->next_search_ns = names->round_ns + names->search_interval_ns;
}

static bool replaces_another(const struct code_blocks *blocks, const struct code_block *block)
{
    const struct code_block *older =
        code_blocks_newest(blocks, block->start, (size_t)(block - blocks->all.items));
    return older && strcmp(code_block_name(blocks, older), code_block_name(blocks, block)) != 0;
}

/* False if the capture has no room for its name now. */
static bool examine(struct generated_names *names, const struct sampler_host *host,
                    const struct code_block *block)
{
    const struct code_blocks *blocks = &names->blocks;
    struct code_use use = sampled_code_find(&names->sampled, block);
    if (!use.is_sampled)
        return true;
    if (block->time.is_by_appearance && replaces_another(blocks, block))
        names->replaced_ns = names->round_ns;

    /* Once blocks were forgotten, code without a name may be one of those. */
    bool may_name_earlier_code = block->time.is_by_appearance && !blocks->forgotten;
    if (use.last_ns < block->time.earliest_ns && !(use.lacks_name && may_name_earlier_code))
        return true;
    struct late_name_record record = late_name_of(blocks, block, host->origin_ns);
    return host->send(RECORD_LATE_NAME, late_name_record_code, &record);
}

/* False if some late names are left for the next round. */
static bool read_news(struct generated_names *names, const struct sampler_host *host)
{
    struct code_blocks *blocks = &names->blocks;
    name_sources_read(&names->sources, host, names->previous_round_ns, os_monotonic_ns(), blocks);
    names->examined = MAX(names->examined, blocks->forgotten);
    for (; names->examined < blocks->forgotten + blocks->all.count; names->examined++) {
        if (!examine(names, host, &blocks->all.items[names->examined - blocks->forgotten]))
            return false;
    }
    return true;
}

static void begin_round(struct generated_names *names, const struct sampler_host *host)
{
    names->previous_round_ns = MAX(names->round_ns, host->origin_ns);
    names->round_ns = os_monotonic_ns();
}

void generated_names_refresh(struct generated_names *names, const struct sampler_host *host)
{
    begin_round(names, host);
    if (names->lacks_name && names->round_ns >= names->next_search_ns)
        search(names);
    if (names->is_following)
        read_news(names, host);
}

void generated_names_end(struct generated_names *names, const struct sampler_host *host)
{
    begin_round(names, host);
    if (!names->is_following)
        return;
    search(names);
    if (!read_news(names, host))
        host->log_note("more names of generated code came at the end than could be recorded");
}

bool frame_may_be_generated(const struct stack_frame *frame)
{
    const struct module *module = frame->module;
    return module->kind != MODULE_FILE || !frame->function_offset ||
           atomic_load_explicit(&module->may_be_rewritten, memory_order_relaxed);
}

void generated_names_find(struct generated_names *names, const struct sampler_host *host,
                          uint64_t address, uint64_t time_ns, struct code_name *name)
{
    if (!names->is_following) {
        names->is_following = true;
        search(names);
        read_news(names, host);
    }
    code_blocks_name(&names->blocks, &(struct code_query){address, time_ns}, name);
    sampled_code_add(&names->sampled, address, time_ns, !*name->text);
    names->lacks_name |= !*name->text;
}

bool generated_names_need_short_rounds(const struct generated_names *names)
{
    return names->replaced_ns && names->round_ns - names->replaced_ns < SHORT_ROUNDS_FOR_NS;
}
