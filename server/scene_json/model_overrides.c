#include "scene_json/model_overrides.h"

#include "scene/resource.h"
#include "scene_json/material.h"

#define MAX_OVERRIDES 4096

static const struct field INNER_FIELDS[] = {
    GROUP(inner_override_params, transform, TRANSFORM_FIELDS),
    LABEL_FIELD(inner_override_params, "The label of all the parts in and beneath this node of the model."),
    {0},
};

static const struct field PART_FIELDS[] = {
    {PARAM(part_override_params, visible), "Whether the part is drawn.", .initial = "true"},
    LABEL_FIELD(part_override_params,
                "The part's label, from 1 to 65535, in place of any other that it would have."),
    {PARAM(part_override_params, material),
     "Changes to this part's material, on top of the node's own `material` and in the same form.",
     .fields = MATERIAL_FIELDS, .terse = true},
    {0},
};

const struct field OVERRIDE_FIELDS[] = {
    {OBJECTS(VALUE_MAP, override_params, nodes, .fields = INNER_FIELDS, .terse = true),
     "Changes to the nodes inside the model, by name or number. Each has a node's `translation`, "
     "`rotation`, `scale`, `shear` or `matrix`, which replace the model's own and those of any clip, or a "
     "`label` for all that is in and beneath it. A null "
     "removes one.",
     .length = MAX_OVERRIDES},
    {OBJECTS(VALUE_MAP, override_params, parts, .fields = PART_FIELDS),
     "Changes to single parts of the model, by name or number. A null removes one.", .length = MAX_OVERRIDES},
    {0},
};

void label_update(uint16_t *label, const struct integer_param *param)
{
    if (param->present)
        *label = param->given ? (uint16_t)param->value : 0;
}

void write_label(cJSON *object, uint16_t label)
{
    if (label)
        json_add(object, "label", json_number(label));
}

bool require_in_model(const struct call *call, const struct node *node, enum block_table table,
                      const char *key, struct error *err)
{
    if (call->replaying) /* a model that was replaced may have left stale keys, which do nothing */
        return true;
    if (!node->model)
        return error_set(err, ERROR_NOT_FOUND, "node '%s' shows no model, so it has no '%s'", node->item.name,
                         key);
    static const char *const NOUNS[] = {
        [TABLE_NODES] = "node", [TABLE_PARTS] = "part", [TABLE_CLIPS] = "clip", [TABLE_VARIANTS] = "variant"};
    const struct resource *resource = scene_require(call->scene, ITEM_MODEL, node->model, err);
    if (!resource || block_find(&resource->model->block, table, key) != NO_INDEX)
        return resource;
    if (!resource->recipe) /* a thumbnail's model has no name that its client knows */
        return error_set(err, ERROR_NOT_FOUND, "the model has no %s '%s'", NOUNS[table], key);
    return error_set(err, ERROR_NOT_FOUND, "the model '%s' has no %s '%s'; model.get lists them", node->model,
                     NOUNS[table], key);
}

/* How to keep the overrides of one of a model's tables. */
struct override_kind {
    const char *name;
    enum block_table table;
    void *(*copy)(const void *old); /* NULL gives one that changes nothing */
    GDestroyNotify destroy;
    bool (*update)(void *override, const char *key, const void *params, const struct call *call,
                   struct error *err);
};

static void *copy_inner(const void *old)
{
    return g_memdup2(old ? old : &(struct inner_override){.transform = TRS_IDENTITY},
                     sizeof(struct inner_override));
}

static bool update_inner(void *override, const char *key, const void *change,
                         G_GNUC_UNUSED const struct call *call, struct error *err)
{
    struct inner_override *inner = override;
    const struct inner_override_params *changes = change;
    const struct transform_params *params = &changes->transform;
    label_update(&inner->label, &changes->label);
    if (params->matrix.present || params->translation.present)
        inner->has_translation = params->matrix.given || params->translation.given;
    if (params->matrix.present || params->rotation.present)
        inner->has_rotation = params->matrix.given || params->rotation.given;
    if (params->matrix.present || params->scale.present)
        inner->has_scale = params->matrix.given || params->scale.given;
    if (!transform_update(&inner->transform, params, err))
        return false;
    inner->has_scale |= params->shear.given || vec_length(inner->transform.shear) > 0;
    return transform_check(&inner->transform, key, err);
}

