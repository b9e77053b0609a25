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

struct quat quat_multiply(struct quat outer, struct quat inner)
{
    struct vec a = vec(outer.x, outer.y, outer.z), b = vec(inner.x, inner.y, inner.z);
    struct vec v = vec_add_scaled(vec_add_scaled(vec_cross(a, b), a, inner.w), b, outer.w);
    return (struct quat){.at = {v.x, v.y, v.z, outer.w * inner.w - vec_dot(a, b)}};
}

struct quat quat_slerp(struct quat from, struct quat to, double fraction)
{
    double cosine = quat_dot(from, to), angle = acos(fmin(fabs(cosine), 1));
    double a = angle > 1e-6 ? sin((1 - fraction) * angle) : 1 - fraction;
    double b = copysign(angle > 1e-6 ? sin(fraction * angle) : fraction, cosine);
    for (int i = 0; i < 4; i++)
        from.at[i] = a * from.at[i] + b * to.at[i];
    return quat_normalize(from);
}

struct vec quat_rotate(struct quat q, struct vec v)
{
    struct vec axis = vec(q.x, q.y, q.z), twice = vec_scale(vec_cross(axis, v), 2);
    return vec_add(vec_add_scaled(v, twice, q.w), vec_cross(axis, twice));
}

struct affine affine_facing(struct vec forward, struct vec up)
{
    struct vec back = vec_normalize(vec_scale(forward, -1)), right = vec_cross(vec_normalize(up), back);
    if (vec_length(right) < 1e-8) /* as if it had come to the pole from azimuth 0 */
        right = vec_cross(fabs(back.y) > 0.5 ? vec(0, 0, -back.y) : vec(0, 1, 0), back);
    right = vec_normalize(right);
    return (struct affine){.axis = {right, vec_cross(back, right), back}};
}

/* Each row is the quaternion times four of one of its components; the longest loses least to rounding. */
static struct quat quat_from_axes(struct vec x, struct vec y, struct vec z)
{
    const struct quat rows[] = {
        {.at = {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y}},
        {.at = {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z}},
        {.at = {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}},
        {.at = {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}},
    };
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = rows[i].at[i] > rows[best].at[best] ? i : best;
    return quat_normalize(rows[best]);
}

static double shear_of(struct vec column, struct vec axis, double scale)
{
    double along = vec_dot(column, axis);
    return scale != 0 && fabs(along) > 1e-12 * vec_length(column) ? along / scale : 0;
}

/* Gram-Schmidt. A mirror becomes a negative scale in x, and a flattened axis follows from the others. */
struct trs trs_from_affine(const struct affine *m)
{
    const struct vec *c = m->axis;
    struct vec x =
        vec_length(c[0]) > 0 ? vec_scale(c[0], affine_determinant(m) < 0 ? -1 : 1) : vec_cross(c[1], c[2]);
    struct affine frame = affine_facing(vec_length(x) > 0 ? vec_scale(x, -1) : vec(-1, 0, 0),
                                        vec_length(c[1]) > 0 ? c[1] : vec_cross(c[2], x));
    x = frame.axis[2];
    struct vec y = frame.axis[1], z = vec_cross(x, y);
    struct vec scale = vec(vec_dot(c[0], x), vec_dot(c[1], y), vec_dot(c[2], z));
    return (struct trs){
        m->origin, quat_from_axes(x, y, z), scale,
        vec(shear_of(c[1], x, scale.x), shear_of(c[2], x, scale.x), shear_of(c[2], y, scale.y))};
}

struct affine affine_from_trs(const struct trs *trs)
{
    double x = trs->rotation.x, y = trs->rotation.y, z = trs->rotation.z, w = trs->rotation.w;
    struct vec right = vec(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w));
    struct vec up = vec(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w));
    struct vec back = vec(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y));
    right = vec_scale(right, trs->scale.x);
    up = vec_scale(up, trs->scale.y);
    back =
        vec_add_scaled(vec_add_scaled(vec_scale(back, trs->scale.z), right, trs->shear.y), up, trs->shear.z);
    return (struct affine){{right, vec_add_scaled(up, right, trs->shear.x), back}, trs->translation};
}

struct affine affine_from_matrix(const double m[16])
{
    return (struct affine){{vec(m[0], m[1], m[2]), vec(m[4], m[5], m[6]), vec(m[8], m[9], m[10])},
                           vec(m[12], m[13], m[14])};
}

void affine_to_matrix(const struct affine *affine, double m[16])
{
    for (int i = 0; i < 16; i++)
        m[i] = i % 4 == 3 ? i == 15 : (i < 12 ? affine->axis[i / 4] : affine->origin).at[i % 4];
}

struct affine affine_multiply(const struct affine *outer, const struct affine *inner)
{
    return (struct affine){{affine_direction(outer, inner->axis[0]), affine_direction(outer, inner->axis[1]),
                            affine_direction(outer, inner->axis[2])},
                           affine_point(outer, inner->origin)};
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
    return (struct affine){.axis = {vec_scale(normal.axis[0], factor), vec_scale(normal.axis[1], factor),
                                    vec_scale(normal.axis[2], factor)}};
}
