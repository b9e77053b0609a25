/* Everything slow happens in one of these lanes. A lane has a queue and threads, which start as jobs wait;
 * in the lanes that need one, each thread keeps a worker process and drives it with blocking calls. */
#pragma once

#include <uv.h>

#include "pool/process.h"

#define MAX_WORKERS 256
#define MAX_WARM_RENDERERS 2

enum lane {
    LANE_COMPUTE,
    LANE_STORE /* for edits that wait for the disk */,
    LANE_IMPORT,
    LANE_RENDER,
    LANE_SHADER /* renderers for users' shaders */,
    LANE_COUNT
};

static inline bool lane_has_workers(enum lane lane)
{
    return lane >= LANE_IMPORT;
}

/* Whoever has the fewest jobs running goes first, and then whoever was served longest ago, so no client can
 * crowd out another. Start from {0}. */
struct owner {
    unsigned running[LANE_COUNT];
    gint64 served[LANE_COUNT];
    atomic_bool has_gone; /* its workers' jobs are then cut short */
};

struct job {
    void (*work)(struct job *job, struct process *worker); /* on a lane's thread */
    void (*done)(struct job *job);                         /* then on the loop */
    struct owner *owner;
    const void *affinity; /* a job prefers the worker whose last job had the same */
    bool is_bulk;         /* the others go first, unless it has waited long */
    gint64 queued;
    GList link;
};

void pool_start(uv_loop_t *loop);
unsigned pool_warm_renderers(void);
bool pool_admit(bool is_bulk, struct error *err); /* whether there is room in the queue for such a job */
void pool_submit(enum lane lane, struct job *job);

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
