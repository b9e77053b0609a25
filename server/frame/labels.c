#include "frame/labels.h"

#include "frame/node_pose.h"

uint16_t *labels_of_inner_nodes(const struct node *node, const struct block *block)
{
    uint16_t *labels = node->inner ? g_new(uint16_t, block->counts[TABLE_NODES]) : NULL;
    for (uint32_t n = 0; labels && n < block->counts[TABLE_NODES]; n++) {
        uint32_t parent = block->nodes[n].parent;
        labels[n] = parent == NO_INDEX ? 0 : labels[parent];
        struct override_pair found = overrides_for(node->inner, block, TABLE_NODES, n);
        for (int i = 0; i < 2; i++) {
            const struct inner_override *override = found.each[i];
            labels[n] = override && override->label ? override->label : labels[n];
        }
    }
    return labels;
}

uint16_t label_of_part(const struct part_override *const overrides[2], uint16_t inherited)
{
    for (int i = 2; i-- > 0;)
        if (overrides[i] && overrides[i]->label)
            return overrides[i]->label;
    return inherited;
}
