#include "import/image/mipmap.h"

#include "base/color.h"
#include "model/block.h"

#define LINEAR_STEPS 16384 /* The darkest step of sRGB spans five of these. */

static uint16_t linear_of_srgb[256];
static uint8_t srgb_of_linear[LINEAR_STEPS];

static void fill_tables(void)
{
    static gsize filled;
    if (!g_once_init_enter(&filled))
        return;
    for (int byte = 0, linear = 0; byte < 256; byte++) {
        linear_of_srgb[byte] = (uint16_t)lroundf(srgb_to_linear((float)byte / 255) * (LINEAR_STEPS - 1));
        float boundary = srgb_to_linear(((float)byte + 0.5f) / 255) * (LINEAR_STEPS - 1);
        for (; linear < LINEAR_STEPS && (float)linear < boundary; linear++)
            srgb_of_linear[linear] = (uint8_t)byte;
    }
    g_once_init_leave(&filled, 1);
}

static inline uint32_t average_linear(const uint32_t texels[4], int shift)
{
    unsigned sum = linear_of_srgb[texels[0] >> shift & 0xff] + linear_of_srgb[texels[1] >> shift & 0xff] +
                   linear_of_srgb[texels[2] >> shift & 0xff] + linear_of_srgb[texels[3] >> shift & 0xff];
    return (uint32_t)srgb_of_linear[(sum + 2) / 4] << shift;
}

static uint32_t average_weighted_by_alpha(const uint32_t texels[4], int shift, unsigned coverage)
{
    unsigned sum = 0;
    for (int i = 0; i < 4; i++)
        sum += linear_of_srgb[texels[i] >> shift & 0xff] * (texels[i] >> 24);
    return (uint32_t)srgb_of_linear[(sum + coverage / 2) / coverage] << shift;
}

static inline uint32_t average_srgb(const uint32_t texels[4], bool weigh_by_alpha)
{
    unsigned coverage = (texels[0] >> 24) + (texels[1] >> 24) + (texels[2] >> 24) + (texels[3] >> 24);
    uint32_t alpha = (coverage + 2) / 4 << 24;
    if (weigh_by_alpha && coverage > 0 && coverage < 4 * 255)
        return alpha | average_weighted_by_alpha(texels, 0, coverage) |
               average_weighted_by_alpha(texels, 8, coverage) |
               average_weighted_by_alpha(texels, 16, coverage);
    return alpha | average_linear(texels, 0) | average_linear(texels, 8) | average_linear(texels, 16);
}

static void halve_run(uint32_t *out, const uint32_t *upper, const uint32_t *lower, size_t count,
                      enum texel_kind kind)
{
    if (kind == TEXELS_LINEAR) {
        average_rows(out, upper, lower, count);
        return;
    }
    for (size_t x = 0; x < count; x++) {
        uint32_t texels[] = {upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]};
        bool is_flat = !((texels[0] ^ texels[1]) | (texels[0] ^ texels[2]) | (texels[0] ^ texels[3]));
        out[x] = is_flat ? texels[0] : average_srgb(texels, kind == TEXELS_SRGB_ALPHA);
    }
}

/* An odd side has one texel left over. The middle one is skipped, so that the edges stay where they are. */
static size_t pairs_before_spare(size_t side)
{
    return side % 2 && side > 1 ? (side + 2) / 4 : MAX(side / 2, 1);
}

static void halve(const struct image *fine, const struct image *coarse, enum texel_kind kind)
{
    size_t width = fine->width, left = pairs_before_spare(width), top = pairs_before_spare(fine->height);
    for (size_t y = 0; y < coarse->height; y++) {
        const uint32_t *upper = (const uint32_t *)fine->pixels + width * (2 * y + (y >= top));
        const uint32_t *lower = fine->height > 1 ? upper + width : upper;
        uint32_t *out = (uint32_t *)coarse->pixels + y * coarse->width;
        if (width == 1) {
            halve_run(out, (uint32_t[]){*upper, *upper}, (uint32_t[]){*lower, *lower}, 1, kind);
            continue;
        }
        halve_run(out, upper, lower, left, kind);
        halve_run(out + left, upper + 2 * left + 1, lower + 2 * left + 1, coarse->width - left, kind);
    }
}

static void color_transparent_texels(const struct image *fine, const struct image *coarse)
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
        color_transparent_texels(&levels[i - 1], &levels[i]);
}

struct row_reducer row_reducer_create(uint32_t width, uint32_t height, uint32_t useful_side,
                                      enum texel_kind kind, struct image *image)
{
    fill_tables();
    uint32_t level = 0;
    while (MAX(width, height) >> level > useful_side && ((width | height) >> level) % 2 == 0)
        level++;
    image_allocate(image, width >> level, height >> level);
    image->skipped_levels = level;
    return (struct row_reducer){width, height, kind, image, .pairs = g_new(uint32_t, (size_t)4 * width)};
}

void row_reducer_add(struct row_reducer *reducer, const uint32_t *row)
{
    size_t y = reducer->row_count++, width = reducer->width;
    for (uint32_t *upper = reducer->pairs; width > reducer->image->width;
         upper += 2 * width, width /= 2, y /= 2) {
        if (y % 2 == 0) {
            memcpy(upper, row, width * sizeof *row);
            return;
        }
        halve_run(upper + width, upper, row, width / 2, reducer->kind);
        row = upper + width;
    }
    memcpy((uint32_t *)reducer->image->pixels + y * width, row, width * sizeof *row);
}

void row_reducer_clear(struct row_reducer *reducer)
{
    g_clear_pointer(&reducer->pairs, g_free);
}
