/* Writes a model block. Every format reader and model.create use it, and model_open checks the result. */
#pragma once

#include "base/blob.h"
#include "model/mesh.h"

struct builder;

struct builder *builder_create(void);

/* Returns a builder for a model that is nested in the one of `outer`, which must outlive it. Its bulk data,
 * meshes, materials, images and names go straight to `outer`. Its other rows and its facts are its own, for
 * the caller to copy from, and it is never finished. */
struct builder *builder_create_nested(struct builder *outer);

bool builder_is_nested(const struct builder *builder);

void builder_destroy(struct builder *builder); /* This accepts NULL. */

/* These copy what they are given and return the new row's index. Bulk data goes straight into shared
 * memory. */
uint32_t builder_add_mesh(struct builder *builder, const struct mesh *mesh);
uint32_t builder_add_material(struct builder *builder, const struct material *material);
uint32_t builder_add_part(struct builder *builder, const struct block_part *part);
uint32_t builder_add_node(struct builder *builder, const struct block_node *node);
uint32_t builder_add_rows(struct builder *builder, enum block_table table, const void *rows, size_t count);

/* Adds a mesh that is likely to be replaced, and puts off the copying until builder_finish. Its arrays are
 * not changed, and must last until then. */
uint32_t builder_borrow_mesh(struct builder *builder, const struct mesh *mesh);
void builder_replace_mesh(struct builder *builder, uint32_t index, const struct mesh *mesh);

/* Shows the nodes, parts, meshes and materials as a block, which lasts until a row is added. It may be
 * called once. */
bool builder_view(struct builder *builder, struct block *block);
/* Returns one of that block's meshes, without its morph targets. The arrays must not be changed or freed. */
struct mesh builder_mesh(const struct builder *builder, const struct block *view, uint32_t index);

/* Returns the offset of the copied data, or 0 if `data` is NULL. */
uint64_t builder_add_bulk(struct builder *builder, const void *data, size_t size);

/* These are for bulk data that arrives in pieces. The first returns the offset of `size` zeros. */
uint64_t builder_reserve_bulk(struct builder *builder, size_t size);
void builder_write_bulk(struct builder *builder, uint64_t offset, const void *data, size_t size);

/* `mip_chain` must hold mip_chain_bytes(width, height) bytes. */
uint32_t builder_add_image(struct builder *builder, uint32_t width, uint32_t height,
                           enum texel_encoding encoding, const uint8_t *mip_chain);

/* Takes any bytes, or NULL, and keeps at most MAX_NAME_BYTES of valid UTF-8. */
uint32_t builder_add_name(struct builder *builder, const char *name);

/* Adds the mesh, the material and one part that covers the whole mesh. Returns the part's index. */
uint32_t builder_add_whole_mesh(struct builder *builder, const struct mesh *mesh, enum draw_mode mode,
                                const struct material *material);

/* Adds one node that shows every part added so far. A format without a hierarchy needs no other node. */
void builder_add_root(struct builder *builder);

uint32_t builder_count(const struct builder *builder, enum block_table table);
/* The pointer is valid until the next row is added to that table. */
void *builder_row(struct builder *builder, enum block_table table, uint32_t index);

void builder_set_up_axis(struct builder *builder, enum up_axis axis);
/* Sets the length of one unit. A length that is not positive and finite counts as unknown. */
void builder_set_unit(struct builder *builder, double meters);
struct model_facts *builder_facts(struct builder *builder);

/* Returns the sealed block. Only builder_destroy may be called afterwards. */
struct blob *builder_finish(struct builder *builder, struct error *err);
