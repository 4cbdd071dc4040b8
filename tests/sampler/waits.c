/* Scenarios about when threads wait, and for whom. Times are printed in µs. */
#include <sched.h>
#include <semaphore.h>
#include <unistd.h>

#include "tests/sampler/work.h"

static double wall_us(void)
{
    return wall_ms() * 1000;
}

static void print_spans(const char *name, double (*spans)[2], size_t count)
{
    printf("\"%s\": [", name);
    for (size_t i = 0; i < count; i++)
        printf("%s[%f, %f]", i ? ", " : "", spans[i][0], spans[i][1]);
    printf("], ");
}

/* Frames with a sleep that is shorter than the sampler's period. */
void scenario_naps(char **arguments)
{
    (void)arguments;
    double naps[50][2], presents[COUNT_OF(naps)][2];
    sleep_ms(100);
    for (size_t i = 0; i < COUNT_OF(naps); i++) {
        naps[i][0] = wall_us();
        sleep_ms(0.6);
        naps[i][1] = wall_us();
        burn(10);
        presents[i][0] = wall_us();
        present();
        presents[i][1] = wall_us();
    }
    printf("{");
    print_spans("naps", naps, COUNT_OF(naps));
    print_spans("presents", presents, COUNT_OF(presents));
    printf("\"video\": %d}\n", gettid());
}

static pid_t other_tid;
static double other_end_us;

static void *compete(void *unused)
{
    other_tid = gettid();
    glClear(0);
    burn(300);
    other_end_us = wall_us();
    return unused;
}

/* Two threads that never block share one core, and then one of them ends. */
void scenario_one_core(char **arguments)
{
    (void)arguments;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    CHECK(sched_setaffinity(0, sizeof cores, &cores) == 0);
    sleep_ms(100);
    pthread_t other = start_thread(compete, NULL);
    double start_us = wall_us(), ran_ms = burn(300), end_us = wall_us();
    pthread_join(other, NULL);
    sleep_ms(300);
    printf("{\"video\": %d, \"span\": [%f, %f], \"ran\": %f, \"other\": %d, \"other_end\": %f}\n",
           gettid(), start_us, end_us, ran_ms * 1000, other_tid, other_end_us);
}

static sem_t ping, pong;

static void *answer(void *unused)
{
    glClear(0);
    for (;;) {
        sem_wait(&ping);
        sem_post(&pong);
    }
    return unused;
}

/* Two threads wake each other as fast as they can, with one long sleep in the middle. */
void scenario_ping_pong(char **arguments)
{
    (void)arguments;
    double sleeps[2][2];
    sem_init(&ping, 0, 0);
    sem_init(&pong, 0, 0);
    pthread_detach(start_thread(answer, NULL));
    sleep_ms(100);
    for (size_t i = 0; i < COUNT_OF(sleeps); i++) {
        for (int round = 0; round < 20000; round++) {
            sem_post(&ping);
            sem_wait(&pong);
        }
        sleeps[i][0] = wall_us();
        sleep_ms(100);
        sleeps[i][1] = wall_us();
    }
    printf("{");
    print_spans("sleeps", sleeps, COUNT_OF(sleeps));
    printf("\"video\": %d}\n", gettid());
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void *hold_mutex(void *unused)
{
    other_tid = gettid();
    pthread_mutex_lock(&mutex);
    sleep_ms(100);
    sem_post(&pong);
    sleep_ms(300);
    pthread_mutex_unlock(&mutex);
    sleep_ms(100);
    return unused;
}

/* The video thread waits for a semaphore, a mutex and a thread's end. */
void scenario_mutex(char **arguments)
{
    (void)arguments;
    sem_init(&pong, 0, 0);
    pthread_t holder = start_thread(hold_mutex, NULL);
    sem_wait(&pong);
    double start_us = wall_us();
    pthread_mutex_lock(&mutex);
    double end_us = wall_us();
    pthread_join(holder, NULL);
    printf("{\"video\": %d, \"holder\": %d, \"span\": [%f, %f]}\n", gettid(), other_tid, start_us,
           end_us);
}
