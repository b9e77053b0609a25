/* Many copies of a node's model, from packed arrays. */
#include "commands/node_parts.h"
#include "commands/numbers.h"
#include "commands/reply.h"

enum { MATRICES, TRANSLATIONS, ROTATIONS, SCALES, COLORS, ARRAY_COUNT };

const struct field INSTANCE_FIELDS[] = {
    {"matrices", VALUE_NUMBERS, "Sixteen for each, in the node's space."},
    {"translations", VALUE_NUMBERS, "Instead of `matrices`: three for each."},
    {"rotations", VALUE_NUMBERS, "With those: a quaternion for each."},
    {"scales", VALUE_NUMBERS, "With those: one or three for each."},
    {"colors", VALUE_NUMBERS, "Three or four for each, linear. They multiply the material's."},
    {0},
};

static bool open_arrays(struct numbers arrays[ARRAY_COUNT], size_t *count, const cJSON *params,
                        const struct blobs *blobs, struct error *err)
{
    static const unsigned WIDTHS[ARRAY_COUNT][2] = {{16, 16}, {3, 3}, {4, 4}, {1, 3}, {3, 4}};
    if (!param(params, "matrices") && !param(params, "translations"))
        return error_set(err, ERROR_INVALID_PARAMS, "instances needs matrices or translations");
    for (int i = 0; i < ARRAY_COUNT; i++) {
        const cJSON *value = param(params, INSTANCE_FIELDS[i].name);
        if (!value)
            continue;
        if ((i != MATRICES && i != COLORS && !params_exclusive(params, "matrices", value->string, err)) ||
            !numbers_open(&arrays[i], value, blobs, WIDTHS[i][0], WIDTHS[i][1], *count, err))
            return false;
        *count = i <= TRANSLATIONS ? arrays[i].rows : *count;
    }
    if (arrays[SCALES].width == 2)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "scales must have one or three numbers for each instance");
    return *count <= MAX_SCENE_NODES ||
           error_set(err, ERROR_LIMIT, "%zu instances are over the limit of %u", *count, MAX_SCENE_NODES);
}

static bool read_instance(struct numbers arrays[ARRAY_COUNT], struct instance *instance, struct error *err)
{
    double matrix[16], unit = arrays[COLORS].name ? arrays[COLORS].unit : 1, color[4] = {1, 1, 1, unit};
    struct trs trs = TRS_IDENTITY;
    double *rows[ARRAY_COUNT] = {matrix, trs.translation.at, trs.rotation.at, trs.scale.at, color};
    for (int i = 0; i < ARRAY_COUNT; i++)
        if (arrays[i].name && !numbers_read(&arrays[i], rows[i], err))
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
    return true;
}

GArray *instances_from(const cJSON *params, const struct blobs *blobs, struct error *err)
{
    struct numbers arrays[ARRAY_COUNT] = {0};
    size_t count = 0;
    if (!open_arrays(arrays, &count, params, blobs, err))
        return NULL;
    g_autoptr(GArray) instances =
        g_array_set_size(g_array_new(false, false, sizeof(struct instance)), (guint)count);
    for (size_t i = 0; i < count; i++)
        if (!read_instance(arrays, &g_array_index(instances, struct instance, i), err))
            return NULL;
    return g_steal_pointer(&instances);
}

static void add_view(cJSON *object, const char *key, const char *type, const void *data, size_t size)
{
    cJSON *view = cJSON_AddObjectToObject(object, key);
    json_add(view, "data", base64_to_json(data, size));
    cJSON_AddStringToObject(view, "type", type);
}

cJSON *instances_to_json(const GArray *instances, bool whole)
{
    cJSON *object = cJSON_CreateObject();
    if (!whole) {
        json_add(object, "count", json_number(instances->len));
        return object;
    }
    g_autofree double(*matrices)[16] = g_malloc_n(instances->len, sizeof *matrices);
    g_autofree float(*colors)[4] = g_malloc_n(instances->len, sizeof *colors);
    for (guint i = 0; i < instances->len; i++) {
        affine_to_matrix(&g_array_index(instances, struct instance, i).transform, matrices[i]);
        memcpy(colors[i], g_array_index(instances, struct instance, i).color, sizeof *colors);
    }
    add_view(object, "matrices", "f64", matrices, instances->len * sizeof *matrices);
    add_view(object, "colors", "f32", colors, instances->len * sizeof *colors);
    return object;
}
