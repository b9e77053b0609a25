/* Works in rounds. Each sorts the triangles along a space-filling curve, cuts them into patches, and
 * decimates those on every core. The curve shifts from round to round, so the rims of one lie inside the
 * next's patches.
 */
#include "model/decimation/decimate.h"

#include <glib.h>
#include <stdatomic.h>
#include <string.h>

#include "base/parallel.h"
#include "model/decimation/patch.h"

#define GRID_BITS 6 /* for each axis */
#define GRID_SIDE (1u << GRID_BITS)
#define CELL_COUNT (1u << 3 * GRID_BITS)
#define PATCHES_PER_WORKSPACE 8
#define MAX_WORKSPACES 16
#define WORTHWHILE_SHARE 0.6 /* A round that leaves more of the triangles is the last. */

struct decimation {
    const struct block *block;
    const struct block_part *part;
    const struct block_mesh *mesh;
    const struct part_extent *extent;
    struct decimation_goal goal;
    struct worn_triangle *triangles; /* Until the first round, this is NULL and they are the part's. */
    uint32_t count;
    uint32_t *kept;                        /* Each patch of a round has a number here. */
    struct patch *patches[MAX_WORKSPACES]; /* Each is made when it is first needed. */
    atomic_uint next_patch;
};

static uint32_t patch_count(uint32_t triangles)
{
    return (triangles + PATCH_TRIANGLES - 1) / PATCH_TRIANGLES;
}

/* No more patches are decimated at once. The estimate of memory decides whether a part is simplified, so it
 * must not follow the number of cores. */
static uint32_t workspace_count(uint32_t triangles)
{
    uint32_t patches = patch_count(triangles);
    return MIN(patches, MIN(2 + patches / PATCHES_PER_WORKSPACE, MAX_WORKSPACES));
}

uint64_t decimation_bytes(const struct model *model, uint32_t part)
{
    const struct block_part *row = &model->block.parts[part];
    uint64_t triangles = mode_triangle_count(row->mode, row->count), vertex_bytes = sizeof(uint32_t);
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++)
        if (model->block.meshes[row->mesh].attributes[attribute])
            vertex_bytes += sizeof(float) * ATTRIBUTE_WIDTHS[attribute];
    return triangles * 2 * sizeof(struct worn_triangle) + model->extents[part].vertex_count * vertex_bytes +
           CELL_COUNT * sizeof(uint32_t) + workspace_count((uint32_t)triangles) * patch_bytes();
}

/* Returns the triangle's vertices, which are in `room` if they must be put together. */
static inline const uint32_t *vertices_of(const struct decimation *decimation, uint32_t triangle,
                                          uint32_t room[3])
{
    if (decimation->triangles)
        return decimation->triangles[triangle].vertices;
    const uint32_t *indices = block_indices(decimation->block, decimation->mesh);
    if (decimation->part->mode == MODE_TRIANGLES)
        return indices + decimation->part->first + (size_t)3 * triangle;
    for (uint32_t corner = 0; corner < 3; corner++)
        room[corner] = part_corner(decimation->part, indices, triangle, corner);
    return room;
}

/* A grid of cubes over the part, whose cells are numbered in Morton's order. */
struct grid {
    const struct decimation *decimation;
    uint32_t *cells; /* Each triangle has the cell of its first corner, or NO_INDEX if two corners are one. */
    float corner[3], cells_per_unit;
    uint32_t codes[GRID_SIDE]; /* Each is a place along one axis, with two zeros between its bits. */
};

static struct grid grid_for_round(const struct decimation *decimation, unsigned round)
{
    struct vec size = box_size(&decimation->extent->bounds);
    struct grid grid = {decimation, g_new(uint32_t, decimation->count),
                        .cells_per_unit =
                            (float)(GRID_SIDE / fmax(fmax(size.x, size.y), fmax(size.z, 1e-30)))};
    vec_to_floats(decimation->extent->bounds.min, grid.corner);
    unsigned bits = decimation->count > PATCH_TRIANGLES ? GRID_BITS : 0; /* One patch needs no order. */
    for (unsigned i = 0; i < GRID_SIDE; i++)
        for (unsigned bit = 0; bit < bits; bit++)
            grid.codes[i] |= ((i + round * GRID_SIDE / 3) >> bit & 1) << 3 * bit;
    return grid;
}

static void find_cells(void *data, uint32_t run, G_GNUC_UNUSED uint32_t thread)
{
    const struct grid grid = *(const struct grid *)data;
    const struct decimation decimation = *grid.decimation;
    const float *positions = block_attribute(decimation.block, decimation.mesh, ATTRIBUTE_POSITION);
    for (uint32_t i = run * PATCH_TRIANGLES; i < MIN((run + 1) * PATCH_TRIANGLES, decimation.count); i++) {
        uint32_t room[3], cell = 0;
        const uint32_t *vertices = vertices_of(&decimation, i, room);
        for (size_t axis = 0; axis < 3; axis++) {
            float place =
                (positions[(size_t)3 * vertices[0] + axis] - grid.corner[axis]) * grid.cells_per_unit;
            cell |= grid.codes[place > 0 ? (int)MIN(place, GRID_SIDE - 1) : 0] << axis;
        }
        bool is_degenerate =
            vertices[0] == vertices[1] || vertices[1] == vertices[2] || vertices[2] == vertices[0];
        grid.cells[i] = is_degenerate ? NO_INDEX : cell;
    }
}

