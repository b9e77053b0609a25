#include "import/mtl.h"

#include <math.h>

#include "base/color.h"
#include "import/text.h"
#include "import/textures.h"

enum map { MAP_COLOR, MAP_OPACITY, MAP_NORMAL, MAP_EMISSIVE, MAP_ROUGHNESS, MAP_METALLIC, MAP_COUNT };

struct map_statement {
    char *name;
    double offset[3], scale[3], strength[1];
    bool clamped;
};

/* What the library says. A number is NAN if it is not stated. */
struct entry {
    struct source library;
    double diffuse[3], emissive[3];
    double dissolve, transparency, shininess, roughness, metallic;
    struct map_statement maps[MAP_COUNT];
};

struct mtl {
    struct import *import;
    GHashTable *entries;   /* by name */
    GHashTable *libraries; /* the sources that were read */
    struct entry *first;
    bool lacks_library;
};

static void free_entry(void *data)
{
    struct entry *entry = data;
    for (int i = 0; i < MAP_COUNT; i++)
        g_free(entry->maps[i].name);
    g_free(entry);
}

struct mtl *mtl_create(struct import *import)
{
    struct mtl mtl = {import, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry),
                      g_hash_table_new(NULL, NULL)};
    return g_memdup2(&mtl, sizeof mtl);
}

void mtl_destroy(struct mtl *mtl)
{
    g_hash_table_unref(mtl->entries);
    g_hash_table_unref(mtl->libraries);
    g_free(mtl);
}

/* False, with the text where it was, if what follows is not an option. */
static bool read_map_option(struct text *text, struct map_statement *map)
{
    struct text rest = *text;
    struct word option = text_word(&rest);
    if (word_is(option, "-o") || word_is(option, "-s"))
        text_numbers(&rest, word_is(option, "-o") ? map->offset : map->scale, 3);
    else if (word_is(option, "-t") || word_is(option, "-mm"))
        text_numbers(&rest, (double[3]){0}, 3);
    else if (word_is(option, "-bm"))
        text_numbers(&rest, map->strength, 1);
    else if (word_is(option, "-clamp"))
        map->clamped = word_is(text_word(&rest), "on");
    else if (option.size > 1 && *option.data == '-' && !memchr(option.data, '.', option.size))
        text_word(&rest); /* every other option has one argument */
    else
        return false;
    *text = rest;
    return true;
}

static void read_map(struct text *text, struct map_statement *map)
{
    g_free(map->name);
    *map = (struct map_statement){.scale = {1, 1, 1}, .strength = {1}};
    while (read_map_option(text, map))
        continue;
    map->name = text_name(text);
    if (!*map->name || g_str_equal(map->name, ".")) /* Blender writes a dot for an image without a file */
        g_clear_pointer(&map->name, g_free);
}

static void read_color(struct text *text, double color[3])
{
    if (text_numbers(text, color, 3) == 1)
        color[1] = color[2] = color[0];
    double full =
        color[0] > 10 || color[1] > 10 || color[2] > 10 ? UINT8_MAX : 1; /* a little over 1 is only bright */
    for (int i = 0; i < 3; i++)
        color[i] /= full;
}

static void read_statement(struct text *text, struct word keyword, struct entry *entry)
{
    static const struct {
        const char *keyword;
        enum map map;
    } MAPS[] = {
        {"map_kd", MAP_COLOR},    {"map_d", MAP_OPACITY},    {"norm", MAP_NORMAL},
        {"map_bump", MAP_NORMAL}, {"bump", MAP_NORMAL},      {"map_kn", MAP_NORMAL},
        {"map_ke", MAP_EMISSIVE}, {"map_pr", MAP_ROUGHNESS}, {"map_pm", MAP_METALLIC},
    };
    const struct {
        const char *keyword;
        double *value;
    } numbers[] = {{"d", &entry->dissolve},
                   {"tr", &entry->transparency},
                   {"ns", &entry->shininess},
                   {"pr", &entry->roughness},
                   {"pm", &entry->metallic}};
    for (size_t i = 0; i < G_N_ELEMENTS(MAPS); i++)
        if (word_is(keyword, MAPS[i].keyword))
            read_map(text, &entry->maps[MAPS[i].map]);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (word_is(keyword, numbers[i].keyword))
            text_numbers(text, numbers[i].value, 1);
    if (word_is(keyword, "kd") || word_is(keyword, "ke"))
        read_color(text, word_is(keyword, "kd") ? entry->diffuse : entry->emissive);
}

