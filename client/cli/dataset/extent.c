/* Joints and parents make the room hard to work out, so the daemon measures some poses: the two ends of the
 * ranges, and those of the first frames. */
#include "extent.h"

#include <math.h>

#define MEASURED_POSES 16

struct box {
    double min[3], max[3];
};

double distance_between(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static struct sphere sphere_around(const struct box *box)
{
    struct sphere sphere = {.radius = distance_between(box->min, box->max) / 2};
    for (int i = 0; i < 3; i++)
        sphere.center[i] = (box->min[i] + box->max[i]) / 2;
    return sphere;
}

static bool read_bounds(const cJSON *result, struct box *box, GError **error)
{
    const cJSON *bounds = json_get(result, "bounds");
    *box = (struct box){0};
    if (!cJSON_IsArray(bounds))
        return fail(error, STATUS_FAILED, "there is nothing to draw");
    read_numbers(cJSON_GetArrayItem(bounds, 0), box->min, 3);
    read_numbers(cJSON_GetArrayItem(bounds, 1), box->max, 3);
    return true;
}

bool extent_of_node(struct sphere *sphere, struct remote *remote, const char *name, GError **error)
{
    g_autoptr(cJSON) node = remote_ask(remote, "node.get", params_named(name), error);
    struct box box;
    if (!node || !read_bounds(node, &box, error))
        return false;
    *sphere = sphere_around(&box);
    return true;
}

struct survey {
    struct stage *stage;
    struct remote *remote;
    const struct recipe *recipe;
    const char *model;
    const char *node; /* NULL for the whole scene */
};

/* A lone model turns about its middle, which leaves its sphere as it is and would only swell its box. */
static bool measure_pose(const struct survey *survey, const struct sample *sample, struct box *box,
                         GError **error)
{
    cJSON *commands = cJSON_CreateArray();
    poses_add_commands(survey->stage->poses, sample, survey->stage->z_up, !*survey->model, commands);
    if (!remote_edit(survey->remote, commands, error))
        return *survey->model ? false : blame_recipe("nodes", error);
    cJSON *params = survey->node ? params_named(survey->node) : cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "time",
                            sample_range(sample, "", "time", json_get(survey->recipe->json, "time")));
    g_autoptr(cJSON) result =
        remote_ask(survey->remote, survey->node ? "node.get" : "scene.get", params, error);
    return result && read_bounds(result, box, error);
}

static bool measure_poses(const struct survey *survey, struct sphere *sphere, GError **error)
{
    bool moves = survey->stage->poses->len > 0 || cJSON_IsArray(json_get(survey->recipe->json, "time"));
    unsigned count = moves ? MEASURED_POSES : 1;
    struct box boxes[MEASURED_POSES],
        all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (unsigned i = 0; i < count; i++) {
        struct sample sample = {(guint64)number_in(survey->recipe->json, "seed"), survey->model, i};
        sample.extreme = i == count - 1 ? AT_MOST : i == count - 2 ? AT_LEAST : AT_RANDOM;
        if (!measure_pose(survey, &sample, &boxes[i], error))
            return false;
        for (int axis = 0; axis < 3; axis++) {
            all.min[axis] = fmin(all.min[axis], boxes[i].min[axis]);
            all.max[axis] = fmax(all.max[axis], boxes[i].max[axis]);
        }
    }
    *sphere = sphere_around(&all);
    for (unsigned i = 0; *survey->model && i < count; i++) {
        struct sphere posed = sphere_around(&boxes[i]);
        sphere->radius = fmax(sphere->radius, distance_between(sphere->center, posed.center) + posed.radius);
    }
    if (sphere->radius == 0) /* a single point */
        sphere->radius = 1;
    return true;
}

static cJSON *commands_to_hide_backdrop(const struct recipe *recipe)
{
    cJSON *commands = cJSON_CreateArray();
    const cJSON *entries = json_get(recipe->json, "nodes"), *entry;
    cJSON_ArrayForEach(entry, entries) {
        if (cJSON_IsFalse(json_get(entry, "category")) && !(number_in(entry, "count") > 1))
            cJSON_AddFalseToObject(commands_add(commands, "node.set", params_named(entry->string)),
                                   "visible");
    }
    return commands;
}

bool extent_measure(struct stage *stage, struct sphere *whole, struct remote *remote,
                    const struct recipe *recipe, const char *model, GError **error)
{
    g_autoptr(cJSON) scene = remote_ask(remote, "scene.get", NULL, error);
    stage->z_up = is_word(json_get(scene, "up_axis"), "z");
    struct survey survey = {stage, remote, recipe, model};
    if (!scene || !measure_poses(&survey, whole, error))
        return false;
    stage->framed = *whole;

    const cJSON *target = json_get(json_get(recipe->json, "cameras"), "target");
    survey.node = cJSON_GetStringValue(target);
    if (survey.node)
        return measure_poses(&survey, &stage->framed, error) || blame_recipe("cameras.target", error);
    g_autoptr(cJSON) hiding = commands_to_hide_backdrop(recipe);
    if (hiding->child) {
        if (!remote_edit(remote, g_steal_pointer(&hiding), error))
            return false;
        measure_poses(&survey, &stage->framed, NULL); /* if nothing is left, the backdrop is framed */
    }
    struct sphere things = stage->framed;
    read_numbers(target, stage->framed.center, 3);
    stage->framed.radius += distance_between(things.center, stage->framed.center);
    return true;
}
