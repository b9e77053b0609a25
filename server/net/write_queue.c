#include "net/write_queue.h"

#include "base/dispose.h"

#define SHORT_LINE_BYTES 4096 /* a longer one is not worth copying */

struct pending_write {
    uv_write_t write;
    struct write_queue *queue;
    GArray *replies;
    size_t bytes;
};

static void clear_reply(void *reply)
{
    reply_clear(reply);
}

static void free_pending_write(void *data)
{
    struct pending_write *pending = data;
    g_array_unref(pending->replies);
    g_free(pending);
}

void write_queue_add(struct write_queue *queue, struct reply *reply)
{
    if (!queue->filling) {
        queue->filling = g_new0(struct pending_write, 1);
        queue->filling->queue = queue;
        queue->filling->replies = g_array_new(false, false, sizeof *reply);
        g_array_set_clear_func(queue->filling->replies, clear_reply);
    }
    GArray *replies = queue->filling->replies;
    size_t size = reply_weight(reply);
    queue->bytes += size;
    queue->filling->bytes += size;
    struct reply *last = replies->len ? &g_array_index(replies, struct reply, replies->len - 1) : NULL;
    if (last && !last->attachments && !reply->attachments && size < SHORT_LINE_BYTES) {
        g_string_append_len(last->line, reply->line->str, (gssize)size);
        reply_clear(reply);
    } else {
        g_array_append_vals(replies, reply, 1);
        *reply = (struct reply){0};
    }
}

static void on_written(uv_write_t *write, int status)
{
    struct pending_write *pending = (struct pending_write *)write;
    struct write_queue *queue = pending->queue;
    uv_stream_t *stream = write->handle;
    queue->bytes -= pending->bytes;
    dispose(free_pending_write, pending, pending->bytes);
    queue->on_written(stream, status);
}

static void add_piece(GArray *pieces, const void *data, size_t size)
{
    g_array_append_vals(pieces, &(uv_buf_t){(char *)data, size}, 1);
}

int write_queue_flush(struct write_queue *queue, uv_stream_t *stream)
{
    struct pending_write *pending = queue->filling;
    if (!pending)
        return 0;
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(uv_buf_t));
    for (guint i = 0; i < pending->replies->len; i++) {
        const struct reply *reply = &g_array_index(pending->replies, struct reply, i);
        add_piece(pieces, reply->line->str, reply->line->len);
        for (guint j = 0; reply->attachments && j < reply->attachments->len; j++) {
            const struct slice *bytes = &g_array_index(reply->attachments, struct slice, j);
            add_piece(pieces, slice_data(bytes), bytes->size);
        }
    }
    int status = uv_write(&pending->write, stream, (const uv_buf_t *)pieces->data, pieces->len, on_written);
    if (status == 0)
        queue->filling = NULL;
    return status;
}

void write_queue_clear(struct write_queue *queue)
{
    g_clear_pointer(&queue->filling, free_pending_write);
}

bool write_queue_is_writing(const struct write_queue *queue)
{
    return queue->bytes > (queue->filling ? queue->filling->bytes : 0);
}
