/* Saves the pictures and documents that the daemon sends. */
#pragma once

#include <stdio.h>

#include "status.h"

#define STANDARD_STREAM "-"

/* These write the reply's blob `name`, or any bytes, to `path` atomically, and create its folders. Any thread
 * may call them. */
bool output_save_blob(const struct diorama_reply *reply, const char *name, const char *path, GError **error);
bool output_save(const void *data, size_t size, const char *path, GError **error);

/* A scratch file holds an output that is too large for memory. It is on the disk that `path` is on, and has
 * no name, so nothing is left of it however the program ends. The caller closes it. */
FILE *output_open_scratch(const char *path, GError **error);

/* Fails if any write to the scratch file has failed. */
bool output_flush_scratch(FILE *scratch, const char *path, GError **error);

/* Saves all that the scratch file holds, as output_save does. */
bool output_save_scratch(FILE *scratch, const char *path, GError **error);

/* Removes the temporary files that a killed program left beneath `folder`. Those that were written since
 * `before`, in the units of g_get_real_time, may be a running program's, and stay. */
void output_remove_leftovers(const char *folder, gint64 before);

bool output_is_standard(const char *path);

/* True for standard output, a device or a pipe. Those are written in place, and their names are not printed.
 */
bool output_is_streamed(const char *path);
