/* What a program may do to its own process while it is recorded. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/layer/support/facts.h"
#include "tests/stress/stress.h"

/* Reachable until the end, for cases that never close them. */
static struct gl_user *gl;
static struct vulkan_user *vulkan;

static void draw_frames(long count)
{
    for (long i = 0; i < count; i++) {
        vulkan_draw(vulkan, "main");
        gl_frame(gl, "main");
    }
}

static void open_both(void)
{
    gl = gl_open();
    vulkan = vulkan_open(false);
    draw_frames(1);
}

/* Returns from main NUMBER milliseconds after its first frame. */
static void exits(void)
{
    open_both();
    recorders_start();
    sleep_ms((unsigned)case_number());
}

static void *leave(void *unused)
{
    sleep_ms((unsigned)case_number());
    exit(0);
    return unused;
}

static void exits_on_a_thread(void)
{
    open_both();
    recorders_start();
    for (thread_start(leave, NULL);; sleep_ms(1))
        draw_frames(1);
}

/* The last thread flushes the output, and that is one of drawprof's. */
static void ends_with_its_last_thread(void)
{
    open_both();
    wait_for_sampler();
    printf("= buffered 1\n");
    pthread_exit(NULL);
}

/* Replaces itself NUMBER times, at different moments of its life. */
static void execs(void)
{
    open_both();
    recorders_start();
    if (case_number() % 2)
        wait_for_sampler();
    sleep_ms((unsigned)(case_number() % 4 * 30));
    char next[24];
    snprintf(next, sizeof next, "%ld", case_number() - 1);
    if (case_number() > 0)
        REQUIRE(execl("/proc/self/exe", "stress-program", "execs", next, NULL) == 0);
    recorders_stop();
}

static void wait_for_success(pid_t child)
{
    int status;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void fork_often(void (*in_child)(void))
{
    static char *const command[] = {"true", NULL};
    open_both();
    recorders_start();
    for (long i = case_number(); i > 0; i--) {
        draw_frames(1);
        pid_t child = -1;
        if (i % 4 == 0) {
            REQUIRE(posix_spawnp(&child, command[0], NULL, NULL, command, NULL) == 0);
        } else if ((child = fork()) == 0) {
            in_child();
            _exit(0);
        }
        wait_for_success(child);
    }
    recorders_stop();
}

static void run_true(void)
{
    execle("/bin/true", "true", NULL, (char *[]){NULL});
    _exit(1);
}

/* NUMBER children that allocate nothing, which a sanitizer's allocator could not promise them. */
static void forks(void)
{
    fork_often(run_true);
}

static void draw_and_exit(void)
{
    draw_frames(2);
    gl_close(gl);
    vulkan_close(vulkan);
    exit(0);
}

/* Its children carry on with a device that no other thread of the program was using. */
static void forks_workers(void)
{
    fork_often(draw_and_exit);
}

/* Without libc: TSan takes equal numbers for one descriptor, also in different tables. */
static int open_own_file(void)
{
    return (int)syscall(SYS_openat, AT_FDCWD, "own", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

static void require_untouched(int fd)
{
    char first;
    REQUIRE(syscall(SYS_read, fd, &first, 1) == 1 && first == 'a');
    REQUIRE(syscall(SYS_lseek, fd, 0, SEEK_END) == 2 && syscall(SYS_lseek, fd, 0, SEEK_SET) == 0);
}

static void close_from(int first, int end)
{
    for (int fd = first; fd < end; fd++)
        syscall(SYS_close, fd);
}

/*
 * For NUMBER milliseconds, closes every descriptor and relies on getting the lowest numbers again,
 * for a file that nobody else may read, write or close. Now and then that takes the high ones too.
 */
static void reuses_descriptors(void)
{
    enum {
        FEW = 2,
        MANY = 600
    };
    int own = open_own_file();
    REQUIRE(syscall(SYS_write, own, "ab", 2) == 2);
    open_both();
    wait_for_sampler();
    close_from(0, MANY);

    uint64_t end_ns = monotonic_ns() + (uint64_t)case_number() * NS_PER_MS;
    for (long round = 0; monotonic_ns() < end_ns; round++) {
        int count = round % 2000 ? FEW : MANY;
        for (int fd = 0; fd < count; fd++)
            REQUIRE(open_own_file() == fd);
        if (count == MANY) {
            draw_frames(1);
            sleep_ms(5);
        }
        for (int fd = 0; fd < count; fd++)
            require_untouched(fd);
        close_from(0, count);
    }
    gl_frame(gl, "last");
    gl_close(gl);
}

/* Whoever reads its standard error sees the end of it while the program runs on. */
static void closes_standard_error(void)
{
    open_both();
    wait_for_sampler();
    syscall(SYS_close, STDERR_FILENO);
    getchar();
}

const struct named_case process_cases[] = {NAMED_CASE(exits),
                                           NAMED_CASE(exits_on_a_thread),
                                           NAMED_CASE(ends_with_its_last_thread),
                                           NAMED_CASE(execs),
                                           NAMED_CASE(forks),
                                           NAMED_CASE(forks_workers),
                                           NAMED_CASE(reuses_descriptors),
                                           NAMED_CASE(closes_standard_error),
                                           {0}};
