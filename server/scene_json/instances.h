/* A node's `instances`, which are many copies of its model, given as packed arrays. */
#pragma once

#include "rpc/params/params.h"
#include "store/content.h"

struct instance_params {
    struct numbers_param matrices, translations, rotations, scales, colors, labels;
    struct flag_param srgb;
};

extern const struct field INSTANCE_FIELDS[];

/* Returns an array of struct instance. It can take long, and any thread may call it. */
GArray *instances_from(const struct instance_params *params, struct error *err);

/* Whether the parameters have `labels` and no other array, and so are for the instances that a node has. */
bool instances_are_only_labels(const struct instance_params *params);

/* Replaces *instances, which may be NULL, with a copy that has those labels. */
bool instances_relabel(GArray **instances, const struct numbers_param *labels, struct error *err);

/* Returns the JSON that stands for the content, which it may copy. */
typedef cJSON *content_writer(const struct content *content, void *context);

cJSON *instances_to_json(const GArray *instances, content_writer *write, void *context);

/* These read back the contents of instances_to_json, a piece at a time, into an array that starts empty.
 * The matrices come first, and there are labels only if some instance has one. */
bool instances_read_matrices(GArray *instances, const uint8_t *piece, size_t size, size_t whole_size,
                             struct error *err);
void instances_read_colors(GArray *instances, const uint8_t *piece, size_t size, size_t offset);
void instances_read_labels(GArray *instances, const uint8_t *piece, size_t size, size_t offset);
