/* Whose job is next. Jobs that someone is watching for go ahead of bulk ones, a few at a time. Among their
 * like, whoever has the fewest running goes first, and then whoever has waited the most turns. */
#pragma once

#include <stdatomic.h>

#include "pool/process.h"

#define MAX_OVERTAKES 4

enum lane {
    LANE_COMPUTE,
    LANE_STORE, /* for edits that wait for the disk */
    LANE_IMPORT,
    LANE_RENDER,
    LANE_SHADER, /* renderers for users' shaders */
    LANE_COUNT,
};

static inline bool lane_has_workers(enum lane lane)
{
    return lane >= LANE_IMPORT;
}

/* A client, usually. Start from {0}. */
struct owner {
    unsigned running[LANE_COUNT];
    uint64_t last_turn[LANE_COUNT];
    atomic_bool has_gone; /* its workers' jobs are then cut short */
};

struct job {
    void (*work)(struct job *job, struct process *worker); /* on a lane's thread */
    void (*done)(struct job *job);                         /* then on the loop */
    struct owner *owner;
    const void *affinity; /* a job prefers the worker whose last job had the same */
    bool is_bulk;
    GList link;
};

struct queue {
    enum lane lane;
    unsigned owner_share; /* the most that one may have running */
    GQueue waiting[2];    /* by is_bulk */
    unsigned overtakes;
    uint64_t turn;
};

void queue_add(struct queue *queue, struct job *job);
void queue_move(struct queue *from, struct queue *to, const struct owner *owner); /* its waiting jobs */
struct job *queue_next(const struct queue *queue);                                /* NULL if none may start */
void queue_start(struct queue *queue, struct job *job);
void queue_finish(const struct queue *queue, const struct job *job);

static inline unsigned queue_length(const struct queue *queue)
{
    return queue->waiting[false].length + queue->waiting[true].length;
}
