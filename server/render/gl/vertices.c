#include "render/gl/vertices.h"

#define MAX_LOCATIONS 16 /* GL promises no more */
#define INSTANCE_BINDING (MAX_LOCATIONS - 1)

static void describe_instance_member(GLuint location, int width, size_t offset)
{
    glEnableVertexAttribArray(location);
    if (width == 1)
        glVertexAttribIFormat(location, width, GL_UNSIGNED_INT, (GLuint)offset);
    else
        glVertexAttribFormat(location, width, GL_FLOAT, GL_FALSE, (GLuint)offset);
    glVertexAttribBinding(location, INSTANCE_BINDING);
}

void vertices_init(struct vertices *vertices)
{
    glCreateBuffers(1, &vertices->instance_buffer);
    glCreateBuffers(1, &vertices->deformed_buffer);
    glCreateBuffers(1, &vertices->index_buffer);
    glNamedBufferData(vertices->index_buffer, sizeof(uint32_t[MAX_LISTED_TRIANGLES][3]), NULL,
                      GL_STREAM_DRAW);
    glCreateVertexArrays(1, &vertices->user_array);
    glCreateVertexArrays(1, &vertices->built_in_array);
    glBindVertexArray(vertices->built_in_array);
    GLuint location = SHADED_ATTRIBUTES;
    for (size_t i = 0; i < 3; i++)
        describe_instance_member(location++, 4,
                                 offsetof(struct draw_instance, to_view) + i * sizeof(float[4]));
    for (size_t i = 0; i < 3; i++)
        describe_instance_member(location++, 3,
                                 offsetof(struct draw_instance, normal_matrix) + i * sizeof(float[3]));
    describe_instance_member(location++, 4, offsetof(struct draw_instance, color));
    describe_instance_member(location, 1, offsetof(struct draw_instance, id));
    glVertexBindingDivisor(INSTANCE_BINDING, 1);
    glBindVertexBuffer(INSTANCE_BINDING, vertices->instance_buffer, 0, sizeof(struct draw_instance));
}

void vertices_clear(struct vertices *vertices)
{
    glDeleteVertexArrays(1, &vertices->built_in_array);
    glDeleteVertexArrays(1, &vertices->user_array);
    glDeleteBuffers(1, &vertices->instance_buffer);
    glDeleteBuffers(1, &vertices->deformed_buffer);
    glDeleteBuffers(1, &vertices->index_buffer);
}

size_t vertices_upload(const struct vertices *vertices, const struct draw_list *list)
{
    size_t instance_bytes = list->sections[SECTION_INSTANCES].count * sizeof(struct draw_instance);
    size_t deformed_bytes = list->sections[SECTION_BYTES].count;
    glNamedBufferData(vertices->instance_buffer, (GLsizeiptr)instance_bytes,
                      draw_list_section(list, SECTION_INSTANCES), GL_STREAM_DRAW);
    glNamedBufferData(vertices->deformed_buffer, (GLsizeiptr)deformed_bytes,
                      draw_list_section(list, SECTION_BYTES), GL_STREAM_DRAW);
    return instance_bytes + deformed_bytes;
}

static const struct block_mesh *mesh_of(const struct cached_model *model, const struct draw_state *state)
{
    return &model->block.meshes[model->block.parts[state->part].mesh];
}

static void bind_attribute(const struct vertices *vertices, GLuint location, enum attribute attribute,
                           struct cached_model *model, const struct draw_state *state)
{
    const struct block_mesh *mesh = mesh_of(model, state);
    if (attribute == ATTRIBUTE_COUNT || !mesh->attributes[attribute]) {
        float rest = attribute == ATTRIBUTE_COLOR ? 1 : 0;
        glDisableVertexAttribArray(location);
        glVertexAttrib4f(location, rest, rest, rest, 1);
        return;
    }
    bool deformed = state->deformed.size && attribute < MOVING_ATTRIBUTES;
    GLuint buffer =
        deformed ? vertices->deformed_buffer : cached_mesh(model, model->block.parts[state->part].mesh);
    size_t offset = deformed ? state->deformed.offset + mesh_packed_offset(mesh, attribute)
                             : cached_mesh_offset(model, mesh, attribute);
    glEnableVertexAttribArray(location);
    glVertexAttribFormat(location, ATTRIBUTE_WIDTHS[attribute], GL_FLOAT, GL_FALSE, 0);
    glBindVertexBuffer(location, buffer, (GLintptr)offset,
                       ATTRIBUTE_WIDTHS[attribute] * (GLsizei)sizeof(float));
}

