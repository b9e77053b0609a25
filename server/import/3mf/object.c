/* Sorts an object's triangles into a part for each colour or stack of textures. */
#include "import/3mf/object.h"

#include "base/color.h"
#include "import/soup.h"
#include "model/weld.h"

/* Beyond this many groups, colours go into vertices, and what lies beneath a texture is white. */
#define MAX_GROUPS 64

static const struct rgba WHITE = {{UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};

struct sorter {
    struct import *import;
    struct package *package;
    struct soup soup;
    uint32_t name;
    struct welder groups, stacks, colors, uvs; /* each numbers its soup rows as they are first met */
};

/* How triangles of one property go into the soup. */
struct sorted {
    uint32_t group, colors[3], uvs[3];
    bool textured;
};

static bool add_texture(struct sorter *sorter, const struct paint *paint, struct rgba beneath,
                        struct material *material, struct error *err)
{
    struct texture_layer layers[MAX_TEXTURE_LAYERS];
    size_t count = 0;
    struct texture *slot = &material->textures[TEXTURE_BASE_COLOR];
    for (uint32_t i = 0; i < paint->texture_count; i++) {
        const struct resource *texture = paint->textures[i].texture;
        const char *path = texture->name ? texture->name : "";
        int64_t part = package_find(sorter->package, path);
        const struct source *image = part < 0 ? NULL : package_read(sorter->package, part, err);
        if (image)
            layers[count++] = (struct texture_layer){image, paint->textures[i].multiplies};
        else if (part >= 0 && err->kind == ERROR_LIMIT)
            return false;
        else
            notes_warn(&sorter->import->notes, "the texture '%s' is left out: %s", path,
                       part < 0 ? "it is missing from the archive" : err->message);
        slot->sampler = texture->sampler;
    }
    slot->image = textures_load_layers(sorter->import->textures, beneath.at, layers, count);
    if (slot->image != NO_INDEX)
        material_whiten(material);
    return true;
}

static bool add_group(struct sorter *sorter, const struct paint *paint, struct rgba color, struct error *err)
{
    struct material material = material_clay();
    for (int i = 0; paint->stated && i < 3; i++)
        material.color[i] = srgb_to_linear((float)color.at[i] / UINT8_MAX);
    material.color[3] = (float)color.at[3] / UINT8_MAX;
    material.alpha_mode = color.at[3] < UINT8_MAX ? ALPHA_BLEND : ALPHA_OPAQUE;
    if (paint->texture_count > 0 && !add_texture(sorter, paint, color, &material, err))
        return false;
    soup_add_group(&sorter->soup, sorter->name, &material);
    return true;
}

static uint32_t color_row(struct sorter *sorter, struct rgba color)
{
    uint32_t row = welder_add(&sorter->colors, (struct weld_key){{load_u32(color.at)}});
    if (row == soup_row_count(&sorter->soup, ATTRIBUTE_COLOR))
        soup_add_row(&sorter->soup, ATTRIBUTE_COLOR,
                     (double[]){color.at[0], color.at[1], color.at[2], color.at[3]});
    return row;
}

static uint32_t uv_row(struct sorter *sorter, struct uv uv)
{
    uint32_t row = welder_add(&sorter->uvs, weld_key_of_floats((float[3]){uv.at[0], uv.at[1]}));
    if (row == soup_row_count(&sorter->soup, ATTRIBUTE_UV0))
        soup_add_row(&sorter->soup, ATTRIBUTE_UV0, (double[]){uv.at[0], uv.at[1]});
    return row;
}

/* The same for the same textures, laid in the same way; 0 for none. */
static uint32_t stack_number(struct sorter *sorter, const struct paint *paint)
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < paint->texture_count; i++) {
        uintptr_t texture = (uintptr_t)paint->textures[i].texture | paint->textures[i].multiplies;
        number =
            1 + welder_add(&sorter->stacks, (struct weld_key){{number, (uint32_t)texture, texture >> 32}});
    }
    return number;
}

static bool sort(struct sorter *sorter, const struct paint *paint, struct sorted *sorted, struct error *err)
{
    bool crowded = sorter->groups.count >= MAX_GROUPS;
    bool even = memcmp(paint->colors, paint->colors + 1, 2 * sizeof *paint->colors) == 0;
    bool by_vertex = paint->stated && paint->texture_count == 0 && (crowded || !even);
    struct rgba color = by_vertex || crowded ? WHITE : paint->colors[0];
    sorted->textured = paint->texture_count > 0;
    sorted->group = welder_add(
        &sorter->groups,
        (struct weld_key){{load_u32(color.at), stack_number(sorter, paint), paint->stated + by_vertex}});
    for (int i = 0; i < 3; i++) {
        sorted->colors[i] = by_vertex ? color_row(sorter, paint->colors[i]) : 0;
        sorted->uvs[i] = sorted->textured ? uv_row(sorter, paint->uvs[i]) : NO_INDEX;
    }
    return sorted->group < sorter->soup.groups.count || add_group(sorter, paint, color, err);
}

static void add_triangle(struct soup *soup, const struct triangle *triangle, const struct sorted *sorted)
{
    for (size_t i = 0, corner = soup->ended_corners; i < 3; i++, corner++) {
        soup_add_corner(soup, triangle->points[i]);
        soup_choose(soup, ATTRIBUTE_COLOR, corner, sorted->colors[i]);
        if (sorted->textured)
            soup_choose(soup, ATTRIBUTE_UV0, corner, sorted->uvs[i]);
    }
    soup_end_face(soup, sorted->group, 0);
}

static bool sort_triangles(struct sorter *sorter, const struct document *document,
                           const struct resource *object, const struct paint *inherited, struct error *err)
{
    struct sorted sorted = {0};
    color_row(sorter, WHITE); /* row 0, for the corners whose colour is their material's */
    for (size_t i = 0; i < object->triangles.count; i++) {
        const struct triangle *triangle = &object->triangles.items[i];
        if (i == 0 || memcmp(&triangle->property, &triangle[-1].property, sizeof triangle->property) != 0) {
            struct paint paint = paint_resolve(document, &triangle->property, &sorter->import->notes);
            if (!sort(sorter, paint.stated ? &paint : inherited, &sorted, err))
                return false;
        }
        add_triangle(&sorter->soup, triangle, &sorted);
    }
    if (sorter->colors.count == 1)
        sorter->soup.rows[ATTRIBUTE_COLOR].count = sorter->soup.corners[ATTRIBUTE_COLOR].count = 0;
    return true;
}

bool object_build(struct import *import, struct package *package, const struct document *document,
                  const struct resource *object, const struct paint *inherited, struct error *err)
{
    struct sorter sorter = {
        .import = import,
        .package = package,
        .soup = {{object->points.items, object->points.count}, .full_color = UINT8_MAX},
        .name = builder_add_name(import->builder, object->name),
        .groups = welder_create(0),
        .stacks = welder_create(0),
        .colors = welder_create(0),
        .uvs = welder_create(0),
    };
    bool done =
        sort_triangles(&sorter, document, object, inherited, err) && soup_build(&sorter.soup, import, err);
    sorter.soup.points.items = NULL; /* they are the object's */
    soup_clear(&sorter.soup);
    welder_clear(&sorter.groups);
    welder_clear(&sorter.stacks);
    welder_clear(&sorter.colors);
    welder_clear(&sorter.uvs);
    return done;
}
