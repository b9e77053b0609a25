#include "commands/request.h"

#include "base/log.h"
#include "base/memory.h"
#include "commands/durable.h"
#include "commands/feed.h"
#include "commands/tally.h"

#define PHASE_CHECK (-1)
#define ON_THE_LOOP LANE_COUNT

struct request *request_create(struct session *session, struct envelope *envelope, struct blob *attachment)
{
    struct request *request = g_new(struct request, 1);
    *request = (struct request){
        .link = {.data = request},
        .session = session,
        .room = room_ref(session->room),
        .envelope = *envelope,
        .blobs = {.attachment = attachment, .assets = session->assets},
        .call = {.request = request,
                 .session = session,
                 .scene = session->room->scene,
                 .blobs = &request->blobs},
        .phase = PHASE_CHECK,
        .arrived = g_get_monotonic_time(),
    };
    *envelope = (struct envelope){0};
    session->unfinished++;
    return request;
}

void request_move_to(struct request *request, struct room *room)
{
    room_ref(room);
    room_unref(request->room);
    request->room = room;
    request->call.scene = room->scene;
}

void request_free(struct request *request)
{
    reply_clear(&request->reply);
    g_free(request);
}

void call_add_blob(struct call *call, cJSON *object, const char *key, const struct slice *bytes)
{
    json_add(object, key, reply_embed(&call->request->reply, bytes, param_flag(call->params, "binary")));
}

void call_add_error_data(struct call *call, const char *key, cJSON *value)
{
    if (!call->request->error_data)
        call->request->error_data = cJSON_CreateObject();
    json_add(call->request->error_data, key, value);
}

static const char *method_name(const struct request *request)
{
    return request->call.method ? request->call.method->name : "unknown";
}

/* Asking for side files is the usual way to learn of them. Text that is no request could be a token. */
static void log_if_failed(const struct request *request)
{
    const struct error *failure = request->envelope.failure;
    if (!failure || failure->kind == ERROR_MISSING_FILES || !request->session->peer ||
        request->session->owner.has_gone)
        return;
    log_failure(request->session->peer, method_name(request),
                failure->kind == ERROR_PARSE ? &(struct error){ERROR_PARSE, "a line is not valid JSON"}
                                             : failure);
}

/* Writes the reply and frees the rest, on the thread of the last step, since both can take a while. */
static void conclude(struct request *request)
{
    const struct envelope *envelope = &request->envelope;
    cJSON *data = g_steal_pointer(&request->error_data);
    log_if_failed(request);
    if (envelope->failure && envelope->notification)
        reply_error_notification(&request->reply, envelope->method, envelope->failure, data);
    else if (envelope->failure)
        reply_error(&request->reply, envelope->id, envelope->failure, data);
    else if (!envelope->notification)
        reply_result(&request->reply, envelope->id, request->call.result);
    call_clear(&request->call);
    blobs_clear(&request->blobs);
    envelope_clear(&request->envelope);
    request->concluded = true;
}

static bool adds_to_scene(const struct scene *scene)
{
    size_t count;
    for (const struct change *change = scene_changes(scene, &count); count > 0; count--, change++) {
        const struct item *before = change->before, *after = change->after;
        if (after && (!before || after->kind <= ITEM_MODEL))
            return true;
        if (after && after->kind == ITEM_NODE &&
            node_extra_count((const struct node *)after) > node_extra_count((const struct node *)before))
            return true;
    }
    return false;
}

static bool keep_edit(const struct call *call, const struct room *room, struct error *err)
{
    if (call->is_saved)
        return true;
    if (memory_is_short() && adds_to_scene(room->scene) && !memory_admit(0, err))
        return false;
    return !room_is_stored(room) || durable_save(room->name, room->scene, err);
}

/* An edit stands only once it is in the store, and until then the room is locked. */
static bool edit(struct call *call, struct room *room, struct error *err)
{
    if (!call_step(call, PHASE_EDIT, err) || !keep_edit(call, room, err)) {
        scene_rollback(room->scene);
        return false;
    }
    scene_commit(room->scene);
    room->version++;
    room->node_count = scene_count(room->scene, ITEM_NODE);
    return true;
}

