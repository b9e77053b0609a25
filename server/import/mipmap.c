#include "import/mipmap.h"

#include "base/color.h"
#include "model/block.h"

#define LIGHT_STEPS 16384 /* five of them to the darkest step of sRGB */

static uint16_t light_of_byte[256];
static uint8_t byte_of_light[LIGHT_STEPS];

static void fill_tables(void)
{
    static gsize filled;
    if (!g_once_init_enter(&filled))
        return;
    for (int byte = 0, light = 0; byte < 256; byte++) {
        light_of_byte[byte] = (uint16_t)lroundf(srgb_to_linear((float)byte / 255) * (LIGHT_STEPS - 1));
        float boundary = srgb_to_linear(((float)byte + 0.5f) / 255) * (LIGHT_STEPS - 1);
        for (; light < LIGHT_STEPS && (float)light < boundary; light++)
            byte_of_light[light] = (uint8_t)byte;
    }
    g_once_init_leave(&filled, 1);
}

static inline void average_linear(const uint8_t *const texels[4], uint8_t *out)
{
    uint32_t mean =
        average_pixels(load_u32(texels[0]), load_u32(texels[1]), load_u32(texels[2]), load_u32(texels[3]));
    memcpy(out, &mean, sizeof mean);
}

static inline uint8_t average_light(const uint8_t *const texels[4], int channel)
{
    unsigned sum = light_of_byte[texels[0][channel]] + light_of_byte[texels[1][channel]] +
                   light_of_byte[texels[2][channel]] + light_of_byte[texels[3][channel]];
    return byte_of_light[(sum + 2) / 4];
}

static uint8_t average_covered_light(const uint8_t *const texels[4], int channel, unsigned coverage)
{
    unsigned sum = 0;
    for (int i = 0; i < 4; i++)
        sum += light_of_byte[texels[i][channel]] * texels[i][3];
    return byte_of_light[(sum + coverage / 2) / coverage];
}

static inline void average_srgb(const uint8_t *const texels[4], bool weigh_by_alpha, uint8_t *out)
{
    unsigned coverage = texels[0][3] + texels[1][3] + texels[2][3] + texels[3][3];
    uint8_t mean[4] = {[3] = (uint8_t)((coverage + 2) / 4)};
    if (weigh_by_alpha && coverage > 0 && coverage < 4 * 255) {
        for (int channel = 0; channel < 3; channel++)
            mean[channel] = average_covered_light(texels, channel, coverage);
    } else {
        mean[0] = average_light(texels, 0);
        mean[1] = average_light(texels, 1);
        mean[2] = average_light(texels, 2);
    }
    memcpy(out, mean, sizeof mean);
}

/* The first of the two texels that make texel `at` of the next level. An odd side has one to spare: it is
 * the middle one, so that the edges stay where they are. */
static inline size_t first_of_pair(size_t at, size_t side)
{
    return 2 * at + (side % 2 && 4 * at > side - 2 && side > 1);
}

static void halve(const struct image *fine, const struct image *coarse, enum texel_kind kind)
{
    size_t width = fine->width, right = width > 1 ? 4 : 0, down = fine->height > 1 ? 4 * width : 0;
    uint8_t *out = coarse->pixels;
    for (size_t y = 0; y < coarse->height; y++) {
        const uint8_t *row = fine->pixels + 4 * width * first_of_pair(y, fine->height);
        for (size_t x = 0, count = coarse->width; x < count; x++, out += 4) {
            const uint8_t *first = row + 4 * first_of_pair(x, width);
            const uint8_t *const texels[4] = {first, first + right, first + down, first + down + right};
            if (kind == TEXELS_LINEAR)
                average_linear(texels, out);
            else
                average_srgb(texels, kind == TEXELS_SRGB_ALPHA, out);
        }
    }
}

static void colour_transparent_texels(const struct image *fine, const struct image *coarse)
{
    uint8_t *texel = fine->pixels;
    for (size_t y = 0; y < fine->height; y++) {
        const uint8_t *row = coarse->pixels + 4 * MIN(y / 2, coarse->height - 1) * coarse->width;
        for (size_t x = 0; x < fine->width; x++, texel += 4)
            if (texel[3] == 0)
                memcpy(texel, row + 4 * MIN(x / 2, coarse->width - 1), 3);
    }
}

struct image mipmap_next_level(const struct image *level)
{
    return (struct image){mip_side(level->width, 1), mip_side(level->height, 1),
                          level->pixels + (size_t)4 * level->width * level->height};
}

void mipmap_fill(struct image *image, enum texel_kind kind)
{
    fill_tables();
    struct image levels[32] = {*image};
    uint32_t count = mip_level_count(image->width, image->height);
    for (uint32_t i = 1; i < count; i++) {
        levels[i] = mipmap_next_level(&levels[i - 1]);
        halve(&levels[i - 1], &levels[i], kind);
    }
    for (uint32_t i = count - 1; kind == TEXELS_SRGB_ALPHA && i > 0; i--)
        colour_transparent_texels(&levels[i - 1], &levels[i]);
}
