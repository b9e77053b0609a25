#include "rpc/request.h"

#include "base/log.h"
#include "base/memory.h"
#include "rpc/method.h"
#include "rpc/request_stats.h"

#define PHASE_DECODE (-1)
#define ON_THE_LOOP LANE_COUNT

const struct error NEEDS_TOKEN = {ERROR_UNAUTHORIZED,
                                  "the daemon needs its token first: call auth, or set DIORAMA_TOKEN"};

struct request {
    struct job job;
    struct pending_reply *pending;
    struct envelope envelope;
    struct call_context context;
    struct call call;
    struct memory_claim claim;
    uint64_t output_bytes; /* the client's replies, when the request came */
    uint64_t kept_bytes;   /* its scene and assets, at that time */
    int phase;             /* the next one to run */
    gint64 arrived;
    bool has_lock, has_queued, concluded;
};

static void advance(struct request *request);

static const char *method_name(const struct request *request)
{
    return request->call.method ? request->call.method->name : "unknown";
}

/* Missing files are routine, since that error is how a client learns of side files. A line that does not
 * parse is never quoted, since it could be a token. */
static void log_if_failed(const struct request *request)
{
    const struct error *failure = request->envelope.failure;
    if (!failure || failure->kind == ERROR_MISSING_FILES || !request->context.session->peer ||
        request->context.session->owner.has_gone)
        return;
    log_failure(request->context.session->peer, method_name(request),
                failure->kind == ERROR_PARSE ? &(struct error){ERROR_PARSE, "a line is not valid JSON"}
                                             : failure);
}

/* A client that is slow to read holds its replies for long, so large pictures may not use the reserve. */
static bool admit_reply(const struct request *request, struct error *err)
{
    const struct reply *reply = request->context.reply;
    struct memory_claim claim = {request->output_bytes + reply->bytes};
    claim.may_overdraw = !request->call.method->steps[PHASE_RENDER] ||
                         claim.held + reply->base64_bytes <= memory_light_share();
    return reply->bytes + reply->base64_bytes == 0 || memory_admit_for(claim, reply->base64_bytes, err);
}

/* A large reply that is not a picture was allowed to overdraw, and may now wait long for its reader. */
static void count_overdraft(const struct request *request)
{
    struct reply *reply = request->context.reply;
    uint64_t size = reply_size(reply);
    if (size > memory_light_share() && request->claim.may_overdraw &&
        !request->call.method->steps[PHASE_RENDER])
        memory_add_overdraft(reply->overdraft = (int64_t)size);
}

/* Writes the reply and frees the rest, on the thread of the last step, since both can take a while. */
static void conclude(struct request *request)
{
    struct envelope *envelope = &request->envelope;
    struct error err;
    if (!envelope->failure && !admit_reply(request, &err))
        envelope_refuse(envelope, &err);
    cJSON *data = g_steal_pointer(&request->context.error_data);
    log_if_failed(request);
    if (envelope->failure && envelope->notification && envelope->array_part == NOT_IN_ARRAY)
        reply_error_notification(request->context.reply, envelope->method, envelope->failure, data);
    else if (envelope->failure && !envelope->notification)
        reply_error(request->context.reply, envelope->id, envelope->failure, data);
    else if (!envelope->notification)
        reply_result(request->context.reply, envelope->id, request->call.result);
    count_overdraft(request);
    if (envelope->keeps_result && !envelope->failure)
        request->context.reply->result = g_steal_pointer(&request->call.result);
    call_clear(&request->call);
    decoder_clear(&request->context.decoder);
    envelope_clear(&request->envelope);
    request->concluded = true;
}

static bool keep_edit(const struct call *call, const struct hosted_scene *hosted, struct error *err)
{
    uint64_t size = scene_size(hosted->scene);
    if (call->is_saved)
        return true;
    if (size > hosted->bytes && !memory_admit_allocated(size - hosted->bytes, err))
        return false;
    return !hosted_scene_is_stored(hosted) ||
           call->context->session->service->save(hosted->name, hosted->scene, err);
}

