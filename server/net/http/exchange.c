#include "net/http/exchange.h"

#include "base/log.h"
#include "base/memory.h"
#include "net/http/gzip_body.h"
#include "net/http/metrics.h"
#include "net/http/origin.h"
#include "net/http/response.h"
#include "net/http/routes.h"
#include "net/http/server.h"
#include "rpc/token.h"

/* Up to this much of a refused body is read and dropped, so that the client gets to read the response. */
#define MAX_DROPPED_BYTES (64 * MIB)
#define UNPACKED_PIECE_BYTES (256 * KIB) /* the parser of forms copies each piece */

static unsigned active;

unsigned exchanges_active(void)
{
    return active;
}

static const char *route_name(const struct exchange *exchange)
{
    return exchange->route ? exchange->route->path : "unknown";
}

void exchange_wait(struct exchange *exchange)
{
    exchange->waiting = true;
    MHD_suspend_connection(exchange->connection);
}

void exchange_resume(struct exchange *exchange)
{
    if (!exchange->waiting)
        return;
    exchange->waiting = false;
    MHD_resume_connection(exchange->connection);
    http_run_soon();
}

void exchange_abandon(struct exchange *exchange)
{
    exchange->abandoned = true;
    exchange_resume(exchange);
}

void exchange_respond(struct exchange *exchange, unsigned status, const char *type,
                      struct MHD_Response *response)
{
    response_add_usual_headers(response, status, type, exchange->etag);
    if (header_of(exchange, "Origin") && origin_is_listed(header_of(exchange, "Origin")))
        response_allow_origin(response, header_of(exchange, "Origin"));
    if (status != MHD_HTTP_SWITCHING_PROTOCOLS &&
        (slot_of(exchange)->state != SLOT_ADMITTED || http_is_finishing()))
        MHD_add_response_header(response, "Connection", "close");
    metrics_count_response(route_name(exchange), status);
    exchange->status = status;
    exchange->response = response;
    exchange_resume(exchange);
}

/* Drake quotes the body in its exception, and advises one status for all that is wrong with a request. */
void exchange_respond_failure(struct exchange *exchange, unsigned status, struct reply *reply)
{
    if (!exchange->route || !exchange->route->is_for_drake) {
        exchange_respond(exchange, status, JSON_TYPE, response_from_reply(reply));
        return;
    }
    g_autoptr(cJSON) line = cJSON_Parse(reply->line->str);
    g_autofree char *text = g_strconcat(json_get_string(json_get(line, "error"), "message"), "\n", NULL);
    reply_clear(reply);
    bool is_bad = status == MHD_HTTP_NOT_FOUND || status == MHD_HTTP_CONTENT_TOO_LARGE ||
                  status == MHD_HTTP_UNPROCESSABLE_CONTENT;
    exchange_respond(exchange, is_bad ? MHD_HTTP_BAD_REQUEST : status, "text/plain; charset=utf-8",
                     response_from_text(text));
}

void exchange_refuse_with(struct exchange *exchange, unsigned status, const struct error *err)
{
    struct reply reply = {0};
    reply_error(&reply, NULL, err, NULL);
    log_failure(exchange->peer, route_name(exchange), err);
    blob_writer_discard(&exchange->body);
    exchange->received = 0;
    exchange_respond_failure(exchange, status, &reply);
}

void exchange_refuse(struct exchange *exchange, const struct error *err)
{
    exchange_refuse_with(exchange, status_for(err->kind), err);
}

/* Drake sets no header, but libcurl makes one of the password in its URL. */
static char *token_of(const struct exchange *exchange, bool is_for_drake)
{
    const char *given = header_of(exchange, "Authorization");
    if (given && g_ascii_strncasecmp(given, "Bearer ", 7) == 0)
        return g_strstrip(g_strdup(given + 7));
    char *password = NULL;
    if (is_for_drake)
        MHD_free(MHD_basic_auth_get_username_password(exchange->connection, &password));
    char *token = g_strdup(password);
    MHD_free(password);
    return token;
}

static bool check_token(struct exchange *exchange, struct error *err)
{
    bool is_for_drake = exchange->route && exchange->route->is_for_drake;
    g_autofree char *token = token_of(exchange, is_for_drake);
    exchange->admitted = token_admits(token);
    exchange->has_wrong_token = token && !exchange->admitted;
    if (exchange->route && exchange->route->is_open)
        return true;
    if (!exchange->admitted)
        return error_set(err, ERROR_UNAUTHORIZED,
                         token ? "the token is wrong"
                         : is_for_drake
                             ? "the daemon needs its token, in base_url as http://drake:TOKEN@HOST:PORT"
                             : "the daemon needs its token, as Authorization: Bearer TOKEN");
    return slot_admit(slot_of(exchange), err);
}

static bool check_body_size(const struct exchange *exchange, uint64_t size, struct error *err)
{
    uint64_t limit = exchange->route->body_limit ? exchange->route->body_limit() : 0;
    return size <= limit || error_set(err, ERROR_LIMIT, "the body is over the limit of %lu MiB for %s",
                                      limit / MIB, exchange->route->path);
}

static uint64_t announced_size(const struct exchange *exchange)
{
    const char *length = header_of(exchange, "Content-Length");
    return length ? g_ascii_strtoull(length, NULL, 10) : 0;
}

static void refuse_method(struct exchange *exchange)
{
    struct error err;
    const char *allowed = exchange->route->is_post ? "POST" : "GET, HEAD";
    error_format(&err, ERROR_INVALID_REQUEST, "%s takes only %s", exchange->route->path, allowed);
    exchange_refuse_with(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, &err);
    MHD_add_response_header(exchange->response, "Allow", allowed);
}

