/* Checks a polymesh, and makes meshes and parts from it. */
#include "base/color.h"
#include "import/mesh/back_faces.h"
#include "import/mesh/polymesh.h"
#include "import/mesh/repair.h"
#include "import/mesh/simplify.h"
#include "import/mesh/triangulate.h"
#include "import/textures.h"
#include "model/normals.h"
#include "model/weld.h"

static bool check_points(const struct polymesh *polymesh, const uint32_t *points, size_t count, size_t step,
                         struct error *err)
{
    for (size_t i = 0; i < count; i += step)
        if (points[i] >= polymesh->points.count)
            return error_set(err, ERROR_BAD_FILE,
                             "a vertex index is out of range: number %lu, counting from 1, of %zu vertices",
                             (uint64_t)points[i] + 1, polymesh->points.count);
    return true;
}

static bool check_polymesh(const struct polymesh *polymesh, const struct import *import, struct error *err)
{
    if (!import_check_triangles(import, polymesh->ended_corners - 2 * polymesh->faces.count, err))
        return false;
    if (polymesh->points.count > MAX_MODEL_ELEMENTS)
        return error_set(err, ERROR_LIMIT, "the model has more than the limit of %lu vertices",
                         MAX_MODEL_ELEMENTS);
    size_t ends = polymesh->segments.count;
    return check_points(polymesh, polymesh->corners[ATTRIBUTE_POSITION].items, polymesh->ended_corners, 1,
                        err) &&
           check_points(polymesh, polymesh->segments.items, ends, 3, err) &&
           (!ends || check_points(polymesh, polymesh->segments.items + 1, ends - 1, 3, err)) &&
           check_points(polymesh, polymesh->loose_points.items, polymesh->loose_points.count, 2, err);
}

static bool are_finite(const struct polymesh *polymesh, const uint32_t *points, size_t count,
                       struct warnings *warnings)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const struct vec *point = &polymesh->points.items[points[i]];
        sum += point->x + point->y + point->z;
    }
    if (!isfinite(sum))
        warnings_add(warnings, "what has a position that is not a finite number is left out");
    return isfinite(sum);
}

static bool is_every_point_finite(const struct polymesh *polymesh)
{
    double sum = 0;
    for (size_t i = 0; i < polymesh->points.count; i++) {
        const struct vec *point = &polymesh->points.items[i];
        sum += fabs(point->x) + fabs(point->y) + fabs(point->z);
    }
    return isfinite(sum);
}

static bool is_per_point(const struct polymesh *polymesh, enum attribute attribute)
{
    return polymesh->corners[attribute].count == 0 &&
           polymesh_row_count(polymesh, attribute) == polymesh->points.count;
}

/* Adds a part for each group that is not empty. `ends` gives the index at which each group ends. */
static void add_parts(const struct polymesh *polymesh, struct import *import, const struct mesh *mesh,
                      enum draw_mode mode, const uint32_t *ends)
{
    struct builder *builder = import->builder;
    uint32_t index = builder_add_mesh(builder, mesh), first = 0;
    for (size_t g = 0; g < polymesh->groups.count; first = ends[g++]) {
        if (ends[g] == first)
            continue;
        struct block_part part = {polymesh->groups.items[g].name, index, first, ends[g] - first, mode};
        struct material material = polymesh->groups.items[g].material;
        repair_colors(mesh, &part, &material);
        textures_apply_cutout(import->textures, mesh, &part, &material);
        part.material = builder_add_material(builder, &material);
        builder_add_part(builder, &part);
    }
}

/* Turns each group's count into its start, and returns the total. Filling a group then advances its start to
 * its end. */
static uint32_t counts_to_offsets(uint32_t *counts, size_t groups)
{
    uint32_t total = 0;
    for (size_t g = 0; g < groups; g++) {
        total += counts[g];
        counts[g] = total - counts[g];
    }
    return total;
}

/* This holds the corners of all the triangles, group by group, as indices into polymesh->corners.
 * `corners` is NULL if those are already the triangles, in that order. */
struct triangles {
    uint32_t count, *corners, *smoothing, *ends;
};

