#include "commands/session.h"

#include "base/config.h"
#include "commands/feed.h"
#include "commands/request.h"

#define MAX_UNANSWERED 1024

const struct error NEEDS_TOKEN = {ERROR_UNAUTHORIZED,
                                  "the daemon needs its token first: call auth, or set DIORAMA_TOKEN"};

struct session *session_create(const char *peer, void (*on_progress)(void *context), void *context)
{
    struct session *session = g_new0(struct session, 1);
    session->assets = named_slices_create();
    session->peer = g_strdup(peer);
    session->admitted = !config.token;
    session->on_progress = on_progress;
    session->context = context;
    session_enter(session, room_create_private());
    return session;
}

void session_enter(struct session *session, struct room *room)
{
    if (session->room) {
        session->room->connections--;
        room_unref(session->room);
    }
    session->room = room;
    if (room)
        room->connections++;
    for (GList *each = session->streams.head; each; each = each->next)
        stream_tune(each->data);
}

void session_progressed(struct session *session)
{
    if (!session->owner.has_gone) {
        session->on_progress(session->context);
    } else if (session->unfinished == 0) {
        for (GList *link; (link = g_queue_pop_head_link(&session->requests));)
            request_free(link->data);
        g_hash_table_unref(session->assets);
        g_free(session->peer);
        g_free(session);
    }
}

void session_abandon(struct session *session)
{
    session->owner.has_gone = true;
    if (session->unfinished > 0)
        pool_withdraw(&session->owner);
    g_queue_clear_full(&session->streams, stream_free);
    session_enter(session, NULL);
    session_progressed(session);
}

/* Enough at once to keep every importer and renderer busy, and no more, since each holds memory. */
bool session_can_submit(const struct session *session)
{
    return !session->holder && session->unfinished < 2 * (unsigned)config.workers + 2 &&
           session->requests.length < MAX_UNANSWERED;
}

void session_submit(struct session *session, struct envelope *envelope, struct blob *attachment)
{
    if (!session->admitted && g_strcmp0(envelope->method, "auth") != 0)
        envelope_refuse(envelope, &NEEDS_TOKEN);
    struct request *request = request_create(session, envelope, attachment);
    g_queue_push_tail_link(&session->requests, &request->link);
    request_advance(request);
}

bool session_take_reply(struct session *session, struct reply *reply)
{
    for (struct request *first; (first = g_queue_peek_head(&session->requests)) && first->finished;) {
        g_queue_pop_head_link(&session->requests);
        session->answered++;
        *reply = first->reply;
        first->reply = (struct reply){0};
        request_free(first);
        if (reply->line)
            return true;
        reply_clear(reply); /* a notification's raw bytes */
    }
    return false;
}

/* The stream that is served goes to the back, so that a fast one cannot starve the rest. */
bool session_take_frame(struct session *session, struct reply *reply)
{
    for (GList *each = session->streams.head; each; each = each->next) {
        struct stream *stream = each->data;
        if (session->answered >= stream->first_turn && stream_take_frame(stream, reply)) {
            g_queue_unlink(&session->streams, each);
            g_queue_push_tail_link(&session->streams, each);
            return true;
        }
    }
    return false;
}
