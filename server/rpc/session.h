/* One client's conversation, over any transport: requests go in, and replies come out in the same order.
 * Only the event loop may call these. */
#pragma once

#include "pool/pool.h"
#include "rpc/envelope.h"
#include "rpc/hosted_scene.h"
#include "rpc/reply.h"

#define MAX_ASSETS 2048
#define MAX_ASSET_BYTES (4 * GIB) /* for all of a connection's assets together */

/* A source of notifications, such as a stream. Embed it as a struct's first member. */
struct subscription {
    bool (*take_message)(struct subscription *self, struct reply *message); /* false if none is ready */
    void (*on_scene_switched)(struct subscription *self);
    void (*destroy)(struct subscription *self);
    uint64_t bytes;      /* of the message that it keeps ready */
    uint64_t first_turn; /* it stays silent until the session has answered this many requests */
};

/* A request's place in the order of replies. */
struct pending_reply {
    GList link;
    bool ready;
    enum array_part array_part;
    uint64_t bytes; /* as counted in the session's `reply_bytes` */
    struct reply reply;
};

struct session {
    const struct service *service;
    char *peer;      /* for the log; NULL keeps the session's failures out of it */
    bool admitted;   /* it has shown the token, or needs none */
    bool is_one_off; /* it ends with its request */
    bool is_local;   /* it is on a Unix socket, which can pass descriptors */
    struct hosted_scene *hosted;
    GHashTable *assets; /* maps a name to a struct slice */
    uint64_t asset_bytes;
    int file_socket; /* see protocol/file_socket.h; -1 if it has none */
    GQueue subscriptions;
    uint64_t stream_turn, first_stream_turn; /* for the streams' scheduler */
    struct owner owner;

    GQueue pending; /* of struct pending_reply, oldest first */
    uint64_t answered;
    uint64_t reply_bytes;  /* of those replies, with an estimate for each that is not ready */
    uint64_t unsent_bytes; /* of the replies that the transport has taken and not yet sent */
    struct reply joined;   /* the replies so far to an array of requests; it has no line outside one */
    unsigned unfinished;   /* the pending replies that are not ready */
    const struct pending_reply *barrier; /* that of the request which holds back those after it */
    void (*on_progress)(void *context);
    void *context;
};

/* `on_progress` is called when a reply may be ready, or another request may be submitted. */
struct session *session_create(const struct service *service, const char *peer,
                               void (*on_progress)(void *context), void *context);

/* Cancels what has not begun, and what is taking long. The session frees itself once none of its requests is
 * running. */
void session_abandon(struct session *session);

bool session_can_submit(const struct session *session);

/* The memory that the client holds in replies, and in those together with its assets and its scene. */
uint64_t session_output_bytes(const struct session *session);
uint64_t session_held_bytes(const struct session *session);

/* Gives the caller the next reply, if it is ready. */
bool session_take_reply(struct session *session, struct reply *reply);

/* Gives a subscription's next message, if one is ready. Call it whenever there is nothing else to send. */
bool session_take_notification(struct session *session, struct reply *reply);

static inline bool session_owes_replies(const struct session *session)
{
    return session->pending.length > 0;
}

/* Leaves the current scene for another, and takes the reference to it. */
void session_enter(struct session *session, struct hosted_scene *hosted);

/* Takes `socket`, which may be -1, and closes the last one. */
void session_set_file_socket(struct session *session, int socket);

/* Reports that a request or a subscription has moved on. It frees a session that was abandoned and is idle.
 */
void session_progressed(struct session *session);
