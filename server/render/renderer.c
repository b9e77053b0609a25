#include "render/renderer.h"

#include "render/gl/brdf_table.h"
#include "render/gl/context.h"
#include "render/gl/framebuffer.h"

#define OLD_TARGET_BYTES (150 * MIB)
#define RAY_BYTES (160 * MIB) /* enough for a frame of 3840x2160 */

static void set_fixed_state(void)
{
    /* Rows come out top first, and depth keeps a float's precision far from the eye. */
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glPolygonOffset(SLOPE_OFFSET, -4); /* Only shadow maps and FACES_FRONT_RECEDED turn this on. */
    glDisable(GL_DITHER);
}

static float max_anisotropy(void)
{
    float most = 1;
    if (epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most);
    return most;
}

static void create_objects(struct renderer *renderer)
{
    const struct device_profile *profile = &renderer->profile;
    renderer->samplers = (struct samplers){fminf(profile->anisotropy, max_anisotropy()), profile->lod_bias};
    programs_init(&renderer->programs);
    user_programs_init(&renderer->user_programs);
    uniforms_init(&renderer->uniforms);
    vertices_init(&renderer->vertices);
    set_fixed_state();
}

void renderer_release_shadow_maps(struct renderer *renderer)
{
    g_clear_pointer(&renderer->shadow_maps, target_release);
    renderer->shadow_group = 0;
}

static void delete_targets(struct renderer *renderer)
{
    renderer_release_shadow_maps(renderer);
    target_pool_clear(&renderer->targets);
}

static void delete_objects(struct renderer *renderer)
{
    gpu_cache_drop_all_copies(&renderer->cache);
    delete_targets(renderer);
    programs_clear(&renderer->programs);
    user_programs_clear(&renderer->user_programs);
    samplers_clear(&renderer->samplers);
    uniforms_clear(&renderer->uniforms);
    vertices_clear(&renderer->vertices);
    fences_clear(&renderer->fences);
    glDeleteTextures(1, &renderer->brdf_table);
    renderer->brdf_table = 0;
}

struct renderer *renderer_create(struct device_profile profile, uint64_t memory)
{
    struct renderer *renderer = g_new(struct renderer, 1);
    *renderer = (struct renderer){
        .profile = profile,
        .targets = {.old_budget = MIN(OLD_TARGET_BYTES, memory / 4), .current_budget = memory / 4},
        .rays.budget = MIN(RAY_BYTES, memory / 8),
    };
    gpu_cache_init(&renderer->cache, memory / 4,
                   profile.pins_blocks && epoxy_has_gl_extension("GL_AMD_pinned_memory"));
    create_objects(renderer);
    return renderer;
}

void renderer_destroy(struct renderer *renderer)
{
    delete_objects(renderer);
    gpu_cache_clear(&renderer->cache);
    ray_cache_clear(&renderer->rays);
    g_free(renderer);
}

bool renderer_replace_context(struct renderer *renderer)
{
    delete_objects(renderer);
    if (!context_replace())
        return false;
    create_objects(renderer);
    return true;
}

GLuint renderer_material_texture(struct renderer *renderer, const struct draw_state *state,
                                 enum texture_slot slot)
{
    uint32_t image = state->material.textures[slot].image;
    if (image == NO_INDEX)
        return 0;
    return cached_texture(gpu_cache_use(&renderer->cache, state->texture_blocks[slot]), image);
}

static void bind_environment(struct renderer *renderer, const struct draw_list *list)
{
    struct cached_model *environment = gpu_cache_use(&renderer->cache, list->environment_block);
    glBindTextureUnit(CUBE_UNIT, cached_cube(environment, 1));
    bool reads_panorama = list->background_style == BACKGROUND_STYLE_SKY || list->sky.map_count;
    glBindTextureUnit(PANORAMA_UNIT, reads_panorama ? cached_texture(environment, 0) : 0);
    glBindSampler(PANORAMA_UNIT,
                  samplers_get(&renderer->samplers, (struct sampler){.wrap_v = WRAP_CLAMP}, true));
    if (!renderer->brdf_table)
        renderer->brdf_table = brdf_table_create();
    glBindTextureUnit(BRDF_UNIT, renderer->brdf_table);
}

