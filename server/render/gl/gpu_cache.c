#include "render/gl/gpu_cache.h"

#include <string.h>

static void drop_copies(struct cached_model *model)
{
    uint32_t meshes = model->block.counts[TABLE_MESHES], images = model->block.counts[TABLE_IMAGES];
    glDeleteBuffers((GLsizei)meshes, model->meshes);
    glDeleteTextures((GLsizei)images, model->textures);
    glDeleteBuffers(1, &model->pinned);
    model->pinned = 0;
    memset(model->meshes, 0, meshes * sizeof(GLuint));
    memset(model->textures, 0, images * sizeof(GLuint));
    model->cache->uploaded_bytes -= model->uploaded_bytes;
    model->uploaded_bytes = 0;
}

static void free_model(void *data)
{
    struct cached_model *model = data;
    drop_copies(model);
    blob_unref(model->blob);
    g_free(model->meshes);
    g_free(model->textures);
    g_free(model);
}

void gpu_cache_init(struct gpu_cache *cache, size_t budget, bool pins_blocks)
{
    *cache = (struct gpu_cache){g_hash_table_new_full(NULL, NULL, NULL, free_model), .budget_bytes = budget,
                                .pins_blocks = pins_blocks};
}

void gpu_cache_clear(struct gpu_cache *cache)
{
    g_clear_pointer(&cache->models, g_hash_table_unref);
}

void gpu_cache_hold(struct gpu_cache *cache, uint64_t block_id, struct blob *blob)
{
    struct cached_model model = {cache, blob, block_open(blob->data)};
    model.meshes = g_new0(GLuint, model.block.counts[TABLE_MESHES] + 1);
    model.textures = g_new0(GLuint, model.block.counts[TABLE_IMAGES] + 1);
    g_hash_table_insert(cache->models, GSIZE_TO_POINTER(block_id), g_memdup2(&model, sizeof model));
}

void gpu_cache_forget(struct gpu_cache *cache, uint64_t block_id)
{
    g_hash_table_remove(cache->models, GSIZE_TO_POINTER(block_id));
}

struct cached_model *gpu_cache_use(struct gpu_cache *cache, uint64_t block_id)
{
    struct cached_model *model = g_hash_table_lookup(cache->models, GSIZE_TO_POINTER(block_id));
    model->last_frame = cache->frame_number;
    return model;
}

static void count_upload(struct cached_model *model, size_t bytes)
{
    model->uploaded_bytes += bytes;
    model->cache->uploaded_bytes += bytes;
}

static size_t attribute_bytes(const struct block_mesh *mesh, enum attribute attribute)
{
    bool drawn =
        mesh->attributes[attribute] && attribute != ATTRIBUTE_JOINTS && attribute != ATTRIBUTE_WEIGHTS;
    return drawn ? sizeof(float) * ATTRIBUTE_WIDTHS[attribute] * mesh->vertex_count : 0;
}

size_t mesh_packed_offset(const struct block_mesh *mesh, enum attribute attribute)
{
    size_t offset = 0;
    for (enum attribute earlier = 0; earlier < attribute; earlier++)
        offset += attribute_bytes(mesh, earlier);
    return offset;
}

/* Drivers keep the offsets into a buffer in 32 bits, with a sign. */
static bool is_pinned(const struct cached_model *model)
{
    return model->cache->pins_blocks && model->blob->size <= INT32_MAX;
}

size_t cached_mesh_offset(const struct cached_model *model, const struct block_mesh *mesh,
                          enum attribute attribute)
{
    if (!is_pinned(model))
        return mesh_packed_offset(mesh, attribute);
    return attribute == ATTRIBUTE_COUNT ? mesh->indices : mesh->attributes[attribute];
}

static GLuint pinned_block(struct cached_model *model)
{
    if (!model->pinned) {
        glGenBuffers(1, &model->pinned);
        glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, model->pinned);
        glBufferData(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, (GLsizeiptr)model->blob->size, model->blob->data,
                     GL_STATIC_DRAW);
        glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, 0);
    }
    return model->pinned;
}

