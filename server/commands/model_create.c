#include "commands/material.h"
#include "commands/mesh_params.h"
#include "commands/source.h"
#include "commands/views.h"
#include "model/builder.h"
#include "model/shapes.h"

#define MAX_CREATED_PARTS 100000

static const char *const MODES[] = {
    "points", "lines", "line_loop", "line_strip", "triangles", "triangle_strip", "triangle_fan", NULL,
};

static bool has_translucent_vertex(const struct mesh *mesh)
{
    const float *colors = mesh->attributes[ATTRIBUTE_COLOR];
    for (size_t i = 0; colors && i < mesh->vertex_count; i++)
        if (colors[4 * i + 3] < 1)
            return true;
    return false;
}

static struct material base_material(const struct mesh *mesh, bool closed)
{
    struct material material = material_clay();
    material.double_sided = !closed;
    if (mesh->attributes[ATTRIBUTE_COLOR])
        memcpy(material.color, material_default().color, sizeof material.color);
    if (has_translucent_vertex(mesh))
        material.alpha_mode = ALPHA_BLEND;
    return material;
}

static struct material changed_material(const struct material *base, const cJSON *changes)
{
    struct look look = {0};
    look_update(&look, changes);
    struct material material = look_apply(&look, base);
    look_color(&look, base, material.color);
    if (look_blends(&look, base, material.color))
        material.alpha_mode = ALPHA_BLEND;
    return material;
}

static bool check_range(const struct block_part *part, uint32_t elements, struct error *err)
{
    unsigned fewest = mode_has_faces(part->mode) ? 3 : part->mode == MODE_POINTS ? 1 : 2;
    if (part->first >= elements || part->count > elements - part->first)
        return error_set(err, ERROR_INVALID_PARAMS, "offset and count reach past the mesh's %u elements",
                         elements);
    if (part->count < fewest)
        return error_set(err, ERROR_INVALID_PARAMS, "mode %s needs at least %u vertices, not %u",
                         MODES[part->mode], fewest, part->count);
    if ((part->mode == MODE_LINES || part->mode == MODE_TRIANGLES) && part->count % fewest != 0)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "mode %s needs a multiple of %u vertices or indices, not %u", MODES[part->mode],
                         fewest, part->count);
    return true;
}

/* `params` may be NULL, for the whole mesh. */
static bool add_part(struct builder *builder, const cJSON *params, enum draw_mode mode, uint32_t elements,
                     const struct material *base, struct error *err)
{
    struct material material = changed_material(base, param(params, "material"));
    struct block_part part = {
        .name = builder_add_name(builder, json_get_string(params, "name")),
        .first = (uint32_t)param_number(params, "offset", 0),
        .mode = param_choice(params, "mode", mode),
        .material = builder_add_material(builder, &material),
    };
    part.count = (uint32_t)param_number(params, "count", elements - MIN(part.first, elements));
    builder_add_part(builder, &part);
    return check_range(&part, elements, err);
}

static bool add_parts(struct builder *builder, const cJSON *params, const struct mesh *mesh,
                      struct error *err)
{
    struct material plain = base_material(mesh, param(params, "shape"));
    struct material base = changed_material(&plain, param(params, "material"));
    enum draw_mode mode = param_choice(params, "mode", MODE_TRIANGLES);
    const cJSON *parts = param(params, "parts"), *part;
    if (!parts || !parts->child)
        return add_part(builder, NULL, mode, mesh_element_count(mesh), &base, err);
    cJSON_ArrayForEach(part, parts)
        if (!add_part(builder, part, mode, mesh_element_count(mesh), &base, err))
            return error_prefix(err, "parts[%u]", builder_count(builder, TABLE_PARTS) - 1);
    return true;
}

static bool make_mesh(const struct call *call, struct mesh *mesh, struct error *err)
{
    if (!param(call->params, "shape")) {
        return param(call->params, "positions")
                   ? mesh_from_params(mesh, call->params, call->blobs, err)
                   : error_set(err, ERROR_INVALID_PARAMS, "shape or positions is required");
    }
    for (const struct field *field = MESH_FIELDS; field->type; field++)
        if (!params_exclusive(call->params, "shape", field->name, err))
            return false;
    *mesh = shape_mesh(SHAPE_BOX, &(struct shape_measures){.size = TRS_IDENTITY.scale});
    return true;
}

static bool create_model(struct call *call, struct error *err)
{
    struct loaded *loaded = call->state;
    struct builder *builder = builder_create();
    struct mesh mesh = {0};
    struct blob *block = NULL;
    if (make_mesh(call, &mesh, err) && add_parts(builder, call->params, &mesh, err)) {
        builder_add_mesh(builder, &mesh);
        builder_add_root(builder);
        block = builder_finish(builder, err);
    }
    if (block)
        loaded->model = model_open(block, param(call->params, "shape") ? "shape" : "arrays", err);
    loaded->up_axis = param_choice(call->params, "up_axis", UP_Y);
    blob_unref(block);
    mesh_clear(&mesh);
    builder_destroy(builder);
    return loaded->model;
}

static const struct field PART_FIELDS[] = {
    {"name", VALUE_NAME, "The part's name."},
    {"offset", VALUE_INTEGER, "Its first index, or vertex if there are no indices.", .most = UINT32_MAX},
    {"count", VALUE_INTEGER, "How many; otherwise all the rest.", .most = UINT32_MAX},
    {"mode", VALUE_CHOICE, "Otherwise the model's.", .choices = MODES},
    {"material", VALUE_OBJECT, "Changes to the model's material.", .fields = MATERIAL_FIELDS},
    {0},
};

const struct method CREATE_METHODS[] = {
    {
        "model.create",
        "Makes a model from a shape or from arrays.",
        .params = FIELDS(
            {"name", VALUE_NAME, "It replaces a model of that name.", .required = true},
            {"shape", VALUE_CHOICE, "`box` is the unit cube about the origin.", .choices = CHOICES("box")},
            {"mode", VALUE_CHOICE, "How vertices join; otherwise as triangles.", .choices = MODES},
            GROUP(MESH_FIELDS),
            {"material", VALUE_OBJECT, "Changes to a matte clay.", .fields = MATERIAL_FIELDS},
            {"parts", VALUE_LIST, "Ranges with a mode and a material of their own.",
             .length = MAX_CREATED_PARTS, .fields = FIELDS({.type = VALUE_OBJECT, .fields = PART_FIELDS})},
            {"up_axis", VALUE_CHOICE, "Otherwise `y`.", .choices = UP_AXES}),
        .result = REPORT_FIELDS,
        .example = "{\"name\": \"box\", \"shape\": \"box\"}",
        .steps = {[PHASE_COMPUTE] = create_model, [PHASE_EDIT] = put_loaded_model},
        STATE(struct loaded, loaded_clear),
    },
    {0},
};
