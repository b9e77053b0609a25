#include <assimp/material.h>

#include "base/color.h"
#include "import/assimp/scene.h"
#include "import/textures.h"

enum map {
    MAP_COLOR,
    MAP_OPACITY,
    MAP_NORMAL,
    MAP_EMISSIVE,
    MAP_ROUGHNESS,
    MAP_METALLIC,
    MAP_OCCLUSION,
    MAP_COUNT
};

/* In order of preference. */
static const enum aiTextureType MAP_TYPES[MAP_COUNT][4] = {
    [MAP_COLOR] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
    [MAP_OPACITY] = {aiTextureType_OPACITY},
    [MAP_NORMAL] = {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS, aiTextureType_HEIGHT},
    [MAP_EMISSIVE] = {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE},
    [MAP_ROUGHNESS] = {aiTextureType_DIFFUSE_ROUGHNESS},
    [MAP_METALLIC] = {aiTextureType_METALNESS},
    [MAP_OCCLUSION] = {aiTextureType_AMBIENT_OCCLUSION},
};

struct found_map {
    enum aiTextureType type; /* aiTextureType_NONE if the material names no such map */
    const struct source *image;
    unsigned uv_set;
    enum aiTextureMapMode wraps[3];
};

struct surface {
    struct conversion *conversion;
    const struct aiMesh *mesh;
    const struct aiMaterial *from;
    struct found_map maps[MAP_COUNT];
};

static const char *last_step(const char *path)
{
    const char *step = path + strlen(path);
    while (step > path && step[-1] != '/' && step[-1] != '\\')
        step--;
    return step;
}

/* An embedded image is named by its number after a star, or by the path that it once had. */
static const struct source *find_image(struct conversion *conversion, const char *name)
{
    guint64 number;
    unsigned count = conversion->scene->mNumTextures;
    if (*name == '*')
        return count && g_ascii_string_to_unsigned(name + 1, 10, 0, count - 1, &number, NULL)
                   ? &conversion->embedded[number]
                   : NULL;
    const struct source *namesake = NULL;
    for (unsigned i = 0; i < count; i++) {
        const struct source *each = &conversion->embedded[i];
        if (g_str_equal(each->name, name))
            return each;
        if (g_ascii_strcasecmp(last_step(each->name), last_step(name)) == 0)
            namesake = each;
    }
    return namesake ? namesake : sources_find(conversion->import->sources, conversion->file, name);
}

static struct surface open_surface(struct conversion *conversion, const struct aiMesh *mesh)
{
    struct surface surface = {conversion, mesh};
    if (mesh->mMaterialIndex >= conversion->scene->mNumMaterials)
        return surface;
    surface.from = conversion->scene->mMaterials[mesh->mMaterialIndex];
    for (enum map map = 0; map < MAP_COUNT; map++) {
        struct found_map *found = &surface.maps[map];
        for (const enum aiTextureType *type = MAP_TYPES[map]; *type && !found->image; type++) {
            struct aiString name;
            if (aiGetMaterialTexture(surface.from, *type, 0, &name, NULL, &found->uv_set, NULL, NULL,
                                     found->wraps, NULL) != aiReturn_SUCCESS ||
                !*name.data)
                continue;
            found->type = *type;
            if (mesh->mTextureCoords[0])
                found->image = find_image(conversion, name.data);
        }
    }
    return surface;
}

void assimp_find_textures(struct conversion *conversion, const struct aiMesh *mesh)
{
    open_surface(conversion, mesh);
}

/* NAN if it is not stated. */
static float number_of(const struct surface *surface, const char *key, unsigned type, unsigned index)
{
    float value;
    return aiGetMaterialFloatArray(surface->from, key, type, index, &value, &(unsigned){1}) ==
                   aiReturn_SUCCESS
               ? value
               : NAN;
}

static float within(float value, float least, float most, float otherwise)
{
    return isnan(value) ? otherwise : CLAMP(value, least, most);
}

/* The formats name no colour space. Blender (since its exporter that wrote "v:248") and Maya's FBX hold
 * linear colours, and the older programs hold what the screen showed. */
bool assimp_has_linear_colors(const struct conversion *conversion)
{
    const struct aiString *writer =
        assimp_metadata(conversion->scene->mMetaData, "SourceAsset_Generator", AI_AISTRING);
    if (writer && g_str_has_prefix(writer->data, "Blender"))
        return !strstr(writer->data, " v:");
    return assimp_is(conversion, "fbx") && bytes_find(bytes_head(conversion->file->content, 4096), "Maya");
}

static bool color_of(const struct surface *surface, const char *key, unsigned type, unsigned index,
                     float linear[3])
{
    struct aiColor4D color;
    if (aiGetMaterialColor(surface->from, key, type, index, &color) != aiReturn_SUCCESS)
        return false;
    const float channels[] = {color.r, color.g, color.b};
    for (int i = 0; i < 3; i++) {
        float value = within(channels[i], 0, 1, 0);
        linear[i] = surface->conversion->has_linear_colors ? value : srgb_to_linear(value);
    }
    return true;
}

static uint8_t wrap_of(enum aiTextureMapMode mode)
{
    return mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                             : WRAP_CLAMP;
}

/* `map` is the one whose placement the texture takes. */
static struct loaded_texture set_texture(const struct surface *surface, struct texture *texture,
                                         struct texture_recipe recipe, enum map map)
{
    const struct found_map *found = &surface->maps[map];
    struct loaded_texture loaded = textures_load(surface->conversion->import->textures, recipe);
    if ((texture->image = loaded.image) == NO_INDEX)
        return loaded;
    texture->uv_set = found->uv_set == 1 && surface->mesh->mTextureCoords[1];
    texture->sampler = (struct sampler){wrap_of(found->wraps[0]), wrap_of(found->wraps[1])};
    float placed[5] = {0, 0, 1, 1}; /* a struct aiUVTransform */
    aiGetMaterialFloatArray(surface->from, AI_MATKEY_UVTRANSFORM(found->type, 0), placed, &(unsigned){5});
    texture_place_from_below(texture, (double[]){placed[0], placed[1]}, (double[]){placed[2], placed[3]});
    return loaded;
}

