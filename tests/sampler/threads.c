/* Scenarios about choosing threads. */
#include <semaphore.h>
#include <string.h>

#include "tests/sampler/work.h"

ON_STACK static void *run_guest(void *unused)
{
    name_thread("CPU thread");
    burn(130);
    return unused;
}

ON_STACK static void before_renaming(void)
{
    burn(70);
}

ON_STACK static void after_renaming(void)
{
    burn(160);
}

ON_STACK static void *run_mixer(void *unused)
{
    name_thread("starting");
    before_renaming();
    name_thread("Audio thread - ");
    after_renaming();
    return unused;
}

/* Two busy threads that never call the API, and appear late. */
void scenario_threads(char **arguments)
{
    (void)arguments;
    pthread_join(start_thread(run_guest, NULL), NULL);
    pthread_join(start_thread(run_mixer, NULL), NULL);
}

static sem_t jobs;

ON_STACK static void *run_worker(void *unused)
{
    name_thread("worker");
    sem_wait(&jobs);
    burn(2);
    sem_wait(&jobs);
    return unused;
}

/* COUNT threads, each of which wakes once. */
void scenario_crowd(char **arguments)
{
    long count = strtol(arguments[0], NULL, 10);
    sem_init(&jobs, 0, 0);
    for (long i = 0; i < count; i++)
        start_thread(run_worker, NULL);
    for (int frame = 0; frame < 75; frame++) {
        for (long i = 0; frame >= 25 && i < count / 50; i++)
            sem_post(&jobs);
        burn(3);
        sleep_ms(10);
        present();
    }
}

static void *draw_now_and_then(void *unused)
{
    for (;; sleep_ms(100))
        glClear(0);
    return unused;
}

ON_STACK static void after_a_pause(void)
{
    burn(30);
}

static void *work_in_bursts(void *unused)
{
    name_thread("bursts");
    burn(100);
    for (int i = 0; i < 2; i++) {
        sleep_ms(1300);
        after_a_pause();
    }
    sleep_ms(100);
    return unused;
}

/* A thread that rests for over a second at a time, while COUNT others hold rings. */
void scenario_bursts(char **arguments)
{
    for (long i = strtol(arguments[0], NULL, 10); i > 0; i--)
        pthread_detach(start_thread(draw_now_and_then, NULL));
    sleep_ms(200);
    pthread_join(start_thread(work_in_bursts, NULL), NULL);
}

/* Works for just long enough to be given a timer, once the sampler has found it. */
static void *draw_after_some_work(void *unused)
{
    for (int i = 0; i < 7; i++, sleep_ms(100)) {
        glClear(0);
        burn(i == 3 || i == 4 ? 1.1 : 0);
    }
    return draw_now_and_then(unused);
}

ON_STACK static void *draw_hard(void *unused)
{
    for (int i = 0; i < 200; i++) {
        glClear(0);
        burn(2);
    }
    return unused;
}

/* A busy thread that begins after COUNT others, which call the API but hardly run. */
void scenario_idle_callers(char **arguments)
{
    for (long i = strtol(arguments[0], NULL, 10); i > 0; i--)
        pthread_detach(start_thread(draw_after_some_work, NULL));
    sleep_ms(1000);
    pthread_join(start_thread(draw_hard, NULL), NULL);
}

static void *run_share(void *name)
{
    name_thread(name);
    /* Until the sampler has surely found it. */
    for (int i = 0; i < 10; i++) {
        glClear(0);
        burn(1);
        sleep_ms(10);
    }
    for (int i = strcmp(name, "serial") == 0 ? 120 : 30; i > 0; i--) {
        glClear(0);
        burn(5);
    }
    printf("\"%s\": %f, ", (const char *)name, running_ms());
    return NULL;
}

/* One thread alone, and then four at once that share the same amount of work. */
void scenario_shares(char **arguments)
{
    (void)arguments;
    static char names[][8] = {"first", "second", "third", "fourth"};
    pthread_t threads[COUNT_OF(names)];
    printf("{");
    pthread_join(start_thread(run_share, "serial"), NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        threads[i] = start_thread(run_share, names[i]);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        pthread_join(threads[i], NULL);
    printf("\"video\": %f}\n", running_ms());
}