static void bind_background(struct renderer *renderer, uint64_t block_id)
{
    glBindTextureUnit(BACKGROUND_UNIT, cached_texture(gpu_cache_use(&renderer->cache, block_id), 0));
    glBindSampler(BACKGROUND_UNIT,
                  samplers_get(&renderer->samplers,
                               (struct sampler){WRAP_CLAMP, WRAP_CLAMP, .mip_filter = MIP_NEAREST}, true));
}

bool renderer_upload(struct renderer *renderer, const struct draw_list *list, struct error *err)
{
    const struct draw_state *states = draw_list_section(list, SECTION_STATES);
    renderer->streamed_bytes =
        vertices_upload(&renderer->vertices, list) + uniforms_upload_materials(&renderer->uniforms, list);
    if (list->environment_block)
        bind_environment(renderer, list);
    if (list->background_block)
        bind_background(renderer, list->background_block);
    for (size_t i = 0; i < list->sections[SECTION_STATES].count; i++) {
        if (state_is_quad(&states[i]))
            continue;
        struct cached_model *model = gpu_cache_use(&renderer->cache, states[i].block_id);
        cached_mesh(model, model->block.parts[states[i].part].mesh);
        for (enum texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            renderer_material_texture(renderer, &states[i], slot);
    }
    return context_check(err);
}

bool renderer_try_program(struct renderer *renderer, GLuint program, struct error *err)
{
    struct target *target =
        target_pool_acquire(&renderer->targets, &(struct target_desc){GL_RGBA8, 1, 1}, err);
    if (!target)
        return false;
    GLuint framebuffer = framebuffer_create(&target, 1, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, 1, 1);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_CLIP_DISTANCE0);
    glUseProgram(program);
    vertices_draw_bare_triangle(&renderer->vertices);
    glFinish();
    glDeleteFramebuffers(1, &framebuffer);
    target_release(target);
    return true;
}

void renderer_recover(struct renderer *renderer)
{
    gpu_cache_drop_all_copies(&renderer->cache);
    delete_targets(renderer);
    glDeleteTextures(1, &renderer->brdf_table);
    renderer->brdf_table = 0;
    glGetError(); /* The next frame would otherwise be blamed for it. */
}

void renderer_end_frame(struct renderer *renderer)
{
    g_clear_pointer(&renderer->shadow_source, blob_unref);
    gpu_cache_end_frame(&renderer->cache);
    target_pool_end_frame(&renderer->targets);
}

uint64_t renderer_cached_bytes(const struct renderer *renderer)
{
    return renderer->targets.bytes + renderer->cache.uploaded_bytes + renderer->streamed_bytes +
           renderer->rays.bytes;
}

/* A driver keeps what its last draw used, deleted or not, so this makes a draw that uses next to nothing. */
static void draw_nothing(struct renderer *renderer)
{
    static const char EMPTY_FRAG[] = "void main() { pixel = vec4(0.0); }";
    struct error err;
    GLuint program = programs_get_fullscreen(&renderer->programs, (struct variant){0}, EMPTY_FRAG, &err);
    uniforms_set_frame(&renderer->uniforms, &(struct frame_uniforms){0});
    if (program)
        renderer_try_program(renderer, program, &err);
}

void renderer_drop_caches(struct renderer *renderer)
{
    gpu_cache_drop_all_copies(&renderer->cache);
    /* A vertex array keeps its buffers alive, so the arrays are made anew too. */
    vertices_clear(&renderer->vertices);
    vertices_init(&renderer->vertices);
    uniforms_clear(&renderer->uniforms);
    uniforms_init(&renderer->uniforms);
    renderer->streamed_bytes = 0;
    ray_cache_clear(&renderer->rays);
    draw_nothing(renderer);
    delete_targets(renderer);
}
