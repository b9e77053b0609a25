#include "model/clustering/plain_cells.h"

/* A cell's contrast is the variance that is expected of its shades in a picture, in which white is 1. */
#define SHADE_PER_RADIAN 0.3f
#define MAX_CONTRAST (0.1f * 0.1f)        /* More than this is an edge. */
#define MAX_MEAN_CONTRAST (0.03f * 0.03f) /* More than this, over all the merged cells, is a grain. */
#define MAX_BEND (0.35f * 0.35f)          /* This limits the variance of the triangles' normals. */
#define CONTRAST_STEPS 256
#define BLOCK_CELLS 64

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
static unsigned contrast_step(const struct survey *survey, uint32_t number)
{
    const struct cell *cell = survey_cell(survey, number);
    const float4 *sums = cell->sums;
    uint32_t normals = survey->sum_of[ATTRIBUTE_NORMAL], colors = survey->sum_of[ATTRIBUTE_COLOR];
    float bend = spread_of(cell->facing);
    float contrast =
        SHADE_PER_RADIAN * SHADE_PER_RADIAN * (normals != NO_INDEX ? spread_of(sums[normals]) : bend);
    if (colors != NO_INDEX)
        contrast += color_contrast(sums[colors], sums[colors + 1], cell->positions[3]);
    bool is_plain = !cell->open_edges && bend < MAX_BEND && contrast < MAX_CONTRAST;
    return is_plain ? (unsigned)(MAX(contrast, 0) / MAX_CONTRAST * CONTRAST_STEPS) : CONTRAST_STEPS;
}

/* Takes the cells of least contrast, for as long as the mean over the whole surface allows. */
static void choose_by_contrast(const struct survey *survey, bool *is_plain)
{
    g_autofree uint16_t *steps = g_new(uint16_t, survey->grid.cell_count);
    double vertices[CONTRAST_STEPS + 1] = {0}, allowance = 0;
    for (uint32_t i = 0; i < survey->grid.cell_count; i++) {
        steps[i] = (uint16_t)contrast_step(survey, i);
        vertices[steps[i]] += survey_cell(survey, i)->positions[3];
        allowance += survey_cell(survey, i)->positions[3] * MAX_MEAN_CONTRAST;
    }
    unsigned end = 0;
    while (end < CONTRAST_STEPS &&
           (allowance -= vertices[end] * (end + 0.5) / CONTRAST_STEPS * MAX_CONTRAST) >= 0)
        end++;
    for (uint32_t i = 0; i < survey->grid.cell_count; i++)
        is_plain[i] = steps[i] < end;
}

/* The farthest of a cell's vertices in some direction lies between these distances. */
struct reach {
    double least, most;
};

static inline struct reach reach_of(const struct cell *cell, struct vec direction)
{
    double most = 0, slack = 0, widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = cell->low[axis] * direction.at[axis], high = cell->high[axis] * direction.at[axis];
        most += MAX(low, high);
        slack += fabs(high - low);
        widest = MAX(widest, fabs(high - low));
    }
    return (struct reach){most - (slack - widest), most}; /* Some vertex lies on each side of the bounds. */
}

/* Only a block whose bounds reach far enough in a direction needs a closer look. */
struct cell_block {
    uint32_t first, end;
    struct box bounds;
};

/* Keeps the cell that surely reaches farthest in a direction, and any that may come within `depth` of it. */
static void keep_end(const struct survey *survey, const GArray *blocks, struct vec direction, double depth,
                     bool *is_plain)
{
    const struct cell_block *first = &g_array_index(blocks, struct cell_block, 0), *end = first + blocks->len;
    double farthest = -INFINITY;
    uint32_t tip = NO_INDEX;
    for (const struct cell_block *block = first; block < end; block++) {
        for (uint32_t i = box_reach(&block->bounds, direction) > farthest ? block->first : block->end;
             i < block->end; i++) {
            double least = is_plain[i] ? reach_of(survey_cell(survey, i), direction).least : -INFINITY;
            tip = least > farthest ? i : tip;
            farthest = MAX(farthest, least);
        }
    }
    if (tip == NO_INDEX)
        return;
    is_plain[tip] = false;
    for (const struct cell_block *block = first; block < end; block++)
        if (box_reach(&block->bounds, direction) > farthest - depth)
            for (uint32_t i = block->first; i < block->end; i++)
                is_plain[i] &= reach_of(survey_cell(survey, i), direction).most <= farthest - depth;
}

static GArray *make_blocks(const struct survey *survey, struct box *bounds)
{
    GArray *blocks = g_array_new(false, false, sizeof(struct cell_block));
    for (uint32_t first = 0; first < survey->grid.cell_count; first += BLOCK_CELLS) {
        struct cell_block block = {first, MIN(first + BLOCK_CELLS, survey->grid.cell_count)};
        float4 low = survey_cell(survey, first)->low, high = low;
        for (uint32_t i = first; i < block.end; i++) {
            low = float4_min(low, survey_cell(survey, i)->low);
            high = float4_max(high, survey_cell(survey, i)->high);
        }
        block.bounds = (struct box){float4_to_vec(low), float4_to_vec(high)};
        box_add_box(bounds, &block.bounds);
        g_array_append_val(blocks, block);
    }
    return blocks;
}

bool *find_plain_cells(const struct survey *survey, const struct clustering *clustering)
{
    bool *is_plain = g_new(bool, survey->grid.cell_count);
    choose_by_contrast(survey, is_plain);
    struct box bounds = BOX_EMPTY;
    g_autoptr(GArray) blocks = make_blocks(survey, &bounds);
    for (uint32_t i = 0; i < clustering->axis_count; i++) {
        struct vec axis = clustering->axes[i], reverse = vec_scale(axis, -1);
        double depth = clustering->end_share * (box_reach(&bounds, axis) + box_reach(&bounds, reverse));
        keep_end(survey, blocks, axis, depth, is_plain);
        keep_end(survey, blocks, reverse, depth, is_plain);
    }
    return is_plain;
}
