/* Decodes image files into a block's images, and decodes each only once. */
#pragma once

#include "import/image/decode.h"
#include "import/import.h"

enum texture_use {
    USE_DATA,
    USE_COLOR, /* The image's alpha is ignored. */
    USE_COLOR_AND_ALPHA,
    USE_COLOR_OR_CUTOUT, /* The alpha counts only if it looks like a cutout. See textures_apply_cutout. */
    USE_BUMP,            /* The image is a normal map or a height map, and only a normal map is kept. */
    USE_NORMAL,          /* A normal map with only two channels gets its third. */
};

struct texture_desc {
    enum texture_use use;
    const struct source *image; /* If this is NULL, the image is white. */
    /* This optional image fills one channel, from its alpha if it has any, and otherwise from its green. */
    const struct source *overlay;
    int overlay_channel;
    bool is_palette; /* The image is sampled without mipmaps, so shrinking it would mix its colours. */
    const struct source
        *fallback; /* If the image cannot be decoded, this optional one is used without a warning. */
};

enum transparency { TRANSPARENCY_NONE, TRANSPARENCY_CUTOUT, TRANSPARENCY_SOFT };

static inline enum alpha_mode alpha_mode_for(enum transparency transparency)
{
    return transparency == TRANSPARENCY_SOFT     ? ALPHA_BLEND
           : transparency == TRANSPARENCY_CUTOUT ? ALPHA_MASK
                                                 : ALPHA_OPAQUE;
}

struct loaded_texture {
    uint32_t image;                 /* This is its index in the block, or NO_INDEX. */
    enum transparency transparency; /* This is known for USE_COLOR_AND_ALPHA. */
};

struct textures *textures_create(struct import *import);
void textures_destroy(struct textures *textures);

/* An image that cannot be decoded is left out, with a warning. Sources are told apart by the address of
 * their content, which must therefore stay allocated until the last call. */
struct loaded_texture textures_load(struct textures *textures, struct texture_desc desc);

/* Call this between two models of one import. The images that the first held within itself are forgotten,
 * since others may take their addresses. */
void textures_next_model(struct textures *textures);

/* Makes an opaque material cut holes, if its colour map was loaded as USE_COLOR_OR_CUTOUT, looks like a
 * cutout and has clear texels on the part's faces. */
void textures_apply_cutout(const struct textures *textures, const struct mesh *mesh,
                           const struct block_part *part, struct material *material);

/* The next three are for a reader that makes an image from others. The caller frees the pixels. */

/* The result has no pixels if `source` is NULL, or if it cannot be decoded, which causes a warning. */
struct image textures_decode(struct textures *textures, const struct source *source);
/* Counts pixels that no decoder made towards the limit. Returns false if they do not fit. */
bool textures_count_pixels(struct textures *textures, uint64_t pixels);
/* Adds an sRGB image whose alpha counts. Its pixels must come from image_allocate. */
struct loaded_texture textures_add_color_image(struct textures *textures, struct image *image);

/* Fails if an image was left out because of the limit on pixels. No image is decoded after that one. */
bool textures_check_limit(const struct textures *textures, struct error *err);

/* Sets the transform from an offset and a scale whose v grows upwards, for UVs whose v has been flipped. */
void texture_set_bottom_up_transform(struct texture *texture, const double offset[2], const double scale[2]);

/* Makes the block a texture, which has one image, and one material whose alpha mode suits the image. */
bool textures_add_standalone(struct textures *textures, const struct source *file, bool srgb,
                             struct error *err);
