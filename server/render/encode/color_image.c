#include "render/encode/color_image.h"

#include <string.h>

#include "base/vectors.h"

static bool is_opaque(const struct draw_list *list)
{
    return list->background[3] == UINT8_MAX;
}

bool color_image_is_blank(const struct draw_list *list, const uint8_t *drawn, size_t count)
{
    const uint8_t *cleared = is_opaque(list) ? list->background : (const uint8_t[4]){0};
    for (size_t i = 0; i < count; i++)
        if (memcmp(drawn + 4 * i, cleared, 4) != 0)
            return false;
    return true;
}

FOR_WIDEST_VECTORS static void drop_alpha(uint8_t *restrict out, const uint8_t *restrict drawn, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out[3 * i] = drawn[4 * i];
        out[3 * i + 1] = drawn[4 * i + 1];
        out[3 * i + 2] = drawn[4 * i + 2];
    }
}

static void fill_alpha(uint8_t *restrict out, const uint8_t *restrict drawn, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel;
        memcpy(&pixel, drawn + 4 * i, sizeof pixel);
        pixel |= GUINT32_TO_BE(UINT8_MAX);
        memcpy(out + 4 * i, &pixel, sizeof pixel);
    }
}

/* Lays premultiplied pixels over a straight background. */
static void composite(uint8_t *out, const uint8_t *drawn, size_t count, const uint8_t background[4])
{
    for (; count > 0; count--, out += 4, drawn += 4) {
        if (drawn[3] == 0 || drawn[3] == UINT8_MAX) {
            memcpy(out, drawn[3] ? drawn : background, 4);
            continue;
        }
        unsigned behind = background[3] * (UINT8_MAX - drawn[3]), alpha = UINT8_MAX * drawn[3] + behind;
        for (int i = 0; i < 3; i++) {
            unsigned color = (UINT8_MAX * UINT8_MAX * drawn[i] + behind * background[i] + alpha / 2) / alpha;
            out[i] = (uint8_t)MIN(color, UINT8_MAX);
        }
        out[3] = (uint8_t)((alpha + UINT8_MAX / 2) / UINT8_MAX);
    }
}

enum png_layout color_image_layout(const struct draw_list *list)
{
    return is_opaque(list) && list->format.encoding == COLOR_PNG ? PNG_RGB : PNG_RGBA;
}

void color_image_clear_row(const struct draw_list *list, uint8_t *row)
{
    size_t width = list->format.width;
    uint8_t background[4]; /* a copy, which the row cannot alias */
    memcpy(background, list->background, sizeof background);
    if (color_image_layout(list) == PNG_RGB)
        for (size_t x = 0; x < width; x++)
            memcpy(row + 3 * x, background, 3);
    else
        for (size_t x = 0; x < width; x++)
            memcpy(row + 4 * x, background, 4);
}

void color_image_fill_row(const struct draw_list *list, const uint8_t *drawn, uint8_t *row)
{
    size_t left = list->covered.x, count = list->covered.width;
    if (color_image_layout(list) == PNG_RGB)
        drop_alpha(row + 3 * left, drawn, count);
    else if (is_opaque(list))
        fill_alpha(row + 4 * left, drawn, count);
    else
        composite(row + 4 * left, drawn, count, list->background);
}
