#include "scene_json/calibration.h"

#include "scene_json/transform.h"

#define MAX_ENTRIES 16
#define MIN_FOCAL_LENGTH 1e-3
#define MAX_PIXELS 1e9
#define ROUNDING                                                                                             \
    5e-3 /* what the products of a rotation's axes may be off by; three decimals stay within it */

static const struct field ENTRY_FORMS[] = {
    {COLLECTION(VALUE_LIST, entry_forms, row, .required = true), .length = MAX_ENTRIES},
    {PARAM(entry_forms, number)},
    {0},
};

#define MATRIX(tag, member)                                                                                  \
    .length = MAX_ENTRIES,                                                                                   \
    ITEMS(.type = VALUE_EITHER, .fields = ENTRY_FORMS, .size = sizeof(struct entry_forms)),                  \
    PLACED(tag, member, VALUE_LIST)

const struct field INTRINSICS_FIELDS[] = {
    {PARAM(intrinsics_params, fx), "The horizontal focal length, in pixels.", .least = MIN_FOCAL_LENGTH,
     .most = MAX_PIXELS},
    {PARAM(intrinsics_params, fy), "The vertical focal length, in pixels.", .least = MIN_FOCAL_LENGTH,
     .most = MAX_PIXELS},
    {PARAM(intrinsics_params, cx),
     "The principal point's column. As in OpenCV, 0 is the centre of the leftmost pixel.",
     .least = -MAX_PIXELS, .most = MAX_PIXELS},
    {PARAM(intrinsics_params, cy),
     "The principal point's row. As in OpenCV, 0 is the centre of the top pixel.", .least = -MAX_PIXELS,
     .most = MAX_PIXELS},
    {MATRIX(intrinsics_params, matrix),
     "OpenCV's camera matrix, as three rows of three or nine numbers, instead of `fx`, `fy`, `cx` and `cy`."},
    {MATRIX(intrinsics_params, distortion),
     "OpenCV's distortion coefficients: `[k1, k2, p1, p2]`, then optionally `k3`, the rational model's `k4` "
     "to `k6`, "
     "and the thin prism's `s1` to `s4`. Every pass and `frame.pick` follow them."},
    {PARAM(intrinsics_params, width),
     "The width of the image that was calibrated, in pixels. Without it, the frame's width is used.",
     .most = MAX_PIXELS},
    {PARAM(intrinsics_params, height),
     "The height of the image that was calibrated, in pixels. Without it, the frame's height is used.",
     .most = MAX_PIXELS},
    {0},
};

static const struct field RODRIGUES_FIELDS[] = {
    {MATRIX(rodrigues_params, rvec), "The rotation, as an axis whose length is the angle in radians.",
     .required = true},
    {MATRIX(rodrigues_params, tvec), "The translation, which follows the rotation.", .required = true},
    {0},
};

const struct field EXTRINSICS_FORMS[] = {
    {OBJECT(extrinsics_forms, vectors, RODRIGUES_FIELDS)},
    {MATRIX(extrinsics_forms, matrix)},
    {0},
};

/* A matrix's numbers in the order in which they were written. */
struct entries {
    double at[MAX_ENTRIES * MAX_ENTRIES];
    size_t count;
    size_t columns; /* 0 for a flat list */
};

static bool read_entries(struct entries *entries, const struct matrix_param *matrix, const char *name,
                         struct error *err)
{
    *entries = (struct entries){.columns = matrix->count ? matrix->items[0].value->row.count : 0};
    for (size_t i = 0; i < matrix->count; i++) {
        const struct entry_forms *entry = matrix->items[i].value;
        if (entry->row.count != entries->columns)
            return error_set(err, ERROR_INVALID_PARAMS, "%s has rows of different lengths", name);
        if (entry->number.given)
            entries->at[entries->count++] = entry->number.value;
        for (size_t column = 0; column < entry->row.count; column++)
            entries->at[entries->count++] = entry->row.items[column].value;
    }
    return true;
}

