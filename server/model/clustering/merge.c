#include "model/clustering/merge.h"

#include "model/clustering/batch.h"
#include "model/normals.h"
#include "model/weld.h"

#define SAG_PER_RISE 0.42f /* This holds for a paraboloid. */

/* A cluster is the vertex that a plain cell becomes. The clusters are the result's first vertices. */
struct merger {
    struct survey *survey;
    const struct mesh_view *view;
    const uint8_t *kinds;
    uint32_t *cluster_of; /* Each cell has its cluster plus one here, or 0 while no triangle has needed it. */
    uint32_t *cell_of;    /* Each cluster has its cell here. */
    uint32_t cluster_count;

    /* These are the result's. A corner outside the plain cells is NO_INDEX until it is given a vertex. */
    GArray *indices;
    GArray *kept; /* This holds a struct kept_triangle for each that has such a corner. */
};

struct kept_triangle {
    uint32_t number;
    uint32_t place; /* This is its number in the result, or NO_INDEX if two of its corners are merged. */
};

static inline uint32_t cluster_for(struct merger *merger, uint32_t cell)
{
    uint32_t is_new = !merger->cluster_of[cell];
    merger->cell_of[merger->cluster_count] = cell;
    merger->cluster_count += is_new;
    return (merger->cluster_of[cell] |= merger->cluster_count & -is_new) - 1;
}

static void merge_noted_batch(struct merger *merger, const uint32_t *spanning, uint32_t triangle_count)
{
    uint32_t indices[BATCH_CORNERS];
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        indices[i] = cluster_for(merger, spanning[i]);
    g_array_append_vals(merger->indices, indices, 3 * triangle_count);
}

static void merge_batch(struct merger *merger, struct batch *batch, struct triangle_range range)
{
    uint32_t cells[BATCH_CORNERS];
    batch_load(batch, merger->view, range);
    grid_find_cells(&merger->survey->grid, batch, cells);
    bool is_end[BATCH_CORNERS];
    for (uint32_t i = 0; i < batch->vertex_count; i++) {
        is_end[i] = merger->kinds[cells[i]] == CELL_END;
        cells[i] = merger->kinds[cells[i]] == CELL_PLAIN ? cells[i] : NO_INDEX;
    }
    for (uint32_t t = 0; t < range.count; t++) {
        const uint16_t *corners = &batch->corners[(size_t)3 * t];
        uint32_t a = cells[corners[0]], b = cells[corners[1]], c = cells[corners[2]], indices[3] = {a, b, c};
        bool collapses =
            ((a == b) & (a != NO_INDEX)) | ((b == c) & (b != NO_INDEX)) | ((c == a) & (c != NO_INDEX));
        if (MAX(MAX(a, b), c) == NO_INDEX) {
            /* The farthest vertex would be lost if one plain cell held all its neighbours. */
            if (collapses && (is_end[corners[0]] || is_end[corners[1]] || is_end[corners[2]])) {
                indices[0] = indices[1] = indices[2] = NO_INDEX;
                collapses = false;
            }
            struct kept_triangle kept = {range.first + t, collapses ? NO_INDEX : merger->indices->len / 3};
            g_array_append_val(merger->kept, kept);
        }
        if (collapses)
            continue;
        for (int i = 0; i < 3; i++)
            indices[i] = indices[i] == NO_INDEX ? NO_INDEX : cluster_for(merger, indices[i]);
        g_array_append_vals(merger->indices, indices, 3);
    }
}

/* Returns the range of each part. */
static struct triangle_range *merge_triangles(struct merger *merger)
{
    const struct survey *survey = merger->survey;
    struct triangle_range *parts = g_new0(struct triangle_range, merger->view->part_count);
    struct batch batch;
    for (size_t i = 0, touched = 0, spanning = 0; i < survey->batches->len; i++) {
        const struct batch_notes *notes = &g_array_index(survey->batches, struct batch_notes, i);
        bool is_plain = notes->touched_count > 0;
        for (size_t end = touched + notes->touched_count; touched < end; touched++)
            is_plain &= merger->kinds[g_array_index(survey->touched, uint32_t, touched)] == CELL_PLAIN;
        uint32_t before = merger->indices->len;
        if (!is_plain)
            merge_batch(merger, &batch, notes->triangles);
        else if (notes->spanning_count > 0)
            merge_noted_batch(merger, &g_array_index(survey->spanning, uint32_t, 3 * spanning),
                              notes->spanning_count);
        spanning += notes->spanning_count;
        parts[notes->part].count += (merger->indices->len - before) / 3;
    }
    for (uint32_t i = 1; i < merger->view->part_count; i++)
        parts[i].first = parts[i - 1].first + parts[i - 1].count;
    return parts;
}

