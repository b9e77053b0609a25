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
};

uint32_t parallel_thread_count(void)
{
    static atomic_int cores;
    if (!cores)
        cores = usable_cores();
    return (uint32_t)MIN(cores, MAX_THREADS);
}

static void *run_tasks(void *data)
{
    struct work *work = data;
    uint32_t thread = work->next_thread++;
    for (uint32_t task; (task = work->next_task++) < work->count;)
        work->run(work->data, task, thread);
    return NULL;
}

void parallel_for(uint32_t count, void (*run)(void *data, uint32_t task, uint32_t thread), void *data)
{
    struct work work = {run, data, count};
    pthread_t threads[MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    uint32_t started = 0, wanted = MIN(count, parallel_thread_count());
    while (started + 1 < wanted && pthread_create(&threads[started], &attributes, run_tasks, &work) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    run_tasks(&work);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
