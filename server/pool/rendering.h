/* Turns a snapshot into a picture, on a thread of the render lane. */
#pragma once

#include "pool/process.h"
#include "scene/draw_list.h"
#include "scene/frame.h"

struct picture {
    struct slice png; /* the caller unrefs its blob */
    struct frame_stats stats;
    struct drawn_header header;
};

bool render_picture(struct process *renderer, const struct snapshot *snapshot,
                    const struct frame_options *options, struct picture *picture, struct error *err);
