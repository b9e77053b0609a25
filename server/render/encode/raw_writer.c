#include "render/encode/raw_writer.h"

#define STRIP_BYTES ((size_t)64 * 1024) /* few enough to stay in the cache until they are written */

struct raw_writer {
    struct blob_writer *out;
    size_t offset, row_bytes, strip_bytes; /* the first is where the strip belongs in `out` */
    uint32_t rows_left;
    _Alignas(max_align_t) uint8_t strip[];
};

struct raw_writer *raw_writer_create(struct blob_writer *out, size_t row_bytes, uint32_t height)
{
    struct raw_writer *writer = g_malloc(sizeof *writer + STRIP_BYTES + row_bytes);
    *writer = (struct raw_writer){out, blob_writer_reserve(out, row_bytes * height), row_bytes, 0, height};
    return writer;
}

uint8_t *raw_writer_next_row(struct raw_writer *writer)
{
    return writer->strip + writer->strip_bytes;
}

void raw_writer_add_row(struct raw_writer *writer)
{
    writer->strip_bytes += writer->row_bytes;
    if (--writer->rows_left > 0 && writer->strip_bytes < STRIP_BYTES)
        return;
    blob_writer_overwrite(writer->out, writer->offset, writer->strip, writer->strip_bytes);
    writer->offset += writer->strip_bytes;
    writer->strip_bytes = 0;
}

void raw_writer_destroy(struct raw_writer *writer)
{
    g_free(writer);
}
