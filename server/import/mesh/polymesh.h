/* A polymesh holds points and the polygons between them, as most formats state them. A reader fills one, and
 * polymesh_build turns it into triangle meshes and parts. */
#pragma once

#include "import/import.h"
#include "import/parse/list.h"

#define UNSPECIFIED_CHANNEL (-1) /* This colour channel has its maximum value, whatever the scale is. */

struct polymesh_face {
    uint32_t corner_count, group, smoothing;
};

/* Each group becomes a part. */
struct polymesh_group {
    uint32_t name; /* This comes from builder_add_name. */
    struct material material;
};

/* Start from {0}. An index may refer to something that is added later, and polymesh_build checks them all. */
struct polymesh {
    LIST(struct vec) points;
    /* Normals, UVs and colours have a row for each point, unless the corners choose among the rows. */
    LIST(float) rows[SHADED_ATTRIBUTES];
    /* These give the row for each corner of each face in turn. For ATTRIBUTE_POSITION they give the point. */
    LIST(uint32_t) corners[SHADED_ATTRIBUTES];
    LIST(struct polymesh_face) faces;
    LIST(uint32_t) segments;     /* Each is two points and a group. */
    LIST(uint32_t) loose_points; /* Each is a point and a group. */
    LIST(struct polymesh_group) groups;
    /* Colours are sRGB, and this value stands for 1. If it is 0, the colours themselves show whether 1 or 255
     * does. */
    float full_color;
    bool has_smoothing;
    bool is_whole_model; /* No node moves it, so a thumbnail can simplify it before it has normals. */
    double crease_angle; /* This is as in struct normal_hints. */
    size_t ended_corners;
};

/* These return the new row's or group's number. */
uint32_t polymesh_add_row(struct polymesh *polymesh, enum attribute attribute, const double *values);
uint32_t polymesh_add_group(struct polymesh *polymesh, uint32_t name, const struct material *material);

static inline size_t polymesh_row_count(const struct polymesh *polymesh, enum attribute attribute)
{
    return polymesh->rows[attribute].count / ATTRIBUTE_WIDTHS[attribute];
}

static inline void polymesh_add_corner(struct polymesh *polymesh, uint32_t point)
{
    LIST_ADD(polymesh->corners[ATTRIBUTE_POSITION]) = point;
}

/* Chooses a row for a corner. Call it in rising order of corners. A corner that is skipped has no row. */
static inline void polymesh_set_corner_row(struct polymesh *polymesh, enum attribute attribute, size_t corner,
                                           uint32_t row)
{
    while (polymesh->corners[attribute].count <= corner)
        LIST_ADD(polymesh->corners[attribute]) = NO_INDEX;
    polymesh->corners[attribute].items[corner] = row;
}

/* Reverses the order of the corners that were added since the last face. */
void polymesh_reverse_face(struct polymesh *polymesh);

/* Makes a face of the corners that were added since the last face. Two corners make a line segment, and one
 * makes a loose point. */
void polymesh_end_face(struct polymesh *polymesh, uint32_t group, uint32_t smoothing);
void polymesh_add_segment(struct polymesh *polymesh, uint32_t from, uint32_t to, uint32_t group);

/* Adds the parts to the builder. If there is no face, segment or loose point, all the points are shown. If
 * there is no group, the material is clay. Only polymesh_clear may be called afterwards. */
bool polymesh_build(struct polymesh *polymesh, struct import *import, struct error *err);
void polymesh_clear(struct polymesh *polymesh);
