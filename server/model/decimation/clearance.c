/* Each part gets some probes, which are short lines through its triangles. They are sorted into a grid, and
 * every triangle is then tried against those that are near it. */
#include "model/decimation/clearance.h"

#include "model/decimation/sampling.h"

#define GRID_SIDE 64
#define REACH 0.5 /* A probe is this many cells long on each side. Wider gaps are not found. */
#define MAX_PROBES_PER_PART 64
#define PROBE_BUDGET 16384 /* for all the parts, although each gets at least one */
#define STEPS_PER_TRIANGLE 256
#define PARALLEL_COSINE 0.9

struct probe {
    struct vec point, normal;
    uint32_t part;
    uint32_t next; /* in its cell; this counts from 1, and is 0 at the end */
};

/* Everything is measured in cells, from the corner of the model's bounds. */
struct search {
    const struct model *model;
    struct affine to_grid;
    uint32_t *nodes; /* Each part has the last node that shows it, or NO_INDEX. */
    GArray *probes;
    uint32_t (*cells)[GRID_SIDE][GRID_SIDE]; /* Each has the number of its first probe. */
    int64_t steps_left;                      /* This keeps the time linear if many triangles are huge. */
    float *gaps;
};

struct placed_triangles {
    uint32_t count;
    const struct block_part *part;
    const uint32_t *indices;
    const float *positions;
    struct affine transform;
    bool is_mirrored;
};

static struct placed_triangles place_part(const struct search *search, uint32_t number)
{
    if (search->nodes[number] == NO_INDEX)
        return (struct placed_triangles){0};
    const struct block *block = &search->model->block;
    const struct block_part *part = &block->parts[number];
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    struct affine transform =
        affine_multiply(&search->to_grid, &search->model->node_transforms[search->nodes[number]]);
    transform.origin = affine_point(&transform, mesh->origin);
    return (struct placed_triangles){
        mode_triangle_count(part->mode, part->count),     part,      block_indices(block, mesh),
        block_attribute(block, mesh, ATTRIBUTE_POSITION), transform, affine_determinant(&transform) < 0};
}

static inline void read_corners(const struct placed_triangles *placed, uint32_t triangle,
                                struct vec corners[3])
{
    for (uint32_t i = 0; i < 3; i++) {
        size_t vertex = part_corner(placed->part, placed->indices, triangle, placed->is_mirrored ? 2 - i : i);
        corners[i] = affine_point(&placed->transform, vec_from_floats(placed->positions + 3 * vertex));
    }
}

