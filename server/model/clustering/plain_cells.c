#include "model/clustering/plain_cells.h"

#include <glib.h>

/* A cell's contrast is the variance that is expected of its shades in a picture, in which white is 1. */
#define SHADE_PER_RADIAN 0.3f
#define MAX_CONTRAST (0.075f * 0.075f)    /* More than this is an edge. */
#define MAX_MEAN_CONTRAST (0.03f * 0.03f) /* More than this, over all the merged cells, is a grain. */
#define MAX_BEND (0.25f * 0.25f)          /* This limits the variance of the triangles' normals. */
#define CONTRAST_STEPS 256

/* Returns the variance of directions, in square radians. `sum` has the sum of their lengths last. */
static float spread_of(float4 sum)
{
    return 2 * (1 - sqrtf(float4_dot(sum, sum)) / sum[3]);
}

/* A picture holds about the square root of a linear colour. */
static float color_contrast(float4 sum, float4 squares, float count)
{
    float4 mean = sum / count, variance = (squares / count - mean * mean) / (4 * mean + 0.01f);
    return (variance[0] + variance[1] + variance[2]) / 3 + variance[3];
}

/* Returns which of CONTRAST_STEPS the cell is on, or that count itself if it has a feature. */
static unsigned contrast_step(const struct grid *grid, uint32_t number)
{
    const struct cell *cell = &grid->cells[number];
    const float4 *sums = grid_sums(grid, number);
    uint32_t normals = grid->sum_of[ATTRIBUTE_NORMAL], colors = grid->sum_of[ATTRIBUTE_COLOR];
    float bend = spread_of(cell->facing);
    float contrast = SHADE_PER_RADIAN * SHADE_PER_RADIAN * (normals ? spread_of(sums[normals]) : bend);
    if (colors)
        contrast += color_contrast(sums[colors], sums[colors + 1], sums[SUM_POSITIONS][3]);
    bool is_plain = !cell->has_feature && !cell->open_edges && bend < MAX_BEND && contrast < MAX_CONTRAST;
    return is_plain ? (unsigned)(MAX(contrast, 0) / MAX_CONTRAST * CONTRAST_STEPS) : CONTRAST_STEPS;
}

/* Takes the cells of least contrast, for as long as the mean over the whole surface allows. */
static void choose_by_contrast(const struct grid *grid, bool *is_plain)
{
    g_autofree uint16_t *steps = g_new(uint16_t, grid->cell_count);
    double vertices[CONTRAST_STEPS + 1] = {0}, allowance = 0;
    for (uint32_t i = 0; i < grid->cell_count; i++) {
        steps[i] = (uint16_t)contrast_step(grid, i);
        vertices[steps[i]] += grid_sums(grid, i)[SUM_POSITIONS][3];
        allowance += grid_sums(grid, i)[SUM_POSITIONS][3] * MAX_MEAN_CONTRAST;
    }
    unsigned end = 0;
    while (end < CONTRAST_STEPS &&
           (allowance -= vertices[end] * (end + 0.5) / CONTRAST_STEPS * MAX_CONTRAST) >= 0)
        end++;
    for (uint32_t i = 0; i < grid->cell_count; i++)
        is_plain[i] = steps[i] < end;
}

/* The farthest of a cell's vertices in some direction lies between these distances. */
struct reach {
    double least, most;
};

static struct reach reach_of(const struct grid *grid, uint32_t cell, struct vec direction)
{
    const float4 *sums = grid_sums(grid, cell);
    struct reach reach = {0};
    double slack = 0, widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = sums[SUM_LOW][axis] * direction.at[axis],
               high = sums[SUM_HIGH][axis] * direction.at[axis];
        reach.most += MAX(low, high);
        slack += fabs(high - low);
        widest = MAX(widest, fabs(high - low));
    }
    reach.least = reach.most - (slack - widest); /* Some vertex lies on each side of the bounds. */
    return reach;
}

/* Keeps the cell that surely reaches farthest in a direction, and any that may come within `depth` of it. */
static void keep_end(const struct grid *grid, struct vec direction, double depth, bool *is_plain)
{
    double farthest = -INFINITY;
    uint32_t end = NO_INDEX;
    for (uint32_t i = 0; i < grid->cell_count; i++) {
        double least = is_plain[i] ? reach_of(grid, i, direction).least : -INFINITY;
        end = least > farthest ? i : end;
        farthest = MAX(farthest, least);
    }
    for (uint32_t i = 0; i < grid->cell_count; i++)
        is_plain[i] &= i != end && reach_of(grid, i, direction).most <= farthest - depth;
}

static struct box bounds_of(const struct grid *grid)
{
    struct box bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < grid->cell_count; i++) {
        box_add_point(&bounds, float4_to_vec(grid_sums(grid, i)[SUM_LOW]));
        box_add_point(&bounds, float4_to_vec(grid_sums(grid, i)[SUM_HIGH]));
    }
    return bounds;
}

bool *grid_find_plain_cells(const struct grid *grid, const struct clustering *clustering)
{
    bool *is_plain = g_new(bool, grid->cell_count);
    choose_by_contrast(grid, is_plain);
    struct box bounds = bounds_of(grid);
    for (uint32_t i = 0; i < clustering->axis_count; i++) {
        struct vec axis = clustering->axes[i], reverse = vec_scale(axis, -1);
        double depth = clustering->end_share * (box_reach(&bounds, axis) + box_reach(&bounds, reverse));
        keep_end(grid, axis, depth, is_plain);
        keep_end(grid, reverse, depth, is_plain);
    }
    return is_plain;
}
