/* Turns a part and its material override into a draw state, which equal parts share. */
#include "frame/planner.h"

static guint hash_key(const void *key)
{
    uint64_t words[sizeof(struct state_key) / sizeof(uint64_t)], hash = 0;
    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15u ^ words[i];
    return (guint)(hash ^ hash >> 32);
}

static gboolean keys_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct state_key)) == 0;
}

GHashTable *state_indices_create(void)
{
    return g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
}

uint64_t planner_use_block(struct planner *planner, struct model *model)
{
    if (g_hash_table_add(planner->models, model))
        g_ptr_array_add(planner->frame->models, model_ref(model));
    return model->id;
}

static struct list_range store_once(struct planner *planner, const void *data, size_t size)
{
    GArray *bytes = planner->sections[SECTION_BYTES];
    void *offset;
    if (!g_hash_table_lookup_extended(planner->stored, data, NULL, &offset)) {
        g_array_set_size(bytes, bytes->len + -bytes->len % sizeof(double));
        g_hash_table_insert(planner->stored, (void *)data, offset = GUINT_TO_POINTER(bytes->len));
        g_array_append_vals(bytes, data, (guint)size);
    }
    return (struct list_range){GPOINTER_TO_UINT(offset), size};
}

/* Large enough that a scanned surface looks solid, taking its points to be spread evenly over its outline. */
static float point_size(const struct planner *planner, const struct view_box *box, uint32_t points)
{
    double height = planner->list.format.height / (double)planner->density;
    double diagonal = 2 * vec_length(vec_add(vec_add(box->half[0], box->half[1]), box->half[2]));
    double pixels = height * frustum_apparent_size(&planner->frame->frustum, diagonal, -box->center.z);
    double size = 0.7 * pixels / sqrt(points), largest = MAX(3, height / 100);
    return (float)(size > 1.5 ? MIN(size, largest) : size > 0 ? 1.5 : largest);
}

static void use_texture(struct planner *planner, struct draw_state *state, enum texture_slot slot,
                        const char *name)
{
    const struct resource *resource =
        name ? snapshot_find(planner->evaluation->snapshot, ITEM_TEXTURE, name) : NULL;
    if (!resource)
        return;
    struct texture *texture = &state->material.textures[slot];
    *texture = NO_TEXTURE;
    texture->image = 0;
    texture->sampler = resource->sampler;
    state->texture_blocks[slot] = planner_use_block(planner, resource->model);
    state->material.has_distance_field &= slot != TEXTURE_BASE_COLOR;
    if (slot == TEXTURE_BASE_COLOR && state->material.alpha_mode == ALPHA_OPAQUE)
        state->material.alpha_mode = resource->model->block.materials->alpha_mode;
}

static void tile(struct material *material, const struct material_override *override)
{
    for (struct texture *texture = material->textures; texture < material->textures + TEXTURE_SLOT_COUNT;
         texture++) {
        for (int axis = 0; axis < 2; axis++) {
            for (int i = 0; i < 2; i++) {
                texture->transform[2][i] += texture->transform[axis][i] * override->tiling_offset[axis];
                texture->transform[axis][i] *= override_has(override, tiling) ? override->tiling[axis] : 1;
            }
        }
    }
}

static void invert_v(struct material *material)
{
    for (struct texture *texture = material->textures; texture < material->textures + TEXTURE_SLOT_COUNT;
         texture++) {
        for (int i = 0; i < 2; i++) {
            texture->transform[2][i] += texture->transform[1][i];
            texture->transform[1][i] = -texture->transform[1][i];
        }
    }
}

static gboolean add_uniform(void *name, void *value, void *context)
{
    struct planner *planner = context;
    const struct uniform *uniform = value;
    struct draw_uniform row = {.values =
                                   store_once(planner, uniform->values, uniform->count * sizeof(double))};
    g_strlcpy(row.name, name, sizeof row.name);
    const struct resource *texture =
        uniform->texture ? snapshot_find(planner->evaluation->snapshot, ITEM_TEXTURE, uniform->texture)
                         : NULL;
    if (texture) {
        row.texture_block = planner_use_block(planner, texture->model);
        row.sampler = texture->sampler;
    }
    g_array_append_val(planner->sections[SECTION_UNIFORMS], row);
    return false;
}

