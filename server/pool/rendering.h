/* Turns a snapshot into a picture, on a thread that has a renderer. */
#pragma once

#include "frame/frame.h"
#include "pool/process.h"
#include "protocol/json.h"

/* Start from {0}. It borrows the snapshot, and picture_clear must follow, also after a failure. */
struct picture {
    struct blob *answer; /* the header's ranges refer to this */
    struct picture_header header;
    struct frame_format format;
    struct camera camera; /* as the frame has it; all zeros in a sheet */
    struct frame_stats stats;
    GArray *id_table;
    struct vec picked_point, picked_normal;
    bool animating;
    gint64 import_microseconds; /* for the caller to set, if there was an import */
    gint64 plan_microseconds, microseconds;
};

bool render_picture(struct process *renderer, const struct snapshot *snapshot,
                    const struct frame_options *options, struct picture *picture, struct error *err);

/* `job` starts with a struct sheet_job. */
bool render_sheet(struct process *renderer, const struct blob *job, struct picture *picture,
                  struct error *err);

void picture_clear(struct picture *picture);

/* Compiles a user's shader. The result has its `attributes` and `uniforms`, or else the `stage` that failed
 * and a `log`. */
cJSON *compile_shader(struct process *renderer, GBytes *source, struct error *err);

static inline bool snapshot_has_shaders(const struct snapshot *snapshot)
{
    return snapshot->items[ITEM_SHADER]->len > 0;
}
