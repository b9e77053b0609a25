#include "stream/stream.h"

#define MAX_STREAMS 16

const struct field STREAM_FIELDS[] = {
    STREAM_NAME_FIELD,
    {PARAM(stream_params, max_fps), "The most frames to send in a second.", .fallback = "30", .least = 0.01,
     .most = 1000},
    GROUP(stream_params, frame, FRAME_FIELDS),
    SHARED_MEMORY_FIELD(stream_params),
    {0},
};

static bool take_message(struct subscription *self, struct reply *message)
{
    return stream_take_frame((struct stream *)self, message);
}

static void on_scene_switched(struct subscription *self)
{
    stream_attach((struct stream *)self);
}

static void destroy(struct subscription *self)
{
    struct stream *stream = (struct stream *)self;
    stream_detach(stream);
    arena_clear(&stream->arena);
    g_free(stream);
}

struct stream *stream_of(struct subscription *subscription)
{
    return subscription->destroy == destroy ? (struct stream *)subscription : NULL;
}

struct stream *stream_find(const struct session *session, const char *name)
{
    for (const GList *each = session->subscriptions.head; each; each = each->next) {
        struct stream *stream = stream_of(each->data);
        if (stream && g_str_equal(stream->params->name.value, name))
            return stream;
    }
    return NULL;
}

static bool check_frame(const struct frame_params *params, struct error *err)
{
    struct frame_options options;
    bool valid = frame_options_from(&options, params, err);
    frame_options_clear(&options);
    return valid;
}

bool stream_put(struct session *session, const struct stream_params *params, struct error *err)
{
    struct stream *stream = stream_find(session, params->name.value);
    if (!stream && session->subscriptions.length == MAX_STREAMS)
        return error_set(err, ERROR_LIMIT, "a connection is limited to %d streams", MAX_STREAMS);
    if (!check_frame(&params->frame, err))
        return false;
    if (!stream) {
        stream = g_new(struct stream, 1);
        *stream = (struct stream){{take_message, on_scene_switched, destroy}, session};
        g_queue_push_tail(&session->subscriptions, stream);
    }
    struct arena old = stream->arena; /* `params` may borrow from it */
    stream->arena = (struct arena){0};
    stream->params = params_copy(&stream->arena, STREAM_FIELDS, params, sizeof *params);
    arena_clear(&old);
    stream->due = 0;
    stream->is_waiting = false; /* so that the next request for a frame wakes the source */
    stream->subscription.first_turn = session->answered + session->pending.length;
    stream_attach(stream);
    return true;
}

void stream_remove(struct stream *stream)
{
    g_queue_remove(&stream->session->subscriptions, stream);
    destroy(&stream->subscription);
}
