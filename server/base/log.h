/* Lines on standard error, as text or JSON. Control characters are escaped, so a client's text stays one
 * line. Any thread. */
#pragma once

#include "protocol/error.h"

void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* `request` is a method or a route. */
void log_failure(const char *peer, const char *request, const struct error *err);

/* From here on a thread does the writing, so that a stalled reader costs lines and not the daemon.
 * `secret`, which may be NULL, is struck from every line. */
void log_open(bool as_json, const char *secret);
void log_close(void); /* waits a moment for the last lines */
