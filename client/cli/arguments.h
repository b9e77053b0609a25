/* A command line, or a script's line, split into words and options. Options may stand anywhere. */
#pragma once

#include "status.h"

enum option {
    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_COMPACT,
    OPTION_FROM,
    OPTION_RELATIVE_TO,
    OPTION_UPDATE,
    OPTION_SHARD,
    OPTION_SIZE,
    OPTION_VIEW,
    OPTION_SHEET,
    OPTION_TURNTABLE,
    OPTION_STYLE,
    OPTION_ORTHO,
    OPTION_FOV,
    OPTION_MARGIN,
    OPTION_ROTATION,
    OPTION_APERTURE,
    OPTION_FOCUS,
    OPTION_MATERIAL,
    OPTION_CLAY,
    OPTION_WIREFRAME,
    OPTION_OCCLUSION,
    OPTION_NO_OCCLUSION,
    OPTION_OUTLINE,
    OPTION_NO_OUTLINE,
    OPTION_GROUND_SHADOW,
    OPTION_SHADOW,
    OPTION_SECTION,
    OPTION_BACKGROUND,
    OPTION_BACKGROUND_IMAGE,
    OPTION_ENVIRONMENT,
    OPTION_ENVIRONMENT_INTENSITY,
    OPTION_ENVIRONMENT_ROTATION,
    OPTION_STUDIO_LIGHT,
    OPTION_LIGHTS,
    OPTION_EXPOSURE,
    OPTION_TONE_MAPPING,
    OPTION_SAMPLES,
    OPTION_DETAIL,
    OPTION_SET,
    OPTION_NO_ANTIALIAS,
    OPTION_TIME,
    OPTION_CLIP,
    OPTION_VARIANT,
    OPTION_JOINT,
    OPTION_PASSES,
    OPTION_OBJECTS,
    OPTION_DEPTH_SCALE,
    OPTION_FPS,
    OPTION_DURATION,
    OPTION_FRAMES,
    OPTION_NAME,
    OPTION_PARENT,
    OPTION_AT,
    OPTION_TURN,
    OPTION_SCALE,
    OPTION_COLOR,
    OPTION_UNLIT,
    OPTION_LABEL,
    OPTION_MAIN,
    OPTION_PLATE,
    OPTION_TOLERANCE,
    OPTION_UP,
    OPTION_SWAP_YZ,
    OPTION_INVERT_V,
    OPTION_INVERT_WINDING,
    OPTION_MEASURE,
    OPTION_ASSETS,
    OPTION_GRAPHICS,
    OPTION_THRESHOLD,
    OPTION_JOBS,
    OPTION_LIMIT,
    OPTION_ALLOW_SHADERS,
    OPTION_JSON,
    OPTION_SERVER,
    OPTION_SCENE,
    OPTION_WAIT,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

/* A set of options has one bit for each. */
typedef unsigned __int128 option_set;
#define TAKES(name) ((option_set)1 << OPTION_##name)
#define GLOBAL_OPTIONS (TAKES(SERVER) | TAKES(SCENE) | TAKES(WAIT) | TAKES(HELP) | TAKES(VERSION))

#define DEFAULT_WAIT 60 /* seconds */

struct option_info {
    const char *name;
    const char *placeholder; /* NULL for a switch */
    const char *help;
    char letter;
    const char *choices; /* for completion, where the placeholder does not spell them out */
};

extern const struct option_info OPTIONS[OPTION_COUNT];

struct arguments {
    char **words; /* what is not an option, the command's name first; ends in NULL */
    unsigned count;
    char **values[OPTION_COUNT]; /* a value for each time that the option was given */
    gboolean switches[OPTION_COUNT];
};

/* `words` has no program name, and ends in NULL. Clear `arguments` after a failure too. */
bool arguments_parse(struct arguments *arguments, char *const *words, GError **error);
void arguments_clear(struct arguments *arguments);

static inline bool option_in(option_set set, enum option option)
{
    return set >> option & 1;
}

bool option_given(const struct arguments *arguments, enum option option);

/* Returns the last value that was given for the option, or NULL. */
const char *option_value(const struct arguments *arguments, enum option option);
