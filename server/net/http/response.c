#include "net/http/response.h"

#include "base/dispose.h"

#define CONTENT_POLICY                                                                                       \
    "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; frame-ancestors 'none'"

unsigned status_for(enum error_kind kind)
{
    static const unsigned STATUSES[ERROR_KIND_COUNT] = {
        [ERROR_NONE] = MHD_HTTP_OK,
        [ERROR_PARSE] = MHD_HTTP_BAD_REQUEST,
        [ERROR_INVALID_REQUEST] = MHD_HTTP_BAD_REQUEST,
        [ERROR_UNKNOWN_METHOD] = MHD_HTTP_BAD_REQUEST,
        [ERROR_INVALID_PARAMS] = MHD_HTTP_BAD_REQUEST,
        [ERROR_UNAUTHORIZED] = MHD_HTTP_UNAUTHORIZED,
        [ERROR_FORBIDDEN] = MHD_HTTP_FORBIDDEN,
        [ERROR_NOT_FOUND] = MHD_HTTP_NOT_FOUND,
        [ERROR_EXISTS] = MHD_HTTP_CONFLICT,
        [ERROR_IN_USE] = MHD_HTTP_CONFLICT,
        [ERROR_LIMIT] = MHD_HTTP_CONTENT_TOO_LARGE,
        [ERROR_BAD_FILE] = MHD_HTTP_UNPROCESSABLE_CONTENT,
        [ERROR_UNSUPPORTED] = MHD_HTTP_UNPROCESSABLE_CONTENT,
        [ERROR_MISSING_FILES] = MHD_HTTP_UNPROCESSABLE_CONTENT,
        [ERROR_BAD_SHADER] = MHD_HTTP_UNPROCESSABLE_CONTENT,
        /* These are not 5xx, or a proxy would retry a file that kills workers on every other daemon. */
        [ERROR_TIMEOUT] = MHD_HTTP_UNPROCESSABLE_CONTENT,
        [ERROR_WORKER_FAILED] = MHD_HTTP_UNPROCESSABLE_CONTENT,
        [ERROR_BUSY] = MHD_HTTP_SERVICE_UNAVAILABLE,
    };
    return STATUSES[kind] ? STATUSES[kind] : MHD_HTTP_INTERNAL_SERVER_ERROR;
}

struct MHD_Response *response_from_text(const char *text)
{
    return MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
}

/* What a response's pieces point into. */
struct contents {
    struct reply reply;
    void *storage;
};

static void free_contents(void *data)
{
    struct contents *contents = data;
    reply_clear(&contents->reply);
    g_free(contents->storage);
    g_free(contents);
}

static void release_contents(void *contents)
{
    dispose(free_contents, contents, ((struct contents *)contents)->reply.line->len);
}

GArray *response_pieces_create(void)
{
    return g_array_new(false, false, sizeof(struct MHD_IoVec));
}

struct MHD_Response *response_from_pieces(const GArray *pieces, struct reply *reply, void *storage)
{
    struct contents *contents = g_memdup2(&(struct contents){*reply, storage}, sizeof *contents);
    *reply = (struct reply){0};
    return MHD_create_response_from_iovec((const struct MHD_IoVec *)pieces->data, pieces->len,
                                          release_contents, contents);
}

static struct MHD_Response *response_from(struct reply *reply, size_t line_size)
{
    g_autoptr(GArray) pieces = response_pieces_create();
    g_array_append_vals(pieces, &(struct MHD_IoVec){reply->line->str, line_size}, 1);
    for (guint i = 0; reply->attachments && i < reply->attachments->len; i++) {
        const struct slice *bytes = &g_array_index(reply->attachments, struct slice, i);
        g_array_append_vals(pieces, &(struct MHD_IoVec){slice_data(bytes), bytes->size}, 1);
    }
    return response_from_pieces(pieces, reply, NULL);
}

struct MHD_Response *response_from_result(struct reply *reply)
{
    size_t size;
    const char *result = reply_result_text(reply, &size);
    g_autoptr(GArray) pieces = response_pieces_create();
    g_array_append_vals(pieces, (struct MHD_IoVec[]){{result, size}, {"\n", 1}}, 2);
    return response_from_pieces(pieces, reply, NULL);
}

struct MHD_Response *response_from_reply(struct reply *reply)
{
    return response_from(reply, reply->line->len);
}

struct MHD_Response *response_from_raw_bytes(struct reply *reply)
{
    return response_from(reply, 0);
}

void response_add_usual_headers(struct MHD_Response *response, unsigned status, const char *type,
                                const char *etag)
{
    if (type) {
        MHD_add_response_header(response, "Content-Type", type);
        MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    }
    if (etag) {
        MHD_add_response_header(response, "ETag", etag);
        MHD_add_response_header(response, "Vary", "Accept, Origin");
    }
    if (etag || type)
        MHD_add_response_header(response, "Cache-Control", etag ? "private, no-cache" : "no-store");
    if (type && g_str_has_prefix(type, "text/html"))
        MHD_add_response_header(response, "Content-Security-Policy", CONTENT_POLICY);
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        MHD_add_response_header(response, "Retry-After", "1");
}

void response_allow_origin(struct MHD_Response *response, const char *origin)
{
    MHD_add_response_header(response, "Access-Control-Allow-Origin", origin);
    MHD_add_response_header(response, "Access-Control-Allow-Headers",
                            "Authorization, Content-Type, Content-Encoding, If-None-Match");
    MHD_add_response_header(response, "Access-Control-Expose-Headers",
                            "Diorama-Revision, Diorama-Warning, Diorama-Warning-Count, ETag, Retry-After");
}
