/* Finds the triangles that can be seen, by rasterising their depth on the processor before the driver does.
 *
 * Our arithmetic differs from the driver's in its last bits, so every test has a margin. A triangle hides a
 * sample only if it covers it by more than the margin, and is seen if it comes within the margin of a sample
 * that nothing hides by more than that. Leaving out the other triangles therefore changes no pixel. */
#pragma once

#include "frame/draw_list.h"
#include "render/gl/framebuffer.h"

#define MAX_VISIBILITY_TRIANGLES (1u << 26)

struct visibility_view {
    const float *projection;
    struct viewport viewport;
    struct pixel_rect scissor;
    bool multisampled;  /* with the standard pattern of four samples */
    float slope_offset; /* the factor of glPolygonOffset, if that is on */
};

/* The triangles of one draw. They are numbered from `first_number`, one instance after another. */
struct visibility_mesh {
    const float *positions;
    uint32_t vertex_count;
    float extent;            /* the largest magnitude among the positions */
    const uint32_t *indices; /* NULL if the vertices come in order */
    uint32_t first_element, triangle_count;
    const struct draw_instance *instances;
    uint32_t instance_count;
    bool is_clockwise; /* how its front faces wind in the picture */
    bool shows_backs;
    bool occludes; /* it writes the depth of every sample that it covers */
    uint32_t first_number;
};

static inline uint32_t visibility_mesh_vertex(const struct visibility_mesh *mesh, uint32_t triangle,
                                              uint32_t corner)
{
    size_t element = mesh->first_element + (size_t)3 * triangle + corner;
    return mesh->indices ? mesh->indices[element] : (uint32_t)element;
}

static inline uint32_t visibility_mesh_end(const struct visibility_mesh *mesh)
{
    return mesh->first_number + mesh->instance_count * mesh->triangle_count;
}

/* Returns a byte for each triangle, which is 1 if it may be seen and otherwise 0. The caller frees them. The
 * meshes' numbers must follow on from 0. Returns NULL if the search would take too much memory. */
uint8_t *visibility_find(const struct visibility_view *view, const struct visibility_mesh *meshes,
                         uint32_t mesh_count);
