#include "render/gl/target_pool.h"

#include "model/block.h"

#define MAX_TARGETS 48

/* The formats that end in F hold linear floats, which are not clamped. */
static const struct format {
    GLenum name;
    enum format_kind kind;
    unsigned bytes;
} FORMATS[] = {
    {GL_R8, FORMAT_COLOR, 1},      {GL_RGBA8, FORMAT_COLOR, 4},
    {GL_R16F, FORMAT_COLOR, 2},    {GL_RGBA16F, FORMAT_COLOR, 8},
    {GL_R32F, FORMAT_COLOR, 4},    {GL_RGBA32F, FORMAT_COLOR, 16},
    {GL_R32UI, FORMAT_INTEGER, 4}, {GL_DEPTH_COMPONENT32F, FORMAT_DEPTH, 4},
};

static const struct format *find_format(GLenum name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (FORMATS[i].name == name)
            return &FORMATS[i];
    g_error("the target format %#x is not listed in FORMATS", name);
}

enum format_kind target_format_kind(GLenum format)
{
    return find_format(format)->kind;
}

static uint64_t bytes_of(const struct target_desc *desc)
{
    uint64_t bytes = (uint64_t)desc->width * desc->height * MAX(desc->samples, 1) * MAX(desc->layers, 1) *
                     find_format(desc->format)->bytes;
    return desc->mipmapped ? bytes + bytes / 3 : bytes;
}

static void delete_target(struct target_pool *pool, GList *link)
{
    struct target *target = link->data;
    pool->bytes -= bytes_of(&target->desc);
    glDeleteTextures(1, &target->texture);
    g_free(target);
    g_queue_delete_link(&pool->targets, link);
}

void target_pool_clear(struct target_pool *pool)
{
    while (pool->targets.head)
        delete_target(pool, pool->targets.head);
}

static void make_room(struct target_pool *pool, uint64_t bytes)
{
    for (GList *link = pool->targets.tail, *newer; link; link = newer) {
        const struct target *target = link->data;
        newer = link->prev;
        bool is_old = target->last_frame < pool->frame_number;
        bool is_full = pool->bytes + bytes > (is_old ? pool->old_budget : pool->current_budget) ||
                       (is_old && pool->targets.length >= MAX_TARGETS);
        if (is_full && !target->in_use)
            delete_target(pool, link);
    }
}

static void set_sampling(GLuint texture, const struct target_desc *desc)
{
    enum format_kind kind = target_format_kind(desc->format);
    GLint filter = kind == FORMAT_INTEGER ? GL_NEAREST : GL_LINEAR;
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, desc->mipmapped ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (desc->compared) {
        glTextureParameteri(texture, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glTextureParameteri(texture, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    }
}

/* Returns 0 if the driver cannot give it storage. */
static GLuint create_texture(const struct target_desc *desc)
{
    GLsizei width = (GLsizei)desc->width, height = (GLsizei)desc->height;
    GLsizei levels = desc->mipmapped ? (GLsizei)mip_level_count(desc->width, desc->height) : 1;
    GLuint texture;
    if (desc->samples) {
        glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &texture);
        glTextureStorage2DMultisample(texture, (GLsizei)desc->samples, desc->format, width, height, GL_TRUE);
    } else if (desc->layers) {
        glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
        glTextureStorage3D(texture, levels, desc->format, width, height, (GLsizei)desc->layers);
    } else {
        glCreateTextures(GL_TEXTURE_2D, 1, &texture);
        glTextureStorage2D(texture, levels, desc->format, width, height);
    }
    /* Mesa reports no error when a multisampled texture gets no memory, but leaves its size at zero. */
    GLint allocated_width = 0;
    glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &allocated_width);
    if (allocated_width != width) {
        glDeleteTextures(1, &texture);
        return 0;
    }
    if (!desc->samples)
        set_sampling(texture, desc);
    return texture;
}

static bool can_serve(const struct target_desc *kept, const struct target_desc *wanted)
{
    return kept->format == wanted->format && kept->width == wanted->width && kept->height == wanted->height &&
           kept->samples == wanted->samples && kept->mipmapped == wanted->mipmapped &&
           kept->compared == wanted->compared &&
           (wanted->layers ? kept->layers >= wanted->layers : kept->layers == 0);
}

static struct target *take_idle(struct target_pool *pool, const struct target_desc *desc)
{
    for (GList *link = pool->targets.head; link; link = link->next) {
        struct target *target = link->data;
        if (!target->in_use && can_serve(&target->desc, desc)) {
            g_queue_delete_link(&pool->targets, link);
            return target;
        }
    }
    return NULL;
}

struct target *target_pool_acquire(struct target_pool *pool, const struct target_desc *desc,
                                   struct error *err)
{
    struct target *target = take_idle(pool, desc);
    if (!target) {
        make_room(pool, bytes_of(desc));
        GLuint texture = create_texture(desc);
        if (!texture) {
            error_format(err, ERROR_LIMIT,
                         "a %ux%u render target needs more than the renderer's memory limit", desc->width,
                         desc->height);
            return NULL;
        }
        target = g_new(struct target, 1);
        *target = (struct target){*desc, texture, .last_frame = pool->frame_number};
        pool->bytes += bytes_of(desc);
    }
    target->in_use = true;
    if (target->last_frame < pool->frame_number)
        target->is_regular = target->last_frame + 1 == pool->frame_number;
    target->last_frame = pool->frame_number;
    target->last_clear = (struct clear){0};
    g_queue_push_head(&pool->targets, target);
    return target;
}

void target_release(struct target *target)
{
    target->in_use = false;
    target->held = (struct clear){0};
}

void target_pool_end_frame(struct target_pool *pool)
{
    make_room(pool, 0);
    pool->frame_number++;
}
