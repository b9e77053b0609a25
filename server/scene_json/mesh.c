#include "scene_json/mesh.h"

#include "base/memory.h"
#include "rpc/params/hex_color.h"
#include "rpc/params/numbers.h"

#define MAX_SEGMENTS 1024
#define BYTES_PER_VERTEX 100 /* while a mesh is built, with its normals and its copy in the block */

const char *const MODES[] = {"points",    "lines",          "line_loop",    "line_strip",
                             "triangles", "triangle_strip", "triangle_fan", NULL};

const struct field SHAPE_FIELDS[] = {
    {PARAM(shape_params, shape),
     "A built-in shape, centred on the origin. Flat shapes lie level and face up. `axes` are three lines: X "
     "in red, Y in green and Z in blue.",
     .choices =
         CHOICES("box", "sphere", "cylinder", "cone", "capsule", "plane", "polygon", "ring", "axes", "grid")},
    {PARAM(shape_params, size),
     "The size of a box, a plane, the axes or a grid, along each axis or along all three. For `text` it is "
     "the font size, the height of an em.",
     .fallback = "1"},
    {PARAM(shape_params, radius), "The radius of a round shape.", .fallback = "0.5", .least = 1e-15,
     .most = MAX_MAGNITUDE},
    {PARAM(shape_params, inner_radius),
     "The radius of a ring's hole. Without it, the hole has half the ring's radius.", .most = MAX_MAGNITUDE},
    {PARAM(shape_params, height),
     "The height of a cylinder, a cone or a capsule with its caps. By default it is 1, and four times the "
     "radius for a capsule.",
     .least = 1e-15, .most = MAX_MAGNITUDE},
    {PARAM(shape_params, segments),
     "The number of segments. By default a round shape has 48 around it, a polygon has 6 sides, and a grid "
     "has 10 cells each way.",
     .least = 1, .most = MAX_SEGMENTS},
    {0},
};

const struct field ARRAY_FIELDS[] = {
    {PARAM(array_params, positions),
     "The position of each vertex, as 3 numbers. In a model of `points`, a point with a NaN or an infinity "
     "in any array is left out, with a warning."},
    {PARAM(array_params, indices),
     "The vertices of the primitives, counted from 0. Without indices, the vertices are taken in order."},
    {PARAM(array_params, colors),
     "The colour of each vertex, as 3 or 4 numbers. It is linear unless `srgb` is true."},
    {PARAM(array_params, srgb),
     "Whether `colors` are sRGB, as the pixels of a photograph are. Alpha is always linear.",
     .initial = "false"},
    {PARAM(array_params, normals), "The normal of each vertex, as 3 numbers. Without normals, `triangles` "
                                   "are smooth except at creases, strips and fans "
                                   "are flat, and points and lines are unlit."},
    {PARAM(array_params, uvs), "The texture coordinates of each vertex, as 2 numbers."},
    {COLLECTION(VALUE_MAP, array_params, attributes, .required = true),
     "Further attributes for shaders, by name. Each has 1 to 4 numbers for each vertex.",
     .length = MAX_CUSTOM_ATTRIBUTES},
    {0},
};

/* For the arrays that set the size of the mesh. */
static bool open_counted(struct number_rows *rows, const char *name, const struct numbers_param *param,
                         struct row_shape shape, struct error *err)
{
    if (!number_rows_open(rows, name, param, shape, err))
        return false;
    if (rows->count == 0)
        return error_set(err, ERROR_INVALID_PARAMS, "%s is empty", name);
    return rows->count <= MAX_MODEL_TRIANGLES ||
           error_set(err, ERROR_LIMIT, "%s has %zu rows; the limit is %u", name, rows->count,
                     MAX_MODEL_TRIANGLES);
}

static bool read_positions(struct mesh_reading *reading, const struct numbers_param *param, struct error *err)
{
    struct number_rows rows;
    if (!open_counted(&rows, "positions", param, (struct row_shape){3, 3}, err) ||
        !memory_admit(rows.count * BYTES_PER_VERTEX, err))
        return false;
    rows.allows_invalid = reading->allows_invalid;
    g_autofree struct vec *points = g_new(struct vec, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        if (!number_rows_read(&rows, points[i].at, err))
            return false;
    reading->has_invalid |= rows.has_invalid;
    reading->mesh->vertex_count = (uint32_t)rows.count;
    mesh_set_positions(reading->mesh, points);
    return true;
}

static bool read_attribute(struct mesh_reading *reading, enum attribute attribute, const char *name,
                           const struct numbers_param *param, struct error *err)
{
    if (!param->given)
        return true;
    struct mesh *mesh = reading->mesh;
    unsigned width = ATTRIBUTE_WIDTHS[attribute];
    struct row_shape shape = {attribute >= ATTRIBUTE_CUSTOM ? 1 : MIN(width, 3), width, mesh->vertex_count};
    struct number_rows rows;
    if (!number_rows_open(&rows, name, param, shape, err))
        return false;
    rows.allows_invalid = reading->allows_invalid;
    float *out = mesh_add_attribute(mesh, attribute);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        double row[4] = {[3] = rows.unit};
        if (!number_rows_read(&rows, row, err))
            return false;
        for (unsigned j = 0; j < width; j++)
            *out++ = (float)(row[j] / rows.unit);
    }
    reading->has_invalid |= rows.has_invalid;
    return true;
}

