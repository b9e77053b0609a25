/* Finds the groups of faces that a file holds twice, once for each side, as SketchUp and others write them.
 * If both copies were drawn from both sides, they would z-fight.
 *
 * Pass every face to back_faces_sample, and then every face to back_faces_match. Only a sample of each group
 * is kept, so a large scan costs no memory and hardly any time. */
#pragma once

#include <stdint.h>

#include "base/geometry.h"

struct polygon {
    const struct vec *points;
    const uint32_t *corners; /* These are indices into `points`. */
    uint32_t count;
};

struct back_faces *back_faces_create(void);
void back_faces_destroy(struct back_faces *back_faces);

/* Groups are numbered from 0, and their faces may come in any order. */
void back_faces_sample(struct back_faces *back_faces, uint32_t group, const struct polygon *face);
/* A face with a point for which this is false needs no matching. */
bool back_faces_may_touch(const struct back_faces *back_faces, const struct vec *point);
void back_faces_match(struct back_faces *back_faces, const struct polygon *face);

/* Returns whether nearly every face of the group has a reversed copy, in any group. */
bool back_faces_found(const struct back_faces *back_faces, uint32_t group);
