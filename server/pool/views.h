/* Draws several views of one snapshot at one moment. They share its evaluation and, where they can, their
 * shadow maps. Renderers that are idle help. */
#pragma once

#include "pool/rendering.h"

#define MAX_VIEWS 256

struct view {
    struct frame_options options; /* all the views have the same `moment` */
    bool has_own_look;            /* the looks of all the others are equal */
    struct picture picture;       /* start from {0} */
    bool shares_shadows;          /* set once it is drawn */
};

/* After a failure, `failed` is the index of the first view at fault, or `count` if the scene is. */
bool render_views(struct process *renderer, const struct snapshot *snapshot, struct view *views, size_t count,
                  size_t *failed, struct error *err);
