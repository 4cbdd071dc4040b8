/* Marks zones without any graphics API. Prints "= NAME MS" for the times that it measures itself.
 */
#include <dlfcn.h>
#include <drawprof.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "tests/runtime/zones/stopwatch.h"
#include "tests/support/cases.h"

static const char *argument;

static void work(const char *name, double ms)
{
    DRAWPROF_ZONE(name);
    printf("= %s %f\n", name, spin_ms(ms));
}

static void tree(void)
{
    drawprof_frame_mark();
    for (int frame = 1; frame <= 10; frame++) {
        {
            DRAWPROF_ZONE("frame");
            printf("= frame %f\n", spin_ms(2));
            work("physics", frame);
            if (frame % 2)
                work("sound", 1);
        }
        drawprof_frame_mark();
    }
}

static void one_long_zone(void)
{
    drawprof_frame_mark();
    DRAWPROF_ZONE("main");
    for (int frame = 0; frame < 20; frame++) {
        printf("= main %f\n", spin_ms(2));
        drawprof_frame_mark();
    }
}

static void *work_often(void *unused)
{
    for (int i = 0; i < 20000; i++) {
        DRAWPROF_ZONE("job");
        DRAWPROF_ZONE("step");
    }
    return unused;
}

static void threads(void)
{
    for (int round = 0; round < 20; round++) {
        pthread_t workers[4];
        for (size_t i = 0; i < COUNT_OF(workers); i++)
            pthread_create(&workers[i], NULL, work_often, NULL);
        for (size_t i = 0; i < COUNT_OF(workers); i++) {
            drawprof_frame_mark();
            pthread_join(workers[i], NULL);
        }
    }
}

static void names(void)
{
    char name[300];
    for (int i = 0; i < 6; i++) {
        snprintf(name, sizeof name, "level %d", i % 3);
        DRAWPROF_ZONE(name);
    }
    memset(name, 'x', sizeof name - 1);
    name[sizeof name - 1] = '\0';
    const char *odd_names[] = {name, name, NULL, "", "\033[2J\"\xff"};
    for (size_t i = 0; i < COUNT_OF(odd_names); i++)
        drawprof_zone_end(drawprof_zone_begin(odd_names[i]));
}

static void endless_names(void)
{
    for (int i = 0; i < 10000; i++) {
        char name[32];
        snprintf(name, sizeof name, "item %d", i);
        DRAWPROF_ZONE("list");
        DRAWPROF_ZONE(name);
    }
}

static void descend(int depth, const char *name, const char *next_name)
{
    DRAWPROF_ZONE(name);
    if (depth > 1)
        descend(depth - 1, next_name, name);
    else
        printf("= bottom %f\n", spin_ms(10));
}

static void recursion(void)
{
    descend(5000, "a", argument);
    work("after", 5);
}

static void *end_elsewhere(void *zone)
{
    DRAWPROF_ZONE("other");
    drawprof_zone_end(*(drawprof_zone *)zone);
    return NULL;
}

static void unbalanced(void)
{
    for (int i = 0; i < 5; i++) {
        drawprof_zone outer = drawprof_zone_begin("outer");
        drawprof_zone inner = drawprof_zone_begin("inner");
        if (strcmp(argument, "missing_end") != 0)
            drawprof_zone_end(inner);
        if (strcmp(argument, "double_end") == 0) {
            DRAWPROF_ZONE("next");
            drawprof_zone_end(inner);
        }
        pthread_t other;
        if (strcmp(argument, "other_thread") == 0 &&
            pthread_create(&other, NULL, end_elsewhere, &outer) == 0)
            pthread_join(other, NULL);
        printf("= outer %f\n", spin_ms(2));
        drawprof_zone_end(outer);
        work("after", 2);
    }
}

static void leak(void)
{
    for (long frame = strtol(argument, NULL, 10); frame > 0; frame--) {
        drawprof_zone_begin("frame");
        work("physics", 0.1);
        drawprof_frame_mark();
    }
}

static void forks(void)
{
    DRAWPROF_ZONE("parent");
    pid_t child = fork();
    if (child == 0) {
        DRAWPROF_ZONE("child");
        drawprof_frame_mark();
        return;
    }
    int status;
    if (waitpid(child, &status, 0) != child || status != 0)
        exit(1);
}

static void keeps_errno(void)
{
    errno = EDOM;
    drawprof_zone zone = drawprof_zone_begin("first");
    drawprof_frame_mark();
    drawprof_zone_end(zone);
    drawprof_zone_end(zone);
    printf("= kept %d\n= present %d\n", errno == EDOM, drawprof_is_present());
}

static void plugin(void)
{
    DRAWPROF_ZONE("host");
    for (int i = 0; i < 2; i++) {
        void *library = dlopen(argument, RTLD_NOW | RTLD_LOCAL);
        ((void (*)(void))dlsym(library, "plugin_run"))();
        dlclose(library);
    }
}

int main(int argc, char **argv)
{
    static const struct named_case cases[] = {
        NAMED_CASE(tree),        NAMED_CASE(one_long_zone), NAMED_CASE(threads),
        NAMED_CASE(names),       NAMED_CASE(endless_names), NAMED_CASE(recursion),
        NAMED_CASE(unbalanced),  NAMED_CASE(leak),          NAMED_CASE(forks),
        NAMED_CASE(keeps_errno), NAMED_CASE(plugin),        {0}};
    argument = argv[argc - 1];
    return named_case_run(cases, argv[1]) ? 0 : 2;
}
