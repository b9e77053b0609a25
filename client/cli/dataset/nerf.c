#include "nerf.h"

#include <math.h>

#include "client/cli/print.h"
#include "folder.h"
#include "json_writer.h"

#define PIXEL_CENTER 0.5 /* where nerfstudio and instant-ngp have the first pixel's, and OpenCV has 0 */

static const cJSON *intrinsics_of(const cJSON *record)
{
    return json_get(json_get(record, "camera"), "intrinsics");
}

static void add_lens(cJSON *object, const struct recipe *recipe, const cJSON *intrinsics)
{
    static const char *const COEFFICIENTS[] = {"k1", "k2", "p1", "p2", "k3"};
    double fx = number_in(intrinsics, "fx"), fy = number_in(intrinsics, "fy");
    cJSON_AddNumberToObject(object, "camera_angle_x", 2 * atan(recipe->width / (2 * fx)));
    cJSON_AddNumberToObject(object, "camera_angle_y", 2 * atan(recipe->height / (2 * fy)));
    cJSON_AddNumberToObject(object, "fl_x", fx);
    cJSON_AddNumberToObject(object, "fl_y", fy);
    cJSON_AddNumberToObject(object, "cx", number_in(intrinsics, "cx") + PIXEL_CENTER);
    cJSON_AddNumberToObject(object, "cy", number_in(intrinsics, "cy") + PIXEL_CENTER);
    cJSON_AddNumberToObject(object, "w", recipe->width);
    cJSON_AddNumberToObject(object, "h", recipe->height);
    double distortion[G_N_ELEMENTS(COEFFICIENTS)] = {0};
    read_numbers(json_get(intrinsics, "distortion"), distortion, G_N_ELEMENTS(distortion));
    for (size_t i = 0; i < G_N_ELEMENTS(distortion); i++)
        cJSON_AddNumberToObject(object, COEFFICIENTS[i], distortion[i]);
}

/* Inverts the extrinsics, which are rigid, and turns OpenCV's Y down and Z forward into OpenGL's. */
static cJSON *camera_to_world(const cJSON *extrinsics)
{
    double columns[4][4] = {0};
    read_numbers(extrinsics, (double *)columns, 16);
    cJSON *rows = cJSON_CreateArray();
    for (int i = 0; i < 3; i++) {
        const double *axis = columns[i], *shift = columns[3];
        double position = 0 - (axis[0] * shift[0] + axis[1] * shift[1] + axis[2] * shift[2]);
        json_append(rows, json_numbers((double[]){axis[0], 0 - axis[1], 0 - axis[2], position}, 4));
    }
    json_append(rows, json_numbers((double[]){0, 0, 0, 1}, 4));
    return rows;
}

static void add_name(cJSON *frame, const char *key, const struct dataset *dataset, unsigned index,
                     enum frame_file file)
{
    g_autofree char *name = folder_frame_name(dataset, "", index, file);
    cJSON_AddStringToObject(frame, key, name);
}

static cJSON *describe_frame(const struct dataset *dataset, unsigned index, const cJSON *record)
{
    cJSON *frame = cJSON_CreateObject();
    add_name(frame, "file_path", dataset, index, FILE_COLOR);
    add_name(frame, "depth_file_path", dataset, index, FILE_DEPTH); /* for nerfstudio */
    add_name(frame, "depth_path", dataset, index, FILE_DEPTH);      /* for instant-ngp */
    add_name(frame, "label_path", dataset, index, FILE_LABEL);
    if (cJSON_IsTrue(json_get(dataset->recipe.json, "normals")))
        add_name(frame, "normal_path", dataset, index, FILE_NORMAL);
    json_add(frame, "transform_matrix", camera_to_world(json_get(json_get(record, "camera"), "extrinsics")));
    return frame;
}

/* nerfstudio ignores a frame's own lens if the file has one, so it may have one only if all are alike. */
static bool share_one_lens(const struct dataset *dataset, const char *subject, const cJSON *first)
{
    g_autofree char *lens = format_json(intrinsics_of(first));
    bool alike = true;
    for (unsigned i = 1; alike && i < MIN(dataset->recipe.listed_cameras->len, dataset->recipe.count); i++) {
        g_autoptr(cJSON) record = folder_read_record(dataset, subject, i, NULL);
        g_autofree char *other = format_json(intrinsics_of(record));
        alike = g_str_equal(lens, other);
    }
    return alike;
}

static bool write_frames(struct json_writer *writer, const struct dataset *dataset, const char *subject,
                         bool with_lenses, GError **error)
{
    json_writer_begin_list(writer, "frames");
    for (unsigned i = 0; i < dataset->recipe.count; i++) {
        g_autoptr(cJSON) record = folder_read_record(dataset, subject, i, error);
        if (!record)
            return false;
        cJSON *frame = describe_frame(dataset, i, record);
        if (with_lenses)
            add_lens(frame, &dataset->recipe, intrinsics_of(record));
        json_writer_add(writer, frame);
    }
    json_writer_end_list(writer);
    return true;
}

char *nerf_path(const struct dataset *dataset, const char *subject)
{
    return g_build_filename(dataset->folder, subject, TRANSFORMS_FILE, NULL);
}

bool nerf_write(const struct dataset *dataset, const char *subject, GError **error)
{
    g_autoptr(cJSON) first = folder_read_record(dataset, subject, 0, error), head = cJSON_CreateObject();
    if (!first)
        return false;
    cJSON_AddStringToObject(head, "camera_model", "OPENCV");
    bool has_one_lens = share_one_lens(dataset, subject, first);
    if (has_one_lens)
        add_lens(head, &dataset->recipe, intrinsics_of(first));
    cJSON_AddNumberToObject(head, "depth_unit_scale_factor", number_in(first, "depth_scale"));
    cJSON_AddNumberToObject(head, "integer_depth_scale", number_in(first, "depth_scale"));
    g_autofree char *path = nerf_path(dataset, subject);
    struct json_writer writer;
    return json_writer_open(&writer, path, head, error) &&
           json_writer_close(&writer, write_frames(&writer, dataset, subject, !has_one_lens, error), error);
}
