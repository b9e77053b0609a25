/* A connection's byte stream. Every call blocks.
 *
 * Writes report nothing. A daemon that hangs up on a request says why first, so a failed write is kept, and
 * reported only by the read that finds nothing left. After a failed read, all reads fail. */
#pragma once

#include <glib.h>

#include "diorama.h"

struct channel {
    int fd;
    int timeout_ms; /* of each wait; 0 means none */
    GString *input;
    size_t consumed;              /* the part of `input` already handed out */
    GArray *descriptors;          /* those that have come, and that no reply has taken yet */
    struct diorama_error failure; /* the first failure; its kind is empty until then */
};

void channel_open(struct channel *channel, int fd); /* takes `fd` */
void channel_close(struct channel *channel);

/* A reset makes the daemon drop its work for this client, where after a plain close it would finish. */
void channel_reset_on_close(const struct channel *channel, bool resets);

/* `more` holds a short write back until the rest of its request follows. */
void channel_write(struct channel *channel, const struct diorama_attachment *part, bool more);

/* Returns false if a read would still wait after `milliseconds`, which may be negative for no limit. */
bool channel_has_input(struct channel *channel, int milliseconds);

/* These return memory for g_free. A line comes with a NUL in place of its newline. */
char *channel_read_line(struct channel *channel, size_t *size, struct diorama_error *err);
void *channel_read_bytes(struct channel *channel, size_t size, struct diorama_error *err);

/* Maps the next `count` files that have come, as mapping_create does. */
void *channel_map_files(struct channel *channel, size_t count, size_t *size, struct diorama_error *err);

/* Closes the connection when the reader has lost its place in the stream. Returns false. */
bool channel_abort(struct channel *channel, const char *cause, struct diorama_error *err);
