#include "render/residents.h"

#include "scene/draw_list.h"

static GHashTable *residents; /* by block id */
static size_t uploaded_bytes, budget_bytes;
static uint64_t frame_number;

static void drop_copies(struct resident *resident)
{
    for (uint32_t i = 0; i < resident->block.counts[TABLE_MESHES]; i++) {
        glDeleteVertexArrays(1, &resident->meshes[i].vertex_array);
        glDeleteBuffers(1, &resident->meshes[i].buffer);
        resident->meshes[i] = (struct resident_mesh){0};
    }
    for (uint32_t i = 0; i < resident->block.counts[TABLE_IMAGES]; i++) {
        glDeleteTextures(1, &resident->textures[i]);
        resident->textures[i] = 0;
    }
    uploaded_bytes -= resident->uploaded_bytes;
    resident->uploaded_bytes = 0;
}

static void free_resident(void *data)
{
    struct resident *resident = data;
    drop_copies(resident);
    blob_unref(resident->blob);
    g_free(resident->meshes);
    g_free(resident->textures);
    g_free(resident);
}

void residents_init(size_t budget)
{
    residents = g_hash_table_new_full(NULL, NULL, NULL, free_resident);
    budget_bytes = budget;
}

void residents_hold(uint64_t block_id, struct blob *blob)
{
    struct resident resident = {blob, block_view(blob->data)};
    resident.meshes = g_new0(struct resident_mesh, resident.block.counts[TABLE_MESHES]);
    resident.textures = g_new0(GLuint, resident.block.counts[TABLE_IMAGES]);
    g_hash_table_insert(residents, GSIZE_TO_POINTER(block_id), g_memdup2(&resident, sizeof resident));
}

void residents_forget(uint64_t block_id)
{
    g_hash_table_remove(residents, GSIZE_TO_POINTER(block_id));
}

struct resident *residents_use(uint64_t block_id)
{
    struct resident *resident = g_hash_table_lookup(residents, GSIZE_TO_POINTER(block_id));
    if (resident)
        resident->last_frame = frame_number;
    return resident;
}

static void count_upload(struct resident *resident, size_t bytes)
{
    resident->uploaded_bytes += bytes;
    uploaded_bytes += bytes;
}

static void describe_attribute(GLuint vertex_array, GLuint location, GLuint binding, int width, size_t offset)
{
    glEnableVertexArrayAttrib(vertex_array, location);
    glVertexArrayAttribFormat(vertex_array, location, width, GL_FLOAT, GL_FALSE, (GLuint)offset);
    glVertexArrayAttribBinding(vertex_array, location, binding);
}

static void describe_instances(GLuint vertex_array)
{
    GLuint location = SHADED_ATTRIBUTES;
    for (size_t i = 0; i < 3; i++)
        describe_attribute(vertex_array, location++, INSTANCE_BINDING, 4,
                           offsetof(struct draw_instance, to_view) + i * sizeof(float[4]));
    for (size_t i = 0; i < 3; i++)
        describe_attribute(vertex_array, location++, INSTANCE_BINDING, 3,
                           offsetof(struct draw_instance, normal_matrix) + i * sizeof(float[3]));
    describe_attribute(vertex_array, location, INSTANCE_BINDING, 4, offsetof(struct draw_instance, color));
    glVertexArrayBindingDivisor(vertex_array, INSTANCE_BINDING, 1);
}

static size_t attribute_bytes(const struct block_mesh *mesh, enum attribute attribute)
{
    return mesh->attributes[attribute] ? sizeof(float) * ATTRIBUTE_WIDTHS[attribute] * mesh->vertex_count : 0;
}

const struct resident_mesh *resident_mesh(struct resident *resident, uint32_t index)
{
    struct resident_mesh *copy = &resident->meshes[index];
    if (copy->buffer)
        return copy;
    const struct block_mesh *mesh = &resident->block.meshes[index];
    size_t index_bytes = mesh->indices ? sizeof(uint32_t) * mesh->index_count : 0;
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++)
        copy->indices += attribute_bytes(mesh, attribute);
    glCreateBuffers(1, &copy->buffer);
    glNamedBufferData(copy->buffer, (GLsizeiptr)(copy->indices + index_bytes), NULL, GL_STATIC_DRAW);
    count_upload(resident, copy->indices + index_bytes);

    glCreateVertexArrays(1, &copy->vertex_array);
    GLintptr offset = 0;
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++) {
        GLsizeiptr size = (GLsizeiptr)attribute_bytes(mesh, attribute);
        if (size == 0)
            continue;
        int width = ATTRIBUTE_WIDTHS[attribute];
        glNamedBufferSubData(copy->buffer, offset, size, block_attribute(&resident->block, mesh, attribute));
        glVertexArrayVertexBuffer(copy->vertex_array, attribute, copy->buffer, offset,
                                  width * (int)sizeof(float));
        describe_attribute(copy->vertex_array, attribute, attribute, width, 0);
        offset += size;
    }
    if (index_bytes) {
        glNamedBufferSubData(copy->buffer, offset, (GLsizeiptr)index_bytes,
                             block_indices(&resident->block, mesh));
        glVertexArrayElementBuffer(copy->vertex_array, copy->buffer);
    }
    describe_instances(copy->vertex_array);
    return copy;
}

GLuint resident_texture(struct resident *resident, uint32_t index)
{
    GLuint *texture = &resident->textures[index];
    if (*texture)
        return *texture;
    const struct block_image *image = &resident->block.images[index];
    const uint8_t *pixels = resident->block.data + image->pixels;
    GLsizei levels = (GLsizei)mip_level_count(image->width, image->height);
    glCreateTextures(GL_TEXTURE_2D, 1, texture);
    glTextureStorage2D(*texture, levels, image->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, (GLsizei)image->width,
                       (GLsizei)image->height);
    for (GLint level = 0; level < levels; level++) {
        GLsizei width = (GLsizei)mip_side(image->width, level),
                height = (GLsizei)mip_side(image->height, level);
        glTextureSubImage2D(*texture, level, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        pixels += (size_t)4 * width * height;
    }
    count_upload(resident, mip_chain_bytes(image->width, image->height));
    return *texture;
}

static int compare_ages(const void *a, const void *b)
{
    uint64_t left = ((const struct resident *)a)->last_frame,
             right = ((const struct resident *)b)->last_frame;
    return (left > right) - (left < right);
}

void residents_end_frame(void)
{
    if (uploaded_bytes > budget_bytes) {
        g_autoptr(GList) by_age = g_list_sort(g_hash_table_get_values(residents), compare_ages);
        for (GList *each = by_age; each && uploaded_bytes > budget_bytes; each = each->next)
            if (((struct resident *)each->data)->last_frame < frame_number)
                drop_copies(each->data);
    }
    frame_number++;
}

void residents_drop_all_copies(void)
{
    g_autoptr(GList) all = g_hash_table_get_values(residents);
    for (GList *each = all; each; each = each->next)
        drop_copies(each->data);
}
