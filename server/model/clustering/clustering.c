#include "model/clustering/clustering.h"

#include <glib.h>

#include "model/clustering/plain_cells.h"
#include "model/normals.h"
#include "model/weld.h"

#define CELLS_PER_SQUARE 1.5 /* A surface crosses this many cells for each cell's face of its area. */
#define MAX_KEPT_SHARE 0.6

/* A cluster is the vertex that a plain cell becomes. The clusters are the result's first vertices. */
struct merger {
    const struct mesh_view *view;
    const struct grid *grid;
    uint32_t *cluster_of; /* Each cell has its cluster here, or NO_INDEX. */
    uint32_t *cell_of;    /* Each cluster has its cell here. */
    uint32_t cluster_count;

    GArray *indices;     /* These are the result's. */
    GArray *kept;        /* This lists the triangles that have a corner in a cell that is not plain. */
    GArray *kept_places; /* Each of those has its place among the result's triangles, or NO_INDEX. */
};

/* Returns the share of the vertices that remains. */
static double number_clusters(struct merger *merger, const bool *is_plain)
{
    const struct grid *grid = merger->grid;
    merger->cluster_of = g_new(uint32_t, grid->cell_count);
    merger->cell_of = g_new(uint32_t, grid->cell_count);
    double before = 0, after = 0;
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        merger->cluster_of[cell] = is_plain[cell] ? merger->cluster_count : NO_INDEX;
        if (is_plain[cell])
            merger->cell_of[merger->cluster_count++] = cell;
        before += grid_sums(grid, cell)[SUM_POSITIONS][3];
        after += is_plain[cell] ? 1 : grid_sums(grid, cell)[SUM_POSITIONS][3];
    }
    return after / before;
}

/* A corner that has no cluster is NO_INDEX among the indices, until add_kept_vertices gives it a vertex. */
static void merge_triangles(struct merger *merger, struct triangle_range range)
{
    const struct mesh_view view = *merger->view;
    const struct grid grid = *merger->grid;
    for (uint32_t triangle = range.first; triangle < range.first + range.count; triangle++) {
        uint32_t cells[3];
        grid_find_cells(&grid, &view, triangle, cells);
        uint32_t a = merger->cluster_of[cells[0]], b = merger->cluster_of[cells[1]];
        uint32_t c = merger->cluster_of[cells[2]];
        bool is_kept = MAX(MAX(a, b), c) == NO_INDEX;
        if (!(is_kept | ((a != b) & (b != c) & (c != a))))
            continue;
        bool collapses = (a == b && a != NO_INDEX) || (b == c && b != NO_INDEX) || (c == a && c != NO_INDEX);
        if (is_kept) {
            g_array_append_val(merger->kept, triangle);
            g_array_append_vals(merger->kept_places,
                                &(uint32_t){collapses ? NO_INDEX : merger->indices->len / 3}, 1);
        }
        if (!collapses)
            g_array_append_vals(merger->indices, (uint32_t[]){a, b, c}, 3);
    }
}

static void store(struct mesh *mesh, enum attribute attribute, size_t vertex, float4 value)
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
        uint32_t triangle = g_array_index(merger->kept, uint32_t, i / 3), vertices[3];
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
        uint32_t place = g_array_index(merger->kept_places, uint32_t, i / 3);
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

static float4 mean_of(const struct grid *grid, uint32_t cell, enum attribute attribute)
{
    const float4 *sums = grid_sums(grid, cell);
    float count = sums[SUM_POSITIONS][3];
    if (attribute == ATTRIBUTE_POSITION) /* Rounding must not take it out of the bounds. */
        return float4_min(float4_max(sums[SUM_POSITIONS] / count + grid->origin, sums[SUM_LOW]),
                          sums[SUM_HIGH]);
    float4 sum = grid->sum_of[attribute] ? sums[grid->sum_of[attribute]] : grid->cells[cell].facing;
    if (attribute != ATTRIBUTE_NORMAL && attribute != ATTRIBUTE_TANGENT)
        return sum / count;
    float4 direction = unit(sum);
    direction[3] = copysignf(1, sum[3]);
    return direction;
}

