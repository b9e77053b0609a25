/* What nodes and materials refer to by name. */
#pragma once

#include "model/model.h"
#include "scene/item.h"
#include "scene/material_override.h"
#include "scene/recipe.h"

/* How a file is to be taken. None of it changes the model, which can therefore be shared. */
struct adjustment {
    struct up_choice up;
    struct trs transform;
    bool swap_yz, invert_v, invert_winding, lights;
    bool is_in_world_axes; /* it has no up axis of its own, so no world turns it */
    double depth_ratio;    /* of a shape whose size follows the world's axes, its Y over its Z; or else 0 */
};

struct resource {
    struct item item;
    struct recipe *recipe; /* NULL for a thumbnail's model, which is never saved */
    struct model *model;   /* of a texture, a block with one image and one material */

    struct adjustment adjustment; /* of a model */
    GPtrArray *overrides;         /* of a model: a struct material_override for each part, or NULL */
    struct sampler sampler;       /* of a texture */
    GBytes *source;               /* of a shader: its vertex and fragment text, each ended by NUL */
    bool blends, reads_time;      /* of a shader */
    GHashTable *uniforms;         /* of a shader: name to struct uniform_form */
};

/* What a shader declares. */
struct uniform_form {
    uint32_t components, count; /* no components for a sampler */
};

/* Returns a resource with nothing in it yet. It owns whatever is put there. */
struct resource *resource_create(enum item_kind kind, const char *name);

/* From the file's axes to those of a world that has that up axis. */
struct affine resource_placement(const struct resource *resource, enum up_axis up);