/* An edit stands only once it is in the store, and until then the scene is locked. */
static bool edit(struct call *call, struct hosted_scene *hosted, struct error *err)
{
    if (!call_step(call, PHASE_EDIT, err) || !keep_edit(call, hosted, err)) {
        scene_rollback(hosted->scene);
        return false;
    }
    scene_commit(hosted->scene);
    hosted->version += !call->method->restores_scene;
    if (method_is_edit(call->method))
        json_add(call->result, "revision", json_number((double)hosted->version));
    hosted->bytes = scene_size(hosted->scene);
    hosted->node_count = scene_count(hosted->scene, ITEM_NODE);
    return true;
}

/* What a method only reads was accepted earlier, so drawing, exporting or restoring it may overdraw the
 * limit. What touches no scene is not charged for the client's scene. */
static void classify_claim(struct request *request)
{
    const struct method *method = request->call.method;
    request->claim.may_overdraw = method->steps[PHASE_READ] || method->restores_scene;
    if (!method->steps[PHASE_EDIT])
        return;
    const struct hosted_scene *hosted = request->context.hosted;
    request->claim.held += request->kept_bytes;
    request->claim.outlives_client = hosted->name && !hosted_scene_is_stored(hosted);
}

static bool decode(struct request *request, struct error *err)
{
    struct envelope *envelope = &request->envelope;
    if (!call_prepare(&request->call, envelope->method, envelope->params, err) ||
        !decoder_finish(&request->context.decoder, err))
        return false;
    envelope->method = request->call.method->name;
    if (!request->context.decoder.borrows_json)
        envelope_release_json(envelope);
    classify_claim(request);
    return true;
}

static bool run_phase(struct request *request, struct error *err)
{
    struct call *call = &request->call;
    if (request->context.session->owner.has_gone)
        return error_set(err, ERROR_INTERNAL, "the client has gone");
    if (request->phase == PHASE_DECODE)
        return decode(request, err);
    if (request->phase == PHASE_READ)
        request->context.revision = request->context.hosted->version;
    return request->phase == PHASE_EDIT ? edit(call, request->context.hosted, err)
                                        : call_step(call, request->phase, err);
}

static void take_step(struct request *request)
{
    struct error err;
    memory_claim_begin(&request->claim);
    if (!request->envelope.failure && !run_phase(request, &err))
        envelope_refuse(&request->envelope, &err);
    memory_claim_end();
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
    struct session *session = request->context.session;
    advance(request);
    session_progressed(session);
}

static void unlock(struct hosted_scene *hosted)
{
    hosted->locked = false;
    hosted_scene_notify(hosted);
    for (struct request *next; !hosted->locked && (next = g_queue_pop_head(&hosted->waiting));)
        resume(next);
}

static void on_job_done(struct job *job)
{
    struct request *request = (struct request *)job;
    if (request->has_lock)
        unlock(request->context.hosted);
    resume(request);
}

static enum lane lane_for_phase(const struct request *request)
{
    switch (request->phase) {
    case PHASE_DECODE:
        return request->envelope.line_size > LONG_LINE_BYTES ? LANE_COMPUTE : ON_THE_LOOP;
    case PHASE_COMPUTE:
        return LANE_COMPUTE;
    case PHASE_IMPORT:
        return LANE_IMPORT;
    case PHASE_RENDER:
        return request->call.runs_users_shaders ? LANE_SHADER : LANE_RENDER;
    case PHASE_READ:
    case PHASE_EDIT:
        if (request->phase == PHASE_EDIT && hosted_scene_is_stored(request->context.hosted) &&
            !request->call.is_saved)
            return LANE_STORE;
        return call_is_slow(&request->call) ? LANE_COMPUTE : ON_THE_LOOP;
    default:
        return ON_THE_LOOP;
    }
}

/* Later requests wait for one that has yet to look at the scene, or to change it. */
static void update_barrier(struct request *request)
{
    bool holds =
        !request->concluded && (request->phase <= PHASE_READ || request->call.method->steps[PHASE_EDIT]);
    if (holds)
        request->context.session->barrier = request->pending;
    else if (request->context.session->barrier == request->pending)
        request->context.session->barrier = NULL;
}

