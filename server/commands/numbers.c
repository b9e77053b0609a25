#include "commands/numbers.h"

#include "commands/params.h"

static const struct {
    unsigned size;
    double unit;
} TYPES[] = {{4, 1}, {8, 1}, {1, UINT8_MAX}, {2, UINT16_MAX}, {4, 1}, {1, INT8_MAX}, {2, INT16_MAX}, {4, 1}};

const struct field NUMBER_VIEW_FIELDS[] = {
    {"data", VALUE_BLOB, "Little-endian numbers.", .required = true},
    {"type", VALUE_CHOICE, "The type of each number.", .fallback = "\"f32\"",
     .choices = CHOICES("f32", "f64", "u8", "u16", "u32", "i8", "i16", "i32")},
    {"offset", VALUE_INTEGER, "Bytes before the first row.", .most = MAX_ATTACHMENT_BYTES},
    {"stride", VALUE_INTEGER, "Bytes from one row to the next; 0 if they are packed.", .most = 65536},
    {"count", VALUE_INTEGER, "Rows to read; otherwise all that fit.", .most = MAX_ATTACHMENT_BYTES},
    {"components", VALUE_INTEGER, "Numbers in a row, where there is a choice.", .least = 1, .most = 16},
    {0},
};

static bool split_into_rows(struct numbers *numbers, size_t count, unsigned widest, size_t wanted_rows,
                            struct error *err)
{
    if (wanted_rows && count % wanted_rows == 0 && count / wanted_rows > numbers->width &&
        count / wanted_rows <= widest)
        numbers->width = (unsigned)(count / wanted_rows);
    numbers->rows = count / numbers->width;
    return count % numbers->width == 0 ||
           error_set(err, ERROR_INVALID_PARAMS, "%s has %zu numbers, which is not a multiple of %u",
                     numbers->name, count, numbers->width);
}

static bool open_view(struct numbers *numbers, const cJSON *view, const struct slice *data, unsigned widest,
                      size_t wanted_rows, struct error *err)
{
    unsigned components = (unsigned)param_number(view, "components", 0);
    if (components && (components < numbers->width || components > widest))
        return error_set(err, ERROR_INVALID_PARAMS, "%s cannot have %u components", numbers->name,
                         components);
    if (components)
        numbers->width = widest = components;
    numbers->type = param_choice(view, "type", NUMBER_F32);
    numbers->unit = TYPES[numbers->type].unit;
    size_t size = TYPES[numbers->type].size, offset = (size_t)param_number(view, "offset", 0);
    size_t stride = (size_t)param_number(view, "stride", 0), count = (size_t)param_number(view, "count", 0);
    if (offset > data->size)
        return error_set(err, ERROR_INVALID_PARAMS, "%s.offset is past the end of its %zu bytes",
                         numbers->name, data->size);
    size_t bytes = data->size - offset;
    if (stride && stride < size * numbers->width)
        return error_set(err, ERROR_INVALID_PARAMS, "%s.stride is less than a row's %zu bytes", numbers->name,
                         size * numbers->width);
    if (!stride && !count && bytes % size != 0)
        return error_set(err, ERROR_INVALID_PARAMS, "%s has %zu bytes, which is not a multiple of %zu",
                         numbers->name, bytes, size);
    if (!stride && !count && !split_into_rows(numbers, bytes / size, widest, wanted_rows, err))
        return false;

    size_t row_size = size * numbers->width;
    numbers->row = slice_data(data) + offset;
    numbers->stride = stride ? stride : row_size;
    numbers->rows = bytes < row_size ? 0 : (bytes - row_size) / numbers->stride + 1;
    if (count > numbers->rows)
        return error_set(err, ERROR_INVALID_PARAMS, "%s.count is %zu, but the data holds %zu rows",
                         numbers->name, count, numbers->rows);
    numbers->rows = count ? count : numbers->rows;
    return true;
}

bool numbers_open(struct numbers *numbers, const cJSON *value, const struct blobs *blobs, unsigned width,
                  unsigned widest, size_t wanted_rows, struct error *err)
{
    *numbers = (struct numbers){.name = value->string, .width = width, .unit = 1, .next = value->child};
    bool opened =
        cJSON_IsArray(value)
            ? split_into_rows(numbers, (size_t)cJSON_GetArraySize(value), widest, wanted_rows, err)
            : open_view(numbers, value, value_blob(blobs, json_get(value, "data")), widest, wanted_rows, err);
    if (opened && wanted_rows && numbers->rows != wanted_rows)
        return error_set(err, ERROR_INVALID_PARAMS, "%s has %zu rows of %u numbers, but %zu are needed",
                         numbers->name, numbers->rows, numbers->width, wanted_rows);
    return opened;
}

static double load(enum number_type type, const uint8_t *bytes)
{
    union {
        float f32;
        double f64;
        uint16_t u16;
        uint32_t u32;
        int8_t i8;
        int16_t i16;
        int32_t i32;
    } number;
#define LOAD(member) (memcpy(&number, bytes, sizeof number.member), number.member)
    switch (type) {
    case NUMBER_F32:
        return LOAD(f32);
    case NUMBER_F64:
        return LOAD(f64);
    case NUMBER_U8:
        return *bytes;
    case NUMBER_U16:
        return LOAD(u16);
    case NUMBER_U32:
        return LOAD(u32);
    case NUMBER_I8:
        return LOAD(i8);
    case NUMBER_I16:
        return LOAD(i16);
    default:
        return LOAD(i32);
    }
#undef LOAD
}

bool numbers_read(struct numbers *numbers, double *row, struct error *err)
{
    for (size_t i = 0; i < numbers->width; i++) {
        if (numbers->row) {
            row[i] = load(numbers->type, numbers->row + i * TYPES[numbers->type].size);
        } else {
            row[i] = numbers->next->valuedouble;
            numbers->next = numbers->next->next;
        }
        if (!(fabs(row[i]) <= MAX_MAGNITUDE))
            return error_set(err, ERROR_INVALID_PARAMS, "%s holds %g, which is not a finite number within %g",
                             numbers->name, row[i], MAX_MAGNITUDE);
    }
    if (numbers->row)
        numbers->row += numbers->stride;
    return true;
}
