/* A client's socket: what it reads goes to a session, and the replies come back. */
#pragma once

#include <stdbool.h>
#include <uv.h>

void connection_adopt(uv_loop_t *loop, int fd); /* a connected stream socket */

/* What an HTTP request leaves when it becomes a WebSocket. */
struct upgrade {
    int socket;        /* which stays the caller's, until `on_closed` */
    const char *early; /* bytes that were read with the request */
    size_t early_size;
    bool admitted;
    const char *scene; /* to be opened once it is admitted; may be NULL */
    void (*on_closed)(void *context);
    void *context;
};

void connection_upgrade(uv_loop_t *loop, const struct upgrade *upgrade);

/* Each stops reading, answers what it has read, and closes. `on_done` follows the last. */
void connections_finish(void (*on_done)(void));
bool connections_are_closed(void);
