/* A node's `nodes` and `parts`, which change things inside its model for that node alone. */
#pragma once

#include "model/block.h"
#include "rpc/method.h"
#include "scene_json/transform.h"

/* A row for the `label` of any struct of parameters. */
#define LABEL_FIELD(tag, help)                                                                               \
    {                                                                                                        \
        PARAM(tag, label), help, .least = 1, .most = MAX_LABEL                                               \
    }

struct inner_override_params {
    struct transform_params transform;
    struct integer_param label;
};

struct part_override_params {
    struct flag_param visible;
    struct integer_param label;
    struct sparse_param material;
};

struct override_params {
    struct LIST_OF(struct POINTER_TO(struct inner_override_params)) nodes;
    struct LIST_OF(struct POINTER_TO(struct part_override_params)) parts;
};

extern const struct field OVERRIDE_FIELDS[];

/* Checks that the node's model has that inner node, part, clip or variant. */
bool require_in_model(const struct call *call, const struct node *node, enum block_table table,
                      const char *key, struct error *err);

bool overrides_update(struct node *node, const struct override_params *params, const struct call *call,
                      struct error *err);
void write_overrides(cJSON *object, const struct node *node);

void label_update(uint16_t *label, const struct integer_param *param); /* a null makes it 0 */
void write_label(cJSON *object, uint16_t label);                       /* unless it is 0 */
