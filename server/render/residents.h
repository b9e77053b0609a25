/* The model blocks that this worker holds, and their copies in GL, which are made when first drawn. */
#pragma once

#include <epoxy/gl.h>

#include "base/blob.h"
#include "model/block.h"

struct resident {
    struct blob *blob;
    struct block block;
    GLuint *meshes, *textures; /* buffers and textures; 0 until used */
    size_t uploaded_bytes;
    uint64_t last_frame;
};

void residents_init(size_t budget); /* bytes of GL copies that may stay between frames */
void residents_hold(uint64_t block_id, struct blob *blob); /* takes the reference */
void residents_forget(uint64_t block_id);

struct resident *residents_use(uint64_t block_id);
GLuint resident_mesh(struct resident *resident, uint32_t index);
GLuint resident_texture(struct resident *resident, uint32_t index);
GLuint resident_cube(struct resident *resident, uint32_t first_face);

/* Where an attribute starts in a mesh's buffer. The indices come last, at ATTRIBUTE_COUNT. */
size_t resident_offset(const struct block_mesh *mesh, enum attribute attribute);

/* Drops the copies that have gone unused longest, until the rest are within the budget. */
void residents_end_frame(void);
void residents_drop_all_copies(void);
