#include "render/draw.h"

#include "render/culling/culling.h"
#include "render/gl/user_uniforms.h"

#define MAX_SLICES 32

/* The state of one call of draw_geometry. */
struct drawing {
    struct renderer *renderer;
    const struct draw_list *list;
    const struct geometry_desc *desc;
    const struct frame_uniforms *uniforms;
    const struct viewport *viewport;
    uint64_t triangles_left;
    uint64_t unflushed, flush_at; /* the triangles since the last flush, and how many the next waits for */
    struct culling culling;
};

static void set_enabled(GLenum capability, bool enabled)
{
    (enabled ? glEnable : glDisable)(capability);
}

static void set_blend(enum blend blend)
{
    static const GLenum FACTORS[][2] = {[BLEND_REPLACE] = {GL_ONE, GL_ZERO},
                                        [BLEND_OVER] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                                        [BLEND_ADD] = {GL_ONE, GL_ONE},
                                        [BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ZERO}};
    set_enabled(GL_BLEND, blend != BLEND_REPLACE);
    glBlendFunc(FACTORS[blend][0], FACTORS[blend][1]);
}

static bool blends(const struct geometry_desc *desc, const struct draw_state *state)
{
    bool has_color = desc->mode >= SHADER_COLOR && desc->mode <= SHADER_BACKDROP;
    return state->blended && has_color && !(desc->options & OPTION(SOLID_PART));
}

/* Returns the faces to cull, or GL_NONE. */
static GLenum culled_faces(const struct geometry_desc *desc, const struct draw_state *state)
{
    if (desc->faces != FACES_OF_MATERIAL)
        return desc->faces == FACES_BACK ? GL_FRONT : GL_BACK;
    if (desc->mode == SHADER_BOUNCE) /* The inside of a solid is dark, but a sheet has none. */
        return state->is_planar && state->material.double_sided ? GL_NONE : GL_FRONT;
    if (desc->mode == SHADER_SHADOW || desc->mode == SHADER_WINDING)
        return GL_NONE;
    /* The front face of solid glass already stands for the whole way through it. */
    bool is_solid_glass = desc->options & OPTION(GLASS_LAYERS) && state->material.thickness > 0;
    return state->material.double_sided && !is_solid_glass ? GL_NONE : GL_BACK;
}

static void set_state(const struct geometry_desc *desc, const struct draw_state *state,
                      const struct variant *variant)
{
    bool wire = state->style == STYLE_WIRE || state->style == STYLE_EDGES;
    bool widened = variant_is_widened(variant);
    GLenum culled = widened ? GL_NONE : culled_faces(desc, state);
    glFrontFace(state->mirrored ? GL_CW : GL_CCW);
    glDepthMask(!blends(desc, state));
    set_blend(desc->mode == SHADER_WINDING ? BLEND_ADD : blends(desc, state) ? BLEND_OVER : BLEND_REPLACE);
    set_enabled(GL_CULL_FACE, culled != GL_NONE);
    glCullFace(culled == GL_FRONT ? GL_FRONT : GL_BACK);
    glPolygonMode(GL_FRONT_AND_BACK, wire && !widened ? GL_LINE : GL_FILL);
    set_enabled(GL_POLYGON_OFFSET_FILL, desc->mode == SHADER_SHADOW || desc->faces == FACES_FRONT_RECEDED);
    set_enabled(GL_CLIP_DISTANCE0, variant_is_clipped(variant));
    /* The near and the far plane make no room for the ground, and must not open a solid. */
    set_enabled(GL_DEPTH_CLAMP, state->style == STYLE_GROUND || desc->mode == SHADER_WINDING);
}

static uint64_t triangle_count(const struct cached_model *model, const struct draw_state *state)
{
    const struct block_part *part = &model->block.parts[state->part];
    return mode_triangle_count(part->mode, part->count);
}

/* Flushes within each instance of a large part. The slices are few, since each flush visits every tile. */
static void draw_in_slices(struct drawing *drawing, const struct cached_model *model,
                           const struct block_part *part, uint32_t first, uint32_t count)
{
    uint32_t step = 3 * MAX(drawing->renderer->profile.slice_triangles, part->count / 3 / MAX_SLICES);
    for (uint32_t instance = first; instance < first + count; instance++)
        for (uint32_t drawn = 0; drawn < part->count; drawn += step) {
            struct block_part slice = *part;
            slice.first += drawn;
            slice.count = MIN(step, part->count - drawn);
            vertices_draw(model, &slice, instance, 1);
            fences_flush(&drawing->renderer->fences);
        }
    drawing->triangles_left -= (uint64_t)count * (part->count / 3);
    drawing->unflushed = 0;
}

