/* Decides which triangles of a pass's draws go to the driver, and lists their indices. */
#pragma once

#include "render/culling/visibility.h"
#include "render/gl/vertices.h"

struct culling {
    GArray *meshes; /* a struct visibility_mesh for each draw that was added */
    uint32_t triangle_count;
    uint8_t *visible; /* as visibility_find returns it; NULL if every triangle is to be drawn */
};

void culling_init(struct culling *culling);
void culling_clear(struct culling *culling);

/* Adds a draw of MODE_TRIANGLES. Returns its row of `meshes`, or NO_INDEX if it is empty or has no room. */
uint32_t culling_add(struct culling *culling, const struct draw_list *list, const struct draw *draw,
                     const struct block *block, GLenum culled_faces, bool occludes);

/* Sets `visible`, if that is likely to save time. Returns how many triangles are left out. */
uint32_t culling_run(struct culling *culling, const struct visibility_view *view);

/* Goes through the visible triangles of one draw, in their order. */
struct survivors {
    const struct visibility_mesh *mesh;
    const uint8_t *visible;
    uint32_t instance, triangle; /* the next to look at */
};

/* Some triangles of one instance, which can be drawn with one call. */
struct piece {
    uint32_t instance; /* counted from the draw's first */
    uint32_t triangle_count;
    uint32_t indices[MAX_LISTED_TRIANGLES][3];
};

struct survivors culling_survivors(const struct culling *culling, uint32_t row);

/* Returns false when none are left. */
bool survivors_next(struct survivors *survivors, struct piece *piece);
