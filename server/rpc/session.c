#include "rpc/session.h"

#include <unistd.h>

#include "base/config.h"

#define MAX_UNANSWERED 1024
#define REPLY_BYTES_PER_WORKER (32 * MIB)

struct session *session_create(const struct service *service, const char *peer,
                               void (*on_progress)(void *context), void *context)
{
    struct session *session = g_new0(struct session, 1);
    session->service = service;
    session->assets = named_slices_create();
    session->file_socket = -1;
    session->peer = g_strdup(peer);
    session->admitted = !config.token;
    session->on_progress = on_progress;
    session->context = context;
    session_enter(session, hosted_scene_create_private());
    return session;
}

void session_enter(struct session *session, struct hosted_scene *hosted)
{
    if (session->hosted) {
        session->hosted->connections--;
        hosted_scene_unref(session->hosted);
    }
    session->hosted = hosted;
    if (hosted)
        hosted->connections++;
    for (GList *each = session->subscriptions.head; each; each = each->next) {
        struct subscription *subscription = each->data;
        subscription->on_scene_switched(subscription);
    }
}

void session_set_file_socket(struct session *session, int socket)
{
    if (session->file_socket >= 0)
        close(session->file_socket);
    session->file_socket = socket;
}

static struct reply pop_reply(struct session *session)
{
    g_autofree struct pending_reply *first = g_queue_pop_head_link(&session->pending)->data;
    session->answered++;
    session->reply_bytes -= first->bytes;
    return first->reply;
}

void session_progressed(struct session *session)
{
    if (!session->owner.has_gone) {
        session->on_progress(session->context);
    } else if (session->unfinished == 0) {
        while (session_owes_replies(session)) {
            struct reply unsent = pop_reply(session);
            reply_clear(&unsent);
        }
        reply_clear(&session->joined);
        g_hash_table_unref(session->assets);
        session_set_file_socket(session, -1);
        g_free(session->peer);
        g_free(session);
    }
}

void session_abandon(struct session *session)
{
    session->owner.has_gone = true;
    if (session->unfinished > 0)
        pool_withdraw(&session->owner);
    for (struct subscription *subscription; (subscription = g_queue_pop_head(&session->subscriptions));)
        subscription->destroy(subscription);
    session_enter(session, NULL);
    session_progressed(session);
}

/* Enough requests run at once to keep every worker busy, and no more, since each holds memory. The same goes
 * for their replies, so a client that does not read them soon gets no more. */
bool session_can_submit(const struct session *session)
{
    uint64_t window =
        MIN((uint64_t)config.workers * REPLY_BYTES_PER_WORKER, (uint64_t)config.max_memory * MIB / 8);
    return !session->barrier && session->unfinished < 2 * (unsigned)config.workers + 2 &&
           session->pending.length < MAX_UNANSWERED && session->reply_bytes + session->unsent_bytes < window;
}

uint64_t session_output_bytes(const struct session *session)
{
    uint64_t bytes = session->unsent_bytes + (session->joined.line ? session->joined.line->len : 0);
    for (const GList *each = session->subscriptions.head; each; each = each->next)
        bytes += ((const struct subscription *)each->data)->bytes;
    return bytes;
}

uint64_t session_held_bytes(const struct session *session)
{
    return session_output_bytes(session) + session->asset_bytes +
           (session->hosted ? session->hosted->bytes : 0);
}

/* Moves the reply into the array's. After the last, it gives the whole array in its place, if that has
 * anything. */
static void join_reply(struct session *session, struct reply *reply, bool is_last)
{
    struct reply *joined = &session->joined;
    GString *line = joined->line = joined->line ? joined->line : g_string_new(NULL);
    if (reply->line)
        g_string_append_len(g_string_append_c(line, line->len ? ',' : '['), reply->line->str,
                            (gssize)reply->line->len - 1);
    joined->overdraft += reply->overdraft;
    reply->overdraft = 0;
    reply_clear(reply);
    if (is_last && line->len > 0) {
        g_string_append(line, "]\n");
        *reply = *joined;
        *joined = (struct reply){0};
    } else if (is_last) {
        reply_clear(joined);
    }
}

bool session_take_reply(struct session *session, struct reply *reply)
{
    for (struct pending_reply *first; (first = g_queue_peek_head(&session->pending)) && first->ready;) {
        enum array_part part = first->array_part;
        *reply = pop_reply(session);
        if (part != NOT_IN_ARRAY)
            join_reply(session, reply, part == LAST_IN_ARRAY);
        if (reply->line)
            return true;
        reply_clear(reply); /* a notification gets no line, but may have produced raw bytes */
    }
    return false;
}

/* The subscription that is served goes to the back, so that a fast one cannot starve the rest. */
bool session_take_notification(struct session *session, struct reply *reply)
{
    /* A stream that an array started says nothing before that array's reply. */
    for (GList *each = session->joined.line ? NULL : session->subscriptions.head; each; each = each->next) {
        struct subscription *subscription = each->data;
        if (session->answered >= subscription->first_turn &&
            subscription->take_message(subscription, reply)) {
            g_queue_unlink(&session->subscriptions, each);
            g_queue_push_tail_link(&session->subscriptions, each);
            return true;
        }
    }
    return false;
}
