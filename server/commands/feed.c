#include "commands/feed.h"

#include "base/dispose.h"
#include "commands/camera_params.h"

#define BUSY_RETRY_MICROSECONDS G_USEC_PER_SEC

/* One drawing, with the snapshot that its names point into. */
struct shot {
    struct snapshot snapshot;
    struct picture picture;
    struct error err; /* ERROR_NONE unless it failed */
    size_t weight;
    uint64_t version; /* of the room */
};

struct feed {
    struct job job;
    struct owner owner;
    uv_timer_t timer; /* everything happens in its callback, so that nothing here is re-entered */
    struct room *room;
    struct frame_options options;
    char *camera_key;
    GList *streams;

    struct shot *latest, *drawing;
    uint64_t serial;
    bool awaits_room; /* which was locked when it wanted to draw */
};

static void on_timer(uv_timer_t *timer);

static void wake_in(struct feed *feed, gint64 microseconds)
{
    uint64_t ms = (uint64_t)(MAX(microseconds, 0) + 999) / 1000;
    if (!uv_is_active((uv_handle_t *)&feed->timer) || ms < uv_timer_get_due_in(&feed->timer))
        uv_timer_start(&feed->timer, on_timer, ms, 0);
}

static void release_shot(void *data)
{
    struct shot *shot = data;
    picture_clear(&shot->picture);
    snapshot_clear(&shot->snapshot);
    g_free(shot);
}

static void replace_latest(struct feed *feed, struct shot *shot)
{
    if (feed->latest)
        dispose(release_shot, feed->latest, feed->latest->weight);
    feed->latest = shot;
    feed->serial++;
}

static void on_closed(uv_handle_t *timer)
{
    struct feed *feed = timer->data;
    replace_latest(feed, NULL);
    frame_options_clear(&feed->options);
    room_unref(feed->room);
    g_free(feed->camera_key);
    g_free(feed);
}

static void draw(struct job *job, struct process *worker)
{
    struct feed *feed = (struct feed *)job;
    if (feed->owner.has_gone)
        return;
    struct frame_options options = feed->options;
    options.moment.clock = g_get_monotonic_time();
    options.moment.seconds = (double)(options.moment.clock - feed->room->created) / G_USEC_PER_SEC;
    struct error err;
    if (!render_picture(worker, &feed->drawing->snapshot, &options, &feed->drawing->picture, &err))
        feed->drawing->err = err;
}

static void on_drawn(struct job *job)
{
    struct feed *feed = (struct feed *)job;
    replace_latest(feed, g_steal_pointer(&feed->drawing));
    wake_in(feed, 0);
}

/* Any failure but `busy` would only happen again. */
static bool is_stale(const struct feed *feed)
{
    const struct shot *shot = feed->latest;
    return !shot || shot->version != feed->room->version || shot->picture.animating ||
           shot->err.kind == ERROR_BUSY;
}

/* A stream starts with the scene as it was when it joined, or later. */
static bool has_frame_for(const struct feed *feed, const struct stream *stream)
{
    return feed->latest && stream->seen_serial != feed->serial &&
           feed->latest->version >= stream->first_version;
}

static void start_drawing(struct feed *feed)
{
    struct shot *shot = feed->drawing = g_new0(struct shot, 1);
    feed->awaits_room = false;
    shot->version = feed->room->version;
    shot->snapshot = scene_snapshot(feed->room->scene);
    shot->weight = (size_t)feed->room->node_count * BYTES_PER_NODE;
    feed->job = (struct job){draw, on_drawn, &feed->owner, .affinity = feed->room};
    pool_submit(snapshot_has_shaders(&shot->snapshot) ? LANE_SHADER : LANE_RENDER, &feed->job);
}

/* A run of slow edits leaves the room unlocked only for this moment. */
void feeds_wake(struct room *room)
{
    for (GList *each = room->feeds; each; each = each->next) {
        struct feed *feed = each->data;
        if (feed->awaits_room && !room->locked)
            start_drawing(feed);
        wake_in(feed, 0);
    }
}

static gint64 interval_of(const struct stream *stream)
{
    return (gint64)(G_USEC_PER_SEC / param_number(stream->params, "max_fps", 1));
}

static void on_timer(uv_timer_t *timer)
{
    struct feed *feed = timer->data;
    if (!feed->streams && !feed->drawing) {
        uv_close((uv_handle_t *)timer, on_closed);
        return;
    }
    /* A session may stop its streams while it has the turn, but it is never freed then. */
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    bool wanted = false;
    for (const GList *each = feed->streams; each; each = each->next) {
        const struct stream *stream = each->data;
        bool has_frame = has_frame_for(feed, stream);
        /* Drawing starts early by the time that it took last, so that the frame is ready when it is due. */
        gint64 lead =
            has_frame || !feed->latest ? 0 : MIN(feed->latest->picture.microseconds, interval_of(stream));
        gint64 wait = stream->due - lead - g_get_monotonic_time();
        if (!stream->hungry || !(has_frame || is_stale(feed)))
            continue;
        if (wait > 0)
            wake_in(feed, wait);
        else if (has_frame)
            g_ptr_array_add(ready, stream->session);
        else
            wanted = true;
    }
    feed->awaits_room = wanted && !feed->drawing;
    if (feed->awaits_room && !feed->room->locked)
        start_drawing(feed);
    for (guint i = 0; i < ready->len; i++)
        session_progressed(ready->pdata[i]);
}

