#include "scene_json/model_contents.h"

#include "model/articulation.h"
#include "scene_json/long_list.h"
#include "scene_json/mesh.h"
#include "scene_json/report.h"
#include "scene_json/transform.h"

const struct field CONTENTS_FIELDS[] = {
    {"nodes", VALUE_LIST,
     "The nodes inside the model. Each also has its `parent`, its transform and its range of parts.",
     ITEMS(.type = VALUE_OBJECT)},
    {"parts", VALUE_LIST, "The model's parts. Each also has its `mode`, `offset` and `count`.",
     ITEMS(.type = VALUE_OBJECT)},
    {"clips", VALUE_LIST, "The model's animation clips. Each also has its `duration`, in seconds.",
     ITEMS(.type = VALUE_OBJECT)},
    {"variants", VALUE_LIST, "The model's material variants.", ITEMS(.type = VALUE_OBJECT)},
    {"cameras", VALUE_LIST, "The model's cameras. Each also has its `node`, and its `fov` or `height`.",
     ITEMS(.type = VALUE_OBJECT)},
    {"joints", VALUE_LIST,
     "A robot's joints, in the file's order. Each also has its `type`, its `parent` and `child` links, its "
     "`axis`, its `limits` as `[lower, upper]` and its `mimic` as `{joint, multiplier, offset}`. The last "
     "three "
     "are null where they do not apply.",
     ITEMS(.type = VALUE_OBJECT)},
    {0},
};

static void describe_node(cJSON *entry, const struct block *block, uint32_t index)
{
    const struct block_node *node = &block->nodes[index];
    json_add(entry, "parent", index_or_null(node->parent));
    write_transform(entry, &node->rest);
    json_add(entry, "first_part", json_number(node->first_part));
    json_add(entry, "part_count", json_number(node->part_count));
    cJSON_AddBoolToObject(entry, "skinned", node->joint_count > 0);
    json_add(entry, "morph_targets", json_number(node->weight_count));
}

static void describe_part(cJSON *entry, const struct block *block, uint32_t index)
{
    const struct block_part *part = &block->parts[index];
    cJSON_AddStringToObject(entry, "mode", MODES[part->mode]);
    json_add(entry, "offset", json_number(part->first));
    json_add(entry, "count", json_number(part->count));
}

static void describe_clip(cJSON *entry, const struct block *block, uint32_t index)
{
    json_add(entry, "duration", json_float(block->clips[index].duration));
}

static void describe_camera(cJSON *entry, const struct block *block, uint32_t index)
{
    const struct block_camera *camera = &block->cameras[index];
    json_add(entry, "node", json_number(camera->node));
    json_add(entry, camera->fov > 0 ? "fov" : "height", json_float(camera->fov + camera->height));
}

static cJSON *mimic_to_json(const struct block *block, const struct block_articulation *joint)
{
    if (joint->leader == NO_INDEX)
        return cJSON_CreateNull();
    cJSON *mimic = cJSON_CreateObject();
    cJSON_AddStringToObject(mimic, "joint", block_name(block, TABLE_ARTICULATIONS, joint->leader));
    json_add(mimic, "multiplier", json_number(joint->multiplier));
    json_add(mimic, "offset", json_number(joint->offset));
    return mimic;
}

static void describe_joint(cJSON *entry, const struct block *block, uint32_t index)
{
    const struct block_articulation *joint = &block->articulations[index];
    bool has_axis = articulation_takes_value(joint) || joint->type == ARTICULATION_PLANAR;
    bool has_limits = isfinite(joint->lower) && isfinite(joint->upper);
    cJSON_AddStringToObject(entry, "type", ARTICULATION_TYPES[joint->type]);
    cJSON_AddStringToObject(entry, "parent",
                            block_name(block, TABLE_NODES, block->nodes[joint->node].parent));
    cJSON_AddStringToObject(entry, "child", block_name(block, TABLE_NODES, joint->node));
    json_add(entry, "axis", has_axis ? json_numbers(joint->axis.at, 3) : cJSON_CreateNull());
    json_add(entry, "limits",
             has_limits ? json_numbers((double[]){joint->lower, joint->upper}, 2) : cJSON_CreateNull());
    json_add(entry, "mimic", mimic_to_json(block, joint));
}

struct listing {
    const char *key;
    enum block_table table;
    void (*describe)(cJSON *entry, const struct block *block, uint32_t index); /* may be NULL */
    const struct block *block;
};

static cJSON *make_entry(const void *context, size_t index)
{
    const struct listing *listing = context;
    cJSON *entry = cJSON_CreateObject();
    json_add(entry, "number", json_number((double)index));
    cJSON_AddStringToObject(entry, "name", block_name(listing->block, listing->table, (uint32_t)index));
    if (listing->describe)
        listing->describe(entry, listing->block, (uint32_t)index);
    return entry;
}

bool write_contents(cJSON *object, const struct block *block, struct error *err)
{
    const struct listing listings[] = {
        {"nodes", TABLE_NODES, describe_node, block}, {"parts", TABLE_PARTS, describe_part, block},
        {"clips", TABLE_CLIPS, describe_clip, block}, {"cameras", TABLE_CAMERAS, describe_camera, block},
        {"variants", TABLE_VARIANTS, NULL, block},    {"joints", TABLE_ARTICULATIONS, describe_joint, block},
    };
    for (const struct listing *each = listings; each < listings + G_N_ELEMENTS(listings); each++)
        if (!long_list_add(object, each->key, block->counts[each->table], make_entry, each, err))
            return false;
    return true;
}