static void add_vertices(const struct merger *merger, const struct mesh *kept, struct mesh *mesh)
{
    mesh->vertex_count = merger->cluster_count;
    g_autofree uint32_t *numbers = number_kept_vertices(merger, kept, mesh);
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++) {
        if (!kept->attributes[attribute])
            continue;
        float *values = mesh_add_attribute(mesh, attribute);
        for (uint32_t i = 0; i < merger->cluster_count; i++)
            store(mesh, attribute, i, mean_of(merger->grid, merger->cell_of[i], attribute));
        for (size_t i = 0, width = ATTRIBUTE_WIDTHS[attribute]; i < kept->vertex_count; i++)
            if (numbers[i] != NO_INDEX)
                memcpy(&values[width * numbers[i]], &kept->attributes[attribute][width * i],
                       width * sizeof(float));
    }
}

/* Moving its corners may fold a thin triangle over, and its back would then show as a dark speck. */
static void unfold_triangles(const struct merger *merger, struct mesh *mesh)
{
    const struct grid *grid = merger->grid;
    for (uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count; corners += 3) {
        float4 at[3], facing = {0};
        for (int i = 0; i < 3; i++) {
            at[i] = float4_load(&mesh->attributes[ATTRIBUTE_POSITION][(size_t)3 * corners[i]], 3);
            if (corners[i] < merger->cluster_count)
                facing += grid->cells[merger->cell_of[corners[i]]].facing;
        }
        float4 a = (at[1] - at[0]) * grid->cells_per_unit, b = (at[2] - at[0]) * grid->cells_per_unit;
        if (float4_dot(float4_cross(a, b), facing) < 0) {
            uint32_t second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
        }
    }
}

static void merge(struct merger *merger, bool generates_normals, struct clustered *result)
{
    const struct mesh_view *view = merger->view;
    g_autoptr(GArray) kept_list = merger->kept = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) places = merger->kept_places = g_array_new(false, false, sizeof(uint32_t));
    merger->indices = g_array_sized_new(false, false, sizeof(uint32_t), 6 * merger->cluster_count);
    result->parts = g_new(struct triangle_range, view->part_count);
    for (uint32_t i = 0; i < view->part_count; i++) {
        uint32_t first = merger->indices->len / 3;
        merge_triangles(merger, view->parts[i]);
        result->parts[i] = (struct triangle_range){first, merger->indices->len / 3 - first};
    }
    result->mesh.index_count = merger->indices->len;
    result->mesh.indices = (uint32_t *)(void *)g_array_free(merger->indices, false);

    struct mesh kept = copy_kept_triangles(merger);
    if (generates_normals)
        mesh_generate_normals(&kept, &(struct normal_hints){.welded = view->is_soup});
    result->mesh.normals_follow_winding = generates_normals;
    add_vertices(merger, &kept, &result->mesh);
    mesh_clear(&kept);
    unfold_triangles(merger, &result->mesh);
}

bool mesh_cluster(const struct mesh_view *view, const struct clustering *clustering, struct clustered *result)
{
    /* A surface has about two triangles for each vertex. */
    double triangles = (double)mesh_view_triangle_count(view), size = clustering->cell_size;
    double likely_cells = CELLS_PER_SQUARE * triangles * clustering->sample.mean_area / (size * size);
    double max_cells = MAX_KEPT_SHARE * triangles / 2;
    if (!(likely_cells > 0 && likely_cells < max_cells && size > 1e-30))
        return false;

    struct grid grid;
    struct merger merger = {view, &grid};
    bool pays = grid_fill(&grid, view, box_center(&clustering->sample.bounds), size, (uint32_t)max_cells);
    if (pays) {
        g_autofree bool *is_plain = grid_find_plain_cells(&grid, clustering);
        pays = number_clusters(&merger, is_plain) < MAX_KEPT_SHARE;
    }
    if (pays) {
        *result = (struct clustered){.distinct_corners = grid.distinct_corners};
        merge(&merger, clustering->generates_normals, result);
    }
    g_free(merger.cluster_of);
    g_free(merger.cell_of);
    grid_clear(&grid);
    return pays;
}

void clustered_clear(struct clustered *clustered)
{
    mesh_clear(&clustered->mesh);
    g_free(clustered->parts);
}