/* Flushes between instances where the device profile asks for that, unless too little would be left to draw
 * beside it. */
static void draw_with_flushes(struct drawing *drawing, const struct cached_model *model,
                              const struct draw_state *state, uint32_t first, uint32_t count)
{
    const struct block_part *part = &model->block.parts[state->part];
    uint64_t each = triangle_count(model, state), slice = drawing->renderer->profile.slice_triangles;
    /* A user's shader would see gl_PrimitiveID start again in each slice. */
    if (slice > 0 && each > 2 * slice && part->mode == MODE_TRIANGLES && !state->shader.size) {
        draw_in_slices(drawing, model, part, first, count);
        return;
    }
    while (count > 0) {
        bool flushes = drawing->flush_at > 0 && each > 0 &&
                       drawing->triangles_left + drawing->unflushed > 2 * drawing->flush_at;
        uint32_t taken = count;
        if (flushes)
            taken = (uint32_t)MIN(count, (drawing->flush_at - drawing->unflushed - 1) / each + 1);
        vertices_draw(model, part, first, taken);
        first += taken;
        count -= taken;
        drawing->triangles_left -= taken * each;
        drawing->unflushed += taken * each;
        if (flushes && drawing->unflushed >= drawing->flush_at) {
            fences_flush(&drawing->renderer->fences);
            drawing->flush_at = 2 * drawing->unflushed;
            drawing->unflushed = 0;
        }
    }
}

/* Unless it is drawn layer by layer, the far side of a blended surface goes first. */
static void draw_sides(struct drawing *drawing, const struct cached_model *model,
                       const struct draw_state *state, uint32_t first, uint32_t count)
{
    bool in_two = blends(drawing->desc, state) && drawing->desc->mode != SHADER_BACKDROP &&
                  drawing->desc->depth_test != DEPTH_SAME && state->material.double_sided &&
                  mode_has_faces(model->block.parts[state->part].mode) && state->style == STYLE_SOLID;
    if (in_two) {
        glEnable(GL_CULL_FACE);
        glCullFace(GL_FRONT);
        vertices_draw(model, &model->block.parts[state->part], first, count);
        glCullFace(GL_BACK);
    }
    draw_with_flushes(drawing, model, state, first, count);
}

/* It flushes as draw_with_flushes does, but never waits for more than a slice. */
static void draw_survivors(struct drawing *drawing, const struct draw *draw, uint32_t culled_row)
{
    struct renderer *renderer = drawing->renderer;
    struct survivors survivors = culling_survivors(&drawing->culling, culled_row);
    for (struct piece piece; survivors_next(&survivors, &piece);) {
        vertices_draw_triangles(&renderer->vertices, (const uint32_t *)piece.indices, piece.triangle_count,
                                draw->first_instance + piece.instance);
        drawing->triangles_left -= piece.triangle_count;
        drawing->unflushed += piece.triangle_count;
        if (drawing->unflushed >= drawing->flush_at && drawing->triangles_left > drawing->flush_at) {
            fences_flush(&renderer->fences);
            uint64_t slice = MAX(renderer->profile.slice_triangles, drawing->triangles_left / MAX_SLICES);
            drawing->flush_at = MIN(2 * drawing->unflushed, slice);
            drawing->unflushed = 0;
        }
    }
}

