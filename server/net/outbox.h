/* Replies on their way out. Those added between two flushes leave in one write. */
#pragma once

#include <uv.h>

#include "commands/reply.h"

/* Start from {0}, then set the callback. */
struct outbox {
    struct parcel *filling;
    size_t bytes; /* added and not yet written */
    void (*on_written)(uv_stream_t *stream, int status);
};

void outbox_add(struct outbox *outbox, struct reply *reply);  /* takes what the reply holds */
int outbox_flush(struct outbox *outbox, uv_stream_t *stream); /* 0 or a libuv error */
bool outbox_is_writing(const struct outbox *outbox);          /* what was flushed earlier */
void outbox_clear(struct outbox *outbox);