static struct triangles triangulate(struct polymesh *polymesh, struct warnings *warnings)
{
    const uint32_t *points = polymesh->corners[ATTRIBUTE_POSITION].items;
    struct polymesh_face *end = polymesh->faces.items + polymesh->faces.count;
    uint32_t *next = g_new0(uint32_t, polymesh->groups.count), first = 0;
    bool is_finite = is_every_point_finite(polymesh), is_ready = is_finite && !polymesh->has_smoothing;
    for (struct polymesh_face *face = polymesh->faces.items; face < end; first += face++->corner_count) {
        is_ready &= face->corner_count == 3 && (first == 0 || face[-1].group <= face->group);
        if (is_finite || are_finite(polymesh, points + first, face->corner_count, warnings))
            next[face->group] += 3 * (face->corner_count - 2);
        else
            face->group = NO_INDEX;
    }
    if (is_ready) {
        for (size_t g = 1; g < polymesh->groups.count; g++)
            next[g] += next[g - 1];
        return (struct triangles){first, .ends = next};
    }
    uint32_t count = counts_to_offsets(next, polymesh->groups.count);
    struct triangles result = {count, g_new(uint32_t, count),
                               polymesh->has_smoothing ? g_new(uint32_t, count / 3) : NULL, next};
    int64_t budget = EAR_CLIPPING_BUDGET;
    first = 0;
    for (const struct polymesh_face *face = polymesh->faces.items; face < end;
         first += face++->corner_count) {
        if (face->group == NO_INDEX)
            continue;
        uint32_t start = next[face->group], stop = next[face->group] += 3 * (face->corner_count - 2);
        if (!polygon_triangulate(polymesh->points.items, points + first, face->corner_count,
                                 result.corners + start, &budget))
            warnings_add(
                warnings,
                "polygons that cross themselves pass the limit on their complexity; some are filled roughly");
        for (uint32_t i = start; i < stop; i++)
            result.corners[i] += first;
        for (uint32_t i = start / 3; result.smoothing && i < stop / 3; i++)
            result.smoothing[i] = face->smoothing;
    }
    return result;
}

static uint32_t *corner_rows(const struct polymesh *polymesh, enum attribute attribute,
                             const struct triangles *triangles)
{
    uint32_t *rows = g_new(uint32_t, triangles->count);
    for (uint32_t i = 0; i < triangles->count; i++) {
        uint32_t corner = triangles->corners ? triangles->corners[i] : i;
        rows[i] = corner < polymesh->corners[attribute].count ? polymesh->corners[attribute].items[corner]
                                                              : NO_INDEX;
    }
    return rows;
}

static void copy_point_rows(const struct polymesh *polymesh, struct mesh *mesh)
{
    for (enum attribute attribute = ATTRIBUTE_NORMAL; attribute < SHADED_ATTRIBUTES; attribute++)
        if (is_per_point(polymesh, attribute))
            mesh->attributes[attribute] =
                g_memdup2(polymesh->rows[attribute].items, polymesh->rows[attribute].count * sizeof(float));
}

static struct back_faces *find_back_faces(const struct polymesh *polymesh)
{
    struct back_faces *back_faces = back_faces_create();
    const struct polymesh_face *faces = polymesh->faces.items;
    struct polygon polygon = {polymesh->points.items, polymesh->corners[ATTRIBUTE_POSITION].items};
    for (size_t i = 0; i < polymesh->faces.count; i++, polygon.corners += polygon.count) {
        polygon.count = faces[i].corner_count;
        if (faces[i].group != NO_INDEX)
            back_faces_sample(back_faces, faces[i].group, &polygon);
    }
    /* Reading the points in their own order is far quicker than in the faces'. */
    g_autofree bool *is_touched = g_new(bool, polymesh->points.count);
    for (size_t i = 0; i < polymesh->points.count; i++)
        is_touched[i] = back_faces_may_touch(back_faces, &polygon.points[i]);
    polygon.corners = polymesh->corners[ATTRIBUTE_POSITION].items;
    for (size_t i = 0; i < polymesh->faces.count; i++, polygon.corners += polygon.count) {
        polygon.count = faces[i].corner_count;
        if (is_touched[polygon.corners[0]])
            back_faces_match(back_faces, &polygon);
    }
    return back_faces;
}

/* Turns triangles to agree with their normals, and makes one-sided the groups whose faces have a reversed
 * copy. `ends` gives the index at which each group ends. */
static void choose_sides(struct polymesh *polymesh, struct mesh *mesh, const struct back_faces *back_faces,
                         const uint32_t *ends)
{
    for (uint32_t g = 0, first = 0; g < polymesh->groups.count; first = ends[g++])
        if (!repair_winding(mesh, first, ends[g] - first) && back_faces_found(back_faces, g))
            polymesh->groups.items[g].material.double_sided = false;
}

