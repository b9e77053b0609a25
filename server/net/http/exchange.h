/* One HTTP request and its response: the checks that every one passes, and its body. On the loop only. */
#pragma once

#include <microhttpd.h>
#include <uv.h>

#include "commands/reply.h"
#include "net/door.h"
#include "protocol/limits.h"

struct exchange;

struct route {
    const char *path; /* a * in it stands for a name */
    bool is_post;
    bool is_open;                 /* to clients without the token */
    uint64_t (*body_limit)(void); /* NULL if it takes none */

    /* Each ends the exchange with an error by giving false. `begin` may be NULL, and without `take` the bytes
     * go in `body`. `answer` responds, or has the exchange wait. */
    bool (*begin)(struct exchange *exchange, struct error *err);
    bool (*take)(struct exchange *exchange, const char *bytes, size_t size, struct error *err);
    bool (*answer)(struct exchange *exchange, struct error *err);
};

struct exchange {
    struct MHD_Connection *connection;
    const struct route *route;
    char *name; /* what stood for the * */
    char *peer;
    bool admitted;        /* it has shown the token, or needs none */
    bool has_wrong_token; /* rather than none, or a proxy's own password */
    struct blob_writer body;
    uint64_t received;

    void *state; /* the route's own */
    void (*clear_state)(void *state);

    bool waiting, abandoned;
    unsigned status;
    struct MHD_Response *response;
};

/* For the library. */
enum MHD_Result exchange_handle(void *context, struct MHD_Connection *connection, const char *path,
                                const char *method, const char *version, const char *bytes, size_t *size,
                                void **slot);
void exchange_end(void *context, struct MHD_Connection *connection, void **slot,
                  enum MHD_RequestTerminationCode cause);

unsigned exchanges_under_way(void);

/* For the routes. A waiting exchange is not ended until one of the two calls after this. */
void exchange_wait(struct exchange *exchange);
void exchange_respond(struct exchange *exchange, unsigned status, const char *type,
                      struct MHD_Response *response);
void exchange_abandon(struct exchange *exchange);

void exchange_refuse(struct exchange *exchange, const struct error *err); /* responds with it, and logs it */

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

static inline struct guest *guest_of(const struct exchange *exchange)
{
    return MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}
