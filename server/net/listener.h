/* Where connections come from. */
#pragma once

#include <uv.h>

#include "protocol/error.h"

enum service { SERVICE_LINES, SERVICE_HTTP };

/* Whether the daemon's flags allow it. */
bool listener_check(const char *address, struct error *err);

/* Returns the address that was bound, for g_free, or NULL. */
char *listener_open(uv_loop_t *loop, const char *address, enum service service, struct error *err);

/* For a private daemon: each packet on `control` brings a connection, and its end calls `on_end`. */
void listener_adopt_control(uv_loop_t *loop, int control, void (*on_end)(void));

void listeners_close(void);
