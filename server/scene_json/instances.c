#include "scene_json/instances.h"

#include "base/memory.h"
#include "rpc/params/hex_color.h"
#include "rpc/params/numbers.h"
#include "scene/scene.h"

enum { MATRICES, TRANSLATIONS, ROTATIONS, SCALES, COLORS, LABELS, ARRAY_COUNT };

/* In the order of the constants above. */
const struct field INSTANCE_FIELDS[] = {
    {PARAM(instance_params, matrices),
     "A column-major matrix of 16 numbers for each instance, in the node's space."},
    {PARAM(instance_params, translations),
     "A position of 3 numbers for each instance, instead of `matrices`."},
    {PARAM(instance_params, rotations), "A quaternion for each instance. It goes with `translations`."},
    {PARAM(instance_params, scales),
     "A scale of 1 or 3 numbers for each instance. It goes with `translations`."},
    {PARAM(instance_params, colors), "A colour of 3 or 4 numbers for each instance, which multiplies the "
                                     "material's colour. It is linear unless `srgb` is true."},
    {PARAM(instance_params, labels),
     "A label from 1 to 65535 for each instance, or 0 for one that has the node's own `label`. Given alone, "
     "it relabels the instances that the node has, and a null then removes their labels."},
    {PARAM(instance_params, srgb), "Whether `colors` are sRGB, as the pixels of a photograph are.",
     .fallback = "false"},
    {0},
};

static bool open_arrays(struct number_rows arrays[ARRAY_COUNT], size_t *count,
                        const struct instance_params *params, struct error *err)
{
    static const unsigned WIDTHS[ARRAY_COUNT][2] = {{16, 16}, {3, 3}, {4, 4}, {1, 3}, {3, 4}, {1, 1}};
    const struct numbers_param *given[ARRAY_COUNT] = {&params->matrices,  &params->translations,
                                                      &params->rotations, &params->scales,
                                                      &params->colors,    &params->labels};
    if (!params->matrices.given && !params->translations.given)
        return error_set(err, ERROR_INVALID_PARAMS, "instances needs matrices or translations");
    for (int i = 0; i < ARRAY_COUNT; i++) {
        const char *name = INSTANCE_FIELDS[i].name;
        if (!given[i]->given)
            continue;
        if (params->matrices.given && i > MATRICES && i < COLORS)
            return refuse_both("matrices", name, err);
        if (!number_rows_open(&arrays[i], name, given[i],
                              (struct row_shape){WIDTHS[i][0], WIDTHS[i][1], *count}, err))
            return false;
        *count = i <= TRANSLATIONS ? arrays[i].count : *count;
    }
    if (arrays[SCALES].width == 2)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "scales must have one or three numbers for each instance");
    return *count <= MAX_SCENE_NODES ||
           error_set(err, ERROR_LIMIT, "%zu instances are over the limit of %u", *count, MAX_SCENE_NODES);
}

static bool label_from(double number, uint16_t *label, struct error *err)
{
    if (number < 0 || number > MAX_LABEL || number != floor(number))
        return error_set(err, ERROR_INVALID_PARAMS, "labels holds %g, expected whole numbers from 0 to %d",
                         number, MAX_LABEL);
    *label = (uint16_t)number;
    return true;
}

static bool read_instance(struct number_rows arrays[ARRAY_COUNT], struct instance *instance,
                          struct error *err)
{
    double matrix[16], unit = arrays[COLORS].name ? arrays[COLORS].unit : 1, color[4] = {1, 1, 1, unit};
    double label = 0;
    struct trs trs = TRS_IDENTITY;
    double *rows[ARRAY_COUNT] = {matrix, trs.translation.at, trs.rotation.at, trs.scale.at, color, &label};
    for (int i = 0; i < ARRAY_COUNT; i++)
        if (arrays[i].name && !number_rows_read(&arrays[i], rows[i], err))
            return false;
    if (arrays[MATRICES].name && fabs(matrix[3]) + fabs(matrix[7]) + fabs(matrix[11]) > 1e-5)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "matrices must be affine and column major, with translations at 12 to 14");
    if (arrays[SCALES].width == 1)
        trs.scale.y = trs.scale.z = trs.scale.x;
    trs.rotation = quat_normalize(trs.rotation);
    instance->transform = arrays[MATRICES].name ? affine_from_matrix(matrix) : affine_from_trs(&trs);
    for (int i = 0; i < 4; i++)
        instance->color[i] = (float)(color[i] / unit);
    return label_from(label, &instance->label, err);
}

GArray *instances_from(const struct instance_params *params, struct error *err)
{
    struct number_rows arrays[ARRAY_COUNT] = {0};
    size_t count = 0;
    if (!open_arrays(arrays, &count, params, err) || !memory_admit(count * sizeof(struct instance), err))
        return NULL;
    g_autoptr(GArray) instances =
        g_array_set_size(g_array_new(false, false, sizeof(struct instance)), (guint)count);
    for (size_t i = 0; i < count; i++) {
        struct instance *instance = &g_array_index(instances, struct instance, i);
        if (!read_instance(arrays, instance, err) ||
            (params->srgb.value && params->colors.given && !color_from_srgb(instance->color, err)))
            return NULL;
    }
    return g_steal_pointer(&instances);
}