static void *copy_part(const void *old)
{
    struct part_override *part =
        g_memdup2(old ? old : &(struct part_override){.override = &NO_OVERRIDE}, sizeof *part);
    override_ref(part->override);
    return part;
}

static void free_part(void *part)
{
    override_unref(((struct part_override *)part)->override);
    g_free(part);
}

static bool update_part(void *override, G_GNUC_UNUSED const char *key, const void *change,
                        const struct call *call, struct error *err)
{
    struct part_override *part = override;
    const struct part_override_params *params = change;
    if (params->visible.present)
        part->hidden = !params->visible.value;
    label_update(&part->label, &params->label);
    override_update(&part->override, &params->material);
    return override_check(part->override, &params->material, call, err);
}

static const struct override_kind INNER_NODES = {"nodes", TABLE_NODES, copy_inner, g_free, update_inner};
static const struct override_kind PARTS = {"parts", TABLE_PARTS, copy_part, free_part, update_part};

static bool update_tree(GTree **tree, const struct override_kind *kind, const void *param,
                        const struct node *node, const struct call *call, struct error *err)
{
    const struct any_list *changes = param;
    if (!changes->present)
        return true;
    g_autoptr(GTree) old = g_steal_pointer(tree);
    if (!changes->given)
        return true;
    GTree *fresh = *tree = named_tree_create(kind->destroy);
    for (GTreeNode *each = tree_first(old); each; each = g_tree_node_next(each))
        g_tree_insert(fresh, g_strdup(g_tree_node_key(each)), kind->copy(g_tree_node_value(each)));
    const struct any_pointer *change = (const void *)changes->items;
    for (size_t i = 0; i < changes->count; i++, change++) {
        const char *key = changes->keys[i];
        if (!change->given) {
            g_tree_remove(fresh, key);
            continue;
        }
        void *override = kind->copy(g_tree_lookup(fresh, key));
        g_tree_insert(fresh, g_strdup(key), override);
        if (!require_in_model(call, node, kind->table, key, err) ||
            !kind->update(override, key, change->value, call, err))
            return false;
    }
    return g_tree_nnodes(fresh) <= MAX_OVERRIDES ||
           error_set(err, ERROR_LIMIT, "a node's %s are limited to %d", kind->name, MAX_OVERRIDES);
}

bool overrides_update(struct node *node, const struct override_params *params, const struct call *call,
                      struct error *err)
{
    return update_tree(&node->inner, &INNER_NODES, &params->nodes, node, call, err) &&
           update_tree(&node->parts, &PARTS, &params->parts, node, call, err);
}

static cJSON *inner_to_json(const struct inner_override *inner)
{
    cJSON *object = cJSON_CreateObject();
    write_transform(object, &inner->transform);
    if (!inner->has_translation)
        cJSON_DeleteItemFromObject(object, "translation");
    if (!inner->has_rotation)
        cJSON_DeleteItemFromObject(object, "rotation");
    if (!inner->has_scale)
        cJSON_DeleteItemFromObject(object, "scale");
    write_label(object, inner->label);
    return object;
}

void write_overrides(cJSON *object, const struct node *node)
{
    cJSON *inner = tree_first(node->inner) ? cJSON_AddObjectToObject(object, "nodes") : NULL;
    for (GTreeNode *each = tree_first(node->inner); each; each = g_tree_node_next(each))
        json_add(inner, g_tree_node_key(each), inner_to_json(g_tree_node_value(each)));
    cJSON *parts = tree_first(node->parts) ? cJSON_AddObjectToObject(object, "parts") : NULL;
    for (GTreeNode *each = tree_first(node->parts); each; each = g_tree_node_next(each)) {
        const struct part_override *part = g_tree_node_value(each);
        cJSON *entry = cJSON_AddObjectToObject(parts, g_tree_node_key(each));
        cJSON_AddBoolToObject(entry, "visible", !part->hidden);
        write_label(entry, part->label);
        json_add(entry, "material", override_to_json(part->override));
    }
}
