/* libmicrohttpd on the daemon's loop. */
#pragma once

#include <uv.h>

#include "protocol/error.h"

bool http_start(uv_loop_t *loop, struct error *err);
void http_adopt(int fd); /* a connected stream socket */

/* Each response now closes its connection. `on_idle` is called whenever no request is left under way. */
void http_finish(void (*on_idle)(void));
bool http_is_idle(void);
bool http_is_finishing(void);
void http_stop(void); /* once it is idle, and its WebSockets have closed */

void http_run_soon(void); /* after anything is done to a connection from outside the library's own calls */
