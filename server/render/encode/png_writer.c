#include "render/encode/png_writer.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

#define FILTER_UP 2
#define OPENING_BYTES 16
#define CHUNK_BYTES (256 * 1024)
#define STRIP_BYTES (128 * 1024) /* of filtered rows: few enough to stay in the cache until deflated */

static const struct {
    uint8_t bit_depth, color_type, pixel_bytes;
} LAYOUTS[] = {[PNG_RGB] = {8, 2, 3}, [PNG_RGBA] = {8, 6, 4}, [PNG_GREY16] = {16, 0, 2}};

struct png_writer {
    struct blob_writer *out;
    uint32_t rows_left;
    size_t row_bytes, strip_bytes;
    struct isal_zstream stream;
    _Alignas(max_align_t) uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
    uint8_t strip[STRIP_BYTES], chunk[CHUNK_BYTES];
    _Alignas(max_align_t) uint8_t rows[]; /* two, which take turns */
};

size_t png_pixel_bytes(enum png_layout layout)
{
    return LAYOUTS[layout].pixel_bytes;
}

static void append_u32(struct blob_writer *out, uint32_t value)
{
    blob_writer_append(out, &(uint32_t){GUINT32_TO_BE(value)}, sizeof value);
}

static void write_chunk(struct blob_writer *out, const char type[4], const void *data, uint32_t size)
{
    append_u32(out, size);
    blob_writer_append(out, type, 4);
    blob_writer_append(out, data, size);
    append_u32(out, crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), data, size));
}

static void write_header(struct blob_writer *out, uint32_t width, uint32_t height, enum png_layout layout)
{
    uint8_t header[13] = {[8] = LAYOUTS[layout].bit_depth, LAYOUTS[layout].color_type};
    memcpy(header, (uint32_t[]){GUINT32_TO_BE(width), GUINT32_TO_BE(height)}, 8);
    blob_writer_append(out, "\x89PNG\r\n\x1a\n", 8);
    write_chunk(out, "IHDR", header, sizeof header);
}

/* ISA-L's main loop mixes the stream's address into a hash when it meets the start of the data, so the same
 * picture would now and then give other bytes. A short block of its own takes the start past that loop. */
static void deflate_opening(struct png_writer *writer)
{
    struct isal_zstream *stream = &writer->stream;
    uint16_t is_last = stream->end_of_stream;
    stream->next_out = writer->chunk;
    stream->avail_out = CHUNK_BYTES;
    stream->avail_in = OPENING_BYTES;
    stream->end_of_stream = false;
    stream->flush = SYNC_FLUSH;
    isal_deflate(stream);
    stream->flush = NO_FLUSH;
    stream->end_of_stream = is_last;
    stream->avail_in = (uint32_t)writer->strip_bytes - OPENING_BYTES;
}

static void deflate_strip(struct png_writer *writer)
{
    struct isal_zstream *stream = &writer->stream;
    stream->next_in = writer->strip;
    stream->avail_in = (uint32_t)writer->strip_bytes;
    if (stream->total_in == 0 && writer->strip_bytes > OPENING_BYTES)
        deflate_opening(writer);
    for (bool ended = false; stream->end_of_stream ? !ended : stream->avail_in > 0;) {
        if (stream->avail_out == 0) {
            stream->next_out = writer->chunk;
            stream->avail_out = CHUNK_BYTES;
        }
        isal_deflate(stream);
        ended = stream->internal_state.state == ZSTATE_END;
        if (stream->avail_out == 0 || ended)
            write_chunk(writer->out, "IDAT", writer->chunk, CHUNK_BYTES - stream->avail_out);
    }
    writer->strip_bytes = 0;
}

static void subtract_rows(uint8_t *restrict out, const uint8_t *restrict row, const uint8_t *restrict above,
                          size_t size)
{
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
}

struct png_writer *png_writer_create(struct blob_writer *out, uint32_t width, uint32_t height,
                                     enum png_layout layout)
{
    size_t row_bytes = (size_t)width * LAYOUTS[layout].pixel_bytes;
    struct png_writer *writer =
        g_malloc(sizeof *writer + 2 * row_bytes); /* too large to zero for each frame */
    writer->out = out;
    writer->rows_left = height;
    writer->row_bytes = row_bytes;
    writer->strip_bytes = 0;
    memset(writer->rows, 0, 2 * row_bytes);

    struct isal_zstream *stream = memset(&writer->stream, 0, sizeof *stream);
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = writer->workspace;
    stream->level_buf_size = sizeof writer->workspace;
    stream->gzip_flag = IGZIP_ZLIB;
    write_header(out, width, height, layout);
    return writer;
}

uint8_t *png_writer_next_row(struct png_writer *writer)
{
    return writer->rows + writer->rows_left % 2 * writer->row_bytes;
}

void png_writer_add_row(struct png_writer *writer)
{
    const uint8_t *row = png_writer_next_row(writer);
    writer->rows_left--;
    uint8_t *filtered = writer->strip + writer->strip_bytes;
    filtered[0] = FILTER_UP;
    subtract_rows(filtered + 1, row, png_writer_next_row(writer), writer->row_bytes);
    writer->strip_bytes += 1 + writer->row_bytes;
    writer->stream.end_of_stream = writer->rows_left == 0;
    if (writer->rows_left == 0 || writer->strip_bytes + 1 + writer->row_bytes > STRIP_BYTES)
        deflate_strip(writer);
    if (writer->rows_left == 0)
        write_chunk(writer->out, "IEND", "", 0);
}

void png_writer_destroy(struct png_writer *writer)
{
    g_free(writer);
}
