/* Draws into targets and reads from them. Framebuffer objects are cheap, so each is made for one use, and
 * none keeps a target alive after the pool has deleted it. */
#pragma once

#include "frame/draw_list.h"
#include "render/gl/target_pool.h"

/* A picture's size in pixels, and the rows of it that a framebuffer holds. */
struct viewport {
    uint32_t width, height;
    uint32_t top, rows;
    bool is_supersampled; /* Four of these pixels make one of the frame. */
};

/* The colour targets become outputs 0, 1 and so on. There is no way to leave a gap, since a GL_NONE among the
 * draw buffers breaks zink. The caller deletes the framebuffer. */
GLuint framebuffer_create(struct target *const *targets, size_t count, uint32_t layer);

/* Fills `pixels` with the rows of a rectangle, top first. */
void framebuffer_read(struct target *source, struct pixel_rect rect, GLenum format, GLenum type,
                      void *pixels);

/* Reads RGBA8 from a target of twice the size, with each pixel the average of four. */
void framebuffer_read_halved(struct target *source, struct pixel_rect rect, uint32_t *pixels);
