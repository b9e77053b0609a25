#include "pilot.h"

#include <math.h>
#include <string.h>

#define RADIANS (M_PI / 180)
#define MIN_DISTANCE 1e-9
#define MAX_DISTANCE 1e12

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* out = s a + t b. It may be either of them. */
static void mix(double out[3], double s, const double a[3], double t, const double b[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = s * a[i] + t * b[i];
}

static void normalize(double v[3])
{
    mix(v, 1 / sqrt(dot(v, v)), v, 0, v);
}

/* Towards the eye, on the level. */
static void level_back(const struct pilot *pilot, double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = pilot->right[(i + 1) % 3] * pilot->up[(i + 2) % 3] -
                 pilot->right[(i + 2) % 3] * pilot->up[(i + 1) % 3];
}

/* The level direction to the eye, raised by `angle`. */
static void raised(const struct pilot *pilot, double angle, double out[3])
{
    level_back(pilot, out);
    mix(out, cos(angle), out, sin(angle), pilot->up);
}

static void find_eye(const struct pilot *pilot, double eye[3])
{
    raised(pilot, pilot->elevation, eye);
    mix(eye, 1, pilot->target, pilot->distance, eye);
}

static bool read_numbers(const cJSON *object, const char *key, double *numbers, int count)
{
    const cJSON *array = json_get(object, key), *item;
    if (!cJSON_IsArray(array) || cJSON_GetArraySize(array) != count)
        return false;
    cJSON_ArrayForEach(item, array)
        *numbers++ = item->valuedouble;
    return true;
}

static cJSON *copy_lens(const cJSON *camera)
{
    cJSON *lens = cJSON_CreateObject();
    for (const char *const *key = (const char *const[]){"projection", "fov", "height", "intrinsics", NULL};
         *key; key++) {
        if (json_get(camera, *key))
            json_add(lens, *key, cJSON_Duplicate(json_get(camera, *key), true));
    }
    return lens;
}

/* The place comes from the matrix: a camera that rides on a node gives the rest in that node's space. */
bool pilot_start(struct pilot *pilot, const cJSON *camera)
{
    double world[16] = {0}, eye[3] = {0}, target[3] = {0};
    if (!read_numbers(camera, "world", world, 16) || !read_numbers(camera, "eye", eye, 3) ||
        !read_numbers(camera, "target", target, 3) || !read_numbers(camera, "up", pilot->up, 3))
        return false;
    const double *right = world, *above = world + 4, *back = world + 8, *origin = world + 12;
    mix(eye, 1, eye, -1, target);
    pilot->distance = sqrt(dot(eye, eye));
    mix(pilot->target, 1, origin, -pilot->distance, back);
    memcpy(pilot->right, right, sizeof pilot->right);
    if (json_get(camera, "node"))
        memcpy(pilot->up, above, sizeof pilot->up);
    normalize(pilot->up);
    pilot->elevation = atan2(dot(back, pilot->up), dot(above, pilot->up));
    pilot->lens = copy_lens(camera);
    return true;
}

void pilot_clear(struct pilot *pilot)
{
    g_clear_pointer(&pilot->lens, cJSON_Delete);
}

static void orbit(struct pilot *pilot, double azimuth, double elevation)
{
    double back[3];
    level_back(pilot, back);
    mix(pilot->right, cos(azimuth * RADIANS), pilot->right, -sin(azimuth * RADIANS), back);
    pilot->elevation = CLAMP(pilot->elevation + elevation * RADIANS, -M_PI_2, M_PI_2);
}

static void turn(struct pilot *pilot, double yaw, double pitch)
{
    double eye[3], back[3];
    find_eye(pilot, eye);
    orbit(pilot, yaw, -pitch);
    raised(pilot, pilot->elevation, back);
    mix(pilot->target, 1, eye, -pilot->distance, back);
}

static void fly(struct pilot *pilot, const struct motion *motion)
{
    double way[3];
    raised(pilot, pilot->elevation, way);
    mix(way, -motion->forward, way, motion->right, pilot->right);
    mix(way, 1, way, motion->up, pilot->up);
    mix(pilot->target, 1, pilot->target, pilot->distance, way);
}

static void zoom(struct pilot *pilot, double doublings)
{
    double distance = CLAMP(pilot->distance / exp2(doublings), MIN_DISTANCE, MAX_DISTANCE);
    cJSON *height = json_get(pilot->lens, "height");
    if (cJSON_IsNumber(height))
        cJSON_SetNumberValue(height, height->valuedouble * distance / pilot->distance);
    pilot->distance = distance;
}

void pilot_move(struct pilot *pilot, const struct motion *motion)
{
    orbit(pilot, motion->azimuth, motion->elevation);
    turn(pilot, motion->yaw, motion->pitch);
    fly(pilot, motion);
    zoom(pilot, motion->zoom);
}

cJSON *pilot_camera(const struct pilot *pilot)
{
    double eye[3], above[3];
    find_eye(pilot, eye);
    raised(pilot, pilot->elevation + M_PI_2, above); /* which also holds at the poles */
    cJSON *camera = cJSON_Duplicate(pilot->lens, true);
    json_add(camera, "eye", json_numbers(eye, 3));
    json_add(camera, "target", json_numbers(pilot->target, 3));
    json_add(camera, "up", json_numbers(above, 3));
    return camera;
}
