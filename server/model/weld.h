/* Joins vertices that are equal, and splits those that must differ from face to face.
 *
 * meshoptimizer can number equal vertices too, and formats/assimp uses it. The daemon and the basic importer
 * do not link it, because it loads libstdc++ at every start and needs all the vertices in one array first.
 */
#pragma once

#include <string.h>

#include "model/mesh.h"

struct weld_key {
    uint32_t words[3];
};

/* A welder numbers distinct keys from 0, in the order in which it first sees them. */
struct welder {
    struct weld_key *keys; /* These are in order of number. The caller may take the array and g_free it. */
    uint32_t count;
    uint32_t *slots; /* Each slot of this open-addressed table holds a key's number plus one, or 0. */
    size_t mask;
};

struct welder welder_create(size_t expected_keys);
uint32_t welder_add(struct welder *welder, struct weld_key key);
/* Returns UINT32_MAX if the key has not been added. */
uint32_t welder_find(const struct welder *welder, struct weld_key key);
void welder_clear(struct welder *welder);

/* Returns the key of three floats, which need not be aligned. The key holds their bits, with -0 made 0. */
static inline struct weld_key weld_key_of_floats(const void *floats)
{
    struct weld_key key;
    memcpy(&key, floats, sizeof key);
    for (int i = 0; i < 3; i++)
        key.words[i] = key.words[i] << 1 ? key.words[i] : 0;
    return key;
}

/* Returns a number for each vertex, which vertices at the same position share. The caller frees the result
 * with g_free. */
uint32_t *mesh_number_positions(const struct mesh *mesh);

/* Adds a vertex for each of `originals`, with the same attributes. */
void mesh_append_copies(struct mesh *mesh, const uint32_t *originals, uint32_t count);

/* Gives an indexed mesh an attribute that the file states for each corner. Corner i takes the row choices[i]
 * of `rows`, or zeros if that is not below `row_count`. A vertex is copied if its corners disagree. */
void mesh_set_corner_attribute(struct mesh *mesh, enum attribute attribute, const float *rows,
                               uint32_t row_count, const uint32_t *choices);
