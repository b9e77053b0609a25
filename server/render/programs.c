#include "render/programs.h"

#include "render/shader_sources.h"
#include "render/uniforms.h"

#define MAX_PROGRAMS 256

enum feature { FACES, POINTS, UNLIT, MASK, BLEND, FEATURE_COUNT };

/* Each member is a set of bits. */
struct variant {
    uint32_t features, attributes, tone_mapping;
    uint32_t textures, on_uv1, transformed;
};

static GHashTable *programs; /* GBytes of a struct variant, to its program */

static uint32_t bit(bool set, unsigned index)
{
    return (uint32_t)set << index;
}

static void choose_textures(struct variant *variant, const struct material *material,
                            const struct block_mesh *mesh)
{
    static const float IDENTITY[3][2] = {{1, 0}, {0, 1}, {0, 0}};
    int slots = variant->features & bit(true, UNLIT) ? TEXTURE_BASE_COLOR + 1 : TEXTURE_SLOT_COUNT;
    for (int slot = 0; slot < slots; slot++) {
        const struct texture *texture = &material->textures[slot];
        if (texture->image == NO_INDEX || !mesh->attributes[ATTRIBUTE_UV0 + texture->uv_set])
            continue;
        variant->textures |= bit(true, slot);
        variant->on_uv1 |= bit(texture->uv_set, slot);
        for (int i = 0; i < 6; i++)
            variant->transformed |= bit(texture->transform[i / 2][i % 2] != IDENTITY[i / 2][i % 2], slot);
    }
}

static struct variant choose_variant(const struct draw_list *list, const struct draw_batch *batch,
                                     const struct block *block)
{
    const struct block_part *part = &block->parts[batch->part];
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    bool faces = mode_has_faces(part->mode), normals = mesh->attributes[ATTRIBUTE_NORMAL];
    bool lit = !batch->material.unlit && (faces || normals);
    struct variant variant = {
        .features = bit(faces && lit, FACES) | bit(part->mode == MODE_POINTS, POINTS) | bit(!lit, UNLIT) |
                    bit(batch->material.alpha_mode == ALPHA_MASK, MASK) | bit(batch->blended, BLEND),
        .tone_mapping = bit(lit, list->tone_mapping),
    };
    choose_textures(&variant, &batch->material, mesh);
    bool bumpy = variant.textures & bit(true, TEXTURE_NORMAL);
    variant.attributes =
        bit(lit && normals, ATTRIBUTE_NORMAL) |
        bit(bumpy && normals && mesh->attributes[ATTRIBUTE_TANGENT], ATTRIBUTE_TANGENT) |
        bit(mesh->attributes[ATTRIBUTE_COLOR] && !batch->material.ignores_vertex_colors, ATTRIBUTE_COLOR);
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
    static const char *const FEATURES[] = {"FACES", "POINTS", "UNLIT", "MASK", "BLEND"};
    static const char *const ATTRIBUTES[] = {[ATTRIBUTE_NORMAL] = "HAS_NORMAL",
                                             [ATTRIBUTE_TANGENT] = "HAS_TANGENT",
                                             [ATTRIBUTE_COLOR] = "HAS_COLOR"};
    static const char *const TONES[] = {"TONE_NEUTRAL", "TONE_ACES", "TONE_NONE"};
    static const char *const SLOTS[] = {"BASE_COLOR", "METALLIC_ROUGHNESS", "NORMAL", "OCCLUSION",
                                        "EMISSIVE"};

    GString *text = g_string_new("#version 330 core\n");
    g_string_append_printf(text, "#define TEXTURE_SLOT_COUNT %d\n", TEXTURE_SLOT_COUNT);
    define_bits(text, variant->features, FEATURES);
    define_bits(text, variant->attributes, ATTRIBUTES);
    define_bits(text, variant->tone_mapping, TONES);
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        if (!(variant->textures >> slot & 1))
            continue;
        unsigned set = variant->on_uv1 >> slot & 1;
        if (variant->transformed >> slot & 1)
            g_string_append_printf(text, "#define %s_UV (vec3(v_uv%u, 1.0) * material.uv_transforms[%d])\n",
                                   SLOTS[slot], set, slot);
        else
            g_string_append_printf(text, "#define %s_UV v_uv%u\n", SLOTS[slot], set);
        g_string_append_printf(text, "#define %s_MAP texture(maps[%d], %s_UV)\n", SLOTS[slot], slot,
                               SLOTS[slot]);
    }
    return g_string_free(text, false);
}

static void attach(GLuint program, GLenum stage, const char *const *sources, GLsizei count)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, sources, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void bind_inputs(GLuint program)
{
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), FRAME_BINDING);
    GLuint material = glGetUniformBlockIndex(program, "Material");
    if (material != GL_INVALID_INDEX)
        glUniformBlockBinding(program, material, MATERIAL_BINDING);
    GLint units[TEXTURE_SLOT_COUNT];
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        units[slot] = slot;
    glProgramUniform1iv(program, glGetUniformLocation(program, "maps"), TEXTURE_SLOT_COUNT, units);
}

static GLuint compile(const struct variant *variant, struct error *err)
{
    g_autofree char *defines = preamble(variant);
    const char *const vertex[] = {defines, UNIFORMS_GLSL, SURFACE_VERT};
    const char *const fragment[] = {defines, UNIFORMS_GLSL, TONE_GLSL, STUDIO_GLSL, BRDF_GLSL, SURFACE_FRAG};
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex, G_N_ELEMENTS(vertex));
    attach(program, GL_FRAGMENT_SHADER, fragment, G_N_ELEMENTS(fragment));
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) {
        bind_inputs(program);
        return program;
    }
    GLuint shaders[2];
    char logs[3][400] = {0};
    glGetAttachedShaders(program, 2, NULL, shaders);
    for (int i = 0; i < 2; i++)
        glGetShaderInfoLog(shaders[i], sizeof *logs, NULL, logs[i]);
    glGetProgramInfoLog(program, sizeof *logs, NULL, logs[2]);
    glDeleteProgram(program);
    error_format(err, ERROR_INTERNAL, "the driver refuses a built-in shader: %s%s%s", logs[0], logs[1],
                 logs[2]);
    return 0;
}

static void delete_program(void *program)
{
    glDeleteProgram(GPOINTER_TO_UINT(program));
}

GLuint program_for(const struct draw_list *list, const struct draw_batch *batch, const struct block *block,
                   struct error *err)
{
    if (!programs)
        programs =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, delete_program);
    struct variant variant = choose_variant(list, batch, block);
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
