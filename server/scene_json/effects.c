#include "scene_json/effects.h"

#include "rpc/params/decode.h"
#include "rpc/params/hex_color.h"

static const struct field OCCLUSION_FIELDS[] = {
    {PARAM(occlusion_params, strength),
     "How much creases darken. At 1, they lose about as much light as real ones do.", .fallback = "1",
     .most = 10},
    {PARAM(occlusion_params, radius),
     "The farthest that one surface darkens another, in the world's units. Without it, the radius is a fixed "
     "share of the picture, which suits a model of any size.",
     .least = 1e-15, .most = MAX_MAGNITUDE},
    {0},
};

static const struct field OUTLINE_FIELDS[] = {
    {PARAM(outline_params, color), "The colour of the lines. Its alpha makes them fainter.",
     .fallback = "\"#000000\""},
    {PARAM(outline_params, width), "The width of the lines, in pixels.", .fallback = "1",
     .most = MAX_OUTLINE_WIDTH},
    {PARAM(outline_params, angle),
     "The least angle between two faces at which their crease is drawn, in degrees. At 180, only "
     "silhouettes and steps are drawn.",
     .fallback = "40", .least = 5, .most = 180},
    {PARAM(outline_params, textured), "Whether surfaces with a colour texture get lines too.",
     .fallback = "true"},
    {0},
};

static const struct field GROUND_SHADOW_FIELDS[] = {
    {PARAM(ground_shadow_params, strength), "The opacity of the shadow where it is darkest.",
     .fallback = "0.6", .most = 1},
    {PARAM(ground_shadow_params, height),
     "The floor's Y coordinate. Without it, the floor is at the scene's lowest point."},
    {0},
};

static const struct field SECTION_FIELDS[] = {
    {PARAM(section_params, point),
     "A point of the plane, in world space. Without it, the plane goes through the middle of the scene."},
    {PARAM(section_params, normal), "The direction from the plane to the side that is cut away. Without it, "
                                    "that is the front: +Z, or -Y in a Z-up scene."},
    {PARAM(section_params, cap_color),
     "The colour of the cut faces of closed solids. They are opaque, but an alpha of 0 leaves the solids "
     "open.",
     .fallback = "\"#c8553d\""},
    {0},
};

#define FORM_ROWS(tag, members)                                                                              \
    {PLACED(effect_forms, params, VALUE_OBJECT), .fields = (members), .size = sizeof(struct tag)},           \
    {                                                                                                        \
        PARAM(effect_forms, is_on)                                                                           \
    }
#define FORMS(tag, members) FIELDS(FORM_ROWS(tag, members))

const struct field GROUND_SHADOW_FORMS[] = {FORM_ROWS(ground_shadow_params, GROUND_SHADOW_FIELDS), {0}};

const struct field EFFECTS_FIELDS[] = {
    {EITHER(effects_params, occlusion, FORMS(occlusion_params, OCCLUSION_FIELDS)),
     "Whether creases, pockets and contacts darken. It has no effect with more than one of `samples`, which "
     "give real shadows.",
     .initial = "false"},
    {EITHER(effects_params, outline, FORMS(outline_params, OUTLINE_FIELDS)),
     "Whether to draw lines along silhouettes, creases and steps.", .initial = "false"},
    {EITHER(effects_params, ground_shadow, GROUND_SHADOW_FORMS),
     "Whether to add a soft shadow on an invisible floor. It also shows on a transparent background, and it "
     "fades out before the picture's edge.",
     .initial = "false"},
    {EITHER(effects_params, section, FORMS(section_params, SECTION_FIELDS)),
     "Whether to cut the scene with a plane, and cap the closed solids that it cuts.", .initial = "false"},
    {0},
};

static bool is_on(const struct effect_param *effect)
{
    return effect->given && (effect->value->params.given || effect->value->is_on.value);
}

