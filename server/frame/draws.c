/* Sorts parts into instanced draws. */
#include "frame/planner.h"

/* A part to be drawn, in the form that is sorted. */
struct sort_entry {
    uint32_t group; /* its draw state; all blended parts are one last group */
    float order;    /* within the group */
    uint32_t state, instance;
    uint32_t full_state; /* differs from `state` if that draws a level of detail */
};

GArray *planner_queue_create(void)
{
    return g_array_new(false, false, sizeof(struct sort_entry));
}

/* The innermost thing that has a label gives it. */
static uint16_t label_of(const struct placed_part *placed)
{
    const struct renderable *renderable = placed->renderable;
    if (renderable->label)
        return renderable->label;
    if (placed->instance == NO_INDEX)
        return renderable->placed->label;
    uint16_t own =
        g_array_index(renderable->placed->node->instances, struct instance, placed->instance).label;
    return own ? own : renderable->placed->label;
}

static uint32_t assign_id(struct planner *planner, const struct placed_part *placed)
{
    GArray *ids = planner->frame->id_table;
    if (!planner_is_pick(planner) && !frame_format_has(&planner->list.format, OUTPUT_ID))
        return 0;
    const struct renderable *renderable = placed->renderable;
    struct id_entry entry = {renderable->placed->node->item.name,
                             block_name(renderable_block(renderable), TABLE_PARTS, renderable->part),
                             renderable->part, placed->instance, label_of(placed)};
    if (planner_is_pick(planner) || ids->len == 0 ||
        g_array_index(ids, struct id_entry, ids->len - 1).node != entry.node)
        g_array_append_val(ids, entry);
    return ids->len;
}

/* Returns the part's row of SECTION_IDENTITIES, which is never the first. */
static uint32_t assign_identity(struct planner *planner, const struct placed_part *placed)
{
    GArray *rows = planner->sections[SECTION_IDENTITIES];
    struct draw_identity identity = {assign_id(planner, placed), label_of(placed)};
    const struct draw_identity *last = &g_array_index(rows, struct draw_identity, rows->len - 1);
    if (rows->len == 1 || last->id != identity.id || last->label != identity.label)
        g_array_append_val(rows, identity);
    return rows->len - 1;
}

/* A solid that a section caps is queued twice, and has the same identity both times. */
static uint32_t identity_in(struct planner *planner, const struct placed_part *placed, enum section section)
{
    if (section != SECTION_DRAWS && section != SECTION_SPLATS && section != SECTION_SOLID_DRAWS)
        return 0;
    if (!planner->list.has_section)
        return assign_identity(planner, placed);
    g_array_set_size(planner->part_identities, (guint)planner->evaluation->part_count);
    uint32_t *identity =
        &g_array_index(planner->part_identities, uint32_t, placed - planner->evaluation->parts);
    if (section != SECTION_SOLID_DRAWS)
        *identity = assign_identity(planner, placed);
    return *identity;
}

static void set_transform(struct draw_instance *instance, const struct affine *to_view, bool inside_out)
{
    struct affine normal = affine_normal_matrix(to_view);
    for (int i = 0; i < 3; i++) {
        for (int column = 0; column < 3; column++)
            instance->to_view[i][column] = (float)to_view->axis[column].at[i];
        instance->to_view[i][3] = (float)to_view->origin.at[i];
        vec_to_floats(vec_scale(normal.axis[i], inside_out ? -1 : 1), instance->normal_matrix[i]);
    }
}

/* Opaque parts go front to back, so that hidden pixels are not shaded; blended ones must go back to front. */
static void enqueue(struct planner *planner, enum section section, struct state_key *key,
                    const struct draw_instance *instance, const struct view_box *box,
                    const struct level *level)
{
    uint32_t state = planner_state_index(planner, key, box);
    bool blended = g_array_index(planner->sections[SECTION_STATES], struct draw_state, state).blended;
    if (blended && section == SECTION_DRAWS)
        (key->override.shader ? frustum_add_unbounded : frustum_add)(&planner->blended, box);
    if (planner->list.format.objects && section == SECTION_DRAWS)
        planner_note_piece(planner, state, instance, box);
    struct sort_entry entry = {
        blended ? UINT32_MAX : state, (float)(blended ? box->center.z : -box->center.z),
        level ? planner_level_state(planner, state, level) : state, planner->queued_instances->len, state};
    g_array_append_vals(planner->queued_instances, instance, 1);
    g_array_append_val(planner->queued, entry);
}

bool planner_is_wireframe(const struct planner *planner, const struct material_override *override)
{
    return !planner->fills_wireframes &&
           (override_has(override, wireframe) ? override->wireframe : planner->settings->wireframe);
}

static void use_clay(float color[4], const float clay[4])
{
    memcpy(color, clay, sizeof(float[3]));
    color[3] *= clay[3];
}

