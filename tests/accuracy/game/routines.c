/*
 * A planted routine is called straight from a function in which usual frames spend time, so it is
 * the first function on its stack that is new. Below it are the leaves of usual frames.
 */
#include "tests/accuracy/game/routines.h"

#include <err.h>
#include <string.h>

#include "common/util/macros.h"
#include "tests/accuracy/game/machine.h"
#include "tests/accuracy/game/renderer.h"

#define ONE_LINER static inline __attribute__((always_inline))

enum {
    PIECE_US = 2300, /* of a loop's round, which is in step with no sampler */
    TREE_DEPTH = 4,
};

static const struct stutter *requested_save;

static uint64_t pieces_in(uint64_t ns, uint64_t piece_ns)
{
    return MAX((ns + piece_ns / 2) / piece_ns, 1);
}

ONE_LINER void copy_block(uint64_t ns)
{
    machine_copy(ns);
}

ONE_LINER uint64_t percent(uint64_t ns, unsigned share)
{
    return ns * share / 100;
}

ONE_LINER void handle_event(const struct stutter *stutter)
{
    routine_of(stutter)(stutter->ns);
}

ONE_LINER void handle_miss(const struct stutter *stutter)
{
    routine_of(stutter)(stutter->ns);
}

/* Usual frames */

static void move_objects(uint64_t ns, const struct stutter *stutter)
{
    ENTER_FUNCTION();
    copy_block(percent(ns, 70));
    if (stutter && stutter->site == SITE_NESTED)
        routine_of(stutter)(stutter->ns);
    machine_work(percent(ns, 30));
}

static void look_up_textures(uint64_t ns, const struct stutter *stutter)
{
    ENTER_FUNCTION();
    machine_hash(ns);
    if (stutter && stutter->site == SITE_NESTED_INLINED)
        handle_miss(stutter);
}

static void share_state(uint64_t frame, uint64_t ns)
{
    ENTER_FUNCTION();
    machine_lock();
    machine_copy(ns);
    machine_unlock();
    const struct stutter *save = stutter_at(THREAD_SAVER, frame + 1);
    if (save) {
        requested_save = save;
        machine_post(SEMAPHORE_SAVE);
    }
}

void simulate(enum site_thread thread, uint64_t frame, uint64_t ns)
{
    ENTER_FUNCTION();
    const struct stutter *stutter = stutter_at(thread, frame);
    if (scenario.has_call_tree) {
        if (scenario.locker == thread)
            share_state(frame, percent(ns, 10));
        else
            machine_copy(percent(ns, 10));
        move_objects(percent(ns, 35), stutter);
        if (stutter && stutter->site == SITE_TOP_INLINED)
            handle_event(stutter);
        look_up_textures(percent(ns, 35), stutter);
        ns = percent(ns, 20);
    }
    machine_work(ns + stutter_more_ns(thread, frame));
    if (stutter && stutter->site == SITE_TOP)
        routine_of(stutter)(stutter->ns);
}

void run_saver(void)
{
    ENTER_FUNCTION();
    for (;;) {
        machine_take(SEMAPHORE_SAVE);
        machine_lock();
        routine_of(requested_save)(requested_save->ns);
        machine_unlock();
    }
}

/* New branches */

static void hash_cell(uint64_t ns)
{
    ENTER_FUNCTION();
    machine_hash(ns);
}

static void trace_region(uint64_t ns)
{
    ENTER_FUNCTION();
    hash_cell(percent(ns, 90));
    machine_work(percent(ns, 10));
}

/* One way down. */
static void rebuild_navigation(uint64_t ns)
{
    ENTER_FUNCTION();
    trace_region(ns);
}

static void write_section(uint64_t ns)
{
    ENTER_FUNCTION();
    copy_block(ns);
}

static void check_section(uint64_t ns)
{
    ENTER_FUNCTION();
    machine_hash(ns);
}