/* Returns false if the queue is full. A request that has queued once is never refused again. */
static bool submit_job(struct request *request, enum lane lane)
{
    bool is_bulk = request->envelope.is_bulk || (request->call.method && request->call.method->is_bulk);
    struct error err;
    if (lane_has_workers(lane) && !request->has_queued && !pool_admit(is_bulk, &err)) {
        envelope_refuse(&request->envelope, &err);
        return false;
    }
    request->has_queued |= lane_has_workers(lane);
    request->job =
        (struct job){work, on_job_done, &request->context.session->owner, request->context.hosted, is_bulk};
    pool_submit(lane, &request->job);
    return true;
}

static void count_reply(struct request *request, uint64_t bytes)
{
    request->context.session->reply_bytes += bytes - request->pending->bytes;
    request->pending->bytes = bytes;
}

static void finish(struct request *request)
{
    count_reply(request, reply_weight(request->context.reply));
    update_barrier(request);
    if (!request->context.session->owner.has_gone)
        request_stats_add(method_name(request), request->context.reply->failure,
                          (double)(g_get_monotonic_time() - request->arrived) / G_USEC_PER_SEC);
    hosted_scene_notify(request->context.hosted);
    hosted_scene_unref(request->context.hosted);
    request->pending->ready = true;
    request->context.session->unfinished--;
    g_free(request);
}

/* Goes as far as it can without waiting, and frees the request at its end. */
static void advance(struct request *request)
{
    while (!request->concluded) {
        update_barrier(request);
        if (request->phase > PHASE_DECODE && request->call.method->result_size)
            count_reply(request, request->call.method->result_size(&request->call));
        bool needs_scene = request->phase == PHASE_READ || request->phase == PHASE_EDIT;
        if (request->context.hosted->locked && needs_scene) {
            g_queue_push_tail(&request->context.hosted->waiting, request);
            return;
        }
        enum lane lane = lane_for_phase(request);
        if (lane != ON_THE_LOOP && submit_job(request, lane)) {
            request->has_lock = needs_scene;
            request->context.hosted->locked |= needs_scene;
            return;
        }
        take_step(request);
    }
    finish(request);
}

static bool may_call(const struct session *session, const char *name)
{
    if (session->admitted)
        return true;
    const struct method *method = name ? service_find(session->service, name, &(struct error){0}) : NULL;
    return method && method->needs_no_token;
}

static void submit_one(struct session *session, struct envelope *envelope, struct blob *attachment)
{
    uint64_t output_bytes = session_output_bytes(session);
    struct error err;
    if (session->joined.line && session->joined.line->len >= SMALL_REQUEST_BYTES &&
        !memory_admit_for((struct memory_claim){output_bytes}, 0, &err))
        envelope_refuse(envelope, &err);
    if (!may_call(session, envelope->method))
        envelope_refuse(envelope, &NEEDS_TOKEN);
    struct pending_reply *pending = g_new0(struct pending_reply, 1);
    pending->link.data = pending;
    pending->array_part = envelope->array_part;
    pending->reply.is_text_only = envelope->array_part != NOT_IN_ARRAY;
    g_queue_push_tail_link(&session->pending, &pending->link);
    session->unfinished++;

    struct request *request = g_new(struct request, 1);
    *request = (struct request){
        .pending = pending,
        .envelope = *envelope,
        .context = {session, hosted_scene_ref(session->hosted),
                    .decoder.blobs = {attachment, session->assets}, .reply = &pending->reply},
        .call = {.context = &request->context, .scene = session->hosted->scene},
        .claim = {output_bytes + envelope->bytes},
        .output_bytes = output_bytes,
        .kept_bytes = session_held_bytes(session) - output_bytes,
        .phase = PHASE_DECODE,
        .arrived = g_get_monotonic_time(),
    };
    *envelope = (struct envelope){0};
    advance(request);
}

bool request_submit(struct session *session, struct envelope *envelope, struct blob *attachment)
{
    struct envelope member;
    if (!envelope_take_member(envelope, &member)) {
        submit_one(session, envelope, attachment);
        return true;
    }
    bool is_last = member.array_part == LAST_IN_ARRAY;
    if (is_last)
        envelope_clear(envelope);
    submit_one(session, &member, NULL);
    return is_last;
}
