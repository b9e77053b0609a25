/* A client's socket: lines and their raw bytes go to a session, and its replies come back. */
#pragma once

#include <stdbool.h>
#include <uv.h>

void connection_accept(uv_stream_t *listener);
void connection_adopt(uv_loop_t *loop, int fd); /* a connected Unix stream socket */

/* Each stops reading, answers what it has read, and closes. `on_done` follows the last. */
void connections_finish(void (*on_done)(void));
