#include "render/gl/uniforms.h"

#include <glib.h>
#include <string.h>

/* This matches the Material block of shaders/uniforms.glsl, in std140 layout. */
struct material_uniforms {
    /* The start of a struct material, at the strictest alignment that GL may ask of a buffer range. */
    _Alignas(256) float factors[MATERIAL_FLOATS];
    float point_size, line_width, front;
    _Alignas(16) float uv_transforms[TEXTURE_SLOT_COUNT][2][4];
};

#define ANYWHERE(name, ...)
#define ALIGNED(name, ...)                                                                                   \
    _Static_assert(offsetof(struct material, name) % sizeof(float[4]) == 0,                                  \
                   #name " must start at a multiple of four floats");
MATERIAL_FACTORS(ANYWHERE, ALIGNED)

void uniforms_init(struct uniforms *uniforms)
{
    glCreateBuffers(1, &uniforms->frame_buffer);
    glCreateBuffers(1, &uniforms->material_buffer);
}

void uniforms_clear(struct uniforms *uniforms)
{
    glDeleteBuffers(1, &uniforms->frame_buffer);
    glDeleteBuffers(1, &uniforms->material_buffer);
}

void frame_uniforms_init(struct frame_uniforms *frame, const struct draw_list *list)
{
    *frame = (struct frame_uniforms){
        .exposure = list->exposure,
        .perspective = list->orthographic ? 0 : 1,
        .default_light = list->default_light,
        .environment_intensity = list->environment_intensity,
        .light_count = (int32_t)list->sections[SECTION_LIGHTS].count,
        .pixels = {(float)list->format.width, (float)list->format.height},
        .one = 1,
        .effects = list->effects,
        .current = {.least_alpha = 0.5f, .weight = 1 / (float)MAX(list->format.samples, 1)},
    };
    memcpy(frame->projection, list->projection, sizeof frame->projection);
    memcpy(frame->to_environment, list->to_environment, sizeof frame->to_environment);
    memcpy(frame->ambient, list->ambient, sizeof frame->ambient);
    memcpy(frame->shadows, list->shadows, sizeof frame->shadows);
    memcpy(frame->lights, draw_list_section(list, SECTION_LIGHTS),
           (size_t)frame->light_count * sizeof *frame->lights);
}

void uniforms_set_frame(const struct uniforms *uniforms, const struct frame_uniforms *frame)
{
    glNamedBufferData(uniforms->frame_buffer, sizeof *frame, frame, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BINDING, uniforms->frame_buffer);
}

static struct material_uniforms material_uniforms(const struct draw_state *state)
{
    const struct material *material = &state->material;
    float winding = state->mirrored ? -1 : 1;
    struct material_uniforms uniforms = {
        .point_size = state->point_size,
        .line_width = state->line_width,
        .front = material->double_sided ? 0 : winding,
    };
    memcpy(uniforms.factors, material, sizeof uniforms.factors);
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        for (int i = 0; i < 6; i++)
            uniforms.uv_transforms[slot][i % 2][i / 2] = material->textures[slot].transform[i / 2][i % 2];
    return uniforms;
}

size_t uniforms_upload_materials(const struct uniforms *uniforms, const struct draw_list *list)
{
    const struct draw_state *states = draw_list_section(list, SECTION_STATES);
    size_t count = list->sections[SECTION_STATES].count;
    glNamedBufferData(uniforms->material_buffer,
                      (GLsizeiptr)(MAX(count, 1) * sizeof(struct material_uniforms)), NULL, GL_STREAM_DRAW);
    /* The last frame's range may lie past the new end, and llvmpipe copies it even if no shader reads it. */
    uniforms_use_material(uniforms, 0);
    for (size_t i = 0; i < count; i++) {
        struct material_uniforms block = material_uniforms(&states[i]);
        glNamedBufferSubData(uniforms->material_buffer, (GLintptr)(i * sizeof block), sizeof block, &block);
    }
    return count * sizeof(struct material_uniforms);
}

void uniforms_use_material(const struct uniforms *uniforms, uint32_t state)
{
    glBindBufferRange(GL_UNIFORM_BUFFER, MATERIAL_BINDING, uniforms->material_buffer,
                      (GLintptr)(state * sizeof(struct material_uniforms)), sizeof(struct material_uniforms));
}
