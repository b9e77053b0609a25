#include "render/draw.h"

#include "render/programs.h"
#include "render/residents.h"
#include "render/uniforms.h"

static GLuint frame_buffer, material_buffer, instance_buffer;
static GLuint samplers[WRAP_COUNT][WRAP_COUNT][FILTER_COUNT][FILTER_COUNT][MIP_FILTER_COUNT];

void draw_init(void)
{
    glCreateBuffers(1, &frame_buffer);
    glCreateBuffers(1, &material_buffer);
    glCreateBuffers(1, &instance_buffer);
    /* Rows come out top first, and depth keeps a float's precision far from the eye. */
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glClearDepth(0);
    glDepthFunc(GL_GEQUAL);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDisable(GL_DITHER);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static GLuint sampler_for(struct sampler wanted)
{
    static const GLint WRAPS[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    static const GLint FILTERS[MIP_FILTER_COUNT][FILTER_COUNT] = {
        [MIP_LINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
        [MIP_NEAREST] = {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
        [MIP_NONE] = {GL_LINEAR, GL_NEAREST},
    };
    GLuint *sampler =
        &samplers[wanted.wrap_u][wanted.wrap_v][wanted.magnify][wanted.minify][wanted.mip_filter];
    if (!*sampler) {
        glCreateSamplers(1, sampler);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, WRAPS[wanted.wrap_u]);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, WRAPS[wanted.wrap_v]);
        glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, FILTERS[MIP_NONE][wanted.magnify]);
        glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, FILTERS[wanted.mip_filter][wanted.minify]);
    }
    return *sampler;
}

static struct material_uniforms material_uniforms(const struct draw_batch *batch)
{
    const struct material *material = &batch->material;
    struct material_uniforms uniforms = {
        .metallic = material->metallic,
        .roughness = material->roughness,
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
        .alpha_cutoff = material->alpha_cutoff,
        .point_size = batch->point_size,
    };
    memcpy(uniforms.emissive, material->emissive, sizeof uniforms.emissive);
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        for (int i = 0; i < 6; i++)
            uniforms.uv_transforms[slot][i % 2][i / 2] = material->textures[slot].transform[i / 2][i % 2];
    return uniforms;
}

static void upload_frame(const struct draw_list *list)
{
    struct frame_uniforms frame = {.exposure = list->exposure, .perspective = list->orthographic ? 0 : 1};
    memcpy(frame.projection, list->projection, sizeof frame.projection);
    glNamedBufferData(frame_buffer, sizeof frame, &frame, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BINDING, frame_buffer);
    glNamedBufferData(instance_buffer, (GLsizeiptr)(list->instance_count * sizeof(struct draw_instance)),
                      draw_list_instances(list), GL_STREAM_DRAW);
    glNamedBufferData(material_buffer, (GLsizeiptr)(list->batch_count * sizeof(struct material_uniforms)),
                      NULL, GL_STREAM_DRAW);
}

static bool check_gl(struct error *err)
{
    GLenum failure = glGetError();
    if (failure == GL_OUT_OF_MEMORY)
        return error_set(err, ERROR_LIMIT, "the scene needs more than the renderer's memory limit");
    return failure == GL_NO_ERROR || error_set(err, ERROR_INTERNAL, "OpenGL reports error %#x", failure);
}

bool draw_upload(const struct draw_list *list, struct error *err)
{
    upload_frame(list);
    for (uint32_t i = 0; i < list->batch_count; i++) {
        const struct draw_batch *batch = &draw_list_batches(list)[i];
        struct resident *resident = residents_use(batch->block_id);
        if (!resident)
            return error_set(err, ERROR_INTERNAL, "the renderer was not sent a model that it is to draw");
        resident_mesh(resident, resident->block.parts[batch->part].mesh);
        for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            if (batch->material.textures[slot].image != NO_INDEX)
                resident_texture(resident, batch->material.textures[slot].image);
        struct material_uniforms uniforms = material_uniforms(batch);
        glNamedBufferSubData(material_buffer, (GLintptr)(i * sizeof uniforms), sizeof uniforms, &uniforms);
    }
    return check_gl(err);
}

static void set_enabled(GLenum capability, bool enabled)
{
    (enabled ? glEnable : glDisable)(capability);
}

static void bind_material(const struct draw_batch *batch, uint32_t index, struct resident *resident)
{
    glBindBufferRange(GL_UNIFORM_BUFFER, MATERIAL_BINDING, material_buffer,
                      (GLintptr)(index * sizeof(struct material_uniforms)), sizeof(struct material_uniforms));
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        const struct texture *texture = &batch->material.textures[slot];
        if (texture->image != NO_INDEX) {
            glBindTextureUnit(slot, resident_texture(resident, texture->image));
            glBindSampler(slot, sampler_for(texture->sampler));
        }
    }
    glFrontFace(batch->mirrored ? GL_CW : GL_CCW);
    glDepthMask(!batch->blended);
    set_enabled(GL_BLEND, batch->blended);
}

static void submit(const struct draw *draw, struct resident *resident, const struct block_part *part)
{
    const struct resident_mesh *mesh = resident_mesh(resident, part->mesh);
    glVertexArrayVertexBuffer(mesh->vertex_array, INSTANCE_BINDING, instance_buffer,
                              (GLintptr)(draw->first_instance * sizeof(struct draw_instance)),
                              sizeof(struct draw_instance));
    glBindVertexArray(mesh->vertex_array);
    GLenum mode = part->mode; /* glTF's numbers are GL's */
    if (resident->block.meshes[part->mesh].indices)
        glDrawElementsInstanced(mode, (GLsizei)part->count, GL_UNSIGNED_INT,
                                GSIZE_TO_POINTER(mesh->indices + sizeof(uint32_t) * part->first),
                                (GLsizei)draw->instance_count);
    else
        glDrawArraysInstanced(mode, (GLint)part->first, (GLsizei)part->count, (GLsizei)draw->instance_count);
}

static bool draw_one(const struct draw_list *list, const struct draw *draw, struct error *err)
{
    const struct draw_batch *batch = &draw_list_batches(list)[draw->batch];
    struct resident *resident = residents_use(batch->block_id);
    const struct block_part *part = &resident->block.parts[batch->part];
    GLuint program = program_for(list, batch, &resident->block, err);
    if (!program)
        return false;
    glUseProgram(program);
    bind_material(batch, draw->batch, resident);

    /* The far side of something see-through goes first, to lie behind the near one. */
    bool in_two = batch->blended && batch->material.double_sided && mode_has_faces(part->mode);
    set_enabled(GL_CULL_FACE, in_two || !batch->material.double_sided);
    if (in_two) {
        glCullFace(GL_FRONT);
        submit(draw, resident, part);
        glCullFace(GL_BACK);
    }
    submit(draw, resident, part);
    return true;
}

bool draw_all(const struct draw_list *list, const struct target *target, struct error *err)
{
    const struct pixel_rect *covered = &list->covered;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->drawn);
    glViewport(0, 0, (GLsizei)list->width, (GLsizei)list->height);
    glScissor((GLint)covered->x, (GLint)covered->y, (GLsizei)covered->width, (GLsizei)covered->height);
    const uint8_t *background = list->background;
    float scale = background[3] == UINT8_MAX ? 1.0f / UINT8_MAX : 0;
    glClearColor(scale * (float)background[0], scale * (float)background[1], scale * (float)background[2],
                 scale * (float)background[3]);
    glDepthMask(true);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (uint32_t i = 0; i < list->draw_count; i++)
        if (!draw_one(list, &draw_list_draws(list)[i], err))
            return false;
    glFinish();
    return check_gl(err);
}
