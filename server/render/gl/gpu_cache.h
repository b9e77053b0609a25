/* The model blocks that this worker holds, and their copies in GL, which are made when first drawn. */
#pragma once

#include <epoxy/gl.h>

#include "base/blob.h"
#include "model/block.h"

struct gpu_cache {
    GHashTable *models; /* from a block's id to its struct cached_model */
    size_t uploaded_bytes, budget_bytes;
    uint64_t frame_number;
    bool pins_blocks; /* GL reads vertices from the blocks themselves */
};

struct cached_model {
    struct gpu_cache *cache;
    struct blob *blob;
    struct block block;
    GLuint *meshes, *textures; /* buffers and textures; each is 0 until it is used */
    GLuint pinned;             /* a buffer of the whole block, which stands in for those of the meshes */
    size_t uploaded_bytes;
    uint64_t last_frame;
};

/* `budget` is how many bytes of GL copies may stay between frames. */
void gpu_cache_init(struct gpu_cache *cache, size_t budget, bool pins_blocks);
void gpu_cache_clear(struct gpu_cache *cache);

void gpu_cache_hold(struct gpu_cache *cache, uint64_t block_id, struct blob *blob); /* takes the reference */
void gpu_cache_forget(struct gpu_cache *cache, uint64_t block_id);

/* Finds a block that is held, and notes that this frame uses it. */
struct cached_model *gpu_cache_use(struct gpu_cache *cache, uint64_t block_id);

/* Each of these uploads the data if GL does not have it yet. */
GLuint cached_mesh(struct cached_model *model, uint32_t index);
GLuint cached_texture(struct cached_model *model, uint32_t index);
GLuint cached_cube(struct cached_model *model, uint32_t first_face);

/* Where an attribute starts in a mesh's buffer. ATTRIBUTE_COUNT stands for the indices. */
size_t cached_mesh_offset(const struct cached_model *model, const struct block_mesh *mesh,
                          enum attribute attribute);

/* The same for a buffer in which the attributes follow one another, as deformed vertices do. */
size_t mesh_packed_offset(const struct block_mesh *mesh, enum attribute attribute);

/* Drops the copies that have gone unused longest, until the rest are within the budget. */
void gpu_cache_end_frame(struct gpu_cache *cache);
void gpu_cache_drop_all_copies(struct gpu_cache *cache);
