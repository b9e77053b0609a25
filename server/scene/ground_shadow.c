#include "scene/ground_shadow.h"

#include "model/builder.h"

#define SIDE 96  /* cells */
#define REACH 12 /* cells that a shadow spreads over */
#define LIFT 3.0 /* cells added to every height, so that what touches the floor has a soft edge too */
#define DARKEST 0.6
#define FAINTEST 0.004 /* less would round to nothing */

struct floor {
    struct vec corner;
    double cell;
    float lowest[SIDE][SIDE]; /* the height of what is above each cell, in cells */
};

static void lower(struct floor *floor, struct vec point)
{
    if (point.x >= 0 && point.x < SIDE && point.z >= 0 && point.z < SIDE) {
        float *lowest = &floor->lowest[(int)point.z][(int)point.x];
        *lowest = MIN(*lowest, (float)point.y);
    }
}

static double turn(struct vec a, struct vec b, double x, double z)
{
    return (b.x - a.x) * (z - a.z) - (b.z - a.z) * (x - a.x);
}

/* Most triangles are smaller than a cell, and their corners are enough. */
static void cover(struct floor *floor, const struct vec corners[3])
{
    struct box box = BOX_EMPTY;
    for (int i = 0; i < 3; i++) {
        lower(floor, corners[i]);
        box_add_point(&box, corners[i]);
    }
    double area = turn(corners[0], corners[1], corners[2].x, corners[2].z);
    for (int row = (int)MAX(box.min.z + 0.5, 0); area != 0 && row + 0.5 <= MIN(box.max.z, SIDE); row++) {
        for (int column = (int)MAX(box.min.x + 0.5, 0); column + 0.5 <= MIN(box.max.x, SIDE); column++) {
            struct vec point = vec(column + 0.5, 0, row + 0.5);
            bool inside = true;
            for (int i = 0; i < 3; i++) {
                double share = turn(corners[(i + 1) % 3], corners[(i + 2) % 3], point.x, point.z) / area;
                inside &= share >= 0;
                point.y += share * corners[i].y;
            }
            if (inside)
                lower(floor, point);
        }
    }
}

static void cover_part(struct floor *floor, const struct placed_part *placed)
{
    const struct showing *showing = placed->showing;
    const struct block *block = &showing->placed->asset->model->block;
    const struct block_part *part = &block->parts[showing->part];
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    const uint32_t *indices = block_indices(block, mesh);
    const float *positions =
        showing->deformed ? showing->deformed->floats : block_attribute(block, mesh, ATTRIBUTE_POSITION);
    for (uint32_t t = 0; t < mode_triangle_count(part->mode, part->count); t++) {
        struct vec corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t at = part->first + (part->mode == MODE_TRIANGLES                ? 3 * t + i
                                         : part->mode == MODE_TRIANGLE_FAN && i == 0 ? 0
                                                                                     : t + i);
            struct vec point = affine_point(
                &placed->world, vec_from_floats(positions + (size_t)3 * (indices ? indices[at] : at)));
            corners[i] = vec_scale(vec_sub(point, floor->corner), 1 / floor->cell);
        }
        cover(floor, corners);
    }
}

/* The share of the sky that the cells around hide, each as a small level patch, fading out at the reach. */
static float darkness(const struct floor *floor, int row, int column)
{
    double hidden = 0;
    for (int z = MAX(row - REACH, 0); z <= MIN(row + REACH, SIDE - 1); z++) {
        for (int x = MAX(column - REACH, 0); x <= MIN(column + REACH, SIDE - 1); x++) {
            double apart2 = (x - column) * (x - column) + (z - row) * (z - row),
                   height = floor->lowest[z][x] + LIFT;
            double fade = MAX(1 - apart2 / (REACH * REACH), 0), distance2 = apart2 + height * height;
            hidden += isfinite(height) ? fade * height * height / (M_PI * distance2 * distance2) : 0;
        }
    }
    return (float)(DARKEST * MIN(hidden, 1));
}

static struct mesh make_sheet(const struct floor *floor)
{
    struct mesh mesh = {floor->corner, SIDE * SIDE, .indices = g_new(uint32_t, 6 * SIDE * SIDE)};
    float *positions = mesh_add_attribute(&mesh, ATTRIBUTE_POSITION),
          *colors = mesh_add_attribute(&mesh, ATTRIBUTE_COLOR);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE, column = i % SIDE;
        vec_to_floats(vec_scale(vec(column + 0.5, -0.02, row + 0.5), floor->cell), positions + (size_t)3 * i);
        memcpy(colors + (size_t)4 * i, (float[4]){[3] = darkness(floor, row, column)}, sizeof(float[4]));
        if (row == 0 || column == 0)
            continue;
        const uint32_t quad[6] = {i - SIDE - 1, i - 1, i, i - SIDE - 1, i, i - SIDE};
        bool shows = false;
        for (int corner = 0; corner < 6; corner++)
            shows |= colors[(size_t)4 * quad[corner] + 3] > FAINTEST;
        memcpy(mesh.indices + mesh.index_count, quad, sizeof quad);
        mesh.index_count += shows ? 6 : 0;
    }
    return mesh;
}

static struct model *make_model(const struct mesh *mesh, struct error *err)
{
    struct material material = material_default();
    material.unlit = true;
    material.alpha_mode = ALPHA_BLEND;
    struct builder *builder = builder_create();
    builder_add_whole_mesh(builder, mesh, MODE_TRIANGLES, &material);
    builder_add_root(builder);
    struct blob *block = builder_finish(builder, err);
    struct model *model = block ? model_open(block, "shadow", err) : NULL;
    blob_unref(block);
    builder_destroy(builder);
    return model;
}

bool ground_shadow_create(const struct stage *stage, struct model **shadow, struct error *err)
{
    struct box bounds = stage_bounds(stage);
    struct vec size = box_size(&bounds), center = box_center(&bounds);
    g_autofree struct floor *floor = g_new(struct floor, 1);
    floor->cell = MAX(MAX(size.x, size.z), size.y / 2) / (SIDE - 2 * REACH - 2);
    floor->corner = vec(center.x - floor->cell * SIDE / 2, bounds.min.y, center.z - floor->cell * SIDE / 2);
    for (int i = 0; i < SIDE * SIDE; i++)
        floor->lowest[i / SIDE][i % SIDE] = INFINITY;
    for (size_t i = 0; i < stage->part_count && floor->cell > 0; i++)
        cover_part(floor, &stage->parts[i]);

    *shadow = NULL;
    if (!(floor->cell > 0))
        return true;
    struct mesh mesh = make_sheet(floor);
    bool done = mesh.index_count == 0 || (*shadow = make_model(&mesh, err));
    mesh_clear(&mesh);
    return done;
}
