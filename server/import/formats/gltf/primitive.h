/* Reads the vertices, indices and morph targets of one glTF primitive. */
#pragma once

#include "import/formats/gltf/gltf.h"

/* Fills `mesh`, which starts as {0} and is the caller's, also after a failure. It stays empty if there are no
 * positions. `material` decides whether tangents are made. */
bool primitive_read(struct gltf *gltf, const cJSON *json, enum draw_mode mode,
                    const struct gltf_item *material, const struct uv_sets *uvs, struct mesh *mesh,
                    struct error *err);

/* Points `mesh` at the triangles in the file instead, if they may be simplified and need no conversion or
 * repair. It returns false, and leaves {0}, for any other primitive. */
bool primitive_borrow(struct gltf *gltf, const cJSON *json, const struct gltf_item *material,
                      const struct uv_sets *uvs, struct mesh *mesh);
