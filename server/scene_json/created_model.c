#include "scene_json/created_model.h"

#include "model/normals.h"
#include "scene_json/material.h"
#include "scene_json/point_cloud.h"

#define MAX_CREATED_ITEMS 100000

static const struct field PART_FIELDS[] = {
    {PARAM(part_params, name), "A name by which nodes can address the part."},
    {PARAM(part_params, node),
     "The name of the entry of `nodes` that holds the part. Without it, the root holds the part."},
    {PARAM(part_params, offset), "The part's first index, or its first vertex if there are no indices.",
     .fallback = "0", .most = UINT32_MAX},
    {PARAM(part_params, count),
     "The number of indices or vertices in the part. Without it, the part runs to the end.",
     .most = UINT32_MAX},
    {PARAM(part_params, mode), "How the part's vertices are joined. Without it, the model's `mode` holds.",
     .choices = MODES},
    {PARAM(part_params, material), "Changes to the model's `material` for this part, in the same form.",
     .fields = MATERIAL_FIELDS, .terse = true},
    {0},
};

static const struct field INNER_NODE_FIELDS[] = {
    {PARAM(inner_node_params, name), .required = true},
    {PARAM(inner_node_params, parent)},
    GROUP(inner_node_params, transform, TRANSFORM_FIELDS),
    {0},
};

#define PARTS_FIELD                                                                                          \
    {                                                                                                        \
        OBJECTS(VALUE_LIST, create_params, parts, .fields = PART_FIELDS),                                    \
            "Ranges of the mesh that have their own mode and material. Without them, the whole mesh is one " \
            "part. Parts are numbered node by node.",                                                        \
            .length = MAX_CREATED_ITEMS                                                                      \
    }

const struct field CREATE_FIELDS[] = {
    {PARAM(create_params, name), "The name for the model. It replaces any model of that name.",
     .required = true},
    GROUP(create_params, shape, SHAPE_FIELDS),
    GROUP(create_params, text, TEXT_FIELDS),
    {PARAM(create_params, mode),
     "How the vertices are joined. Without it, arrays give `triangles` and a shape has its own mode.",
     .choices = MODES},
    GROUP(create_params, arrays, ARRAY_FIELDS),
    {PARAM(create_params, material),
     "Changes to the default matte clay, in the form of the `material` of `node.add`.",
     .fields = MATERIAL_FIELDS, .terse = true},
    PARTS_FIELD,
    {OBJECTS(VALUE_LIST, create_params, nodes, .fields = INNER_NODE_FIELDS, .terse = true),
     "A tree of nodes inside the model, which hold its parts. Each has a `name`, and may have an earlier "
     "node as its `parent` and a transform as in `node.add`.",
     .length = MAX_CREATED_ITEMS},
    GROUP(create_params, adjustment, ADJUSTMENT_FIELDS),
    {0},
};

const struct field UPDATE_FIELDS[] = {
    {PARAM(create_params, name), "The name of the model to change.", .required = true},
    GROUP(create_params, arrays, ARRAY_FIELDS),
    PARTS_FIELD,
    {0},
};

struct model_build {
    struct resource *resource;
    const struct create_params *params;
    const struct material_override *override; /* which every part starts from */
    struct builder *builder;
    struct mesh mesh;
    enum draw_mode mode;
    bool closed;
    uint32_t dropped_points;
};

/* Parts are sorted before they are added, since those of one node must be neighbours. */
struct planned_part {
    const struct part_params *params;
    uint32_t given_as, node;
};

