#include "net/outbox.h"

#include "base/dispose.h"

#define SHORT_LINE_BYTES 4096 /* a longer one is not worth copying */

struct parcel {
    uv_write_t write;
    struct outbox *outbox;
    GArray *replies;
    size_t bytes;
};

static void clear_reply(void *reply)
{
    reply_clear(reply);
}

static void free_parcel(void *data)
{
    struct parcel *parcel = data;
    g_array_unref(parcel->replies);
    g_free(parcel);
}

void outbox_add(struct outbox *outbox, struct reply *reply)
{
    if (!outbox->filling) {
        outbox->filling = g_new0(struct parcel, 1);
        outbox->filling->outbox = outbox;
        outbox->filling->replies = g_array_new(false, false, sizeof *reply);
        g_array_set_clear_func(outbox->filling->replies, clear_reply);
    }
    GArray *replies = outbox->filling->replies;
    size_t size = reply->line->len + reply->bytes;
    outbox->bytes += size;
    outbox->filling->bytes += size;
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
    struct parcel *parcel = (struct parcel *)write;
    struct outbox *outbox = parcel->outbox;
    uv_stream_t *stream = write->handle;
    outbox->bytes -= parcel->bytes;
    dispose(free_parcel, parcel, parcel->bytes);
    outbox->on_written(stream, status);
}

static void add_piece(GArray *pieces, const void *data, size_t size)
{
    g_array_append_vals(pieces, &(uv_buf_t){(char *)data, size}, 1);
}

int outbox_flush(struct outbox *outbox, uv_stream_t *stream)
{
    struct parcel *parcel = outbox->filling;
    if (!parcel)
        return 0;
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(uv_buf_t));
    for (guint i = 0; i < parcel->replies->len; i++) {
        const struct reply *reply = &g_array_index(parcel->replies, struct reply, i);
        add_piece(pieces, reply->line->str, reply->line->len);
        for (guint j = 0; reply->attachments && j < reply->attachments->len; j++) {
            const struct slice *bytes = &g_array_index(reply->attachments, struct slice, j);
            add_piece(pieces, slice_data(bytes), bytes->size);
        }
    }
    int status = uv_write(&parcel->write, stream, (const uv_buf_t *)pieces->data, pieces->len, on_written);
    if (status == 0)
        outbox->filling = NULL;
    return status;
}

void outbox_clear(struct outbox *outbox)
{
    g_clear_pointer(&outbox->filling, free_parcel);
}

bool outbox_is_writing(const struct outbox *outbox)
{
    return outbox->bytes > (outbox->filling ? outbox->filling->bytes : 0);
}
