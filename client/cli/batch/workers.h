/* Threads that each have a connection, and take the next of some numbered jobs whenever they are free. */
#pragma once

#include "batch.h"

struct batch_worker {
    struct batch_connection *connection;
    struct batch_queue *queue;
};

typedef void batch_work_function(void *context, struct batch_worker *worker);

/* Calls `work` on up to the batch's `jobs` threads, of which the caller's is one, and waits for them. `work`
 * takes jobs until none is left. The batch's connection is closed afterwards. */
void batch_work(struct batch *batch, unsigned job_count, batch_work_function *work, void *context);

bool batch_take_job(struct batch_worker *worker, unsigned *index);

/* Leaves the jobs that have not started undone. */
void batch_drop_jobs(struct batch_worker *worker);
