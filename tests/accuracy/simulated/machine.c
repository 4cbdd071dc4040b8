#include "tests/accuracy/simulated/machine.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include "common/util/checked_alloc.h"
#include "tests/accuracy/game/scenario.h"

#define NEVER UINT64_MAX

enum {
    STACK_BYTES = 1 << 16,
    STREAM_SCHEDULER = 100,
    MIN_WAKE_US = 20,
    MAX_WAKE_US = 150,
    MEAN_MS_BETWEEN_PREEMPTIONS = 30,
    MAX_PREEMPTION_US = 300,
};

static struct coroutine {
    ucontext_t context;
    char stack[STACK_BYTES];
    uint64_t resume_ns; /* NEVER once it has ended, and while it waits for a semaphore */
    struct call_made call;
    char callers[512];
    uint32_t awaited_owner; /* of the lock */
} coroutines[HISTORY_MAX_THREADS], *current;

/* One thread at most takes from each. */
static struct {
    unsigned count;
    struct coroutine *waiter;
} semaphores[SEMAPHORE_COUNT];

static ucontext_t scheduler;
static uint64_t now_ns;
static uint32_t lock_owner;

struct history history;

static double next_random(void)
{
    static uint64_t index;
    return scenario_random(STREAM_SCHEDULER, index++);
}

static uint64_t random_ns(unsigned min_us, unsigned max_us)
{
    return (uint64_t)((min_us + (max_us - min_us) * next_random()) * NS_PER_US);
}

struct thread_history *machine_thread(void)
{
    return &history.threads[current - coroutines];
}

static void stay(enum thread_state state, const char *stack, uint64_t until_ns)
{
    struct thread_history *thread = machine_thread();
    uint32_t callers = CHECK_ALLOC(string_set_add(&history.callers, current->callers));
    CHECK_ALLOC(
        ARRAY_PUSH(&thread->segments, (struct segment){now_ns, until_ns, state, current->call.call,
                                                       stack, callers, current->awaited_owner}));
    current->resume_ns = until_ns;
    swapcontext(&current->context, &scheduler);
    thread->segments.items[thread->segments.count - 1].end_ns = now_ns;
}

void machine_start_thread(const char *name, void (*function)(void), enum priority priority)
{
    (void)priority;
    struct coroutine *coroutine = &coroutines[history.thread_count];
    history.threads[history.thread_count++].name = name;
    coroutine->resume_ns = now_ns;
    getcontext(&coroutine->context);
    coroutine->context.uc_stack = (stack_t){.ss_sp = coroutine->stack, .ss_size = STACK_BYTES};
    coroutine->context.uc_link = &scheduler;
    makecontext(&coroutine->context, function, 0);
}

void machine_run(void (*function)(void))
{
    semaphores[SEMAPHORE_LOCK].count = 1;
    machine_start_thread("game", function, PRIORITY_NORMAL);
    for (;;) {
        current = coroutines;
        for (uint32_t i = 1; i < history.thread_count; i++) {
            if (coroutines[i].resume_ns < current->resume_ns)
                current = &coroutines[i];
        }
        if (current->resume_ns == NEVER)
            errx(1, "all threads wait");
        now_ns = current->resume_ns;
        current->resume_ns = NEVER;
        size_t segments = machine_thread()->segments.count;
        swapcontext(&scheduler, &current->context);
        bool has_returned = machine_thread()->segments.count == segments;
        if (current == coroutines && has_returned)
            break;
    }
    history.end_ns = now_ns;
}

uint64_t machine_now_ns(void)
{
    return now_ns;
}

size_t machine_enter(const char *function)
{
    size_t length = strlen(current->callers);
    snprintf(current->callers + length, sizeof current->callers - length, ";%s", function);
    return length;
}

void machine_leave(const size_t *callers)
{
    current->callers[*callers] = '\0';
}

void machine_begin_call(enum call call)
{
    current->call = (struct call_made){now_ns, .call = call};
}

void machine_end_call(void)
{
    current->call.end_ns = now_ns;
    CHECK_ALLOC(ARRAY_PUSH(&machine_thread()->calls, current->call));
    current->call.call = CALL_NONE;
}

