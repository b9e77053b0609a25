#include "render/sample.h"

#include <glib.h>
#include <string.h>

#include "model/world.h"

#define GOLDEN 0.6180339887498949
#define SKY_FLOOR 1e-5f

/* Multiples of an irrational number fill a range evenly, and those of unrelated ones do so independently. */
static double fraction(double irrational, uint32_t index)
{
    return fmod(0.5 + irrational * index, 1);
}

static double radical_inverse(uint32_t base, uint32_t index, uint32_t count)
{
    double value = 0.5 / count;
    for (uint32_t place = base; index; index /= base, place *= base)
        value += (double)(index % base) / place;
    return fmod(value, 1);
}

static struct vec on_disc(double share, double turns)
{
    return vec_scale(vec(cos(2 * G_PI * turns), sin(2 * G_PI * turns), 0), sqrt(share));
}

static struct vec on_sphere(double share, double turns)
{
    double height = 1 - 2 * share;
    struct vec around = on_disc(1 - height * height, turns);
    return vec(around.x, height, around.y);
}

/* Adds `factor` times one row of a column-major matrix to another. */
static void add_row(float matrix[16], int to, int from, double factor)
{
    for (int column = 0; column < 16; column += 4)
        matrix[column + to] += (float)(factor * matrix[column + from]);
}

static double row_times(const float matrix[16], int row, struct vec direction)
{
    return vec_dot(vec(matrix[row], matrix[4 + row], matrix[8 + row]), direction);
}

/* A point of the lens sees the plane of focus where its centre does, and all else shifted. */
static void jitter_camera(struct frame_uniforms *frame, const struct draw_list *list, uint32_t index)
{
    static const double PLASTIC[2] = {0.7548776662466927, 0.5698402909980532};
    struct vec lens =
        on_disc(radical_inverse(2, index, (uint32_t)list->format.samples), fraction(GOLDEN, index));
    float *projection = memcpy(frame->projection, list->projection, sizeof frame->projection);
    for (int axis = 0; axis < 2; axis++) {
        double shift = list->projection[5 * axis] * lens.at[axis] * list->aperture / 2;
        projection[8 + axis] -= (float)(shift / list->focus);
        projection[12 + axis] -= (float)shift;
        frame->current.jitter[axis] =
            list->format.antialias ? (float)fraction(PLASTIC[axis], index) - 0.5f : 0;
        add_row(projection, axis, 3, (axis ? 2 : -2) * frame->current.jitter[axis] / frame->pixels[axis]);
    }
}

/* Only the shadows move. Highlights stay where the light's centre puts them, or they would be clusters of
 * dots. */
static void jitter_light(struct frame_uniforms *frame, const struct draw_light *light, uint32_t index,
                         uint32_t count)
{
    double share = radical_inverse(3, index, count), turns = fraction(G_SQRT2, index);
    struct affine facing = affine_facing(vec_from_floats(light->direction), vec(0, 1, 0));
    struct vec offset =
        light->is_local ? on_sphere(share, turns) : affine_direction(&facing, on_disc(share, turns));
    offset = vec_scale(offset, light->radius);
    for (int i = 0; i < (int)light->shadow_count; i++) {
        float *projection = frame->shadows[(int)light->first_shadow + i].projection;
        double depth_per_length = row_times(projection, 2, vec_from_floats(light->direction));
        for (int row = 0; row < 4; row++) {
            double shift = row_times(projection, row, offset);
            if (light->is_local) {
                projection[12 + row] -= (float)shift;
            } else if (row < 2) { /* The rays tilt about the middle of the map's depth. */
                add_row(projection, row, 2, -shift / depth_per_length);
                projection[12 + row] += (float)(0.5 * shift / depth_per_length);
            }
        }
    }
}