static struct vec normal_of(const struct vec corners[3])
{
    return vec_normalize(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
}

static int cell_at(double place)
{
    return place > 0 ? (int)MIN(place, GRID_SIDE - 1) : 0;
}

static void add_probes(struct search *search, uint32_t part, uint32_t count)
{
    struct placed_triangles placed = place_part(search, part);
    for (uint32_t i = 0; i < MIN(count, placed.count); i++) {
        struct vec corners[3];
        read_corners(&placed, scattered_index(i, placed.count), corners);
        struct vec point = vec_scale(vec_add(vec_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
        uint32_t *first = &search->cells[cell_at(point.x)][cell_at(point.y)][cell_at(point.z)];
        g_array_append_vals(search->probes, &(struct probe){point, normal_of(corners), part, *first}, 1);
        *first = search->probes->len;
    }
}

/* Returns the distance along the probe to the triangle, or infinity if it misses or is not parallel. */
static double gap_to(const struct probe *probe, const struct vec corners[3])
{
    for (int i = 0; i < 3; i++) {
        struct vec side =
            vec_cross(vec_sub(corners[i], probe->point), vec_sub(corners[(i + 1) % 3], probe->point));
        if (!(vec_dot(side, probe->normal) >= 0))
            return INFINITY;
    }
    struct vec normal = normal_of(corners);
    double cosine = vec_dot(normal, probe->normal);
    return cosine > PARALLEL_COSINE ? fabs(vec_dot(vec_sub(corners[0], probe->point), normal)) / cosine
                                    : INFINITY;
}

static void try_cell(struct search *search, uint32_t first, uint32_t part, const struct vec corners[3])
{
    search->steps_left--;
    for (uint32_t number = first; number > 0; search->steps_left--) {
        const struct probe *probe = &g_array_index(search->probes, struct probe, number - 1);
        double gap = probe->part == part ? INFINITY : gap_to(probe, corners);
        if (gap < REACH) {
            search->gaps[part] = MIN(search->gaps[part], (float)gap);
            search->gaps[probe->part] = MIN(search->gaps[probe->part], (float)gap);
        }
        number = probe->next;
    }
}

static void try_part(struct search *search, uint32_t part)
{
    struct placed_triangles placed = place_part(search, part);
    for (uint32_t i = 0; i < placed.count && search->steps_left > 0; i++) {
        struct vec corners[3];
        read_corners(&placed, i, corners);
        int low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            double a = corners[0].at[axis], b = corners[1].at[axis], c = corners[2].at[axis];
            low[axis] = cell_at(MIN(MIN(a, b), c) - REACH);
            high[axis] = cell_at(MAX(MAX(a, b), c) + REACH);
        }
        for (int x = low[0]; x <= high[0]; x++)
            for (int y = low[1]; y <= high[1]; y++)
                for (int z = low[2]; z <= high[2]; z++)
                    try_cell(search, search->cells[x][y][z], part, corners);
    }
}

static struct affine grid_over(const struct box *bounds)
{
    struct vec size = box_size(bounds);
    double scale = GRID_SIDE / fmax(fmax(size.x, size.y), fmax(size.z, 1e-30));
    return (struct affine){{{.x = scale}, {.y = scale}, {.z = scale}}, vec_scale(bounds->min, -scale)};
}

static uint32_t *find_nodes(const struct block *block)
{
    uint32_t *nodes = g_new(uint32_t, block->counts[TABLE_PARTS]);
    for (uint32_t part = 0; part < block->counts[TABLE_PARTS]; part++)
        nodes[part] = NO_INDEX;
    for (uint32_t node = 0; node < block->counts[TABLE_NODES]; node++)
        for (uint32_t i = 0; i < block->nodes[node].part_count; i++)
            nodes[block->nodes[node].first_part + i] = node;
    return nodes;
}

/* If the search runs out of steps, every gap is taken to be 0. */
static float *find_clearances(const struct model *model)
{
    uint32_t parts = model->block.counts[TABLE_PARTS];
    g_autofree uint32_t *nodes = find_nodes(&model->block);
    g_autofree void *cells = g_malloc0(sizeof(uint32_t[GRID_SIDE][GRID_SIDE][GRID_SIDE]));
    g_autoptr(GArray) probes = g_array_new(false, false, sizeof(struct probe));
    struct search search = {model, grid_over(&model->bounds),  nodes, probes,
                            cells, .gaps = g_new(float, parts)};
    for (uint32_t part = 0; part < parts; part++) {
        search.gaps[part] = INFINITY;
        search.steps_left += STEPS_PER_TRIANGLE * (int64_t)place_part(&search, part).count;
        add_probes(&search, part, CLAMP(PROBE_BUDGET / parts, 1, MAX_PROBES_PER_PART));
    }
    for (uint32_t part = 0; part < parts; part++)
        try_part(&search, part);
    for (uint32_t part = 0; part < parts; part++) {
        struct placed_triangles placed = place_part(&search, part);
        search.gaps[part] =
            search.steps_left > 0 ? (float)(search.gaps[part] / affine_largest_scale(&placed.transform)) : 0;
    }
    return search.gaps;
}

double model_clearance(struct model *model, uint32_t part)
{
    /* A model that was opened only to be posed has no count of triangles, and no pose of its own. */
    if (model->block.counts[TABLE_PARTS] < 2 || model->triangles == 0)
        return INFINITY;
    if (g_once_init_enter(&model->clearances))
        g_once_init_leave(&model->clearances, find_clearances(model));
    return model->clearances[part];
}
