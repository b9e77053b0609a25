/* A queue of replies to write. Those added between two flushes go out in one write. */
#pragma once

#include <uv.h>

#include "rpc/reply.h"

/* Start from {0}, then set the callback. */
struct write_queue {
    struct pending_write *filling;
    size_t bytes; /* the weight of what is added and not yet written */
    void (*on_written)(uv_stream_t *stream, int status);
};

void write_queue_add(struct write_queue *queue, struct reply *reply);  /* takes what the reply holds */
int write_queue_flush(struct write_queue *queue, uv_stream_t *stream); /* 0 or a libuv error */
bool write_queue_is_writing(const struct write_queue *queue); /* whether an earlier flush is unfinished */
void write_queue_clear(struct write_queue *queue);
