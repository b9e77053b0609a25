/* A frame's lights, and where their shadow maps lie. */
#include "scene/planner.h"

static bool add_light(struct planner *planner, const struct light *light, const struct affine *world,
                      struct error *err)
{
    struct draw_list *list = &planner->list;
    GArray *lights = planner->sections[SECTION_LIGHTS];
    struct draw_light row = {
        .shadow = -1, .cone_offset = 1, .inverse_range = light->range > 0 ? 1 / light->range : 0};
    for (int i = 0; i < 3; i++)
        *(light->type == LIGHT_AMBIENT ? &list->ambient[i] : &row.color[i]) +=
            light->color[i] * light->intensity;
    if (light->type == LIGHT_AMBIENT)
        return true;
    bool casts = light->shadow && light->type == LIGHT_DIRECTIONAL;
    if (lights->len == MAX_LIGHTS || (casts && list->shadow_count == MAX_SHADOWS))
        return error_set(err, ERROR_LIMIT,
                         "the scene shows more than the limit of %d lights, or of %d with shadows",
                         MAX_LIGHTS, MAX_SHADOWS);

    struct affine to_view = frustum_to_view(&planner->frame->frustum, world);
    struct vec back = vec_normalize(to_view.axis[2]);
    row.is_local = light->type != LIGHT_DIRECTIONAL;
    vec_to_floats(light->type == LIGHT_DIRECTIONAL ? back : to_view.origin, row.position);
    vec_to_floats(back, row.direction);
    if (light->type == LIGHT_SPOT) {
        double outer = cos(RADIANS(light->outer_angle));
        row.cone_scale = (float)(1 / MAX(0.001, cos(RADIANS(light->inner_angle)) - outer));
        row.cone_offset = (float)-outer * row.cone_scale;
    }
    if (casts && vec_length(back) > 0) {
        struct affine pose = affine_facing(vec_scale(back, -1), to_view.axis[1]);
        planner->to_light[list->shadow_count] = affine_inverse(&pose);
        row.shadow = (float)list->shadow_count++;
    }
    g_array_append_val(lights, row);
    return true;
}

bool planner_add_lights(struct planner *planner, double studio, struct error *err)
{
    bool any = false;
    for (size_t i = 0; i < planner->stage->node_count; i++) {
        const struct placed_node *placed = &planner->stage->nodes[i];
        if (placed->hidden || !placed->node->light)
            continue;
        any = true;
        if (!add_light(planner, placed->node->light, &placed->world, err))
            return false;
    }
    planner->list.studio = studio >= 0 ? (float)studio : any ? 0 : 1;
    return true;
}

static void add_box(struct box *bounds, const struct view_box *box, const struct affine *to_light)
{
    struct vec center = affine_point(to_light, box->center), reach = {0};
    for (int i = 0; i < 3; i++) {
        struct vec half = affine_direction(to_light, box->half[i]);
        reach = vec_add(reach, vec(fabs(half.x), fabs(half.y), fabs(half.z)));
    }
    box_add_point(bounds, vec_add(center, reach));
    box_add_point(bounds, vec_sub(center, reach));
}

static struct box bounds_of(const GArray *boxes, const struct affine *to_light)
{
    struct box bounds = BOX_EMPTY;
    for (guint i = 0; i < boxes->len; i++)
        add_box(&bounds, &g_array_index(boxes, struct view_box, i), to_light);
    return bounds;
}

static struct box frustum_bounds(const struct frustum *frustum, const struct affine *to_light)
{
    double far = frustum->far > 0 ? MIN(frustum->far, frustum->farthest) : frustum->farthest;
    struct box window = {vec(frustum->window.left, frustum->window.bottom, MAX(frustum->nearest, 0)),
                         vec(frustum->window.right, frustum->window.top, far)};
    struct box bounds = BOX_EMPTY;
    for (int i = 0; i < 8; i++) {
        struct vec corner = box_corner(&window, i);
        double spread = frustum->orthographic ? 1 : corner.z;
        box_add_point(&bounds, affine_point(to_light, vec(corner.x * spread, corner.y * spread, -corner.z)));
    }
    return bounds;
}

/* Across the rays, a map takes in only what is in view; along them, everything that could stand in the way.
 */
static void aim_shadow(struct planner *planner, uint32_t index, const GArray *boxes_in_view,
                       const GArray *all_boxes)
{
    const struct affine *to_light = &planner->to_light[index];
    struct box area = bounds_of(boxes_in_view, to_light),
               view = frustum_bounds(&planner->frame->frustum, to_light);
    for (int i = 0; i < 2; i++) {
        area.min.at[i] = MAX(area.min.at[i], view.min.at[i]);
        area.max.at[i] = MIN(area.max.at[i], view.max.at[i]);
    }
    area.max.z = bounds_of(all_boxes, to_light).max.z;
    double margin = 0.01 * vec_length(box_size(&area)) + 1e-30;
    area = (struct box){vec_sub(area.min, vec(margin, margin, margin)),
                        vec_add(area.max, vec(margin, margin, margin))};
    planner->shadow_windows[index] = (struct view_window){area.min.x, area.max.x, area.min.y, area.max.y};

    struct shadow_map *map = &planner->list.shadows[index];
    struct vec size = box_size(&area), center = box_center(&area);
    for (int row = 0; row < 3; row++) {
        double scale = (row < 2 ? 2 : 1) / size.at[row];
        for (int column = 0; column < 3; column++)
            map->projection[4 * column + row] = (float)(scale * to_light->axis[column].at[row]);
        map->projection[12 + row] = (float)(-scale * (row < 2 ? center : area.min).at[row]);
    }
    map->projection[15] = 1;
    map->texel = (float)(MAX(size.x, size.y) / SHADOW_MAP_SIDE);
}

void planner_aim_shadows(struct planner *planner, const GArray *boxes_in_view, const GArray *all_boxes)
{
    for (uint32_t i = 0; i < planner->list.shadow_count; i++)
        aim_shadow(planner, i, boxes_in_view, all_boxes);
}

bool planner_may_shade(const struct planner *planner, const struct view_box *box)
{
    for (uint32_t i = 0; i < planner->list.shadow_count; i++) {
        const struct view_window *window = &planner->shadow_windows[i];
        struct box bounds = BOX_EMPTY;
        add_box(&bounds, box, &planner->to_light[i]);
        if (bounds.max.x >= window->left && bounds.min.x <= window->right && bounds.max.y >= window->bottom &&
            bounds.min.y <= window->top)
            return true;
    }
    return false;
}
