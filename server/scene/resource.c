#include "scene/resource.h"

#include "model/world.h"

static void clear_resource(void *item)
{
    struct resource *resource = item;
    recipe_destroy(resource->recipe);
    model_unref(resource->model);
    g_clear_pointer(&resource->overrides, g_ptr_array_unref);
    g_clear_pointer(&resource->source, g_bytes_unref);
    g_clear_pointer(&resource->uniforms, g_hash_table_unref);
}

struct resource *resource_create(enum item_kind kind, const char *name)
{
    struct resource resource = {.adjustment.transform = TRS_IDENTITY};
    return item_create(&resource, sizeof resource, kind, name, clear_resource);
}

/* The half turn about Y that a model which faces backwards was given is meant about the vertical. */
static struct trs transform_in_z_up(const struct resource *resource)
{
    struct trs transform = resource->adjustment.transform;
    if (resource->model->block.facts.faces_backwards && transform.rotation.y == 1)
        transform.rotation = (struct quat){.z = 1};
    return transform;
}

struct affine resource_placement(const struct resource *resource, enum up_axis up)
{
    static const struct affine SWAP = {.axis = {{.x = 1}, {.z = 1}, {.y = 1}}};
    /* Each is the shortest turn that takes its axis to +Y. */
    static const struct affine STAND_UP[UP_AXIS_COUNT] = {
        [UP_Z] = {.axis = {{.x = 1}, {.z = -1}, {.y = 1}}},
        [UP_X] = {.axis = {{.y = 1}, {.x = -1}, {.z = 1}}},
        [UP_MINUS_X] = {.axis = {{.y = -1}, {.x = 1}, {.z = 1}}},
        [UP_MINUS_Y] = {.axis = {{.x = 1}, {.y = -1}, {.z = -1}}},
        [UP_MINUS_Z] = {.axis = {{.x = 1}, {.z = 1}, {.y = -1}}},
    };
    const struct adjustment *adjustment = &resource->adjustment;
    struct trs transform = up == UP_Z ? transform_in_z_up(resource) : adjustment->transform;
    struct affine placement = affine_from_trs(&transform);
    if (up == UP_Z && !adjustment->is_in_world_axes) {
        double ratio = adjustment->depth_ratio > 0 ? adjustment->depth_ratio : 1;
        struct affine stretch = {.axis = {{.x = 1}, {.y = 1 / ratio}, {.z = ratio}}};
        struct affine stood = world_from_level_affine(stretch, up);
        placement = affine_multiply(&placement, &stood);
    }
    if (adjustment->up.axis != UP_Y)
        placement = affine_multiply(&placement, &STAND_UP[adjustment->up.axis]);
    return adjustment->swap_yz ? affine_multiply(&placement, &SWAP) : placement;
}
