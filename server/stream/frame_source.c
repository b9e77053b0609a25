#include "stream/frame_source.h"

#include "base/dispose.h"
#include "base/memory.h"
#include "stream/scheduler.h"

#define BUSY_RETRY_MICROSECONDS G_USEC_PER_SEC
#define SETTLE_MICROSECONDS 150000 /* a scene must be still for this long before its frame is refined */
#define FEWEST_SAMPLES 16          /* of a refinement; fewer look worse than one */
#define SAMPLE_GROWTH 4 /* each refinement starts anew, so the earlier ones add a third to the last */

/* A picture, with the snapshot that its names point into. */
struct rendered_frame {
    struct snapshot snapshot;
    struct picture picture;
    struct error err; /* ERROR_NONE unless it failed */
    size_t bytes;
    uint64_t version; /* of the scene */
    double seconds;
    uint64_t samples;
    gint64 settles_at;
};

struct frame_source {
    struct job job;
    struct owner owner;
    struct draw_ticket ticket;
    uint64_t client_bytes; /* what the client whose turn it is holds in other frames and replies */
    struct scene_watcher watcher;
    uv_timer_t timer; /* everything happens in its callback, so that nothing here is re-entered */
    struct hosted_scene *hosted;
    struct frame_options options;
    char *view_key;
    struct fit_cache fit_cache; /* for the scene as `latest` shows it */
    GList *streams;

    struct rendered_frame *latest, *drawing;
    uint64_t serial;
};

static void on_timer(uv_timer_t *timer);

static void wake_in(struct frame_source *source, gint64 microseconds)
{
    uint64_t ms = (uint64_t)(MAX(microseconds, 0) + 999) / 1000;
    if (!uv_is_active((uv_handle_t *)&source->timer) || ms < uv_timer_get_due_in(&source->timer))
        uv_timer_start(&source->timer, on_timer, ms, 0);
}

static void free_frame(void *data)
{
    struct rendered_frame *frame = data;
    picture_clear(&frame->picture);
    snapshot_clear(&frame->snapshot);
    g_free(frame);
}

static void replace_latest(struct frame_source *source, struct rendered_frame *frame)
{
    if (source->latest)
        dispose(free_frame, source->latest, source->latest->bytes);
    source->latest = frame;
    source->serial++;
}

static void on_closed(uv_handle_t *timer)
{
    struct frame_source *source = timer->data;
    replace_latest(source, NULL);
    frame_options_clear(&source->options);
    hosted_scene_unref(source->hosted);
    g_free(source->view_key);
    g_free(source);
}

/* A frame is kept until the next one, so a large one may not use the reserve. */
static bool admit_frame(const struct picture *picture, uint64_t client_bytes, struct error *err)
{
    uint64_t held = client_bytes + picture->answer->size;
    return memory_admit_for((struct memory_claim){held, held <= memory_light_share()}, 0, err);
}

static void draw(struct job *job, struct process *worker)
{
    struct frame_source *source = (struct frame_source *)job;
    if (source->owner.has_gone)
        return;
    struct frame_options options = source->options;
    options.moment.clock = g_get_monotonic_time();
    options.moment.seconds = (double)(options.moment.clock - source->hosted->created) / G_USEC_PER_SEC;
    options.auto_fit.cache = &source->fit_cache;
    struct rendered_frame *frame = source->drawing;
    frame->seconds = options.moment.seconds;
    options.format.samples = frame->samples;
    struct error err;
    struct memory_claim claim = {.may_overdraw = true};
    memory_claim_begin(&claim);
    bool drawn = render_picture(worker, &frame->snapshot, &options, &frame->picture, &err);
    memory_claim_end();
    if (!drawn || !admit_frame(&frame->picture, source->client_bytes, &err)) {
        frame->err = err;
        picture_clear(&frame->picture);
    }
    if (!(options.format.outputs >> OUTPUT_ID & 1)) { /* only the ids' names point into it */
        snapshot_clear(&frame->snapshot);
        frame->bytes = 0;
    }
}

static void on_drawn(struct job *job)
{
    struct frame_source *source = (struct frame_source *)job;
    struct rendered_frame *frame = g_steal_pointer(&source->drawing);
    if (source->owner.has_gone) {
        dispose(free_frame, frame, frame->bytes);
    } else {
        for (const GList *each = source->streams; each; each = each->next)
            ((struct stream *)each->data)->subscription.bytes =
                frame->picture.answer ? frame->picture.answer->size : 0;
        frame->settles_at = g_get_monotonic_time() + (frame->samples > 1 ? 0 : SETTLE_MICROSECONDS);
        replace_latest(source, frame);
    }
    scheduler_finish(&source->ticket);
    wake_in(source, 0);
}

