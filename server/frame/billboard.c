#include "frame/billboard.h"

void *billboards_face(struct evaluation *view, const struct affine *camera_pose)
{
    if (!view->has_billboards)
        return NULL;
    view->parts = g_memdup2(view->parts, view->part_count * sizeof *view->parts);
    view->has_billboards = false;
    for (struct placed_part *part = view->parts; part < view->parts + view->part_count; part++) {
        const struct placed_node *placed = part->renderable->placed;
        if (!placed->faces_camera)
            continue;
        struct affine turn = world_to_level_affine(*camera_pose, placed->up);
        turn.origin = placed->pivot;
        part->world.origin = vec_sub(part->world.origin, placed->pivot);
        part->world = affine_multiply(&turn, &part->world);
    }
    return view->parts;
}

double billboards_reach(const struct evaluation *evaluation, struct vec point)
{
    double reach = 0;
    for (size_t i = 0; evaluation->has_billboards && i < evaluation->part_count; i++) {
        const struct placed_part *part = &evaluation->parts[i];
        const struct placed_node *placed = part->renderable->placed;
        for (int corner = 0; placed->faces_camera && corner < 8; corner++) {
            struct vec at = affine_point(&part->world, box_corner(part->renderable->bounds, corner));
            reach = fmax(reach,
                         vec_length(vec_sub(placed->pivot, point)) + vec_length(vec_sub(at, placed->pivot)));
        }
    }
    return reach;
}
