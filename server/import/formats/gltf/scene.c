/* Reads the nodes of the scene that a glTF shows, with parents before their children. */
#include "base/gltf_poses.h"
#include "import/formats/gltf/gltf.h"

struct visit {
    struct gltf_item *node;
    uint32_t parent;
};

bool gltf_read_transform(const cJSON *json, struct block_node *node, struct error *err)
{
    if (!gltf_check_vector(json, "matrix", 16, err) || !gltf_check_vector(json, "translation", 3, err) ||
        !gltf_check_vector(json, "rotation", 4, err) || !gltf_check_vector(json, "scale", 3, err))
        return false;
    double matrix[16];
    if (gltf_numbers(json, "matrix", matrix, 16)) {
        node->transform = affine_from_matrix(matrix);
        return true;
    }
    struct trs *trs = &node->rest;
    *trs = TRS_IDENTITY;
    gltf_numbers(json, "translation", trs->translation.at, 3);
    gltf_numbers(json, "rotation", trs->rotation.at, 4);
    gltf_numbers(json, "scale", trs->scale.at, 3);
    trs->rotation = quat_normalize(trs->rotation);
    node->transform = affine_from_trs(trs);
    return true;
}

static void add_weights(struct builder *builder, const cJSON *json, const cJSON *mesh,
                        struct block_node *node)
{
    const cJSON *primitives = json_get(mesh, "primitives");
    int targets = cJSON_GetArraySize(json_get(primitives ? primitives->child : NULL, "targets"));
    node->first_weight = builder_count(builder, TABLE_WEIGHTS);
    node->weight_count = MIN((uint32_t)targets, MAX_MORPH_TARGETS);
    double weights[MAX_MORPH_TARGETS];
    bool stated = gltf_numbers(json, "weights", weights, node->weight_count) ||
                  gltf_numbers(mesh, "weights", weights, node->weight_count);
    for (uint32_t i = 0; i < node->weight_count; i++)
        builder_add_rows(builder, TABLE_WEIGHTS, &(float){stated ? (float)weights[i] : 0}, 1);
}

static void add_camera(struct gltf *gltf, const struct gltf_item *node)
{
    const struct gltf_item *item =
        gltf_item(gltf, GLTF_CAMERAS, json_get(node->json, "camera"), &(struct error){0});
    if (!item)
        return;
    const cJSON *orthographic = json_get(item->json, "orthographic");
    const cJSON *projection = orthographic ? orthographic : json_get(item->json, "perspective");
    const char *name = json_get_string(item->json, "name");
    struct block_camera camera = {
        .name = builder_add_name(gltf->import->builder, name ? name : json_get_string(node->json, "name")),
        .node = node->first,
        .fov = orthographic ? 0 : (float)CLAMP(DEGREES(gltf_number(projection, "yfov", 0.8)), 0.001, 179),
        .height = orthographic ? (float)CLAMP(2 * fabs(gltf_number(projection, "ymag", 1)), 1e-15, 1e15) : 0,
        .near = (float)MAX(gltf_number(projection, "znear", 0), 0),
        .far = (float)gltf_number(projection, "zfar", 0),
    };
    camera.far = camera.far > camera.near ? camera.far : 0;
    builder_add_rows(gltf->import->builder, TABLE_CAMERAS, &camera, 1);
}

/* glTF's lux and candela measure the light that falls on a surface, and a white surface reflects 1/pi of it
 * towards the camera. */
static void add_light(struct gltf *gltf, const struct gltf_item *node)
{
    const cJSON *index = json_get(gltf_extension(node->json, "KHR_lights_punctual"), "light");
    const struct gltf_item *item = gltf_item(gltf, GLTF_LIGHTS, index, &(struct error){0});
    if (!item)
        return;
    const char *type = json_get_string(item->json, "type");
    const cJSON *spot = json_get(item->json, "spot");
    struct block_light row = {
        {
            .color = {1, 1, 1, 1},
            .intensity = (float)(gltf_number(item->json, "intensity", 1) / M_PI),
            .range = (float)gltf_number(item->json, "range", 0),
            .inner_angle = (float)DEGREES(fmin(fabs(gltf_number(spot, "innerConeAngle", 0)), M_PI_2)),
            .outer_angle = (float)DEGREES(fmin(fabs(gltf_number(spot, "outerConeAngle", M_PI_4)), M_PI_2)),
            .type = g_strcmp0(type, "spot") == 0    ? LIGHT_SPOT
                    : g_strcmp0(type, "point") == 0 ? LIGHT_POINT
                                                    : LIGHT_DIRECTIONAL,
        },
        node->first,
    };
    gltf_floats(item->json, "color", row.light.color, 3);
    builder_add_rows(gltf->import->builder, TABLE_LIGHTS, &row, 1);
}

