/* A worker process, which one pool thread owns and drives with blocking calls. */
#pragma once

#include <stdatomic.h>

#include "base/blob.h"
#include "base/message.h"

struct process_kind {
    const char *program, *noun, *timeout_flag;
    const char *argument; /* may be NULL */
    char **environment;
    int memory;     /* MiB */
    double timeout; /* seconds for one job */
    bool single_use;
    struct process_kind *fork_server; /* if this is not NULL, a process of that kind starts the workers */
    char *_Atomic greeting;           /* the text of the first READY; NULL until then */
};

struct process {
    struct process_kind *kind;
    _Atomic pid_t pid; /* 0 while there is none */
    int channel;
    struct process *fork_server; /* NULL until it is needed */
    GHashTable *held;            /* the ids of the blocks that it was sent */
    gint64 deadline;
    const atomic_bool *job_cancelled; /* may be NULL */
    uint32_t samples;                 /* of the frame that is being drawn, or 0 */
    bool is_stopping;                 /* that frame has been cancelled */
    _Atomic uint64_t deaths;          /* workers that died, or were killed for taking too long */
    _Atomic uint64_t cached_bytes;    /* what a renderer keeps between jobs; 0 while there is no process */
    atomic_bool killed;               /* set at shutdown: its death is not logged, and it is not replaced */
};

/* A worker's answer to a job. Start from {0}, and free it with answer_clear. */
struct answer {
    struct message done;
    struct blob *blob;
    GPtrArray *warnings, *missing, *models; /* of strings */
};

/* Starts the worker, unless it is already running. */
bool process_start(struct process *process, struct error *err);
void process_stop(struct process *process);

/* Collects a worker that has died, describes the cause in `err`, and logs it. */
void process_reap(struct process *process, struct error *err);

/* Kills the worker in the middle of its job. Another thread calls it as the daemon shuts down. */
void process_kill(struct process *process);

/* `blob` may be NULL. Returns false if the worker has gone or is past its deadline. */
bool process_send(struct process *process, const struct message *message, const struct blob *blob);

/* Reads the channel of an idle worker, once it is readable. Returns false if the worker has died, or has sent
 * anything but the size of its caches. */
bool process_read_report(struct process *process);

/* Makes a renderer return all of its `cached_bytes` to the system, and waits until it has. One that does not
 * is stopped. Only the owning thread may call this, between jobs. */
void process_drop_caches(struct process *process);

/* Sends a job by calling `send_job`, and waits for the answer. After a crash it retries once, on a new
 * worker. */
bool process_run(struct process *process, bool (*send_job)(struct process *process, const void *job),
                 const void *job, struct answer *answer, struct error *err);

void answer_clear(struct answer *answer);
