/* What holds for a scene as a whole. Colours are linear, and lengths are in the world's units. */
#pragma once

#include "base/geometry.h"
#include "model/tone.h"
#include "model/world.h"
#include "protocol/error.h"
#include "scene/item.h"

#define MAX_OUTLINE_WIDTH 16

enum background_kind { BACKGROUND_COLOR, BACKGROUND_ENVIRONMENT, BACKGROUND_GRADIENT, BACKGROUND_IMAGE };

struct background {
    enum background_kind kind;
    float top[4], bottom[4]; /* a plain colour is `top` */
    char *image;             /* a texture's name, or NULL */
};

struct occlusion {
    bool is_on;
    double strength, radius; /* a radius of 0 is automatic */
};

struct outline {
    bool is_on, on_textures;
    float color[4];
    double width, angle; /* in pixels and in degrees */
};

struct ground_shadow {
    bool is_on, has_height; /* without one, the floor is at the scene's lowest point */
    double strength, height;
};

struct section_plane {
    bool is_on, has_point; /* without one, it goes through the middle of the scene */
    bool has_normal;       /* without one, it cuts the front away */
    struct vec point, normal;
    float cap_color[4];
};

struct settings {
    struct item item;
    enum up_axis up_axis; /* UP_Y or UP_Z */
    struct background background;
    char *environment; /* may be NULL */
    double environment_intensity, environment_rotation;
    enum tone_mapping tone_mapping;
    double exposure;
    double default_light; /* its strength; negative to have it only where the scene has no lights */
    bool wireframe;       /* for the materials that do not say */
    bool has_clay;
    float clay[4];
    struct occlusion occlusion;
    struct outline outline;
    struct ground_shadow ground_shadow;
    struct section_plane section;
};

static const struct settings DEFAULT_SETTINGS = {
    .tone_mapping = TONE_NEUTRAL, .exposure = 1, .environment_intensity = 1, .default_light = -1};

struct settings *settings_copy(const struct settings *settings); /* to be edited */

/* The two flags say whether the scene has the items that the settings name. */
bool settings_check(const struct settings *settings, bool has_environment, bool has_image, struct error *err);