static void leave(struct stream *stream)
{
    struct feed *feed = g_steal_pointer(&stream->feed);
    if (!feed || (feed->streams = g_list_remove(feed->streams, stream)))
        return;
    feed->room->feeds = g_list_remove(feed->room->feeds, feed);
    feed->owner.has_gone = true;
    if (feed->drawing)
        pool_withdraw(&feed->owner);
    wake_in(feed, 0);
}

/* Equal for equal cameras. For g_free. */
static char *camera_key_of(const struct camera *camera)
{
    g_autoptr(cJSON) object = cJSON_CreateObject();
    if (camera)
        write_camera(object, camera);
    return cJSON_PrintUnformatted(object);
}

static bool has_format(const struct feed *feed, const struct frame_format *format)
{
    return memcmp(&feed->options.format, format, sizeof *format) == 0;
}

static struct feed *find_feed(const struct room *room, const struct frame_format *format,
                              const char *camera_key)
{
    for (const GList *each = room->feeds; each; each = each->next) {
        struct feed *feed = each->data;
        if (has_format(feed, format) && g_str_equal(feed->camera_key, camera_key))
            return feed;
    }
    return NULL;
}

/* Takes what `options` holds. */
static struct feed *add_feed(struct room *room, struct frame_options *options, const char *camera_key)
{
    struct feed *feed = g_new(struct feed, 1);
    *feed = (struct feed){.room = room_ref(room), .camera_key = g_strdup(camera_key), .options = *options};
    *options = (struct frame_options){0};
    uv_timer_init(uv_default_loop(), &feed->timer);
    feed->timer.data = feed;
    room->feeds = g_list_prepend(room->feeds, feed);
    return feed;
}

static void join(struct stream *stream, struct feed *feed)
{
    leave(stream);
    stream->feed = feed;
    stream->seen_serial = 0;
    stream->first_version = feed->room->version;
    feed->streams = g_list_prepend(feed->streams, stream);
    wake_in(feed, 0);
}

/* Otherwise a camera that changes faster than frames are drawn would give none at all. */
static bool is_owed_a_frame(const struct stream *stream, const struct frame_format *format)
{
    const struct feed *feed = stream->feed;
    return feed && feed->room == stream->session->room && has_format(feed, format) &&
           stream->seen_serial == 0 && (feed->drawing || has_frame_for(feed, stream));
}

void stream_tune(struct stream *stream)
{
    struct room *room = stream->session->room;
    struct frame_options options;
    frame_options_from(&options, stream->params, &(struct error){0}); /* they have been checked */
    g_autofree char *camera_key = camera_key_of(options.camera);
    struct feed *feed = find_feed(room, &options.format, camera_key);
    bool stays = feed && feed == stream->feed;
    stream->tunes_after_frame = !stays && is_owed_a_frame(stream, &options.format);
    if (!stays && !stream->tunes_after_frame)
        join(stream, feed ? feed : add_feed(room, &options, camera_key));
    frame_options_clear(&options);
}

void stream_free(void *data)
{
    struct stream *stream = data;
    leave(stream);
    cJSON_Delete(stream->params);
    g_free(stream->name);
    g_free(stream);
}

static void write_frame(struct stream *stream, const struct shot *shot, struct reply *reply)
{
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "stream", stream->name);
    if (shot->err.kind != ERROR_NONE) {
        reply_error_notification(reply, "stream.start", &shot->err, params);
        return;
    }
    json_add(params, "sequence", json_number((double)++stream->sequence));
    json_add(params, "rendered", json_number((double)stream->feed->serial));
    write_picture(params, &shot->picture, reply, param_flag(stream->params, "binary"));
    reply_notification(reply, "frame", params);
    cJSON_Delete(params);
}

bool stream_take_frame(struct stream *stream, struct reply *reply)
{
    struct feed *feed = stream->feed;
    gint64 now = g_get_monotonic_time();
    if (!has_frame_for(feed, stream) || now < stream->due) {
        if (!stream->hungry)
            wake_in(feed, 0);
        stream->hungry = true;
        return false;
    }
    *reply = (struct reply){0};
    write_frame(stream, feed->latest, reply);
    stream->seen_serial = feed->serial;
    /* A frame that is a little late does not make every later one late. */
    stream->due = (now - stream->due < interval_of(stream) / 4 ? stream->due : now) + interval_of(stream);
    if (feed->latest->err.kind == ERROR_BUSY)
        stream->due = MAX(stream->due, now + BUSY_RETRY_MICROSECONDS);
    stream->hungry = false;
    if (stream->tunes_after_frame)
        stream_tune(stream);
    return true;
}
