#include "rpc/params/numbers.h"

static const struct {
    unsigned size;
    double unit;
} TYPES[] = {
    [NUMBER_F32] = {4, 1},          [NUMBER_F64] = {8, 1}, [NUMBER_U8] = {1, UINT8_MAX},
    [NUMBER_U16] = {2, UINT16_MAX}, [NUMBER_U32] = {4, 1}, [NUMBER_I8] = {1, INT8_MAX},
    [NUMBER_I16] = {2, INT16_MAX},  [NUMBER_I32] = {4, 1}, [NUMBER_I64] = {8, 1},
    [NUMBER_U64] = {8, 1},
};

static bool split_into_rows(struct number_rows *rows, size_t numbers, struct row_shape shape,
                            struct error *err)
{
    size_t fitting = shape.count && numbers % shape.count == 0 ? numbers / shape.count : 0;
    if (fitting > rows->width && fitting <= shape.most_width)
        rows->width = (unsigned)fitting;
    rows->count = numbers / rows->width;
    rows->stride = (size_t)rows->width * TYPES[rows->type].size;
    return numbers % rows->width == 0 ||
           error_set(err, ERROR_INVALID_PARAMS, "%s has %zu numbers, which is not a multiple of %u",
                     rows->name, numbers, rows->width);
}

static bool refuse_width(const char *name, unsigned width, struct row_shape shape, struct error *err)
{
    if (shape.least_width == shape.most_width)
        return error_set(err, ERROR_INVALID_PARAMS, "%s cannot have %u components: each row needs %u", name,
                         width, shape.least_width);
    return error_set(err, ERROR_INVALID_PARAMS, "%s cannot have %u components: each row needs %u to %u", name,
                     width, shape.least_width, shape.most_width);
}

static bool open_accessor(struct number_rows *rows, const struct accessor_params *accessor,
                          struct row_shape shape, struct error *err)
{
    unsigned components = (unsigned)accessor->components.value;
    if (components && (components < shape.least_width || components > shape.most_width))
        return refuse_width(rows->name, components, shape, err);
    if (components)
        rows->width = shape.most_width = components;
    rows->type = accessor->type.value;
    rows->unit = TYPES[rows->type].unit;

    const struct slice *data = accessor->data.value;
    size_t size = TYPES[rows->type].size, offset = (size_t)accessor->offset.value;
    size_t stride = (size_t)accessor->stride.value, count = (size_t)accessor->count.value;
    if (offset > data->size)
        return error_set(err, ERROR_INVALID_PARAMS, "%s.offset is past the end of its %zu bytes", rows->name,
                         data->size);
    rows->next = slice_data(data) + offset;
    size_t bytes = data->size - offset, row_size = size * rows->width;
    if (!stride && !count)
        return bytes % size == 0
                   ? split_into_rows(rows, bytes / size, shape, err)
                   : error_set(err, ERROR_INVALID_PARAMS, "%s has %zu bytes, which is not a multiple of %zu",
                               rows->name, bytes, size);
    if (stride && stride < row_size)
        return error_set(err, ERROR_INVALID_PARAMS, "%s.stride is less than a row's %zu bytes", rows->name,
                         row_size);
    rows->stride = stride ? stride : row_size;
    size_t available = bytes < row_size ? 0 : (bytes - row_size) / rows->stride + 1;
    rows->count = count ? count : available;
    return count <= available ||
           error_set(err, ERROR_INVALID_PARAMS, "%s.count is %zu, but the data holds %zu rows", rows->name,
                     count, available);
}

bool number_rows_open(struct number_rows *rows, const char *name, const struct numbers_param *param,
                      struct row_shape shape, struct error *err)
{
    *rows = (struct number_rows){name, .width = shape.least_width, .unit = 1,
                                 .next = (const uint8_t *)param->values, .type = NUMBER_F64};
    if (!(param->accessor ? open_accessor(rows, param->accessor, shape, err)
                          : split_into_rows(rows, param->count, shape, err)))
        return false;
    return !shape.count || rows->count == shape.count ||
           error_set(err, ERROR_INVALID_PARAMS, "%s has %zu rows of %u numbers, but %zu are needed", name,
                     rows->count, rows->width, shape.count);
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
        int64_t i64;
        uint64_t u64;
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
    case NUMBER_I64:
        return (double)LOAD(i64);
    case NUMBER_U64:
        return (double)LOAD(u64);
    default:
        return LOAD(i32);
    }
#undef LOAD
}

bool number_rows_read(struct number_rows *rows, double *row, struct error *err)
{
    for (size_t i = 0; i < rows->width; i++) {
        row[i] = load(rows->type, rows->next + i * TYPES[rows->type].size);
        if (fabs(row[i]) <= MAX_MAGNITUDE)
            continue;
        if (isfinite(row[i]) || !rows->allows_invalid)
            return error_set(err, ERROR_INVALID_PARAMS,
                             "%s holds %g, which is not a finite number within %g, in row %zu", rows->name,
                             row[i], MAX_MAGNITUDE, rows->rows_read);
        rows->has_invalid = true;
    }
    rows->rows_read++;
    rows->next += rows->stride;
    return true;
}