/* Across its rays, a map covers what is both seen and within the reach of a shadow. */
static struct shadow_map map_towards(const struct draw_list *list, const struct box *seen,
                                     struct vec direction, uint32_t side)
{
    const struct draw_sky *sky = &list->sky;
    struct affine axes = affine_facing(vec_scale(direction, -1), vec(0, 1, 0)),
                  to_map = affine_inverse(&axes);
    struct box area;
    for (int i = 0; i < 3; i++) {
        struct vec ahead = affine_direction(&list->camera_pose, axes.axis[i]), back = vec_scale(ahead, -1);
        area.max.at[i] = i < 2 ? MIN(box_reach(seen, ahead), box_reach(&sky->casters, ahead))
                               : box_reach(&sky->all, ahead);
        area.min.at[i] = -(i < 2 ? MIN(box_reach(seen, back), box_reach(&sky->casters, back))
                                 : box_reach(&sky->all, back));
        area.max.at[i] = MAX(area.max.at[i], area.min.at[i]);
    }
    double margin = 0.015 * MIN(vec_length(box_size(seen)), vec_length(box_size(&sky->casters))) + 1e-30;
    area = box_grown(&area, margin);
    return shadow_map_of_area(&area, &to_map, side);
}

/* Returns the number nearest above a golden share of `count` that has no factor in common with it. */
static uint32_t coprime_stride(uint32_t count)
{
    for (uint32_t stride = (uint32_t)lround(GOLDEN * count);; stride++) {
        uint32_t a = count, b = stride;
        for (uint32_t rest; b; a = b, b = rest)
            rest = a % b;
        if (a == 1)
            return stride;
    }
}

/* The directions are a Fibonacci sphere that stays still in the world. Neighbouring parts of the sky get
 * directions that are far apart, so that each part lights every side. */
static struct vec bounce_direction(const struct draw_list *list, uint32_t index)
{
    uint32_t count = (uint32_t)list->format.samples, point = index * coprime_stride(count) % count;
    struct vec level = on_sphere((point + 0.5) / count, fraction(GOLDEN, point));
    return affine_pull_back(&list->camera_pose, world_from_level(level, list->up_axis));
}

static bool is_indoors(const struct draw_sky *sky)
{
    bool is_inside = true;
    for (int i = 0; i < 3; i++)
        is_inside &= sky->all.min.at[i] < 0 && sky->all.max.at[i] > 0;
    return is_inside;
}

void sample_set_uniforms(struct frame_uniforms *frame, struct bounce_uniforms *next_bounce,
                         const struct draw_list *list, const struct sky_part *sky, uint32_t index)
{
    uint32_t count = (uint32_t)list->format.samples;
    jitter_camera(frame, list, index);
    memcpy(frame->shadows, list->shadows, sizeof frame->shadows);
    for (int i = 0; i < frame->light_count; i++)
        jitter_light(frame, &frame->lights[i], index, count);

    struct sample_uniforms *sample = &frame->current;
    struct vec to_bounce = bounce_direction(list, index);
    sample->seed = (float)index;
    sample->least_alpha = (float)radical_inverse(2, index, count);
    sample->sky_spread = (float)sky->spread;
    sample->sky_floor = SKY_FLOOR;
    sample->sky_side = (float)list->sky.side;
    sample->bounce_side = (float)list->sky.bounce_side;
    sample->usual_openness = is_indoors(&list->sky) ? 0 : 0.5f;
    sample->map_count = (int32_t)list->sky.map_count;
    for (int i = 0; i < 3; i++)
        sample->sky_power[i] = (float)(sky->power[i] * count);
    vec_to_floats(sky->direction, sample->to_sky);
    vec_to_floats(to_bounce, next_bounce->direction);
    for (uint32_t i = 0; i < list->sky.map_count; i++) {
        sample->sky_maps[i] = map_towards(list, &list->sky.seen[i], sky->direction, list->sky.side);
        next_bounce->maps[i] = map_towards(list, &list->sky.seen[i], to_bounce, list->sky.bounce_side);
    }
}

uint32_t *sample_order(uint32_t count)
{
    uint32_t *order = g_new0(uint32_t, count);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t i = 1; i < count; i++) {
        uint32_t place = (uint32_t)g_rand_int_range(random, 0, (gint32)i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    return order;
}
