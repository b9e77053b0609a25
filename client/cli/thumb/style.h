/* What `thumb` asks of every model alike: its --style, and the options that change that. */
#pragma once

#include "client/cli/batch/requester.h"
#include "client/cli/look.h"

#define STYLE_OPTIONS                                                                                        \
    (TAKES(STYLE) | TAKES(SIZE) | TAKES(NO_ANTIALIAS) | TAKES(ORTHO) | TAKES(FOV) | TAKES(MARGIN) |          \
     TAKES(ROTATION) | TAKES(APERTURE) | TAKES(FOCUS) | TAKES(MATERIAL) | TAKES(UNLIT) | TAKES(LIGHTS) |     \
     TAKES(TIME) | TAKES(CLIP) | TAKES(VARIANT) | TAKES(JOINT) | TAKES(MAIN) | TAKES(PLATE) |                \
     TAKES(TOLERANCE) | TAKES(UP) | TAKES(SCALE) | TAKES(SWAP_YZ) | TAKES(INVERT_V) |                        \
     TAKES(INVERT_WINDING) | LOOK_OPTIONS)

struct thumb_style {
    cJSON *params;  /* the options, with the style's name or its file's content as `style` */
    char *path;     /* of the style file, or NULL */
    GArray *assets; /* a struct batch_asset for each image that `params` refer to */
};

/* `style` starts zeroed. Clear it after a failure too. */
bool thumb_style_read(struct thumb_style *style, const struct session *session,
                      const struct arguments *arguments, GError **error);
void thumb_style_clear(struct thumb_style *style);

/* Has the daemon check the style, and returns the parameters that it comes to. */
cJSON *thumb_style_resolve(const struct thumb_style *style, struct requester *requester,
                           struct batch_connection *connection, GError **error);
