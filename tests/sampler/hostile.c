/* Scenarios that samplers are known to break. Each checks itself. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "tests/sampler/work.h"

enum {
    PAGE = 4096,
    FIBER_STACK_SIZE = 4 * PAGE,
};

static long waits_per_thread;
static atomic_long interruptions;

static int wait_briefly(long round, int epoll, sem_t *semaphore)
{
    struct timespec time = {0, 3000};
    struct epoll_event event;
    bool is_long = round % 4000 < 4;
    switch (round % 4) {
    case 0:
        return nanosleep(&time, NULL);
    case 1:
        return is_long ? poll(NULL, 0, 1) : ppoll(NULL, 0, &time, NULL);
    case 2:
        return is_long ? epoll_wait(epoll, &event, 1, 1)
                       : epoll_pwait2(epoll, &event, 1, &time, NULL);
    default:
        clock_gettime(CLOCK_REALTIME, &time);
        time.tv_nsec = MIN(time.tv_nsec + 3000, 999999999);
        return sem_timedwait(semaphore, &time);
    }
}

static void *wait_often(void *unused)
{
    name_thread("waiter");
    prctl(PR_SET_TIMERSLACK, 1);
    int epoll = epoll_create1(0);
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    for (long round = 0; round < waits_per_thread; round++) {
        glClear(300);
        if (wait_briefly(round, epoll, &semaphore) < 0 && errno != ETIMEDOUT) {
            CHECK(errno == EINTR);
            interruptions++;
        }
    }
    return unused;
}

/* COUNT */
void scenario_waits(char **arguments)
{
    pthread_t threads[4];
    waits_per_thread = strtol(arguments[0], NULL, 10) / (long)COUNT_OF(threads);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        threads[i] = start_thread(wait_often, NULL);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    printf("{\"interruptions\": %ld}\n", (long)interruptions);
}

ON_STACK static void *churn(void *library)
{
    for (double start = running_ms(); running_ms() - start < 30;) {
        void *blocks[64], *core = dlopen(library, RTLD_NOW);
        CHECK(core);
        for (size_t i = 0; i < COUNT_OF(blocks); i++)
            blocks[i] = malloc(i * i * 40 + 1);
        for (size_t i = 0; i < COUNT_OF(blocks); i++)
            free(blocks[i]);
        CHECK(backtrace(blocks, COUNT_OF(blocks)) > 1);
        ((double (*)(double))dlsym(core, "run_core"))(0);
        dlclose(core);
        glClear(0);
    }
    return NULL;
}

/* LIBRARY LIBRARY */
void scenario_churn(char **arguments)
{
    for (int i = 0; i < 4; i++) {
        pthread_t other = start_thread(churn, arguments[0]);
        churn(arguments[1]);
        pthread_join(other, NULL);
    }
}

/* Writable pages between two that cannot be touched. */
static char *map_guarded(size_t size)
{
    char *pages = mmap(NULL, size + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + PAGE, size, PROT_READ | PROT_WRITE) == 0);
    return pages + PAGE;
}

static ucontext_t scheduler, fibers[2];
static size_t current_fiber;

ON_STACK static void run_fiber(void)
{
    for (;;) {
        burn(3);
        sleep_ms(1);
        swapcontext(&fibers[current_fiber], &scheduler);
    }
}

void scenario_fibers(char **arguments)
{
    (void)arguments;
    for (size_t i = 0; i < COUNT_OF(fibers); i++) {
        getcontext(&fibers[i]);
        fibers[i].uc_stack =
            (stack_t){.ss_sp = map_guarded(FIBER_STACK_SIZE), .ss_size = FIBER_STACK_SIZE};
        makecontext(&fibers[i], run_fiber, 0);
    }
    for (size_t i = 0; i < 100; i++) {
        current_fiber = i % COUNT_OF(fibers);
        swapcontext(&scheduler, &fibers[current_fiber]);
        present();
    }
}

static char *protected_page;

static void handle_fault(int number)
{
    (void)number;
    for (volatile int i = 0; i < 20000; i++)
        continue;
    mprotect(protected_page, PAGE, PROT_READ | PROT_WRITE);
}

/* The signal stack has room for one signal, and not for a second on top. */
static void *fault_often(void *calls_api)
{
    name_thread("faulting");
    size_t size = MAX(getauxval(AT_MINSIGSTKSZ), 2048) + 1024;
    stack_t stack = {.ss_sp = map_guarded(16 * PAGE), .ss_size = size}, after;
    CHECK(sigaltstack(&stack, NULL) == 0);
    for (double start = running_ms(); running_ms() - start < 300;) {
        mprotect(protected_page, PAGE, PROT_NONE);
        *(volatile char *)protected_page = 1;
        if (calls_api)
            glClear(0);
    }
    CHECK(sigaltstack(NULL, &after) == 0 && after.ss_sp == stack.ss_sp);
    return NULL;
}

