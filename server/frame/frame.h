/* Plans a frame: culls a snapshot and sorts it into a draw list. */
#pragma once

#include "frame/evaluation.h"
#include "frame/frustum.h"
#include "frame/shadow_coverage.h"
#include "frame/viewpoint.h"
#include "scene/settings.h"

#define SMOOTHED_ANGLE 39 /* An importer gives smooth normals to creases below this. */

/* Changes to a scene's settings that hold for one frame or stream. It is counted as an item is. */
struct look {
    struct item item;
    bool (*apply)(const struct look *look, struct settings *settings, struct error *err);
};

struct frame_options {
    struct frame_format format;
    struct moment moment;
    const struct camera *camera; /* NULL for the scene's */
    bool is_only_lens;           /* `camera` gives the scene's camera an aperture and a focus, and no more */
    const struct look *look;     /* may be NULL */
    const struct evaluation *evaluation;     /* the snapshot's at `moment`, if the caller has it */
    const struct shadow_group *shadow_group; /* NULL for shadow maps of its own */
    struct auto_fit auto_fit;
    const struct camera *z_up_camera; /* takes the place of `camera` in a Z-up world */
    bool fills_wireframes;            /* they are drawn as solids */
};

struct frame_stats {
    uint64_t drawn, culled; /* part instances */
    uint64_t draw_calls, triangles;
    bool has_wireframes;
};

/* What an id stands for: a node, or in a pick, one instance of one part. */
struct id_entry {
    const char *node, *part;
    uint32_t part_number, instance, label;
};

/* Borrows the snapshot. */
struct frame {
    struct blob *draw_list;
    GPtrArray *models;    /* the struct model of each block that the list refers to */
    GArray *id_table;     /* for ids from 1 */
    struct camera camera; /* as viewpoint_resolve gives it */
    struct frustum frustum;
    struct shadow_coverage shadow_coverage;
    const struct frame *shadow_source; /* the frame whose list has its shadow maps, or NULL */
    /* Both are NULL if it has chosen no levels of detail. */
    GHashTable *levels;               /* a set of struct level */
    const struct level **part_levels; /* for each of the evaluation's parts, one of those or NULL */
    struct frame_stats stats;
    bool animating;
};

/* frame_clear must follow, also after a failure. */
bool frame_plan(struct frame *frame, const struct snapshot *snapshot, const struct frame_options *options,
                struct error *err);
void frame_clear(struct frame *frame); /* accepts {0} */

/* Where in the world a pixel's centre is at that depth. */
struct vec frame_unproject(const struct frame *frame, uint32_t x, uint32_t y, double depth);
