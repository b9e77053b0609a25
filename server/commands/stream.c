#include "commands/feed.h"

#define MAX_STREAMS 16

static struct stream *find_stream(const struct call *call)
{
    const char *name = json_get_string(call->params, "name");
    for (const GList *each = call->session->streams.head; each; each = each->next)
        if (g_str_equal(((struct stream *)each->data)->name, name))
            return each->data;
    return NULL;
}

static bool refuse_unknown(const struct call *call, struct error *err)
{
    return error_set(err, ERROR_NOT_FOUND, "this connection has no stream named '%s'",
                     json_get_string(call->params, "name"));
}

static bool check_view(const cJSON *params, struct error *err)
{
    struct frame_options options;
    bool valid = frame_options_from(&options, params, err);
    frame_options_clear(&options);
    return valid;
}

/* Takes `params`. */
static void retune(const struct call *call, struct stream *stream, cJSON *params)
{
    cJSON_Delete(stream->params);
    stream->params = params;
    stream->due = 0;
    stream->hungry = false; /* so that its next asking wakes the feed */
    stream->first_turn = call->session->answered + call->session->requests.length;
    stream_tune(stream);
    cJSON_AddStringToObject(call->result, "stream", stream->name);
}

static bool start_stream(struct call *call, struct error *err)
{
    if (call->session->is_one_off)
        return error_set(err, ERROR_INVALID_REQUEST,
                         "a stream needs a connection that stays open, such as /ws");
    struct stream *stream = find_stream(call);
    if (!stream && call->session->streams.length == MAX_STREAMS)
        return error_set(err, ERROR_LIMIT, "a connection is limited to %d streams", MAX_STREAMS);
    if (!check_view(call->params, err))
        return false;
    if (!stream) {
        stream = g_memdup2(&(struct stream){call->session, g_strdup(json_get_string(call->params, "name"))},
                           sizeof *stream);
        g_queue_push_tail(&call->session->streams, stream);
    }
    retune(call, stream, cJSON_Duplicate(call->params, true));
    return true;
}

static bool set_stream(struct call *call, struct error *err)
{
    struct stream *stream = find_stream(call);
    if (!stream)
        return refuse_unknown(call, err);
    g_autoptr(cJSON) params = cJSON_Duplicate(stream->params, true);
    for (const cJSON *change = call->params->child; change; change = change->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(params, change->string);
        json_add(params, change->string, cJSON_Duplicate(change, true));
    }
    if (!schema_check(STREAM_METHODS->params, params, call->blobs, err) || !check_view(params, err))
        return false;
    retune(call, stream, g_steal_pointer(&params));
    return true;
}

static bool list_streams(struct call *call, G_GNUC_UNUSED struct error *err)
{
    cJSON *list = cJSON_AddArrayToObject(call->result, "streams");
    for (const GList *each = call->session->streams.head; each; each = each->next)
        json_append(list, cJSON_Duplicate(((const struct stream *)each->data)->params, true));
    return true;
}

static bool stop_stream(struct call *call, struct error *err)
{
    struct stream *stream = find_stream(call);
    if (!stream)
        return refuse_unknown(call, err);
    g_queue_remove(&call->session->streams, stream);
    stream_free(stream);
    return true;
}

static const struct field NAME_FIELD[] = {
    {"name", VALUE_NAME, "The stream, on this connection.", .fallback = "\"main\""}, {0}};
static const struct field STREAM_RESULT[] = {{"stream", VALUE_NAME, "Its name."}, {0}};

const struct method STREAM_METHODS[] = {
    {
        "stream.start",
        "Pushes a frame whenever the scene changes or animates, and none while it is still.",
        "Each is a `frame` notification with `stream`, `sequence` and the result of `frame.render`. A slow "
        "reader gets the newest and skips the rest. Streams with the same view share their frames, which "
        "`rendered` counts. A frame that fails is an `error` notification, and the stream goes on: after a "
        "second if it was `busy`, and otherwise at the next change. A stream replaces one of its name, and "
        "follows the connection from scene to scene.",
        .params = FIELDS(
            GROUP(NAME_FIELD),
            {"max_fps", VALUE_NUMBER, "Frames a second.", .fallback = "30", .least = 0.01, .most = 1000},
            GROUP(PICTURE_FIELDS), GROUP(VIEW_FIELDS), GROUP(PASS_FIELDS)),
        .result = STREAM_RESULT,
        .example = "{\"width\": 640, \"height\": 360, \"max_fps\": 20}",
        .steps = {[PHASE_SESSION] = start_stream},
    },
    {
        "stream.set",
        "Changes a stream. A `camera` replaces the last one whole.",
        "If only the camera changes while the last camera's first frame is being drawn, that frame still "
        "comes. So a camera may be set faster than frames come.",
        .params =
            FIELDS(GROUP(NAME_FIELD), {"width", VALUE_INTEGER, "These are as `stream.start` takes them."},
                   {"height", VALUE_INTEGER, ""}, {"max_fps", VALUE_NUMBER, ""},
                   {"antialias", VALUE_BOOLEAN, ""}, GROUP(VIEW_FIELDS), GROUP(PASS_FIELDS)),
        .result = STREAM_RESULT,
        .example = "{\"width\": 1280, \"height\": 720}",
        .steps = {[PHASE_SESSION] = set_stream},
    },
    {
        "stream.list",
        "Lists this connection's streams.",
        .result = FIELDS({"streams", VALUE_LIST, "The parameters of each.", .fields = ANY_OBJECT}),
        .steps = {[PHASE_SESSION] = list_streams},
    },
    {
        "stream.stop",
        "Ends a stream. No frame of it follows the reply.",
        .params = NAME_FIELD,
        .steps = {[PHASE_SESSION] = stop_stream},
    },
    {0},
};
