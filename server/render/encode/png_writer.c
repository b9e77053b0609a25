#include "render/encode/png_writer.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

#include "base/parallel.h"
#include "base/vectors.h"

#define FILTER_UP 2
#define ADLER_BASE 65521
#define OPENING_BYTES 16
#define STRIP_BYTES (128 * 1024) /* Each strip is deflated alone, so the bytes are the same on any cores. */
#define BATCH_STRIPS 24
#define CHUNK_HEAD 8 /* its length and its type */
#define CHUNK_TAIL 4 /* its CRC */

static const struct {
    uint8_t bit_depth, color_type, pixel_bytes;
} LAYOUTS[] = {[PNG_RGB] = {8, 2, 3}, [PNG_RGBA] = {8, 6, 4}, [PNG_GREY16] = {16, 0, 2}};

/* Whole rows, each with its filter's byte. */
struct strip {
    uint8_t *filtered;
    uint32_t rows, copies; /* The picture has it several times in a row if it shows no change. */
    uint32_t checksum;
    uint8_t *chunk;
    size_t chunk_bytes;
};

struct png_writer {
    struct blob_writer *out;
    uint32_t rows_left, strip_rows, checksum;
    size_t row_bytes;
    uint8_t *next_row, *last_row;
    uint32_t strip_count; /* those that wait to be deflated, of which the last may be growing */
    struct strip strips[BATCH_STRIPS];
    _Alignas(max_align_t) uint8_t rows[]; /* two, which take turns */
};

size_t png_pixel_bytes(enum png_layout layout)
{
    return LAYOUTS[layout].pixel_bytes;
}

static void put_u32(uint8_t *out, uint32_t value)
{
    memcpy(out, &(uint32_t){GUINT32_TO_BE(value)}, sizeof value);
}