static struct material base_material(const struct model_build *build)
{
    const float *colors = build->mesh.attributes[ATTRIBUTE_COLOR];
    struct material material = material_clay();
    material.double_sided = !build->closed;
    if (colors)
        memcpy(material.color, material_default().color, sizeof material.color);
    for (size_t i = 0; colors && i < build->mesh.vertex_count; i++)
        material.alpha_mode = colors[4 * i + 3] < 1 ? ALPHA_BLEND : material.alpha_mode;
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

static bool add_part(struct model_build *build, const struct planned_part *plan, struct error *err)
{
    const struct part_params *params = plan->params;
    uint32_t elements = mesh_element_count(&build->mesh);
    struct block_part part = {
        .name = builder_add_name(build->builder, params->name.value),
        .first = (uint32_t)params->offset.value,
        .mode = VALUE_OR(params->mode, build->mode),
    };
    part.count = (uint32_t)VALUE_OR(params->count, elements - MIN(part.first, elements));
    uint32_t index = builder_add_part(build->builder, &part);
    struct block_node *node = builder_row(build->builder, TABLE_NODES, plan->node);
    node->first_part = index - node->part_count++;

    const struct material_override *override = override_ref(build->override);
    if (params->material.given)
        override_update(&override, &params->material);
    g_ptr_array_add(build->resource->overrides, (void *) override);
    return check_range(&part, elements, err) ||
           (build->params->parts.count > 0 && error_prefix(err, "parts[%u]", plan->given_as));
}

/* Node 0 is the root, and has no name. */
static bool find_node(GHashTable *numbers, const char *name, uint32_t *number, struct error *err)
{
    *number = name ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name)) : 0;
    return !name || *number ||
           error_set(err, ERROR_INVALID_PARAMS, "there is no node '%s' earlier in nodes", name);
}

static bool add_nodes(struct model_build *build, GHashTable *numbers, struct error *err)
{
    builder_add_root(build->builder);
    for (size_t i = 0; i < build->params->nodes.count; i++) {
        const struct inner_node_params *params = build->params->nodes.items[i].value;
        const char *name = params->name.value;
        struct block_node node = {.name = builder_add_name(build->builder, name), .rest = TRS_IDENTITY};
        if (!find_node(numbers, params->parent.value, &node.parent, err) ||
            !transform_update(&node.rest, &params->transform, err))
            return false;
        node.transform = affine_from_trs(&node.rest);
        if (!g_hash_table_insert(numbers, (char *)name,
                                 GUINT_TO_POINTER(builder_add_node(build->builder, &node))))
            return error_set(err, ERROR_INVALID_PARAMS, "nodes has two named '%s'", name);
    }
    return true;
}

static int compare_nodes(const void *a, const void *b)
{
    uint32_t left = ((const struct planned_part *)a)->node, right = ((const struct planned_part *)b)->node;
    return (left > right) - (left < right);
}

static bool add_tree(struct model_build *build, struct error *err)
{
    static const struct part_params WHOLE_MESH = {0};
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) plans = g_array_new(false, true, sizeof(struct planned_part));
    if (!add_nodes(build, numbers, err))
        return false;
    for (uint32_t i = 0; i < MAX(build->params->parts.count, 1); i++) {
        struct planned_part plan = {
            build->params->parts.count ? build->params->parts.items[i].value : &WHOLE_MESH, i};
        if (!find_node(numbers, plan.params->node.value, &plan.node, err))
            return false;
        g_array_append_val(plans, plan);
    }
    g_array_sort(plans, compare_nodes);
    for (guint i = 0; i < plans->len; i++)
        if (!add_part(build, &g_array_index(plans, struct planned_part, i), err))
            return false;
    return true;
}

static bool is_triangle_list(const struct model_build *build)
{
    bool all = mesh_element_count(&build->mesh) % 3 == 0;
    for (uint32_t i = 0; i < builder_count(build->builder, TABLE_PARTS); i++) {
        const struct block_part *part = builder_row(build->builder, TABLE_PARTS, i);
        all &= part->mode == MODE_TRIANGLES && part->first % 3 == 0;
    }
    return all;
}

static bool is_point_cloud(const struct model_build *build)
{
    bool all = build->params->parts.count > 0 || build->mode == MODE_POINTS;
    for (size_t i = 0; i < build->params->parts.count; i++)
        all &= VALUE_OR(build->params->parts.items[i].value->mode, build->mode) == MODE_POINTS;
    return all;
}

static bool add_geometry(struct model_build *build, struct error *err)
{
    struct mesh_reading reading = {&build->mesh, build->builder, build->mode, is_point_cloud(build)};
    if (!mesh_from_params(&reading, &build->params->shape, &build->params->arrays, err) ||
        !add_tree(build, err))
        return false;
    if (reading.has_invalid)
        build->dropped_points = point_cloud_drop_invalid(&build->mesh, build->builder);
    return mesh_element_count(&build->mesh) > 0 ||
           error_set(err, ERROR_INVALID_PARAMS, "every point has a value that is not a finite number");
}

static void warn_of_dropped_points(struct model *model, uint32_t count)
{
    g_ptr_array_add(model->warnings,
                    g_strdup_printf(count == 1
                                        ? "%u point is left out, since it has a NaN or an infinite value"
                                        : "%u points are left out, since they have NaN or infinite values",
                                    count));
}

