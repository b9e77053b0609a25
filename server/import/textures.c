#include "import/textures.h"

#include "import/image/cutout.h"
#include "import/image/mipmap.h"
#include "import/image/normal_map.h"

struct textures {
    struct import *import;
    GHashTable *loaded;  /* This maps the key of a description to its struct loaded_texture. */
    GHashTable *cutouts; /* This maps an image's index to its struct cutout, if it was guessed to be one. */
    uint64_t pixels;     /* This many pixels have been decoded so far. */
    unsigned model;      /* This counts the calls of textures_next_model. */
    bool exceeded_limit;
};

struct textures *textures_create(struct import *import)
{
    struct textures *textures = g_new(struct textures, 1);
    *textures = (struct textures){import, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                  g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return textures;
}

void textures_destroy(struct textures *textures)
{
    g_hash_table_unref(textures->loaded);
    g_hash_table_unref(textures->cutouts);
    g_free(textures);
}

static uint32_t largest_side(const struct textures *textures, const struct texture_desc *desc)
{
    uint32_t side = desc->is_palette ? 0 : textures->import->options.max_texture_side;
    return side ? side : MAX_IMAGE_SIDE;
}

static bool is_color(enum texture_use use)
{
    return use == USE_COLOR || use == USE_COLOR_AND_ALPHA || use == USE_COLOR_OR_CUTOUT;
}

static size_t pixel_count(const struct image *image)
{
    return (size_t)image->width * image->height;
}

bool textures_check_limit(const struct textures *textures, struct error *err)
{
    return !textures->exceeded_limit ||
           error_set(err, ERROR_LIMIT,
                     "the textures come to more than the limit of %lu megapixels (--max-texture-megapixels)",
                     textures->import->options.limits.texture_pixels / 1000000);
}

/* Returns NULL once the import is bound for another program, which will decode every image again. */
static image_decoder *decoder_for(struct import *import, struct bytes content, struct error *err)
{
    bool is_tiff = image_is_tiff(content);
    if (!import_require(import, is_tiff ? IMPORTER_FULL : import->redirect, err))
        return NULL;
    return is_tiff ? import->libraries->decode_tiff : image_decode;
}

static bool decode_within_limit(struct textures *textures, const struct source *source,
                                const struct texture_desc *desc, struct image *image, struct error *err)
{
    /* Reducing a mask would blur it, and make a cutout look like a surface that blends. */
    bool is_masked = desc->overlay && is_color(desc->use);
    struct image_limits limits = {is_masked ? MAX_IMAGE_SIDE : largest_side(textures, desc),
                                  textures->import->options.limits.texture_pixels - textures->pixels,
                                  &textures->exceeded_limit, !is_color(desc->use)};
    image_decoder *decoder = decoder_for(textures->import, source->content, err);
    bool decoded = decoder && !textures->exceeded_limit && decoder(source->content, limits, image, err);
    textures->pixels += pixel_count(image) << 2 * image->skipped_levels;
    if (!decoded)
        g_clear_pointer(&image->pixels, g_free);
    return textures_check_limit(textures, err) && decoded;
}

/* The result has no pixels if `source` is NULL or cannot be decoded. */
static struct image decode(struct textures *textures, const struct source *source,
                           const struct texture_desc *desc)
{
    struct image image = {0};
    struct error err;
    if (source && !decode_within_limit(textures, source, desc, &image, &err))
        warnings_add(&textures->import->warnings, "the texture '%s' is left out: %s", source->name,
                     err.message);
    return image;
}

static enum transparency measure_transparency(const struct image *image)
{
    const uint32_t *texels = (const uint32_t *)image->pixels;
    size_t count = pixel_count(image);
    uint32_t common_bits = UINT32_MAX, clear = 0, solid = 0;
    for (size_t i = 0; i < count; i++)
        common_bits &= texels[i];
    if (common_bits >> 24 == UINT8_MAX)
        return TRANSPARENCY_NONE;
    for (size_t i = 0; i < count; i++) {
        clear += texels[i] >> 24 < 16;
        solid += texels[i] >> 24 >= 240;
    }
    /* A cutout has partial alpha only along its edges. */
    return solid > 0 && count - clear - solid <= count / 10 ? TRANSPARENCY_CUTOUT : TRANSPARENCY_SOFT;
}

static void apply_overlay(struct image *image, const struct image *overlay, int channel)
{
    if (!image->pixels) {
        image_allocate(image, overlay->width, overlay->height);
        memset(image->pixels, 0xff, 4 * pixel_count(image));
    }
    int from = measure_transparency(overlay) == TRANSPARENCY_NONE ? 1 : 3;
    uint8_t *texel = image->pixels;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *row = overlay->pixels + 4 * (y * overlay->height / image->height) * overlay->width;
        for (size_t x = 0; x < image->width; x++, texel += 4)
            texel[channel] = row[4 * (x * overlay->width / image->width) + from];
    }
}

