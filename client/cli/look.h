/* The options that change how a picture looks, which `thumb`, `render` and `watch` share. */
#pragma once

#include "arguments.h"
#include "protocol/json.h"

#define LOOK_OPTIONS                                                                                         \
    (TAKES(CLAY) | TAKES(WIREFRAME) | TAKES(OCCLUSION) | TAKES(NO_OCCLUSION) | TAKES(OUTLINE) |              \
     TAKES(NO_OUTLINE) | TAKES(GROUND_SHADOW) | TAKES(SHADOW) | TAKES(SECTION) | TAKES(BACKGROUND) |         \
     TAKES(BACKGROUND_IMAGE) | TAKES(ENVIRONMENT) | TAKES(ENVIRONMENT_INTENSITY) |                           \
     TAKES(ENVIRONMENT_ROTATION) | TAKES(STUDIO_LIGHT) | TAKES(EXPOSURE) | TAKES(TONE_MAPPING) |             \
     TAKES(SAMPLES) | TAKES(DETAIL) | TAKES(SET))

/* Rows of `option_help` for a command that draws a scene, which has settings and resources of its own. */
/* clang-format off */
#define SCENE_LOOK_HELP \
    [OPTION_BACKGROUND] = ("The colour behind the scene, or two for a vertical gradient. A colour is '#rrggbb' " \
                           "or '#rrggbbaa' in sRGB, or linear R,G,B from 0 to 1. The words transparent and " \
                           "environment are accepted too. Default: the scene's."), \
    [OPTION_BACKGROUND_IMAGE] = "The name of one of the scene's textures, to show behind it.", \
    [OPTION_ENVIRONMENT] = "The name of one of the scene's environments, to light it with. Default: the scene's.", \
    [OPTION_ENVIRONMENT_INTENSITY] = "A factor on the environment's light. Default: the scene's.", \
    [OPTION_ENVIRONMENT_ROTATION] = "Turns the environment about the vertical axis. Default: the scene's.", \
    [OPTION_STUDIO_LIGHT] = "The strength of the studio light. Default: the scene's.", \
    [OPTION_EXPOSURE] = "A factor on all light. Default: the scene's.", \
    [OPTION_TONE_MAPPING] = "The curve that turns light into pixel values. Default: the scene's.", \
    [OPTION_SET] = ("Sets any parameter of 'scene.set' for these pictures alone, as in outline.width=2. The " \
                    "option may be repeated.")
/* clang-format on */

/* Adds the options to the parameters of a thumbnail. The environment and the background's image are added as
 * they were typed. */
bool look_add_to_thumbnail(const struct arguments *arguments, cJSON *params, GError **error);

/* Adds them to the parameters of a frame or a stream, as `samples`, `detail` and `look`. */
bool look_add_to_frame(const struct arguments *arguments, cJSON *params, GError **error);
