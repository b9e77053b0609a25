#include "model/articulation.h"

#include <string.h>

const char *const ARTICULATION_TYPES[ARTICULATION_TYPE_COUNT + 1] = {
    [ARTICULATION_REVOLUTE] = "revolute",   [ARTICULATION_CONTINUOUS] = "continuous",
    [ARTICULATION_PRISMATIC] = "prismatic", [ARTICULATION_FIXED] = "fixed",
    [ARTICULATION_PLANAR] = "planar",       [ARTICULATION_FLOATING] = "floating",
};

uint32_t block_find_link(const struct block *block, const char *name)
{
    for (uint32_t n = 0; n < block_link_count(block) && n < block->counts[TABLE_NODES]; n++)
        if (strcmp(block_name(block, TABLE_NODES, n), name) == 0)
            return n;
    return NO_INDEX;
}

static double value_of(const struct block *block, const double *values, uint32_t row)
{
    double multiplier = 1, offset = 0;
    for (; row != NO_INDEX; row = block->articulations[row].leader) {
        if (values && !isnan(values[row]))
            return multiplier * values[row] + offset;
        offset += multiplier * block->articulations[row].offset;
        multiplier *= block->articulations[row].multiplier;
    }
    return offset;
}

void articulations_move(const struct block *block, const double *values, struct affine *locals)
{
    for (uint32_t row = 0; row < block->counts[TABLE_ARTICULATIONS]; row++) {
        const struct block_articulation *joint = &block->articulations[row];
        double value = articulation_takes_value(joint) ? value_of(block, values, row) : 0;
        if (value == 0)
            continue;
        struct trs motion = TRS_IDENTITY;
        if (joint->type == ARTICULATION_PRISMATIC)
            motion.translation = vec_scale(joint->axis, value);
        else
            motion.rotation = quat_from_axis_angle(joint->axis, DEGREES(value));
        struct affine moved = affine_from_trs(&motion);
        locals[joint->node] = affine_multiply(&locals[joint->node], &moved);
    }
}

void nodes_compose(const struct block *block, struct affine *transforms, uint32_t count)
{
    for (uint32_t n = 0; n < count; n++)
        if (block->nodes[n].parent != NO_INDEX)
            transforms[n] = affine_multiply(&transforms[block->nodes[n].parent], &transforms[n]);
}
