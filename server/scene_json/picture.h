/* The parameters and the results that frames, streams and thumbnails have in common. */
#pragma once

#include "pool/rendering.h"
#include "rpc/reply.h"
#include "scene_json/camera.h"
#include "scene_json/playbacks.h"
#include "scene_json/settings.h"

enum detail { DETAIL_AUTO, DETAIL_FULL };

struct picture_params {
    struct integer_param width, height, samples, quality;
    struct choice_param detail, format;
    struct flag_param antialias, binary;
};

/* For a picture of a scene that already exists. */
struct frame_params {
    struct picture_params picture;
    struct POINTER_TO(struct camera_params) camera;
    struct POINTER_TO(struct settings_params) look;
    struct POINTER_TO(struct playback_params) play;
    struct LIST_OF(struct choice_param) passes;
    struct choice_param depth_format, normal_space;
    struct number_param depth_scale;
    struct flag_param objects;
};

extern const struct field PICTURE_FIELDS[], FRAME_FIELDS[], PICTURE_RESULT_FIELDS[], FRAME_RESULT_FIELDS[];

/* The rows of FRAME_FIELDS that frame.pick has too. */
#define WIDTH_FIELD                                                                                          \
    {                                                                                                        \
        PARAM(picture_params, width), "The width of the picture, in pixels.", .fallback = "512", .least = 1, \
                                                                              .most = MAX_FRAME_SIDE         \
    }
#define HEIGHT_FIELD                                                                                         \
    {                                                                                                        \
        PARAM(picture_params, height), "The height of the picture, in pixels.",                              \
            .fallback = "512", .least = 1, .most = MAX_FRAME_SIDE                                            \
    }
#define CAMERA_FIELD                                                                                         \
    {                                                                                                        \
        OBJECT(frame_params, camera, CAMERA_FIELDS),                                                         \
            "A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts "   \
            "from their defaults. One that has only `aperture` or `focus` keeps the scene's camera.",        \
            .terse = true                                                                                    \
    }
#define LOOK_FIELD                                                                                           \
    {                                                                                                        \
        OBJECT(frame_params, look, SETTINGS_FIELDS),                                                         \
            "Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that " \
            "are absent keep the scene's values, and null gives a setting its default.",                     \
            .terse = true                                                                                    \
    }

#define DETAIL_FIELD(tag)                                                                                    \
    {                                                                                                        \
        PARAM(tag, detail),                                                                                  \
            "With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. "    \
            "With `full`, no mesh is simplified. Only the colour picture is affected.",                      \
            .fallback = "\"auto\"", .choices = CHOICES("auto", "full")                                       \
    }

#define SHARED_MEMORY_FIELD(tag)                                                                             \
    {                                                                                                        \
        PARAM(tag, shared_memory),                                                                           \
            "Whether pictures may come as descriptors of shared memory, which saves copying them. It "       \
            "implies "                                                                                       \
            "`binary`, and means no more than that unless the connection is a Unix socket.",                 \
            .fallback = "false"                                                                              \
    }

struct frame_format picture_format(const struct picture_params *params); /* with colour as its only output */

/* The most bytes that one image of that size may have. */
static inline uint64_t picture_size(const struct picture_params *params)
{
    return (uint64_t)(4 * params->width.value * params->height.value);
}

uint64_t frame_params_size(const struct frame_params *params); /* the same, for all of its passes */

/* frame_options_clear must follow, also after a failure. */
bool frame_options_from(struct frame_options *options, const struct frame_params *params, struct error *err);
void frame_options_clear(struct frame_options *options);

/* Returns text that is equal for equal cameras, looks and clips. `options` must come from `params`. The
 * caller frees it. */
char *frame_view_key(const struct frame_options *options, const struct frame_params *params);

/* What a frame says of itself, and a thumbnail does not. */
void write_frame_subject(cJSON *object, double seconds, uint64_t revision);
void write_picture(cJSON *object, const struct picture *picture, struct reply *reply, bool binary);
