/* Reads a glTF's materials and their textures. */
#include "import/formats/gltf/drake.h"
#include "import/formats/gltf/gltf.h"
#include "import/textures.h"

enum {
    NEAREST = 9728,
    LINEAR,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST,
    NEAREST_MIPMAP_LINEAR,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static uint8_t wrap_of(uint64_t mode)
{
    return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static struct sampler read_sampler(const cJSON *json)
{
    uint64_t minify = gltf_size(json, "minFilter");
    return (struct sampler){
        .wrap_u = wrap_of(gltf_size(json, "wrapS")),
        .wrap_v = wrap_of(gltf_size(json, "wrapT")),
        .magnify = gltf_size(json, "magFilter") == NEAREST ? FILTER_NEAREST : FILTER_LINEAR,
        .minify = minify == NEAREST || minify == NEAREST_MIPMAP_NEAREST || minify == NEAREST_MIPMAP_LINEAR
                      ? FILTER_NEAREST
                      : FILTER_LINEAR,
        .mip_filter = minify == NEAREST || minify == LINEAR                                 ? MIP_NONE
                      : minify == NEAREST_MIPMAP_NEAREST || minify == LINEAR_MIPMAP_NEAREST ? MIP_NEAREST
                                                                                            : MIP_LINEAR,
    };
}

static void read_transform(const cJSON *json, struct texture *texture)
{
    float scale[2] = {1, 1}, angle = (float)gltf_number(json, "rotation", 0);
    gltf_floats(json, "scale", scale, 2);
    gltf_floats(json, "offset", texture->transform[2], 2);
    texture->transform[0][0] = cosf(angle) * scale[0];
    texture->transform[0][1] = -sinf(angle) * scale[0];
    texture->transform[1][0] = sinf(angle) * scale[1];
    texture->transform[1][1] = cosf(angle) * scale[1];
}

static const cJSON *source_of(const cJSON *texture)
{
    const cJSON *choices[] = {gltf_extension(texture, "EXT_texture_webp"), texture,
                              gltf_extension(texture, "MSFT_texture_dds"),
                              gltf_extension(texture, "KHR_texture_basisu")};
    const cJSON *source = NULL;
    for (size_t i = 0; !source && i < G_N_ELEMENTS(choices); i++)
        source = json_get(choices[i], "source");
    return source;
}

/* Viewers show the KTX2 image, so the other may be only a small stand-in. */
static void prefer_ktx2(struct gltf *gltf, const cJSON *texture, struct texture_desc *desc)
{
    const cJSON *index = json_get(gltf_extension(texture, "KHR_texture_basisu"), "source");
    struct gltf_item *image = index ? gltf_item(gltf, GLTF_IMAGES, index, &(struct error){0}) : NULL;
    const struct source *ktx2 = image ? gltf_image(gltf, image) : NULL;
    if (ktx2 && ktx2 != desc->image) {
        desc->fallback = desc->image;
        desc->image = ktx2;
    }
}

/* A texture that cannot be read leaves its slot empty, with a warning, since the model is still worth
 * seeing. */
static void read_texture(struct gltf *gltf, const cJSON *info, enum texture_use use, struct texture *texture)
{
    if (!info)
        return;
    struct error err;
    const struct gltf_item *item = gltf_item(gltf, GLTF_TEXTURES, json_get(info, "index"), &err);
    const cJSON *source = item ? source_of(item->json) : NULL;
    struct gltf_item *image = item ? gltf_item(gltf, GLTF_IMAGES, source, &err) : NULL;
    const cJSON *transform = gltf_extension(info, "KHR_texture_transform");
    uint64_t uv_set = gltf_size(json_get(transform, "texCoord") ? transform : info, "texCoord");
    if (!image) {
        warnings_add(&gltf->import->warnings, "a %s is left out: %s", info->string, err.message);
        return;
    }
    const struct gltf_item *sampler = gltf_item(gltf, GLTF_SAMPLERS, json_get(item->json, "sampler"), &err);
    texture->uv_set = (uint32_t)MIN(uv_set, UINT8_MAX);
    texture->sampler = read_sampler(sampler ? sampler->json : NULL);
    if (transform)
        read_transform(transform, texture);
    struct texture_desc desc = {use, gltf_image(gltf, image),
                                .is_palette = texture->sampler.mip_filter == MIP_NONE &&
                                              texture->sampler.minify == FILTER_NEAREST};
    prefer_ktx2(gltf, item->json, &desc);
    texture->image = textures_load(gltf->import->textures, desc).image;
}

static float unit_number(const cJSON *object, const char *key, double fallback)
{
    return (float)CLAMP(gltf_number(object, key, fallback), 0, 1);
}

static void read_emission(struct gltf *gltf, const cJSON *json, struct material *material)
{
    double strength =
        gltf_number(gltf_extension(json, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    gltf_floats(json, "emissiveFactor", material->emissive, 3);
    float *emissive = material->emissive;
    for (int i = 0; i < 3; i++)
        emissive[i] = (float)CLAMP(emissive[i] * strength, 0, 1e6);
    if (emissive[0] + emissive[1] + emissive[2] == 0)
        return;
    read_texture(gltf, json_get(json, "emissiveTexture"), USE_COLOR, &material->textures[TEXTURE_EMISSIVE]);
    if (json_get(json, "emissiveTexture") && material->textures[TEXTURE_EMISSIVE].image == NO_INDEX)
        memset(emissive, 0, sizeof material->emissive); /* Otherwise the whole surface would glow. */
}

#define EXTENSION_PREFIX "KHR_materials_"

/* These are the factors of the material extensions, each with the texture that multiplies it, if it has one.
 * The texture of a factor with three numbers is a colour, and is therefore sRGB. */
static const struct factor {
    const char *extension, *key;
    const struct factor_range *range;
    const char *texture;
    enum texture_slot slot;
} FACTORS[] = {
    {"ior", "ior", &FACTOR_RANGES.ior},
    {"specular", "specularFactor", &FACTOR_RANGES.specular, "specularTexture", TEXTURE_SPECULAR},
    {"specular", "specularColorFactor", &FACTOR_RANGES.specular_color, "specularColorTexture",
     TEXTURE_SPECULAR_COLOR},
    {"clearcoat", "clearcoatFactor", &FACTOR_RANGES.clearcoat, "clearcoatTexture", TEXTURE_CLEARCOAT},
    {"clearcoat", "clearcoatRoughnessFactor", &FACTOR_RANGES.clearcoat_roughness, "clearcoatRoughnessTexture",
     TEXTURE_CLEARCOAT_ROUGHNESS},
    {"clearcoat", "", &(const struct factor_range){0}, "clearcoatNormalTexture", TEXTURE_CLEARCOAT_NORMAL},
    {"sheen", "sheenColorFactor", &FACTOR_RANGES.sheen_color, "sheenColorTexture", TEXTURE_SHEEN_COLOR},
    {"sheen", "sheenRoughnessFactor", &FACTOR_RANGES.sheen_roughness, "sheenRoughnessTexture",
     TEXTURE_SHEEN_ROUGHNESS},
    {"transmission", "transmissionFactor", &FACTOR_RANGES.transmission, "transmissionTexture",
     TEXTURE_TRANSMISSION},
    {"volume", "thicknessFactor", &FACTOR_RANGES.thickness, "thicknessTexture", TEXTURE_THICKNESS},
    {"volume", "attenuationColor", &FACTOR_RANGES.attenuation_color},
    {"volume", "attenuationDistance", &FACTOR_RANGES.attenuation_distance},
    {"anisotropy", "anisotropyStrength", &FACTOR_RANGES.anisotropy, "anisotropyTexture", TEXTURE_ANISOTROPY},
    {"anisotropy", "anisotropyRotation", &FACTOR_RANGES.anisotropy_rotation},
    {"iridescence", "iridescenceFactor", &FACTOR_RANGES.iridescence, "iridescenceTexture",
     TEXTURE_IRIDESCENCE},
    {"iridescence", "iridescenceIor", &FACTOR_RANGES.iridescence_ior},
    {"iridescence", "iridescenceThicknessMinimum", &FACTOR_RANGES.iridescence_thickness_min},
    {"iridescence", "iridescenceThicknessMaximum", &FACTOR_RANGES.iridescence_thickness_max,
     "iridescenceThicknessTexture", TEXTURE_IRIDESCENCE_THICKNESS},
};

bool gltf_has_factors_for(const char *extension)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FACTORS) && g_str_has_prefix(extension, EXTENSION_PREFIX); i++)
        if (g_str_equal(extension + strlen(EXTENSION_PREFIX), FACTORS[i].extension))
            return true;
    return false;
}

static void read_extensions(struct gltf *gltf, const cJSON *json, struct material *material)
{
    for (const struct factor *factor = FACTORS; factor < FACTORS + G_N_ELEMENTS(FACTORS); factor++) {
        g_autofree char *name = g_strconcat(EXTENSION_PREFIX, factor->extension, NULL);
        const cJSON *extension = gltf_extension(json, name);
        const struct factor_range *range = factor->range;
        float *values = (float *)((char *)material + range->offset);
        if (range->count == 1)
            *values = (float)gltf_number(extension, factor->key, *values);
        else
            gltf_floats(extension, factor->key, values, range->count);
        for (size_t i = 0; i < range->count; i++)
            values[i] = CLAMP(values[i], range->least, range->most);
        enum texture_use use = factor->slot == TEXTURE_CLEARCOAT_NORMAL ? USE_NORMAL
                               : range->count == 3                      ? USE_COLOR
                                                                        : USE_DATA;
        if (factor->texture)
            read_texture(gltf, json_get(extension, factor->texture), use, &material->textures[factor->slot]);
    }
    const cJSON *clearcoat_normal =
        json_get(gltf_extension(json, "KHR_materials_clearcoat"), "clearcoatNormalTexture");
    material->clearcoat_normal_scale = (float)gltf_number(clearcoat_normal, "scale", 1);
}

static void read_base(struct gltf *gltf, const cJSON *json, struct material *material)
{
    const cJSON *glossy = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const cJSON *pbr = glossy ? glossy : json_get(json, "pbrMetallicRoughness");
    const char *factor = glossy ? "diffuseFactor" : "baseColorFactor";
    gltf_floats(pbr, factor, material->color, 3); /* Some writers leave out the alpha. */
    gltf_floats(pbr, factor, material->color, 4);
    read_texture(gltf, json_get(pbr, glossy ? "diffuseTexture" : "baseColorTexture"),
                 material->alpha_mode == ALPHA_OPAQUE ? USE_COLOR : USE_COLOR_AND_ALPHA,
                 &material->textures[TEXTURE_BASE_COLOR]);
    material->is_glossy = glossy != NULL;
    material->metallic = glossy ? 0 : unit_number(pbr, "metallicFactor", 1);
    material->roughness = unit_number(pbr, glossy ? "glossinessFactor" : "roughnessFactor", 1);
    gltf_floats(glossy, "specularFactor", material->specular_color, 3);
    read_texture(gltf, json_get(glossy, "specularGlossinessTexture"), USE_COLOR,
                 &material->textures[TEXTURE_SPECULAR_GLOSSINESS]);
    read_texture(gltf, json_get(pbr, "metallicRoughnessTexture"), USE_DATA,
                 &material->textures[TEXTURE_METALLIC_ROUGHNESS]);
}

static struct material read_material(struct gltf *gltf, const cJSON *json)
{
    struct material material = material_default();
    const char *alpha = json_get_string(json, "alphaMode");
    material.alpha_mode = g_strcmp0(alpha, "BLEND") == 0  ? ALPHA_BLEND
                          : g_strcmp0(alpha, "MASK") == 0 ? ALPHA_MASK
                                                          : ALPHA_OPAQUE;
    material.alpha_cutoff = (float)gltf_number(json, "alphaCutoff", 0.5);
    material.double_sided = cJSON_IsTrue(json_get(json, "doubleSided"));
    material.unlit = gltf_extension(json, "KHR_materials_unlit") != NULL;

