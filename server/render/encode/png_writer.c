#include "render/encode/png_writer.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

#include "base/parallel.h"

#define FILTER_UP 2
#define OPENING_BYTES 16
#define STRIP_BYTES (128 * 1024) /* Each strip is deflated alone, so the bytes are the same on any cores. */
#define BATCH_STRIPS 24
#define CHUNK_HEAD 8 /* its length and its type */
#define CHUNK_TAIL 4 /* its CRC */

static const struct {
    uint8_t bit_depth, color_type, pixel_bytes;
} LAYOUTS[] = {[PNG_RGB] = {8, 2, 3}, [PNG_RGBA] = {8, 6, 4}, [PNG_GREY16] = {16, 0, 2}};

struct png_writer {
    struct blob_writer *out;
    uint32_t rows_left, checksum;
    size_t row_bytes, strip_bytes; /* A strip has whole rows, each with its filter's byte. */
    size_t filtered_bytes;         /* those that wait to be deflated */
    uint8_t *filtered;
    _Alignas(max_align_t) uint8_t rows[]; /* two, which take turns */
};

/* The strips that are deflated at once. */
struct batch {
    struct png_writer *writer;
    struct chunk {
        uint8_t *bytes;
        size_t size;
    } chunks[BATCH_STRIPS];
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

static void write_end(const struct png_writer *writer)
{
    write_small_chunk(writer->out, "IDAT", &(uint32_t){GUINT32_TO_BE(writer->checksum)}, 4);
    write_small_chunk(writer->out, "IEND", "", 0);
}

/* A flush ends on a whole byte, so that the next strip's blocks can follow. */
static void deflate_and_flush(struct isal_zstream *stream, size_t size, bool is_last)
{
    stream->avail_in = (uint32_t)size;
    stream->end_of_stream = is_last;
    stream->flush = is_last ? NO_FLUSH : SYNC_FLUSH;
    isal_deflate(stream);
    g_assert(stream->avail_in == 0 && stream->avail_out > 0);
}

static struct chunk deflate_strip(uint8_t *strip, size_t size, bool is_last)
{
    struct deflater {
        struct isal_zstream stream;
        _Alignas(max_align_t) uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
    } *deflater = g_new(struct deflater, 1);
    size_t room = size + size / 2 + 1024; /* more than the codes of noise take */
    uint8_t *chunk = g_malloc(CHUNK_HEAD + room + CHUNK_TAIL);
    struct isal_zstream *stream = memset(&deflater->stream, 0, sizeof *stream);
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->workspace;
    stream->level_buf_size = sizeof deflater->workspace;
    stream->next_in = strip;
    stream->next_out = chunk + CHUNK_HEAD;
    stream->avail_out = (uint32_t)room;
    /* ISA-L's main loop mixes the stream's address into a hash when it meets the start of the data, so the
     * same picture would now and then give other bytes. A short block of its own takes the start past that
     * loop. */
    size_t opening = size > OPENING_BYTES ? OPENING_BYTES : 0;
    if (opening)
        deflate_and_flush(stream, opening, false);
    deflate_and_flush(stream, size - opening, is_last);
    size = frame_chunk(chunk, "IDAT", stream->total_out);
    g_free(deflater);
    return (struct chunk){chunk, size};
}

/* The first task sums all of the strips, and each of the others deflates one. */
static void run_task(void *data, uint32_t task, G_GNUC_UNUSED uint32_t thread)
{
    struct batch *batch = data;
    struct png_writer *writer = batch->writer;
    if (task == 0) {
        writer->checksum = isal_adler32(writer->checksum, writer->filtered, writer->filtered_bytes);
        return;
    }
    size_t start = (task - 1) * writer->strip_bytes, left = writer->filtered_bytes - start;
    batch->chunks[task - 1] = deflate_strip(writer->filtered + start, MIN(left, writer->strip_bytes),
                                            writer->rows_left == 0 && left <= writer->strip_bytes);
}

static void deflate_batch(struct png_writer *writer)
{
    struct batch batch = {writer};
    uint32_t strips = (uint32_t)((writer->filtered_bytes - 1) / writer->strip_bytes + 1);
    parallel_for(1 + strips, run_task, &batch);
    for (uint32_t i = 0; i < strips; i++) {
        blob_writer_append(writer->out, batch.chunks[i].bytes, batch.chunks[i].size);
        g_free(batch.chunks[i].bytes);
    }
    writer->filtered_bytes = 0;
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
    size_t strip_rows = MAX(STRIP_BYTES / (1 + row_bytes), 1);
    struct png_writer *writer = g_malloc0(sizeof *writer + 2 * row_bytes);
    *writer =
        (struct png_writer){out,
                            height,
                            .checksum = 1,
                            row_bytes,
                            strip_rows * (1 + row_bytes),
                            .filtered = g_malloc_n(MIN(height, BATCH_STRIPS * strip_rows), 1 + row_bytes)};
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
    uint8_t *filtered = writer->filtered + writer->filtered_bytes;
    filtered[0] = FILTER_UP;
    subtract_rows(filtered + 1, row, png_writer_next_row(writer), writer->row_bytes);
    writer->filtered_bytes += 1 + writer->row_bytes;
    if (writer->rows_left == 0 || writer->filtered_bytes == BATCH_STRIPS * writer->strip_bytes)
        deflate_batch(writer);
    if (writer->rows_left == 0)
        write_end(writer);
}

void png_writer_destroy(struct png_writer *writer)
{
    if (writer)
        g_free(writer->filtered);
    g_free(writer);
}
