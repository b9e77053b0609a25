/* The textures that passes draw into. One that is released is kept for the next request of its size and
 * format, whether that comes later in the frame or in another. */
#pragma once

#include <epoxy/gl.h>
#include <glib.h>

#include "frame/draw_list.h"
#include "protocol/error.h"

struct target_desc {
    GLenum format; /* one of the FORMATS in target_pool.c */
    uint32_t width, height;
    uint32_t samples; /* 0 unless it is multisampled */
    uint32_t layers;  /* 0 unless it is an array */
    bool mipmapped;
    bool compared; /* it holds depths, and is sampled by comparison */
};

struct clear {
    struct pixel_rect rect;
    float value[4]; /* a colour, or a depth and zeros; an integer target can have only zeros */
};

struct target {
    struct target_desc desc; /* it may have more layers than were asked for */
    GLuint texture;
    bool in_use;
    bool is_regular; /* the frame before its last used it too */
    uint64_t last_frame;
    struct clear last_clear, held; /* See clearing.h. The second is what it held when it was acquired. */
};

/* Start with the two budgets set and the rest zero. Before it allocates, and after each frame, the pool
 * deletes idle targets until its total would be within the budget that applies to them. */
struct target_pool {
    uint64_t old_budget;     /* in bytes, for targets that only earlier frames have used */
    uint64_t current_budget; /* in bytes, for those of this frame, which the next will probably want again */
    GQueue targets;          /* the most recently acquired comes first */
    uint64_t bytes, frame_number;
};

/* Deletes every target. The pool can then be used again. */
void target_pool_clear(struct target_pool *pool);

/* The target's contents are undefined. Returns NULL, with `err` set, if there is no memory for it. */
struct target *target_pool_acquire(struct target_pool *pool, const struct target_desc *desc,
                                   struct error *err);
void target_release(struct target *target);

void target_pool_end_frame(struct target_pool *pool);

enum format_kind { FORMAT_COLOR, FORMAT_INTEGER, FORMAT_DEPTH };

enum format_kind target_format_kind(GLenum format);
