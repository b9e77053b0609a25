#include "net/http/call.h"

#include "methods/service.h"
#include "net/http/etag.h"
#include "net/http/response.h"
#include "rpc/request.h"

struct http_call {
    struct job parse;
    struct exchange *exchange;
    struct session *session;
    struct presentation presentation;
    bool is_conditional;
    char *etag;       /* NULL until the scene is open */
    uint64_t version; /* of the scene, as the tag has it */
    struct envelope open_scene, request;
    bool is_submitted;
    struct blob *body;
    uv_poll_t *hangup; /* libmicrohttpd does not watch a suspended connection */
};

static void free_handle(uv_handle_t *handle)
{
    g_free(handle);
}

/* Call this before resuming the exchange, which may close the socket. */
static void stop_watching(struct http_call *call)
{
    if (call->hangup)
        uv_close((uv_handle_t *)g_steal_pointer(&call->hangup), free_handle);
}

static void free_call(void *data)
{
    struct http_call *call = data;
    g_clear_pointer(&call->session, session_abandon);
    envelope_clear(&call->open_scene);
    envelope_clear(&call->request);
    blob_unref(call->body);
    presentation_clear(&call->presentation);
    g_free(call->etag);
    g_free(call);
}

/* The session ends before the response leaves, so that the client's next request finds the scene free. */
static void end_session(struct http_call *call)
{
    stop_watching(call);
    g_clear_pointer(&call->session, session_abandon);
}

static void on_hangup(uv_poll_t *poll, G_GNUC_UNUSED int status, G_GNUC_UNUSED int events)
{
    struct http_call *call = poll->data;
    end_session(call);
    exchange_abandon(call->exchange);
}

static void watch_for_hangup(struct http_call *call)
{
    call->hangup = g_new(uv_poll_t, 1);
    if (uv_poll_init(uv_default_loop(), call->hangup, socket_of(call->exchange->connection)) != 0) {
        g_clear_pointer(&call->hangup, g_free);
        return;
    }
    call->hangup->data = call;
    uv_poll_start(call->hangup, UV_DISCONNECT, on_hangup);
}

static void respond(struct http_call *call, struct reply *reply)
{
    unsigned status = status_for(reply->failure);
    /* An edit that came meanwhile may or may not be in the picture, which then has no tag that is sure to
     * fit. */
    if (call->etag && !reply->failure && call->session->hosted->version == call->version)
        call->exchange->etag = g_steal_pointer(&call->etag);
    end_session(call);
    if (!reply->line)
        exchange_respond(call->exchange, MHD_HTTP_NO_CONTENT, NULL, response_from_text(""));
    else if (reply->failure)
        exchange_respond_failure(call->exchange, status, reply);
    else
        presentation_respond(&call->presentation, call->exchange, reply);
}

/* Call it once the scene is open. Returns whether the client has the result already. */
static bool respond_if_unchanged(struct http_call *call)
{
    if (!call->is_conditional)
        return false;
    call->version = call->session->hosted->version;
    call->etag = etag_for(call->session->hosted, call->version, call->request.params);
    if (!etag_is_listed(call->etag, header_of(call->exchange, "If-None-Match")))
        return false;
    end_session(call);
    call->exchange->etag = g_steal_pointer(&call->etag);
    exchange_respond(call->exchange, MHD_HTTP_NOT_MODIFIED, NULL, response_from_text(""));
    return true;
}

/* The scene is opened first, and then the request is submitted, or those of its array one by one. */
static void advance(void *data)
{
    struct http_call *call = data;
    while (!call->exchange->response) {
        struct reply reply = {0};
        bool has_reply = session_take_reply(call->session, &reply);
        bool is_waiting = session_owes_replies(call->session);
        if (reply.failure || (call->is_submitted && (has_reply || !is_waiting))) {
            respond(call, &reply);
            return;
        }
        reply_clear(&reply); /* this was the reply to scene.open */
        if (is_waiting || respond_if_unchanged(call))
            return;
        call->is_submitted = request_submit(call->session, &call->request, g_steal_pointer(&call->body));
    }
}

static void submit(struct job *job)
{
    struct http_call *call = (struct http_call *)job;
    watch_for_hangup(call);
    if (call->open_scene.method && !call->request.failure)
        request_submit(call->session, &call->open_scene, NULL);
    advance(call);
}

/* As over TCP, a first line that announces "bytes" is followed by them. Any other body is one JSON value,
 * which may span lines. */
static void parse_body(struct job *job, G_GNUC_UNUSED struct process *worker)
{
    struct http_call *call = (struct http_call *)job;
    struct blob *body = g_steal_pointer(&call->body);
    const char *text = (const char *)body->data, *newline = memchr(text, '\n', body->size);
    size_t size = newline ? (size_t)(newline - text) + 1 : body->size;
    bool has_bytes = json_find_member(text, MIN(size, MAX_LINE_BYTES), "bytes", &(size_t){0});
    size = has_bytes ? size : body->size;
    struct error err;
    if (size > MAX_LINE_BYTES + 1) {
        error_format(&err, ERROR_LIMIT, "the JSON is over the limit of %d MiB; send large data as raw bytes",
                     (int)(MAX_LINE_BYTES / MIB));
        envelope_refuse(&call->request, &err);
    } else {
        envelope_parse(&call->request, text, size);
    }
    if (call->request.bytes != body->size - size) {
        error_format(&err, ERROR_INVALID_REQUEST, "the first line announces %lu bytes, and %zu follow it",
                     call->request.bytes, body->size - size);
        envelope_refuse(&call->request, &err);
    } else if (has_bytes && !(call->body = blob_from_bytes(text + size, body->size - size, &err))) {
        envelope_refuse(&call->request, &err);
    }
    blob_unref(body);
}

static struct envelope open_scene_request(const struct call_options *options)
{
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "name", options->scene);
    cJSON_AddBoolToObject(params, "create", options->creates_scene);
    return envelope_for("scene.open", params);
}

bool http_call_start(struct exchange *exchange, struct call_options options, cJSON *params, struct error *err)
{
    struct blob *body = exchange->route->body_limit ? blob_writer_finish(&exchange->body, err) : NULL;
    if (!body && exchange->route->body_limit) {
        cJSON_Delete(params);
        presentation_clear(&options.presentation);
        return false;
    }
    struct http_call *call = g_new(struct http_call, 1);
    *call = (struct http_call){.exchange = exchange,
                               .presentation = options.presentation,
                               .is_conditional = options.is_conditional,
                               .body = body};
    call->session = session_create(&DIORAMA_SERVICE, exchange->peer, advance, call);
    call->session->admitted = call->session->is_one_off = true;
    if (options.scene)
        call->open_scene = open_scene_request(&options);
    call->request = envelope_for(options.method, params);
    call->request.is_bulk = options.is_bulk;
    call->request.keeps_result = presents_files(&options.presentation);
    if (exchange->state)
        exchange->clear_state(exchange->state);
    exchange->state = call;
    exchange->clear_state = free_call;

    exchange_wait(exchange);
    call->parse = (struct job){parse_body, submit, &call->session->owner};
    if (options.method)
        submit(&call->parse);
    else
        pool_submit(LANE_COMPUTE, &call->parse);
    return true;
}
