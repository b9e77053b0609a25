#include "render/programs.h"

#include "render/link.h"
#include "render/shader_sources.h"

#define MAX_PROGRAMS 256

/* clang-format off */
#define FEATURES(X) \
    X(FACES) X(POINTS) X(EDGES) X(WIDEN_LINES) X(WIDEN_EDGES) X(SKY) X(UNLIT) X(MASK) X(BLEND) \
    X(STUDIO) X(ENVIRONMENT) X(LIGHTS) X(SHADOWS) X(USUAL_LIGHT) X(USUAL_SPECULAR) X(GLOWS) \
    X(GLOSSY) X(CLEARCOAT) X(SHEEN) X(TRANSMISSION) X(ANISOTROPY) X(IRIDESCENCE)
/* clang-format on */
#define AS_CONSTANT(name) name,
#define AS_TEXT(name) #name,

enum feature { FEATURES(AS_CONSTANT) };

/* Each member is a set of bits. */
struct variant {
    uint32_t view, features, attributes, tone_mapping;
    uint32_t textures, on_uv1, transformed;
};

static GHashTable *programs; /* GBytes of a struct variant, to its program */

static uint32_t bit(bool set, unsigned index)
{
    return (uint32_t)set << index;
}

static void choose_textures(struct variant *variant, const struct material *material,
                            const struct block_mesh *mesh, uint32_t needed)
{
    static const float IDENTITY[3][2] = {{1, 0}, {0, 1}, {0, 0}};
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        const struct texture *texture = &material->textures[slot];
        if (!(needed >> slot & 1) || texture->image == NO_INDEX ||
            !mesh->attributes[ATTRIBUTE_UV0 + texture->uv_set])
            continue;
        variant->textures |= bit(true, slot);
        variant->on_uv1 |= bit(texture->uv_set, slot);
        for (int i = 0; i < 6; i++)
            variant->transformed |= bit(texture->transform[i / 2][i % 2] != IDENTITY[i / 2][i % 2], slot);
    }
}

bool batch_is_widened(const struct draw_batch *batch, const struct block *block)
{
    enum draw_mode mode = block->parts[batch->part].mode;
    return batch->line_width != 1 && mode != MODE_POINTS &&
           (!mode_has_faces(mode) || batch->style == STYLE_WIRE || batch->style == STYLE_EDGES);
}

static bool all_are(const float color[3], float value)
{
    return color[0] == value && color[1] == value && color[2] == value;
}

static uint32_t lighting_features(const struct draw_list *list, const struct material *material)
{
    bool usual_light = list->exposure == 1 && list->studio == 1 && all_are(list->ambient, 0);
    bool usual_specular =
        material->ior == 1.5f && material->specular == 1 && all_are(material->specular_color, 1);
    return bit(list->studio > 0, STUDIO) | bit(list->environment_block, ENVIRONMENT) |
           bit(list->sections[SECTION_LIGHTS].count, LIGHTS) | bit(list->shadow_count, SHADOWS) |
           bit(material->is_glossy, GLOSSY) | bit(material->clearcoat > 0, CLEARCOAT) |
           bit(!all_are(material->sheen_color, 0), SHEEN) | bit(!all_are(material->emissive, 0), GLOWS) |
           bit(usual_light, USUAL_LIGHT) | bit(usual_specular, USUAL_SPECULAR) |
           bit(material->transmission > 0, TRANSMISSION) | bit(material->anisotropy > 0, ANISOTROPY) |
           bit(material->iridescence > 0, IRIDESCENCE);
}