void machine_run_in(const char *stack, uint64_t ns)
{
    if (next_random() * MEAN_MS_BETWEEN_PREEMPTIONS * NS_PER_MS < (double)ns) {
        uint64_t before_ns = (uint64_t)((double)ns * next_random());
        stay(STATE_RUNNING, stack, now_ns + before_ns);
        stay(STATE_PREEMPTED, stack, now_ns + random_ns(MIN_WAKE_US, MAX_PREEMPTION_US));
        ns -= before_ns;
    }
    stay(STATE_RUNNING, stack, now_ns + ns);
}

void machine_spin_in(const char *stack, uint64_t until_ns)
{
    if (until_ns > now_ns)
        stay(STATE_RUNNING, stack, until_ns);
}

void machine_block_in(const char *stack, uint64_t until_ns)
{
    if (until_ns <= now_ns)
        return;
    stay(STATE_BLOCKED, stack, until_ns);
    stay(STATE_WOKEN, stack, now_ns + random_ns(MIN_WAKE_US, MAX_WAKE_US));
    stay(STATE_RUNNING, stack, now_ns + random_ns(2, 8));
}

void machine_take_in(const char *stack, enum semaphore semaphore)
{
    if (semaphores[semaphore].count == 0) {
        semaphores[semaphore].waiter = current;
        machine_block_in(stack, NEVER);
    }
    semaphores[semaphore].count--;
}

void machine_work(uint64_t ns)
{
    machine_run_in("machine_work", ns);
}

void machine_hash(uint64_t ns)
{
    machine_run_in("machine_hash", ns);
}

void machine_copy(uint64_t ns)
{
    machine_run_in("machine_copy;memcpy@libc.so.6", ns);
}

void machine_copy_to_new_pages(uint64_t ns)
{
    machine_run_in("machine_copy_to_new_pages;memcpy@libc.so.6", ns);
}

void machine_touch_new_pages(uint64_t ns)
{
    machine_run_in("machine_touch_new_pages", ns);
}

void machine_read_file(uint64_t ns)
{
    machine_block_in("machine_read_file;read@libc.so.6", now_ns + ns);
}

void machine_lock(void)
{
    current->awaited_owner = lock_owner;
    machine_take_in("machine_lock;pthread_mutex_lock@libc.so.6;__lll_lock_wait@libc.so.6",
                    SEMAPHORE_LOCK);
    current->awaited_owner = 0;
    lock_owner = (uint32_t)(current - coroutines) + 1;
}

void machine_unlock(void)
{
    lock_owner = 0;
    machine_post_in("machine_unlock;pthread_mutex_unlock@libc.so.6", SEMAPHORE_LOCK);
}

void machine_wait_until(uint64_t time_ns, enum wait_for what)
{
    static const char *const stacks[] = {
        [WAIT_FOR_CLOCK] = "machine_wait_until;clock_nanosleep@libc.so.6",
        [WAIT_FOR_DEVICE] = "machine_wait_until;poll@libc.so.6",
        [WAIT_FOR_FILE] = "machine_wait_until;read@libc.so.6",
    };
    machine_block_in(stacks[what], time_ns);
}

/* Most of such a loop's time is spent reading the clock, but not all. */
void machine_spin_until(uint64_t time_ns)
{
    while (now_ns < time_ns)
        machine_spin_in(
            next_random() < 0.85
                ? "machine_spin_until;clock_gettime@libc.so.6;__vdso_clock_gettime@[vdso]"
                : "machine_spin_until",
            MIN(time_ns, now_ns + NS_PER_MS / 2));
}

void machine_post_in(const char *stack, enum semaphore semaphore)
{
    semaphores[semaphore].count++;
    if (semaphores[semaphore].waiter)
        semaphores[semaphore].waiter->resume_ns = now_ns;
    semaphores[semaphore].waiter = NULL;
    stay(STATE_RUNNING, stack, now_ns + random_ns(2, 8));
}

void machine_post(enum semaphore semaphore)
{
    machine_post_in("machine_post;pthread_cond_signal@libc.so.6", semaphore);
}

void machine_take(enum semaphore semaphore)
{
    machine_take_in("machine_take;pthread_cond_wait@libc.so.6", semaphore);
}

unsigned machine_count(enum semaphore semaphore)
{
    return semaphores[semaphore].count;
}
