/* Places the invisible floor that takes a scene's shadow. It is worked out in level space. */
#include "frame/planner.h"

#define GAP 1e-3 /* between the floor and what stands on it, as a share of that thing's size */
/* The farthest that shadows reach, in heights of the scene. */
#define LIGHT_REACH 3.0
#define SKY_REACH 0.6

/* Captions and billboards may hang below what stands on the floor. */
static bool stands(const struct placed_part *placed)
{
    return !placed_is_text(placed) && !placed->renderable->placed->faces_camera;
}

/* The boxes of parts that are turned are too loose to stand on, so this measures their points. */
static struct box standing_bounds(const struct evaluation *evaluation)
{
    struct evaluation standing = *evaluation;
    g_autofree struct placed_part *parts = standing.parts = g_new(struct placed_part, standing.part_count);
    standing.part_count = 0;
    for (size_t i = 0; i < evaluation->part_count; i++)
        if (stands(&evaluation->parts[i]))
            parts[standing.part_count++] = evaluation->parts[i];
    return evaluation_bounds(&standing);
}

/* These take in the whole of the clips that play, so that the floor stays still under what jumps. */
static bool find_bounds(const struct evaluation *evaluation, struct box *bounds, struct error *err)
{
    *bounds = standing_bounds(evaluation);
    if (!evaluation->plays_clips || box_is_empty(bounds))
        return true;
    struct evaluation swept;
    bool done = evaluation_sweep(&swept, evaluation, err);
    if (done)
        *bounds = standing_bounds(&swept);
    evaluation_clear(&swept);
    return done;
}

/* The map is square, and looks up from the floor at everything below the height `size`. */
static void aim_map(struct planner *planner, const struct affine *to_view, struct vec center, double side,
                    double size)
{
    struct affine upwards = affine_facing(vec(0, 1, 0), vec(0, 0, 1)), from_world = affine_inverse(&upwards);
    struct affine to_world = affine_inverse(to_view);
    struct affine to_map = affine_multiply(&from_world, &to_world);
    center = affine_direction(&from_world, center);
    struct box area = {vec_sub(center, vec(side / 2, side / 2, size)),
                       vec_add(center, vec(side / 2, side / 2, 0))};
    struct shadow_map map = shadow_map_of_area(&area, &to_map, GROUND_MAP_SIDE);
    memcpy(planner->list.effects.to_ground, map.projection, sizeof map.projection);
}

static void add_floor(struct planner *planner, const struct box *in_world)
{
    const struct ground_shadow *ground = &planner->settings->ground_shadow;
    const struct frustum *frustum = &planner->frame->frustum;
    enum up_axis up = planner->settings->up_axis;
    struct box bounds = world_to_level_box(
        (struct box){vec_sub(in_world->min, frustum->eye), vec_sub(in_world->max, frustum->eye)}, up);
    struct affine to_world = world_from_level_affine(AFFINE_IDENTITY, up);
    struct affine level_to_view = affine_multiply(&frustum->to_view, &to_world);
    struct vec extent = box_size(&bounds), center = box_center(&bounds);
    center.y = ground->has_height ? ground->height - world_to_level(frustum->eye, up).y : bounds.min.y;
    double height = MAX(bounds.max.y - center.y, 0), size = MAX(MAX(extent.x, extent.z), height / 2);
    if (!(size > 0))
        return;
    center.y -= GAP * size;
    double side = size * GROUND_MAP_SIDE / (GROUND_MAP_SIDE - 2 * GROUND_BLUR_REACH);
    aim_map(planner, &level_to_view, center, side, size);

    struct draw_effects *effects = &planner->list.effects;
    bool has_sun =
        planner->shadow_light_count > 0 || (planner_is_sampled(planner) && planner->settings->environment);
    double reach = has_sun ? LIGHT_REACH : planner_is_sampled(planner) ? SKY_REACH : 0;
    double margin = (side - size) / 2 + reach * height;
    double width = extent.x + 2 * margin, depth = extent.z + 2 * margin;
    effects->ground_fade[0] = (float)(margin / width);
    effects->ground_fade[1] = (float)(margin / depth);
    effects->ground_softness =
        (float)CLAMP(2 * height / size, 0.3, 1); /* a low thing hides little of the sky */

    /* Samples are laid over an opaque background in linear light, where the same alpha would look paler. */
    const struct background *background = &planner->settings->background;
    bool is_linear =
        planner_is_sampled(planner) && (background->kind != BACKGROUND_COLOR || background->top[3] >= 1);
    float alpha = (float)(is_linear ? 1 - pow(1 - ground->strength, 2.2) : ground->strength);
    struct affine floor = {{vec(width, 0, 0), vec(0, 0, -depth), vec(0, 1, 0)},
                           vec_add(center, vec(-width / 2, 0, depth / 2))};
    struct affine to_view = affine_multiply(&level_to_view, &floor);
    planner_add_quad(planner, SECTION_GROUND, &to_view, (const float[4]){0, 0, 0, alpha});
}

bool planner_add_ground(struct planner *planner, struct error *err)
{
    struct box bounds = BOX_EMPTY;
    if (planner->settings->ground_shadow.is_on && planner->visible_boxes->len > 0 &&
        !find_bounds(planner->evaluation, &bounds, err))
        return false;
    if (!box_is_empty(&bounds))
        add_floor(planner, &bounds);
    return true;
}
