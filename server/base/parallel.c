#include "base/parallel.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

#include "protocol/cores.h"
#include "protocol/limits.h"

#define MAX_THREADS 32
#define STACK_BYTES MIB /* Stacks count towards the worker's memory limit. */

struct work {
    void (*run)(void *data, uint32_t task, uint32_t thread);
    void *data;
    uint32_t count;
    atomic_uint next_task, next_thread;
    uint32_t places, helpers; /* how many more threads may join in, and how many are at work */
};

/* Helpers wait here between calls. The caller waits only for those that have joined in, so a helper that
 * finds no free core costs nothing. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    struct work *work;
    uint32_t size;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

uint32_t parallel_thread_count(void)
{
    static atomic_int cores;
    if (!cores)
        cores = usable_cores();
    return (uint32_t)MIN(cores, MAX_THREADS);
}

static void run_tasks(struct work *work)
{
    uint32_t thread = work->next_thread++;
    for (uint32_t task; (task = work->next_task++) < work->count;)
        work->run(work->data, task, thread);
}

static G_GNUC_NORETURN void *help(G_GNUC_UNUSED void *data)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (!pool.work || pool.work->places == 0)
            pthread_cond_wait(&pool.posted, &pool.lock);
        struct work *work = pool.work;
        work->places--;
        work->helpers++;
        pthread_mutex_unlock(&pool.lock);
        run_tasks(work);
        pthread_mutex_lock(&pool.lock);
        if (--work->helpers == 0)
            pthread_cond_broadcast(&pool.finished);
    }
}

static void grow_pool(uint32_t size)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    for (pthread_t thread; pool.size < size && pthread_create(&thread, &attributes, help, NULL) == 0;)
        pool.size++;
    pthread_attr_destroy(&attributes);
}

static void post(struct work *work)
{
    uint32_t wanted = work->places;
    pthread_mutex_lock(&pool.lock);
    grow_pool(wanted);
    pool.work = work;
    pthread_mutex_unlock(&pool.lock);
    while (wanted-- > 0)
        pthread_cond_signal(&pool.posted);
}

static void withdraw(const struct work *work)
{
    pthread_mutex_lock(&pool.lock);
    if (pool.work == work)
        pool.work = NULL;
    while (work->helpers > 0)
        pthread_cond_wait(&pool.finished, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void parallel_for(uint32_t count, void (*run)(void *data, uint32_t task, uint32_t thread), void *data)
{
    struct work work = {run, data, count, .places = CLAMP(count, 1, parallel_thread_count()) - 1};
    post(&work);
    run_tasks(&work);
    withdraw(&work);
}