/* Returns the triangles' points, and frees the faces so that the mesh can reuse their memory. */
static uint32_t *take_indices(struct polymesh *polymesh, const struct triangles *triangles)
{
    g_clear_pointer(&polymesh->faces.items, g_free);
    uint32_t **points = &polymesh->corners[ATTRIBUTE_POSITION].items;
    uint32_t *indices =
        triangles->corners ? corner_rows(polymesh, ATTRIBUTE_POSITION, triangles) : g_steal_pointer(points);
    g_clear_pointer(points, g_free);
    return indices;
}

/* Replaces the mesh and its groups' ends, unless it returns false. */
static bool simplify(const struct polymesh *polymesh, struct import *import, struct mesh *mesh,
                     uint32_t *ends)
{
    bool is_suited = polymesh->is_whole_model && !polymesh->has_smoothing;
    for (size_t g = 0; is_suited && g < polymesh->groups.count; g++)
        is_suited = simplify_suits_material(&polymesh->groups.items[g].material);
    if (!is_suited)
        return false;
    g_autofree struct triangle_range *parts = g_new(struct triangle_range, polymesh->groups.count);
    for (uint32_t g = 0, first = 0; g < polymesh->groups.count; first = ends[g++])
        parts[g] = (struct triangle_range){first / 3, (ends[g] - first) / 3};
    struct mesh_view view = mesh_view_of(mesh);
    view.parts = parts;
    view.part_count = (uint32_t)polymesh->groups.count;
    struct clustered result;
    if (!simplify_whole_mesh(import, &view, mesh->vertex_count - mesh->copied_vertices, &result))
        return false;
    for (size_t g = 0; g < polymesh->groups.count; g++)
        ends[g] = 3 * (result.parts[g].first + result.parts[g].count);
    struct mesh full = *mesh;
    *mesh = result.mesh;
    mesh->origin = full.origin;
    result.mesh = full;
    clustered_clear(&result);
    return true;
}

static void build_faces(struct polymesh *polymesh, struct import *import)
{
    struct triangles triangles = triangulate(polymesh, &import->warnings);
    struct mesh mesh = {.vertex_count = (uint32_t)polymesh->points.count, .index_count = triangles.count};
    struct back_faces *back_faces = find_back_faces(polymesh);
    mesh.indices = take_indices(polymesh, &triangles);
    mesh_set_positions(&mesh, polymesh->points.items);
    copy_point_rows(polymesh, &mesh);
    for (enum attribute attribute = ATTRIBUTE_NORMAL; attribute < SHADED_ATTRIBUTES; attribute++) {
        if (polymesh->corners[attribute].count == 0 || triangles.count == 0)
            continue;
        g_autofree uint32_t *rows = corner_rows(polymesh, attribute, &triangles);
        g_clear_pointer(&polymesh->corners[attribute].items, g_free);
        mesh_set_corner_attribute(&mesh, attribute, polymesh->rows[attribute].items,
                                  (uint32_t)polymesh_row_count(polymesh, attribute), rows);
    }
    g_free(triangles.corners);
    if (triangles.count > 0) {
        choose_sides(polymesh, &mesh, back_faces, triangles.ends);
        if (!simplify(polymesh, import, &mesh, triangles.ends))
            mesh_generate_normals(&mesh, &(struct normal_hints){.smoothing_groups = triangles.smoothing,
                                                                .crease_angle = polymesh->crease_angle});
        add_parts(polymesh, import, &mesh, MODE_TRIANGLES, triangles.ends);
    }
    back_faces_destroy(back_faces);
    mesh_clear(&mesh);
    g_free(triangles.smoothing);
    g_free(triangles.ends);
}

