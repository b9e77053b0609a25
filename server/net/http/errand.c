#include "net/http/errand.h"

#include "commands/session.h"
#include "net/http/response.h"

#define MAX_WARNING_HEADERS 8

struct errand {
    struct job parse;
    struct exchange *exchange;
    struct session *session;
    bool wants_picture;
    struct envelope opening, request;
    bool is_submitted;
    struct blob *body;
    uv_poll_t *hangup; /* the library does not watch a waiting connection */
};

static void free_handle(uv_handle_t *handle)
{
    g_free(handle);
}

/* Before the exchange goes on, since its socket may then be closed. */
static void stop_watching(struct errand *errand)
{
    if (errand->hangup)
        uv_close((uv_handle_t *)g_steal_pointer(&errand->hangup), free_handle);
}

static void free_errand(void *data)
{
    struct errand *errand = data;
    g_clear_pointer(&errand->session, session_abandon);
    envelope_clear(&errand->opening);
    envelope_clear(&errand->request);
    blob_unref(errand->body);
    g_free(errand);
}

static void on_hangup(uv_poll_t *poll, G_GNUC_UNUSED int status, G_GNUC_UNUSED int events)
{
    struct errand *errand = poll->data;
    stop_watching(errand);
    g_clear_pointer(&errand->session, session_abandon);
    exchange_abandon(errand->exchange);
}

static void watch_for_hangup(struct errand *errand)
{
    errand->hangup = g_new(uv_poll_t, 1);
    if (uv_poll_init(uv_default_loop(), errand->hangup, socket_of(errand->exchange->connection)) != 0) {
        g_clear_pointer(&errand->hangup, g_free);
        return;
    }
    errand->hangup->data = errand;
    uv_poll_start(errand->hangup, UV_DISCONNECT, on_hangup);
}

static void send_picture(struct exchange *exchange, struct reply *reply)
{
    g_autoptr(cJSON) json = cJSON_Parse(reply->line->str);
    const cJSON *warnings = json_get(json_get(json_get(json, "result"), "report"), "warnings"), *warning;
    struct MHD_Response *response = response_from_raw_bytes(reply);
    int count = 0;
    cJSON_ArrayForEach(warning, warnings) {
        g_autofree char *escaped = g_uri_escape_string(warning->valuestring, " '(),:;/", false);
        if (count++ < MAX_WARNING_HEADERS)
            MHD_add_response_header(response, "Diorama-Warning", escaped);
    }
    exchange_respond(exchange, MHD_HTTP_OK, "image/png", response);
}

static void respond(struct errand *errand, struct reply *reply)
{
    stop_watching(errand);
    unsigned status = status_for(reply->failure);
    const char *type = reply->attachments ? "application/octet-stream" : JSON_TYPE;
    if (!reply->line)
        exchange_respond(errand->exchange, MHD_HTTP_NO_CONTENT, NULL, response_from_text(""));
    else if (errand->wants_picture && !reply->failure)
        send_picture(errand->exchange, reply);
    else
        exchange_respond(errand->exchange, status, type, response_from_reply(reply));
}

static void advance(void *data)
{
    struct errand *errand = data;
    struct reply reply = {0};
    if (errand->exchange->response)
        return;
    if (!session_take_reply(errand->session, &reply) && session_owes_replies(errand->session))
        return;
    if (errand->is_submitted || reply.failure) {
        respond(errand, &reply);
        return;
    }
    reply_clear(&reply); /* the opening's */
    errand->is_submitted = true;
    session_submit(errand->session, &errand->request, g_steal_pointer(&errand->body));
    advance(errand);
}

static void submit(struct job *job)
{
    struct errand *errand = (struct errand *)job;
    watch_for_hangup(errand);
    if (errand->opening.line_size > 0 && !errand->request.failure)
        session_submit(errand->session, &errand->opening, NULL);
    advance(errand);
}

/* As on the wire, a line that announces "bytes" is followed by them. Any other body is free JSON. */
static void parse_body(struct job *job, G_GNUC_UNUSED struct process *worker)
{
    struct errand *errand = (struct errand *)job;
    struct blob *body = g_steal_pointer(&errand->body);
    const char *text = (const char *)body->data, *newline = memchr(text, '\n', body->size);
    size_t size = newline ? (size_t)(newline - text) + 1 : body->size;
    bool has_bytes = json_find_member(text, MIN(size, MAX_LINE_BYTES), "bytes", &(size_t){0});
    size = has_bytes ? size : body->size;
    struct error err;
    if (size > MAX_LINE_BYTES + 1) {
        error_format(&err, ERROR_LIMIT, "the JSON is over the limit of %d MiB; send large data as raw bytes",
                     (int)(MAX_LINE_BYTES / MIB));
        envelope_refuse(&errand->request, &err);
    } else {
        envelope_parse(&errand->request, text, size);
    }
    if (errand->request.bytes != body->size - size) {
        error_format(&err, ERROR_INVALID_REQUEST, "the first line announces %lu bytes, and %zu follow it",
                     errand->request.bytes, body->size - size);
        envelope_refuse(&errand->request, &err);
    } else if (has_bytes && !(errand->body = blob_from_bytes(text + size, body->size - size, &err))) {
        envelope_refuse(&errand->request, &err);
    }
    blob_unref(body);
}

static void compose_opening(struct errand *errand, const struct errand_order *order)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "name", order->scene);
    cJSON_AddBoolToObject(params, "create", order->creates_scene);
    envelope_compose(&errand->opening, "scene.open", params, false);
}

bool errand_start(struct exchange *exchange, const struct errand_order *order, struct error *err)
{
    struct blob *body = exchange->route->body_limit ? blob_writer_finish(&exchange->body, err) : NULL;
    if (!body && exchange->route->body_limit)
        return false;
    struct errand *errand = g_new(struct errand, 1);
    *errand = (struct errand){.exchange = exchange, .wants_picture = order->wants_picture, .body = body};
    errand->session = session_create(exchange->peer, advance, errand);
    errand->session->admitted = errand->session->is_one_off = true;
    if (order->scene)
        compose_opening(errand, order);
    if (order->method)
        envelope_compose(&errand->request, order->method, order->params, false);
    if (exchange->state)
        exchange->clear_state(exchange->state);
    exchange->state = errand;
    exchange->clear_state = free_errand;

    exchange_wait(exchange);
    errand->parse = (struct job){parse_body, submit, &errand->session->owner};
    if (order->method)
        submit(&errand->parse);
    else
        pool_submit(LANE_COMPUTE, &errand->parse);
    return true;
}
