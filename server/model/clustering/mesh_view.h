/* A view describes triangles where they already lie, which may be in a mapped file. It owns nothing. */
#pragma once

#include "base/float4.h"
#include "model/mesh.h"

/* The rows need not be aligned. `data` is NULL if there are none. */
struct rows {
    const uint8_t *data;
    size_t stride;
};

struct triangle_range {
    uint32_t first, count;
};

struct mesh_view {
    uint32_t vertex_count;
    struct rows attributes[SHADED_ATTRIBUTES];
    const float *channel_values; /* If this is set, a colour is three bytes, which are looked up here. */

    /* A row is three indices of 32 bits, which have not been checked. Without rows, the vertices are taken in
     * threes. */
    struct rows triangles;
    /* As in an STL, a row of `triangles` is three positions instead, and there are no attributes. A vertex's
     * number is then that of a corner. */
    bool is_soup;

    const struct triangle_range *parts;
    uint32_t part_count;
};

/* The caller sets the parts. */
struct mesh_view mesh_view_of(const struct mesh *mesh);

uint64_t mesh_view_triangle_count(const struct mesh_view *view);

/* Returns false if a corner names no vertex. */
static inline bool mesh_view_corners(const struct mesh_view *view, uint32_t triangle, uint32_t vertices[3])
{
    if (view->triangles.data && !view->is_soup) {
        const uint8_t *row = view->triangles.data + triangle * view->triangles.stride;
        for (size_t i = 0; i < 3; i++)
            memcpy(&vertices[i], row + i * sizeof(uint32_t), sizeof(uint32_t));
    } else {
        for (uint32_t i = 0; i < 3; i++)
            vertices[i] = 3 * triangle + i;
    }
    uint32_t count = view->vertex_count;
    return (vertices[0] < count) & (vertices[1] < count) & (vertices[2] < count);
}

static inline const uint8_t *soup_corner(const struct rows *triangles, uint32_t triangle, uint32_t corner)
{
    return triangles->data + triangle * triangles->stride + corner * sizeof(float[3]);
}

/* The view must have the attribute. */
static inline float4 mesh_view_value(const struct mesh_view *view, enum attribute attribute, uint32_t vertex)
{
    if (view->is_soup)
        return float4_load(soup_corner(&view->triangles, vertex / 3, vertex % 3), 3);
    const uint8_t *row = view->attributes[attribute].data + vertex * view->attributes[attribute].stride;
    const float *values = view->channel_values;
    return attribute == ATTRIBUTE_COLOR && values
               ? (float4){values[row[0]], values[row[1]], values[row[2]], 1}
               : float4_load(row, ATTRIBUTE_WIDTHS[attribute]);
}

/* This is what some of the triangles, taken evenly from the whole, say about it. */
struct mesh_sample {
    struct box bounds; /* These lie within the true bounds, and are empty if no triangle had an area. */
    double mean_area;
};

struct mesh_sample mesh_view_sample(const struct mesh_view *view);