/* NULL if the name is taken: the first definition stands. */
static struct entry *add_entry(struct mtl *mtl, const struct source *library, char *name)
{
    if (g_hash_table_contains(mtl->entries, name) || g_hash_table_size(mtl->entries) == MAX_MODEL_ITEMS) {
        g_free(name);
        return NULL;
    }
    struct entry fresh = {*library, {NAN, NAN, NAN}, {0}, NAN, NAN, NAN, NAN, NAN};
    struct entry *entry = g_memdup2(&fresh, sizeof fresh);
    g_hash_table_insert(mtl->entries, name, entry);
    mtl->first = mtl->first ? mtl->first : entry;
    return entry;
}

static void read_library(struct mtl *mtl, const struct source *obj, const char *name)
{
    const struct source *library = sources_find(mtl->import->sources, obj, name);
    mtl->lacks_library |= !library;
    if (!library || !g_hash_table_add(mtl->libraries, (void *)library))
        return;
    struct bytes content = library->content;
    g_autofree char *converted = text_convert_utf16(&content);
    struct entry *entry = NULL;
    for (struct text text = text_open(content, &mtl->import->notes); text_seek_word(&text);
         text_next_line(&text)) {
        struct word keyword = text_word(&text);
        if (word_is(keyword, "newmtl"))
            entry = add_entry(mtl, library, text_name(&text));
        else if (entry)
            read_statement(&text, keyword, entry);
    }
}

/* Spaces separate names, but names hold spaces too: so one ends only at ".mtl". */
void mtl_add_libraries(struct mtl *mtl, const struct source *obj, const char *names)
{
    for (const char *start = names + strspn(names, " \t\""); *start; start += strspn(start, " \t\"")) {
        const char *end = start;
        while (*end &&
               !(end - start > 4 && strchr(" \t\"", *end) && g_ascii_strncasecmp(end - 4, ".mtl", 4) == 0))
            end++;
        g_autofree char *name = g_strndup(start, (size_t)(end - start));
        read_library(mtl, obj, name);
        start = end;
    }
}

/* Some exporters write one material and never say usemtl. */
static const struct entry *find_entry(const struct mtl *mtl, const char *name)
{
    if (!name)
        return g_hash_table_size(mtl->entries) == 1 && mtl->first->maps[MAP_COLOR].name ? mtl->first : NULL;
    return g_hash_table_lookup(mtl->entries, name);
}

static const struct source *map_source(struct mtl *mtl, const struct entry *entry, enum map map)
{
    const char *name = entry->maps[map].name;
    return name ? sources_find(mtl->import->sources, &entry->library, name) : NULL;
}

void mtl_find_textures(struct mtl *mtl, const char *name)
{
    const struct entry *entry = find_entry(mtl, name);
    for (enum map map = 0; entry && map < MAP_COUNT; map++)
        map_source(mtl, entry, map);
}

static float within(double value, double least, double most, double otherwise)
{
    return (float)(isnan(value) ? otherwise : CLAMP(value, least, most));
}

static struct loaded_texture set_texture(struct mtl *mtl, struct texture *texture,
                                         struct texture_recipe recipe, const struct map_statement *map)
{
    struct loaded_texture loaded = textures_load(mtl->import->textures, recipe);
    if ((texture->image = loaded.image) == NO_INDEX)
        return loaded;
    texture_place_from_below(texture, map->offset, map->scale);
    texture->sampler.wrap_u = texture->sampler.wrap_v = map->clamped ? WRAP_CLAMP : WRAP_REPEAT;
    return loaded;
}

