#include "import/formats/gltf/accessor.h"

#define BASE_NUMBER_BUDGET (4 * MIB)
#define MAX_NUMBERS_PER_BYTE 1024 /* A thousand sparse morph targets come to a few hundred. */

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, INT, UNSIGNED_INT, FLOAT };

static size_t component_size(unsigned type)
{
    return type < BYTE || type > FLOAT ? 0 : type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
}

static unsigned width_of(const char *type)
{
    static const struct {
        const char *name;
        unsigned width;
    } TYPES[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (g_strcmp0(type, TYPES[i].name) == 0)
            return TYPES[i].width;
    return 0;
}

size_t accessor_row_size(const struct accessor *accessor)
{
    return component_size(accessor->component_type) * accessor->width;
}

bool accessor_charge_budget(struct gltf *gltf, uint64_t numbers, struct error *err)
{
    uint64_t limit = BASE_NUMBER_BUDGET + MAX_NUMBERS_PER_BYTE * sources_total_size(gltf->import->sources);
    if (numbers > limit - gltf->numbers)
        return error_set(err, ERROR_LIMIT,
                         "the accessors come to more than the limit of %d numbers for each byte of the files",
                         MAX_NUMBERS_PER_BYTE);
    gltf->numbers += numbers;
    return true;
}

/* Finds the rows, whose type and count are set, in the buffer view that `json` names. */
static bool locate(struct gltf *gltf, const cJSON *json, struct accessor *accessor, struct error *err)
{
    size_t row_size = accessor_row_size(accessor);
    struct bytes buffer_view, rows;
    if (row_size == 0)
        return error_set(err, ERROR_BAD_FILE, "its type or componentType is not one that is read");
    if (!gltf_buffer_view(gltf, json_get(json, "bufferView"), &buffer_view, &accessor->stride, err))
        return false;
    accessor->stride = accessor->stride ? accessor->stride : row_size;
    if (accessor->stride < row_size || accessor->stride > UINT16_MAX)
        return error_set(err, ERROR_BAD_FILE, "a byteStride of %zu does not suit rows of %zu bytes",
                         accessor->stride, row_size);
    size_t size = accessor->count ? (accessor->count - 1) * accessor->stride + row_size : 0;
    if (!bytes_slice(buffer_view, gltf_size(json, "byteOffset"), size, &rows))
        return error_set(err, ERROR_BAD_FILE, "its %u rows reach past the end of their buffer view",
                         accessor->count);
    accessor->data = rows.data;
    return true;
}

static bool apply_sparse(struct gltf *gltf, const cJSON *sparse, struct accessor *accessor, struct error *err)
{
    const cJSON *indices = json_get(sparse, "indices");
    uint32_t count = (uint32_t)MIN(gltf_size(sparse, "count"), accessor->count);
    struct accessor targets = {
        .count = count, .width = 1, .component_type = (unsigned)gltf_size(indices, "componentType")};
    struct accessor values = {
        .count = count, .width = accessor->width, .component_type = accessor->component_type};
    if (!locate(gltf, indices, &targets, err) || !locate(gltf, json_get(sparse, "values"), &values, err))
        return error_prefix(err, "sparse");
    if (!accessor_charge_budget(gltf, (uint64_t)accessor->count * accessor->width, err))
        return false;

    size_t row_size = accessor_row_size(accessor);
    uint8_t *copy = gltf_own(gltf, g_malloc_n(accessor->count + 1, row_size));
    for (size_t i = 0; i < accessor->count; i++)
        memcpy(copy + i * row_size, accessor->data + i * accessor->stride, row_size);
    accessor->data = copy;
    accessor->stride = row_size;
    g_autofree uint32_t *rows = accessor_integers(&targets);
    for (size_t i = 0; i < count; i++) {
        if (rows[i] >= accessor->count)
            return error_set(err, ERROR_BAD_FILE, "the sparse index %u is out of range", rows[i]);
        memcpy(copy + rows[i] * row_size, values.data + i * values.stride, row_size);
    }
    return true;
}

static bool open_item(struct gltf *gltf, const cJSON *json, struct accessor *accessor, struct error *err)
{
    static const uint8_t ZEROS[sizeof(float[16])];
    uint64_t count = gltf_size(json, "count");
    if (count > MAX_MODEL_ELEMENTS)
        return error_set(err, ERROR_LIMIT, "its count is not within the limit of %lu", MAX_MODEL_ELEMENTS);
    *accessor = (struct accessor){
        .data = ZEROS,
        .count = (uint32_t)count,
        .width = width_of(json_get_string(json, "type")),
        .component_type = (unsigned)gltf_size(json, "componentType"),
        .normalized = cJSON_IsTrue(json_get(json, "normalized")),
    };
    bool typed = accessor->width && component_size(accessor->component_type);
    return ((typed && !json_get(json, "bufferView")) || locate(gltf, json, accessor, err)) &&
           (!json_get(json, "sparse") || apply_sparse(gltf, json_get(json, "sparse"), accessor, err));
}

bool accessor_open(struct gltf *gltf, const cJSON *index, struct accessor *accessor, struct error *err)
{
    const struct gltf_item *item = gltf_item(gltf, GLTF_ACCESSORS, index, err);
    return item && (open_item(gltf, item->json, accessor, err) || gltf_prefix_error(item, err));
}

static inline uint32_t load_integer(unsigned type, const uint8_t *at)
{
    return type <= UNSIGNED_BYTE ? *at : type <= UNSIGNED_SHORT ? load_u16(at) : load_u32(at);
}

static inline float load_float(const struct accessor *accessor, const uint8_t *at)
{
    uint32_t bits = load_integer(accessor->component_type, at);
    bool scaled = accessor->normalized;
    switch (accessor->component_type) {
    case BYTE:
        return scaled ? MAX((float)(int8_t)bits / INT8_MAX, -1) : (float)(int8_t)bits;
    case SHORT:
        return scaled ? MAX((float)(int16_t)bits / INT16_MAX, -1) : (float)(int16_t)bits;
    case UNSIGNED_BYTE:
        return (float)bits / (scaled ? UINT8_MAX : 1);
    case UNSIGNED_SHORT:
        return (float)bits / (scaled ? UINT16_MAX : 1);
    case FLOAT:
        return float_of_bits(bits);
    default:
        return (float)bits;
    }
}

float *accessor_floats(const struct accessor *accessor, const uint32_t *source_rows, uint32_t count,
                       unsigned width)
{
    float *floats = g_malloc_n(count, width * sizeof(float)), *out = floats;
    if (!source_rows && count > 0 && accessor->component_type == FLOAT && accessor->width == width &&
        accessor->stride == width * sizeof(float))
        return memcpy(floats, accessor->data, count * accessor->stride);
    size_t size = component_size(accessor->component_type);
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *row = accessor->data + (source_rows ? source_rows[i] : i) * accessor->stride;
        for (size_t column = 0; column < width; column++)
            *out++ = column < accessor->width ? load_float(accessor, row + column * size) : 1;
    }
    return floats;
}

