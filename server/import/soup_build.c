/* Checks a soup, and makes meshes and parts of it. */
#include "base/color.h"
#include "import/mending.h"
#include "import/polygon.h"
#include "import/soup.h"
#include "model/normals.h"
#include "model/weld.h"

static bool check_points(const struct soup *soup, const uint32_t *points, size_t count, size_t step,
                         struct error *err)
{
    for (size_t i = 0; i < count; i += step)
        if (points[i] >= soup->points.count)
            return error_set(err, ERROR_BAD_FILE,
                             "a vertex index is out of range: number %lu, counting from 1, of %zu vertices",
                             (uint64_t)points[i] + 1, soup->points.count);
    return true;
}

static bool check_soup(const struct soup *soup, const struct import *import, struct error *err)
{
    if (!import_check_triangles(import, soup->ended_corners - 2 * soup->faces.count, err))
        return false;
    if (soup->points.count > MAX_MODEL_ELEMENTS)
        return error_set(err, ERROR_LIMIT, "the model has more than the limit of %lu vertices",
                         MAX_MODEL_ELEMENTS);
    size_t ends = soup->segments.count;
    return check_points(soup, soup->corners[ATTRIBUTE_POSITION].items, soup->ended_corners, 1, err) &&
           check_points(soup, soup->segments.items, ends, 3, err) &&
           (!ends || check_points(soup, soup->segments.items + 1, ends - 1, 3, err)) &&
           check_points(soup, soup->dots.items, soup->dots.count, 2, err);
}

static bool are_finite(const struct soup *soup, const uint32_t *points, size_t count, struct notes *notes)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const struct vec *point = &soup->points.items[points[i]];
        sum += point->x + point->y + point->z;
    }
    if (!isfinite(sum))
        notes_warn(notes, "what has a position that is not a finite number is left out");
    return isfinite(sum);
}

static bool is_per_point(const struct soup *soup, enum attribute attribute)
{
    return soup->corners[attribute].count == 0 && soup_row_count(soup, attribute) == soup->points.count;
}

/* A part for each group that has anything; `ends` says where each stops. */
static void add_parts(const struct soup *soup, struct builder *builder, const struct mesh *mesh,
                      enum draw_mode mode, const uint32_t *ends)
{
    uint32_t index = builder_add_mesh(builder, mesh), first = 0;
    for (size_t g = 0; g < soup->groups.count; first = ends[g++]) {
        if (ends[g] == first)
            continue;
        struct block_part part = {soup->groups.items[g].name, index, first, ends[g] - first, mode};
        struct material material = soup->groups.items[g].material;
        mend_colors(mesh, &part, &material);
        part.material = builder_add_material(builder, &material);
        builder_add_part(builder, &part);
    }
}

/* Turns counts into starts, and returns their sum. Filling each group then leaves its end there. */
static uint32_t lay_out(uint32_t *counts, size_t groups)
{
    uint32_t total = 0;
    for (size_t g = 0; g < groups; g++) {
        total += counts[g];
        counts[g] = total - counts[g];
    }
    return total;
}

/* The corners of all triangles, group by group, as indices into soup->corners. */
struct triangles {
    uint32_t count, *corners, *smoothing, *ends;
};

static struct triangles triangulate(struct soup *soup, struct notes *notes)
{
    const uint32_t *points = soup->corners[ATTRIBUTE_POSITION].items;
    struct soup_face *end = soup->faces.items + soup->faces.count;
    uint32_t *next = g_new0(uint32_t, soup->groups.count), first = 0;
    for (struct soup_face *face = soup->faces.items; face < end; first += face++->corner_count) {
        if (are_finite(soup, points + first, face->corner_count, notes))
            next[face->group] += 3 * (face->corner_count - 2);
        else
            face->group = NO_INDEX;
    }
    uint32_t count = lay_out(next, soup->groups.count);
    struct triangles result = {count, g_new(uint32_t, count),
                               soup->has_smoothing ? g_new(uint32_t, count / 3) : NULL, next};
    int64_t budget = EAR_CLIPPING_BUDGET;
    first = 0;
    for (const struct soup_face *face = soup->faces.items; face < end; first += face++->corner_count) {
        if (face->group == NO_INDEX)
            continue;
        uint32_t start = next[face->group], stop = next[face->group] += 3 * (face->corner_count - 2);
        if (!polygon_triangulate(soup->points.items, points + first, face->corner_count,
                                 result.corners + start, &budget))
            notes_warn(notes, "concave polygons pass the limit on their complexity; some are filled roughly");
        for (uint32_t i = start; i < stop; i++)
            result.corners[i] += first;
        for (uint32_t i = start / 3; result.smoothing && i < stop / 3; i++)
            result.smoothing[i] = face->smoothing;
    }
    return result;
}

static uint32_t *choices_of(const struct soup *soup, enum attribute attribute,
                            const struct triangles *triangles)
{
    uint32_t *choices = g_new(uint32_t, triangles->count);
    for (uint32_t i = 0; i < triangles->count; i++) {
        uint32_t corner = triangles->corners[i];
        choices[i] =
            corner < soup->corners[attribute].count ? soup->corners[attribute].items[corner] : NO_INDEX;
    }
    return choices;
}

static void copy_point_rows(const struct soup *soup, struct mesh *mesh)
{
    for (enum attribute attribute = ATTRIBUTE_NORMAL; attribute < SHADED_ATTRIBUTES; attribute++)
        if (is_per_point(soup, attribute))
            mesh->attributes[attribute] =
                g_memdup2(soup->rows[attribute].items, soup->rows[attribute].count * sizeof(float));
}

