/* Reading what the user names. */
#pragma once

#include "status.h"

/* The whole of a file or a pipe; "-" is standard input. NULL on failure. */
GBytes *input_read(const char *path, GError **error);

/* Adds the names in a list: one a line, with any line ends, or each ended by a NUL. */
bool input_read_names(const char *path, GStrvBuilder *names, GError **error);