/* Any failure but `busy` would only happen again. */
static bool is_stale(const struct frame_source *source)
{
    const struct rendered_frame *frame = source->latest;
    return !frame || frame->version != source->hosted->version || frame->picture.animating ||
           frame->err.kind == ERROR_BUSY;
}

/* A change is shown at once with one sample, and a still scene then with more and more. Returns 0 if there is
 * nothing to draw. */
static uint64_t next_samples(const struct frame_source *source)
{
    const struct frame_format *format = &source->options.format;
    if (is_stale(source))
        return 1;
    uint64_t last = source->latest->samples;
    bool refines =
        frame_format_is_sampled(format) && last < format->samples && source->latest->err.kind == ERROR_NONE;
    return refines ? MIN(MAX(SAMPLE_GROWTH * last, FEWEST_SAMPLES), format->samples) : 0;
}

/* A stream starts with the scene as it was when it joined, or later. */
static bool has_frame_for(const struct frame_source *source, const struct stream *stream)
{
    return source->latest && stream->seen_serial != source->serial &&
           source->latest->version >= stream->first_version;
}

static void start_drawing(struct draw_ticket *ticket, const struct session *session)
{
    struct frame_source *source = (void *)((char *)ticket - offsetof(struct frame_source, ticket));
    struct rendered_frame *frame = source->drawing = g_new0(struct rendered_frame, 1);
    frame->version = source->hosted->version;
    frame->samples = MAX(next_samples(source), 1);
    source->fit_cache.is_filled &= source->latest && source->latest->version == frame->version;
    frame->snapshot = scene_snapshot(source->hosted->scene);
    frame->bytes = source->hosted->bytes;
    source->client_bytes = session_output_bytes(session);
    /* As a new owner it joins the back of the queue. With its old turn, every stream would overtake a
     * request. */
    source->owner = (struct owner){0};
    source->job = (struct job){draw, on_drawn, &source->owner, .affinity = source->hosted};
    pool_submit(ticket->lane, &source->job);
}

static void on_scene_changed(void *context)
{
    struct frame_source *source = context;
    if (source->drawing && source->drawing->samples > 1) {
        source->owner.has_gone = true;
        pool_withdraw(&source->owner);
    }
    scheduler_scene_changed(&source->ticket);
    wake_in(source, 0);
}

static gint64 interval_of(const struct stream *stream)
{
    return (gint64)(G_USEC_PER_SEC / stream->params->max_fps.value);
}

static void on_timer(uv_timer_t *timer)
{
    struct frame_source *source = timer->data;
    if (!source->streams && !source->drawing) {
        uv_close((uv_handle_t *)timer, on_closed);
        return;
    }
    /* A session may stop its streams while it has the turn, but it is never freed then. */
    uint64_t samples = next_samples(source);
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    struct session *wanting = NULL; /* of those that want a new frame, the one whose turn comes first */
    for (const GList *each = source->streams; each; each = each->next) {
        const struct stream *stream = each->data;
        bool has_frame = has_frame_for(source, stream);
        /* Drawing starts early by the time that it took last, so that the frame is ready when it is due. */
        gint64 lead =
            has_frame || !source->latest ? 0 : MIN(source->latest->picture.microseconds, interval_of(stream));
        gint64 start = has_frame || samples <= 1 ? stream->due - lead : source->latest->settles_at;
        gint64 wait = start - g_get_monotonic_time();
        if (!stream->is_waiting || !(has_frame || samples > 0))
            continue;
        if (wait > 0)
            wake_in(source, wait);
        else if (has_frame)
            g_ptr_array_add(ready, stream->session);
        else if (!wanting || stream->session->stream_turn < wanting->stream_turn)
            wanting = stream->session;
    }
    source->ticket.is_slow = samples > 1;
    if (wanting && !source->drawing)
        scheduler_request(&source->ticket, wanting);
    else
        scheduler_withdraw(&source->ticket);
    for (guint i = 0; i < ready->len; i++)
        session_progressed(ready->pdata[i]);
}

void stream_detach(struct stream *stream)
{
    struct frame_source *source = g_steal_pointer(&stream->source);
    if (!source)
        return;
    stream->subscription.bytes = 0;
    scheduler_withdraw(&source->ticket); /* the timer asks again for any stream that is left */
    wake_in(source, 0);
    if ((source->streams = g_list_remove(source->streams, stream)))
        return;
    source->hosted->watchers = g_list_remove(source->hosted->watchers, &source->watcher);
    source->owner.has_gone = true;
    if (source->drawing)
        pool_withdraw(&source->owner);
}

