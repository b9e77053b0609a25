/* Puts a frame's lights and its environment into the draw list. */
#include "frame/planner.h"

#define USUAL_RADIUS 2.5 /* degrees, as seen from the camera's target */

static double radius_of(const struct planner *planner, const struct light *light, struct vec position)
{
    if (light->type == LIGHT_DIRECTIONAL)
        return tan(RADIANS(light->has_radius ? CLAMP(light->radius, 0, MAX_LIGHT_ANGLE) : USUAL_RADIUS));
    struct vec from_target = vec_add(position, vec(0, 0, planner->frame->frustum.target_distance));
    return light->has_radius ? light->radius : tan(RADIANS(USUAL_RADIUS)) * vec_length(from_target);
}

static bool add_light(struct planner *planner, const struct light *light, const struct affine *world,
                      struct error *err)
{
    GArray *lights = planner->sections[SECTION_LIGHTS];
    struct draw_light row = {.cone_offset = 1, .inverse_range = light->range > 0 ? 1 / light->range : 0};
    float *color = light->type == LIGHT_AMBIENT ? planner->list.ambient : row.color;
    for (int i = 0; i < 3; i++)
        color[i] += light->color[i] * light->intensity;
    if (light->type == LIGHT_AMBIENT)
        return true;
    bool has_room = planner->shadow_light_count < MAX_SHADOW_LIGHTS;
    bool casts = light->shadow || (has_room && planner_is_sampled(planner));
    if (lights->len == MAX_LIGHTS || (casts && !has_room))
        return error_set(err, ERROR_LIMIT,
                         "the scene shows more than the limit of %d lights, or of %d with shadows",
                         MAX_LIGHTS, MAX_SHADOW_LIGHTS);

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
    if (planner_is_sampled(planner))
        row.radius = (float)radius_of(planner, light, to_view.origin);
    if (casts && vec_length(back) > 0 && planner_has_color(planner)) {
        struct affine pose = affine_facing(vec_scale(back, -1), to_view.axis[1]);
        pose.origin = row.is_local ? to_view.origin : pose.origin;
        planner->shadow_lights[planner->shadow_light_count++] =
            (struct shadow_light){lights->len, affine_inverse(&pose)};
    }
    g_array_append_val(lights, row);
    return true;
}

static void use_environment(struct planner *planner, const struct settings *settings)
{
    const struct resource *resource =
        snapshot_find(planner->evaluation->snapshot, ITEM_ENVIRONMENT, settings->environment);
    struct draw_list *list = &planner->list;
    list->environment_block = planner_use_block(planner, resource->model);
    list->environment_intensity = (float)settings->environment_intensity;
}

/* Those that ask for shadows go first, so that with many samples the others take only the maps that are left.
 */
static bool add_node_lights(struct planner *planner, bool with_shadows, bool *any, struct error *err)
{
    const GPtrArray *nodes = planner->evaluation->light_nodes;
    for (guint i = 0; i < nodes->len; i++) {
        const struct placed_node *placed = nodes->pdata[i];
        const struct light *light = placed->node->light;
        if (light->shadow != with_shadows)
            continue;
        *any = true;
        if (!add_light(planner, light, &placed->world, err))
            return false;
    }
    return true;
}

bool planner_add_lights(struct planner *planner, struct error *err)
{
    const struct settings *settings = planner->settings;
    bool any = settings->environment;
    if (any)
        use_environment(planner, settings);
    struct quat undo = quat_from_axis_angle(vec(0, 1, 0), -settings->environment_rotation);
    for (int i = 0; i < 3; i++) {
        struct vec level = world_to_level(planner->list.camera_pose.axis[i], settings->up_axis);
        vec_to_floats(quat_rotate(undo, level), planner->list.to_environment[i]);
    }
    if (!add_node_lights(planner, true, &any, err) || !add_node_lights(planner, false, &any, err))
        return false;
    const GArray *others = planner->evaluation->model_lights; /* they take what room is left */
    for (guint i = 0; i < others->len && planner->sections[SECTION_LIGHTS]->len < MAX_LIGHTS; i++) {
        const struct placed_light *placed = &g_array_index(others, struct placed_light, i);
        add_light(planner, placed->light, &placed->world, err);
    }
    planner->list.default_light = settings->default_light >= 0 ? (float)settings->default_light : any ? 0 : 1;
    return true;
}
