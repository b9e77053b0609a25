#include "render/gl/variant.h"

#include <glib.h>
#include <string.h>

#include "render/sky_parts.h"

#define MAX_UNROLLED_LIGHTS 4

/* clang-format off */
#define FEATURES(X) \
    X(FACES) X(POINTS) X(EDGES) X(WIDEN_LINES) X(WIDEN_EDGES) X(UNLIT) X(MASK) X(BLEND) \
    X(DEFAULT_LIGHT) X(ENVIRONMENT) X(LIGHTS) X(SHADOWS) X(CONSTANT_LIGHTING) X(CONSTANT_SPECULAR) X(EMISSION) \
    X(DIELECTRIC) X(GLOSSY) X(CLEARCOAT) X(SHEEN) X(TRANSMISSION) X(ANISOTROPY) X(IRIDESCENCE) X(DISTANCE_FIELD) \
    X(SAMPLED) X(CLIPPED) X(QUAD) X(CAP) X(GROUND) X(FACE_NORMALS) X(FLOOR) X(CASCADED)
/* clang-format on */
#define AS_CONSTANT(name) name,
#define AS_TEXT(name) #name,

enum feature { FEATURES(AS_CONSTANT) FEATURE_COUNT };

_Static_assert(FEATURE_COUNT <= 32 && TEXTURE_SLOT_COUNT <= 32, "each needs a bit of a variant");

#define MODE_MACRO(name) #name "_PASS",
const char *const SHADER_MODE_MACROS[SHADER_MODE_COUNT] = {SHADER_MODES(MODE_MACRO)};

static uint32_t bit(bool set, unsigned index)
{
    return (uint32_t)set << index;
}

static void choose_textures(struct variant *variant, const struct material *material,
                            const struct block_mesh *mesh, uint32_t needed)
{
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        const struct texture *texture = &material->textures[slot];
        if (!(needed >> slot & 1) || texture->image == NO_INDEX ||
            !mesh->attributes[material_uv_attribute(material, texture->uv_set)])
            continue;
        variant->textures |= bit(true, slot);
        variant->on_uv1 |= bit(texture->uv_set, slot);
        for (int i = 0; i < 6; i++)
            variant->transformed |=
                bit(texture->transform[i / 2][i % 2] != NO_TEXTURE.transform[i / 2][i % 2], slot);
    }
}

/* glTF's exporters usually put occlusion, roughness and metalness into one image. */
static uint32_t packed_textures(const struct draw_state *state, uint32_t textures)
{
    const struct texture *all = state->material.textures;
    bool is_packed =
        textures >> TEXTURE_METALLIC_ROUGHNESS & 1 &&
        state->texture_blocks[TEXTURE_OCCLUSION] == state->texture_blocks[TEXTURE_METALLIC_ROUGHNESS] &&
        memcmp((const char *)&all[TEXTURE_OCCLUSION], (const char *)&all[TEXTURE_METALLIC_ROUGHNESS],
               sizeof *all) == 0;
    return bit(is_packed, TEXTURE_OCCLUSION);
}

static bool state_is_widened(const struct draw_state *state, enum draw_mode mode)
{
    return state->line_width != 1 && mode != MODE_POINTS &&
           (!mode_has_faces(mode) || state->style == STYLE_WIRE || state->style == STYLE_EDGES);
}

static bool all_are(const float color[3], float value)
{
    return color[0] == value && color[1] == value && color[2] == value;
}

static uint32_t lighting_features(const struct draw_list *list, uint32_t options)
{
    if (options & OPTION(ON_SCREEN))
        return bit(true, DEFAULT_LIGHT) | bit(true, CONSTANT_LIGHTING);
    bool usual_light = list->exposure == 1 && list->default_light == 1 && all_are(list->ambient, 0);
    return bit(list->default_light > 0, DEFAULT_LIGHT) | bit(list->environment_block, ENVIRONMENT) |
           bit(list->sections[SECTION_LIGHTS].count, LIGHTS) | bit(list->shadow_count, SHADOWS) |
           bit(usual_light, CONSTANT_LIGHTING) | bit(list->sky.map_count, SAMPLED) |
           bit(list->sky.has_floor, FLOOR) | bit(list->sky.map_count > 1, CASCADED);
}

/* llvmpipe reads a uniform once for each lane if its index is not constant, so a loop over lights costs far
 * more than the same lights written out. A geometry shader would have to pass their values on. */
static void choose_lights(struct variant *variant, const struct draw_list *list)
{
    const struct draw_light *lights = draw_list_section(list, SECTION_LIGHTS);
    size_t count = list->sections[SECTION_LIGHTS].count;
    if (!(variant->features & bit(true, LIGHTS)) || count > MAX_UNROLLED_LIGHTS ||
        variant_is_widened(variant))
        return;
    for (unsigned i = 0; i < count; i++) {
        variant->unrolled_lights |= bit(true, i);
        variant->local_lights |= bit(lights[i].is_local > 0, i);
    }
}