/* `culled_row` is the draw's row in the culling, or NO_INDEX. */
static bool draw_built_in(struct drawing *drawing, const struct draw *draw, const struct draw_state *state,
                          uint32_t culled_row, struct error *err)
{
    struct renderer *renderer = drawing->renderer;
    const struct geometry_desc *desc = drawing->desc;
    struct cached_model *model =
        state_is_quad(state) ? NULL : gpu_cache_use(&renderer->cache, state->block_id);
    struct variant variant =
        variant_for_state(drawing->list, desc->mode, desc->options, state, model ? &model->block : NULL);
    GLuint program = programs_get_surface(&renderer->programs, variant, err);
    if (!program)
        return false;
    glUseProgram(program);
    uniforms_use_material(&renderer->uniforms, draw->state);
    for (enum texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        const struct texture *texture = &state->material.textures[slot];
        if (texture->image != NO_INDEX) {
            glBindTextureUnit(slot, renderer_material_texture(renderer, state, slot));
            struct sampler sampler = drawing->viewport->is_supersampled
                                         ? sampler_for_supersampling(texture->sampler)
                                         : texture->sampler;
            glBindSampler(slot, samplers_get(&renderer->samplers, sampler, true));
        }
    }
    glEnable(GL_PROGRAM_POINT_SIZE);
    glLineWidth(1);
    set_state(desc, state, &variant);
    if (!model) {
        vertices_draw_quad(&renderer->vertices, draw->first_instance);
        return true;
    }
    vertices_bind(&renderer->vertices, model, state);
    if (culled_row != NO_INDEX && drawing->culling.visible)
        draw_survivors(drawing, draw, culled_row);
    else
        draw_sides(drawing, model, state, draw->first_instance, draw->instance_count);
    return true;
}

static bool draw_with_user_shader(struct drawing *drawing, const struct draw *draw,
                                  const struct draw_state *state, struct error *err)
{
    struct renderer *renderer = drawing->renderer;
    const struct draw_list *list = drawing->list;
    const char *source = draw_list_bytes(list, state->shader);
    const struct user_program *program =
        user_programs_get(&renderer->user_programs, source, drawing->desc->mode, err);
    if (!program)
        return false;
    glUseProgram(program->name);
    user_uniforms_bind_textures(program, list, state, &renderer->cache, &renderer->samplers);
    user_uniforms_set_state(program, list, state, drawing->uniforms, drawing->viewport);
    set_enabled(GL_PROGRAM_POINT_SIZE, strstr(source, "gl_PointSize"));
    glPointSize(state->point_size);
    glLineWidth(state->line_width);
    set_state(drawing->desc, state, &(struct variant){0});
    struct cached_model *model = gpu_cache_use(&renderer->cache, state->block_id);
    if (!vertices_bind_for_user(&renderer->vertices, model, state, program))
        return error_set(err, ERROR_BAD_SHADER,
                         "a shader reads none of its model's attributes: name them position, normal, uv or "
                         "color, or as the model's own");
    const struct draw_instance *instances = draw_list_section(list, SECTION_INSTANCES);
    for (uint32_t i = 0; i < draw->instance_count; i++) {
        user_uniforms_set_instance(program, list, state, &instances[draw->first_instance + i]);
        draw_sides(drawing, model, state, 0, 1);
    }
    return true;
}

static void upload_uniforms(const struct pass_context *context, struct frame_uniforms *frame)
{
    frame->size[0] = (float)context->framebuffer.viewport.width;
    frame->size[1] = (float)context->framebuffer.viewport.height;
    uniforms_set_frame(&context->renderer->uniforms, frame);
}

/* Whether each sample ends with the nearest surface, at the depth that its triangle gives it. */
static bool shows_nearest(const struct pass_context *context, const struct geometry_desc *desc)
{
    bool has_depth = false;
    for (enum target_id id = 0; id < TARGET_COUNT; id++)
        has_depth |=
            context->framebuffer.targets >> id & 1 && target_format_kind(TARGETS[id].format) == FORMAT_DEPTH;
    return has_depth && desc->depth_test <= DEPTH_NEARER && desc->faces == FACES_OF_MATERIAL &&
           desc->mode != SHADER_PEEL && desc->mode != SHADER_WINDING && !(desc->options & OPTION(OWN_DEPTH));
}

/* Returns the draw's row in the culling, or NO_INDEX if it is to be drawn whole. */
static uint32_t add_to_culling(struct drawing *drawing, const struct draw *draw,
                               const struct draw_state *state, const struct block *block)
{
    const struct geometry_desc *desc = drawing->desc;
    if (block->parts[state->part].mode != MODE_TRIANGLES || state->style != STYLE_SOLID ||
        state->shader.size || blends(desc, state))
        return NO_INDEX;
    struct variant variant = variant_for_state(drawing->list, desc->mode, desc->options, state, block);
    return culling_add(&drawing->culling, drawing->list, draw, block, culled_faces(desc, state),
                       !variant_has_holes(&variant));
}

