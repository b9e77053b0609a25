/* The state that frame.c and the files named below share while they fill a draw list. */
#pragma once

#include "frame/frame.h"
#include "frame/level_cache.h"
#include "model/splats.h"

/* Parts with equal keys share a draw. It has no padding, so it compares as bytes. */
struct state_key {
    struct model *model;
    const struct deformed *deformed;
    uint32_t part, material, is_floor;
    uint8_t mirrored, translucent, inverts_v, is_edges;
    struct material_override override;
};

struct planner {
    struct frame *frame;
    const struct evaluation *evaluation;
    const struct settings *settings;         /* the scene's, with the frame's look */
    const struct shadow_group *shadow_group; /* may be NULL */
    bool fills_wireframes;
    struct draw_list list;
    GArray *sections[SECTION_COUNT];

    GHashTable *state_indices; /* struct state_key to its index */
    struct state_key last_key; /* the next key is usually the same, which saves a lookup */
    uint32_t last_state;
    GHashTable *models; /* those in frame->models */
    GHashTable *stored; /* memory to its offset in SECTION_BYTES */
    float density;      /* a factor on sizes in pixels; see draw_lens_density */
    float widest_stroke;
    uint64_t splat_count;
    struct frustum blended;            /* the frame's, with only the blended parts added */
    GArray *queued, *queued_instances; /* the parts for the next section of draws */
    GHashTable *level_states;          /* see planner_level_state */
    GArray *pieces;                    /* see silhouettes.c */
    /* Of struct view_box. They are filled only if something casts a shadow. */
    GArray *part_boxes; /* one for each of the evaluation's parts */
    GArray *visible_boxes;
    const struct placed_part *floor; /* see sky_shadows.c; may be NULL */
    GArray *part_identities;  /* with a section, the identity of each of the evaluation's parts, or 0 */
    struct frustum_plane cut; /* in view space; what is kept lies inside it */

    struct shadow_light {
        uint32_t row; /* in SECTION_LIGHTS */
        struct affine to_light;
        struct box area; /* of a directional light's widest map */
    } shadow_lights[MAX_SHADOW_LIGHTS];
    uint32_t shadow_light_count;
};

static inline bool planner_is_pick(const struct planner *planner)
{
    return frame_format_is_pick(&planner->list.format);
}

static inline bool planner_has_color(const struct planner *planner)
{
    return frame_format_has(&planner->list.format, OUTPUT_COLOR);
}

static inline bool planner_is_sampled(const struct planner *planner)
{
    return frame_format_is_sampled(&planner->list.format);
}

/* Text is left out of shadows and sections. */
static inline bool placed_is_text(const struct placed_part *placed)
{
    return renderable_block(placed->renderable)->materials[placed->renderable->material].has_distance_field;
}

static inline bool placed_is_splats(const struct placed_part *placed)
{
    return placed->renderable->is_splats;
}

/* The steps of a plan, in their order. */
bool planner_add_lights(struct planner *planner, struct error *err);      /* lighting.c */
void planner_place_section(struct planner *planner);                      /* section.c */
bool planner_choose_levels(struct planner *planner, struct error *err);   /* levels.c */
void planner_add_draws(struct planner *planner);                          /* culling.c */
bool planner_add_silhouettes(struct planner *planner, struct error *err); /* silhouettes.c */
void planner_add_caps(struct planner *planner);                           /* section.c */
bool planner_add_ground(struct planner *planner, struct error *err);      /* ground.c */
void planner_add_shadows(struct planner *planner);                        /* shadows.c */
void planner_add_screen_parts(struct planner *planner);                   /* screen.c */
void planner_add_effects(struct planner *planner);                        /* effects.c */

/* levels.c. It returns NULL for a part that is drawn in full. */
const struct level *planner_level_of(const struct planner *planner, const struct placed_part *placed);

/* draws.c. Parts are queued, and then sorted into one section of draws. */
#define MAX_STATES 200000
GArray *planner_queue_create(void);
bool planner_is_wireframe(const struct planner *planner, const struct material_override *override);
struct draw_instance planner_make_instance(struct planner *planner, const struct placed_part *placed,
                                           const struct affine *to_view, enum section section);
void planner_queue_part(struct planner *planner, const struct placed_part *placed,
                        const struct affine *to_view, enum section section);
void planner_emit_draws(struct planner *planner, enum section section);
/* Makes a section's only draw: the square from (0, 0) to (1, 1), in matte clay of that colour. */
void planner_add_quad(struct planner *planner, enum section section, const struct affine *to_view,
                      const float color[4]);

/* splat_sets.c. The second adds the set to SECTION_SPLATS unless it is out of view. */
void planner_add_splats(struct planner *planner, const struct placed_part *placed,
                        const struct affine *to_view, enum section section);
void planner_cull_splats(struct planner *planner, const struct placed_part *placed);

/* silhouettes.c. If the frame lists its objects, each instance of SECTION_DRAWS must be noted. */
GArray *planner_pieces_create(void);
void planner_note_piece(struct planner *planner, uint32_t state, const struct draw_instance *instance,
                        const struct view_box *box);

/* section.c. Gives -1 if the box is all cut away, 1 if it is all kept, and 0 otherwise. */
int planner_side_of_cut(const struct planner *planner, const struct view_box *box);

/* draw_states.c */
GHashTable *state_indices_create(void);
uint64_t planner_use_block(struct planner *planner, struct model *model); /* returns its id */
uint32_t planner_state_index(struct planner *planner, const struct state_key *key,
                             const struct view_box *box);
/* Returns the index of a copy of a state that has the level in place of its part. */
uint32_t planner_level_state(struct planner *planner, uint32_t state, const struct level *level);

/* local_shadows.c and sky_shadows.c */
void planner_cover_local_light(const struct planner *planner, const struct draw_light *light,
                               const struct affine *to_light, struct box faces[CUBE_FACES]);
void planner_aim_local_shadows(struct planner *planner, const struct affine *to_light,
                               const struct box faces[CUBE_FACES]);
void planner_aim_sky_shadows(struct planner *planner);
