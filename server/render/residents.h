/* The model blocks that this worker holds, and their copies in GL, which are made when first drawn. */
#pragma once

#include <epoxy/gl.h>

#include "base/blob.h"
#include "model/block.h"

/* A vertex array binds each attribute of a mesh to the binding of that number, and the instances to this. */
#define INSTANCE_BINDING SHADED_ATTRIBUTES

struct resident_mesh {
    GLuint buffer, vertex_array;
    size_t indices; /* their offset in the buffer */
};

struct resident {
    struct blob *blob;
    struct block block;
    struct resident_mesh *meshes;
    GLuint *textures;
    size_t uploaded_bytes;
    uint64_t last_frame;
};

void residents_init(size_t budget); /* bytes of GL copies that may stay between frames */
void residents_hold(uint64_t block_id, struct blob *blob); /* takes the reference */
void residents_forget(uint64_t block_id);

/* NULL if it is not held. */
struct resident *residents_use(uint64_t block_id);
const struct resident_mesh *resident_mesh(struct resident *resident, uint32_t index);
GLuint resident_texture(struct resident *resident, uint32_t index);

/* Drops the copies that have gone unused longest, until the rest are within the budget. */
void residents_end_frame(void);

/* After a failure, when some copies may lack their storage. */
void residents_drop_all_copies(void);
