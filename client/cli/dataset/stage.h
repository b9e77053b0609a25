/* What the frames of one scene, or of one model, have in common. */
#pragma once

#include "poses.h"

struct sphere {
    double center[3], radius;
};

struct stage {
    GBytes *document; /* a scene's, with its labels, for each connection to import */
    GArray *poses;
    GHashTable *things; /* from each label that is annotated to its struct thing */
    bool z_up;
    struct sphere framed; /* what the cameras look at, in all its poses */
    double depth_scale;
};
