#include "render/gl/framebuffer.h"

#include "base/color.h"

#define MAX_OUTPUTS 8 /* GL promises no more */
#define STRIP_ROWS 16 /* This many are read at a time, to be averaged while they are in the cache. */

GLuint framebuffer_create(struct target *const *targets, size_t count, uint32_t layer)
{
    GLuint framebuffer;
    GLenum outputs[MAX_OUTPUTS];
    GLsizei output_count = 0;
    glCreateFramebuffers(1, &framebuffer);
    for (size_t i = 0; i < count; i++) {
        GLenum attachment = GL_DEPTH_ATTACHMENT;
        if (target_format_kind(targets[i]->desc.format) != FORMAT_DEPTH) {
            g_assert(output_count < MAX_OUTPUTS);
            attachment = GL_COLOR_ATTACHMENT0 + (GLenum)output_count;
            outputs[output_count++] = attachment;
        }
        if (targets[i]->desc.layers)
            glNamedFramebufferTextureLayer(framebuffer, attachment, targets[i]->texture, 0, (GLint)layer);
        else
            glNamedFramebufferTexture(framebuffer, attachment, targets[i]->texture, 0);
    }
    glNamedFramebufferDrawBuffers(framebuffer, output_count, outputs);
    return framebuffer;
}

static GLuint bind_for_reading(struct target *source)
{
    GLuint framebuffer = framebuffer_create(&source, 1, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

void framebuffer_read(struct target *source, struct pixel_rect rect, GLenum format, GLenum type, void *pixels)
{
    GLuint framebuffer = bind_for_reading(source);
    glReadPixels((GLint)rect.x, (GLint)rect.y, (GLsizei)rect.width, (GLsizei)rect.height, format, type,
                 pixels);
    glDeleteFramebuffers(1, &framebuffer);
}

void framebuffer_read_halved(struct target *source, struct pixel_rect rect, uint32_t *pixels)
{
    GLuint framebuffer = bind_for_reading(source);
    size_t fine_width = (size_t)2 * rect.width;
    g_autofree uint32_t *strip = g_new(uint32_t, fine_width * 2 * STRIP_ROWS);
    for (uint32_t top = 0; top < rect.height; top += STRIP_ROWS) {
        uint32_t rows = MIN(STRIP_ROWS, rect.height - top);
        glReadPixels(2 * (GLint)rect.x, 2 * (GLint)(rect.y + top), (GLsizei)fine_width, 2 * (GLsizei)rows,
                     GL_RGBA, GL_UNSIGNED_BYTE, strip);
        for (size_t y = 0; y < rows; y++)
            average_rows(pixels + (top + y) * rect.width, strip + 2 * y * fine_width,
                         strip + (2 * y + 1) * fine_width, rect.width);
    }
    glDeleteFramebuffers(1, &framebuffer);
}
