#include "cameras.h"

#include <math.h>

#include "extent.h"

#define DEFAULT_FOV 40
#define FILL 0.92 /* the share of the picture that an automatic camera fills too */
#define RADIANS (M_PI / 180)
#define DEPTH_STEPS G_MAXUINT16
#define REACH_MARGIN 1.25   /* only some of the poses were measured */
#define MILLIMETRES 0.001   /* the depth scale that nerfstudio assumes */
#define MIN_USUAL_STEPS 500 /* with fewer millimetres to its far side, a scene gets a finer scale */

static bool has_lens(const cJSON *camera)
{
    return json_get(camera, "fov") || json_get(camera, "intrinsics") || json_get(camera, "frustum") ||
           json_get(camera, "model_camera");
}

static cJSON *with_lens(cJSON *camera, const struct recipe *recipe)
{
    if (has_lens(camera))
        return camera;
    copy_member(camera, recipe->json, "fov");
    copy_member(camera, recipe->json, "intrinsics");
    if (!has_lens(camera))
        cJSON_AddNumberToObject(camera, "fov", DEFAULT_FOV);
    return camera;
}

/* The tangent of the angle from the view axis to the nearer of two opposite sides of the picture. */
static double slope_to_side(const cJSON *intrinsics, const char *focal, const char *center, const char *side,
                            double pixels)
{
    double length = number_in(intrinsics, side) > 0 ? number_in(intrinsics, side) : pixels;
    double before = number_in(intrinsics, center) + 0.5, nearer = fmin(before, length - before);
    return (nearer > 0 ? nearer : length / 2) / number_in(intrinsics, focal);
}

/* From here, the framed sphere fills the picture. */
static double fitting_distance(const struct recipe *recipe, const struct stage *stage)
{
    const cJSON *intrinsics = json_get(recipe->json, "intrinsics"), *fov = json_get(recipe->json, "fov");
    double slope = intrinsics ? fmin(slope_to_side(intrinsics, "fx", "cx", "width", recipe->width),
                                     slope_to_side(intrinsics, "fy", "cy", "height", recipe->height))
                              : tan((fov ? fov->valuedouble : DEFAULT_FOV) * RADIANS / 2) *
                                    fmin(1, (double)recipe->width / recipe->height);
    return stage->framed.radius / sin(atan(slope * FILL));
}

static double distance_for(const struct recipe *recipe, const struct stage *stage,
                           const struct sample *sample)
{
    const cJSON *cameras = json_get(recipe->json, "cameras"), *zoom = json_get(cameras, "zoom");
    if (json_get(cameras, "distance"))
        return sample_range(sample, "cameras", "distance", json_get(cameras, "distance"));
    return fitting_distance(recipe, stage) / (zoom ? sample_range(sample, "cameras", "zoom", zoom) : 1);
}

/* A whole turn would end where it began, so its last camera stops one step short. */
static double azimuth_on_ring(const struct recipe *recipe, struct range range, unsigned index)
{
    double span = range.most - range.least;
    unsigned steps = span >= 360 ? recipe->count : MAX(recipe->count - 1, 1);
    return range.least + span * index / steps;
}

/* Equal areas of the sphere are equally likely if the height is uniform. */
static double elevation_on_sphere(const struct sample *sample, struct range range)
{
    double low = sin(range.least * RADIANS), high = sin(range.most * RADIANS);
    return asin(fmin(low + (high - low) * sample_unit(sample, "cameras", "elevation"), 1)) / RADIANS;
}

static void direction_of(double azimuth, double elevation, bool z_up, double direction[3])
{
    double forward = cos(azimuth * RADIANS) * cos(elevation * RADIANS), up = sin(elevation * RADIANS);
    direction[0] = sin(azimuth * RADIANS) * cos(elevation * RADIANS);
    direction[1] = z_up ? -forward : up;
    direction[2] = z_up ? up : forward;
}