static void cull(struct drawing *drawing)
{
    GLint scissor[4], samples;
    glGetIntegerv(GL_SCISSOR_BOX, scissor);
    glGetIntegerv(GL_SAMPLES, &samples);
    struct visibility_view view = {
        drawing->uniforms->projection,
        *drawing->viewport,
        {(uint32_t)scissor[0], (uint32_t)scissor[1], (uint32_t)scissor[2], (uint32_t)scissor[3]},
        samples > 1,
        drawing->desc->mode == SHADER_SHADOW ? SLOPE_OFFSET : 0,
    };
    drawing->triangles_left -= culling_run(&drawing->culling, &view);
}

static bool make_draws(struct drawing *drawing, bool culls, struct error *err)
{
    const struct geometry_desc *desc = drawing->desc;
    const struct draw_list *list = drawing->list;
    const struct draw *draws = (const struct draw *)draw_list_section(list, desc->section) + desc->only.first;
    const struct draw *end =
        draws + (desc->only.count ? desc->only.count : list->sections[desc->section].count);
    const struct draw_state *states = draw_list_section(list, SECTION_STATES);
    g_autofree uint32_t *culled_rows = g_new(uint32_t, end - draws);
    for (const struct draw *draw = draws; draw < end; draw++) {
        const struct draw_state *state = &states[draw->state];
        culled_rows[draw - draws] = NO_INDEX;
        if (state_is_quad(state) || (desc->includes && !desc->includes(state)))
            continue;
        const struct cached_model *model = gpu_cache_use(&drawing->renderer->cache, state->block_id);
        drawing->triangles_left += draw->instance_count * triangle_count(model, state);
        if (culls)
            culled_rows[draw - draws] = add_to_culling(drawing, draw, state, &model->block);
    }
    if (culls)
        cull(drawing);
    for (const struct draw *draw = draws; draw < end; draw++) {
        const struct draw_state *state = &states[draw->state];
        if (desc->includes && !desc->includes(state))
            continue;
        bool has_user_shader = state->shader.size && state->style != STYLE_EDGES;
        if (!(has_user_shader ? draw_with_user_shader(drawing, draw, state, err)
                              : draw_built_in(drawing, draw, state, culled_rows[draw - draws], err)))
            return false;
    }
    return true;
}

bool draw_geometry(struct pass_context *context, const struct geometry_desc *desc, struct error *err)
{
    static const GLenum DEPTH_FUNCTIONS[] = {GL_GEQUAL, GL_GREATER, GL_EQUAL, GL_LESS};
    struct frame_uniforms frame = context->uniforms;
    if (desc->projection)
        memcpy(frame.projection, desc->projection, sizeof frame.projection);
    upload_uniforms(context, &frame);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(DEPTH_FUNCTIONS[desc->depth_test]);
    GLuint query = 0;
    if (desc->samples) {
        glGenQueries(1, &query);
        glBeginQuery(GL_SAMPLES_PASSED, query);
    }
    struct drawing drawing = {context->renderer,
                              context->list,
                              desc,
                              &frame,
                              &context->framebuffer.viewport,
                              .flush_at = context->renderer->profile.first_flush_triangles};
    culling_init(&drawing.culling);
    bool drawn =
        make_draws(&drawing, context->renderer->profile.culls_triangles && shows_nearest(context, desc), err);
    culling_clear(&drawing.culling);
    if (desc->samples) {
        glEndQuery(GL_SAMPLES_PASSED);
        glGetQueryObjectui64v(query, GL_QUERY_RESULT, desc->samples);
        glDeleteQueries(1, &query);
    }
    return drawn;
}

bool draw_visible_geometry(struct pass_context *context, struct geometry_desc desc, struct error *err)
{
    uint64_t samples = 0;
    if (context->list->is_decorated && !context->shows_scene)
        desc.samples = &samples;
    bool drawn = draw_geometry(context, &desc, err);
    context->shows_scene |= samples > 0;
    return drawn;
}

bool draw_fullscreen(struct pass_context *context, const struct fullscreen_desc *desc, struct error *err)
{
    struct renderer *renderer = context->renderer;
    struct variant variant = variant_for_fullscreen(context->list, desc->mode, desc->options);
    GLuint program = programs_get_fullscreen(&renderer->programs, variant, desc->fragment, err);
    if (!program)
        return false;
    glUseProgram(program);
    upload_uniforms(context, &context->uniforms);
    set_state(&(struct geometry_desc){SHADER_FILTER}, &(struct draw_state){.material.double_sided = true},
              &variant);
    set_blend(desc->blend);
    glDisable(GL_DEPTH_TEST);
    vertices_draw_bare_triangle(&renderer->vertices);
    return true;
}