/* A boolean stands for an empty object, so `defaults` is filled and returned for it. */
static const void *params_of(const struct effect_param *effect, const struct field *fields, void *defaults)
{
    if (effect->given && effect->value->params.given)
        return effect->value->params.value;
    struct decoder decoder = {0};
    params_decode(&decoder, fields, NULL, defaults, &(struct error){0});
    decoder_clear(&decoder);
    return defaults;
}

static struct occlusion occlusion_from(const struct effect_param *effect)
{
    struct occlusion_params defaults = {0};
    const struct occlusion_params *params = params_of(effect, OCCLUSION_FIELDS, &defaults);
    return (struct occlusion){is_on(effect), params->strength.value, params->radius.value};
}

static struct outline outline_from(const struct effect_param *effect)
{
    struct outline_params defaults = {0};
    const struct outline_params *params = params_of(effect, OUTLINE_FIELDS, &defaults);
    struct outline outline = {is_on(effect), params->textured.value, .width = params->width.value,
                              .angle = params->angle.value};
    memcpy(outline.color, params->color.value, sizeof outline.color);
    return outline;
}

static struct ground_shadow ground_shadow_from(const struct effect_param *effect)
{
    struct ground_shadow_params defaults = {0};
    const struct ground_shadow_params *params = params_of(effect, GROUND_SHADOW_FIELDS, &defaults);
    return (struct ground_shadow){is_on(effect), params->height.given, params->strength.value,
                                  params->height.value};
}

static struct section_plane section_from(const struct effect_param *effect)
{
    struct section_params defaults = {0};
    const struct section_params *params = params_of(effect, SECTION_FIELDS, &defaults);
    struct section_plane section = {is_on(effect), params->point.given, params->normal.given,
                                    params->point.value, params->normal.value};
    memcpy(section.cap_color, params->cap_color.value, sizeof section.cap_color);
    return section;
}

void effects_assign(struct settings *settings, const struct effects_params *params)
{
    if (params->occlusion.present)
        settings->occlusion = occlusion_from(&params->occlusion);
    if (params->outline.present)
        settings->outline = outline_from(&params->outline);
    if (params->ground_shadow.present)
        settings->ground_shadow = ground_shadow_from(&params->ground_shadow);
    if (params->section.present)
        settings->section = section_from(&params->section);
}

/* Returns the object for the effect's members, or NULL if the effect is off. */
static cJSON *add_effect(cJSON *object, const char *name, bool on)
{
    if (on)
        return cJSON_AddObjectToObject(object, name);
    cJSON_AddFalseToObject(object, name);
    return NULL;
}

void write_effects(cJSON *object, const struct settings *settings)
{
    cJSON *effect;
    const struct occlusion *occlusion = &settings->occlusion;
    if ((effect = add_effect(object, "occlusion", occlusion->is_on))) {
        json_add(effect, "strength", json_number(occlusion->strength));
        if (occlusion->radius > 0)
            json_add(effect, "radius", json_number(occlusion->radius));
    }
    const struct outline *outline = &settings->outline;
    if ((effect = add_effect(object, "outline", outline->is_on))) {
        json_add(effect, "color", color_to_json(outline->color));
        json_add(effect, "width", json_number(outline->width));
        json_add(effect, "angle", json_number(outline->angle));
        cJSON_AddBoolToObject(effect, "textured", outline->on_textures);
    }
    const struct ground_shadow *ground = &settings->ground_shadow;
    if ((effect = add_effect(object, "ground_shadow", ground->is_on))) {
        json_add(effect, "strength", json_number(ground->strength));
        if (ground->has_height)
            json_add(effect, "height", json_number(ground->height));
    }
    const struct section_plane *section = &settings->section;
    if ((effect = add_effect(object, "section", section->is_on))) {
        if (section->has_point)
            json_add(effect, "point", json_numbers(section->point.at, 3));
        json_add(effect, "normal", json_numbers(section->normal.at, 3));
        json_add(effect, "cap_color", color_to_json(section->cap_color));
    }
}
