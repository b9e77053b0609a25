/* A reply's raw bytes when they come as shared memory. A struct diorama_reply has no room to say so, so the
 * mappings are listed here. Any thread may call these. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Maps the files one after another, each from the start of a page. The caller keeps the descriptors. Returns
 * NULL on failure. */
void *mapping_create(const int *files, size_t count, size_t *size);

bool mapping_destroy(void *start); /* returns false if `start` is not a mapping's */
