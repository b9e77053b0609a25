#include "commands/mesh_params.h"

#include "commands/numbers.h"
#include "commands/params.h"

const struct field MESH_FIELDS[] = {
    {"positions", VALUE_NUMBERS, "Three for each vertex."},
    {"indices", VALUE_NUMBERS, "Vertex numbers from 0. Without them, vertices are taken in order."},
    {"colors", VALUE_NUMBERS, "Three or four for each vertex, linear."},
    {"normals", VALUE_NUMBERS, "Three for each vertex. Without them, faces are flat and lines unlit."},
    {"uvs", VALUE_NUMBERS, "Two for each vertex."},
    {0},
};

static bool check_count(const struct numbers *numbers, struct error *err)
{
    if (numbers->rows == 0)
        return error_set(err, ERROR_INVALID_PARAMS, "%s is empty", numbers->name);
    return numbers->rows <= MAX_MODEL_TRIANGLES ||
           error_set(err, ERROR_LIMIT, "%s has %zu rows; the limit is %u", numbers->name, numbers->rows,
                     MAX_MODEL_TRIANGLES);
}

static bool read_positions(struct mesh *mesh, const cJSON *value, const struct blobs *blobs,
                           struct error *err)
{
    struct numbers numbers;
    if (!numbers_open(&numbers, value, blobs, 3, 3, 0, err) || !check_count(&numbers, err))
        return false;
    g_autofree struct vec *points = g_new(struct vec, numbers.rows);
    for (size_t i = 0; i < numbers.rows; i++)
        if (!numbers_read(&numbers, points[i].at, err))
            return false;
    mesh->vertex_count = (uint32_t)numbers.rows;
    mesh_set_positions(mesh, points);
    return true;
}

static bool read_attribute(struct mesh *mesh, enum attribute attribute, const cJSON *value,
                           const struct blobs *blobs, struct error *err)
{
    if (!value)
        return true;
    unsigned width = ATTRIBUTE_WIDTHS[attribute];
    struct numbers numbers;
    if (!numbers_open(&numbers, value, blobs, MIN(width, 3), width, mesh->vertex_count, err))
        return false;
    float *out = mesh_add_attribute(mesh, attribute);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        double row[4] = {[3] = numbers.unit};
        if (!numbers_read(&numbers, row, err))
            return false;
        for (unsigned j = 0; j < width; j++)
            *out++ = (float)(row[j] / numbers.unit);
    }
    return true;
}

static bool read_indices(struct mesh *mesh, const cJSON *value, const struct blobs *blobs, struct error *err)
{
    if (!value)
        return true;
    struct numbers numbers;
    if (!numbers_open(&numbers, value, blobs, 1, 1, 0, err) || !check_count(&numbers, err))
        return false;
    mesh->index_count = (uint32_t)numbers.rows;
    mesh->indices = g_new(uint32_t, numbers.rows);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        double index;
        if (!numbers_read(&numbers, &index, err))
            return false;
        if (index < 0 || index >= mesh->vertex_count || index != floor(index))
            return error_set(err, ERROR_INVALID_PARAMS, "indices[%u] is %g, but the vertices are 0 to %u", i,
                             index, mesh->vertex_count - 1);
        mesh->indices[i] = (uint32_t)index;
    }
    return true;
}

bool mesh_from_params(struct mesh *mesh, const cJSON *params, const struct blobs *blobs, struct error *err)
{
    return read_positions(mesh, param(params, "positions"), blobs, err) &&
           read_indices(mesh, param(params, "indices"), blobs, err) &&
           read_attribute(mesh, ATTRIBUTE_COLOR, param(params, "colors"), blobs, err) &&
           read_attribute(mesh, ATTRIBUTE_NORMAL, param(params, "normals"), blobs, err) &&
           read_attribute(mesh, ATTRIBUTE_UV0, param(params, "uvs"), blobs, err);
}
