/* The labels that a node gives to things inside its model. */
#pragma once

#include "frame/evaluation.h"

/* Returns the label of each node of the model, which is its own or its nearest labelled ancestor's, or else
 * 0. It returns NULL if the node overrides none of them. The caller frees it. */
uint16_t *labels_of_inner_nodes(const struct node *node, const struct block *block);

/* `overrides` are as overrides_for gives them, and `inherited` is for a part to which they give no label. */
uint16_t label_of_part(const struct part_override *const overrides[2], uint16_t inherited);
