/* Makes an image's mip chain, which llvmpipe would take ten times as long over. */
#pragma once

#include "import/image/decode.h"

enum texel_kind {
    TEXELS_LINEAR, /* The four channels are independent numbers. */
    TEXELS_SRGB,   /* The colour is averaged as linear light. */
    /* The colour is also weighted by its alpha. Wholly transparent texels, on every level, take the colour
     * around them, so that filtering leaves no dark fringe. */
    TEXELS_SRGB_ALPHA,
};

/* Writes every smaller level after the image's pixels. */
void mipmap_fill(struct image *image, enum texel_kind kind);

/* Returns the next smaller level, which lies in the same allocation. */
struct image mipmap_next_level(const struct image *level);

/* Takes an image row by row and keeps only one of its mip levels, so the larger ones need no memory. */
struct row_reducer {
    uint32_t width, height; /* These are of the whole image. */
    enum texel_kind kind;
    struct image *image;
    uint32_t row_count;
    uint32_t *pairs; /* Each larger level has room here for a row that waits, and for the mean of two. */
};

/* Allocates `image`. It is halved while a side is above `useful_side`, for as long as both sides are even. */
struct row_reducer row_reducer_create(uint32_t width, uint32_t height, uint32_t useful_side,
                                      enum texel_kind kind, struct image *image);
void row_reducer_add(struct row_reducer *reducer, const uint32_t *row);
void row_reducer_clear(struct row_reducer *reducer);
