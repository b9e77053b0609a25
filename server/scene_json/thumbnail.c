#include "scene_json/thumbnail.h"

#include "pool/image_cache.h"
#include "scene_json/material.h"
#include "scene_json/report.h"

#define MAX_VIEWS 720
#define ENVIRONMENT_NAME "environment"
#define BACKGROUND_NAME "background"

static const struct field VIEW_FIELDS[] = {
    {PARAM(view_params, azimuth), "The angle about +Y to look from, in degrees. By default it is 35, but a "
                                  "flat model is seen nearly face on."},
    {PARAM(view_params, elevation),
     "The angle above the horizon to look from, in degrees. By default it is 25, but a flat model is seen "
     "nearly face on.",
     .least = -90, .most = 90},
    {PARAM(view_params, time),
     "The time in the model's clip, in seconds. Without `time` or `clip`, the model is in its rest pose.",
     .least = -MAX_SECONDS, .most = MAX_SECONDS},
    {0},
};

static const struct field BACKDROP_FIELDS[] = {
    {PARAM(backdrop_params, top), "The colour at the top of a vertical gradient. It needs `bottom`."},
    {PARAM(backdrop_params, bottom), "The colour at the bottom of a vertical gradient. It needs `top`."},
    {PARAM(backdrop_params, image), "An image to show instead of a gradient, in any format that "
                                    "`texture.load` reads. It is scaled to cover the picture."},
    {0},
};

static const struct field BACKDROP_FORMS[] = {
    {OBJECT(backdrop_forms, picture, BACKDROP_FIELDS)},
    {PARAM(backdrop_forms, color), .choices = CHOICES("transparent", "environment")},
    {0},
};

const struct field STYLE_FORMS[] = {
    {OBJECT(style_forms, object, THUMBNAIL_FIELDS), .terse = true},
    {PARAM(style_forms, name)},
    {0},
};

const struct field THUMBNAIL_FIELDS[] = {
    GROUP(thumbnail_params, source, SOURCE_FIELDS),
    {PARAM(thumbnail_params, measure), MEASURE_DESCRIPTION, .fallback = "false"},
    {EITHER(thumbnail_params, style, STYLE_FORMS),
     "The parameters to start from: `plain`, `studio`, `technical`, a name from `dioramad --styles`, or an "
     "object of these same parameters. The request's own win over the style's, and a null discards the "
     "style's value. By default it is `studio`.",
     .terse = true},
    GROUP(thumbnail_params, picture, PICTURE_FIELDS),
    GROUP(thumbnail_params, view, VIEW_FIELDS),
    {OBJECTS(VALUE_LIST, thumbnail_params, views, .fields = VIEW_FIELDS, .terse = true),
     "Several pictures to draw from one import. Each may have its own `azimuth`, `elevation` and `time`.",
     .length = MAX_VIEWS},
    {PARAM(thumbnail_params, turntable),
     "In place of `views`, the number of steady views that go once around the model, from `azimuth` on. With "
     "`clip` and no `time`, the clip plays once during the turn.",
     .least = 2, .most = MAX_VIEWS},
    {PARAM(thumbnail_params, sheet),
     "Whether the views become one picture, as a grid with steady framing. `width` and `height` are those of "
     "one view. If no views are given, it holds the default view, the front, right, top, back and left.",
     .fallback = "false"},
    {PARAM(thumbnail_params, first_view),
     "The index of the first of the `views` to draw. Steady framing still covers them all, so a long "
     "turntable can be fetched in parts.",
     .fallback = "0", .most = MAX_VIEWS},
    {PARAM(thumbnail_params, view_count),
     "How many of the `views` to draw, from `first_view` on. Without it, all the rest are drawn.",
     .most = MAX_VIEWS},
    {PARAM(thumbnail_params, steady),
     "Whether all the `views` share one target and one distance, as a turntable needs.", .fallback = "false"},
    {PARAM(thumbnail_params, clip),
     "The name or number of the clip that `time` refers to. Without it, the first clip is used."},
    {PARAM(thumbnail_params, variant), "The name or number of one of the model's material variants."},
    {.help = "The positions of a robot's joints by name, in radians or metres. The others are at 0.",
     .length = MAX_ARTICULATIONS,
     COLLECTION(VALUE_MAP, thumbnail_params, joints, .required = false)},
    {PARAM(thumbnail_params, material),
     "Changes to every material of the model, in the form of the `material` of `node.add`. It cannot name a "
     "texture or a shader.",
     .fields = MATERIAL_FIELDS, .terse = true},
    {PARAM(thumbnail_params, projection), "Whether the view is in perspective or orthographic.",
     .fallback = "\"perspective\"", .choices = PROJECTIONS},
    {PARAM(thumbnail_params, fov), "The vertical field of view, in degrees.", .fallback = "35", .least = 1,
     .most = 170},
    {PARAM(thumbnail_params, margin),
     "The share of the picture that is left clear at each side of the model.",
     .fallback = G_STRINGIFY(DEFAULT_MARGIN), .most = 0.45},
    {PARAM(thumbnail_params, aperture),
     "The diameter of the lens, as a share of the diagonal of the model's bounds, so that it suits a model "
     "of any size. With more than one of `samples`, it blurs what is out of focus.",
     .fallback = "0", .most = 10},
    {PARAM(thumbnail_params, focus),
     "The depth that is in focus, from 0 at the model's nearest point to 1 at its farthest.",
     .fallback = "0.5", .most = 1},
    {PARAM(thumbnail_params, unlit), "Whether to show the base colours exactly, with no light.",
     .fallback = "false"},
    {EITHER(thumbnail_params, shadow, GROUND_SHADOW_FORMS), "Another name for `ground_shadow`.",
     .terse = true},
    {EITHER(thumbnail_params, background, BACKDROP_FORMS),
     "What is behind the model: a colour, a vertical gradient or an image. `environment` shows the "
     "environment's panorama.",
     .initial = "\"transparent\""},
    {PARAM(thumbnail_params, environment),
     "A panorama that lights the model, as an equirectangular Radiance HDR file. To send it once for many "
     "thumbnails, make it an asset."},
    {PARAM(thumbnail_params, environment_intensity), "A factor on the environment's light.", .initial = "1",
     .most = 1e6},
    {PARAM(thumbnail_params, environment_rotation),
     "The angle by which the environment is turned about +Y, in degrees.", .initial = "0"},
    GROUP(thumbnail_params, shading, SHADING_FIELDS),
    {0},
};

