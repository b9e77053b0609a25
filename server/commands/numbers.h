/* A VALUE_NUMBERS parameter as rows of numbers, whether it came as JSON or as a view of a blob. */
#pragma once

#include "commands/schema.h"

extern const struct field NUMBER_VIEW_FIELDS[];

/* In the order of a view's choices. */
enum number_type {
    NUMBER_F32,
    NUMBER_F64,
    NUMBER_U8,
    NUMBER_U16,
    NUMBER_U32,
    NUMBER_I8,
    NUMBER_I16,
    NUMBER_I32,
};

struct numbers {
    const char *name;
    size_t rows;
    unsigned width;
    double unit; /* what stands for 1 in a colour or a UV: 255 for bytes */

    const cJSON *next;  /* of an array */
    const uint8_t *row; /* of a view */
    size_t stride;
    enum number_type type;
};

/* A view may state its own width, from `width` to `widest`. Any other takes the one that gives `wanted_rows`,
 * if that is not 0. */
bool numbers_open(struct numbers *numbers, const cJSON *value, const struct blobs *blobs, unsigned width,
                  unsigned widest, size_t wanted_rows, struct error *err);

/* Gives the next row. Fails if a number is not finite. */
bool numbers_read(struct numbers *numbers, double *row, struct error *err);
