/* Scenarios about choosing threads. */
#include <semaphore.h>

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
