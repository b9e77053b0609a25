#include "scene/asset.h"

static void clear_asset(void *item)
{
    struct asset *asset = item;
    recipe_destroy(asset->recipe);
    model_unref(asset->model);
    g_clear_pointer(&asset->looks, g_array_unref);
    g_clear_pointer(&asset->source, g_bytes_unref);
    g_clear_pointer(&asset->uniforms, g_hash_table_unref);
}

struct asset *asset_create(enum item_kind kind, const char *name)
{
    struct asset asset = {.adjustment.transform = TRS_IDENTITY};
    return item_create(&asset, sizeof asset, kind, name, clear_asset);
}

GArray *looks_create(void)
{
    GArray *looks = g_array_new(false, true, sizeof(struct look));
    g_array_set_clear_func(looks, look_clear);
    return looks;
}

struct affine asset_placement(const struct asset *asset)
{
    static const struct affine SWAP = {.axis = {{.x = 1}, {.z = 1}, {.y = 1}}};
    static const struct affine STAND_UP = {.axis = {{.x = 1}, {.z = -1}, {.y = 1}}};
    struct affine placement = affine_from_trs(&asset->adjustment.transform);
    if (asset->adjustment.up_axis == UP_Z)
        placement = affine_multiply(&placement, &STAND_UP);
    return asset->adjustment.swap_yz ? affine_multiply(&placement, &SWAP) : placement;
}