static inline void store(struct mesh *mesh, enum attribute attribute, size_t vertex, float4 value)
{
    for (size_t i = 0, width = ATTRIBUTE_WIDTHS[attribute]; i < width; i++)
        mesh->attributes[attribute][width * vertex + i] = value[i];
}

/* Returns the kept triangles as they are. Each vertex that stays has all its triangles among them. */
static struct mesh copy_kept_triangles(const struct merger *merger)
{
    const struct mesh_view *view = merger->view;
    struct mesh mesh = {.index_count = 3 * merger->kept->len};
    mesh.indices = g_new(uint32_t, mesh.index_count);
    g_autofree uint32_t *originals = g_new(uint32_t, mesh.index_count);
    struct welder welder = welder_create(merger->kept->len);
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        uint32_t triangle = g_array_index(merger->kept, struct kept_triangle, i / 3).number, vertices[3];
        mesh_view_corners(view, triangle, vertices);
        mesh.indices[i] = welder_add(
            &welder, view->is_soup ? weld_key_of_floats(soup_corner(&view->triangles, triangle, i % 3))
                                   : (struct weld_key){{vertices[i % 3]}});
        originals[mesh.indices[i]] = vertices[i % 3];
    }
    mesh.vertex_count = welder.count;
    welder_clear(&welder);
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++) {
        if (attribute != ATTRIBUTE_POSITION && !view->attributes[attribute].data)
            continue;
        mesh_add_attribute(&mesh, attribute);
        for (uint32_t vertex = 0; vertex < mesh.vertex_count; vertex++)
            store(&mesh, attribute, vertex, mesh_view_value(view, attribute, originals[vertex]));
    }
    return mesh;
}

/* Completes the indices. Returns each kept vertex's number in the result, or NO_INDEX if it was merged. */
static uint32_t *number_kept_vertices(const struct merger *merger, const struct mesh *kept, struct mesh *mesh)
{
    uint32_t *numbers = g_new(uint32_t, kept->vertex_count);
    for (uint32_t i = 0; i < kept->vertex_count; i++)
        numbers[i] = NO_INDEX;
    for (size_t i = 0; i < kept->index_count; i++) {
        uint32_t place = g_array_index(merger->kept, struct kept_triangle, i / 3).place;
        uint32_t *index = place == NO_INDEX ? NULL : &mesh->indices[(size_t)3 * place + i % 3];
        if (!index || *index != NO_INDEX)
            continue;
        uint32_t *number = &numbers[kept->indices[i]];
        *index = *number = *number == NO_INDEX ? mesh->vertex_count++ : *number;
    }
    return numbers;
}

static float4 unit(float4 direction)
{
    float length = sqrtf(float4_dot(direction, direction));
    return length > 0 ? direction / length : (float4){0, 1};
}

static inline float4 mean_of(const struct survey *survey, const struct cell *cell, enum attribute attribute)
{
    float count = cell->positions[3];
    if (attribute == ATTRIBUTE_POSITION)
        return cell->positions / count + survey->grid.origin;
    float4 sum = survey->sum_of[attribute] != NO_INDEX ? cell->sums[survey->sum_of[attribute]] : cell->facing;
    if (attribute != ATTRIBUTE_NORMAL && attribute != ATTRIBUTE_TANGENT)
        return sum / count;
    float4 direction = unit(sum);
    direction[3] = copysignf(1, sum[3]);
    return direction;
}

