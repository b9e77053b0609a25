#include "commands/assets.h"

#include "commands/material.h"
#include "commands/recipes.h"
#include "scene/graph.h"

const struct field NEW_ASSET_NAME[] = {
    {"name", VALUE_NAME, "It replaces one of that name.", .required = true}, {0}};
const struct field OLD_ASSET_NAME[] = {{"name", VALUE_NAME, "Which one.", .required = true}, {0}};

struct asset *asset_begin(struct call *call, enum item_kind kind, const char *const *except,
                          struct error *err)
{
    if (!call_may_grow(call, err))
        return NULL;
    struct asset *asset = *(struct asset **)call->state =
        asset_create(kind, json_get_string(call->params, "name"));
    asset->recipe = recipe_create(call->method->name);
    return recipe_take(asset->recipe, call->params, call->blobs->slices, except, err) ? asset : NULL;
}

void clear_made_asset(void *state)
{
    item_unref(*(struct asset **)state);
}

bool put_made_asset(struct call *call, struct error *err)
{
    const struct asset *asset = *(struct asset **)call->state;
    const cJSON *material = param(asset->recipe->params, "material");
    for (guint i = 0; asset->looks && i < asset->looks->len; i++)
        if (!look_check(&g_array_index(asset->looks, struct look, i), material, call, err))
            return false;
    if (!scene_has_room(call->scene, asset->item.kind, asset->item.name, err))
        return false;
    scene_put(call->scene, item_ref(asset));
    return true;
}

bool remove_named_asset(struct call *call, enum item_kind kind, struct error *err)
{
    const struct item *asset = scene_require(call->scene, kind, json_get_string(call->params, "name"), err);
    return asset && graph_remove_asset(call->scene, asset, err);
}

void list_assets_of(struct call *call, enum item_kind kind, const char *key,
                    void (*describe)(cJSON *entry, const struct asset *asset))
{
    const GPtrArray *assets = ((const struct snapshot *)call->state)->items[kind];
    cJSON *list = cJSON_AddArrayToObject(call->result, key);
    for (guint i = 0; i < assets->len; i++) {
        const struct asset *asset = assets->pdata[i];
        cJSON *entry = json_append(list, cJSON_CreateObject());
        cJSON_AddStringToObject(entry, "name", asset->item.name);
        describe(entry, asset);
    }
}
