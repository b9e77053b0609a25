#include "scene_json/node.h"

#include "frame/subtree.h"
#include "model/articulation.h"
#include "scene/graph.h"
#include "scene_json/material.h"
#include "scene_json/report.h"

const struct field NODE_FIELDS[] = {
    {PARAM(node_params, name), "The name of the node.", .required = true},
    {PARAM(node_params, model), "The name of the model that the node shows. A node without one is a group."},
    {PARAM(node_params, parent), "The name of the node whose transform and visibility this node inherits."},
    {PARAM(node_params, link), "The name of a link of the parent's robot. The node is then in that link's "
                               "space, and moves with the joints. "
                               "A new `parent` removes it."},
    {PARAM(node_params, inherit),
     "Whether the node inherits its parent's transform. If it does not, its transform is in world space.",
     .initial = "true"},
    {PARAM(node_params, keep_world),
     "Whether the node stays in place in the world when `parent`, `link` or `inherit` changes.",
     .fallback = "false"},
    GROUP(node_params, transform, TRANSFORM_FIELDS),
    {PARAM(node_params, visible), "Whether the node and its descendants are drawn.", .initial = "true"},
    LABEL_FIELD(node_params, "The number, from 1 to 65535, that the `label` pass shows for the node and for "
                             "its descendants that have none of their own. A null removes it."),
    {PARAM(node_params, billboard),
     "Whether the node turns about its origin, with its descendants, so that its front, which is +Z or in a "
     "Z-up scene -Y, faces the camera. Its own `rotation` is then relative to the camera.",
     .initial = "false"},
    {PARAM(node_params, screen),
     "A point of the picture, from `[0, 0]` at the top left to `[1, 1]` at the bottom right. The node and "
     "its "
     "descendants are then drawn over the scene, with their origin there and with pixels as units. +Y is up.",
     .length = 2},
    {PARAM(node_params, material),
     "Changes to every material of the node's model. What is not given here keeps the model's own value.",
     .fields = MATERIAL_FIELDS},
    {PARAM(node_params, variant), "The name or number of one of the model's material variants."},
    GROUP(node_params, overrides, OVERRIDE_FIELDS),
    {.help =
         "The positions of a robot's joints by name, in radians or metres. A joint that is absent keeps its "
         "value, and a null returns it to 0. Limits are not applied.",
     .length = MAX_ARTICULATIONS,
     COLLECTION(VALUE_MAP, node_params, joints, .required = false)},
    {OBJECT(node_params, instances, INSTANCE_FIELDS),
     "Arrays that show the model many times, once for each row."},
    {OBJECT(node_params, light, LIGHT_FIELDS),
     "Settings that make the node a light. While any light is visible, the default studio light is off."},
    {OBJECTS(VALUE_LIST, node_params, animations, .fields = PLAYBACK_FIELDS, .terse = true),
     "The clips that the node plays. Each has the `clip`, `time`, `speed`, `weight` and `loop` of "
     "`animation.play`.",
     .length = MAX_PLAYBACKS},
    {0},
};

struct node *node_edit(const struct call *call, const char *name, struct error *err)
{
    const struct node *node = scene_require(call->scene, ITEM_NODE, name, err);
    return node ? node_copy(node) : NULL;
}

static struct affine world_of(const struct scene *scene, const struct node *node)
{
    struct affine space = subtree_parent_space(scene, node);
    return node_world(node, &space);
}

static bool update_screen(struct node *node, const struct array_param *screen, struct error *err)
{
    if (screen->present)
        node->on_screen = screen->given;
    for (int i = 0; screen->given && i < 2; i++) {
        node->anchor[i] = screen->value[i];
        if (node->anchor[i] < 0 || node->anchor[i] > 1)
            return error_set(err, ERROR_INVALID_PARAMS,
                             "screen[%d] is %g, expected 0 to 1; translation gives an offset in pixels", i,
                             node->anchor[i]);
    }
    return true;
}

/* A billboard takes only its place and its size from its parent. */
static void keep_billboard(struct node *node, struct vec translation, const struct affine *world,
                           const struct scene *scene)
{
    node->transform = TRS_IDENTITY;
    struct affine local = *world;
    double inherited = world_of(scene, node).axis[0].x;
    for (int i = 0; i < 3; i++)
        local.axis[i] = vec_scale(local.axis[i], 1 / inherited);
    local.origin = translation;
    node->transform = trs_from_affine(&local);
}

