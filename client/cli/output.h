/* Saving the pictures and documents that the daemon sends. */
#pragma once

#include "status.h"

#define STANDARD_STREAM "-"

/* Write the reply's blob `name`, or any bytes, to `path`: whole or not at all, making its folders. Any
 * thread. */
bool output_save_blob(const struct diorama_reply *reply, const char *name, const char *path, GError **error);
bool output_save(const void *data, size_t size, const char *path, GError **error);

bool output_is_standard(const char *path);

/* True for standard output, a device or a pipe: what is written in place, and is not news to print. */
bool output_is_streamed(const char *path);
