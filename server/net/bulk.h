/* Filling shared memory costs a millisecond a megabyte, so a fast sender's raw bytes are taken in by a
 * thread. */
#pragma once

#include "base/blob.h"

#define BULK_BYTES ((size_t)256 * 1024) /* fewer are not worth a thread */

/* Takes `socket`, which does not block. Moves up to `size` bytes, for as long as they keep coming and no more
 * than a moment, and returns how many. Whatever stopped it is left for the next read to find. */
size_t bulk_receive(int socket, struct blob_writer *out, size_t size);
