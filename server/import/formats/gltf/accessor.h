/* Reads accessors, which are typed arrays in a glTF's buffers. */
#pragma once

#include "import/formats/gltf/gltf.h"

/* The rows of an open accessor are known to lie within their buffer. */
struct accessor {
    const uint8_t *data;
    size_t stride;
    uint32_t count;
    unsigned width, component_type;
    bool normalized;
};

bool accessor_open(struct gltf *gltf, const cJSON *index, struct accessor *accessor, struct error *err);

/* Call this before making that many numbers from accessors. An accessor may be all zeros, or be read many
 * times, so a few bytes could otherwise ask for gigabytes. */
bool accessor_charge_budget(struct gltf *gltf, uint64_t numbers, struct error *err);

size_t accessor_row_size(const struct accessor *accessor);

/* Returns `count` rows of `width` floats each. They are the rows that `source_rows` lists, or the first rows
 * if that is NULL. A column that the accessor lacks is 1. The caller frees the result with g_free. */
float *accessor_floats(const struct accessor *accessor, const uint32_t *source_rows, uint32_t count,
                       unsigned width);

/* Returns the first column of every row. The caller frees the result with g_free. */
uint32_t *accessor_integers(const struct accessor *accessor);

/* These return the rows where they lie, and set *count, if they are packed in a file that outlasts the
 * reader. Otherwise they return NULL. */
const float *accessor_borrow_floats(struct gltf *gltf, const cJSON *index, unsigned width, uint32_t *count);
const uint32_t *accessor_borrow_integers(struct gltf *gltf, const cJSON *index, uint32_t *count);