/* As an emulator's fast memory does, on a thread that calls the API and on one that does not. */
void scenario_faults(char **arguments)
{
    protected_page = map_guarded(PAGE);
    mprotect(protected_page, PAGE, PROT_NONE); /* also binds the function, on a roomy stack */
    struct sigaction action = {.sa_handler = handle_fault, .sa_flags = SA_ONSTACK};
    CHECK(sigaction(SIGSEGV, &action, NULL) == 0);
    pthread_join(start_thread(fault_often, arguments), NULL);
    pthread_join(start_thread(fault_often, NULL), NULL);
}

static size_t handler_bytes;

static void use_much_stack(int number)
{
    volatile char room[handler_bytes];
    for (size_t i = sizeof room; i > 0; i -= PAGE)
        room[i - 1] = (char)number;
}

static stack_t signal_stack_now(void)
{
    stack_t stack;
    CHECK(sigaltstack(NULL, &stack) == 0);
    return stack;
}

static void raise_in_frames(void)
{
    for (int i = 0; i < 10; i++) {
        burn(5);
        present();
        CHECK(raise(SIGUSR1) == 0);
    }
}

static void *handle_deeply(void *unused)
{
    while (signal_stack_now().ss_flags & SS_DISABLE) {
        burn(1);
        present();
    }
    raise_in_frames();

    /* A stack of its own stays, and so does the one that it puts back. */
    size_t size = handler_bytes + 16 * PAGE;
    stack_t own = {.ss_sp = map_guarded(size), .ss_size = size}, before;
    CHECK(sigaltstack(&own, &before) == 0);
    raise_in_frames();
    CHECK(signal_stack_now().ss_sp == own.ss_sp && sigaltstack(&before, NULL) == 0);
    raise_in_frames();
    return unused;
}

/*
 * The handler asks for a signal stack and has none, so without drawprof it runs on the thread's
 * own. It takes all but 1 MB of that: of the first thread's, and then of a larger one.
 */
void scenario_deep_handler(char **arguments)
{
    (void)arguments;
    struct sigaction action = {.sa_handler = use_much_stack, .sa_flags = SA_ONSTACK};
    struct rlimit limit;
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && getrlimit(RLIMIT_STACK, &limit) == 0);
    handler_bytes = limit.rlim_cur - (1 << 20);
    handle_deeply(NULL);

    pthread_attr_t attributes;
    pthread_t thread;
    handler_bytes = limit.rlim_cur + (1 << 20);
    CHECK(pthread_attr_init(&attributes) == 0 &&
          pthread_attr_setstacksize(&attributes, handler_bytes + (1 << 20)) == 0 &&
          pthread_create(&thread, &attributes, handle_deeply, NULL) == 0);
    pthread_join(thread, NULL);
}

static volatile sig_atomic_t own_signals, foreign_signals;

static void count_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    if (info->si_code == SI_KERNEL)
        own_signals++;
    else
        foreign_signals++;
}

ON_STACK static void work_in_frames(int count)
{
    for (int i = 0; i < count; i++) {
        burn(5);
        present();
    }
}

/* Profiles itself with SIGPROF, and then resets every signal, as before an exec. */
void scenario_own_signals(char **arguments)
{
    (void)arguments;
    struct sigaction action = {.sa_sigaction = count_signal, .sa_flags = SA_SIGINFO}, after;
    CHECK(sigaction(SIGPROF, &action, &after) == 0 && after.sa_handler == SIG_DFL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
    work_in_frames(60);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    CHECK(sigaction(SIGPROF, NULL, &after) == 0 && after.sa_sigaction == count_signal);
    CHECK(own_signals > 0 && foreign_signals == 0);

    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    work_in_frames(20);
}

static void fork_children(void)
{
    for (int i = 0; i < 10; i++) {
        work_in_frames(1);
        pid_t child = fork();
        if (child == 0 && i % 2)
            execlp("true", "true", NULL);
        if (child == 0) {
            work_in_frames(1);
            exit(dlopen("libm.so.6", RTLD_NOW) ? 0 : 1);
        }
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
}

/* COUNT: forks, and replaces itself that many times in the middle of its work. */
void scenario_fork_exec(char **arguments)
{
    long count = strtol(arguments[0], NULL, 10);
    fork_children();
    work_in_frames(4);
    if (count == 0) {
        puts("{\"finished\": true}");
        return;
    }
    char next[24];
    snprintf(next, sizeof next, "%ld", count - 1);
    execl("/proc/self/exe", "sampled-program", "fork-exec", next, NULL);
    CHECK(false);
}