static bool build_model(struct model_build *build, struct error *err)
{
    const struct create_params *params = build->params;
    const char *for_text = params_first_given(TEXT_FIELDS, &params->text);
    if (for_text)
        return error_set(err, ERROR_INVALID_PARAMS, "%s needs text", for_text);
    enum shape shape = params->shape.shape.value;
    bool is_shape = params->shape.shape.given;
    build->closed = is_shape && shape_is_closed(shape);
    build->mode = VALUE_OR(params->mode, is_shape ? shape_mode(shape) : MODE_TRIANGLES);
    if (!add_geometry(build, err))
        return false;
    if (!build->mesh.attributes[ATTRIBUTE_NORMAL] && is_triangle_list(build))
        mesh_generate_normals(&build->mesh, NULL);
    struct material material = base_material(build);
    builder_add_material(build->builder, &material);
    builder_add_mesh(build->builder, &build->mesh);
    struct blob *block = builder_finish(build->builder, err);
    build->resource->model = block ? model_open(block, is_shape ? "shape" : "arrays", err) : NULL;
    blob_unref(block);
    if (build->resource->model && build->dropped_points > 0)
        warn_of_dropped_points(build->resource->model, build->dropped_points);
    return build->resource->model;
}

/* The first parameter given that only a shape or arrays take, or NULL. */
static const char *first_for_mesh(const struct create_params *params)
{
    struct create_params rest = {.shape = params->shape,
                                 .mode = params->mode,
                                 .arrays = params->arrays,
                                 .parts = params->parts,
                                 .nodes = params->nodes};
    rest.shape.size.given = false;
    return params_first_given(CREATE_FIELDS, &rest);
}

static bool build_text(struct model_build *build, struct process *importer, struct error *err)
{
    const struct create_params *params = build->params;
    if (first_for_mesh(params))
        return refuse_both("text", first_for_mesh(params), err);
    struct model *model = build->resource->model =
        text_import(importer, &params->text, params->shape.size.value, err);
    /* It stays legible in a scene that is drawn as wireframe. */
    struct material_override solid =
        override_merge(&(struct material_override){.given = OVERRIDE_BITS(wireframe)}, build->override);
    override_store(&build->override, &solid);
    for (uint32_t i = 0; model && i < model->block.counts[TABLE_PARTS]; i++)
        g_ptr_array_add(build->resource->overrides, (void *)override_ref(build->override));
    return model;
}

/* Arrays and axes are in the world's coordinates. Other shapes stand up, with their size along the world's
 * axes, which a box that is flat can have only if it is not turned. */
static void follow_world(struct adjustment *adjustment, const struct create_params *params)
{
    if (adjustment->up.source == UP_FROM_REQUEST || params->text.text.given)
        return;
    enum shape shape = params->shape.shape.value;
    struct vec size = params->shape.size.value;
    bool is_thick = size.y > 0 && size.z > 0;
    if (!params->shape.shape.given || shape == SHAPE_AXES || (shape == SHAPE_BOX && !is_thick))
        adjustment->is_in_world_axes = true;
    else if (is_thick && (shape == SHAPE_BOX || shape == SHAPE_PLANE || shape == SHAPE_GRID))
        adjustment->depth_ratio = size.y / size.z;
}

bool created_model_build(struct resource *resource, const struct create_params *params,
                         struct process *importer, struct error *err)
{
    resource->overrides = g_ptr_array_new_with_free_func((GDestroyNotify)override_unref);
    struct model_build build = {resource, params, &NO_OVERRIDE, builder_create()};
    override_update(&build.override, &params->material);
    bool built = (params->text.text.given ? build_text(&build, importer, err) : build_model(&build, err)) &&
                 adjustment_from(&resource->adjustment, &params->adjustment,
                                 (struct up_choice){UP_Y, UP_FROM_DEFAULT}, err);
    follow_world(&resource->adjustment, params);
    override_unref(build.override);
    mesh_clear(&build.mesh);
    builder_destroy(build.builder);
    return built;
}

bool created_model_check(const struct resource *resource, const struct call *call, struct error *err)
{
    const struct create_params *params = resource->recipe->params;
    for (guint i = 0; i < resource->overrides->len; i++)
        if (!override_check(resource->overrides->pdata[i], &params->material, call, err))
            return false;
    return true;
}
