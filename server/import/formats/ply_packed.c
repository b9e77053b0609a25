#include "import/formats/ply_packed.h"

#include "base/color.h"
#include "import/mesh/repair.h"
#include "import/mesh/simplify.h"

#define ROLE_BITS(first, count) (((1u << (count)) - 1) << (first))

static const struct ply_property *properties_of(const struct ply_header *header,
                                                const struct ply_element *element)
{
    return &g_array_index(header->properties, struct ply_property, element->first_property);
}

/* Points `rows` at the values of `count` roles, unless the element has none of them. Returns false if they
 * are not side by side and of that type. */
static bool find_rows(const struct ply_header *header, const struct ply_element *element, struct rows whole,
                      enum ply_role role, unsigned count, enum ply_type type, struct rows *rows)
{
    if (!(element->roles & ROLE_BITS(role, count)))
        return true;
    const struct ply_property *properties = properties_of(header, element);
    unsigned first = 0;
    while (first < element->property_count && properties[first].role != role)
        first++;
    for (unsigned i = 0; i < count; i++)
        if (first + i >= element->property_count || properties[first + i].role != role + i ||
            properties[first + i].type != type)
            return false;
    *rows = (struct rows){whole.data + ply_offset_of(header, element, first), whole.stride};
    return true;
}

static unsigned count_lists(const struct ply_header *header, const struct ply_element *element)
{
    unsigned count = 0;
    for (unsigned i = 0; i < element->property_count; i++)
        count += properties_of(header, element)[i].count_type != PLY_NONE;
    return count;
}

/* Takes the element's rows from the front of `data`. */
static bool take_rows(struct bytes *data, uint64_t count, size_t stride, struct rows *rows)
{
    *rows = (struct rows){data->data, stride};
    return count <= MAX_MODEL_TRIANGLES &&
           bytes_slice(*data, count * stride, data->size - count * stride, data);
}

static bool is_column_of(struct rows bytes, uint32_t count, uint8_t value)
{
    unsigned differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= bytes.data[i * bytes.stride] ^ value;
    return !differences;
}

/* Colours of only 0 and 1 are on another scale, and alphas that are all 0 are placeholders. */
static bool has_usual_colors(struct rows colors, struct rows alphas, uint32_t count)
{
    bool is_bright = false;
    for (size_t i = 0; !is_bright && i < (size_t)3 * count; i++)
        is_bright = colors.data[i / 3 * colors.stride + i % 3] > 1;
    return is_bright &&
           (!alphas.data || is_column_of(alphas, count, UINT8_MAX) || is_column_of(alphas, count, 0));
}

static bool view_vertices(const struct ply_header *header, const struct ply_element *element,
                          struct bytes *data, struct mesh_view *view)
{
    struct rows whole, alphas = {0}, *rows = view->attributes;
    view->vertex_count = (uint32_t)element->count;
    return count_lists(header, element) == 0 &&
           !(element->roles & (ROLE_BITS(ROLE_UV, 2) | ROLE_BITS(ROLE_SPLAT_COLOR, 3))) &&
           take_rows(data, element->count, ply_offset_of(header, element, element->property_count), &whole) &&
           find_rows(header, element, whole, ROLE_X, 3, PLY_F32, &rows[ATTRIBUTE_POSITION]) &&
           find_rows(header, element, whole, ROLE_NORMAL, 3, PLY_F32, &rows[ATTRIBUTE_NORMAL]) &&
           find_rows(header, element, whole, ROLE_COLOR, 3, PLY_U8, &rows[ATTRIBUTE_COLOR]) &&
           find_rows(header, element, whole, ROLE_COLOR + 3, 1, PLY_U8, &alphas) &&
           rows[ATTRIBUTE_POSITION].data &&
           (!rows[ATTRIBUTE_COLOR].data ||
            has_usual_colors(rows[ATTRIBUTE_COLOR], alphas, view->vertex_count));
}

/* The rows have one size only if every face is a triangle. */
static bool view_faces(const struct ply_header *header, const struct ply_element *element, struct bytes *data,
                       struct mesh_view *view)
{
    if ((element->roles & ~ROLE_BITS(ROLE_IGNORED, 1)) != ROLE_BITS(ROLE_CORNERS, 1) ||
        count_lists(header, element) != 1)
        return false;
    unsigned list = 0;
    while (properties_of(header, element)[list].role != ROLE_CORNERS)
        list++;
    const struct ply_property *corners = &properties_of(header, element)[list];
    size_t stride = ply_offset_of(header, element, element->property_count) + sizeof(uint32_t[3]);
    struct rows counts;
    if (PLY_SIZES[corners->count_type] != 1 || (corners->type != PLY_I32 && corners->type != PLY_U32) ||
        !take_rows(data, element->count, stride, &counts))
        return false;
    counts.data += ply_offset_of(header, element, list);
    view->triangles = (struct rows){counts.data + 1, stride};
    return is_column_of(counts, (uint32_t)element->count, 3);
}

static bool has_only_vertices_and_faces(const struct ply_header *header)
{
    if (header->elements->len < 2)
        return false;
    const struct ply_element *elements = &g_array_index(header->elements, struct ply_element, 0);
    for (guint i = 2; i < header->elements->len; i++)
        if (elements[i].count)
            return false;
    return word_is(elements[0].name, "vertex") && word_is(elements[1].name, "face");
}

static void add_mesh(struct builder *builder, struct mesh *mesh)
{
    g_autofree struct vec *points = g_new(struct vec, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        points[i] = vec_from_floats(&mesh->attributes[ATTRIBUTE_POSITION][3 * i]);
    mesh_set_positions(mesh, points);
    struct material material = material_clay();
    repair_colors(mesh, &(struct block_part){.count = mesh->index_count}, &material);
    builder_add_whole_mesh(builder, mesh, MODE_TRIANGLES, &material);
}

bool ply_add_simplified(struct import *import, const struct ply_header *header, struct bytes data)
{
    if (header->encoding != PLY_LITTLE_ENDIAN || header->textures->len > 0 ||
        !has_only_vertices_and_faces(header))
        return false;
    const struct ply_element *vertices = &g_array_index(header->elements, struct ply_element, 0);
    const struct ply_element *faces = vertices + 1;
    if (!simplify_is_wanted(import, faces->count) || faces->count > import->options.limits.triangles)
        return false;
    float channel_values[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++)
        channel_values[i] = i < UINT8_MAX ? srgb_to_linear((float)i / UINT8_MAX) : 1;
    struct mesh_view view = {.channel_values = channel_values,
                             .parts = &(struct triangle_range){0, (uint32_t)faces->count},
                             .part_count = 1};
    struct clustered result;
    if (!view_vertices(header, vertices, &data, &view) || !view_faces(header, faces, &data, &view) ||
        !simplify_whole_mesh(import, &view, view.vertex_count, &result))
        return false;
    if (view.attributes[ATTRIBUTE_NORMAL].data)
        repair_winding(&result.mesh, 0, result.mesh.index_count);
    add_mesh(import->builder, &result.mesh);
    clustered_clear(&result);
    return true;
}