static bool run_phase(struct request *request, struct error *err)
{
    struct call *call = &request->call;
    if (request->session->owner.has_gone)
        return error_set(err, ERROR_INTERNAL, "the client has gone");
    if (request->phase == PHASE_CHECK)
        return call_prepare(call, request->envelope.method, request->envelope.params, err) &&
               blobs_seal(&request->blobs, err);
    return request->phase == PHASE_EDIT ? edit(call, request->room, err)
                                        : call_step(call, request->phase, err);
}

static void take_step(struct request *request)
{
    struct error err;
    if (!request->envelope.failure && !run_phase(request, &err))
        envelope_refuse(&request->envelope, &err);
    do
        request->phase++;
    while (!request->envelope.failure && request->phase < PHASE_COUNT &&
           !call_has_step(&request->call, request->phase));
    if (request->envelope.failure || request->phase == PHASE_COUNT)
        conclude(request);
}

static void work(struct job *job, struct process *worker)
{
    struct request *request = (struct request *)job;
    request->call.worker = worker;
    take_step(request);
}

static void resume(struct request *request)
{
    struct session *session = request->session;
    request_advance(request);
    session_progressed(session);
}

static void unlock(struct room *room)
{
    room->locked = false;
    feeds_wake(room);
    for (struct request *next; !room->locked && (next = g_queue_pop_head(&room->waiting));)
        resume(next);
}

static void on_job_done(struct job *job)
{
    struct request *request = (struct request *)job;
    if (request->has_lock)
        unlock(request->room);
    resume(request);
}

static enum lane lane_for_phase(const struct request *request)
{
    switch (request->phase) {
    case PHASE_CHECK:
        return request->envelope.line_size > LONG_LINE_BYTES ? LANE_COMPUTE : ON_THE_LOOP;
    case PHASE_COMPUTE:
        return LANE_COMPUTE;
    case PHASE_IMPORT:
        return LANE_IMPORT;
    case PHASE_RENDER:
        return request->call.runs_users_shaders ? LANE_SHADER : LANE_RENDER;
    case PHASE_READ:
    case PHASE_EDIT:
        if (request->phase == PHASE_EDIT && room_is_stored(request->room))
            return LANE_STORE;
        return call_is_slow(&request->call) ? LANE_COMPUTE : ON_THE_LOOP;
    default:
        return ON_THE_LOOP;
    }
}

/* Later requests wait for one that has yet to look at the scene, or to change it. */
static void set_hold(struct request *request)
{
    bool holds =
        !request->concluded && (request->phase <= PHASE_READ || request->call.method->steps[PHASE_EDIT]);
    if (holds)
        request->session->holder = request;
    else if (request->session->holder == request)
        request->session->holder = NULL;
}

/* False if the queue is full. A request that is under way is never turned back. */
static bool hand_over(struct request *request, enum lane lane)
{
    bool is_bulk = request->call.method && request->call.method->is_bulk;
    struct error err;
    if (lane_has_workers(lane) && !request->has_queued && !pool_admit(is_bulk, &err)) {
        envelope_refuse(&request->envelope, &err);
        return false;
    }
    request->has_queued |= lane_has_workers(lane);
    request->job = (struct job){work, on_job_done, &request->session->owner, request->room, is_bulk};
    pool_submit(lane, &request->job);
    return true;
}

static void finish(struct request *request)
{
    set_hold(request);
    if (!request->session->owner.has_gone)
        tally_request(method_name(request), request->reply.failure,
                      (double)(g_get_monotonic_time() - request->arrived) / G_USEC_PER_SEC);
    feeds_wake(request->room);
    g_clear_pointer(&request->room, room_unref);
    request->finished = true;
    request->session->unfinished--;
}

void request_advance(struct request *request)
{
    while (!request->concluded) {
        set_hold(request);
        bool needs_scene = request->phase == PHASE_READ || request->phase == PHASE_EDIT;
        if (request->room->locked && needs_scene) {
            g_queue_push_tail(&request->room->waiting, request);
            return;
        }
        enum lane lane = lane_for_phase(request);
        if (lane != ON_THE_LOOP && hand_over(request, lane)) {
            request->has_lock = needs_scene;
            request->room->locked |= needs_scene;
            return;
        }
        take_step(request);
    }
    finish(request);
}