/* `items` holds `size` points and then a group, for each line segment or loose point. */
static void build_loose(const struct polymesh *polymesh, struct import *import, const uint32_t *items,
                        size_t count, uint32_t size)
{
    g_autofree uint32_t *next = g_new0(uint32_t, polymesh->groups.count);
    for (size_t i = 0; i < count; i += size + 1)
        next[items[i + size]] += are_finite(polymesh, items + i, size, &import->warnings) ? size : 0;
    struct mesh mesh = {.vertex_count = (uint32_t)polymesh->points.count};
    mesh.index_count = counts_to_offsets(next, polymesh->groups.count);
    if (mesh.index_count == 0)
        return;
    mesh.indices = g_new(uint32_t, mesh.index_count);
    for (size_t i = 0; i < count; i += size + 1)
        for (uint32_t j = 0; j < size && are_finite(polymesh, items + i, size, &import->warnings); j++)
            mesh.indices[next[items[i + size]]++] = items[i + j];
    mesh_set_positions(&mesh, polymesh->points.items);
    copy_point_rows(polymesh, &mesh);

    /* A scan's colours already include its lighting, and a zero normal would only darken the points. */
    const float *normals = mesh.attributes[ATTRIBUTE_NORMAL];
    if (normals &&
        (mesh.attributes[ATTRIBUTE_COLOR] || !normal_is_usable(normals + (size_t)3 * mesh.indices[0])))
        g_clear_pointer(&mesh.attributes[ATTRIBUTE_NORMAL], g_free);
    add_parts(polymesh, import, &mesh, size == 1 ? MODE_POINTS : MODE_LINES, next);
    mesh_clear(&mesh);
}

/* Exporters write vertex colours that are all black, or whose alphas are all 0, as placeholders. */
static void linearize_colors(struct polymesh *polymesh)
{
    float *colors = polymesh->rows[ATTRIBUTE_COLOR].items, brightest = 0, most_opaque = 0, of_byte[256];
    size_t count = polymesh->rows[ATTRIBUTE_COLOR].count;
    for (size_t i = 0; i < count; i++) {
        float *most = i % 4 < 3 ? &brightest : &most_opaque;
        *most = MAX(*most, colors[i]);
    }
    if (brightest == 0) {
        polymesh->rows[ATTRIBUTE_COLOR].count = polymesh->corners[ATTRIBUTE_COLOR].count = 0;
        return;
    }
    float full = polymesh->full_color > 0 ? polymesh->full_color : brightest > 1.5f ? UINT8_MAX : 1;
    float full_alpha = polymesh->full_color > 0 || most_opaque > 1.5f ? full : 1;
    for (int i = 0; i <= UINT8_MAX; i++)
        of_byte[i] = i < UINT8_MAX ? srgb_to_linear((float)i / UINT8_MAX) : 1;
    for (size_t i = 0; i < count; i++) {
        float value = colors[i];
        if (i % 4 == 3)
            colors[i] = value < 0 || most_opaque == 0 ? 1 : MIN(value / full_alpha, 1);
        else
            colors[i] = value < 0 || value >= full ? 1
                        : full == UINT8_MAX        ? of_byte[(int)value]
                                                   : srgb_to_linear(value / full);
    }
}

static void check_rows(const struct polymesh *polymesh, enum attribute attribute, const char *noun,
                       struct warnings *warnings)
{
    bool out_of_range = false;
    for (size_t i = 0, rows = polymesh_row_count(polymesh, attribute); i < polymesh->corners[attribute].count;
         i++)
        out_of_range |= polymesh->corners[attribute].items[i] >= rows &&
                        polymesh->corners[attribute].items[i] != NO_INDEX;
    if (out_of_range)
        warnings_add(warnings, "some %s indices are out of range, and are left out", noun);
}

bool polymesh_build(struct polymesh *polymesh, struct import *import, struct error *err)
{
    if (!check_polymesh(polymesh, import, err))
        return false;
    if (polymesh->groups.count == 0) {
        struct material clay = material_clay();
        polymesh_add_group(polymesh, 0, &clay);
    }
    if (polymesh->faces.count + polymesh->segments.count + polymesh->loose_points.count == 0) {
        for (uint32_t i = 0; i < polymesh->points.count; i++) {
            LIST_ADD(polymesh->loose_points) = i;
            LIST_ADD(polymesh->loose_points) = 0;
        }
    }
    linearize_colors(polymesh);
    check_rows(polymesh, ATTRIBUTE_UV0, "UV", &import->warnings);
    check_rows(polymesh, ATTRIBUTE_NORMAL, "normal", &import->warnings);
    if (polymesh->faces.count > 0)
        build_faces(polymesh, import);
    build_loose(polymesh, import, polymesh->segments.items, polymesh->segments.count, 2);
    build_loose(polymesh, import, polymesh->loose_points.items, polymesh->loose_points.count, 1);
    return true;
}