struct draw_instance planner_make_instance(struct planner *planner, const struct placed_part *placed,
                                           const struct affine *to_view, enum section section)
{
    const struct renderable *renderable = placed->renderable;
    const struct block *block = renderable_block(renderable);
    struct draw_instance instance = {.id = identity_in(planner, placed, section)};
    set_transform(&instance, to_view,
                  renderable->placed->resource->adjustment.invert_winding &&
                      block->meshes[renderable_part(renderable)->mesh].normals_follow_winding);
    override_color(renderable->override, &block->materials[renderable->material], instance.color);
    if (planner->settings->has_clay && color_is_clay(instance.color))
        use_clay(instance.color, planner->settings->clay);
    for (int i = 0; placed->instance != NO_INDEX && i < 4; i++)
        instance.color[i] *=
            g_array_index(renderable->placed->node->instances, struct instance, placed->instance).color[i];
    return instance;
}

void planner_queue_part(struct planner *planner, const struct placed_part *placed,
                        const struct affine *to_view, enum section section)
{
    if (planner->sections[SECTION_STATES]->len > MAX_STATES)
        return;
    const struct renderable *renderable = placed->renderable;
    const struct resource *resource = renderable->placed->resource;
    const struct block *block = renderable_block(renderable);
    const struct block_part *part = renderable_part(renderable);
    const struct material *material = &block->materials[renderable->material];
    const struct material_override *override = renderable->override;
    bool inverted = resource->adjustment.invert_winding;
    struct view_box box = view_box(renderable->bounds, to_view);
    bool is_seen = section == SECTION_DRAWS || section == SECTION_SCREEN_DRAWS;

    struct draw_instance instance = planner_make_instance(planner, placed, to_view, section);
    float own_alpha =
        material->alpha_mode == ALPHA_MASK && !override_has(override, color) ? material->color[3] : 1;
    struct state_key key = {
        resource->model,
        renderable->deformed,
        renderable->part,
        renderable->material,
        .is_floor = placed == planner->floor,
        .mirrored = (affine_determinant(to_view) < 0) ^ inverted ^
                    (renderable->deformed && renderable->deformed->mirrored),
        .translucent = instance.color[3] < own_alpha,
        .inverts_v = resource->adjustment.invert_v,
        .override = override_without_color(override),
    };
    key.override.wireframe = planner_is_wireframe(planner, override);
    planner->frame->stats.has_wireframes |= key.override.wireframe;
    if (section != SECTION_SCREEN_DRAWS && planner_side_of_cut(planner, &box) == 0) { /* its inside shows */
        key.override.double_sided = true;
        key.override.given |= OVERRIDE_BITS(double_sided);
    }
    /* A surface would shadow itself in patches if it cast its shadow with another level. */
    bool has_levels = section == SECTION_DRAWS || section == SECTION_SHADOW_DRAWS;
    enqueue(planner, section, &key, &instance, &box, has_levels ? planner_level_of(planner, placed) : NULL);

    if (is_seen && override_has(override, edges) && !key.override.wireframe && mode_has_faces(part->mode)) {
        memcpy(instance.color, override->edges, sizeof instance.color);
        key.is_edges = true;
        key.translucent |= override->edges[3] < 1;
        enqueue(planner, section, &key, &instance, &box, NULL);
    }
}

static int compare_entries(const void *left, const void *right)
{
    const struct sort_entry *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void extend_draws(GArray *draws, uint32_t state, uint32_t instance)
{
    if (draws->len == 0 || g_array_index(draws, struct draw, draws->len - 1).state != state)
        g_array_append_vals(draws, &(struct draw){state, instance}, 1);
    g_array_index(draws, struct draw, draws->len - 1).instance_count++;
}

static bool has_data_passes(const struct planner *planner)
{
    return planner->list.format.outputs != 1u << OUTPUT_COLOR || planner->list.format.objects;
}

void planner_emit_draws(struct planner *planner, enum section section)
{
    GArray *instances = planner->sections[SECTION_INSTANCES];
    g_array_sort(planner->queued, compare_entries); /* stable, so ties keep the scene's order */
    uint32_t first = instances->len;
    g_array_set_size(instances, first + planner->queued->len);
    for (uint32_t i = 0; i < planner->queued->len; i++) {
        const struct sort_entry *entry = &g_array_index(planner->queued, struct sort_entry, i);
        g_array_index(instances, struct draw_instance, first + i) =
            g_array_index(planner->queued_instances, struct draw_instance, entry->instance);
        extend_draws(planner->sections[section], entry->state, first + i);
        if (section == SECTION_DRAWS && has_data_passes(planner))
            extend_draws(planner->sections[SECTION_DATA_DRAWS], entry->full_state, first + i);
    }
    g_array_set_size(planner->queued, 0);
    g_array_set_size(planner->queued_instances, 0);
}

void planner_add_quad(struct planner *planner, enum section section, const struct affine *to_view,
                      const float color[4])
{
    bool is_ground = section == SECTION_GROUND;
    struct draw_state state = {.style = is_ground ? STYLE_GROUND : STYLE_CAP,
                               .has_faces = true,
                               .outlined = true,
                               .blended = is_ground,
                               .material = material_clay()};
    state.material.double_sided = false;
    struct draw_instance instance = {0};
    set_transform(&instance, to_view, false);
    memcpy(instance.color, color, sizeof instance.color);
    GArray *states = planner->sections[SECTION_STATES], *instances = planner->sections[SECTION_INSTANCES];
    g_array_append_vals(planner->sections[section], &(struct draw){states->len, instances->len, 1}, 1);
    g_array_append_val(states, state);
    g_array_append_val(instances, instance);
}