static bool check_link(const struct node *node, const struct scene *scene, struct error *err)
{
    if (!node->parent)
        return error_set(err, ERROR_INVALID_PARAMS, "link needs the parent that shows the robot");
    const struct node *parent = scene_require(scene, ITEM_NODE, node->parent, err);
    if (!parent)
        return error_prefix(err, "parent");
    const struct resource *resource = parent->model ? scene_find(scene, ITEM_MODEL, parent->model) : NULL;
    return (resource && block_find_link(&resource->model->block, node->link) != NO_INDEX) ||
           error_set(err, ERROR_NOT_FOUND, "node '%s' shows no robot with a link '%s'", node->parent,
                     node->link);
}

static bool update_parent(struct node *node, const struct node_params *params, const struct call *call,
                          struct error *err)
{
    const struct scene *scene = call->scene;
    struct affine world = params->keep_world.value ? world_of(scene, node) : AFFINE_IDENTITY, from_world;
    /* A stored node may get its parent after its link. */
    bool leaves =
        params->parent.present && g_strcmp0(params->parent.value, node->parent) != 0 && !call->replaying;
    ASSIGN_TEXT(node->parent, params->parent);
    assign_text(&node->link, leaves || params->link.present, params->link.value);
    if (params->link.given && !call->replaying && !check_link(node, scene, err))
        return false;
    if (params->inherit.present)
        node->detached = !params->inherit.value;
    if (!params->keep_world.value)
        return true;
    if (!subtree_world_to_parent(scene, node, &from_world, err))
        return false;
    struct affine local = affine_multiply(&from_world, &world);
    if (node->billboard)
        keep_billboard(node, local.origin, &world, scene);
    else
        node->transform = trs_from_affine(&local);
    return true;
}

static bool update_playbacks(struct node *node, const struct node_params *params, const struct call *call,
                             struct error *err)
{
    if (params->animations.present)
        g_clear_pointer(&node->playbacks, g_array_unref);
    for (size_t i = 0; i < params->animations.count; i++)
        if (!playback_start(node, params->animations.items[i].value, call, err))
            return false;
    return true;
}

bool node_update(struct node *node, const struct node_params *params, const struct call *call,
                 struct error *err)
{
    ASSIGN_TEXT(node->model, params->model);
    ASSIGN_TEXT(node->variant, params->variant);
    if (params->visible.present)
        node->hidden = !params->visible.value;
    label_update(&node->label, &params->label);
    ASSIGN(node->billboard, params->billboard);
    override_update(&node->override, &params->material);
    return (!params->variant.given || require_in_model(call, node, TABLE_VARIANTS, node->variant, err)) &&
           update_screen(node, &params->screen, err) && update_parent(node, params, call, err) &&
           transform_update(&node->transform, &params->transform, err) &&
           (!params->material.given || override_check(node->override, &params->material, call, err)) &&
           overrides_update(node, &params->overrides, call, err) &&
           joints_update(node, &params->joints, call, err) &&
           light_update(&node->light, &params->light, err) && update_playbacks(node, params, call, err);
}

bool node_put(const struct call *call, struct node *node, bool is_valid, struct error *err)
{
    if (is_valid && transform_check(&node->transform, node->item.name, err))
        return graph_put_node(call->scene, node, err);
    item_unref(node);
    return false;
}

cJSON *node_to_json(const struct node *node)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", node->item.name);
    json_add(object, "parent", text_or_null(node->parent));
    json_add(object, "model", text_or_null(node->model));
    write_transform(object, &node->transform);
    cJSON_AddBoolToObject(object, "visible", !node->hidden);
    write_label(object, node->label);
    if (node->link)
        cJSON_AddStringToObject(object, "link", node->link);
    if (node->variant)
        cJSON_AddStringToObject(object, "variant", node->variant);
    if (node->detached)
        cJSON_AddFalseToObject(object, "inherit");
    if (node->billboard)
        cJSON_AddTrueToObject(object, "billboard");
    if (node->on_screen)
        json_add(object, "screen", json_numbers(node->anchor, 2));
    json_add(object, "material", override_to_json(node->override));
    write_overrides(object, node);
    if (tree_first(node->joints))
        json_add(object, "joints", joints_to_json(node->joints));
    if (node->light)
        json_add(object, "light", light_to_json(node->light));
    if (node->playbacks)
        json_add(object, "animations", playbacks_to_json(node->playbacks));
    if (node->instances)
        json_add(cJSON_AddObjectToObject(object, "instances"), "count", json_number(node->instances->len));
    return object;
}
