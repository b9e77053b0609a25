#include "model/shapes.h"

#include <glib.h>

struct mesh shape_box(void)
{
    /* Each face's outward normal, and the way that is up on it. */
    static const float FACES[6][2][3] = {
        {{1, 0, 0}, {0, 1, 0}},  {{-1, 0, 0}, {0, 1, 0}}, {{0, 1, 0}, {0, 0, -1}},
        {{0, -1, 0}, {0, 0, 1}}, {{0, 0, 1}, {0, 1, 0}},  {{0, 0, -1}, {0, 1, 0}},
    };
    static const uint32_t QUAD[6] = {0, 2, 3, 0, 3, 1};

    struct mesh mesh = {.vertex_count = 24, .index_count = 36, .indices = g_new(uint32_t, 36)};
    float *positions = mesh_add_attribute(&mesh, ATTRIBUTE_POSITION);
    float *normals = mesh_add_attribute(&mesh, ATTRIBUTE_NORMAL);
    float *uvs = mesh_add_attribute(&mesh, ATTRIBUTE_UV0);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        struct vec normal = vec_from_floats(FACES[i / 4][0]), up = vec_from_floats(FACES[i / 4][1]);
        float u = uvs[2 * i] = (float)(i & 1), v = uvs[2 * i + 1] = (float)(i >> 1 & 1);
        struct vec across = vec_add_scaled(vec_scale(up, 0.5 - v), vec_cross(up, normal), u - 0.5);
        vec_to_floats(vec_add_scaled(across, normal, 0.5), &positions[3 * i]);
        vec_to_floats(normal, &normals[3 * i]);
    }
    for (uint32_t i = 0; i < mesh.index_count; i++)
        mesh.indices[i] = i / 6 * 4 + QUAD[i % 6];
    return mesh;
}
