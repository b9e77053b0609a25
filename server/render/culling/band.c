#include "render/culling/band.h"

#include <math.h>

#include "render/lanes.h"

#define NARROW_BLOCKS 3 /* Up to this width, visiting every block costs less than finding where rows end. */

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

/* One triangle of a batch. Its columns count from the left of its bounds, and its rows are the band's. */
struct triangle {
    struct plane edges[3], depth;
    float margin, occluding_margin, depth_margin;
    int32_t first_row, last_row, last_column;
    float top; /* how far the band's top is below that of the bounds */
    struct depth_block *blocks;
};

/* The blocks of each row that a triangle may touch. There is at least one. */
struct spans {
    int32_t first[BAND_ROWS], last[BAND_ROWS];
};

/* What stays the same for every triangle. A copy on the stack can live in registers. */
struct canvas {
    struct band band;
    struct pattern pattern;
    float side; /* of a block */
};

static INLINED struct canvas canvas_of(const struct band *band)
{
    int32_t shift = band->grid->block_shift;
    return (struct canvas){*band, *(shift == 2 ? &SINGLE : &MULTIPLE), (float)(1 << shift)};
}

static INLINED struct plane plane_in(const struct batch_planes *planes, uint32_t lane)
{
    return (struct plane){planes->dx[lane], planes->dy[lane], planes->origin[lane]};
}

static INLINED float plane_at(struct plane plane, float x, float y)
{
    return plane.dx * x + (plane.dy * y + plane.origin);
}

static INLINED struct triangle triangle_in(const struct canvas *canvas, const struct batch_setup *setup,
                                           uint32_t lane)
{
    const struct band *band = &canvas->band;
    const struct batch_bounds *bounds = &setup->bounds;
    return (struct triangle){
        .edges = {plane_in(&setup->edges[0], lane), plane_in(&setup->edges[1], lane),
                  plane_in(&setup->edges[2], lane)},
        .depth = plane_in(&setup->depth, lane),
        .margin = setup->edge_margin[lane],
        .occluding_margin = setup->occluding_margin[lane],
        .depth_margin = setup->depth_margin[lane],
        .first_row = MAX(bounds->top[lane] - band->top, 0),
        .last_row = MIN(bounds->bottom[lane] - band->top, BAND_ROWS - 1),
        .last_column = bounds->right[lane] - bounds->left[lane],
        .top = canvas->side * (float)(band->top - bounds->top[lane]),
        .blocks = band->blocks + (bounds->left[lane] - band->left),
    };
}

static INLINED void find_spans(struct spans *spans, const struct triangle *t, float side)
{
    if (t->last_column < NARROW_BLOCKS) {
        for (int row = 0; row < BAND_ROWS; row++) {
            spans->first[row] = 0;
            spans->last[row] = t->last_column;
        }
        return;
    }
    float end = (float)t->last_column;
    for (int row = 0; row < BAND_ROWS; row++) {
        float left = 0, right = end;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            struct plane edge = t->edges[i];
            float y = t->top + side * (float)row + lane_select(edge.dy > 0, side - 1, 0);
            float crossing = (plane_at(edge, 0, y) + 2 * t->margin) / (-side * edge.dx);
            left = lane_max(lane_select(edge.dx > 0, crossing, 0), left);
            right = lane_min(lane_select(edge.dx < 0, crossing, end), right);
        }
        left = lane_min(left, end);
        spans->first[row] = (int32_t)left;
        spans->last[row] = (int32_t)lane_max(right, left);
    }
}

static INLINED float distance_inside(const struct triangle *t, float x, float y)
{
    return lane_min(lane_min(plane_at(t->edges[0], x, y), plane_at(t->edges[1], x, y)),
                    plane_at(t->edges[2], x, y));
}

/* Returns whether the triangle may be seen, as far as the band's depths tell. If `draws`, it becomes the
 * owner of the samples at which it is surely the nearest so far. */
static INLINED bool rasterize(const struct canvas *canvas, const struct triangle *t, bool draws,
                              uint32_t owner)
{
    struct spans spans;
    find_spans(&spans, t, canvas->side);
    int32_t seen[BLOCK_SAMPLES] = {0};
    for (int32_t row = t->first_row; row <= t->last_row; row++) {
        struct depth_block *blocks = t->blocks + (ptrdiff_t)row * canvas->band.width;
        int32_t column = spans.first[row];
        do {
            struct depth_block *block = &blocks[column];
            for (int i = 0; i < BLOCK_SAMPLES; i++) {
                float x = canvas->side * (float)column + canvas->pattern.x[i];
                float y = canvas->side * (float)row + t->top + canvas->pattern.y[i];
                float inside = distance_inside(t, x, y), depth = plane_at(t->depth, x, y);
                seen[i] |= (inside >= -t->margin) & (depth + t->depth_margin >= block->depths[i]);
                if (draws) {
                    int32_t wins =
                        (inside > t->occluding_margin) & (depth - t->depth_margin > block->depths[i]);
                    block->depths[i] = lane_select(wins, depth - t->depth_margin, block->depths[i]);
                    block->owners[i] = (owner & -wins) | (block->owners[i] & (wins - 1));
                }
            }
        } while (++column <= spans.last[row]);
    }
    int32_t any = 0;
    for (int i = 0; i < BLOCK_SAMPLES; i++)
        any |= seen[i];
    return any;
}

FOR_WIDEST_VECTORS
void band_draw(const struct band *band, const struct batch_setup *setup, uint32_t count, uint32_t first_owner)
{
    const struct canvas canvas = canvas_of(band);
    for (uint32_t lane = 0, owner = first_owner; lane < count; lane++, owner++) {
        struct triangle t = triangle_in(&canvas, setup, lane);
        band->verdicts[owner] = rasterize(&canvas, &t, true, owner) ? VERDICT_UNSURE : VERDICT_HIDDEN;
    }
}

FOR_WIDEST_VECTORS
void band_judge_owners(const struct band *band)
{
    uint8_t *verdicts = band->verdicts;
    const struct depth_block *end = band->blocks + (size_t)band->width * BAND_ROWS;
    for (const struct depth_block *block = band->blocks; block < end; block++) {
        uint32_t differences = 0;
        for (int i = 0; i < BLOCK_SAMPLES; i++)
            differences |= block->owners[i] ^ block->owners[0];
        verdicts[block->owners[0]] = VERDICT_VISIBLE;
        if (!differences)
            continue;
#pragma GCC unroll 16
        for (int i = 1; i < BLOCK_SAMPLES; i++)
            verdicts[block->owners[i]] = VERDICT_VISIBLE;
    }
}

FOR_WIDEST_VECTORS
uint32_t band_find_visible(const struct band *band, const struct batch_setup *setup, uint32_t count)
{
    const struct canvas canvas = canvas_of(band);
    uint32_t visible = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        struct triangle t = triangle_in(&canvas, setup, lane);
        visible |= (uint32_t)rasterize(&canvas, &t, false, 0) << lane;
    }
    return visible;
}