static cJSON *orbiting_camera(const struct recipe *recipe, const struct stage *stage,
                              const struct sample *sample)
{
    const cJSON *cameras = json_get(recipe->json, "cameras"), *azimuths = json_get(cameras, "azimuth"),
                *elevations = json_get(cameras, "elevation");
    bool is_ring = is_word(json_get(cameras, "type"), "ring");
    double azimuth = is_ring ? azimuth_on_ring(recipe, range_of(azimuths), sample->index)
                             : sample_range(sample, "cameras", "azimuth", azimuths);
    double elevation = is_ring ? sample_range(sample, "cameras", "elevation", elevations)
                               : elevation_on_sphere(sample, range_of(elevations));
    double distance = distance_for(recipe, stage, sample), eye[3], up[3];
    direction_of(azimuth, elevation, stage->z_up, eye);
    direction_of(azimuth, elevation + 90, stage->z_up, up); /* the world's up would fail at the poles */
    for (int i = 0; i < 3; i++)
        eye[i] = stage->framed.center[i] + eye[i] * distance;
    cJSON *camera = cJSON_CreateObject();
    json_add(camera, "eye", json_numbers(eye, 3));
    json_add(camera, "target", json_numbers(stage->framed.center, 3));
    json_add(camera, "up", json_numbers(up, 3));
    return camera;
}

cJSON *camera_for(const struct recipe *recipe, const struct stage *stage, const struct sample *sample)
{
    const GPtrArray *list = recipe->listed_cameras;
    return with_lens(list->len > 0 ? cJSON_Duplicate(list->pdata[sample->index % list->len], true)
                                   : orbiting_camera(recipe, stage, sample),
                     recipe);
}

bool cameras_check_lens(struct remote *remote, const struct recipe *recipe, GError **error)
{
    return remote_do(remote, "camera.set", with_lens(cJSON_CreateObject(), recipe), error) ||
           blame_recipe("the lens", error);
}

/* Sets the scene's camera to one of the list, and gives its place. */
static bool try_listed(struct remote *remote, const struct recipe *recipe, unsigned index, double eye[3],
                       GError **error)
{
    g_autofree char *where = g_strdup_printf("cameras[%u]", index);
    cJSON *params = with_lens(cJSON_Duplicate(recipe->listed_cameras->pdata[index], true), recipe);
    if (!json_get(params, "node"))
        cJSON_AddNullToObject(params, "node");
    g_autoptr(cJSON) camera =
        remote_do(remote, "camera.set", params, error) ? remote_ask(remote, "camera.get", NULL, error) : NULL;
    if (!camera)
        return blame_recipe(where, error);
    double world[16] = {0};
    read_numbers(json_get(camera, "world"), world, 16);
    memcpy(eye, world + 12, sizeof(double[3]));
    return !is_word(json_get(camera, "projection"), "orthographic") ||
           fail_usage(error, "%s is orthographic, which transforms.json cannot describe", where);
}

bool cameras_check_list(struct remote *remote, const struct recipe *recipe, GError **error)
{
    for (unsigned i = 0; i < recipe->listed_cameras->len; i++) {
        double eye[3];
        if (!json_get(recipe->listed_cameras->pdata[i], "node") && !try_listed(remote, recipe, i, eye, error))
            return false;
    }
    return true;
}

static double depth_scale_for(double reach)
{
    if (reach >= MILLIMETRES * MIN_USUAL_STEPS && reach <= MILLIMETRES * DEPTH_STEPS)
        return MILLIMETRES;
    return pow(10, fmax(ceil(log10(reach / DEPTH_STEPS)), -15));
}

bool cameras_choose_depth_scale(struct stage *stage, const struct sphere *whole, struct remote *remote,
                                const struct recipe *recipe, GError **error)
{
    double farthest = 0;
    if (recipe->listed_cameras->len == 0)
        farthest = distance_between(stage->framed.center, whole->center) +
                   fmax(distance_for(recipe, stage, &(struct sample){.extreme = AT_LEAST}),
                        distance_for(recipe, stage, &(struct sample){.extreme = AT_MOST}));
    for (unsigned i = 0; i < recipe->listed_cameras->len; i++) {
        double eye[3];
        if (!try_listed(remote, recipe, i, eye, error))
            return false;
        bool rides = json_get(recipe->listed_cameras->pdata[i], "node");
        farthest = fmax(farthest, fmax(distance_between(eye, whole->center), rides ? whole->radius : 0));
    }
    const cJSON *given = json_get(recipe->json, "depth_scale");
    stage->depth_scale =
        given ? given->valuedouble : depth_scale_for((farthest + whole->radius) * REACH_MARGIN);
    return true;
}
