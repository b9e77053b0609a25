/* Finds the parts of an evaluation that the camera may see. */
#include "frame/planner.h"

static bool needs_boxes(const struct planner *planner)
{
    return planner->shadow_light_count > 0 || planner_is_sampled(planner) ||
           (planner->settings->ground_shadow.is_on && planner_has_color(planner));
}

void planner_add_draws(struct planner *planner)
{
    struct frame *frame = planner->frame;
    bool keeps_boxes = needs_boxes(planner);
    for (size_t i = 0; i < planner->evaluation->part_count; i++) {
        const struct placed_part *placed = &planner->evaluation->parts[i];
        const struct renderable *renderable = placed->renderable;
        bool unbounded = renderable->has_shader; /* a user's shader may put its vertices anywhere */
        bool visible = unbounded || frustum_intersects(&frame->frustum, renderable->bounds, &placed->world);
        if (!visible && !keeps_boxes && !placed_is_splats(placed))
            continue;
        struct affine to_view = frustum_to_view(&frame->frustum, &placed->world);
        struct view_box box = view_box(renderable->bounds, &to_view);
        if (keeps_boxes)
            g_array_append_val(planner->part_boxes, box);
        if (placed_is_splats(placed)) {
            planner_cull_splats(planner, placed);
            continue;
        }
        if (!visible || (planner_side_of_cut(planner, &box) < 0 && !unbounded && !placed_is_text(placed)))
            continue;
        if (unbounded)
            frustum_add_unbounded(&frame->frustum, &box);
        else
            frustum_add_points(&frame->frustum, &box, &renderable->points, &to_view);
        if (keeps_boxes)
            g_array_append_val(planner->visible_boxes, box);
        frame->stats.drawn++;
        const struct level *level = planner_level_of(planner, placed);
        frame->stats.triangles +=
            level ? level->model->block.parts[level->part].count / 3 : placed_triangle_count(placed);
        planner_queue_part(planner, placed, &to_view, SECTION_DRAWS);
    }
    planner_emit_draws(planner, SECTION_DRAWS);
    frame->stats.culled = planner->evaluation->part_count - frame->stats.drawn;
    frame->stats.draw_calls = planner->sections[SECTION_DRAWS]->len;
}
