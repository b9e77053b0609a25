#include "render/target.h"

#define SAMPLES 4
#define MAX_KEPT 8
#define MAX_KEPT_SAMPLES 16000000u /* about 150 MB */

static GQueue targets; /* the latest first */

static uint64_t sample_count(const struct target *target)
{
    return (uint64_t)target->width * target->height * MAX(target->samples, 1);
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

static void attach(const struct target *target, GLuint framebuffer, GLuint buffer, uint32_t samples,
                   GLenum format)
{
    glNamedRenderbufferStorageMultisample(buffer, (GLsizei)samples, format, (GLsizei)target->width,
                                          (GLsizei)target->height);
    glNamedFramebufferRenderbuffer(framebuffer,
                                   format == GL_RGBA8 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_ATTACHMENT,
                                   GL_RENDERBUFFER, buffer);
}

static bool is_complete(GLuint framebuffer)
{
    return glCheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool allocate(struct target *target)
{
    glCreateRenderbuffers(G_N_ELEMENTS(target->buffers), target->buffers);
    glCreateFramebuffers(1, &target->drawn);
    attach(target, target->drawn, target->buffers[0], target->samples, GL_RGBA8);
    attach(target, target->drawn, target->buffers[1], target->samples, GL_DEPTH_COMPONENT32F);
    if (target->samples) {
        glCreateFramebuffers(1, &target->resolved);
        attach(target, target->resolved, target->buffers[2], 0, GL_RGBA8);
    }
    return is_complete(target->drawn) && (!target->samples || is_complete(target->resolved));
}

const struct target *target_for(uint32_t width, uint32_t height, bool antialias, struct error *err)
{
    struct target wanted = {width, height, antialias ? SAMPLES : 0};
    for (GList *each = targets.head; each; each = each->next) {
        const struct target *kept = each->data;
        if (kept->width == width && kept->height == height && kept->samples == wanted.samples) {
            g_queue_unlink(&targets, each);
            g_queue_push_head_link(&targets, each);
            return kept;
        }
    }
    make_room(sample_count(&wanted));
    struct target *target = g_memdup2(&wanted, sizeof wanted);
    if (!allocate(target)) {
        destroy(target);
        error_format(err, ERROR_LIMIT, "a %ux%u frame needs more than the renderer's memory limit", width,
                     height);
        return NULL;
    }
    g_queue_push_head(&targets, target);
    return target;
}

void target_read(const struct target *target, struct pixel_rect rect, uint8_t *pixels)
{
    GLint left = (GLint)rect.x, top = (GLint)rect.y;
    GLint right = left + (GLint)rect.width, bottom = top + (GLint)rect.height;
    if (target->samples)
        glBlitNamedFramebuffer(target->drawn, target->resolved, left, top, right, bottom, left, top, right,
                               bottom, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->samples ? target->resolved : target->drawn);
    glReadPixels(left, top, right - left, bottom - top, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