static uint32_t material_features(const struct material *material)
{
    bool usual_specular =
        material->ior == 1.5f && material->specular == 1 && all_are(material->specular_color, 1);
    return bit(material->metallic == 0, DIELECTRIC) | bit(material->is_glossy, GLOSSY) |
           bit(material->clearcoat > 0, CLEARCOAT) | bit(!all_are(material->sheen_color, 0), SHEEN) |
           bit(!all_are(material->emissive, 0), EMISSION) | bit(usual_specular, CONSTANT_SPECULAR) |
           bit(material->transmission > 0, TRANSMISSION) | bit(material->anisotropy > 0, ANISOTROPY) |
           bit(material->iridescence > 0, IRIDESCENCE);
}

static uint32_t shape_features(const struct draw_list *list, uint32_t options, const struct draw_state *state,
                               enum draw_mode mode)
{
    bool is_cut = list->has_section && !(options & OPTION(ON_SCREEN)) && !state_is_quad(state) &&
                  !state->material.has_distance_field;
    return bit(mode == MODE_POINTS, POINTS) | bit(state->style == STYLE_EDGES, EDGES) |
           bit(state_is_widened(state, mode), mode_has_faces(mode) ? WIDEN_EDGES : WIDEN_LINES) |
           bit(is_cut, CLIPPED) | bit(state_is_quad(state), QUAD) | bit(state->style == STYLE_CAP, CAP) |
           bit(state->style == STYLE_GROUND, GROUND);
}

struct variant variant_for_state(const struct draw_list *list, enum shader_mode mode, uint32_t options,
                                 const struct draw_state *state, const struct block *block)
{
    static const struct block_part QUAD_PART = {.mode = MODE_TRIANGLE_STRIP};
    static const struct block_mesh NO_MESH;
    const struct material *material = &state->material;
    const struct block_part *part = block ? &block->parts[state->part] : &QUAD_PART;
    const struct block_mesh *mesh = block ? &block->meshes[part->mesh] : &NO_MESH;
    bool faces = mode_has_faces(part->mode) && state->style != STYLE_WIRE && state->style != STYLE_EDGES;
    bool normals = mesh->attributes[ATTRIBUTE_NORMAL] && !(faces && material->flat) && mode != SHADER_BOUNCE;
    bool shaded = mode >= SHADER_COLOR && mode <= SHADER_BOUNCE;
    bool lit = shaded && !material->unlit && (faces || normals);
    bool oriented = lit || options & (OPTION(SURFACES) | OPTION(NORMALS));
    bool shows_facets = faces && options & OPTION(SURFACES) && list->outlines_facets && !mesh->has_face_tags;
    bool masked = material->alpha_mode == ALPHA_MASK && mode != SHADER_WINDING;
    bool blended = state->blended && mode != SHADER_WINDING, colored = shaded || masked || blended;
    if (options & OPTION(SURFACES) && list->outlines_face_tags && mesh->has_face_tags)
        options |= OPTION(FACE_TAGS);
    if (options & OPTION(SURFACES) && list->effects.outline_width > 0 && state->outlined)
        options |= OPTION(OUTLINED);
    if (oriented && !list->orthographic && !(options & OPTION(ON_SCREEN)))
        options |= OPTION(PERSPECTIVE);
    struct variant variant = {
        .mode = bit(true, mode),
        .options =
            state->is_partly_solid ? options : options & ~(OPTION(SOLID_PART) | OPTION(TRANSLUCENT_PART)),
        .features = bit(faces && oriented, FACES) | bit(!lit, UNLIT) | bit(masked, MASK) |
                    bit(blended, BLEND) | bit(material->has_distance_field, DISTANCE_FIELD) |
                    bit(shows_facets, FACE_NORMALS) | shape_features(list, options, state, part->mode) |
                    (lit ? lighting_features(list, options) | material_features(material) : 0),
        .tone_mapping = bit(lit && mode == SHADER_COLOR, list->tone_mapping),
    };
    choose_lights(&variant, list);
    choose_textures(&variant, material, mesh,
                    lit ? UINT32_MAX
                        : bit(colored, TEXTURE_BASE_COLOR) | bit(oriented && faces, TEXTURE_NORMAL));
    variant.packed = packed_textures(state, variant.textures);
    bool bumpy = variant.textures & (bit(true, TEXTURE_NORMAL) | bit(true, TEXTURE_CLEARCOAT_NORMAL)) ||
                 variant.features & bit(true, ANISOTROPY);
    variant.attributes = bit(oriented && normals, ATTRIBUTE_NORMAL) |
                         bit(bumpy && normals && mesh->attributes[ATTRIBUTE_TANGENT], ATTRIBUTE_TANGENT) |
                         bit(colored && mesh->attributes[ATTRIBUTE_COLOR] && !material->ignores_vertex_colors,
                             ATTRIBUTE_COLOR);
    return variant;
}

struct variant variant_for_fullscreen(const struct draw_list *list, enum shader_mode mode, uint32_t options)
{
    return (struct variant){bit(true, mode), options,
                            bit(options & OPTION(SKY_LIGHT) && list->environment_block, ENVIRONMENT),
                            .tone_mapping = bit(mode == SHADER_COLOR, list->tone_mapping)};
}

