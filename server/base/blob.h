/* Immutable bytes in a sealed memfd: any thread may read them, and any process may be given them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "protocol/error.h"

struct blob {
    const uint8_t *data; /* page aligned; NULL only if it is lent */
    size_t size;
    int fd;
    GBytes *digest; /* NULL until slice_digest has needed it */
};

/* Takes `fd`, also on failure, and refuses one that could still be changed. */
struct blob *blob_adopt(int fd, struct error *err);

/* A client's own file may change, shrink or stall, so the daemon never reads it. It only passes it on to an
 * importer, which maps it. Both take `fd`. */
struct blob *blob_from_lent_file(int fd, size_t size);
struct blob *blob_adopt_unsealed(int fd, struct error *err);

static inline bool blob_is_lent(const struct blob *blob)
{
    return !blob->data;
}

struct blob *blob_from_bytes(const void *data, size_t size, struct error *err);
struct blob *blob_from_file(int fd, size_t size, struct error *err); /* its next `size` bytes, or fewer */
struct blob *blob_ref(struct blob *blob);
void blob_unref(struct blob *blob); /* accepts NULL */

uint64_t blob_bytes_held(void); /* by this process, including blobs being written */

/* Checks that one more long-lived blob is allowed. Half of the descriptors are reserved for connections
 * and running jobs. */
bool blob_may_be_kept(struct error *err);

/* A part of a blob, holding a reference to it. */
struct slice {
    struct blob *blob;
    size_t offset, size;
};

static inline const uint8_t *slice_data(const struct slice *slice)
{
    return slice->blob->data + slice->offset;
}

/* An empty GArray of struct slice that owns their references. */
GArray *slices_create(void);
guint slices_add(GArray *slices, const struct slice *slice); /* refs its blob, if any; returns its index */

/* An empty table from names to struct slice, which owns both. */
GHashTable *named_slices_create(void);

/* Fills a blob front to back, outside the heap. Start from {0}. The first failure is kept and reported by
 * blob_writer_finish, so the calls before it need no checks. */
struct blob_writer {
    bool open;
    int fd, failure;
    size_t size;
};

/* These return the offset of what they add. Reserved bytes read as zero. */
size_t blob_writer_append(struct blob_writer *writer, const void *data, size_t size);
size_t blob_writer_reserve(struct blob_writer *writer, size_t size);
size_t blob_writer_append_aligned(struct blob_writer *writer, const void *data, size_t size);

size_t blob_writer_align(struct blob_writer *writer); /* pads it for any type, and returns its size */
void blob_writer_overwrite(struct blob_writer *writer, size_t offset, const void *data, size_t size);

/* Maps what has been written so far, or returns NULL. The caller unmaps the writer's present size. */
const uint8_t *blob_writer_map(struct blob_writer *writer);

/* For a worker. A writer that grows past `bytes` fails as `busy`, since the daemon has no room for it. */
void blob_writers_set_limit(uint64_t bytes);

/* Both reset the writer, so that it can be used again. */
struct blob *blob_writer_finish(struct blob_writer *writer, struct error *err);
void blob_writer_discard(struct blob_writer *writer);
