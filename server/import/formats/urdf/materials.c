#include "import/formats/urdf/materials.h"

#include "base/color.h"
#include "import/formats/urdf/values.h"
#include "import/textures.h"

struct urdf_materials {
    struct import *import;
    const struct source *file;
    GHashTable *named; /* This maps a name to the first <material> that defines it. */
    GHashTable *rows;  /* This maps a <material> to its row in the block. */
};

static const char *texture_name(struct element *material)
{
    return element_attribute(element_child(material, "texture"), "filename");
}

static bool is_definition(struct element *material)
{
    return *element_attribute(element_child(material, "color"), "rgba") || *texture_name(material);
}

static void define(struct urdf_materials *materials, struct element *material)
{
    const char *name = element_attribute(material, "name");
    if (*name && is_definition(material) && !g_hash_table_contains(materials->named, name))
        g_hash_table_insert(materials->named, (char *)name, material);
}

/* A visual's own colour comes before its name, since exporters give many colours one name. May return NULL.
 */
static struct element *definition_for(const struct urdf_materials *materials, struct element *visual)
{
    struct element *own = element_child(visual, "material");
    return is_definition(own) ? own : g_hash_table_lookup(materials->named, element_attribute(own, "name"));
}

static const struct source *find_texture(const struct urdf_materials *materials, struct element *material)
{
    const char *name = texture_name(material);
    return *name ? sources_find(materials->import->sources, materials->file, name) : NULL;
}

struct urdf_materials *urdf_materials_create(struct import *import, const struct source *file,
                                             struct element *robot)
{
    struct urdf_materials *materials = g_new(struct urdf_materials, 1);
    *materials = (struct urdf_materials){import, file, g_hash_table_new(g_str_hash, g_str_equal),
                                         g_hash_table_new(NULL, NULL)};
    EACH_CHILD(material, robot, "material")
        define(materials, material);
    EACH_CHILD(link, robot, "link")
        EACH_CHILD(visual, link, "visual")
            define(materials, element_child(visual, "material"));
    EACH_CHILD(link, robot, "link")
        EACH_CHILD(visual, link, "visual")
            find_texture(materials, definition_for(materials, visual));
    return materials;
}

void urdf_materials_destroy(struct urdf_materials *materials)
{
    g_hash_table_unref(materials->named);
    g_hash_table_unref(materials->rows);
    g_free(materials);
}

/* The colour is sRGB, as RViz shows it. */
static bool read_color(struct material *material, struct element *color, struct error *err)
{
    double rgba[MAX_URDF_NUMBERS] = {[3] = 1};
    int count = urdf_parse_numbers(element_attribute(color, "rgba"), rgba);
    if (count == 0)
        return true;
    if (count != 3 && !urdf_numbers(color, "rgba", rgba, 4, err))
        return false;
    for (int i = 0; i < 4; i++) {
        float value = (float)CLAMP(rgba[i], 0, 1);
        material->color[i] = i < 3 ? srgb_to_linear(value) : value;
    }
    material->alpha_mode = material->color[3] < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
    return true;
}

/* A texture takes the place of the colour, whose alpha stays. */
static void apply_texture(struct material *material, const struct source *image, struct textures *textures)
{
    struct loaded_texture loaded = textures_load(textures, (struct texture_desc){USE_COLOR_AND_ALPHA, image});
    if (loaded.image == NO_INDEX)
        return;
    material->textures[TEXTURE_BASE_COLOR].image = loaded.image;
    material_whiten(material);
    if (material->alpha_mode == ALPHA_OPAQUE)
        material->alpha_mode = alpha_mode_for(loaded.transparency);
}

static bool add_material(struct urdf_materials *materials, struct element *definition, struct error *err)
{
    struct material material = material_clay();
    material.ignores_vertex_colors = true;
    if (!read_color(&material, element_child(definition, "color"), err))
        return error_prefix(err, "the material '%.300s'", element_attribute(definition, "name"));
    apply_texture(&material, find_texture(materials, definition), materials->import->textures);
    uint32_t row = builder_add_material(materials->import->builder, &material);
    g_hash_table_insert(materials->rows, definition, GUINT_TO_POINTER(row));
    return true;
}

bool urdf_material_of(struct urdf_materials *materials, struct element *visual, uint32_t *row,
                      struct error *err)
{
    struct element *definition = definition_for(materials, visual);
    const char *name = element_attribute(element_child(visual, "material"), "name");
    if (!definition && *name)
        warnings_add(&materials->import->warnings, "the material '%s' is not defined", name);
    if (definition && !g_hash_table_contains(materials->rows, definition) &&
        !add_material(materials, definition, err))
        return false;
    *row = definition ? GPOINTER_TO_UINT(g_hash_table_lookup(materials->rows, definition)) : NO_INDEX;
    return true;
}