static void set_base_color(struct mtl *mtl, const struct entry *entry, struct material *material)
{
    const struct source *color = map_source(mtl, entry, MAP_COLOR),
                        *opacity = map_source(mtl, entry, MAP_OPACITY);
    /* Without map_d, a colour map's alpha is as likely to hold gloss or junk. */
    struct texture_recipe recipe = {opacity ? USE_COLOR_AND_ALPHA : USE_COLOR, color,
                                    opacity == color ? NULL : opacity, 3};
    struct loaded_texture loaded = set_texture(mtl, &material->textures[TEXTURE_BASE_COLOR], recipe,
                                               &entry->maps[color ? MAP_COLOR : MAP_OPACITY]);
    /* Beside a texture, Kd is the exporter's leftover: Blender writes 0.64 and others 0. */
    bool textured = color && loaded.image != NO_INDEX;
    bool leftover =
        entry->maps[MAP_COLOR].name && entry->diffuse[0] + entry->diffuse[1] + entry->diffuse[2] == 0;
    for (int i = 0; i < 3 && (textured || (!leftover && !isnan(entry->diffuse[0]))); i++)
        material->color[i] = textured ? 1 : srgb_to_linear(within(entry->diffuse[i], 0, 1, 1));

    loaded.transparency = opacity ? loaded.transparency : TRANSPARENCY_NONE;
    /* Exporters disagree on which end of these is opaque, but none means to hide a material altogether. */
    float alpha = within(entry->dissolve, 0, 1, 1 - within(entry->transparency, 0, 1, 0));
    material->color[3] = alpha > 0 ? alpha : 1;
    material->alpha_mode = material->color[3] < 1 ? ALPHA_BLEND : alpha_mode_for(loaded.transparency);
}

static void set_finish(struct mtl *mtl, const struct entry *entry, struct material *material)
{
    const struct source *rough = map_source(mtl, entry, MAP_ROUGHNESS),
                        *metal = map_source(mtl, entry, MAP_METALLIC);
    /* Blinn-Phong's exponent n matches a GGX lobe whose alpha squared is 2 / (n + 2). */
    double from_shininess = pow(2 / (within(entry->shininess, 0, 1000, 20) + 2), 0.25);
    material->roughness = within(entry->roughness, 0, 1, MAX(from_shininess, 0.3));
    material->metallic = within(entry->metallic, 0, 1, 0);
    struct texture_recipe recipe = {USE_DATA, rough, metal, 2};
    if (set_texture(mtl, &material->textures[TEXTURE_METALLIC_ROUGHNESS], recipe,
                    &entry->maps[rough ? MAP_ROUGHNESS : MAP_METALLIC])
            .image != NO_INDEX) {
        material->roughness = rough ? 1 : material->roughness;
        material->metallic = metal ? 1 : material->metallic;
    }
    recipe = (struct texture_recipe){USE_BUMP, map_source(mtl, entry, MAP_NORMAL)};
    if (set_texture(mtl, &material->textures[TEXTURE_NORMAL], recipe, &entry->maps[MAP_NORMAL]).image !=
        NO_INDEX)
        material->normal_scale = within(entry->maps[MAP_NORMAL].strength[0], -10, 10, 1);

    recipe = (struct texture_recipe){USE_COLOR, map_source(mtl, entry, MAP_EMISSIVE)};
    bool glows =
        set_texture(mtl, &material->textures[TEXTURE_EMISSIVE], recipe, &entry->maps[MAP_EMISSIVE]).image !=
        NO_INDEX;
    for (int i = 0; i < 3; i++)
        material->emissive[i] = glows ? 1
                                : entry->maps[MAP_EMISSIVE].name
                                    ? 0
                                    : srgb_to_linear(within(entry->emissive[i], 0, 1, 0));
}

struct material mtl_material(struct mtl *mtl, const char *name, bool has_uvs)
{
    struct material material = material_clay();
    const struct entry *found = find_entry(mtl, name);
    if (!found) {
        if (name && !mtl->lacks_library && !g_str_equal(name, "(null)") &&
            !g_str_equal(name, "None")) /* Blender's */
            notes_warn(&mtl->import->notes, "no library defines the material '%s'", name);
        return material;
    }
    struct entry entry = *found;
    if (!has_uvs && entry.maps[MAP_COLOR].name) {
        notes_warn(&mtl->import->notes, "textures are left out, since the faces have no UVs");
        memset(entry.maps, 0, sizeof entry.maps);
    }
    set_base_color(mtl, &entry, &material);
    set_finish(mtl, &entry, &material);
    return material;
}