/* The zeros show whether nine numbers are in rows, as ROS writes them, or in columns. */
static bool read_camera_matrix(const struct matrix_param *matrix, struct intrinsics *k, struct error *err)
{
    struct entries entries;
    if (!read_entries(&entries, matrix, "intrinsics.matrix", err))
        return false;
    const double *m = entries.at;
    bool in_rows = m[6] == 0 && m[7] == 0, in_columns = m[2] == 0 && m[5] == 0;
    if (entries.count != 9 || m[8] != 1 || !(in_rows || in_columns))
        return error_set(err, ERROR_INVALID_PARAMS,
                         "intrinsics.matrix must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]");
    if (m[1] != 0 || m[3] != 0)
        return error_set(
            err, ERROR_INVALID_PARAMS,
            "intrinsics.matrix has a skew of %g, which OpenCV's projection has no term for; set it to 0",
            m[1] != 0 ? m[1] : m[3]);
    k->fx = m[0];
    k->fy = m[4];
    k->cx = m[in_rows ? 2 : 6];
    k->cy = m[in_rows ? 5 : 7];
    return (MIN(k->fx, k->fy) >= MIN_FOCAL_LENGTH &&
            MAX(MAX(k->fx, k->fy), MAX(fabs(k->cx), fabs(k->cy))) <= MAX_PIXELS) ||
           error_set(err, ERROR_INVALID_PARAMS,
                     "intrinsics.matrix needs focal lengths of at least %g, and no number beyond %g",
                     MIN_FOCAL_LENGTH, MAX_PIXELS);
}

/* The last two of OpenCV's 14 terms tilt the sensor. Its rational model gives all 14, with those two as
 * zeros. */
static bool read_distortion(const struct matrix_param *matrix, struct intrinsics *k, struct error *err)
{
    struct entries entries;
    if (!read_entries(&entries, matrix, "intrinsics.distortion", err))
        return false;
    size_t count = entries.count;
    if (count != 0 && count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "intrinsics.distortion has %zu numbers, but OpenCV's models have 4, 5, 8, 12 or 14, "
                         "starting with k1, k2, p1, p2",
                         count);
    memcpy(k->distortion, entries.at, sizeof k->distortion);
    return (entries.at[DISTORTION_TERMS] == 0 && entries.at[DISTORTION_TERMS + 1] == 0) ||
           error_set(err, ERROR_INVALID_PARAMS,
                     "intrinsics.distortion ends with a tilted sensor's terms, which must be 0");
}

bool intrinsics_from(const struct intrinsics_params *params, struct intrinsics *intrinsics, struct error *err)
{
    *intrinsics = (struct intrinsics){params->fx.value, params->fy.value,    params->cx.value,
                                      params->cy.value, params->width.value, params->height.value};
    const bool given[] = {params->fx.given, params->fy.given, params->cx.given, params->cy.given};
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++) {
        const char *name = INTRINSICS_FIELDS[i].name;
        if (given[i] && params->matrix.given)
            return refuse_both("intrinsics.matrix", name, err);
        if (!given[i] && !params->matrix.given)
            return error_set(err, ERROR_INVALID_PARAMS, "intrinsics.%s is required", name);
    }
    return (!params->matrix.given || read_camera_matrix(&params->matrix, intrinsics, err)) &&
           read_distortion(&params->distortion, intrinsics, err);
}

cJSON *intrinsics_to_json(const struct intrinsics *intrinsics)
{
    cJSON *object = cJSON_CreateObject();
    json_add(object, "fx", json_number(intrinsics->fx));
    json_add(object, "fy", json_number(intrinsics->fy));
    json_add(object, "cx", json_number(intrinsics->cx));
    json_add(object, "cy", json_number(intrinsics->cy));
    json_add(object, "width", json_number(intrinsics->width));
    json_add(object, "height", json_number(intrinsics->height));
    unsigned terms = intrinsics_term_count(intrinsics);
    if (terms > 0)
        json_add(object, "distortion", json_numbers(intrinsics->distortion, terms));
    return object;
}

static bool read_vector(const struct matrix_param *param, const char *name, struct vec *vector,
                        struct error *err)
{
    struct entries entries;
    if (!read_entries(&entries, param, name, err))
        return false;
    *vector = vec(entries.at[0], entries.at[1], entries.at[2]);
    return entries.count == 3 || error_set(err, ERROR_INVALID_PARAMS, "%s must have 3 numbers", name);
}

