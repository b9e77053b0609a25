#include "poses.h"

#include <math.h>

static const char *const POSITION_NAMES[] = {"position.x", "position.y", "position.z"};
static const char *const ROTATION_NAMES[] = {"rotation.x", "rotation.y", "rotation.z"};

struct quaternion {
    double at[4]; /* x, y, z, w */
};

#define NO_ROTATION ((struct quaternion){{0, 0, 0, 1}})

struct posed_node {
    char *name;
    const cJSON *position, *rotation, *scale; /* ranges, or NULL */
    cJSON *joints;                            /* a range for each name, or NULL */
    double translation[3], scales[3], pivot[3];
    struct quaternion orientation;
};

void read_numbers(const cJSON *array, double *numbers, unsigned count)
{
    const cJSON *item = array ? array->child : NULL;
    for (unsigned i = 0; item && i < count; i++, item = item->next)
        numbers[i] = item->valuedouble;
}

static struct quaternion multiply(struct quaternion left, struct quaternion right)
{
    const double *a = left.at, *b = right.at;
    struct quaternion product = {{[3] = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]}};
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        product.at[i] = a[3] * b[i] + a[i] * b[3] + a[j] * b[k] - a[k] * b[j];
    }
    return product;
}

static struct quaternion rotate(struct quaternion by, struct quaternion vector)
{
    struct quaternion inverse = {{-by.at[0], -by.at[1], -by.at[2], by.at[3]}};
    return multiply(multiply(by, vector), inverse);
}

static struct quaternion about_axis(int axis, double degrees)
{
    struct quaternion turn = {{[3] = cos(degrees * M_PI / 360)}};
    turn.at[axis] = sin(degrees * M_PI / 360);
    return turn;
}

/* A uniform point of the sphere in four dimensions is a uniform rotation. */
static struct quaternion any_rotation(const struct sample *sample, const char *name)
{
    double share = sample_unit(sample, name, ROTATION_NAMES[0]), a = sqrt(1 - share), b = sqrt(share);
    double first = 2 * M_PI * sample_unit(sample, name, ROTATION_NAMES[1]),
           second = 2 * M_PI * sample_unit(sample, name, ROTATION_NAMES[2]);
    return (struct quaternion){{a * sin(first), a * cos(first), b * sin(second), b * cos(second)}};
}

static struct quaternion sample_rotation(const struct posed_node *node, const struct sample *sample,
                                         bool z_up)
{
    if (cJSON_IsString(node->rotation))
        return any_rotation(sample, node->name);
    if (cJSON_GetArraySize(node->rotation) != 3)
        return about_axis(z_up ? 2 : 1, sample_range(sample, node->name, "rotation", node->rotation));
    struct quaternion turn = NO_ROTATION;
    const cJSON *range = node->rotation->child;
    for (int axis = 0; axis < 3; axis++, range = range->next)
        turn =
            multiply(turn, about_axis(axis, sample_range(sample, node->name, ROTATION_NAMES[axis], range)));
    return turn;
}

static void add_transform(cJSON *params, const struct posed_node *node, const struct sample *sample,
                          struct quaternion turn)
{
    double factor = node->scale ? sample_range(sample, node->name, "scale", node->scale) : 1;
    struct quaternion arm = {0};
    for (int i = 0; i < 3; i++)
        arm.at[i] = (node->translation[i] - node->pivot[i]) * factor;
    arm = rotate(turn, arm);
    double translation[3], scales[3];
    for (int i = 0; i < 3; i++) {
        const cJSON *range = cJSON_GetArrayItem(node->position, i);
        double offset = range ? sample_range(sample, node->name, POSITION_NAMES[i], range) : 0;
        translation[i] = node->pivot[i] + arm.at[i] + offset;
        scales[i] = node->scales[i] * factor;
    }
    struct quaternion orientation = multiply(turn, node->orientation);
    json_add(params, "translation", json_numbers(translation, 3));
    json_add(params, "rotation", json_numbers(orientation.at, 4));
    json_add(params, "scale", json_numbers(scales, 3));
}

