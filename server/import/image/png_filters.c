/* A pixel depends on its neighbours to the left and above, so a row cannot be vectorised along its length.
 * But the pixels of a diagonal are independent. A vector therefore holds one pixel of each of four rows, and
 * each row lags one pixel behind the row above it. */
#include "import/image/png_filters.h"

#include <string.h>

#include "base/vectors.h"

typedef uint8_t channels __attribute__((vector_size(16)));
typedef uint32_t pixels __attribute__((vector_size(16)));

#define LAG 8 /* A band's second wavefront follows this many pixels behind the first. */

struct wavefront {
    const uint8_t *raw;
    const uint32_t *prior;
    uint32_t *const *rows;
    channels left, corner;
    channels uses_left, uses_above, is_paeth, is_average; /* These masks stand for each row's filter. */
};

static INLINED channels choose(channels mask, channels yes, channels no)
{
    return (mask & yes) | (~mask & no);
}

static INLINED channels lesser(channels a, channels b)
{
    for (size_t i = 0; i < sizeof a; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

static INLINED channels greater(channels a, channels b)
{
    for (size_t i = 0; i < sizeof a; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

/* This equals the standard's predictor, but needs no more than a byte. The corner wins only in the middle
 * third between the other two, and otherwise whichever of them is farther from it. */
static INLINED channels paeth(channels left, channels above, channels corner)
{
    channels low = lesser(left, above), high = greater(left, above);
    channels to_low = corner - lesser(low, corner), to_high = greater(high, corner) - corner;
    return choose((channels)(to_low <= to_high >> 1), high,
                  choose((channels)(to_high <= to_low >> 1), low, corner));
}

/* The first pixel of `prior` is the one above the first row's. */
static INLINED pixels advance(struct wavefront *front, pixels raw, pixels prior)
{
    channels left = front->left;
    channels above = (channels)__builtin_shufflevector(prior, (pixels)left, 0, 4, 5, 6);
    channels average = (left & above) + ((left ^ above) >> 1);
    /* With zeros for the neighbours that a simpler filter ignores, Paeth's predictor gives that filter's. */
    channels chosen =
        paeth(left & front->uses_left, above & front->uses_above, front->corner & front->is_paeth);
    front->left = (channels)raw + (average & front->is_average) + chosen;
    front->corner = above;
    return (pixels)front->left;
}

static INLINED void transpose(pixels block[4])
{
    pixels a = __builtin_shufflevector(block[0], block[1], 0, 4, 1, 5);
    pixels b = __builtin_shufflevector(block[2], block[3], 0, 4, 1, 5);
    pixels c = __builtin_shufflevector(block[0], block[1], 2, 6, 3, 7);
    pixels d = __builtin_shufflevector(block[2], block[3], 2, 6, 3, 7);
    block[0] = __builtin_shufflevector(a, b, 0, 1, 4, 5);
    block[1] = __builtin_shufflevector(a, b, 2, 3, 6, 7);
    block[2] = __builtin_shufflevector(c, d, 0, 1, 4, 5);
    block[3] = __builtin_shufflevector(c, d, 2, 3, 6, 7);
}

static INLINED pixels load_pixels(const uint8_t *raw, bool has_alpha)
{
    channels bytes;
    memcpy(&bytes, raw, sizeof bytes);
    if (!has_alpha)
        bytes = __builtin_shufflevector(bytes, bytes, 0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12);
    return (pixels)bytes;
}

static INLINED struct wavefront start_wavefront(const uint8_t *raw, size_t raw_size, const uint32_t *prior,
                                                uint32_t *const rows[4])
{
    pixels filters = {raw[0], raw[raw_size], raw[2 * raw_size], raw[3 * raw_size]};
    return (struct wavefront){
        raw + 1,
        prior,
        rows,
        .uses_left = (channels)((filters == PNG_SUB) | (filters == PNG_PAETH)),
        .uses_above = (channels)((filters == PNG_UP) | (filters == PNG_PAETH)),
        .is_paeth = (channels)(filters == PNG_PAETH),
        .is_average = (channels)(filters == PNG_AVERAGE),
    };
}

/* Unfilters four pixels of each row. Those of the first row begin at `x`. */
static INLINED void unfilter_block(struct wavefront *front, size_t x, size_t raw_size, bool has_alpha)
{
    size_t pixel_size = has_alpha ? 4 : 3;
    uint32_t alpha = has_alpha ? 0 : 0xff000000;
    pixels block[4];
#pragma GCC unroll 4
    for (uint32_t y = 0; y < 4; y++) {
        block[y] = load_pixels(front->raw + y * raw_size + pixel_size * x - pixel_size * y, has_alpha);
        if (x == 0) /* What lies before a row counts as zeros. */
            block[y] &= (pixels)((pixels){0, 1, 2, 3} >= y);
    }
    transpose(block);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        block[i] = advance(front, block[i], (pixels){front->prior[x + i]}) | alpha;
    transpose(block);
#pragma GCC unroll 4
    for (size_t y = 0; y < 4; y++)
        memcpy(front->rows[y] + x - y, &block[y], sizeof block[y]);
}

/* Each step waits for the one before it, so the processor has room for a second wavefront. */
FOR_WIDEST_VECTORS void png_unfilter_band(const uint8_t *raw, size_t width, bool has_alpha,
                                          uint32_t *const rows[PNG_BAND_ROWS])
{
    size_t raw_size = 1 + (has_alpha ? 4 : 3) * width, steps = width + 3;
    struct wavefront upper = start_wavefront(raw, raw_size, rows[7], rows);
    struct wavefront lower = start_wavefront(raw + 4 * raw_size, raw_size, rows[3], rows + 4);
    for (size_t x = 0; x < steps + LAG; x += 4) {
        if (x < steps)
            unfilter_block(&upper, x, raw_size, has_alpha);
        if (x >= LAG)
            unfilter_block(&lower, x - LAG, raw_size, has_alpha);
    }
}