    struct texture *textures = material.textures;
    read_base(gltf, json, &material);
    const cJSON *normal = json_get(json, "normalTexture"), *occlusion = json_get(json, "occlusionTexture");
    material.normal_scale = (float)gltf_number(normal, "scale", 1);
    read_texture(gltf, normal, USE_NORMAL, &textures[TEXTURE_NORMAL]);
    material.occlusion_strength = unit_number(occlusion, "strength", 1);
    read_texture(gltf, occlusion, USE_DATA, &textures[TEXTURE_OCCLUSION]);
    read_emission(gltf, json, &material);
    read_extensions(gltf, json, &material);
    return material;
}

const struct gltf_item *gltf_material(struct gltf *gltf, const cJSON *index)
{
    struct error err;
    struct gltf_item *item = index ? gltf_item(gltf, GLTF_MATERIALS, index, &err) : &gltf->default_material;
    if (!item) {
        warnings_add(&gltf->import->warnings, "a material is left out: %s", err.message);
        item = &gltf->default_material;
    }
    if (!item->loaded) {
        struct material read = gltf->import->options.kind == IMPORT_GLTF_LABELS
                                   ? gltf_label_material(item->json)
                                   : read_material(gltf, item->json);
        item->uvs = FREE_UV_SLOTS;
        uv_slots_assign(&item->uvs, &read, &gltf->import->warnings);
        item->first = builder_add_material(gltf->import->builder, &read);
        item->loaded = true;
    }
    return item;
}
