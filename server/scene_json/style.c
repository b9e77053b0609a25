#include "scene_json/style.h"

#include "protocol/style_file.h"
#include "scene_json/material.h"
#include "scene_json/named_styles.h"

/* From the request's own parameters down to the last that lies on a built-in style. */
struct layers {
    const struct thumbnail_params *params[MAX_STYLE_LAYERS];
    unsigned count;
    const struct named_style *built_in;
};

static bool check_is_style(const struct thumbnail_params *params, struct error *err)
{
    static const char *const PER_REQUEST[] = {"files", "main",       "absent",     "path",
                                              "views", "first_view", "view_count", "turntable",
                                              "sheet", "format",     "quality",    "binary"};
    for (size_t i = 0; i < G_N_ELEMENTS(PER_REQUEST); i++) {
        size_t offset = 0;
        schema_field(THUMBNAIL_FIELDS, PER_REQUEST[i], &offset);
        if (((const struct any_param *)((const char *)params + offset))->present)
            return error_set(err, ERROR_INVALID_PARAMS, "%s belongs to a request, and cannot be in a style",
                             PER_REQUEST[i]);
    }
    return true;
}

static bool find_layers(struct layers *layers, const struct thumbnail_params *params, struct error *err)
{
    while (layers->count < MAX_STYLE_LAYERS) {
        layers->params[layers->count++] = params;
        const struct style_forms *style = params->style.given ? params->style.value : NULL;
        if (style && style->object.given) {
            params = style->object.value;
        } else {
            const struct named_style *named =
                style ? named_style_find(style->name.value, err) : named_style_at(STYLE_STUDIO);
            if (!named || !named->path)
                return (layers->built_in = named);
            params = &named->params;
        }
        if (!check_is_style(params, err))
            return false;
    }
    return error_set(err, ERROR_INVALID_PARAMS,
                     "style leads back to itself, or through more than the limit of %d styles",
                     MAX_STYLE_LAYERS);
}

static const struct sparse_member *find_member(const struct sparse_param *object, const char *name)
{
    for (size_t i = 0; i < object->count; i++)
        if (g_str_equal(object->members[i].field->name, name))
            return &object->members[i];
    return NULL;
}

/* A material is a list of changes, so those of two layers add up. */
static struct sparse_param merge_materials(const struct sparse_param *lower, const struct sparse_param *upper,
                                           struct arena *arena)
{
    struct sparse_member *members = arena_alloc(arena, (lower->count + upper->count) * sizeof *members);
    size_t count = 0;
    for (size_t i = 0; i < lower->count; i++)
        if (!find_member(upper, lower->members[i].field->name))
            members[count++] = lower->members[i];
    for (size_t i = 0; i < upper->count; i++)
        members[count++] = upper->members[i];
    return (struct sparse_param){GIVEN, count, members};
}

static void flatten(struct thumbnail_params *flat, const struct layers *layers, struct arena *arena)
{
    *flat = layers->built_in->params;
    for (unsigned i = layers->count; i-- > 0;) {
        struct thumbnail_params layer = *layers->params[i];
        if (layer.shadow.present && !layer.shading.effects.ground_shadow.given)
            layer.shading.effects.ground_shadow = layer.shadow;
        layer.shadow.present = false;
        if (layer.material.given && flat->material.given)
            layer.material = merge_materials(&flat->material, &layer.material, arena);
        params_overlay(THUMBNAIL_FIELDS, flat, &layer);
    }
    flat->style = (struct style_param){0};
}

static bool is_on(const struct sparse_param *material, const char *name, bool otherwise)
{
    const struct sparse_member *member = find_member(material, name);
    return member && member->any.given ? member->flag.value : otherwise;
}

/* A wireframe has no faces for a built-in style to shade, and unlit colours are exact by default. */
static bool gives_way(const struct named_style *built_in, const struct thumbnail_params *flat)
{
    return is_on(&flat->material, "wireframe", flat->shading.wireframe.value) ||
           (built_in == named_style_at(STYLE_STUDIO) && is_on(&flat->material, "unlit", flat->unlit.value));
}

const struct thumbnail_params *style_resolve(const struct thumbnail_params *params, bool has_faces,
                                             struct arena *arena, struct error *err)
{
    struct layers layers = {0};
    if (!find_layers(&layers, params, err))
        return NULL;
    struct thumbnail_params *flat = arena_alloc(arena, sizeof *flat);
    flatten(flat, &layers, arena);
    if (!has_faces || gives_way(layers.built_in, flat)) {
        layers.built_in = named_style_at(STYLE_PLAIN);
        flatten(flat, &layers, arena);
    }
    return flat;
}

static bool check_material(const struct sparse_param *material, struct error *err)
{
    for (size_t i = 0; i < material->count; i++) {
        const struct sparse_member *member = &material->members[i];
        if (member->any.given && member->field->type == VALUE_NAME)
            return error_set(
                err, ERROR_INVALID_PARAMS,
                "material.%s cannot be given, since a thumbnail has no textures or shaders to name",
                member->field->name);
    }
    return true;
}

bool style_check(struct scene *scene, const struct thumbnail_params *params, struct process *importer,
                 struct error *err)
{
    return adjustment_from(&(struct adjustment){0}, &params->source.adjustment, (struct up_choice){0}, err) &&
           check_material(&params->material, err) && thumbnail_set_up(scene, params, importer, err);
}

static bool prepare(struct named_style *style, struct process *importer, struct error *err)
{
    struct arena arena = {0};
    const struct thumbnail_params *flat =
        check_is_style(&style->params, err) ? style_resolve(&style->params, true, &arena, err) : NULL;
    style->scene = scene_create();
    bool valid = flat && style_check(style->scene, flat, importer, err);
    arena_clear(&arena);
    return valid;
}

bool styles_prepare(struct process *importer, struct error *err)
{
    struct named_style *style;
    for (unsigned i = BUILT_IN_STYLES; (style = named_style_at(i)); i++)
        if (!prepare(style, importer, err))
            return error_prefix(err, "%s", style->path);
    return true;
}