static bool has_format(const struct frame_source *source, const struct frame_format *format)
{
    return memcmp(&source->options.format, format, sizeof *format) == 0;
}

static struct frame_source *find_source(const struct hosted_scene *hosted, const struct frame_format *format,
                                        const char *view_key)
{
    for (const GList *each = hosted->watchers; each; each = each->next) {
        const struct scene_watcher *watcher = each->data;
        struct frame_source *source = watcher->context;
        if (watcher->notify == on_scene_changed && has_format(source, format) &&
            g_str_equal(source->view_key, view_key))
            return source;
    }
    return NULL;
}

/* Takes what `options` holds. */
static struct frame_source *add_source(struct hosted_scene *hosted, struct frame_options *options,
                                       const char *view_key)
{
    struct frame_source *source = g_new(struct frame_source, 1);
    *source = (struct frame_source){
        .hosted = hosted_scene_ref(hosted), .view_key = g_strdup(view_key), .options = *options};
    *options = (struct frame_options){0};
    uv_timer_init(uv_default_loop(), &source->timer);
    source->timer.data = source;
    source->ticket = (struct draw_ticket){start_drawing, hosted};
    source->watcher = (struct scene_watcher){on_scene_changed, source};
    hosted->watchers = g_list_prepend(hosted->watchers, &source->watcher);
    return source;
}

static void join(struct stream *stream, struct frame_source *source)
{
    stream_detach(stream);
    stream->source = source;
    stream->seen_serial = 0;
    stream->first_version = source->hosted->version;
    source->streams = g_list_prepend(source->streams, stream);
    wake_in(source, 0);
}

/* Without this, a camera that changes faster than frames are drawn would give none at all. */
static bool is_owed_a_frame(const struct stream *stream, const struct frame_format *format)
{
    const struct frame_source *source = stream->source;
    return source && source->hosted == stream->session->hosted && has_format(source, format) &&
           stream->seen_serial == 0 && (source->drawing || has_frame_for(source, stream));
}

void stream_attach(struct stream *stream)
{
    struct hosted_scene *hosted = stream->session->hosted;
    struct frame_options options;
    frame_options_from(&options, &stream->params->frame, &(struct error){0}); /* they have been checked */
    g_autofree char *view_key = frame_view_key(&options, &stream->params->frame);
    struct frame_source *source = find_source(hosted, &options.format, view_key);
    bool stays = source && source == stream->source;
    stream->switches_after_frame = !stays && is_owed_a_frame(stream, &options.format);
    if (!stays && !stream->switches_after_frame)
        join(stream, source ? source : add_source(hosted, &options, view_key));
    frame_options_clear(&options);
}

static void write_frame(struct stream *stream, const struct rendered_frame *frame, struct reply *reply)
{
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "stream", stream->params->name.value);
    if (frame->err.kind != ERROR_NONE) {
        reply_error_notification(reply, "stream.start", &frame->err, params);
        return;
    }
    json_add(params, "sequence", json_number((double)++stream->sequence));
    json_add(params, "rendered", json_number((double)stream->source->serial));
    write_frame_subject(params, frame->seconds, frame->version);
    json_add(params, "samples", json_number((double)frame->samples));
    bool shares_memory = stream->params->shared_memory.value;
    reply->shares_memory = shares_memory && stream->session->is_local;
    write_picture(params, &frame->picture, reply,
                  shares_memory || stream->params->frame.picture.binary.value);
    reply_notification(reply, "frame", params);
    cJSON_Delete(params);
}

bool stream_take_frame(struct stream *stream, struct reply *reply)
{
    struct frame_source *source = stream->source;
    gint64 now = g_get_monotonic_time();
    if (!has_frame_for(source, stream) || now < stream->due) {
        if (!stream->is_waiting)
            wake_in(source, 0);
        stream->is_waiting = true;
        return false;
    }
    *reply = (struct reply){0};
    write_frame(stream, source->latest, reply);
    stream->seen_serial = source->serial;
    /* A frame that is a little late does not make every later one late. */
    stream->due = (now - stream->due < interval_of(stream) / 4 ? stream->due : now) + interval_of(stream);
    if (source->latest->err.kind == ERROR_BUSY)
        stream->due = MAX(stream->due, now + BUSY_RETRY_MICROSECONDS);
    stream->is_waiting = false;
    if (stream->switches_after_frame)
        stream_attach(stream);
    return true;
}
