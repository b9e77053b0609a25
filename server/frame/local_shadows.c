/* Places the shadow maps of a point or a spot light. Each looks through one face of a cube about the light,
 * and covers only the part of that face in which the camera sees something. */
#include "frame/planner.h"

#define OVERLAP 1.04      /* The shader leaves a map a little before its edge. */
#define WIDEST_SLOPE 1.75 /* A cone up to 60 degrees fits one map. */
#define NEAR_SHARE 1e-4

/* The slopes of the rays from the origin along -Z that meet the box, which is empty if none do. */
static struct box slopes_to(const struct box *box, double widest)
{
    double near = MAX(-box->max.z, 1e-300), far = -box->min.z;
    struct box slopes = {0};
    for (int i = 0; i < 2; i++) {
        slopes.min.at[i] = MAX(box->min.at[i] / (box->min.at[i] < 0 ? near : far), -widest);
        slopes.max.at[i] = MIN(box->max.at[i] / (box->max.at[i] > 0 ? near : far), widest);
    }
    return far > 0 && slopes.min.x <= slopes.max.x && slopes.min.y <= slopes.max.y ? slopes : BOX_EMPTY;
}

/* Depth is `near` over the distance, so there is no far plane. */
static struct shadow_map map_of_slopes(const struct box *slopes, const struct affine *to_face, double near,
                                       uint32_t side)
{
    struct vec size = vec_add(vec_scale(box_size(slopes), OVERLAP), vec(1e-9, 1e-9, 0)),
               center = box_center(slopes);
    double texel = MAX(size.x, size.y) / side;
    struct shadow_map map = {
        .projection[14] = (float)near, .texel = (float)texel, .bias = (float)(near * (0.5 * texel + 1e-6))};
    for (int column = 0; column < 4; column++) {
        struct vec from = column < 3 ? to_face->axis[column] : to_face->origin;
        for (int row = 0; row < 2; row++)
            map.projection[4 * column + row] =
                (float)(2 * (from.at[row] + center.at[row] * from.z) / size.at[row]);
        map.projection[4 * column + 3] = (float)-from.z;
    }
    return map;
}

static struct affine to_face_of(const struct affine *to_light, int face)
{
    static const double FORWARDS[CUBE_FACES][3] = {{0, 0, -1}, {1, 0, 0},  {-1, 0, 0},
                                                   {0, 1, 0},  {0, -1, 0}, {0, 0, 1}};
    struct affine facing =
        affine_facing(vec(FORWARDS[face][0], FORWARDS[face][1], FORWARDS[face][2]), vec(0, 1, 0));
    struct affine turn = affine_inverse(&facing);
    return affine_multiply(&turn, to_light);
}

static struct box cover_face(const struct planner *planner, const struct draw_light *light,
                             const struct affine *to_face, double widest)
{
    const struct frustum *frustum = &planner->frame->frustum;
    struct box view = frustum_bounds(frustum, frustum_deepest(frustum), to_face), slopes = BOX_EMPTY;
    for (guint i = 0; i < planner->visible_boxes->len; i++) {
        struct box seen = box_intersection(
            view_box_bounds(&g_array_index(planner->visible_boxes, struct view_box, i), to_face), &view);
        seen = box_grown(&seen, light->radius);
        struct box own = slopes_to(&seen, widest);
        if (!box_is_empty(&own)) {
            own.max.z = -seen.min.z;
            box_add_box(&slopes, &own);
        }
    }
    return slopes;
}

void planner_cover_local_light(const struct planner *planner, const struct draw_light *light,
                               const struct affine *to_light, struct box faces[CUBE_FACES])
{
    bool is_spot = light->cone_scale > 0;
    double cone =
        is_spot ? tan(acos(CLAMP(-(double)light->cone_offset / light->cone_scale, 0, 1))) : INFINITY;
    /* A light that moves within its radius sees a little past each face. */
    double slack = light->radius > 0 ? 1.25 : 1;
    for (int face = 0; face < (cone < WIDEST_SLOPE ? 1 : is_spot ? 5 : 6); face++) {
        struct affine to_face = to_face_of(to_light, face);
        faces[face] = cover_face(planner, light, &to_face, slack * (cone < WIDEST_SLOPE ? cone : 1));
    }
}

void planner_aim_local_shadows(struct planner *planner, const struct affine *to_light,
                               const struct box faces[CUBE_FACES])
{
    struct draw_list *list = &planner->list;
    for (int face = 0; face < CUBE_FACES; face++) {
        struct affine to_face = to_face_of(to_light, face);
        if (!box_is_empty(&faces[face]))
            list->shadows[list->shadow_count++] =
                map_of_slopes(&faces[face], &to_face, NEAR_SHARE * faces[face].max.z, list->shadow_side);
    }
}