/* Returns ATTRIBUTE_COUNT if the mesh has no attribute of that name. */
static enum attribute attribute_named(const char *name, const struct block *block,
                                      const struct block_mesh *mesh)
{
    static const char *const NAMES[SHADED_ATTRIBUTES] = {"position", "normal", "tangent",
                                                         "uv",       "uv1",    "color"};
    for (int i = 0; i < MAX_CUSTOM_ATTRIBUTES; i++)
        if (g_str_equal(name, block->names + mesh->custom_names[i]))
            return ATTRIBUTE_CUSTOM + i;
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++)
        if (g_str_equal(name, NAMES[attribute]))
            return attribute;
    return ATTRIBUTE_COUNT;
}

static void start_user_array(const struct vertices *vertices)
{
    glBindVertexArray(vertices->user_array);
    for (GLuint location = 0; location < MAX_LOCATIONS; location++)
        glDisableVertexAttribArray(location);
}

static void bind_indices(struct cached_model *model, const struct draw_state *state)
{
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, cached_mesh(model, model->block.parts[state->part].mesh));
}

void vertices_bind(const struct vertices *vertices, struct cached_model *model,
                   const struct draw_state *state)
{
    glBindVertexArray(vertices->built_in_array);
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++) {
        bool is_uv = attribute == ATTRIBUTE_UV0 || attribute == ATTRIBUTE_UV1;
        bind_attribute(vertices, attribute,
                       is_uv ? material_uv_attribute(&state->material, attribute - ATTRIBUTE_UV0) : attribute,
                       model, state);
    }
    bind_indices(model, state);
}

bool vertices_bind_for_user(const struct vertices *vertices, struct cached_model *model,
                            const struct draw_state *state, const struct user_program *program)
{
    start_user_array(vertices);
    bool fed = program->attributes->len == 0;
    for (guint i = 0; i < program->attributes->len; i++) {
        const struct user_input *input = &g_array_index(program->attributes, struct user_input, i);
        enum attribute attribute = attribute_named(input->name, &model->block, mesh_of(model, state));
        bind_attribute(vertices, (GLuint)input->location, attribute, model, state);
        fed |= attribute != ATTRIBUTE_COUNT;
    }
    bind_indices(model, state);
    return fed;
}

void vertices_draw(const struct cached_model *model, const struct block_part *part, uint32_t first_instance,
                   uint32_t instance_count)
{
    const struct block_mesh *mesh = &model->block.meshes[part->mesh];
    GLenum mode = part->mode; /* glTF's numbers are GL's */
    size_t first_index = cached_mesh_offset(model, mesh, ATTRIBUTE_COUNT) + sizeof(uint32_t) * part->first;
    if (mesh->indices)
        glDrawElementsInstancedBaseInstance(mode, (GLsizei)part->count, GL_UNSIGNED_INT,
                                            GSIZE_TO_POINTER(first_index), (GLsizei)instance_count,
                                            first_instance);
    else
        glDrawArraysInstancedBaseInstance(mode, (GLint)part->first, (GLsizei)part->count,
                                          (GLsizei)instance_count, first_instance);
}

void vertices_draw_triangles(const struct vertices *vertices, const uint32_t *indices, uint32_t count,
                             uint32_t instance)
{
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, vertices->index_buffer);
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, (GLsizeiptr)(count * sizeof(uint32_t[3])), indices);
    glDrawElementsInstancedBaseInstance(GL_TRIANGLES, 3 * (GLsizei)count, GL_UNSIGNED_INT, NULL, 1, instance);
}

void vertices_draw_quad(const struct vertices *vertices, uint32_t instance)
{
    glBindVertexArray(vertices->built_in_array);
    for (GLuint location = 0; location < SHADED_ATTRIBUTES; location++)
        glDisableVertexAttribArray(location);
    glDrawArraysInstancedBaseInstance(GL_TRIANGLE_STRIP, 0, 4, 1, instance);
}

void vertices_draw_bare_triangle(const struct vertices *vertices)
{
    start_user_array(vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
