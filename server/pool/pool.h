/* Everything slow happens in one of these lanes. A lane has a queue and threads, which start as jobs wait;
 * in the lanes that need one, each thread keeps a worker process and drives it with blocking calls. */
#pragma once

#include <uv.h>

#include "pool/queue.h"

#define MAX_WORKERS 256
#define MAX_WARM_RENDERERS 2

void pool_start(uv_loop_t *loop);
unsigned pool_warm_renderers(void);
bool pool_admit(bool is_bulk, struct error *err); /* whether there is room in the queue for such a job */
void pool_submit(enum lane lane, struct job *job);

/* For an owner that has gone: its waiting jobs run without a worker, and must then do nothing but end. */
void pool_withdraw(const struct owner *owner);

/* Ends the workers and the threads. False, with the workers killed, if some job is still running. */
bool pool_stop(void);

/* The renderer's name, or the importer's sandbox. NULL until one has started. */
const char *pool_greeting(enum lane lane);

struct lane_load {
    const char *name;
    unsigned waiting, running, workers;
    uint64_t restarts;
};

struct lane_load pool_load(enum lane lane);
void pool_each_worker(void (*visit)(const char *role, pid_t pid, void *context), void *context);

/* Makes the renderers drop a block. Any thread. */
void pool_forget_block(uint64_t block_id);