static struct image shrink_to(struct image level, uint32_t side)
{
    while (level.width > side || level.height > side)
        level = mipmap_next_level(&level);
    return level;
}

/* Normals point mostly outwards, so a normal map's mean is light blue. A height map is grey. */
static bool is_normal_map(const struct image *image)
{
    const uint8_t *mean = shrink_to(*image, 1).pixels;
    return mean[2] > MAX(mean[0], mean[1]) + 32;
}

static struct loaded_texture store(struct textures *textures, const struct texture_desc *desc,
                                   struct image *image)
{
    struct loaded_texture loaded = {NO_INDEX, TRANSPARENCY_NONE};
    bool srgb = is_color(desc->use);
    if (srgb)
        loaded.transparency = measure_transparency(image);
    bool is_opaque = loaded.transparency == TRANSPARENCY_NONE;
    bool is_cutout =
        desc->use == USE_COLOR_OR_CUTOUT && !is_opaque && image_is_cutout(image, desc->image->content);
    bool has_alpha = is_cutout || (desc->use == USE_COLOR_AND_ALPHA && !is_opaque);
    if (desc->use == USE_NORMAL)
        normal_map_complete(image);
    mipmap_fill(image, has_alpha ? TEXELS_SRGB_ALPHA : srgb ? TEXELS_SRGB : TEXELS_LINEAR);

    if (desc->use == USE_BUMP && !is_normal_map(image)) {
        warnings_add(&textures->import->warnings, "bump maps that hold heights, not normals, are left out");
        return loaded;
    }
    struct image kept = shrink_to(*image, largest_side(textures, desc));
    loaded.image = builder_add_image(textures->import->builder, kept.width, kept.height,
                                     srgb ? ENCODING_SRGB : ENCODING_LINEAR, kept.pixels);
    if (is_cutout)
        g_hash_table_insert(textures->cutouts, GUINT_TO_POINTER(loaded.image), cutout_create(image));
    return loaded;
}

static struct loaded_texture load_uncached(struct textures *textures, const struct texture_desc *desc)
{
    struct image image = {0};
    if (!desc->fallback)
        image = decode(textures, desc->image, desc);
    else if (!decode_within_limit(textures, desc->image, desc, &image, &(struct error){0}))
        image = decode(textures, desc->fallback, desc);
    struct image overlay = decode(textures, desc->overlay, desc);
    if (overlay.pixels)
        apply_overlay(&image, &overlay, desc->overlay_channel);
    g_free(overlay.pixels);
    struct loaded_texture loaded = {NO_INDEX, TRANSPARENCY_NONE};
    if (image.pixels)
        loaded = store(textures, desc, &image);
    g_free(image.pixels);
    return loaded;
}

void textures_next_model(struct textures *textures)
{
    textures->model++;
}

static bool is_embedded(const struct textures *textures, const struct source *source)
{
    return source && !sources_hold(textures->import->sources, source);
}