static struct variant choose_variant(const struct draw_list *list, enum view view,
                                     const struct draw_batch *batch, const struct block *block)
{
    const struct material *material = &batch->material;
    const struct block_part *part = &block->parts[batch->part];
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    bool faces = mode_has_faces(part->mode) && batch->style == STYLE_SOLID;
    bool widened = batch_is_widened(batch, block);
    bool normals = mesh->attributes[ATTRIBUTE_NORMAL] && !(faces && material->flat);
    bool shaded = view == VIEW_COLOR || view == VIEW_BACKDROP;
    bool lit = shaded && !material->unlit && (faces || normals), oriented = lit || view == VIEW_DATA;
    bool masked = material->alpha_mode == ALPHA_MASK, colored = shaded || masked || batch->blended;
    struct variant variant = {
        .view = bit(true, view),
        .features = bit(faces && oriented, FACES) | bit(part->mode == MODE_POINTS, POINTS) |
                    bit(!lit, UNLIT) | bit(masked, MASK) | bit(batch->blended, BLEND) |
                    bit(widened, mode_has_faces(part->mode) ? WIDEN_EDGES : WIDEN_LINES) |
                    bit(batch->style == STYLE_EDGES, EDGES) | (lit ? lighting_features(list, material) : 0),
        .tone_mapping = bit(lit, list->tone_mapping),
    };
    choose_textures(&variant, material, mesh,
                    lit ? UINT32_MAX
                        : bit(colored, TEXTURE_BASE_COLOR) | bit(oriented && faces, TEXTURE_NORMAL));
    bool bumpy = variant.textures & (bit(true, TEXTURE_NORMAL) | bit(true, TEXTURE_CLEARCOAT_NORMAL)) ||
                 variant.features & bit(true, ANISOTROPY);
    variant.attributes = bit(oriented && normals, ATTRIBUTE_NORMAL) |
                         bit(bumpy && normals && mesh->attributes[ATTRIBUTE_TANGENT], ATTRIBUTE_TANGENT) |
                         bit(colored && mesh->attributes[ATTRIBUTE_COLOR] && !material->ignores_vertex_colors,
                             ATTRIBUTE_COLOR);
    return variant;
}

static void define_bits(GString *text, uint32_t bits, const char *const *names)
{
    for (; bits; bits >>= 1, names++)
        if (bits & 1)
            g_string_append_printf(text, "#define %s\n", *names);
}

static char *preamble(const struct variant *variant)
{
    static const char *const FEATURE_NAMES[] = {FEATURES(AS_TEXT)};
    static const char *const ATTRIBUTES[] = {[ATTRIBUTE_NORMAL] = "HAS_NORMAL",
                                             [ATTRIBUTE_TANGENT] = "HAS_TANGENT",
                                             [ATTRIBUTE_COLOR] = "HAS_COLOR"};
    static const char *const TONES[] = {"TONE_NEUTRAL", "TONE_ACES", "TONE_NONE"};
    static const char *const SLOTS[TEXTURE_SLOT_COUNT] = {"BASE_COLOR",       "METALLIC_ROUGHNESS",
                                                          "NORMAL",           "OCCLUSION",
                                                          "EMISSIVE",         "SPECULAR",
                                                          "SPECULAR_COLOR",   "SPECULAR_GLOSSINESS",
                                                          "CLEARCOAT",        "CLEARCOAT_ROUGHNESS",
                                                          "CLEARCOAT_NORMAL", "SHEEN_COLOR",
                                                          "SHEEN_ROUGHNESS",  "TRANSMISSION",
                                                          "THICKNESS",        "ANISOTROPY",
                                                          "IRIDESCENCE",      "IRIDESCENCE_THICKNESS"};

    GString *text = g_string_new("#version 330 core\n");
    g_string_append_printf(text,
                           "#define TEXTURE_SLOT_COUNT %d\n#define MAX_LIGHTS %d\n#define MAX_SHADOWS "
                           "%d\n#define SHADOW_MAP_SIDE %d.0\n",
                           TEXTURE_SLOT_COUNT, MAX_LIGHTS, MAX_SHADOWS, SHADOW_MAP_SIDE);
    g_string_append_printf(text, "#define REFLECTION_LEVELS %d.0\n", REFLECTION_LEVELS);
    define_bits(text, variant->view, VIEW_MACROS);
    define_bits(text, variant->features, FEATURE_NAMES);
    define_bits(text, variant->attributes, ATTRIBUTES);
    define_bits(text, variant->tone_mapping, TONES);
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        const char *name = SLOTS[slot];
        unsigned set = variant->on_uv1 >> slot & 1;
        if (variant->transformed >> slot & 1)
            g_string_append_printf(text, "#define %s_UV (vec3(v.uv%u, 1.0) * material.uv_transforms[%d])\n",
                                   name, set, slot);
        else
            g_string_append_printf(text, "#define %s_UV v.uv%u\n", name, set);
        if (variant->textures >> slot & 1)
            g_string_append_printf(
                text, "uniform sampler2D map%d;\n#define HAS_%s_MAP\n#define %s_MAP texture(map%d, %s_UV)\n",
                slot, name, name, slot, name);
        else
            g_string_append_printf(text, "#define %s_MAP vec4(1.0)\n", name);
    }
    return g_string_free(text, false);
}

