#include "import/3mf/paint.h"

static bool has_rows(const uint32_t rows[3], size_t count)
{
    return rows[0] < count && rows[1] < count && rows[2] < count;
}

/* Only a material's alpha lets light through, and SolidWorks writes 0 there for solid ones. */
static void lay_colors(struct paint *paint, const struct resource *group, const uint32_t rows[3],
                       bool multiplies)
{
    bool is_material = group->kind == RESOURCE_MATERIALS;
    for (int corner = 0; corner < 3; corner++) {
        struct rgba color = group->colors.items[rows[is_material ? 0 : corner]];
        uint8_t alpha = color.at[3];
        if (!paint->stated)
            color.at[3] = UINT8_MAX;
        texel_lay_over(paint->colors[corner].at, color.at, multiplies);
        if (is_material && alpha > 0)
            paint->colors[corner].at[3] = alpha;
    }
}

/* Textures are merged into one image, so they must agree on where they lie. Otherwise the upper one wins. */
static void lay_texture(struct paint *paint, const struct resource *texture, const struct resource *group,
                        const uint32_t rows[3], bool multiplies, struct notes *notes)
{
    struct uv uvs[3] = {group->uvs.items[rows[0]], group->uvs.items[rows[1]], group->uvs.items[rows[2]]};
    if (paint->texture_count > 0 && memcmp(uvs, paint->uvs, sizeof uvs) != 0) {
        notes_warn(notes, "where layered textures have different UVs, only the upper one is shown");
        paint->texture_count = 0;
    }
    memcpy(paint->uvs, uvs, sizeof uvs);
    paint->textures[paint->texture_count].texture = texture;
    paint->textures[paint->texture_count++].multiplies = multiplies;
}

static void lay(struct paint *paint, const struct document *document, const struct property *layer,
                bool multiplies, struct notes *notes)
{
    const struct resource *group = document_resource(document, layer->group);
    const struct resource *texture = group ? document_resource(document, group->source) : NULL;
    if (group && has_rows(layer->rows, group->colors.count)) {
        lay_colors(paint, group, layer->rows, multiplies);
    } else if (texture && texture->kind == RESOURCE_TEXTURE && has_rows(layer->rows, group->uvs.count)) {
        lay_texture(paint, texture, group, layer->rows, multiplies, notes);
    } else {
        notes_warn(notes, "colours and materials that the file does not define are left out");
        return;
    }
    paint->stated = true;
}

struct paint paint_resolve(const struct document *document, const struct property *property,
                           struct notes *notes)
{
    struct paint paint = {0};
    memset(paint.colors, UINT8_MAX, sizeof paint.colors);
    if (property->group == NO_INDEX)
        return paint;
    const struct resource *group = document_resource(document, property->group);
    if (!group || group->layer_count == 0 ||
        !has_rows(property->rows, group->indices.count / group->layer_count)) {
        lay(&paint, document, property, false, notes);
        return paint;
    }
    for (uint32_t i = 0; i < group->layer_count; i++) {
        struct property layer = {group->layers[i]};
        for (int corner = 0; corner < 3; corner++)
            layer.rows[corner] =
                group->indices.items[(size_t)property->rows[corner] * group->layer_count + i];
        lay(&paint, document, &layer, group->multiplies[i], notes);
    }
    return paint;
}
