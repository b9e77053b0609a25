#include "workers.h"

#include <math.h>

#include "backoff.h"

struct batch_queue {
    struct batch *batch;
    batch_work_function *work;
    void *context;
    unsigned count;
    atomic_uint started;
};

bool batch_take_job(struct batch_worker *worker, unsigned *index)
{
    *index = atomic_fetch_add(&worker->queue->started, 1);
    return *index < worker->queue->count;
}

void batch_drop_jobs(struct batch_worker *worker)
{
    worker->queue->started = worker->queue->count;
}

static void work_on(struct batch_queue *queue, struct batch_connection *connection)
{
    queue->work(queue->context, &(struct batch_worker){connection, queue});
    g_clear_pointer(&connection->daemon, diorama_close);
}

/* A thread takes no job until it has a connection, so a daemon with room for fewer leaves none waiting. */
static void *work_in_thread(void *data)
{
    struct batch_queue *queue = data;
    const struct diorama_patience none = {0}, forever = {.seconds = INFINITY};
    struct diorama_error err;
    for (struct backoff backoff = {0}; queue->started < queue->count;) {
        struct batch_connection connection = {
            session_try_connect(queue->batch->requester.session, &none, &err)};
        if (connection.daemon)
            work_on(queue, &connection);
        else
            backoff_pause(&backoff, &forever, &err);
    }
    return NULL;
}

void batch_work(struct batch *batch, unsigned job_count, batch_work_function *work, void *context)
{
    struct batch_queue queue = {batch, work, context, job_count};
    GThread *threads[MAX_JOBS];
    unsigned count = 0;
    while (count + 1 < MIN(batch->jobs, job_count) &&
           (threads[count] = g_thread_try_new("batch", work_in_thread, &queue, NULL)))
        count++;
    work_on(&queue, &batch->connection);
    while (count > 0)
        g_thread_join(threads[--count]);
}
