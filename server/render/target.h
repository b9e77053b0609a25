/* Framebuffers, kept for the sizes that were drawn lately. */
#pragma once

#include <epoxy/gl.h>

#include "protocol/error.h"
#include "scene/draw_list.h"

struct target {
    uint32_t width, height, samples;
    GLuint drawn, resolved; /* framebuffers; the second only with several samples */
    GLuint buffers[3];
};

/* Borrowed until the next call. */
const struct target *target_for(uint32_t width, uint32_t height, bool antialias, struct error *err);

/* Fills `pixels` with the RGBA rows of that rectangle. */
void target_read(const struct target *target, struct pixel_rect rect, uint8_t *pixels);
