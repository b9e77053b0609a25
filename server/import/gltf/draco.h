/* Draco's decoder, whose interface is C++. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct draco_mesh;

/* NULL, with the reason in `message`. */
struct draco_mesh *draco_decode(const void *data, size_t size, char *message, size_t capacity);
void draco_free(struct draco_mesh *mesh); /* accepts NULL */

uint32_t draco_vertex_count(const struct draco_mesh *mesh);
uint32_t draco_index_count(const struct draco_mesh *mesh); /* 0 for a point cloud */
void draco_read_indices(const struct draco_mesh *mesh, uint32_t *indices);

/* A row's bytes as they were before compression; 0 if there is no such attribute. */
size_t draco_row_size(const struct draco_mesh *mesh, uint32_t id);
void draco_read_rows(const struct draco_mesh *mesh, uint32_t id, uint8_t *rows);

#ifdef __cplusplus
}
#endif
