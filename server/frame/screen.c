/* Places the parts that lie on the screen. Their space is in pixels, with +Y up from the picture's top left.
 */
#include "frame/planner.h"

void planner_add_screen_parts(struct planner *planner)
{
    const struct evaluation *evaluation = planner->evaluation;
    double width = planner->list.format.width, height = planner->list.format.height;
    if (draw_lens_distorts(
            &planner->list.lens)) { /* They go over the warped picture, in states of their own. */
        width = planner->list.lens.picture.width;
        height = planner->list.lens.picture.height;
        planner->density = 1;
        planner->last_key = (struct state_key){0};
        g_hash_table_remove_all(planner->state_indices);
    }
    struct box area = {vec(0, -height, -1), vec(width, 0, 1)};
    for (size_t i = 0; i < evaluation->screen_part_count; i++) {
        const struct placed_part *placed = &evaluation->screen_parts[i];
        const double *anchor = placed->renderable->placed->anchor;
        struct affine to_screen = placed->world; /* An anchor on a whole pixel keeps text sharp. */
        to_screen.origin =
            vec_add(to_screen.origin, vec(round(anchor[0] * width), -round(anchor[1] * height), 0));
        struct view_box box = view_box(placed->renderable->bounds, &to_screen);
        area.min.z = MIN(area.min.z, -view_box_reach(&box, vec(0, 0, -1)) - 1);
        area.max.z = MAX(area.max.z, view_box_reach(&box, vec(0, 0, 1)) + 1);
        if (placed_is_splats(placed))
            planner_add_splats(planner, placed, &to_screen, SECTION_SCREEN_SPLATS);
        else
            planner_queue_part(planner, placed, &to_screen, SECTION_SCREEN_DRAWS);
    }
    planner_emit_draws(planner, SECTION_SCREEN_DRAWS);
    struct shadow_map map = shadow_map_of_area(&area, &AFFINE_IDENTITY, 1);
    memcpy(planner->list.screen_projection, map.projection, sizeof map.projection);
}
