/* Points and the polygons between them, as most formats give them, on their way to becoming meshes. */
#pragma once

#include "import/import.h"
#include "import/list.h"

#define UNSTATED (-1) /* a colour channel that is full, whatever stands for that */

struct soup_face {
    uint32_t corner_count, group, smoothing;
};

/* Becomes a part. */
struct soup_group {
    uint32_t name; /* in the block */
    struct material material;
};

/* Start from {0}. Indices may run ahead of what they refer to; soup_build checks them. */
struct soup {
    LIST(struct vec) points;
    /* Normals, UVs and colours: a row for each point, unless corners choose among them. */
    LIST(float) rows[SHADED_ATTRIBUTES];
    LIST(uint32_t) corners[SHADED_ATTRIBUTES]; /* of every face in turn; for ATTRIBUTE_POSITION, the point */
    LIST(struct soup_face) faces;
    LIST(uint32_t) segments; /* two points and a group each */
    LIST(uint32_t) dots;     /* a point and a group each */
    LIST(struct soup_group) groups;
    /* Colours are sRGB, and this stands for 1. If it is 0, they show whether 1 or 255 does. */
    float full_color;
    bool has_smoothing;
    size_t ended_corners;
};

/* These return the new row's or group's number. */
uint32_t soup_add_row(struct soup *soup, enum attribute attribute, const double *values);
uint32_t soup_add_group(struct soup *soup, uint32_t name, const struct material *material);

static inline size_t soup_row_count(const struct soup *soup, enum attribute attribute)
{
    return soup->rows[attribute].count / ATTRIBUTE_WIDTHS[attribute];
}

static inline void soup_add_corner(struct soup *soup, uint32_t point)
{
    LIST_ADD(soup->corners[ATTRIBUTE_POSITION]) = point;
}

/* Chooses a row for a corner. Corners are taken in rising order; those passed over have none. */
static inline void soup_choose(struct soup *soup, enum attribute attribute, size_t corner, uint32_t row)
{
    while (soup->corners[attribute].count <= corner)
        LIST_ADD(soup->corners[attribute]) = NO_INDEX;
    soup->corners[attribute].items[corner] = row;
}

void soup_reverse_face(struct soup *soup); /* the corners added since the last face */

/* Makes a face of the corners added since the last. Two corners make a line, and one a dot. */
void soup_end_face(struct soup *soup, uint32_t group, uint32_t smoothing);
void soup_add_segment(struct soup *soup, uint32_t from, uint32_t to, uint32_t group);

/* Adds the parts to the builder. With no face, segment or dot, the points themselves are shown. With no
 * group, all is clay. Only soup_clear may follow. */
bool soup_build(struct soup *soup, struct import *import, struct error *err);
void soup_clear(struct soup *soup);
