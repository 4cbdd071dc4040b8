#include "sampler/collect/inferred_waits.h"

enum {
    CLOSE_LOOKS_MS = 13, /* looks further apart may have whole frames between them */
    MAX_UNSEEN_INTERVALS = 4,
};

void inferred_waits_continue(struct inferred_waits *waits, const struct open_wait *open,
                             struct wait_output output)
{
    wait_stack_send(&open->stack, output, open->start_ns, waits->unplaced_ns, true);
    waits->unplaced_ns = 0;
    waits->is_long = true;
}

/* Looks miss only short waits, so a short one that was found stands for those too. */
static void close_wait(struct inferred_waits *waits, struct open_wait *open,
                       struct wait_output output, uint64_t end_ns, uint64_t unplaced_ns)
{
    uint64_t estimate_end_ns = unplaced_ns ? end_ns + unplaced_ns : open->start_ns;
    unplaced_ns += waits->unplaced_ns;
    if (!waits->is_long && waits->unseen_ns > 0) {
        unplaced_ns += (uint64_t)waits->unseen_ns;
        waits->unseen_ns = 0;
    }
    open_wait_send(open, output, end_ns);
    wait_stack_send(&open->stack, output, estimate_end_ns, unplaced_ns, true);
    open->is_open = false;
}

uint64_t inferred_waits_add(struct inferred_waits *waits, struct open_wait *open,
                            struct wait_output output, const struct thread_look *look)
{
    /* The wait for a core is counted once it is over, so this corrects earlier looks if negative.
     */
    uint64_t elapsed_ns = look->now_ns - look->before_ns;
    int64_t blocked_ns = (int64_t)(elapsed_ns - look->ran_ns - look->runnable_ns);
    bool is_placed = elapsed_ns <= CLOSE_LOOKS_MS * NS_PER_MS ||
                     (look->runs <= 1 && open->is_open != look->is_blocked);

    int64_t new_ns = look->is_blocked ? MAX(blocked_ns, 0) / (open->is_open ? 2 : 1) : 0;
    int64_t old_ns = 0;
    if (open->is_open) {
        old_ns = MAX(blocked_ns - new_ns, -(int64_t)(look->before_ns - open->start_ns));
        int64_t placed_ns = is_placed ? old_ns : MIN(old_ns, 0);
        close_wait(waits, open, output, look->before_ns + (uint64_t)placed_ns,
                   (uint64_t)(old_ns - placed_ns));
    }

    /* More than that is time which a hypervisor took, or belongs to other work. */
    int64_t limit_ns = MAX_UNSEEN_INTERVALS * (int64_t)elapsed_ns;
    waits->unseen_ns += blocked_ns - old_ns - new_ns;
    waits->unseen_ns = MAX(MIN(waits->unseen_ns, limit_ns), -limit_ns);
    waits->unplaced_ns = is_placed ? 0 : (uint64_t)new_ns;
    waits->is_long = false;
    return look->now_ns - (is_placed ? (uint64_t)new_ns : 0);
}
