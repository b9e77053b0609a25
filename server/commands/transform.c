#include "commands/transform.h"

static const struct field TURN_FIELDS[] = {
    {"axis", VALUE_VECTOR, "With `angle`.", .length = 3},
    {"angle", VALUE_NUMBER, "Counter-clockwise about the axis."},
    {"euler", VALUE_VECTOR, "Angles about X, Y and Z.", .length = 3},
    {"order", VALUE_CHOICE,
     "Of the Euler turns, each about the axes that the last has left; otherwise `xyz`.",
     .choices = CHOICES("xyz", "xzy", "yxz", "yzx", "zxy", "zyx")},
    {0},
};

const struct field ROTATION_FORMS[] = {
    {.type = VALUE_OBJECT, .fields = TURN_FIELDS}, {.type = VALUE_VECTOR, .length = 4}, {0}};
const struct field SCALE_FORMS[] = {{.type = VALUE_NUMBER}, {.type = VALUE_VECTOR, .length = 3}, {0}};

const struct field TRANSFORM_FIELDS[] = {
    {"translation", VALUE_VECTOR, "In the parent's space.", .length = 3},
    {"rotation", VALUE_EITHER, "A quaternion, an axis and an angle, or Euler angles.",
     .fields = ROTATION_FORMS},
    {"scale", VALUE_EITHER, "Along each axis, or all alike. A negative one mirrors.", .fields = SCALE_FORMS},
    {"shear", VALUE_VECTOR, "X by Y, X by Z and Y by Z, before the scale.", .length = 3},
    {"matrix", VALUE_VECTOR, "Instead of those four.", .length = 16},
    {0},
};

static struct quat euler_rotation(struct vec angles, const char *order)
{
    struct quat rotation = TRS_IDENTITY.rotation;
    for (; *order; order++)
        rotation = quat_multiply(
            rotation, quat_from_axis_angle(AFFINE_IDENTITY.axis[*order - 'x'], angles.at[*order - 'x']));
    return rotation;
}

bool rotation_from(const cJSON *value, struct quat *rotation, struct error *err)
{
    const cJSON *axis = param(value, "axis"), *angle = param(value, "angle"), *euler = param(value, "euler");
    const char *order = json_get_string(value, "order");
    *rotation = TRS_IDENTITY.rotation;
    if (cJSON_IsArray(value))
        value_numbers(value, rotation->at);
    else if (euler && !axis && !angle)
        *rotation = euler_rotation(value_vec(euler), order ? order : "xyz");
    else if (axis && angle && !euler && !order && vec_length(value_vec(axis)) > 0)
        *rotation = quat_from_axis_angle(value_vec(axis), angle->valuedouble);
    else if (cJSON_IsObject(value))
        return error_set(err, ERROR_INVALID_PARAMS,
                         "%s needs an angle and an axis that is not zero, or else euler", value->string);
    if (quat_dot(*rotation, *rotation) == 0)
        return error_set(err, ERROR_INVALID_PARAMS, "%s is all zeros; no rotation is [0, 0, 0, 1]",
                         value->string);
    *rotation = quat_normalize(*rotation);
    return true;
}

struct vec scale_from(const cJSON *value)
{
    return cJSON_IsArray(value)
               ? value_vec(value)
               : vec_scale(TRS_IDENTITY.scale, cJSON_IsNumber(value) ? value->valuedouble : 1);
}

bool affine_from_value(const cJSON *matrix, struct affine *affine, struct error *err)
{
    double m[16];
    value_numbers(matrix, m);
    *affine = affine_from_matrix(m);
    return fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) < 1e-5 ||
           error_set(err, ERROR_INVALID_PARAMS,
                     "%s must be affine and column major, with its translation at 12 to 14", matrix->string);
}

bool transform_update(struct trs *transform, const cJSON *params, struct error *err)
{
    if (param(params, "matrix")) {
        struct affine affine;
        for (const struct field *part = TRANSFORM_FIELDS; part[1].type; part++)
            if (!params_exclusive(params, "matrix", part->name, err))
                return false;
        if (!affine_from_value(param(params, "matrix"), &affine, err))
            return false;
        *transform = trs_from_affine(&affine);
        return true;
    }
    if (json_get(params, "matrix"))
        *transform = TRS_IDENTITY;
    update_vec(params, "translation", &transform->translation, TRS_IDENTITY.translation);
    update_vec(params, "shear", &transform->shear, TRS_IDENTITY.shear);
    if (json_get(params, "scale"))
        transform->scale = scale_from(json_get(params, "scale"));
    return !json_get(params, "rotation") ||
           rotation_from(json_get(params, "rotation"), &transform->rotation, err);
}

bool transform_check(const struct trs *t, const char *node, struct error *err)
{
    return vec_length(t->translation) + vec_length(t->scale) + vec_length(t->shear) <= MAX_MAGNITUDE ||
           error_set(err, ERROR_LIMIT, "node '%s' would be placed or scaled beyond the limit of %g", node,
                     MAX_MAGNITUDE);
}

void write_transform(cJSON *object, const struct trs *transform)
{
    json_add(object, "translation", json_numbers(transform->translation.at, 3));
    json_add(object, "rotation", json_numbers(transform->rotation.at, 4));
    json_add(object, "scale", json_numbers(transform->scale.at, 3));
    if (vec_length(transform->shear) > 0)
        json_add(object, "shear", json_numbers(transform->shear.at, 3));
}

cJSON *affine_to_json(const struct affine *affine)
{
    double matrix[16];
    affine_to_matrix(affine, matrix);
    return json_numbers(matrix, 16);
}
