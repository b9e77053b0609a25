#include "import/image/png_quick.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "import/image/png_filters.h"

/* Many rows are inflated at once, because ISA-L is slow near the end of its output buffer. */
#define INFLATE_BYTES 65536

/* A chunk holds its length, its type, its data, and a CRC of the type and the data. */
static bool take_chunk(struct bytes *chunks, struct inflate_state *stream)
{
    struct bytes chunk;
    if (chunks->size < 12 ||
        !bytes_slice(*chunks, 0, 12 + (uint64_t)GUINT32_FROM_BE(load_u32(chunks->data)), &chunk))
        return false;
    *chunks = (struct bytes){chunk.data + chunk.size, chunks->size - chunk.size};
    stream->next_in = (uint8_t *)chunk.data + 8;
    stream->avail_in = (uint32_t)(chunk.size - 12);
    return memcmp(chunk.data + 4, "IDAT", 4) == 0 &&
           crc32_gzip_refl(0, chunk.data + 4, chunk.size - 8) == GUINT32_FROM_BE(load_u32(chunks->data - 4));
}

static bool inflate_rows(struct bytes *chunks, struct inflate_state *stream, uint8_t *rows, size_t size)
{
    stream->next_out = rows;
    stream->avail_out = (uint32_t)size;
    while (isal_inflate(stream) == ISAL_DECOMP_OK) {
        if (stream->avail_out == 0)
            return true;
        if (stream->avail_in > 0 || !take_chunk(chunks, stream))
            break;
    }
    return false;
}

bool png_read_quickly(struct bytes chunks, bool has_alpha, struct row_reducer *reducer)
{
    size_t width = reducer->width, height = reducer->height, raw_size = 1 + (has_alpha ? 4 : 3) * width;
    size_t rows_per_inflate = (INFLATE_BYTES / (PNG_BAND_ROWS * raw_size) + 1) * PNG_BAND_ROWS;
    size_t margin = sizeof(uint32_t) * PNG_BAND_MARGIN, stride = width + 2 * PNG_BAND_MARGIN;
    g_autofree uint8_t *inflated = g_malloc0(rows_per_inflate * raw_size + 2 * margin);
    g_autofree uint32_t *band = g_new0(uint32_t, PNG_BAND_ROWS * stride);
    uint32_t *rows[PNG_BAND_ROWS];
    for (size_t i = 0; i < PNG_BAND_ROWS; i++)
        rows[i] = band + i * stride + PNG_BAND_MARGIN;

    g_autofree struct inflate_state *stream = g_new(struct inflate_state, 1);
    isal_inflate_init(stream);
    stream->crc_flag = ISAL_ZLIB;
    if (!take_chunk(&chunks, stream))
        return false;
    for (size_t y = 0; y < height; y++) {
        uint8_t *raw = inflated + margin + y % rows_per_inflate * raw_size;
        if (y % rows_per_inflate == 0 &&
            !inflate_rows(&chunks, stream, raw, MIN(rows_per_inflate, height - y) * raw_size))
            return false;
        if (*raw > PNG_PAETH)
            return false;
        if (y % PNG_BAND_ROWS == 0)
            png_unfilter_band(raw, width, has_alpha, rows);
        row_reducer_add(reducer, rows[y % PNG_BAND_ROWS]);
    }
    return true;
}
