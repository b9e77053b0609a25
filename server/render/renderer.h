/* Everything that a render worker keeps between frames. It needs a current GL context. */
#pragma once

#include "render/device_profile.h"
#include "render/gl/fences.h"
#include "render/gl/gpu_cache.h"
#include "render/gl/programs.h"
#include "render/gl/samplers.h"
#include "render/gl/target_pool.h"
#include "render/gl/uniforms.h"
#include "render/gl/user_program.h"
#include "render/gl/vertices.h"
#include "render/lens/ray_cache.h"

#define SLOPE_OFFSET (-1) /* the factor of glPolygonOffset */

struct renderer {
    struct device_profile profile;
    struct gpu_cache cache;
    struct target_pool targets;
    struct programs programs;
    struct user_programs user_programs;
    struct samplers samplers;
    struct uniforms uniforms;
    struct vertices vertices;
    struct fences fences;
    struct ray_cache rays;
    struct blob *shadow_source; /* the list that has the next frame's shadow maps, or NULL */
    struct target *shadow_maps; /* those of `shadow_group`, or NULL */
    uint64_t shadow_group;
    uint64_t streamed_bytes; /* the last frame's instances, deformed vertices and materials */
    GLuint brdf_table;       /* 0 until a frame has an environment */
};

/* `memory` is the worker's limit in bytes, of which the caches take a share. */
struct renderer *renderer_create(struct device_profile profile, uint64_t memory);
void renderer_destroy(struct renderer *renderer);

/* Starts again in a new GL context, with the same model blocks. After a failure there is no context. */
bool renderer_replace_context(struct renderer *renderer);

/* Copies to GL what the list needs and GL lacks. */
bool renderer_upload(struct renderer *renderer, const struct draw_list *list, struct error *err);

/* The texture in one of a material's slots, or 0 if the slot is empty. */
GLuint renderer_material_texture(struct renderer *renderer, const struct draw_state *state,
                                 enum texture_slot slot);

/* Draws a triangle without attributes into one pixel, and waits for it. */
bool renderer_try_program(struct renderer *renderer, GLuint program, struct error *err);

void renderer_release_shadow_maps(struct renderer *renderer);

/* Follows a frame that failed. What GL made for that frame may lack its storage, and so cannot be kept. */
void renderer_recover(struct renderer *renderer);

/* Follows every frame, and trims the caches. */
void renderer_end_frame(struct renderer *renderer);

/* The size of the targets, buffers, textures and rays that are kept for later frames. */
uint64_t renderer_cached_bytes(const struct renderer *renderer);

/* Deletes all of those. Compiled programs are kept. */
void renderer_drop_caches(struct renderer *renderer);
