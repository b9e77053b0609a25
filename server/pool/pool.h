/* The thread pool, which runs everything slow. Each lane has a queue and threads, which start on demand.
 * In the import and render lanes, each thread owns a worker process and drives it with blocking calls. */
#pragma once

#include <uv.h>

#include "pool/queue.h"

#define MAX_WORKERS 256
#define MAX_WARM_RENDERERS 2

void pool_start(uv_loop_t *loop);
unsigned pool_warm_renderers(void);
bool pool_admit(bool is_bulk, struct error *err); /* fails if the queue for such jobs is full */
void pool_submit(enum lane lane, struct job *job);

/* These two are for a job that is running on `worker`. The first starts another job at once on an idle worker
 * of the same lane, or returns false. The second says whether any job waits for that lane. */
bool pool_start_beside(const struct process *worker, struct job *job);
bool pool_is_wanted(const struct process *worker);

/* Cancels the waiting jobs of an owner that has gone. They run without a worker, and must return at once. */
void pool_withdraw(const struct owner *owner);

/* Stops the workers and the threads. If a job is still running, it kills the workers and returns false. */
bool pool_stop(void);

/* Returns the renderer's name or the importer's sandbox, or NULL until a worker of that lane has started. */
const char *pool_greeting(enum lane lane);

struct lane_load {
    const char *name;
    unsigned waiting, running, workers;
    uint64_t restarts;
};

struct lane_load pool_load(enum lane lane);
void pool_each_worker(void (*visit)(const char *role, pid_t pid, void *context), void *context);

/* The renderers' caches get the memory that is left over. This makes idle ones drop theirs if there is too
 * little, as a busy one does after its job. */
void pool_check_caches(void);
uint64_t pool_cached_bytes(void);

/* Makes the renderers drop a model block. Any thread may call it. */
void pool_forget_block(uint64_t block_id);
