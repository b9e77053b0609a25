/* One client's conversation, whatever carries it: requests go in, and replies come out in the same order.
 * On the loop only. */
#pragma once

#include "commands/envelope.h"
#include "commands/reply.h"
#include "commands/room.h"
#include "pool/pool.h"

#define MAX_ASSETS 2048
#define MAX_ASSET_BYTES (4 * GIB) /* of one connection together */

extern const struct error NEEDS_TOKEN;

struct session {
    char *peer;      /* for the log; NULL to keep its failures out of it */
    bool admitted;   /* it has shown the token, or needs none */
    bool is_one_off; /* it ends with its request */
    struct room *room;
    GHashTable *assets; /* name to struct slice */
    GQueue streams;
    struct owner owner;

    GQueue requests; /* not yet answered, oldest first */
    uint64_t answered;
    unsigned unfinished;          /* of those */
    const struct request *holder; /* the request that holds back those after it */
    void (*on_progress)(void *context);
    void *context;
};

/* `on_progress` is called when a reply may be ready, or another request may be submitted. */
struct session *session_create(const char *peer, void (*on_progress)(void *context), void *context);

/* Cancels what has not begun, and what is taking long. The session frees itself once nothing of it is
 * running. */
void session_abandon(struct session *session);

bool session_can_submit(const struct session *session);

/* Takes what `envelope` holds, and `attachment`, which may be NULL. */
void session_submit(struct session *session, struct envelope *envelope, struct blob *attachment);

/* Gives the caller the next reply, if it is ready. */
bool session_take_reply(struct session *session, struct reply *reply);

/* Gives a stream's next frame, if one is ready. Call it whenever there is nothing else left to send. */
bool session_take_frame(struct session *session, struct reply *reply);

static inline bool session_owes_replies(const struct session *session)
{
    return session->requests.length > 0;
}

/* Takes the reference. */
void session_enter(struct session *session, struct room *room);

/* For request.c: one of the session's requests has moved on. It may free the session. */
void session_progressed(struct session *session);