/* Returns the way that each vertex's surface faces, which is 0 for one that was kept. */
static float4 *add_vertices(const struct merger *merger, const struct mesh *kept, struct mesh *mesh)
{
    mesh->vertex_count = merger->cluster_count;
    g_autofree uint32_t *numbers = number_kept_vertices(merger, kept, mesh);
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++) {
        float *values = kept->attributes[attribute] ? mesh_add_attribute(mesh, attribute) : NULL;
        for (size_t i = 0, width = ATTRIBUTE_WIDTHS[attribute]; values && i < kept->vertex_count; i++)
            if (numbers[i] != NO_INDEX)
                store(mesh, attribute, numbers[i],
                      float4_load(&kept->attributes[attribute][width * i], (int)width));
    }
    float4 *facings = g_new0(float4, mesh->vertex_count);
    for (uint32_t i = 0; i < merger->cluster_count; i++) {
        const struct cell *cell = survey_cell(merger->survey, merger->cell_of[i]);
        facings[i] = cell->facing;
#pragma GCC unroll 8
        for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++)
            if (mesh->attributes[attribute])
                store(mesh, attribute, i, mean_of(merger->survey, cell, attribute));
    }
    return facings;
}

static inline float4 position_of(const struct mesh *mesh, size_t vertex)
{
    return float4_load(&mesh->attributes[ATTRIBUTE_POSITION][3 * vertex], 3);
}

/* Means, and the triangles between them, lie inside a curved surface, which would make every outline shrink.
 * How far a cluster stands above its neighbours tells how far to raise it. It stays within the bounds of its
 * vertices, so the mesh keeps its own. */
static void restore_curves(const struct merger *merger, struct mesh *mesh)
{
    g_autofree float4 *rises = g_new0(float4, mesh->vertex_count); /* The last float counts the neighbours. */
    for (const uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count; corners += 3) {
        float4 at[3] = {position_of(mesh, corners[0]), position_of(mesh, corners[1]),
                        position_of(mesh, corners[2])};
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            rises[corners[i]] += at[i] - at[(i + 1) % 3] + (float4){0, 0, 0, 1};
    }
    for (uint32_t i = 0; i < merger->cluster_count; i++) {
        const struct cell *cell = survey_cell(merger->survey, merger->cell_of[i]);
        float4 facing = cell->facing;
        float rise = float4_dot(rises[i], facing) / (float4_dot(facing, facing) * rises[i][3]);
        float4 raised = position_of(mesh, i) + SAG_PER_RISE * rise * facing;
        store(mesh, ATTRIBUTE_POSITION, i, float4_min(float4_max(raised, cell->low), cell->high));
    }
}

/* Moving its corners may fold a thin triangle over, and its back would then show as a dark speck. */
static void unfold_triangles(struct mesh *mesh, const float4 *facings, float cells_per_unit)
{
    for (uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count; corners += 3) {
        float4 facing = facings[corners[0]] + facings[corners[1]] + facings[corners[2]];
        float4 a = (position_of(mesh, corners[1]) - position_of(mesh, corners[0])) * cells_per_unit;
        float4 b = (position_of(mesh, corners[2]) - position_of(mesh, corners[0])) * cells_per_unit;
        if (float4_dot(float4_cross(a, b), facing) < 0) {
            uint32_t second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
        }
    }
}

struct clustered merge_plain_cells(struct survey *survey, const struct mesh_view *view, const uint8_t *kinds,
                                   bool generates_normals)
{
    g_autofree uint32_t *cluster_of = g_new0(uint32_t, survey->grid.cell_count);
    g_autofree uint32_t *cell_of = g_new(uint32_t, survey->grid.cell_count + 1);
    g_autoptr(GArray) kept_triangles = g_array_new(false, false, sizeof(struct kept_triangle));
    GArray *indices = g_array_sized_new(false, false, sizeof(uint32_t), 4 * survey->spanning->len);
    struct merger merger = {survey, view, kinds, cluster_of, cell_of, 0, indices, kept_triangles};
    struct clustered result = {.parts = merge_triangles(&merger), survey->distinct_corners};
    result.mesh.index_count = indices->len;
    result.mesh.indices = (uint32_t *)(void *)g_array_free(indices, false);

    struct mesh kept = copy_kept_triangles(&merger);
    if (generates_normals)
        mesh_generate_normals(&kept, &(struct normal_hints){.welded = view->is_soup});
    result.mesh.normals_follow_winding = generates_normals;
    g_autofree float4 *facings = add_vertices(&merger, &kept, &result.mesh);
    mesh_clear(&kept);
    restore_curves(&merger, &result.mesh);
    unfold_triangles(&result.mesh, facings, survey->grid.cells_per_unit);
    return result;
}