static bool read_rodrigues(const struct rodrigues_params *params, struct affine *extrinsics,
                           struct error *err)
{
    struct trs trs = TRS_IDENTITY;
    struct vec axis;
    if (!read_vector(&params->rvec, "extrinsics.rvec", &axis, err) ||
        !read_vector(&params->tvec, "extrinsics.tvec", &trs.translation, err))
        return false;
    trs.rotation = quat_from_axis_angle(axis, DEGREES(vec_length(axis)));
    *extrinsics = affine_from_trs(&trs);
    return true;
}

static bool read_transform(const struct matrix_param *matrix, struct affine *extrinsics, struct error *err)
{
    struct entries entries;
    if (!read_entries(&entries, matrix, "extrinsics", err))
        return false;
    bool has_rows = entries.columns == 4 && (entries.count == 12 || entries.count == 16);
    if (!has_rows && (entries.columns > 0 || entries.count != 16))
        return error_set(
            err, ERROR_INVALID_PARAMS,
            "extrinsics must be 16 column-major numbers, three or four rows of four, or rvec and tvec");
    double m[16] = {[15] = 1};
    for (size_t i = 0; i < entries.count; i++)
        m[has_rows ? i % 4 * 4 + i / 4 : i] = entries.at[i];
    *extrinsics = affine_from_matrix(m);
    if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) < 1e-5)
        return true;
    const char *cause =
        vec_length(extrinsics->origin) > 1e-5 || fabs(m[15] - 1) > 1e-5 ? "leave any projection to intrinsics"
        : has_rows                                                      ? "it seems to be transposed"
                   : "it seems to be row-major, so transpose it or give it as four rows of four";
    return error_set(err, ERROR_INVALID_PARAMS,
                     "the last row of extrinsics is %g, %g, %g, %g and not 0, 0, 0, 1; %s", m[3], m[7], m[11],
                     m[15], cause);
}

static bool check_rigid(const struct affine *m, struct error *err)
{
    for (int i = 0; i < 3; i++)
        if (!(fabs(vec_dot(m->axis[i], m->axis[i]) - 1) <= ROUNDING))
            return error_set(err, ERROR_INVALID_PARAMS,
                             "extrinsics must only rotate and translate, but scales %c by %g; take out any "
                             "scale or camera matrix, and give at least three decimals",
                             'X' + i, vec_length(m->axis[i]));
    for (int i = 0; i < 3; i++)
        if (fabs(vec_dot(m->axis[i], m->axis[(i + 1) % 3])) > ROUNDING)
            return error_set(
                err, ERROR_INVALID_PARAMS,
                "extrinsics must only rotate and translate, but its %c and %c columns are not at "
                "right angles; check their signs, and give at least three decimals",
                'X' + i, 'X' + (i + 1) % 3);
    return affine_determinant(m) > 0 ||
           error_set(err, ERROR_INVALID_PARAMS,
                     "extrinsics is a mirror image; from OpenGL's camera to OpenCV's, negate both Y and Z");
}

/* Averaging a matrix with its inverse transpose converges to the nearest rotation, and does so quadratically.
 */
static void remove_rounding(struct affine *m)
{
    for (int step = 0; step < 3; step++) {
        struct affine inverse = affine_inverse(m);
        for (int i = 0; i < 3; i++)
            m->axis[i] =
                vec_scale(vec_add(m->axis[i], affine_pull_back(&inverse, AFFINE_IDENTITY.axis[i])), 0.5);
    }
}

/* Half a turn about X leads from OpenCV's axes to those of view space, and back. */
static struct affine swap_convention(struct affine pose)
{
    pose.axis[1] = vec_scale(pose.axis[1], -1);
    pose.axis[2] = vec_scale(pose.axis[2], -1);
    return pose;
}

bool extrinsics_to_pose(const struct extrinsics_forms *forms, struct affine *pose, struct error *err)
{
    struct affine extrinsics;
    if (!(forms->vectors.given ? read_rodrigues(forms->vectors.value, &extrinsics, err)
                               : read_transform(&forms->matrix, &extrinsics, err)) ||
        !check_rigid(&extrinsics, err))
        return false;
    /* The eye comes from the matrix as it was given. Far from the origin, the least turn would move it. */
    *pose = swap_convention(affine_inverse(&extrinsics));
    remove_rounding(pose);
    return true;
}

cJSON *extrinsics_to_json(const struct affine *pose)
{
    struct affine camera = swap_convention(*pose), extrinsics = affine_inverse(&camera);
    return affine_to_json(&extrinsics);
}