/* Puts the head and the tail around a chunk's data, and returns the size of it all. */
static size_t frame_chunk(uint8_t *chunk, const char type[4], uint32_t size)
{
    put_u32(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_u32(chunk + CHUNK_HEAD + size, crc32_gzip_refl(0, chunk + 4, 4 + size));
    return CHUNK_HEAD + size + CHUNK_TAIL;
}

static void write_small_chunk(struct blob_writer *out, const char type[4], const void *data, uint32_t size)
{
    uint8_t chunk[CHUNK_HEAD + 16 + CHUNK_TAIL];
    memcpy(chunk + CHUNK_HEAD, data, size);
    blob_writer_append(out, chunk, frame_chunk(chunk, type, size));
}

static void write_header(struct blob_writer *out, uint32_t width, uint32_t height, enum png_layout layout)
{
    uint8_t header[13] = {[8] = LAYOUTS[layout].bit_depth, LAYOUTS[layout].color_type};
    memcpy(header, (uint32_t[]){GUINT32_TO_BE(width), GUINT32_TO_BE(height)}, 8);
    blob_writer_append(out, "\x89PNG\r\n\x1a\n", 8);
    write_small_chunk(out, "IHDR", header, sizeof header);
    write_small_chunk(out, "IDAT", "\x78\x01", 2); /* zlib's header */
}

/* ISA-L's main loop mixes the stream's address into a hash when it meets the start of the data, so the same
 * picture would now and then give other bytes. A strip's start is therefore stored as it is, and becomes
 * ISA-L's history. Returns the bytes that this writes. */
static uint32_t store_opening(struct isal_zstream *stream, uint8_t *out, uint8_t *data, uint8_t size)
{
    const uint8_t header[] = {0, size, 0, (uint8_t)~size, UINT8_MAX};
    memcpy(mempcpy(out, header, sizeof header), data, size);
    isal_deflate_set_dict(stream, data, size);
    return sizeof header + size;
}

static size_t strip_bytes(const struct png_writer *writer, const struct strip *strip)
{
    return strip->rows * (1 + writer->row_bytes);
}

static void deflate_strip(void *data, uint32_t task, G_GNUC_UNUSED uint32_t thread)
{
    struct png_writer *writer = data;
    struct strip *strip = &writer->strips[task];
    size_t size = strip_bytes(writer, strip);
    struct deflater {
        struct isal_zstream stream;
        _Alignas(max_align_t) uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
    } *deflater = g_new(struct deflater, 1);
    size_t room = size + size / 2 + 1024; /* more than the codes of noise take */
    strip->chunk = g_malloc(CHUNK_HEAD + room + CHUNK_TAIL);
    struct isal_zstream *stream = memset(&deflater->stream, 0, sizeof *stream);
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->workspace;
    stream->level_buf_size = sizeof deflater->workspace;
    uint8_t opening = size > OPENING_BYTES ? OPENING_BYTES : 0, *out = strip->chunk + CHUNK_HEAD;
    uint32_t stored = opening ? store_opening(stream, out, strip->filtered, opening) : 0;
    stream->next_in = strip->filtered + opening;
    stream->avail_in = (uint32_t)size - opening;
    stream->next_out = out + stored;
    stream->avail_out = (uint32_t)room - stored;
    /* A flush ends on a whole byte, so that the next strip's blocks can follow. */
    stream->end_of_stream = writer->rows_left == 0 && task + 1 == writer->strip_count;
    stream->flush = stream->end_of_stream ? NO_FLUSH : SYNC_FLUSH;
    isal_deflate(stream);
    g_assert(stream->avail_in == 0 && stream->avail_out > 0);
    strip->chunk_bytes = frame_chunk(strip->chunk, "IDAT", stored + stream->total_out);
    strip->checksum = isal_adler32(1, strip->filtered, size);
    g_free(deflater);
}

/* The Adler-32 of two pieces, from that of each and the second's size. */
static uint32_t join_checksums(uint32_t first, uint32_t second, uint64_t size)
{
    uint64_t carried = (first & 0xffff) + ADLER_BASE - 1;
    uint64_t low = carried + (second & 0xffff), high = (first >> 16) + (second >> 16) + carried * size;
    return (uint32_t)(high % ADLER_BASE << 16 | low % ADLER_BASE);
}

static void write_strips(struct png_writer *writer)
{
    parallel_for(writer->strip_count, deflate_strip, writer);
    for (struct strip *strip = writer->strips; strip < writer->strips + writer->strip_count; strip++) {
        for (uint32_t i = 0; i < strip->copies; i++) {
            blob_writer_append(writer->out, strip->chunk, strip->chunk_bytes);
            writer->checksum = join_checksums(writer->checksum, strip->checksum, strip_bytes(writer, strip));
        }
        g_free(strip->chunk);
    }
    writer->strip_count = 0;
}

static struct strip *begin_strip(struct png_writer *writer, uint32_t copies)
{
    if (writer->strip_count == BATCH_STRIPS)
        write_strips(writer);
    struct strip *strip = &writer->strips[writer->strip_count++];
    if (!strip->filtered)
        strip->filtered = g_malloc_n(writer->strip_rows, 1 + writer->row_bytes);
    *strip = (struct strip){strip->filtered, .copies = copies};
    return strip;
}

/* Returns where the differences of the next row go. */
static uint8_t *begin_row(struct png_writer *writer)
{
    struct strip *strip = writer->strip_count ? &writer->strips[writer->strip_count - 1] : NULL;
    if (!strip || strip->rows == writer->strip_rows)
        strip = begin_strip(writer, 1);
    uint8_t *filtered = strip->filtered + strip_bytes(writer, strip);
    strip->rows++;
    writer->rows_left -= strip->copies;
    *filtered = FILTER_UP;
    return filtered + 1;
}

static void end_if_complete(struct png_writer *writer)
{
    if (writer->rows_left > 0)
        return;
    write_strips(writer);
    write_small_chunk(writer->out, "IDAT", &(uint32_t){GUINT32_TO_BE(writer->checksum)}, 4);
    write_small_chunk(writer->out, "IEND", "", 0);
}

FOR_WIDEST_VECTORS static void subtract_rows(uint8_t *restrict out, const uint8_t *restrict row,
                                             const uint8_t *restrict above, size_t size)
{
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
}

struct png_writer *png_writer_create(struct blob_writer *out, uint32_t width, uint32_t height,
                                     enum png_layout layout)
{
    size_t row_bytes = (size_t)width * LAYOUTS[layout].pixel_bytes;
    uint32_t strip_rows = (uint32_t)CLAMP(STRIP_BYTES / (1 + row_bytes), 1, height);
    struct png_writer *writer = g_malloc0(sizeof *writer + 2 * row_bytes);
    *writer =
        (struct png_writer){out, height, strip_rows, 1, row_bytes, writer->rows, writer->rows + row_bytes};
    write_header(out, width, height, layout);
    return writer;
}

uint8_t *png_writer_next_row(struct png_writer *writer)
{
    return writer->next_row;
}

void png_writer_add_row(struct png_writer *writer)
{
    uint8_t *row = writer->next_row;
    subtract_rows(begin_row(writer), row, writer->last_row, writer->row_bytes);
    writer->next_row = writer->last_row;
    writer->last_row = row;
    end_if_complete(writer);
}

void png_writer_repeat_row(struct png_writer *writer, uint32_t count)
{
    if (count == 0)
        return;
    uint32_t rows_after = writer->rows_left - count;
    uint32_t copies = (count - 1) / writer->strip_rows; /* A strip that ends the stream has no copies. */
    if (copies > 1)
        begin_strip(writer, copies);
    while (writer->rows_left > rows_after)
        memset(begin_row(writer), 0, writer->row_bytes);
    memcpy(writer->next_row, writer->last_row, writer->row_bytes);
    end_if_complete(writer);
}

void png_writer_destroy(struct png_writer *writer)
{
    for (int i = 0; writer && i < BATCH_STRIPS; i++)
        g_free(writer->strips[i].filtered);
    g_free(writer);
}
