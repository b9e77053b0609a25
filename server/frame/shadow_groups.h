/* Finds the views of one evaluation that can share their shadow maps. */
#pragma once

#include "frame/frame.h"

/* Views that share their maps. Any renderer draws those from the same list, so a picture does not depend on
 * which renderer drew it, or on what that one drew before. */
struct shadow_group {
    uint64_t id; /* unique, and never 0 */
    struct shadow_coverage coverage;
    GArray *frustums;      /* one for each view */
    struct frame source;   /* it has the maps, their casters and the views' levels of detail */
    struct error shortage; /* if the daemon was too busy to plan `source`, each view fails with this */
};

/* `views` is a list of struct frame_options that have the same evaluation and equal looks. This sets the
 * `shadow_group` of those that can share. The result owns the groups, and must outlive that use. */
GPtrArray *shadow_groups_form(const GPtrArray *views);