/* This is a counting sort, which drops degenerate triangles. */
static void sort_triangles(struct decimation *decimation, unsigned round)
{
    struct grid grid = grid_for_round(decimation, round);
    parallel_for(patch_count(decimation->count), find_cells, &grid);
    uint32_t count = decimation->count, cell_count = count > PATCH_TRIANGLES ? CELL_COUNT : 1, total = 0;
    g_autofree uint32_t *starts = g_new0(uint32_t, cell_count), *cells = grid.cells;
    for (uint32_t i = 0; i < count; i++)
        if (cells[i] != NO_INDEX)
            starts[cells[i]]++;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        total += starts[cell];
        starts[cell] = total - starts[cell];
    }
    struct worn_triangle *sorted = g_new(struct worn_triangle, MAX(total, 1));
    for (uint32_t i = 0, room[3]; i < count; i++) {
        if (cells[i] == NO_INDEX)
            continue;
        struct worn_triangle *place = &sorted[starts[cells[i]]++];
        memcpy(place->vertices, vertices_of(decimation, i, room), sizeof place->vertices);
        place->wear = decimation->triangles ? decimation->triangles[i].wear : 0;
    }
    g_free(decimation->triangles);
    decimation->triangles = sorted;
    decimation->count = total;
}

static void decimate_patches(void *data, uint32_t workspace, G_GNUC_UNUSED uint32_t thread)
{
    struct decimation *decimation = data;
    struct patch **patch = &decimation->patches[workspace];
    for (uint32_t index; (index = decimation->next_patch++) < patch_count(decimation->count);) {
        if (!*patch)
            *patch = patch_create(decimation->block, decimation->mesh, decimation->goal);
        uint32_t first = index * PATCH_TRIANGLES;
        decimation->kept[index] = patch_decimate(*patch, decimation->triangles + first,
                                                 MIN(PATCH_TRIANGLES, decimation->count - first));
    }
}

static void run_round(struct decimation *decimation, unsigned round)
{
    sort_triangles(decimation, round);
    uint32_t patches = patch_count(decimation->count);
    decimation->next_patch = 0;
    parallel_for(workspace_count(decimation->count), decimate_patches, decimation);
    decimation->count = 0;
    for (size_t i = 0; i < patches; i++) {
        memmove(decimation->triangles + decimation->count, decimation->triangles + i * PATCH_TRIANGLES,
                decimation->kept[i] * sizeof(struct worn_triangle));
        decimation->count += decimation->kept[i];
    }
}

/* Numbers the vertices in the order of their first use, and returns the original of each. */
static uint32_t *write_indices(struct mesh *mesh, const struct decimation *decimation)
{
    const struct part_extent *extent = decimation->extent;
    g_autofree uint32_t *numbers = g_new0(uint32_t, extent->vertex_count); /* These count from 1. */
    uint32_t *originals = g_new(uint32_t, MIN(extent->vertex_count, 3 * decimation->count));
    mesh->indices = g_new(uint32_t, 3 * decimation->count);
    for (uint32_t i = 0; i < decimation->count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t original = decimation->triangles[i].vertices[corner];
            uint32_t *number = &numbers[original - extent->first_vertex];
            if (*number == 0) {
                originals[mesh->vertex_count] = original;
                *number = ++mesh->vertex_count;
            }
            mesh->indices[mesh->index_count++] = *number - 1;
        }
    }
    return originals;
}

static struct mesh write_mesh(const struct decimation *decimation)
{
    struct mesh mesh = {decimation->mesh->origin, .has_face_tags = decimation->mesh->has_face_tags};
    g_autofree uint32_t *originals = write_indices(&mesh, decimation);
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++) {
        const float *rows = block_attribute(decimation->block, decimation->mesh, attribute);
        float *copies = rows ? mesh_add_attribute(&mesh, attribute) : NULL;
        size_t width = ATTRIBUTE_WIDTHS[attribute];
        for (size_t i = 0; copies && i < mesh.vertex_count; i++)
            memcpy(copies + width * i, rows + width * originals[i], width * sizeof(float));
    }
    return mesh;
}

struct mesh decimate_part(const struct model *model, uint32_t part, struct decimation_goal goal)
{
    const struct block_part *row = &model->block.parts[part];
    uint32_t before = mode_triangle_count(row->mode, row->count);
    g_autofree uint32_t *kept = g_new(uint32_t, patch_count(before));
    struct decimation decimation = {
        &model->block,   row, &model->block.meshes[row->mesh], &model->extents[part], goal,
        .count = before, kept};
    unsigned round = 0;
    do {
        before = decimation.count;
        run_round(&decimation, round++);
    } while (decimation.count < WORTHWHILE_SHARE * before);
    for (uint32_t i = 0; i < MAX_WORKSPACES; i++)
        g_free(decimation.patches[i]);
    struct mesh mesh = write_mesh(&decimation);
    g_free(decimation.triangles);
    return mesh;
}