static bool queue_nodes(struct gltf *gltf, const cJSON *indices, uint32_t parent, GArray *queue,
                        struct error *err)
{
    const cJSON *index;
    cJSON_ArrayForEach(index, indices) {
        struct visit visit = {gltf_item(gltf, GLTF_NODES, index, err), parent};
        if (!visit.node)
            return false;
        if (visit.node->loaded)
            warnings_add(&gltf->import->warnings,
                         "a node has two parents, or is its own ancestor; it is shown once");
        else
            g_array_append_val(queue, visit);
        visit.node->loaded = true;
    }
    return true;
}

static uint32_t add_name(struct gltf *gltf, const struct gltf_item *node)
{
    if (!import_is_posable(gltf->import->options.kind))
        return builder_add_name(gltf->import->builder, json_get_string(node->json, "name"));
    char name[POSABLE_NAME_BYTES];
    g_snprintf(name, sizeof name, POSABLE_NODE_NAME, node->index);
    return builder_add_name(gltf->import->builder, name);
}

static bool add_node(struct gltf *gltf, struct visit visit, GArray *queue, struct error *err)
{
    struct builder *builder = gltf->import->builder;
    const cJSON *json = visit.node->json, *mesh_index = json_get(json, "mesh");
    struct block_node node = {.name = add_name(gltf, visit.node), .parent = visit.parent};
    if (!gltf_read_transform(json, &node, err))
        return gltf_prefix_error(visit.node, err);
    if (mesh_index) {
        struct gltf_item *mesh = gltf_item(gltf, GLTF_MESHES, mesh_index, err);
        if (!mesh)
            return gltf_prefix_error(visit.node, err);
        if (!gltf_mesh(gltf, mesh, err))
            return false;
        node.first_part = mesh->first;
        node.part_count = mesh->count;
        add_weights(builder, json, mesh->json, &node);
    }
    const cJSON *instancing = json_get(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    struct block_node shown = node;
    node.part_count = instancing ? 0 : node.part_count;
    shown.parent = visit.node->first = builder_add_node(builder, &node);
    if (instancing && !gltf_add_instances(gltf, instancing, &shown, err))
        return gltf_prefix_error(visit.node, err);
    add_light(gltf, visit.node);
    add_camera(gltf, visit.node);
    return queue_nodes(gltf, json_get(json, "children"), visit.node->first, queue, err) ||
           gltf_prefix_error(visit.node, err);
}

static void queue_parentless_nodes(struct gltf *gltf, GArray *queue)
{
    struct gltf_item *nodes = gltf->items[GLTF_NODES];
    g_autofree bool *has_parent = g_new0(bool, gltf->counts[GLTF_NODES]);
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++) {
        const cJSON *children = json_get(nodes[i].json, "children"), *index;
        cJSON_ArrayForEach(index, children)
            if (cJSON_IsNumber(index) && index->valueint >= 0 &&
                (uint32_t)index->valueint < gltf->counts[GLTF_NODES])
                has_parent[index->valueint] = true;
    }
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++)
        if ((nodes[i].loaded = !has_parent[i]))
            g_array_append_vals(queue, &(struct visit){&nodes[i], NO_INDEX}, 1);
}

static bool queue_roots(struct gltf *gltf, GArray *queue, struct error *err)
{
    const cJSON *chosen = json_get(gltf->root, "scene");
    if (gltf->counts[GLTF_SCENES] > 0) {
        const struct gltf_item *scene =
            chosen ? gltf_item(gltf, GLTF_SCENES, chosen, err) : gltf->items[GLTF_SCENES];
        if (!scene || !queue_nodes(gltf, json_get(scene->json, "nodes"), NO_INDEX, queue, err))
            return error_prefix(err, "scene");
    }
    if (queue->len == 0)
        queue_parentless_nodes(gltf, queue);
    return true;
}

/* A file that is only a library of meshes shows them all. */
static bool add_all_meshes(struct gltf *gltf, struct error *err)
{
    for (uint32_t i = 0; i < gltf->counts[GLTF_MESHES]; i++)
        if (!gltf_mesh(gltf, &gltf->items[GLTF_MESHES][i], err))
            return false;
    builder_add_root(gltf->import->builder);
    return true;
}

bool gltf_add_scene(struct gltf *gltf, struct error *err)
{
    struct model_facts *facts = builder_facts(gltf->import->builder);
    facts->meters_per_unit = 1;
    facts->material_count = gltf->counts[GLTF_MATERIALS];
    facts->texture_count = gltf->counts[GLTF_IMAGES];
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(struct visit));
    const cJSON *variant;
    cJSON_ArrayForEach(variant, json_get(gltf_extension(gltf->root, "KHR_materials_variants"), "variants")) {
        uint32_t name = builder_add_name(gltf->import->builder, json_get_string(variant, "name"));
        builder_add_rows(gltf->import->builder, TABLE_VARIANTS, &name, 1);
    }
    if (!queue_roots(gltf, queue, err))
        return false;
    for (guint i = 0; i < queue->len; i++)
        if (!add_node(gltf, g_array_index(queue, struct visit, i), queue, err))
            return false;
    return queue->len > 0 || add_all_meshes(gltf, err);
}
