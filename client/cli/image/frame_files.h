/* Asks for a frame's passes and saves them as files, for `render` and `watch`. */
#pragma once

#include "client/cli/look.h"
#include "encoding.h"
#include "protocol/json.h"

#define FRAME_OPTIONS                                                                                        \
    (TAKES(OUTPUT) | TAKES(SIZE) | TAKES(NO_ANTIALIAS) | TAKES(PASSES) | TAKES(OBJECTS) |                    \
     TAKES(DEPTH_SCALE) | TAKES(JSON) | ENCODING_OPTIONS | LOOK_OPTIONS | TAKES(APERTURE) | TAKES(FOCUS))

/* Rows of `option_help` for those options. */
/* clang-format off */
#define FRAME_HELP \
    SCENE_LOOK_HELP, \
    [OPTION_APERTURE] = ("The diameter of the lens, in scene units. With --samples, it blurs what is nearer or " \
                         "farther than --focus. Default: the camera's."), \
    [OPTION_FOCUS] = "The distance from the camera that is sharp, in scene units. Default: the camera's."
/* clang-format on */

bool frame_describe(const struct arguments *arguments, struct encoding encoding, cJSON *params,
                    GError **error);

/* Refuses the passes that a video cannot hold, which is all but the colour. */
bool frame_check_video(const cJSON *params, GError **error);

/* Whether a frame asked for with these parameters is more than one file. */
bool frame_has_several_files(const cJSON *params);

/* Saves the colour, or the only pass, as `path`, and the rest beside it: a.png has a.depth.png,
 * a.position.npy and so on, with the depth scale, the ids' names and the objects in a.passes.json. Only the
 * colour follows `encoding`. Prints what it wrote. */
bool frame_save(const struct arguments *arguments, struct encoding encoding,
                const struct diorama_reply *frame, const char *path, GError **error);