/* Three ways, none with most of the time. */
static void take_snapshot(uint64_t ns)
{
    ENTER_FUNCTION();
    uint64_t sections = pieces_in(ns, PIECE_US * NS_PER_US);
    for (uint64_t i = 0; i < sections; i++) {
        write_section(percent(ns / sections, 45));
        check_section(percent(ns / sections, 35));
        machine_work(percent(ns / sections, 20));
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void move_subtree(uint64_t ns, unsigned depth)
{
    ENTER_FUNCTION();
    uint64_t own_ns = depth ? percent(ns, 10) : ns;
    copy_block(own_ns);
    for (int child = 0; depth && child < 2; child++)
        move_subtree((ns - own_ns) / 2, depth - 1);
}

/* Recursion. */
static void collect_garbage(uint64_t ns)
{
    ENTER_FUNCTION();
    move_subtree(ns, TREE_DEPTH);
}

/* A new caller of the functions of usual frames. */
static void replay_inputs(uint64_t ns)
{
    ENTER_FUNCTION();
    uint64_t steps = pieces_in(ns, PIECE_US * NS_PER_US);
    for (uint64_t i = 0; i < steps; i++) {
        move_objects(percent(ns / steps, 75), NULL);
        look_up_textures(percent(ns / steps, 25), NULL);
    }
}

/* Nothing but a one-liner lies between it and the leaf. */
static void grow_table(uint64_t ns)
{
    ENTER_FUNCTION();
    copy_block(ns);
}

/* Files */

static void read_archive(uint64_t ns)
{
    ENTER_FUNCTION();
    machine_read_file(ns);
}

static void load_level(uint64_t ns)
{
    ENTER_FUNCTION();
    read_archive(ns);
}

/* Many short reads, with some work after each. */
static void stream_sounds(uint64_t ns)
{
    ENTER_FUNCTION();
    uint64_t blocks = pieces_in(ns, PIECE_US * NS_PER_US);
    for (uint64_t i = 0; i < blocks; i++) {
        read_archive(percent(ns / blocks, 85));
        check_section(percent(ns / blocks, 15));
    }
}

/* For the lock's holder, which works and then waits. */
static void merge_save_file(uint64_t ns)
{
    ENTER_FUNCTION();
    write_section(percent(ns, 60));
    read_archive(percent(ns, 40));
}

/* Page faults */

static void flush_code_cache(uint64_t ns)
{
    ENTER_FUNCTION();
    machine_touch_new_pages(ns);
}

static void fill_arena(uint64_t ns)
{
    ENTER_FUNCTION();
    machine_copy_to_new_pages(ns);
}

static void grow_heap(uint64_t ns)
{
    ENTER_FUNCTION();
    fill_arena(percent(ns, 90));
    machine_work(percent(ns, 10));
}

/* Compiles */

static void link_programs(uint64_t ns)
{
    ENTER_FUNCTION();
    for (uint64_t left = pieces_in(ns, scenario.compile_ns); left > 0; left--)
        renderer_compile();
}

static void translate_shader(uint64_t ns)
{
    ENTER_FUNCTION();
    machine_hash(percent(ns, 40));
    machine_work(percent(ns, 60));
}

static void build_pipelines(uint64_t ns)
{
    ENTER_FUNCTION();
    uint64_t translate_ns = scenario.compile_ns / 2;
    for (uint64_t left = pieces_in(ns, translate_ns + scenario.compile_ns); left > 0; left--) {
        translate_shader(translate_ns);
        renderer_compile();
    }
}

/* Uploads */

static void stream_textures(uint64_t ns)
{
    ENTER_FUNCTION();
    for (uint64_t left = pieces_in(ns, scenario.upload_ns); left > 0; left--)
        renderer_upload();
}

static void decode_texture(uint64_t ns)
{
    ENTER_FUNCTION();
    copy_block(percent(ns, 30));
    machine_work(percent(ns, 70));
}

static void load_texture_pack(uint64_t ns)
{
    ENTER_FUNCTION();
    uint64_t decode_ns = scenario.upload_ns / 2;
    for (uint64_t left = pieces_in(ns, decode_ns + scenario.upload_ns); left > 0; left--) {
        decode_texture(decode_ns);
        renderer_upload();
    }
}

#define ROUTINES(ROUTINE)       \
    ROUTINE(rebuild_navigation) \
    ROUTINE(take_snapshot)      \
    ROUTINE(collect_garbage)    \
    ROUTINE(replay_inputs)      \
    ROUTINE(grow_table)         \
    ROUTINE(load_level)         \
    ROUTINE(stream_sounds)      \
    ROUTINE(merge_save_file)    \
    ROUTINE(flush_code_cache)   \
    ROUTINE(grow_heap)          \
    ROUTINE(link_programs)      \
    ROUTINE(build_pipelines)    \
    ROUTINE(stream_textures)    \
    ROUTINE(load_texture_pack)

routine *routine_of(const struct stutter *stutter)
{
    static const struct {
        const char *name;
        routine *function;
    } routines[] = {
#define LIST(name) {#name, name},
        ROUTINES(LIST)
#undef LIST
    };
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        if (strcmp(routines[i].name, stutter->routine) == 0)
            return routines[i].function;
    }
    errx(2, "unknown routine %s", stutter->routine);
}