GLuint cached_mesh(struct cached_model *model, uint32_t index)
{
    if (is_pinned(model))
        return pinned_block(model);
    GLuint *buffer = &model->meshes[index];
    if (*buffer)
        return *buffer;
    const struct block_mesh *mesh = &model->block.meshes[index];
    size_t vertex_bytes = mesh_packed_offset(mesh, ATTRIBUTE_COUNT);
    size_t index_bytes = mesh->indices ? sizeof(uint32_t) * mesh->index_count : 0;
    glCreateBuffers(1, buffer);
    glNamedBufferData(*buffer, (GLsizeiptr)(vertex_bytes + index_bytes), NULL, GL_STATIC_DRAW);
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        glNamedBufferSubData(*buffer, (GLintptr)mesh_packed_offset(mesh, attribute),
                             (GLsizeiptr)attribute_bytes(mesh, attribute),
                             block_attribute(&model->block, mesh, attribute));
    glNamedBufferSubData(*buffer, (GLintptr)vertex_bytes, (GLsizeiptr)index_bytes,
                         block_indices(&model->block, mesh));
    count_upload(model, vertex_bytes + index_bytes);
    return *buffer;
}

static void upload_levels(struct cached_model *model, uint32_t index, GLuint texture, GLint face)
{
    const struct block_image *image = &model->block.images[index];
    const uint8_t *pixels = model->block.data + image->pixels;
    bool packed = image->encoding == ENCODING_RGB9_E5;
    GLenum format = packed ? GL_RGB : GL_RGBA, type = packed ? GL_UNSIGNED_INT_5_9_9_9_REV : GL_UNSIGNED_BYTE;
    for (GLint level = 0; level < (GLint)mip_level_count(image->width, image->height); level++) {
        GLsizei width = (GLsizei)mip_side(image->width, level);
        GLsizei height = (GLsizei)mip_side(image->height, level);
        if (face < 0)
            glTextureSubImage2D(texture, level, 0, 0, width, height, format, type, pixels);
        else
            glTextureSubImage3D(texture, level, 0, 0, face, width, height, 1, format, type, pixels);
        pixels += (size_t)4 * width * height;
    }
    count_upload(model, mip_chain_bytes(image->width, image->height));
}

static GLuint texture_of_kind(struct cached_model *model, uint32_t index, GLenum kind)
{
    static const GLenum FORMATS[ENCODING_COUNT] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGB9_E5};
    GLuint *texture = &model->textures[index];
    if (*texture)
        return *texture;
    const struct block_image *image = &model->block.images[index];
    glCreateTextures(kind, 1, texture);
    glTextureStorage2D(*texture, (GLsizei)mip_level_count(image->width, image->height),
                       FORMATS[image->encoding], (GLsizei)image->width, (GLsizei)image->height);
    glTextureParameteri(*texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (kind == GL_TEXTURE_2D)
        upload_levels(model, index, *texture, -1);
    for (GLint face = 0; kind == GL_TEXTURE_CUBE_MAP && face < 6; face++)
        upload_levels(model, index + (uint32_t)face, *texture, face);
    return *texture;
}

GLuint cached_texture(struct cached_model *model, uint32_t index)
{
    return texture_of_kind(model, index, GL_TEXTURE_2D);
}

GLuint cached_cube(struct cached_model *model, uint32_t first_face)
{
    return texture_of_kind(model, first_face, GL_TEXTURE_CUBE_MAP);
}

static int compare_ages(const void *a, const void *b)
{
    uint64_t left = ((const struct cached_model *)a)->last_frame;
    uint64_t right = ((const struct cached_model *)b)->last_frame;
    return (left > right) - (left < right);
}

void gpu_cache_end_frame(struct gpu_cache *cache)
{
    if (cache->uploaded_bytes > cache->budget_bytes) {
        g_autoptr(GList) by_age = g_list_sort(g_hash_table_get_values(cache->models), compare_ages);
        for (GList *each = by_age; each && cache->uploaded_bytes > cache->budget_bytes; each = each->next)
            if (((struct cached_model *)each->data)->last_frame < cache->frame_number)
                drop_copies(each->data);
    }
    cache->frame_number++;
}

void gpu_cache_drop_all_copies(struct gpu_cache *cache)
{
    g_autoptr(GList) all = g_hash_table_get_values(cache->models);
    for (GList *each = all; each; each = each->next)
        drop_copies(each->data);
}
