/* One HTTP request and its response: the checks common to all routes, and reading the body. Call it only
 * on the event loop. */
#pragma once

#include <microhttpd.h>
#include <uv.h>

#include "net/slots.h"
#include "protocol/limits.h"
#include "rpc/reply.h"

struct exchange;

struct route {
    const char *path; /* a * in it stands for a name */
    bool is_post;
    bool is_open;                 /* needs no token */
    bool is_for_drake;            /* its errors are text, and its token may be a URL's password */
    uint64_t (*body_limit)(void); /* NULL if the route takes no body */

    /* A callback that returns false ends the exchange with its error. `begin` may be NULL. Without `take`,
     * the bytes are collected in `body`. `take` may run on a thread. `answer` must respond or call
     * exchange_wait. */
    bool (*begin)(struct exchange *exchange, struct error *err);
    bool (*take)(struct exchange *exchange, const char *bytes, size_t size, struct error *err);
    bool (*answer)(struct exchange *exchange, struct error *err);
};

struct exchange {
    struct MHD_Connection *connection;
    const struct route *route;
    char *name; /* the text that matched the route's * */
    char *peer;
    bool admitted;        /* it has shown the token, or needs none */
    bool has_wrong_token; /* a bearer token was sent, and it is wrong */
    bool is_gzipped;      /* until its body has been unpacked */
    struct blob_writer body;
    uint64_t received;

    void *state; /* owned by the route */
    void (*clear_state)(void *state);

    bool waiting, abandoned;
    char *etag; /* for the response, which may then be cached; NULL if it has none */
    unsigned status;
    struct MHD_Response *response;
};

/* libmicrohttpd's callbacks. */
enum MHD_Result exchange_handle(void *context, struct MHD_Connection *connection, const char *path,
                                const char *method, const char *version, const char *bytes, size_t *size,
                                void **request_state);
void exchange_end(void *context, struct MHD_Connection *connection, void **request_state,
                  enum MHD_RequestTerminationCode cause);

unsigned exchanges_active(void);

/* Suspends the exchange until one of the next three is called. After exchange_resume, its route answers it.
 */
void exchange_wait(struct exchange *exchange);
void exchange_resume(struct exchange *exchange);
void exchange_respond(struct exchange *exchange, unsigned status, const char *type,
                      struct MHD_Response *response);
void exchange_abandon(struct exchange *exchange);

/* Gives the route the whole of a body that was compressed. A thread calls it while the exchange is suspended.
 */
bool exchange_take_unpacked(struct exchange *exchange, const struct blob *body, struct error *err);

/* Responds with a reply that failed, and takes its contents. */
void exchange_respond_failure(struct exchange *exchange, unsigned status, struct reply *reply);

/* These respond with `err` and log it. The first takes the status from the error's kind. */
void exchange_refuse(struct exchange *exchange, const struct error *err);
void exchange_refuse_with(struct exchange *exchange, unsigned status, const struct error *err);

static inline const char *header_of(const struct exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static inline const char *argument_of(const struct exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
}

static inline int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static inline struct slot *slot_of(const struct exchange *exchange)
{
    return MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}
