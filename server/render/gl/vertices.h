/* Binds a draw's vertices and instances, and draws them. */
#pragma once

#include "render/gl/gpu_cache.h"
#include "render/gl/user_program.h"

#define MAX_LISTED_TRIANGLES 2048

struct vertices {
    GLuint built_in_array, user_array;       /* vertex arrays for the two kinds of shader */
    GLuint instance_buffer, deformed_buffer; /* these are filled anew for each frame */
    GLuint index_buffer;                     /* and this for each call of vertices_draw_triangles */
};

void vertices_init(struct vertices *vertices);
void vertices_clear(struct vertices *vertices);

/* Copies the list's instances, and its skinned and morphed vertices, to GL. Returns their size. */
size_t vertices_upload(const struct vertices *vertices, const struct draw_list *list);

/* Binds the attributes that the built-in shader reads. `model` is the one that the state names. */
void vertices_bind(const struct vertices *vertices, struct cached_model *model,
                   const struct draw_state *state);

/* Returns false if the program has attributes and the mesh has none of them. */
bool vertices_bind_for_user(const struct vertices *vertices, struct cached_model *model,
                            const struct draw_state *state, const struct user_program *program);

/* `part` is the bound state's part, or a range of it. */
void vertices_draw(const struct cached_model *model, const struct block_part *part, uint32_t first_instance,
                   uint32_t instance_count);

/* Draws up to MAX_LISTED_TRIANGLES triangles of the bound vertices. It replaces the bound indices. */
void vertices_draw_triangles(const struct vertices *vertices, const uint32_t *indices, uint32_t count,
                             uint32_t instance);

/* Draws the unit square of an instance. Its vertices have no attributes of their own. */
void vertices_draw_quad(const struct vertices *vertices, uint32_t instance);

/* Draws three vertices that have no attributes. */
void vertices_draw_bare_triangle(const struct vertices *vertices);
