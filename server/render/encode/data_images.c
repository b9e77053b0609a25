#include "render/encode/data_images.h"

#include <string.h>

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "raw images are little-endian");

/* The part of one row that the scene covers. */
struct span {
    const struct draw_list *list;
    const struct draw_identity *identities;
    struct samples samples;
    uint32_t left, y, width;
    struct picture_header *header;
};

/* An orthographic camera may see a surface at a depth of 0, and a cap may have no identity. */
static bool is_covered(const struct span *span, uint32_t x)
{
    return span->samples.depths[x] != 0 || span->samples.identities[x] != 0;
}

static const struct draw_identity *identity_at(const struct span *span, uint32_t x)
{
    return &span->identities[span->samples.identities[x]];
}

static void encode_raw_depth(const struct span *span, void *out)
{
    memcpy(out, span->samples.depths, span->width * sizeof(float));
}

static void note_overflow(struct depth_overflow *overflow, float depth, float (*worse)(float, float))
{
    overflow->worst = overflow->pixels++ ? worse(overflow->worst, depth) : depth;
}

/* The value 0 is kept for pixels that show nothing. */
static void encode_depth(const struct span *span, void *out)
{
    uint16_t *pixels = out;
    for (uint32_t x = 0; x < span->width; x++) {
        if (!is_covered(span, x))
            continue;
        float depth = span->samples.depths[x];
        double steps = depth / span->list->format.depth_scale + 0.5;
        if (steps < 1)
            note_overflow(&span->header->too_near, depth, fminf);
        else if (steps >= UINT16_MAX + 1)
            note_overflow(&span->header->too_far, depth, fmaxf);
        pixels[x] = GUINT16_TO_BE(steps >= 1 ? (uint16_t)MIN(steps, UINT16_MAX) : 1);
    }
}

static struct vec normal_at(const struct span *span, uint32_t x)
{
    struct vec normal = vec_from_floats(span->samples.normals[x]);
    return span->list->format.view_normals ? normal : affine_direction(&span->list->camera_pose, normal);
}

static void encode_raw_normal(const struct span *span, void *out)
{
    float(*pixels)[3] = out;
    for (uint32_t x = 0; x < span->width; x++) {
        struct vec normal = normal_at(span, x);
        if (vec_dot(normal, normal) > 0) /* and so not a NaN */
            vec_to_floats(normal, pixels[x]);
    }
}

static void encode_normal(const struct span *span, void *out)
{
    uint8_t(*pixels)[4] = out;
    for (uint32_t x = 0; x < span->width; x++) {
        if (!is_covered(span, x))
            continue;
        struct vec normal = normal_at(span, x);
        for (int i = 0; i < 3; i++)
            pixels[x][i] = fabs(normal.at[i]) < 1.002 ? (uint8_t)(127.5 * normal.at[i] + 128.001) : 128;
        pixels[x][3] = UINT8_MAX;
    }
}

static void encode_raw_id(const struct span *span, void *out)
{
    uint32_t *pixels = out;
    for (uint32_t x = 0; x < span->width; x++)
        pixels[x] = identity_at(span, x)->id;
}

static void encode_id(const struct span *span, void *out)
{
    uint8_t(*pixels)[3] = out;
    for (uint32_t x = 0; x < span->width; x++)
        memcpy(pixels[x], &identity_at(span, x)->id, sizeof pixels[x]);
}

static void encode_raw_label(const struct span *span, void *out)
{
    uint16_t *pixels = out;
    for (uint32_t x = 0; x < span->width; x++)
        pixels[x] = (uint16_t)identity_at(span, x)->label;
}

static void encode_label(const struct span *span, void *out)
{
    uint16_t *pixels = out;
    for (uint32_t x = 0; x < span->width; x++)
        pixels[x] = GUINT16_TO_BE((uint16_t)identity_at(span, x)->label);
}

/* Where in view space the ray through a pixel's centre reaches that depth. */
static struct vec point_on_ray(const struct draw_list *list, uint32_t x, uint32_t y, double depth)
{
    const float *p = list->projection;
    double across = (2.0 * x + 1) / list->format.width - 1, up = 1 - (2.0 * y + 1) / list->format.height;
    double spread = list->orthographic ? 1 : depth;
    return vec((across + p[8] - p[12]) / p[0] * spread, (up + p[9] - p[13]) / p[5] * spread, -depth);
}

/* The eye is added in double precision, so a point far from the origin is rounded only once. */
static void encode_position(const struct span *span, void *out)
{
    float(*pixels)[3] = out;
    for (uint32_t x = 0; x < span->width; x++) {
        if (!is_covered(span, x))
            continue;
        double depth = span->samples.depths[x];
        const float *ray = span->samples.rays ? span->samples.rays[x] : NULL;
        struct vec point = ray ? vec_scale(vec(ray[0], -ray[1], -1), depth)
                               : point_on_ray(span->list, span->left + x, span->y, depth);
        vec_to_floats(affine_point(&span->list->camera_pose, point), pixels[x]);
    }
}

/* An encoder is given pixels that show nothing yet. */
static const struct data_image {
    void (*encode_raw)(const struct span *span, void *out);
    void (*encode_png)(const struct span *span, void *out);
    enum png_layout layout;
} IMAGES[OUTPUT_COUNT] = {
    [OUTPUT_DEPTH] = {encode_raw_depth, encode_depth, PNG_GREY16},
    [OUTPUT_NORMAL] = {encode_raw_normal, encode_normal, PNG_RGBA},
    [OUTPUT_ID] = {encode_raw_id, encode_id, PNG_RGB},
    [OUTPUT_LABEL] = {encode_raw_label, encode_label, PNG_GREY16},
    [OUTPUT_POSITION] = {encode_position},
};

enum png_layout data_image_layout(enum output output)
{
    return IMAGES[output].layout;
}

static void clear_row(enum output output, void *row, size_t size)
{
    if (output != OUTPUT_POSITION)
        memset(row, 0, size);
    for (size_t i = 0; output == OUTPUT_POSITION && i < size / sizeof(float); i++)
        ((float *)row)[i] = NAN;
}

void data_image_fill_row(const struct draw_list *list, enum output output, uint32_t y,
                         const struct samples *samples, void *row, struct picture_header *header)
{
    const struct data_image *image = &IMAGES[output];
    bool is_raw = frame_format_is_raw(&list->format, output);
    size_t pixel_bytes = is_raw ? output_raw_bytes(output) : png_pixel_bytes(image->layout);
    clear_row(output, row, pixel_bytes * list->format.width);
    if (!samples)
        return;
    struct span span = {
        list,  draw_list_section(list, SECTION_IDENTITIES), *samples, list->covered.x, y, list->covered.width,
        header};
    (is_raw ? image->encode_raw : image->encode_png)(&span, (uint8_t *)row + span.left * pixel_bytes);
}
