/* From a snapshot to a draw list: evaluate, cull, batch and sort. No GL, and any thread. */
#pragma once

#include "base/blob.h"
#include "scene/scene.h"

struct frame_options {
    uint32_t width, height;
    bool antialias;
};

struct frame_stats {
    uint64_t drawn, culled; /* part instances */
    uint64_t draw_calls, triangles;
};

struct frame {
    struct blob *draw_list;
    GPtrArray *models; /* the struct model of each block that the list refers to */
    struct frame_stats stats;
};

/* frame_clear must follow, also after a failure. */
bool frame_plan(struct frame *frame, const struct snapshot *snapshot, const struct frame_options *options,
                struct error *err);
void frame_clear(struct frame *frame); /* accepts {0} */
