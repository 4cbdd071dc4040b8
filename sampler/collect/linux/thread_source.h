/*
 * Takes snapshots of one thread while it runs: with a perf ring, or else with a timer. For
 * the collector's thread.
 */
#pragma once

#include "sampler/collect/context_switch.h"
#include "sampler/collect/stack_snapshot.h"
#include "sampler/interface.h"
#include "sampler/output/sample_queue.h"

/*
 * Chooses the kind of source for the process, and says so if that is not what was asked. Unless
 * `may_take_risks`, a thread goes unsampled if sampling it could harm it. `period_ns` is the
 * shortest that will be set.
 */
enum sample_source thread_sources_start(const struct sampler_host *host, uint64_t period_ns,
                                        bool may_take_risks);

/* For sources that start from now on, and for thread_source_follow_period. */
void thread_sources_set_period(uint64_t period_ns);

/* Once a round. True if the program has changed so that each source has to start over. */
bool thread_sources_check(void);

/* Timers stand in for rings that cannot be had. True if most snapshots now come from `*source`. */
bool thread_sources_main_has_changed(enum sample_source *source);

/* NULL when out of memory. The thread may use some memory for as long as it lives, so that stays.
 */
struct thread_source *thread_source_create(void);
void thread_source_destroy(struct thread_source *source, bool thread_is_gone);

/* Call it on each round in which the thread has run and the source is not active. */
void thread_source_try_to_start(struct thread_source *source, const struct thread_identity *thread,
                                uint64_t now_ns, uint64_t running_ns);
void thread_source_stop(struct thread_source *source);
void thread_source_start_over(struct thread_source *source);
bool thread_source_is_active(const struct thread_source *source);

/* Whether the last try to start it has failed. */
bool thread_source_has_failed(const struct thread_source *source);

/* Why it last failed, even if it has started since; or NULL. */
const enum unsampled_reason *thread_source_last_failure(const struct thread_source *source);

/* Whether it is not worth starting for a thread that hardly runs. */
bool thread_source_is_scarce(const struct thread_source *source, bool calls_api);

/* For a thread that has been idle for long: stops it if others may need what it holds. */
void thread_source_stop_if_scarce(struct thread_source *source, bool was_busy);

/* Takes up the process's period, if it can. Only just after its last snapshot was read. */
void thread_source_follow_period(struct thread_source *source);

/* These two ask no system call. */
bool thread_source_has_snapshots(const struct thread_source *source);
bool thread_source_is_crowded(const struct thread_source *source);

bool thread_source_next(struct thread_source *source, struct stack_snapshot *snapshot);

/* Once a round: starts to follow context switches, if the source can and does not yet. */
void thread_source_follow_switches(struct thread_source *source,
                                   const struct thread_identity *thread, uint64_t now_ns);

/* It may cease to at any time. After each start, the first switch is a SWITCH_GAP. */
bool thread_source_has_switches(const struct thread_source *source);
bool thread_source_has_new_switch(const struct thread_source *source);
bool thread_source_next_switch(struct thread_source *source, struct context_switch *change);

/* Of running time that no snapshot stands for, the part that none will, and why. While active. */
uint64_t thread_source_explain(struct thread_source *source, uint64_t unexplained_ns,
                               enum sample_state *state);
