#include "render/target.h"

#include "base/color.h"

#define SAMPLES 4
#define STRIP_ROWS 16 /* read back at a time, to be averaged while they are in the cache */
#define MAX_BACKDROP_SIDE 2048
#define MAX_KEPT 8
#define MAX_KEPT_SAMPLES 16000000u /* about 150 MB */

static GQueue targets; /* the latest first */

static uint64_t sample_count(const struct target *target)
{
    return (uint64_t)target->width * target->height * (target->kind == TARGET_COLOR ? 1 : SAMPLES);
}

static void destroy(struct target *target)
{
    glDeleteFramebuffers(1, &target->drawn);
    glDeleteFramebuffers(1, &target->resolved);
    glDeleteRenderbuffers(G_N_ELEMENTS(target->buffers), target->buffers);
    g_free(target);
}

static void make_room(uint64_t samples)
{
    for (const GList *each = targets.head; each; each = each->next)
        samples += sample_count(each->data);
    while (targets.length >= MAX_KEPT || (targets.length > 0 && samples > MAX_KEPT_SAMPLES)) {
        struct target *oldest = g_queue_pop_tail(&targets);
        samples -= sample_count(oldest);
        destroy(oldest);
    }
}

static void attach(const struct target *target, GLuint framebuffer, int index, GLenum attachment,
                   GLenum format)
{
    GLsizei samples = target->kind == TARGET_ANTIALIASED && framebuffer == target->drawn ? SAMPLES : 0;
    uint32_t scale = target_scale(target);
    glNamedRenderbufferStorageMultisample(target->buffers[index], samples, format,
                                          (GLsizei)(scale * target->width),
                                          (GLsizei)(scale * target->height));
    glNamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, target->buffers[index]);
}

