/* A draw list: all that a renderer needs for one frame, as flat bytes in view space.
 * The header is followed by its batches, draws and instances, in that order. */
#pragma once

#include "model/material.h"

enum tone_mapping { TONE_NEUTRAL, TONE_ACES, TONE_NONE };

/* In pixels from the top left. */
struct pixel_rect {
    uint32_t x, y, width, height;
};

/* A part of a model with the material that it is drawn in. */
struct draw_batch {
    uint64_t block_id;
    uint32_t part;
    uint32_t mirrored; /* its front faces wind clockwise */
    uint32_t blended;
    float point_size;         /* pixels */
    struct material material; /* but for the colour, which each instance brings */
};

/* One instanced draw call. */
struct draw {
    uint32_t batch, first_instance, instance_count;
};

struct draw_instance {
    float to_view[3][4];       /* rows */
    float normal_matrix[3][3]; /* columns */
    float color[4];
};

struct draw_list {
    uint32_t width, height, antialias;
    struct pixel_rect covered; /* the rest is background */
    uint8_t background[4];     /* sRGB, with straight alpha */
    float projection[16];      /* column major; depth runs from 1 at the near plane to 0 at the far one */
    uint32_t orthographic;
    uint32_t tone_mapping;
    float exposure;
    uint32_t batch_count, draw_count, instance_count;
};

_Static_assert(sizeof(struct draw_list) % _Alignof(struct draw_batch) == 0, "the batches follow unpadded");

static inline const struct draw_batch *draw_list_batches(const struct draw_list *list)
{
    return (const struct draw_batch *)(list + 1);
}

static inline const struct draw *draw_list_draws(const struct draw_list *list)
{
    return (const struct draw *)(draw_list_batches(list) + list->batch_count);
}

static inline const struct draw_instance *draw_list_instances(const struct draw_list *list)
{
    return (const struct draw_instance *)(draw_list_draws(list) + list->draw_count);
}

enum render_stage { STAGE_UPLOAD, STAGE_DRAW, STAGE_READ, STAGE_ENCODE, STAGE_COUNT };

/* The start of a renderer's answer. The PNG follows. */
struct drawn_header {
    uint32_t blank; /* every pixel is background */
    float milliseconds[STAGE_COUNT];
};
