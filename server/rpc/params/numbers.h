/* Reads a struct numbers_param row by row, whether it came as a JSON array or as an accessor of a blob. */
#pragma once

#include "rpc/params/schema.h"

struct number_rows {
    const char *name; /* of the parameter, for errors */
    size_t count;
    unsigned width;
    double unit;         /* what stands for 1 in a colour or a UV, such as 255 for bytes */
    bool allows_invalid; /* the caller may set it to read NaN and infinities too */
    bool has_invalid;    /* one of them has been read */

    const uint8_t *next;
    size_t stride, rows_read;
    enum number_type type;
};

/* What the caller can use. An accessor may state any width in the range. Otherwise the width is the one that
 * gives `count` rows, or the least if `count` is 0. */
struct row_shape {
    unsigned least_width, most_width;
    size_t count;
};

bool number_rows_open(struct number_rows *rows, const char *name, const struct numbers_param *param,
                      struct row_shape shape, struct error *err);

/* Reads the next row. It fails if a number is too large, or is not finite and that is not allowed. */
bool number_rows_read(struct number_rows *rows, double *row, struct error *err);