static bool is_complete(GLuint framebuffer)
{
    return glCheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool allocate(struct target *target)
{
    glCreateRenderbuffers(G_N_ELEMENTS(target->buffers), target->buffers);
    glCreateFramebuffers(1, &target->drawn);
    attach(target, target->drawn, 0, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    attach(target, target->drawn, 1, GL_COLOR_ATTACHMENT0,
           target->kind == TARGET_DATA ? GL_RGBA32F : GL_RGBA8);
    if (target->kind == TARGET_DATA) { /* output 0 is left to a user's shader's colour */
        attach(target, target->drawn, 2, GL_COLOR_ATTACHMENT1, GL_R32UI);
        glNamedFramebufferDrawBuffers(target->drawn, 3,
                                      (GLenum[]){GL_NONE, GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    } else if (target->kind == TARGET_ANTIALIASED) {
        glCreateFramebuffers(1, &target->resolved);
        attach(target, target->resolved, 2, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    }
    return is_complete(target->drawn) && (!target->resolved || is_complete(target->resolved));
}

const struct target *target_for(uint32_t width, uint32_t height, enum target_kind kind, struct error *err)
{
    struct target wanted = {width, height, kind};
    for (GList *each = targets.head; each; each = each->next) {
        const struct target *kept = each->data;
        if (kept->width == width && kept->height == height && kept->kind == kind) {
            g_queue_unlink(&targets, each);
            g_queue_push_head_link(&targets, each);
            return kept;
        }
    }
    make_room(sample_count(&wanted));
    struct target *target = g_memdup2(&wanted, sizeof wanted);
    if (!allocate(target)) {
        destroy(target);
        glGetError();
        error_format(err, ERROR_LIMIT, "a %ux%u frame needs more than the renderer's memory limit", width,
                     height);
        return NULL;
    }
    g_queue_push_head(&targets, target);
    return target;
}

static void read_rect(GLuint framebuffer, GLenum attachment, struct pixel_rect rect, GLenum format,
                      GLenum type, void *pixels)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadBuffer(attachment);
    glReadPixels((GLint)rect.x, (GLint)rect.y, (GLsizei)rect.width, (GLsizei)rect.height, format, type,
                 pixels);
}

static void average_rows(uint32_t *restrict out, const uint32_t *restrict upper,
                         const uint32_t *restrict lower, size_t count)
{
    for (size_t x = 0; x < count; x++)
        out[x] = average_pixels(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
}

static void read_halved(const struct target *target, struct pixel_rect rect, uint32_t *pixels)
{
    size_t fine_width = (size_t)2 * rect.width;
    g_autofree uint32_t *strip = g_new(uint32_t, fine_width * 2 * STRIP_ROWS);
    for (uint32_t top = 0; top < rect.height; top += STRIP_ROWS) {
        struct pixel_rect rows = {rect.x, rect.y + top, rect.width, MIN(STRIP_ROWS, rect.height - top)};
        read_rect(target->drawn, GL_COLOR_ATTACHMENT0, target_scale_rect(target, rows), GL_RGBA,
                  GL_UNSIGNED_BYTE, strip);
        for (size_t y = 0; y < rows.height; y++)
            average_rows(pixels + (top + y) * rect.width, strip + 2 * y * fine_width,
                         strip + (2 * y + 1) * fine_width, rect.width);
    }
}

void target_read_color(const struct target *target, struct pixel_rect rect, void *pixels)
{
    if (target->kind == TARGET_SUPERSAMPLED) {
        read_halved(target, rect, pixels);
        return;
    }
    GLint left = (GLint)rect.x, top = (GLint)rect.y;
    GLint right = left + (GLint)rect.width, bottom = top + (GLint)rect.height;
    if (target->resolved)
        glBlitNamedFramebuffer(target->drawn, target->resolved, left, top, right, bottom, left, top, right,
                               bottom, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    read_rect(target->resolved ? target->resolved : target->drawn, GL_COLOR_ATTACHMENT0, rect, GL_RGBA,
              GL_UNSIGNED_BYTE, pixels);
}

void target_read_data(const struct target *target, struct pixel_rect rect, float (*surfaces)[4],
                      uint32_t *ids)
{
    read_rect(target->drawn, GL_COLOR_ATTACHMENT0, rect, GL_RGBA, GL_FLOAT, surfaces);
    read_rect(target->drawn, GL_COLOR_ATTACHMENT1, rect, GL_RED_INTEGER, GL_UNSIGNED_INT, ids);
}

static struct {
    GLuint texture, framebuffer;
    uint32_t layers;
} shadows;

GLuint shadow_framebuffer(uint32_t layer, uint32_t layer_count)
{
    if (!shadows.framebuffer) {
        glCreateFramebuffers(1, &shadows.framebuffer);
        glNamedFramebufferDrawBuffer(shadows.framebuffer, GL_NONE);
    }
    if (shadows.layers < layer_count) {
        shadows.layers = layer_count;
        glDeleteTextures(1, &shadows.texture);
        glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &shadows.texture);
        glTextureStorage3D(shadows.texture, 1, GL_DEPTH_COMPONENT32F, SHADOW_MAP_SIDE, SHADOW_MAP_SIDE,
                           (GLsizei)layer_count);
        glTextureParameteri(shadows.texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTextureParameteri(shadows.texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTextureParameteri(shadows.texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glTextureParameteri(shadows.texture, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glTextureParameteri(shadows.texture, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    }
    glNamedFramebufferTextureLayer(shadows.framebuffer, GL_DEPTH_ATTACHMENT, shadows.texture, 0,
                                   (GLint)layer);
    return shadows.framebuffer;
}

GLuint shadow_texture(void)
{
    return shadows.texture;
}

const struct backdrop *backdrop_for(uint32_t width, uint32_t height)
{
    static struct backdrop backdrop;
    uint32_t shrink = (MAX(width, height) - 1) / MAX_BACKDROP_SIDE + 1;
    width = (width + shrink - 1) / shrink;
    height = (height + shrink - 1) / shrink;
    if (backdrop.width == width && backdrop.height == height)
        return &backdrop;
    glDeleteFramebuffers(1, &backdrop.framebuffer);
    glDeleteTextures(1, &backdrop.texture);
    glDeleteRenderbuffers(1, &backdrop.depth);
    backdrop = (struct backdrop){width, height};
    glCreateTextures(GL_TEXTURE_2D, 1, &backdrop.texture);
    glTextureStorage2D(backdrop.texture, (GLsizei)mip_level_count(width, height), GL_RGBA16F, (GLsizei)width,
                       (GLsizei)height);
    glTextureParameteri(backdrop.texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTextureParameteri(backdrop.texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(backdrop.texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glCreateRenderbuffers(1, &backdrop.depth);
    glNamedRenderbufferStorage(backdrop.depth, GL_DEPTH_COMPONENT32F, (GLsizei)width, (GLsizei)height);
    glCreateFramebuffers(1, &backdrop.framebuffer);
    glNamedFramebufferTexture(backdrop.framebuffer, GL_COLOR_ATTACHMENT0, backdrop.texture, 0);
    glNamedFramebufferRenderbuffer(backdrop.framebuffer, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                   backdrop.depth);
    return &backdrop;
}