bool variant_is_clipped(const struct variant *variant)
{
    return variant->features & bit(true, CLIPPED);
}

bool variant_has_holes(const struct variant *variant)
{
    return variant->features & (bit(true, MASK) | bit(true, BLEND) | bit(true, CLIPPED) | bit(true, CAP));
}

bool variant_is_widened(const struct variant *variant)
{
    return variant->features & (bit(true, WIDEN_LINES) | bit(true, WIDEN_EDGES));
}

static void define_bits(GString *text, uint32_t bits, const char *const *names)
{
    for (; bits; bits >>= 1, names++)
        if (bits & 1)
            g_string_append_printf(text, "#define %s\n", *names);
}

#define GLSL_SCALAR(name, ...) " float " #name ";"
#define GLSL_VECTOR(name, floats, ...) " vec" #floats " " #name ";"

static void define_constants(GString *text)
{
    g_string_append(text, "#define MATERIAL_FACTORS" MATERIAL_FACTORS(GLSL_SCALAR, GLSL_VECTOR) "\n");
    g_string_append_printf(text, "#define TEXTURE_SLOT_COUNT %d\n", TEXTURE_SLOT_COUNT);
    g_string_append_printf(text, "#define MAX_LIGHTS %d\n", MAX_LIGHTS);
    g_string_append_printf(text, "#define MAX_SHADOWS %d\n", MAX_SHADOWS);
    g_string_append_printf(text, "#define MAX_SKY_MAPS %d\n", MAX_SKY_MAPS);
    g_string_append_printf(text, "#define SKY_TABLE_SIDE %d.0\n", SKY_TABLE_SIDE);
    g_string_append_printf(text, "#define GROUND_MAP_SIDE %d\n", GROUND_MAP_SIDE);
    g_string_append_printf(text, "#define GROUND_BLUR_REACH %d\n", GROUND_BLUR_REACH);
    g_string_append_printf(text, "#define REFLECTION_LEVELS %d.0\n", REFLECTION_LEVELS);
    g_string_append_printf(text, "#define DISTANCE_FIELD_SPREAD %d.0\n", DISTANCE_FIELD_SPREAD);
}

/* Defines the NAME_MAP and NAME_UV macros that shaders/point.glsl describes. */
static void define_maps(GString *text, const struct variant *variant)
{
    static const char *const SLOTS[] = {TEXTURE_SLOTS(AS_TEXT)};
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        const char *name = SLOTS[slot];
        unsigned set = variant->on_uv1 >> slot & 1;
        bool is_field = slot == TEXTURE_BASE_COLOR && variant->features & bit(true, DISTANCE_FIELD);
        if (variant->transformed >> slot & 1)
            g_string_append_printf(text, "#define %s_UV (vec3(v.uv%u, 1.0) * material.uv_transforms[%d])\n",
                                   name, set, slot);
        else
            g_string_append_printf(text, "#define %s_UV v.uv%u\n", name, set);
        if (variant->packed >> slot & 1)
            g_string_append_printf(text, "#define %s_MAP METALLIC_ROUGHNESS_MAP\n", name);
        else if (variant->textures >> slot & 1)
            g_string_append_printf(
                text, "uniform sampler2D map%d;\n#define HAS_%s_MAP\n#define %s_MAP %s(map%d, %s_UV)\n", slot,
                name, name, is_field ? "sample_distance_field" : "texture", slot, name);
        else
            g_string_append_printf(text, "#define %s_MAP vec4(1.0)\n", name);
    }
}

char *variant_preamble(const struct variant *variant)
{
    static const char *const FEATURE_NAMES[] = {FEATURES(AS_TEXT)};
    static const char *const OPTION_NAMES[] = {SHADER_OPTIONS(AS_TEXT)};
    static const char *const ATTRIBUTES[] = {[ATTRIBUTE_NORMAL] = "HAS_NORMAL",
                                             [ATTRIBUTE_TANGENT] = "HAS_TANGENT",
                                             [ATTRIBUTE_COLOR] = "HAS_COLOR"};
    static const char *const TONES[] = {"TONE_NEUTRAL", "TONE_ACES", "TONE_NONE"};

    GString *text = g_string_new("#version 450 core\n");
    define_constants(text);
    define_bits(text, variant->options, OPTION_NAMES);
    define_bits(text, variant->mode, SHADER_MODE_MACROS);
    define_bits(text, variant->features, FEATURE_NAMES);
    define_bits(text, variant->attributes, ATTRIBUTES);
    define_bits(text, variant->tone_mapping, TONES);
    define_maps(text, variant);
    if (variant->unrolled_lights)
        g_string_append_printf(text, "#define LIGHT_COUNT %u\n#define LOCAL_LIGHTS %u\n",
                               g_bit_storage(variant->unrolled_lights), variant->local_lights);
    return g_string_free(text, false);
}
