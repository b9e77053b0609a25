#include "scene/asset.h"

static void clear_source_file(void *data)
{
    struct source_file *file = data;
    g_free(file->name);
    blob_unref(file->bytes.blob);
}

GArray *source_files_create(void)
{
    GArray *files = g_array_new(false, true, sizeof(struct source_file));
    g_array_set_clear_func(files, clear_source_file);
    return files;
}

static void clear_model_asset(void *item)
{
    struct model_asset *asset = item;
    model_unref(asset->model);
    g_clear_pointer(&asset->sources, g_array_unref);
}

struct model_asset *model_asset_create(const char *name, struct model *model, enum up_axis up_axis,
                                       GArray *sources)
{
    struct model_asset asset = {
        .model = model_ref(model),
        .up_axis = up_axis,
        .sources = sources ? g_array_ref(sources) : NULL,
    };
    return item_create(&asset, sizeof asset, ITEM_MODEL, name, clear_model_asset);
}

struct affine model_asset_upright(const struct model_asset *asset)
{
    if (asset->up_axis == UP_Z)
        return (struct affine){.axis = {vec(1, 0, 0), vec(0, 0, -1), vec(0, 1, 0)}};
    return AFFINE_IDENTITY;
}
