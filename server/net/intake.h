/* The wire's framing: turns a connection's bytes into lines and their raw bytes, and submits them to its
 * session. On the loop only. */
#pragma once

#include "commands/session.h"
#include "net/inbox.h"

enum intake_state {
    AT_LINE,
    PARSING, /* on a thread, which reads the inbox */
    AT_BYTES,
    RECEIVING, /* on a thread, which reads the socket */
    FINISHED,  /* no more requests will be taken */
};

/* Start from {0}, and set the first group. */
struct intake {
    struct job job;
    struct session *session;
    int socket;                       /* where raw bytes can be read as they are, or -1 */
    void (*on_return)(void *context); /* from a thread */
    void *context;

    struct inbox inbox; /* for the connection to fill */
    bool ended;         /* no more bytes will come */
    bool cut_short;     /* because the daemon is stopping */

    enum intake_state state;
    bool has_begun;
    size_t line_size;
    struct envelope envelope;
    struct blob_writer attachment;
    uint64_t bytes_due;
    int lent_socket;
    struct owner owner;
};

static inline bool intake_is_ready(const struct intake *intake)
{
    return (intake->state == AT_LINE || intake->state == AT_BYTES) && session_can_submit(intake->session);
}

static inline bool intake_is_away(const struct intake *intake)
{
    return intake->state == PARSING || intake->state == RECEIVING;
}

static inline bool intake_is_midway(const struct intake *intake)
{
    return intake->state == AT_BYTES || inbox_size(&intake->inbox) > 0;
}

/* These two need it to be ready. */
bool intake_step(struct intake *intake);                             /* false if it lacks input */
void intake_give_up(struct intake *intake, const struct error *err); /* answers with that, and finishes */

void intake_clear(struct intake *intake); /* not while it is away */
