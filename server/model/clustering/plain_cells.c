#include "model/clustering/plain_cells.h"

/* A cell's contrast is the variance that is expected of its shades in a picture, in which white is 1. */
#define SHADE_PER_RADIAN 0.25f
#define MAX_CONTRAST (0.085f * 0.085f)    /* More than this is an edge. */
#define MAX_MEAN_CONTRAST (0.03f * 0.03f) /* More than this, over all the merged cells, is a grain. */
#define STEPS 256

/* These are variances of the triangles' normals. */
#define MAX_BEND 0.115f /* A vertex on a crease of 39 degrees has this. */
#define MAX_NOISE 0.1f  /* More than this is a shape, such as a wire. */
#define NOISE_PEAK 4    /* A few vertices have this many times the usual noise. */
#define NOISE_SAMPLES 4096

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

/* A scanner's noise tilts the triangles around every vertex, and must not pass for creases. Returns the
 * median variance that it adds. */
static float find_noise(const struct survey *survey)
{
    uint32_t counts[STEPS + 1] = {0}, sampled = 0, step = 0;
    for (uint32_t i = 0; i < survey->grid.cell_count;
         i += survey->grid.cell_count / NOISE_SAMPLES + 1, sampled++) {
        const struct cell *cell = survey_cell(survey, i);
        float noise = 2 * (1 - cell->vertex_weights / cell->facing[3]);
        counts[noise < MAX_NOISE ? (uint32_t)(MAX(noise, 0) / MAX_NOISE * STEPS) : STEPS]++;
    }
    for (uint32_t below = counts[0]; below < sampled / 2;)
        below += counts[++step];
    return step < STEPS ? MAX_NOISE * (float)step / STEPS : 0;
}

/* Returns the variance of the normals that the cell would be drawn with. */
static float shading_spread(const struct survey *survey, const struct cell *cell, bool generates_normals)
{
    if (survey->sum_of[ATTRIBUTE_NORMAL] != NO_INDEX)
        return spread_of(cell->sums[survey->sum_of[ATTRIBUTE_NORMAL]]);
    float4 facing = cell->facing;
    facing[3] = generates_normals ? cell->vertex_weights : facing[3];
    return spread_of(facing);
}

/* Returns which of the STEPS of contrast the cell is on, or that count itself if it has a feature. */
static unsigned contrast_step(const struct survey *survey, const struct cell *cell, bool generates_normals,
                              float noise)
{
    uint32_t colors = survey->sum_of[ATTRIBUTE_COLOR];
    float contrast = SHADE_PER_RADIAN * SHADE_PER_RADIAN * shading_spread(survey, cell, generates_normals);
    if (colors != NO_INDEX)
        contrast += color_contrast(cell->sums[colors], cell->sums[colors + 1], cell->positions[3]);
    bool is_plain = !cell->open_edges && spread_of(cell->facing) < MAX_BEND + 2 * noise &&
                    2 * cell->sharpest < MAX_BEND + NOISE_PEAK * noise && contrast < MAX_CONTRAST;
    return is_plain ? (unsigned)(MAX(contrast, 0) / MAX_CONTRAST * STEPS) : STEPS;
}

/* Takes the cells of least contrast, for as long as the mean over the whole surface allows. */
static void choose_by_contrast(const struct survey *survey, bool generates_normals, uint8_t *kinds)
{
    g_autofree uint16_t *steps = g_new(uint16_t, survey->grid.cell_count);
    float noise = find_noise(survey);
    double vertices[STEPS + 1] = {0}, allowance = 0;
    for (uint32_t i = 0; i < survey->grid.cell_count; i++) {
        steps[i] = (uint16_t)contrast_step(survey, survey_cell(survey, i), generates_normals, noise);
        vertices[steps[i]] += survey_cell(survey, i)->positions[3];
        allowance += survey_cell(survey, i)->positions[3] * MAX_MEAN_CONTRAST;
    }
    unsigned end = 0;
    while (end < STEPS && (allowance -= vertices[end] * (end + 0.5) / STEPS * MAX_CONTRAST) >= 0)
        end++;
    for (uint32_t i = 0; i < survey->grid.cell_count; i++)
        kinds[i] = steps[i] < end ? CELL_PLAIN : CELL_KEPT;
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
                     uint8_t *kinds)
{
    const struct cell_block *first = &g_array_index(blocks, struct cell_block, 0), *end = first + blocks->len;
    double farthest = -INFINITY;
    uint32_t tip = NO_INDEX;
    for (const struct cell_block *block = first; block < end; block++) {
        for (uint32_t i = box_reach(&block->bounds, direction) > farthest ? block->first : block->end;
             i < block->end; i++) {
            double least =
                kinds[i] == CELL_PLAIN ? reach_of(survey_cell(survey, i), direction).least : -INFINITY;
            tip = least > farthest ? i : tip;
            farthest = MAX(farthest, least);
        }
    }
    if (tip == NO_INDEX)
        return;
    kinds[tip] = CELL_END;
    for (const struct cell_block *block = first; block < end; block++)
        if (box_reach(&block->bounds, direction) > farthest - depth)
            for (uint32_t i = block->first; i < block->end; i++)
                if (reach_of(survey_cell(survey, i), direction).most > farthest - depth)
                    kinds[i] = CELL_END;
}

static GArray *make_blocks(const struct survey *survey, struct box *bounds)
{
    GArray *blocks = g_array_new(false, false, sizeof(struct cell_block));
    for (uint32_t first = 0; first < survey->grid.cell_count; first += BLOCK_CELLS) {
        struct cell_block block = {first, MIN(first + BLOCK_CELLS, survey->grid.cell_count)};
        float4 low = survey_cell(survey, first)->low, high = survey_cell(survey, first)->high;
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

uint8_t *find_plain_cells(const struct survey *survey, const struct clustering *clustering)
{
    uint8_t *kinds = g_new(uint8_t, survey->grid.cell_count);
    choose_by_contrast(survey, clustering->generates_normals, kinds);
    struct box bounds = BOX_EMPTY;
    g_autoptr(GArray) blocks = make_blocks(survey, &bounds);
    for (uint32_t i = 0; i < clustering->axis_count; i++) {
        struct vec axis = clustering->axes[i], reverse = vec_scale(axis, -1);
        double depth = clustering->end_share * (box_reach(&bounds, axis) + box_reach(&bounds, reverse));
        keep_end(survey, blocks, axis, depth, kinds);
        keep_end(survey, blocks, reverse, depth, kinds);
    }
    return kinds;
}