/* Some clients put a character set in this header, so only the names of compressions count. */
static bool accept_encoding(struct exchange *exchange)
{
    const char *encoding = header_of(exchange, "Content-Encoding");
    if (!encoding || !exchange->route->body_limit ||
        !g_regex_match_simple("\\b(gzip|deflate|compress|br|zstd)\\b", encoding, G_REGEX_CASELESS, 0))
        return true;
    exchange->is_gzipped = g_regex_match_simple("^(x-)?gzip\\s*$", encoding, G_REGEX_CASELESS, 0);
    return exchange->is_gzipped;
}

static void refuse_encoding(struct exchange *exchange)
{
    struct error err;
    error_format(&err, ERROR_INVALID_REQUEST, "Content-Encoding is '%.100s', and only gzip is read",
                 header_of(exchange, "Content-Encoding"));
    exchange_refuse_with(exchange, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, &err);
    MHD_add_response_header(exchange->response, "Accept-Encoding", "gzip");
}

static bool begin(struct exchange *exchange, const char *path, const char *method, struct error *err)
{
    const struct route *route = exchange->route = route_find(path, &exchange->name);
    if (!origin_check(exchange, err))
        return false;
    if (g_str_equal(method, "OPTIONS")) { /* a CORS preflight carries no token */
        exchange_respond(exchange, MHD_HTTP_NO_CONTENT, NULL, response_from_text(""));
        return true;
    }
    if (!check_token(exchange, err))
        return false;
    if (!route)
        return error_set(err, ERROR_NOT_FOUND, "there is nothing at '%.200s'", path);
    if (route->is_post ? !g_str_equal(method, "POST")
                       : !g_str_equal(method, "GET") && !g_str_equal(method, "HEAD")) {
        refuse_method(exchange);
        return true;
    }
    if (!accept_encoding(exchange)) {
        refuse_encoding(exchange);
        return true;
    }
    uint64_t size = announced_size(exchange);
    return check_body_size(exchange, size, err) && (size < SMALL_REQUEST_BYTES || memory_admit(size, err)) &&
           (!route->begin || route->begin(exchange, err));
}

static bool take(struct exchange *exchange, const char *bytes, size_t size, struct error *err)
{
    if (!check_body_size(exchange, exchange->received, err) ||
        (exchange->received >= SMALL_REQUEST_BYTES &&
         !memory_admit_for((struct memory_claim){exchange->received}, size, err)))
        return false;
    if (exchange->route->take && !exchange->is_gzipped)
        return exchange->route->take(exchange, bytes, size, err);
    blob_writer_append(&exchange->body, bytes, size);
    return true;
}

bool exchange_take_unpacked(struct exchange *exchange, const struct blob *body, struct error *err)
{
    exchange->is_gzipped = false;
    exchange->received = 0;
    bool taken = check_body_size(exchange, body->size, err);
    while (taken && exchange->received < body->size) {
        size_t offset = exchange->received, size = MIN(body->size - offset, UNPACKED_PIECE_BYTES);
        exchange->received += size;
        taken = take(exchange, (const char *)body->data + offset, size, err);
    }
    return taken;
}

static bool answer(struct exchange *exchange, struct error *err)
{
    return exchange->is_gzipped ? gzip_body_unpack(exchange, err) : exchange->route->answer(exchange, err);
}

/* libmicrohttpd accepts a response before the body or after it. In the first case it closes the
 * connection. */
static bool responds_before_body(const struct exchange *exchange)
{
    return header_of(exchange, "Expect") || announced_size(exchange) > MAX_DROPPED_BYTES;
}

enum MHD_Result exchange_handle(G_GNUC_UNUSED void *context, struct MHD_Connection *connection,
                                const char *path, const char *method, G_GNUC_UNUSED const char *version,
                                const char *bytes, size_t *size, void **request_state)
{
    struct exchange *exchange = *request_state;
    struct error err;
    if (!exchange) {
        *request_state = exchange = g_new(struct exchange, 1);
        *exchange = (struct exchange){connection, .peer = describe_peer(socket_of(connection))};
        active++;
        if (!begin(exchange, path, method, &err))
            exchange_refuse(exchange, &err);
        if (!exchange->response || !responds_before_body(exchange))
            return MHD_YES;
    } else if (*size > 0) {
        exchange->received += *size;
        if (!exchange->response && !take(exchange, bytes, *size, &err))
            exchange_refuse(exchange, &err);
        *size = 0;
        return exchange->response && exchange->received > MAX_DROPPED_BYTES ? MHD_NO : MHD_YES;
    } else if (exchange->abandoned) {
        return MHD_NO;
    } else if (!exchange->response && !answer(exchange, &err)) {
        exchange_refuse(exchange, &err);
    }
    return exchange->response ? MHD_queue_response(connection, exchange->status, exchange->response)
                              : MHD_YES;
}

void exchange_end(G_GNUC_UNUSED void *context, G_GNUC_UNUSED struct MHD_Connection *connection,
                  void **request_state, enum MHD_RequestTerminationCode cause)
{
    struct exchange *exchange = g_steal_pointer(request_state);
    if (!exchange)
        return;
    if (cause == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED)
        log_failure(exchange->peer, route_name(exchange),
                    &(struct error){ERROR_TIMEOUT, "the client stalled (--stall-timeout)"});
    if (exchange->state)
        exchange->clear_state(exchange->state);
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    blob_writer_discard(&exchange->body);
    g_free(exchange->etag);
    g_free(exchange->name);
    g_free(exchange->peer);
    g_free(exchange);
    active--;
}
