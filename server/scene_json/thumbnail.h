/* The parameters of a thumbnail. A style is the same, without those that give the model and its views. */
#pragma once

#include "scene_json/joints.h"
#include "scene_json/model_source.h"
#include "scene_json/picture.h"

struct view_params {
    struct number_param azimuth, elevation, time;
};

/* As a scene's background, but with the image itself in place of a texture's name. */
struct backdrop_params {
    struct color_param top, bottom;
    struct blob_param image;
};

struct backdrop_forms {
    struct POINTER_TO(struct backdrop_params) picture;
    struct color_param color;
};

struct style_forms {
    struct POINTER_TO(struct thumbnail_params) object;
    struct name_param name;
};

struct style_param POINTER_TO(struct style_forms);

struct thumbnail_params {
    struct source_params source;
    struct style_param style;
    struct picture_params picture;
    struct view_params view;
    struct LIST_OF(struct POINTER_TO(struct view_params)) views;
    struct integer_param turntable, first_view, view_count;
    struct flag_param measure, steady, sheet, unlit;
    struct effect_param shadow;
    struct key_param clip, variant;
    struct joints_param joints;
    struct choice_param projection;
    struct number_param fov, margin, aperture, focus;
    struct sparse_param material;
    struct POINTER_TO(struct backdrop_forms) background;
    struct blob_param environment;
    struct number_param environment_intensity, environment_rotation;
    struct shading_params shading;
};

extern const struct field THUMBNAIL_FIELDS[], STYLE_FORMS[];

/* Whether thumbnail_set_up needs an importer. */
bool thumbnail_has_images(const struct thumbnail_params *params);

/* Gives an empty scene the thumbnail's settings, and the images that they show. */
bool thumbnail_set_up(struct scene *scene, const struct thumbnail_params *params, struct process *importer,
                      struct error *err);