static bool set_map(const struct surface *surface, struct texture *texture, enum texture_use use,
                    enum map map)
{
    return set_texture(surface, texture, (struct texture_recipe){use, surface->maps[map].image}, map).image !=
           NO_INDEX;
}

/* The rules are those for an MTL, whose writers have the same habits. */
static void set_base_color(const struct surface *surface, struct material *material)
{
    const struct source *color = surface->maps[MAP_COLOR].image, *opacity = surface->maps[MAP_OPACITY].image;
    struct texture_recipe recipe = {opacity ? USE_COLOR_AND_ALPHA : USE_COLOR, color,
                                    opacity == color ? NULL : opacity, 3};
    struct loaded_texture loaded = set_texture(surface, &material->textures[TEXTURE_BASE_COLOR], recipe,
                                               color ? MAP_COLOR : MAP_OPACITY);
    float flat[3] = {1, 1, 1};
    bool textured = color && loaded.image != NO_INDEX;
    bool stated = !textured && (color_of(surface, AI_MATKEY_BASE_COLOR, flat) ||
                                color_of(surface, AI_MATKEY_COLOR_DIFFUSE, flat));
    /* Black or white beside a missing texture was never meant to be seen. */
    bool leftover = surface->maps[MAP_COLOR].type && fmodf(flat[0] + flat[1] + flat[2], 3) == 0;
    if (textured || (stated && !leftover))
        memcpy(material->color, flat, sizeof flat);

    float alpha = within(number_of(surface, AI_MATKEY_OPACITY), 0, 1, 1);
    material->color[3] = alpha > 0 && !opacity ? alpha : 1;
    material->alpha_mode = material->color[3] < 1 ? ALPHA_BLEND
                           : opacity              ? alpha_mode_for(loaded.transparency)
                                                  : ALPHA_OPAQUE;
}

static void set_finish(const struct surface *surface, struct material *material)
{
    /* Without a metalness, the roughness is assimp's guess from the shininess. */
    float metallic = number_of(surface, AI_MATKEY_METALLIC_FACTOR);
    float shininess = within(number_of(surface, AI_MATKEY_SHININESS), 0, 1000, 20);
    material->roughness = MAX(powf(2 / (shininess + 2), 0.25f), 0.3f);
    if (!isnan(metallic)) {
        material->metallic = within(metallic, 0, 1, 0);
        material->roughness =
            within(number_of(surface, AI_MATKEY_ROUGHNESS_FACTOR), 0, 1, material->roughness);
    }
    const struct source *rough = surface->maps[MAP_ROUGHNESS].image,
                        *metal = surface->maps[MAP_METALLIC].image;
    if (set_texture(surface, &material->textures[TEXTURE_METALLIC_ROUGHNESS],
                    (struct texture_recipe){USE_DATA, rough, metal, 2}, rough ? MAP_ROUGHNESS : MAP_METALLIC)
            .image != NO_INDEX) {
        material->roughness = rough ? 1 : material->roughness;
        material->metallic = metal ? 1 : material->metallic;
    }
    set_map(surface, &material->textures[TEXTURE_NORMAL], USE_BUMP, MAP_NORMAL);
    set_map(surface, &material->textures[TEXTURE_OCCLUSION], USE_DATA, MAP_OCCLUSION);
    if (set_map(surface, &material->textures[TEXTURE_EMISSIVE], USE_COLOR, MAP_EMISSIVE))
        material->emissive[0] = material->emissive[1] = material->emissive[2] = 1;
    else if (!surface->maps[MAP_EMISSIVE].type)
        color_of(surface, AI_MATKEY_COLOR_EMISSIVE, material->emissive);
}

/* A COLLADA <constant> is its emission and nothing else. */
static void set_constant(const struct surface *surface, struct material *material)
{
    int model;
    if (!assimp_is(surface->conversion, "dae") ||
        aiGetMaterialIntegerArray(surface->from, AI_MATKEY_SHADING_MODEL, &model, NULL) != aiReturn_SUCCESS ||
        model != aiShadingMode_NoShading)
        return;
    material->unlit = true;
    if (material->textures[TEXTURE_BASE_COLOR].image == NO_INDEX) {
        material->textures[TEXTURE_BASE_COLOR] = material->textures[TEXTURE_EMISSIVE];
        memcpy(material->color, material->emissive, sizeof material->emissive);
    }
}

/* assimp makes up a grey one for faces that have none. */
static bool is_made_up(const struct aiMaterial *material)
{
    struct aiString name;
    return aiGetMaterialString(material, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS &&
           (g_str_equal(name.data, AI_DEFAULT_MATERIAL_NAME) || g_str_equal(name.data, "%%%DEFAULT"));
}

struct material assimp_material(struct conversion *conversion, const struct aiMesh *mesh)
{
    struct material material = material_clay();
    struct surface surface = open_surface(conversion, mesh);
    if (surface.maps[MAP_COLOR].type && !mesh->mTextureCoords[0])
        notes_warn(&conversion->import->notes, "textures are left out where the faces have no UVs");
    if (surface.from && (surface.maps[MAP_COLOR].type || !is_made_up(surface.from))) {
        set_base_color(&surface, &material);
        set_finish(&surface, &material);
        set_constant(&surface, &material);
    }
    return material;
}