bool instances_are_only_labels(const struct instance_params *params)
{
    return params->labels.present && !params->matrices.given && !params->translations.given &&
           !params->rotations.given && !params->scales.given && !params->colors.given;
}

bool instances_relabel(GArray **instances, const struct numbers_param *labels, struct error *err)
{
    size_t count = *instances ? (*instances)->len : 0;
    if (count == 0)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "the node has no instances to label, so instances needs matrices or translations");
    struct number_rows rows = {0};
    if ((labels->given && !number_rows_open(&rows, "labels", labels, (struct row_shape){1, 1, count}, err)) ||
        !memory_admit(count * sizeof(struct instance), err))
        return false;
    g_autoptr(GArray) copy = g_array_copy(*instances);
    for (size_t i = 0; i < count; i++) {
        double label = 0;
        if ((labels->given && !number_rows_read(&rows, &label, err)) ||
            !label_from(label, &g_array_index(copy, struct instance, i).label, err))
            return false;
    }
    g_array_unref(*instances);
    *instances = g_steal_pointer(&copy);
    return true;
}

static const struct instance *instance_at(const GArray *instances, size_t index)
{
    return &g_array_index(instances, struct instance, index);
}

static void copy_matrices(const void *instances, size_t offset, size_t size, uint8_t *out)
{
    double matrix[16];
    for (size_t done = 0; done < size; done += sizeof matrix) {
        affine_to_matrix(&instance_at(instances, (offset + done) / sizeof matrix)->transform, matrix);
        memcpy(out + done, matrix, sizeof matrix);
    }
}

static void copy_colors(const void *instances, size_t offset, size_t size, uint8_t *out)
{
    for (size_t done = 0; done < size; done += sizeof(float[4]))
        memcpy(out + done, instance_at(instances, (offset + done) / sizeof(float[4]))->color,
               sizeof(float[4]));
}

static void copy_labels(const void *instances, size_t offset, size_t size, uint8_t *out)
{
    for (size_t done = 0; done < size; done += sizeof(uint16_t))
        memcpy(out + done, &instance_at(instances, (offset + done) / sizeof(uint16_t))->label,
               sizeof(uint16_t));
}

static bool has_labels(const GArray *instances)
{
    for (size_t i = 0; i < instances->len; i++)
        if (instance_at(instances, i)->label)
            return true;
    return false;
}

static void add_accessor(cJSON *object, const char *key, const char *type, cJSON *data)
{
    cJSON *accessor = cJSON_AddObjectToObject(object, key);
    json_add(accessor, "data", data);
    cJSON_AddStringToObject(accessor, "type", type);
}

cJSON *instances_to_json(const GArray *instances, content_writer *write, void *context)
{
    struct content matrices = {instances, instances->len * sizeof(double[16]), copy_matrices};
    struct content colors = {instances, instances->len * sizeof(float[4]), copy_colors};
    struct content labels = {instances, instances->len * sizeof(uint16_t), copy_labels};
    cJSON *object = cJSON_CreateObject();
    add_accessor(object, "matrices", "f64", write(&matrices, context));
    add_accessor(object, "colors", "f32", write(&colors, context));
    if (has_labels(instances))
        add_accessor(object, "labels", "u16", write(&labels, context));
    return object;
}

bool instances_read_matrices(GArray *instances, const uint8_t *piece, size_t size, size_t whole_size,
                             struct error *err)
{
    double matrix[16];
    size_t count = whole_size / sizeof matrix;
    if (count > MAX_SCENE_NODES)
        return error_set(err, ERROR_BAD_FILE, "%zu instances are over the limit of %u", count,
                         MAX_SCENE_NODES);
    if (instances->len == 0) {
        if (!memory_admit(count * sizeof(struct instance), err))
            return false;
        g_array_set_size(g_array_set_size(instances, (guint)count), 0); /* allocates once */
    }
    for (size_t done = 0; done + sizeof matrix <= size; done += sizeof matrix) {
        memcpy(matrix, piece + done, sizeof matrix);
        struct instance instance = {affine_from_matrix(matrix), {1, 1, 1, 1}};
        g_array_append_val(instances, instance);
    }
    return true;
}

void instances_read_colors(GArray *instances, const uint8_t *piece, size_t size, size_t offset)
{
    size_t first = offset / sizeof(float[4]);
    for (size_t i = 0; i < size / sizeof(float[4]) && first + i < instances->len; i++)
        memcpy(g_array_index(instances, struct instance, first + i).color, piece + i * sizeof(float[4]),
               sizeof(float[4]));
}

void instances_read_labels(GArray *instances, const uint8_t *piece, size_t size, size_t offset)
{
    size_t first = offset / sizeof(uint16_t);
    for (size_t i = 0; i < size / sizeof(uint16_t) && first + i < instances->len; i++)
        memcpy(&g_array_index(instances, struct instance, first + i).label, piece + i * sizeof(uint16_t),
               sizeof(uint16_t));
}