static char *key_of(const struct textures *textures, const struct texture_desc *desc)
{
    bool is_local = is_embedded(textures, desc->image) || is_embedded(textures, desc->overlay);
    struct bytes image = desc->image ? desc->image->content : (struct bytes){0};
    const uint8_t *overlay = desc->overlay ? desc->overlay->content.data : NULL;
    return g_strdup_printf("%d %d %p %zu %p %d %u", desc->use, desc->is_palette, image.data, image.size,
                           overlay, desc->overlay ? desc->overlay_channel : 0,
                           is_local ? textures->model : 0);
}

static void cache_texture(struct textures *textures, const struct texture_desc *desc,
                          struct loaded_texture loaded)
{
    g_hash_table_insert(textures->loaded, key_of(textures, desc), g_memdup2(&loaded, sizeof loaded));
}

struct loaded_texture textures_load(struct textures *textures, struct texture_desc desc)
{
    /* If no texture is shrunk, one copy serves both as a palette and as an ordinary texture. */
    desc.is_palette &= textures->import->options.max_texture_side > 0;
    g_autofree char *key = key_of(textures, &desc);
    const struct loaded_texture *known = g_hash_table_lookup(textures->loaded, key);
    if (known)
        return *known;

    struct loaded_texture loaded = load_uncached(textures, &desc);
    cache_texture(textures, &desc, loaded);
    if (is_color(desc.use) && loaded.transparency == TRANSPARENCY_NONE) /* It serves every use as a colour. */
        for (desc.use = USE_COLOR; is_color(desc.use); desc.use++)
            cache_texture(textures, &desc, loaded);
    return loaded;
}

void textures_apply_cutout(const struct textures *textures, const struct mesh *mesh,
                           const struct block_part *part, struct material *material)
{
    const struct texture *texture = &material->textures[TEXTURE_BASE_COLOR];
    const struct cutout *cutout = g_hash_table_lookup(textures->cutouts, GUINT_TO_POINTER(texture->image));
    if (cutout && material->alpha_mode == ALPHA_OPAQUE && cutout_is_used(cutout, texture, mesh, part))
        material->alpha_mode = ALPHA_MASK;
}

struct image textures_decode(struct textures *textures, const struct source *source)
{
    return decode(textures, source, &(struct texture_desc){USE_COLOR});
}

bool textures_count_pixels(struct textures *textures, uint64_t pixels)
{
    textures->exceeded_limit |= pixels > textures->import->options.limits.texture_pixels - textures->pixels;
    textures->pixels += textures->exceeded_limit ? 0 : pixels;
    return !textures->exceeded_limit;
}

struct loaded_texture textures_add_color_image(struct textures *textures, struct image *image)
{
    return store(textures, &(struct texture_desc){USE_COLOR_AND_ALPHA}, image);
}

void texture_set_bottom_up_transform(struct texture *texture, const double offset[2], const double scale[2])
{
    for (int i = 0; i < 2; i++) {
        float factor = scale[i] != 0 && fabs(scale[i]) < 1e6 ? (float)scale[i] : 1;
        float shift = fabs(offset[i]) < 1e6 ? (float)offset[i] : 0;
        texture->transform[i][i] = factor;
        texture->transform[2][i] = i == 0 ? shift : 1 - factor - shift;
    }
}

bool textures_add_standalone(struct textures *textures, const struct source *file, bool srgb,
                             struct error *err)
{
    struct image image = {0};
    struct texture_desc desc = {srgb ? USE_COLOR_AND_ALPHA : USE_DATA};
    bool decoded = decode_within_limit(textures, file, &desc, &image, err);
    if (decoded) {
        struct material material = material_default();
        material.alpha_mode = alpha_mode_for(store(textures, &desc, &image).transparency);
        builder_add_material(textures->import->builder, &material);
    }
    g_free(image.pixels);
    return decoded || error_prefix(err, "the image cannot be read");
}
