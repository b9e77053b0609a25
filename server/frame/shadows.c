/* Places the shadow maps of a frame, and finds what must be drawn into them. */
#include "frame/planner.h"
#include "frame/shadow_groups.h"

#define MAX_CASCADES 3 /* maps for a directional light, from the finest to one that covers the whole view */
#define LARGEST_SIDE 2048
#define SMALLEST_SIDE 512
#define MAX_LARGEST_MAPS 12

static struct draw_light *row_of(const struct planner *planner, const struct shadow_light *light)
{
    return &g_array_index(planner->sections[SECTION_LIGHTS], struct draw_light, light->row);
}

/* Across the light's rays, a map covers what is in view up to `far`. Along them, it covers every possible
 * shadow caster. */
static struct box area_up_to(const struct planner *planner, double far, const struct shadow_light *light,
                             const struct box *visible, double top)
{
    struct box view = frustum_bounds(&planner->frame->frustum, far, &light->to_light);
    struct box seen = box_intersection(*visible, &view);
    double margin = (0.01 + row_of(planner, light)->radius / 2) * vec_length(box_size(&seen)) + 1e-30;
    seen.max.z = MAX(top, seen.max.z);
    return box_grown(&seen, margin);
}

/* Where the view runs far past the camera's target, the nearer stretches get areas of their own. */
static void cover_cascades(const struct planner *planner, const struct shadow_light *light,
                           struct light_coverage *coverage)
{
    const struct frustum *frustum = &planner->frame->frustum;
    double far = frustum_deepest(frustum), near = frustum_foreground(frustum);
    double reaches[MAX_CASCADES] = {near, sqrt(near * far), far};
    struct box visible = view_boxes_bounds(planner->visible_boxes, &light->to_light);
    double top = view_boxes_bounds(planner->part_boxes, &light->to_light).max.z;
    for (int i = 0; i < MAX_CASCADES; i++)
        coverage->areas[i] = area_up_to(planner, near < far ? reaches[i] : far, light, &visible, top);
    coverage->eye = affine_direction(&light->to_light, affine_direction(&frustum->to_view, frustum->eye));
}

static void cover_lights(struct planner *planner)
{
    struct shadow_coverage *coverage = &planner->frame->shadow_coverage;
    coverage->light_count = planner->shadow_light_count;
    for (uint32_t i = 0; i < coverage->light_count; i++) {
        const struct shadow_light *light = &planner->shadow_lights[i];
        struct box *areas = coverage->lights[i].areas;
        for (int j = 0; j < CUBE_FACES; j++)
            areas[j] = BOX_EMPTY;
        if (row_of(planner, light)->is_local)
            planner_cover_local_light(planner, row_of(planner, light), &light->to_light, areas);
        else
            cover_cascades(planner, light, &coverage->lights[i]);
    }
}

/* The areas are measured from an eye that lies `shift` from the frame's. */
static void aim_cascades(struct planner *planner, struct shadow_light *light, const struct box *areas,
                         struct vec shift)
{
    struct draw_list *list = &planner->list;
    const struct box *widest = &areas[MAX_CASCADES - 1];
    for (const struct box *area = areas; area <= widest; area++) {
        light->area = (struct box){vec_add(area->min, shift), vec_add(area->max, shift)};
        if (area == widest || shadow_area_side(area) < shadow_area_side(widest) / 2)
            list->shadows[list->shadow_count++] =
                shadow_map_of_area(&light->area, &light->to_light, list->shadow_side);
    }
}

static void aim_maps(struct planner *planner, uint32_t side)
{
    const struct shadow_coverage *own = &planner->frame->shadow_coverage,
                                 *covered = planner->shadow_group ? &planner->shadow_group->coverage : own;
    planner->list.shadow_side = side;
    planner->list.shadow_count = 0;
    for (uint32_t i = 0; i < planner->shadow_light_count; i++) {
        struct shadow_light *light = &planner->shadow_lights[i];
        struct draw_light *row = row_of(planner, light);
        row->first_shadow = (float)planner->list.shadow_count;
        if (row->is_local)
            planner_aim_local_shadows(planner, &light->to_light, covered->lights[i].areas);
        else
            aim_cascades(planner, light, covered->lights[i].areas,
                         vec_sub(covered->lights[i].eye, own->lights[i].eye));
        row->shadow_count = (float)planner->list.shadow_count - row->first_shadow;
    }
}

static bool may_cast_shadow(const struct planner *planner, const struct view_box *box)
{
    if (planner_is_sampled(planner) || planner->sections[SECTION_GROUND]->len > 0)
        return true;
    for (uint32_t i = 0; i < planner->shadow_light_count; i++) {
        const struct shadow_light *light = &planner->shadow_lights[i];
        const struct box *area = &light->area;
        struct box bounds = view_box_bounds(box, &light->to_light);
        if (row_of(planner, light)->is_local || (bounds.max.x >= area->min.x && bounds.min.x <= area->max.x &&
                                                 bounds.max.y >= area->min.y && bounds.min.y <= area->max.y))
            return true;
    }
    return false;
}

static void add_casters(struct planner *planner)
{
    for (size_t i = 0; i < planner->part_boxes->len; i++) {
        const struct placed_part *placed = &planner->evaluation->parts[i];
        if (mode_has_faces(renderable_part(placed->renderable)->mode) && !placed_is_text(placed) &&
            may_cast_shadow(planner, &g_array_index(planner->part_boxes, struct view_box, i))) {
            struct affine to_view = frustum_to_view(&planner->frame->frustum, &placed->world);
            planner_queue_part(planner, placed, &to_view, SECTION_SHADOW_DRAWS);
        }
    }
    planner_emit_draws(planner, SECTION_SHADOW_DRAWS);
}

void planner_add_shadows(struct planner *planner)
{
    if (planner->visible_boxes->len == 0)
        return;
    cover_lights(planner);
    /* Samples draw the maps again and again, and their blur hides the texels. */
    const struct frame_format *format = &planner->list.format;
    uint32_t fitting = CLAMP(2 * MAX(format->width, format->height), SMALLEST_SIDE, LARGEST_SIDE);
    aim_maps(planner, planner_is_sampled(planner) ? fitting : LARGEST_SIDE);
    if (planner->list.shadow_count > MAX_LARGEST_MAPS)
        aim_maps(planner, MIN(planner->list.shadow_side, LARGEST_SIDE / 2));
    if (planner_is_sampled(planner))
        planner_aim_sky_shadows(planner);

    const struct shadow_group *group = planner->list.shadow_count > 0 ? planner->shadow_group : NULL;
    planner->list.shadow_group = group ? group->id : 0;
    planner->frame->shadow_source = group && planner->frame != &group->source ? &group->source : NULL;
    if (!planner->frame->shadow_source || planner->sections[SECTION_GROUND]->len > 0)
        add_casters(planner);
}