static const struct backdrop_params *backdrop_of(const struct thumbnail_params *params)
{
    static const struct backdrop_params NONE;
    return params->background.given ? VALUE_OR(params->background.value->picture, &NONE) : &NONE;
}

bool thumbnail_has_images(const struct thumbnail_params *params)
{
    return params->environment.given || backdrop_of(params)->image.given;
}

static struct resource *add_image(struct scene *scene, enum item_kind kind, const char *name,
                                  const struct slice *file, struct process *importer, struct error *err)
{
    struct resource *resource = resource_create(kind, name);
    resource->sampler = (struct sampler){WRAP_CLAMP, WRAP_CLAMP, FILTER_LINEAR, FILTER_LINEAR, MIP_LINEAR};
    scene_put(scene, resource);
    resource->model = import_image_cached(
        importer, file, kind == ITEM_ENVIRONMENT ? IMPORT_ENVIRONMENT : IMPORT_COLOR_IMAGE, err);
    return resource->model || error_prefix(err, "%s", name) ? resource : NULL;
}

static bool add_environment(struct scene *scene, const struct slice *file, struct process *importer,
                            struct error *err)
{
    const struct resource *environment =
        add_image(scene, ITEM_ENVIRONMENT, ENVIRONMENT_NAME, file, importer, err);
    return environment && (environment->model->block.counts[TABLE_IMAGES] == ENVIRONMENT_IMAGES ||
                           error_set(err, ERROR_INTERNAL, "the importer's answer holds no environment"));
}

static bool set_background(struct scene *scene, const struct thumbnail_params *params,
                           struct process *importer, struct error *err)
{
    const struct backdrop_forms *given = params->background.value;
    const struct backdrop_params *backdrop = backdrop_of(params);
    struct background_params picture = {backdrop->top, backdrop->bottom};
    if (backdrop->image.given) {
        if (!add_image(scene, ITEM_TEXTURE, BACKGROUND_NAME, backdrop->image.value, importer, err))
            return false;
        picture.image = (struct name_param){GIVEN, BACKGROUND_NAME};
    }
    struct background_forms forms = {{given->picture.given, given->picture.given, &picture}, given->color};
    return settings_update(scene, &(struct settings_params){.background = {GIVEN, &forms}}, err);
}

bool thumbnail_set_up(struct scene *scene, const struct thumbnail_params *params, struct process *importer,
                      struct error *err)
{
    struct settings_params settings = {
        .environment_intensity = params->environment_intensity,
        .environment_rotation = params->environment_rotation,
        .shading = params->shading,
    };
    if (params->environment.given) {
        if (!add_environment(scene, params->environment.value, importer, err))
            return false;
        settings.environment = (struct name_param){GIVEN, ENVIRONMENT_NAME};
    }
    return settings_update(scene, &settings, err) &&
           (!params->background.given || set_background(scene, params, importer, err));
}
