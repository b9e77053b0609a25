#include "base/geometry.h"

const struct affine AFFINE_IDENTITY = {.axis = {{.x = 1}, {.y = 1}, {.z = 1}}};
const struct trs TRS_IDENTITY = {.rotation = {.w = 1}, .scale = {.at = {1, 1, 1}}};
const struct box BOX_EMPTY = {{.at = {INFINITY, INFINITY, INFINITY}},
                              {.at = {-INFINITY, -INFINITY, -INFINITY}}};

struct quat quat_normalize(struct quat q)
{
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (!(length > 0))
        return TRS_IDENTITY.rotation;
    /* Dividing a unit quaternion again could change its last bits, and with them a frame's bytes. */
    if (fabs(length - 1) < 1e-12)
        return q;
    return (struct quat){.at = {q.x / length, q.y / length, q.z / length, q.w / length}};
}

struct quat quat_from_axis_angle(struct vec axis, double degrees)
{
    struct vec v = vec_scale(vec_normalize(axis), sin(RADIANS(degrees) / 2));
    return (struct quat){.at = {v.x, v.y, v.z, cos(RADIANS(degrees) / 2)}};
}

struct affine affine_from_trs(const struct trs *trs)
{
    double x = trs->rotation.x, y = trs->rotation.y, z = trs->rotation.z, w = trs->rotation.w;
    struct vec right = vec(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w));
    struct vec up = vec(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w));
    struct vec back = vec(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y));
    return (struct affine){
        {vec_scale(right, trs->scale.x), vec_scale(up, trs->scale.y), vec_scale(back, trs->scale.z)},
        trs->translation,
    };
}

struct affine affine_from_matrix(const double m[16])
{
    return (struct affine){{vec(m[0], m[1], m[2]), vec(m[4], m[5], m[6]), vec(m[8], m[9], m[10])},
                           vec(m[12], m[13], m[14])};
}

struct affine affine_multiply(const struct affine *outer, const struct affine *inner)
{
    struct affine product = {.origin = affine_point(outer, inner->origin)};
    for (int i = 0; i < 3; i++)
        product.axis[i] = affine_direction(outer, inner->axis[i]);
    return product;
}

double affine_determinant(const struct affine *m)
{
    return vec_dot(m->axis[0], vec_cross(m->axis[1], m->axis[2]));
}

static struct affine cofactors(const struct affine *m)
{
    return (struct affine){.axis = {vec_cross(m->axis[1], m->axis[2]), vec_cross(m->axis[2], m->axis[0]),
                                    vec_cross(m->axis[0], m->axis[1])}};
}

struct affine affine_inverse(const struct affine *m)
{
    struct affine rows = cofactors(m), inverse = {0};
    double factor = 1 / affine_determinant(m);
    for (int i = 0; i < 3; i++)
        inverse.axis[i] = vec_scale(vec(rows.axis[0].at[i], rows.axis[1].at[i], rows.axis[2].at[i]), factor);
    inverse.origin = vec_scale(affine_direction(&inverse, m->origin), -1);
    return inverse;
}

bool affine_is_finite(const struct affine *m)
{
    struct vec sum = vec_add(vec_add(m->axis[0], m->axis[1]), vec_add(m->axis[2], m->origin));
    return isfinite(sum.x + sum.y + sum.z);
}

struct affine affine_normal_matrix(const struct affine *m)
{
    struct affine normal = cofactors(m);
    double square = 0;
    for (int i = 0; i < 3; i++)
        square += vec_dot(normal.axis[i], normal.axis[i]);
    double factor = square > 0 ? copysign(sqrt(3 / square), vec_dot(m->axis[0], normal.axis[0])) : 0;
    for (int i = 0; i < 3; i++)
        normal.axis[i] = vec_scale(normal.axis[i], factor);
    return normal;
}
