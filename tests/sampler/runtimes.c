/* Scenarios that use their process as launchers and language runtimes do. Each checks itself. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/sampler/work.h"

static volatile sig_atomic_t signal_count;

static void count_signal(int number)
{
    (void)number;
    signal_count++;
}

static void take_signals(const int *numbers)
{
    for (; *numbers; numbers++)
        CHECK(signal(*numbers, count_signal) != SIG_ERR);
}

static void read_dispositions(struct sigaction actions[NSIG])
{
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &actions[number]);
}

/* Of all signals but the timers', unless that is the program's too. */
static void check_dispositions(const struct sigaction expected[NSIG])
{
    static struct sigaction now[NSIG];
    read_dispositions(now);
    for (int number = 1; number < NSIG; number++) {
        if (number != SIGURG || expected[number].sa_handler != SIG_DFL)
            CHECK(now[number].sa_handler == expected[number].sa_handler &&
                  now[number].sa_flags == expected[number].sa_flags);
    }
}

ON_STACK static void run_managed_code(void)
{
    for (int i = 0; i < 30; i++) {
        burn(5);
        present();
    }
}

/* [urg]: takes the signals of Wine before drawprof starts, and those of Mono afterwards. */
void scenario_runtime_signals(char **arguments)
{
    static struct sigaction expected[NSIG];
    take_signals((int[]){SIGSEGV, SIGILL, SIGBUS, SIGFPE, SIGTRAP, SIGUSR1, SIGQUIT,
                         arguments[0] ? SIGURG : 0, 0});
    read_dispositions(expected);
    wait_for_sampler();
    run_managed_code();
    check_dispositions(expected);

    take_signals((int[]){SIGSEGV, SIGABRT, SIGPWR, SIGXCPU, SIGPROF, SIGRTMIN + 1, 0});
    read_dispositions(expected);
    run_managed_code();
    check_dispositions(expected);
    CHECK(signal_count == 0);
}

/* COUNT: replaces itself that many times, each at another moment of the sampler's start or work. */
void scenario_exec_chain(char **arguments)
{
    long count = strtol(arguments[0], NULL, 10);
    for (long frame = 0; frame <= count % 16 * 2; frame++) {
        present();
        burn(1);
    }
    char next[24];
    snprintf(next, sizeof next, "%ld", count - 1);
    if (count > 0)
        CHECK(execl("/proc/self/exe", "sampled-program", "exec-chain", next, NULL) == 0);
    puts("{\"finished\": true}");
}

static atomic_uint failed_execs;
static atomic_bool has_started;

static void *exec_often(void *path)
{
    for (; !has_started; failed_execs++)
        CHECK(execl(path, path, NULL) == -1 && errno == ENOEXEC);
    return NULL;
}

/* PATH of an executable file that is no program. No thread can be made during an attempt. */
void scenario_failed_execs(char **arguments)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, exec_often, arguments[0]) == 0);
    while (!failed_execs)
        sleep_ms(1);
    wait_for_sampler();
    has_started = true;
    pthread_join(thread, NULL);
    burn(50);
    puts("{}");
}

/* MEGABYTES of small pages, so that each fork takes many sampling periods. */
void scenario_large_fork(char **arguments)
{
    size_t size = strtoul(arguments[0], NULL, 10) << 20;
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    madvise(pages, size, MADV_NOHUGEPAGE);
    /* Reading maps the shared page of zeros. Fork copies its entries once one page is written. */
    for (size_t offset = 0; offset < size; offset += (size_t)getpagesize())
        CHECK(((volatile char *)pages)[offset] == 0);
    pages[0] = 1;

    double start = running_ms();
    for (int i = 0; i < 10; i++) {
        present();
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
        CHECK(system("exit 0") == 0); // NOLINT(cert-env33-c)
    }
    printf("{\"fork_ms\": %f}\n", (running_ms() - start) / 10);
}

ON_STACK static void *allocate_often(void *library)
{
    for (double start = running_ms(); running_ms() - start < 80;) {
        void *plugin = dlopen(library, RTLD_NOW);
        CHECK(plugin);
        *((char *(*)(void))dlsym(plugin, "own_bytes"))() = 1;
        for (size_t size = 1; size < 100000; size *= 2) {
            void *volatile block = malloc(size);
            free(block);
        }
        dlclose(plugin);
        glClear(0);
        burn(0);
    }
    return NULL;
}

/* LIBRARY: brief threads allocate while it comes and goes with its thread-local data. */
void scenario_new_tls(char **arguments)
{
    for (int i = 0; i < 3; i++) {
        pthread_t other = start_thread(allocate_often, arguments[0]);
        pthread_join(start_thread(allocate_often, arguments[0]), NULL);
        pthread_join(other, NULL);
    }
}