static void build_faces(struct soup *soup, struct import *import)
{
    struct triangles triangles = triangulate(soup, &import->notes);
    struct mesh mesh = {.vertex_count = (uint32_t)soup->points.count, .index_count = triangles.count};
    mesh.indices = choices_of(soup, ATTRIBUTE_POSITION, &triangles);
    mesh_set_positions(&mesh, soup->points.items);
    copy_point_rows(soup, &mesh);
    for (enum attribute attribute = ATTRIBUTE_NORMAL; attribute < SHADED_ATTRIBUTES; attribute++) {
        if (soup->corners[attribute].count == 0 || triangles.count == 0)
            continue;
        g_autofree uint32_t *choices = choices_of(soup, attribute, &triangles);
        mesh_set_corner_attribute(&mesh, attribute, soup->rows[attribute].items,
                                  (uint32_t)soup_row_count(soup, attribute), choices);
    }
    g_free(triangles.corners);
    if (triangles.count > 0) {
        if (mesh.attributes[ATTRIBUTE_NORMAL])
            mend_winding(&mesh);
        mesh_generate_normals(&mesh, &(struct normal_hints){.smoothing_groups = triangles.smoothing});
        add_parts(soup, import->builder, &mesh, MODE_TRIANGLES, triangles.ends);
    }
    mesh_clear(&mesh);
    g_free(triangles.smoothing);
    g_free(triangles.ends);
}

/* `items` has `size` points and then a group, for each line or dot. */
static void build_loose(const struct soup *soup, struct import *import, const uint32_t *items, size_t count,
                        uint32_t size)
{
    g_autofree uint32_t *next = g_new0(uint32_t, soup->groups.count);
    for (size_t i = 0; i < count; i += size + 1)
        next[items[i + size]] += are_finite(soup, items + i, size, &import->notes) ? size : 0;
    struct mesh mesh = {.vertex_count = (uint32_t)soup->points.count};
    mesh.index_count = lay_out(next, soup->groups.count);
    if (mesh.index_count == 0)
        return;
    mesh.indices = g_new(uint32_t, mesh.index_count);
    for (size_t i = 0; i < count; i += size + 1)
        for (uint32_t j = 0; j < size && are_finite(soup, items + i, size, &import->notes); j++)
            mesh.indices[next[items[i + size]]++] = items[i + j];
    mesh_set_positions(&mesh, soup->points.items);
    copy_point_rows(soup, &mesh);

    /* A scan's colours have the light in them already, and a zero normal would only darken. */
    const float *normals = mesh.attributes[ATTRIBUTE_NORMAL];
    if (normals &&
        (mesh.attributes[ATTRIBUTE_COLOR] || !normal_is_usable(normals + (size_t)3 * mesh.indices[0])))
        g_clear_pointer(&mesh.attributes[ATTRIBUTE_NORMAL], g_free);
    add_parts(soup, import->builder, &mesh, size == 1 ? MODE_POINTS : MODE_LINES, next);
    mesh_clear(&mesh);
}

/* Exporters leave vertex colours all black, or with every alpha 0, and mean nothing by it. */
static void linearize_colors(struct soup *soup)
{
    float *colors = soup->rows[ATTRIBUTE_COLOR].items, brightest = 0, most_opaque = 0, of_byte[256];
    size_t count = soup->rows[ATTRIBUTE_COLOR].count;
    for (size_t i = 0; i < count; i++) {
        float *most = i % 4 < 3 ? &brightest : &most_opaque;
        *most = MAX(*most, colors[i]);
    }
    if (brightest == 0) {
        soup->rows[ATTRIBUTE_COLOR].count = soup->corners[ATTRIBUTE_COLOR].count = 0;
        return;
    }
    float full = soup->full_color > 0 ? soup->full_color : brightest > 1.5f ? UINT8_MAX : 1;
    float full_alpha = soup->full_color > 0 || most_opaque > 1.5f ? full : 1;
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

static void check_rows(const struct soup *soup, enum attribute attribute, const char *noun,
                       struct notes *notes)
{
    bool stray = false;
    for (size_t i = 0, rows = soup_row_count(soup, attribute); i < soup->corners[attribute].count; i++)
        stray |= soup->corners[attribute].items[i] >= rows && soup->corners[attribute].items[i] != NO_INDEX;
    if (stray)
        notes_warn(notes, "some %s indices are out of range, and are left out", noun);
}

bool soup_build(struct soup *soup, struct import *import, struct error *err)
{
    if (!check_soup(soup, import, err))
        return false;
    if (soup->groups.count == 0) {
        struct material clay = material_clay();
        soup_add_group(soup, 0, &clay);
    }
    if (soup->faces.count + soup->segments.count + soup->dots.count == 0) {
        for (uint32_t i = 0; i < soup->points.count; i++) {
            LIST_ADD(soup->dots) = i;
            LIST_ADD(soup->dots) = 0;
        }
    }
    linearize_colors(soup);
    check_rows(soup, ATTRIBUTE_UV0, "UV", &import->notes);
    check_rows(soup, ATTRIBUTE_NORMAL, "normal", &import->notes);
    if (soup->faces.count > 0)
        build_faces(soup, import);
    build_loose(soup, import, soup->segments.items, soup->segments.count, 2);
    build_loose(soup, import, soup->dots.items, soup->dots.count, 1);
    return true;
}