static void add_joints(cJSON *params, const struct posed_node *node, const struct sample *sample)
{
    cJSON *joints = cJSON_AddObjectToObject(params, "joints");
    for (const cJSON *range = node->joints->child; range; range = range->next) {
        g_autofree char *name = g_strconcat("joints.", range->string, NULL);
        json_add(joints, range->string, json_number(sample_range(sample, node->name, name, range)));
    }
}

void poses_add_commands(const GArray *poses, const struct sample *sample, bool z_up, bool turns,
                        cJSON *commands)
{
    for (unsigned i = 0; i < poses->len; i++) {
        const struct posed_node *node = &g_array_index(poses, struct posed_node, i);
        cJSON *params = commands_add(commands, "node.set", params_named(node->name));
        add_transform(params, node, sample,
                      turns && node->rotation ? sample_rotation(node, sample, z_up) : NO_ROTATION);
        if (node->joints && node->joints->child)
            add_joints(params, node, sample);
    }
}

/* Returns the limits of each joint that can be set. A model that is no robot has none. */
static cJSON *joint_limits(struct remote *remote, const char *model_name, GError **error)
{
    if (!model_name) {
        fail(error, STATUS_FAILED, "the node shows no model, so it has no joints");
        return NULL;
    }
    g_autoptr(cJSON) model = remote_ask(remote, "model.get", params_named(model_name), error);
    cJSON *ranges = model ? cJSON_CreateObject() : NULL;
    const cJSON *joints = json_get(model, "joints"), *joint;
    cJSON_ArrayForEach(joint, joints) {
        const char *name = json_get_string(joint, "name");
        const cJSON *type = json_get(joint, "type"), *limits = json_get(joint, "limits");
        bool turns = is_word(type, "revolute") || is_word(type, "continuous");
        if (cJSON_IsObject(json_get(joint, "mimic")))
            continue;
        if (cJSON_IsArray(limits) && (turns || is_word(type, "prismatic")))
            json_add(ranges, name, cJSON_Duplicate(limits, true));
        else if (turns)
            json_add(ranges, name, json_numbers((double[]){-M_PI, M_PI}, 2));
    }
    return ranges;
}

bool poses_add(GArray *poses, struct remote *remote, const char *name, const cJSON *ranges,
               const double *pivot, GError **error)
{
    struct posed_node node = {.position = json_get(ranges, "position"),
                              .rotation = json_get(ranges, "rotation"),
                              .scale = json_get(ranges, "scale"),
                              .scales = {1, 1, 1},
                              .orientation = NO_ROTATION};
    const cJSON *joints = json_get(ranges, "joints");
    if (!node.position && !node.rotation && !node.scale && !joints)
        return true;
    g_autoptr(cJSON) now = remote_ask(remote, "node.get", params_named(name), error);
    if (!now)
        return false;
    node.joints = cJSON_IsString(joints) ? joint_limits(remote, json_get_string(now, "model"), error)
                                         : cJSON_Duplicate(joints, true);
    if (joints && !node.joints)
        return false;
    read_numbers(json_get(now, "translation"), node.translation, 3);
    read_numbers(json_get(now, "rotation"), node.orientation.at, 4);
    read_numbers(json_get(now, "scale"), node.scales, 3);
    memcpy(node.pivot, pivot ? pivot : node.translation, sizeof node.pivot);
    node.name = g_strdup(name);
    g_array_append_val(poses, node);
    return true;
}

static void clear_posed_node(void *item)
{
    struct posed_node *node = item;
    g_free(node->name);
    cJSON_Delete(node->joints);
}

GArray *poses_create(void)
{
    GArray *poses = g_array_new(false, false, sizeof(struct posed_node));
    g_array_set_clear_func(poses, clear_posed_node);
    return poses;
}
