/*
 * Every thread of a capture, once. The recorder and the sampler each number those that they know,
 * and a busy thread without samples has only its tid.
 */
#pragma once

#include "analysis/profile.h"

struct listed_thread {
    uint32_t tid;
    const char *name; /* its last */
    bool calls_api, is_sampled;
};

/* All zero is empty. */
struct thread_list {
    ARRAY(struct listed_thread) threads;
    struct string_set names;
    bool is_partial; /* the scan has left some out */

    /* Their values are indices in `threads`, plus one. */
    struct map by_tid, by_recorder_id, by_sampler_id;
    struct map by_cpu_index, by_tree_index;
};

/* Lists the threads from `offset` to the end: a track needs its name before its first slice. */
void thread_list_scan(struct thread_list *list, const struct capture_reader *reader,
                      uint64_t offset);

/* Takes each record after the profile has, to learn the profile's indices. */
void thread_list_follow(struct thread_list *list, const struct profile *profile,
                        const struct record *record);

/* These return an index in `threads`. They add a thread that the scan has not seen. */
size_t thread_list_of_caller(struct thread_list *list, const struct profile *profile,
                             uint32_t cpu_index);
size_t thread_list_of_sampled(struct thread_list *list, const struct profile *profile,
                              uint32_t tree_index);
size_t thread_list_of_tid(struct thread_list *list, uint32_t tid, const char *name);

void thread_list_finish(struct thread_list *list);
