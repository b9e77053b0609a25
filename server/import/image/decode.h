/* Decodes images to RGBA8 with straight alpha, top row first. Colour profiles and gamma are ignored. */
#pragma once

#include "import/parse/bytes.h"
#include "protocol/error.h"

struct image {
    uint32_t width, height;
    uint8_t *pixels;         /* This comes from g_malloc, and has room for the mip chain after the pixels. */
    uint32_t skipped_levels; /* The decoder made every pixel of an image this many times doubled. */
};

struct image_limits {
    uint32_t useful_side; /* A decoder may halve an image for as long as a side is larger than this. */
    uint64_t pixels;      /* An image with more pixels is refused. */
    bool *exceeded;       /* This is set when an image has too many pixels. It may be NULL. */
    bool is_data;         /* Two channels are then red and green, and not grey and alpha. */
};

/* `image` must start as {0}. The caller owns its pixels, also on failure. */
typedef bool image_decoder(struct bytes content, struct image_limits limits, struct image *image,
                           struct error *err);

/* The content decides the format, which may be any but TIFF. */
image_decoder image_decode;

/* libtiff is slow to load, so only IMPORTER_FULL links tiff_decode. */
bool image_is_tiff(struct bytes content);
image_decoder tiff_decode;

/* The rest is for the decoders. */
image_decoder png_decode, jpeg_decode, webp_decode, ktx2_decode, dds_decode;

bool image_check_size(uint32_t width, uint32_t height, struct image_limits limits, struct error *err);
void image_allocate(struct image *image, uint32_t width, uint32_t height);
void image_unpremultiply(struct image *image);

/* Ends the process as g_malloc would, because a lack of memory is not the image's fault. */
_Noreturn void image_out_of_memory(void);