static void use_shader(struct planner *planner, struct draw_state *state,
                       const struct material_override *override)
{
    const struct resource *shader =
        override->shader ? snapshot_find(planner->evaluation->snapshot, ITEM_SHADER, override->shader) : NULL;
    if (!shader)
        return;
    state->shader =
        store_once(planner, g_bytes_get_data(shader->source, NULL), g_bytes_get_size(shader->source));
    state->blended = shader->blends;
    planner->frame->animating |= shader->reads_time;
    state->first_uniform = planner->sections[SECTION_UNIFORMS]->len;
    if (override->uniforms)
        g_tree_foreach(override->uniforms, add_uniform, planner);
    state->uniform_count = planner->sections[SECTION_UNIFORMS]->len - state->first_uniform;
}

static enum draw_style style_of(const struct state_key *key, enum draw_mode mode)
{
    if (!mode_has_faces(mode))
        return STYLE_SOLID;
    if (key->override.wireframe)
        return STYLE_WIRE;
    return key->is_edges ? STYLE_EDGES : STYLE_SOLID;
}

static struct draw_state make_state(struct planner *planner, const struct state_key *key,
                                    const struct view_box *box)
{
    const struct material_override *override = &key->override;
    const struct block *block = &key->model->block;
    const struct block_part *part = &block->parts[key->part];
    struct draw_state state = {
        .block_id = planner_use_block(planner, key->model),
        .part = key->part,
        .mirrored = key->mirrored,
        .is_floor = key->is_floor,
        .is_planar = view_box_flatness(box) < 1e-4,
        .style = style_of(key, part->mode),
        .point_size = part->mode != MODE_POINTS  ? 1
                      : override->point_size > 0 ? override->point_size
                                                 : point_size(planner, box, part->count),
        .line_width = override->line_width > 0 ? override->line_width : 1,
        .material = override_apply(override, &block->materials[key->material]),
    };
    state.point_size *= planner->density;
    state.line_width *= planner->density;
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        state.texture_blocks[slot] = state.block_id;
    if (key->is_edges) {
        bool double_sided = state.material.double_sided;
        state.material = override_apply(&(struct material_override){.replace = true}, NULL);
        state.material.double_sided = double_sided;
    } else {
        use_texture(planner, &state, TEXTURE_BASE_COLOR, override->texture);
        use_texture(planner, &state, TEXTURE_NORMAL, override->normal_texture);
    }
    use_shader(planner, &state, override);
    tile(&state.material, override);
    if (key->inverts_v)
        invert_v(&state.material);
    if (key->deformed)
        state.deformed = store_once(planner, key->deformed->floats, key->deformed->size);
    state.blended |= key->translucent || state.material.alpha_mode == ALPHA_BLEND;
    state.material.unlit |= state.style == STYLE_WIRE || state.style == STYLE_EDGES;
    state.has_faces = mode_has_faces(part->mode) && state.style == STYLE_SOLID;
    bool is_surface = state.has_faces && !state.material.has_distance_field;
    state.is_partly_solid = is_surface && state.blended && !key->translucent && !state.shader.size;
    state.outlined = is_surface && (planner->settings->outline.on_textures ||
                                    state.material.textures[TEXTURE_BASE_COLOR].image == NO_INDEX);
    if (block->meshes[part->mesh].has_face_tags && planner->settings->outline.is_on)
        planner->list.outlines_face_tags = planner->settings->outline.angle < 180;
    planner->widest_stroke = MAX(planner->widest_stroke, MAX(state.point_size, state.line_width));
    return state;
}

uint32_t planner_state_index(struct planner *planner, const struct state_key *key, const struct view_box *box)
{
    if (keys_equal(key, &planner->last_key))
        return planner->last_state;
    GArray *states = planner->sections[SECTION_STATES];
    void *index;
    if (!g_hash_table_lookup_extended(planner->state_indices, key, NULL, &index)) {
        struct draw_state state = make_state(planner, key, box);
        g_hash_table_insert(planner->state_indices, g_memdup2(key, sizeof *key),
                            index = GUINT_TO_POINTER(states->len));
        g_array_append_val(states, state);
    }
    planner->last_key = *key;
    return planner->last_state = GPOINTER_TO_UINT(index);
}

uint32_t planner_level_state(struct planner *planner, uint32_t state, const struct level *level)
{
    GArray *states = planner->sections[SECTION_STATES];
    gint64 key =
        (gint64)state << 16 | (uint16_t)level->key.step; /* the state implies the rest of the level's */
    void *index;
    if (!g_hash_table_lookup_extended(planner->level_states, &key, NULL, &index)) {
        struct draw_state copy = g_array_index(states, struct draw_state, state);
        copy.block_id = planner_use_block(planner, level->model);
        copy.part = level->part;
        g_hash_table_insert(planner->level_states, g_memdup2(&key, sizeof key),
                            index = GUINT_TO_POINTER(states->len));
        g_array_append_val(states, copy);
    }
    return GPOINTER_TO_UINT(index);
}
