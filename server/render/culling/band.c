#include "render/culling/band.h"

#include <math.h>

#include "render/splats/lanes.h"

#define NARROW_BLOCKS 6 /* Up to this width, visiting every block costs less than finding where a row ends.  \
                         */

/* Where the samples of a block lie: in 4x4 pixels, or in 2x2 pixels of four samples each. */
static const struct pattern {
    _Alignas(64) float x[BLOCK_SAMPLES];
    float y[BLOCK_SAMPLES];
} SINGLE = {{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3},
            {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}},
  MULTIPLE = {{1, 3, 0, 2, 5, 7, 4, 6, 1, 3, 0, 2, 5, 7, 4, 6},
              {0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7}};

struct plane {
    float dx, dy, origin;
};

/* One triangle of a batch. Its blocks count from the top left one of its bounds. */
struct triangle {
    struct plane edges[3], depth;
    float margin, side;
    int32_t first_row, last_row, last_column;
    ptrdiff_t corner; /* the index that its top left block would have in the band */
};

struct span {
    int32_t first, last;
};

static INLINED struct plane plane_in(const struct batch_planes *planes, uint32_t lane, float offset)
{
    return (struct plane){planes->dx[lane], planes->dy[lane], planes->origin[lane] + offset};
}

static INLINED float plane_at(struct plane plane, float x, float y)
{
    return plane.dx * x + (plane.dy * y + plane.origin);
}

static INLINED struct triangle triangle_in(const struct band *band, const struct batch_setup *setup,
                                           uint32_t lane, float depth_offset)
{
    const struct batch_bounds *bounds = &setup->bounds;
    int32_t top = bounds->top[lane] - band->top;
    return (struct triangle){
        {plane_in(&setup->edges[0], lane, -0.0f), plane_in(&setup->edges[1], lane, -0.0f),
         plane_in(&setup->edges[2], lane, -0.0f)},
        plane_in(&setup->depth, lane, depth_offset),
        setup->edge_margin[lane],
        (float)(1 << band->grid->block_shift),
        MAX(-top, 0),
        MIN(bounds->bottom[lane] - band->top, BAND_ROWS - 1) - top,
        bounds->right[lane] - bounds->left[lane],
        (ptrdiff_t)top * band->width + bounds->left[lane] - band->left,
    };
}

/* The blocks of a row that the triangle may touch. */
static INLINED struct span span_of_row(const struct triangle *t, float y)
{
    if (t->last_column < NARROW_BLOCKS)
        return (struct span){0, t->last_column};
    float end = t->side * (float)t->last_column, left = 0, right = end;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        struct plane edge = t->edges[i];
        float inside = plane_at(edge, 0, y) + lane_max(edge.dy, 0) * (t->side - 1) + 2 * t->margin;
        if (edge.dx > 0)
            left = lane_max(-inside / edge.dx, left);
        else if (edge.dx < 0)
            right = lane_min(-inside / edge.dx, right);
    }
    return (struct span){(int32_t)(lane_min(left, end) / t->side), (int32_t)(lane_max(right, 0) / t->side)};
}

static INLINED float distance_inside(const struct triangle *t, float x, float y)
{
    return lane_min(lane_min(plane_at(t->edges[0], x, y), plane_at(t->edges[1], x, y)),
                    plane_at(t->edges[2], x, y));
}

static INLINED struct pattern pattern_of(const struct band *band)
{
    return *(band->grid->block_shift == 2 ? &SINGLE : &MULTIPLE);
}

FOR_WIDEST_VECTORS
void band_add_occluders(const struct band *shared, const struct batch_setup *setup, uint32_t count)
{
    const struct band band = *shared;
    const struct pattern pattern = pattern_of(&band);
    for (uint32_t lane = 0; lane < count; lane++) {
        if (!setup->occludes[lane])
            continue;
        struct triangle t = triangle_in(&band, setup, lane, -setup->depth_margin[lane]);
        for (int32_t row = t.first_row; row <= t.last_row; row++) {
            float top = t.side * (float)row;
            struct span span = span_of_row(&t, top);
            for (int32_t column = span.first; column <= span.last; column++) {
                float *depths = band.blocks[t.corner + (ptrdiff_t)row * band.width + column].depths;
                for (int i = 0; i < BLOCK_SAMPLES; i++) {
                    float x = t.side * (float)column + pattern.x[i], y = top + pattern.y[i];
                    float depth =
                        lane_select(distance_inside(&t, x, y) > t.margin, plane_at(t.depth, x, y), 0);
                    depths[i] = lane_max(depth, depths[i]);
                }
            }
        }
    }
}

static INLINED bool is_visible(const struct band *band, const struct pattern *pattern,
                               const struct triangle *t)
{
    for (int32_t row = t->first_row; row <= t->last_row; row++) {
        float top = t->side * (float)row;
        struct span span = span_of_row(t, top);
        for (int32_t column = span.first; column <= span.last; column++) {
            const float *depths = band->blocks[t->corner + (ptrdiff_t)row * band->width + column].depths;
            int32_t seen = 0;
            for (int i = 0; i < BLOCK_SAMPLES; i++) {
                float x = t->side * (float)column + pattern->x[i], y = top + pattern->y[i];
                seen |= (distance_inside(t, x, y) >= -t->margin) & (plane_at(t->depth, x, y) >= depths[i]);
            }
            if (seen)
                return true;
        }
    }
    return false;
}

FOR_WIDEST_VECTORS
uint32_t band_find_visible(const struct band *band, const struct batch_setup *setup, uint32_t count)
{
    const struct pattern pattern = pattern_of(band);
    uint32_t visible = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        struct triangle t = triangle_in(band, setup, lane, setup->depth_margin[lane]);
        visible |= (uint32_t)is_visible(band, &pattern, &t) << lane;
    }
    return visible;
}