/* Rows of indices are primitives, so that rows of four are not drawn as triangles. */
static bool open_indices(struct number_rows *rows, const struct numbers_param *param, enum draw_mode mode,
                         struct error *err)
{
    unsigned corners = mode == MODE_TRIANGLES ? 3 : mode == MODE_LINES ? 2 : 1;
    if (!open_counted(rows, "indices", param, (struct row_shape){1, MAX_COMPONENTS}, err))
        return false;
    if (rows->width != 1 && rows->width != corners)
        return error_set(err, ERROR_INVALID_PARAMS, "indices has rows of %u, but mode %s needs rows of %u",
                         rows->width, MODES[mode], corners);
    return memory_admit(2 * rows->count * rows->width * sizeof(uint32_t), err);
}

static bool read_indices(struct mesh_reading *reading, const struct numbers_param *param, struct error *err)
{
    if (!param->given)
        return true;
    struct mesh *mesh = reading->mesh;
    struct number_rows rows;
    if (!open_indices(&rows, param, reading->mode, err))
        return false;
    mesh->index_count = (uint32_t)rows.count * rows.width;
    mesh->indices = g_new(uint32_t, mesh->index_count);
    double row[3];
    for (uint32_t i = 0, corner = 0; i < mesh->index_count;
         i++, corner = corner + 1 < rows.width ? corner + 1 : 0) {
        if (corner == 0 && !number_rows_read(&rows, row, err))
            return false;
        double index = row[corner];
        if (index < 0 || index >= mesh->vertex_count || index != floor(index))
            return error_set(err, ERROR_INVALID_PARAMS, "indices[%u] is %g, but the vertices are 0 to %u", i,
                             index, mesh->vertex_count - 1);
        mesh->indices[i] = (uint32_t)index;
    }
    return true;
}

static bool linearize_colors(struct mesh *mesh, struct error *err)
{
    float *colors = mesh->attributes[ATTRIBUTE_COLOR];
    for (size_t i = 0; colors && i < mesh->vertex_count; i++)
        if (!color_from_srgb(&colors[4 * i], err))
            return false;
    return true;
}

static bool read_arrays(struct mesh_reading *reading, const struct array_params *params, struct error *err)
{
    bool done = read_positions(reading, &params->positions, err) &&
                read_indices(reading, &params->indices, err) &&
                read_attribute(reading, ATTRIBUTE_COLOR, "colors", &params->colors, err) &&
                read_attribute(reading, ATTRIBUTE_NORMAL, "normals", &params->normals, err) &&
                read_attribute(reading, ATTRIBUTE_UV0, "uvs", &params->uvs, err);
    for (unsigned i = 0; done && i < params->attributes.count; i++) {
        const char *name = params->attributes.keys[i];
        reading->mesh->custom_names[i] = builder_add_name(reading->builder, name);
        done = read_attribute(reading, ATTRIBUTE_CUSTOM + i, name, &params->attributes.items[i], err);
    }
    return done && (!params->srgb.value || linearize_colors(reading->mesh, err));
}

static bool make_shape(struct mesh *mesh, const struct shape_params *params, struct error *err)
{
    enum shape shape = params->shape.value;
    int usual_segments = shape == SHAPE_POLYGON ? 6 : shape == SHAPE_GRID ? 10 : 48;
    struct shape_dimensions dimensions = {
        .size = params->size.value,
        .radius = params->radius.value,
        .inner_radius = VALUE_OR(params->inner_radius, params->radius.value / 2),
        .height = VALUE_OR(params->height, shape == SHAPE_CAPSULE ? 4 * params->radius.value : 1),
        .segments = (uint32_t)VALUE_OR(params->segments, usual_segments),
    };
    if (dimensions.inner_radius >= dimensions.radius)
        return error_set(err, ERROR_INVALID_PARAMS, "inner_radius must be less than radius");
    if (shape == SHAPE_CAPSULE && dimensions.height < 2 * dimensions.radius)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "height includes a capsule's caps, so it must be at least twice the radius");
    if (dimensions.segments < 3 && shape != SHAPE_GRID)
        return error_set(err, ERROR_INVALID_PARAMS, "segments must be at least 3");
    if (dimensions.size.x < 0 || dimensions.size.y < 0 || dimensions.size.z < 0)
        return error_set(err, ERROR_INVALID_PARAMS, "size must not be negative");
    if ((shape == SHAPE_PLANE || shape == SHAPE_GRID) && dimensions.size.z == 0) /* as a Z-up world has it */
        dimensions.size.z = dimensions.size.y;
    *mesh = shape_mesh(shape, &dimensions);
    return true;
}

bool mesh_from_params(struct mesh_reading *reading, const struct shape_params *shape,
                      const struct array_params *arrays, struct error *err)
{
    const char *of_shape = params_first_given(SHAPE_FIELDS, shape),
               *of_arrays = params_first_given(ARRAY_FIELDS, arrays);
    if (shape->shape.given)
        return of_arrays ? refuse_both("shape", of_arrays, err) : make_shape(reading->mesh, shape, err);
    if (!arrays->positions.given)
        return error_set(err, ERROR_INVALID_PARAMS, "text, shape or positions is required");
    return of_shape ? refuse_both("positions", of_shape, err) : read_arrays(reading, arrays, err);
}