uint32_t *accessor_integers(const struct accessor *accessor)
{
    uint32_t *integers = g_new(uint32_t, accessor->count);
    for (uint32_t i = 0; i < accessor->count; i++)
        integers[i] = load_integer(accessor->component_type, accessor->data + i * accessor->stride);
    return integers;
}

static const void *borrow(struct gltf *gltf, const cJSON *index, unsigned type, unsigned width,
                          uint32_t *count)
{
    struct error err;
    struct accessor accessor;
    const struct gltf_item *item = gltf_item(gltf, GLTF_ACCESSORS, index, &err);
    if (!item || json_get(item->json, "sparse") ||
        !gltf_buffer_view_is_in_file(gltf, json_get(item->json, "bufferView")) ||
        !open_item(gltf, item->json, &accessor, &err))
        return NULL;
    *count = accessor.count;
    bool is_packed = accessor.stride == accessor_row_size(&accessor) && (uintptr_t)accessor.data % 4 == 0;
    return accessor.component_type == type && accessor.width == width && is_packed ? accessor.data : NULL;
}

const float *accessor_borrow_floats(struct gltf *gltf, const cJSON *index, unsigned width, uint32_t *count)
{
    return borrow(gltf, index, FLOAT, width, count);
}

const uint32_t *accessor_borrow_integers(struct gltf *gltf, const cJSON *index, uint32_t *count)
{
    return borrow(gltf, index, UNSIGNED_INT, 1, count);
}