static void bind_inputs(GLuint program)
{
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), FRAME_BINDING);
    GLuint material = glGetUniformBlockIndex(program, "Material");
    if (material != GL_INVALID_INDEX)
        glUniformBlockBinding(program, material, MATERIAL_BINDING);
    static const char *const OTHERS[] = {"shadow_maps", "environment", "panorama", "brdf_table", "backdrop"};
    for (int unit = 0; unit <= BACKDROP_UNIT; unit++) {
        g_autofree char *name =
            unit < SHADOW_UNIT ? g_strdup_printf("map%d", unit) : g_strdup(OTHERS[unit - SHADOW_UNIT]);
        glProgramUniform1i(program, glGetUniformLocation(program, name), unit);
    }
}

static GLuint compile(const struct variant *variant, struct error *err)
{
    g_autofree char *defines = preamble(variant);
    bool sky = variant->features & bit(true, SKY);
    const char *const vertex[] = {defines, UNIFORMS_GLSL, sky ? SKY_VERT : SURFACE_VERT, NULL};
    const char *const geometry[] = {defines, UNIFORMS_GLSL, WIDEN_GEOM, NULL};
    const char *const for_sky[] = {defines, UNIFORMS_GLSL, TONE_GLSL, SKY_FRAG, NULL};
    const char *const for_surface[] = {
        defines,     UNIFORMS_GLSL,    TONE_GLSL,  STUDIO_GLSL, SURROUNDINGS_GLSL,
        LIGHTS_GLSL, IRIDESCENCE_GLSL, POINT_GLSL, BRDF_GLSL,   SURFACE_FRAG,
        NULL};
    const char *const *fragment = sky ? for_sky : for_surface;
    const struct shader_stage stages[] = {
        {GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}, {GL_GEOMETRY_SHADER, geometry}};
    bool widened = variant->features & (bit(true, WIDEN_LINES) | bit(true, WIDEN_EDGES));
    g_autoptr(GString) log = g_string_new(NULL);
    GLuint program = link_program(stages, widened ? 3 : 2, log, &(GLenum){0});
    if (program)
        bind_inputs(program);
    else
        error_format(err, ERROR_INTERNAL, "the driver refuses a built-in shader: %s", log->str);
    return program;
}

static void delete_program(void *program)
{
    glDeleteProgram(GPOINTER_TO_UINT(program));
}

static GLuint find_or_compile(struct variant variant, struct error *err)
{
    if (!programs)
        programs =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, delete_program);
    g_autoptr(GBytes) key = g_bytes_new(&variant, sizeof variant);
    GLuint program = GPOINTER_TO_UINT(g_hash_table_lookup(programs, key));
    if (program)
        return program;
    if (g_hash_table_size(programs) == MAX_PROGRAMS)
        g_hash_table_remove_all(programs);
    if ((program = compile(&variant, err)))
        g_hash_table_insert(programs, g_steal_pointer(&key), GUINT_TO_POINTER(program));
    return program;
}

GLuint program_for(const struct draw_list *list, enum view view, const struct draw_batch *batch,
                   const struct block *block, struct error *err)
{
    return find_or_compile(choose_variant(list, view, batch, block), err);
}

GLuint sky_program_for(const struct draw_list *list, enum view view, struct error *err)
{
    return find_or_compile(
        (struct variant){bit(true, view), bit(true, SKY), .tone_mapping = bit(true, list->tone_mapping)},
        err);
}
