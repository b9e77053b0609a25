#include "import/formats/gltf/drake.h"

#include "base/color.h"
#include "base/digest.h"
#include "base/gltf_poses.h"
#include "import/formats/gltf/gltf.h"
#include "import/formats/gltf/json_repair.h"

#define MAX_NODE_BYTES GIB /* This limits the memory of the parsed nodes. */

/* Nearly all of a scene is its buffers, and this skips over those without parsing them. */
static cJSON *parse_nodes(struct bytes content, struct gltf_poses *poses, struct error *err)
{
    const char *text = (const char *)content.data;
    const char *start = json_find_member(text, content.size, "nodes", &(size_t){0});
    const char *end = start ? json_container_end(start, text + content.size) : NULL;
    if (!end || *start != '[') {
        error_format(err, ERROR_BAD_FILE, "the file is truncated, or is not glTF JSON with a list of nodes");
        return NULL;
    }
    poses->start = (uint64_t)(start - text);
    poses->end = (uint64_t)(end - text);
    struct bytes list = {(const uint8_t *)start, (size_t)(end - start)};
    cJSON *nodes = json_parse_repaired(list, MAX_NODE_BYTES, err);
    if (!nodes)
        error_prefix(err, "nodes");
    return nodes;
}

/* Takes each node's transform out of it. */
static bool take_transforms(cJSON *nodes, struct gltf_poses *poses, GArray *transforms, struct error *err)
{
    static const char *const KEYS[] = {"matrix", "translation", "rotation", "scale"};
    cJSON *json;
    cJSON_ArrayForEach(json, nodes) {
        struct block_node node = {0};
        if (!gltf_read_transform(json, &node, err))
            return error_prefix(err, "nodes[%u]", transforms->len);
        if (poses->camera_node == NO_INDEX && gltf_number(json, "camera", -1) == 0)
            poses->camera_node = transforms->len;
        g_array_append_val(transforms, node.transform);
        for (size_t i = 0; i < G_N_ELEMENTS(KEYS) && cJSON_IsObject(json); i++)
            cJSON_DeleteItemFromObjectCaseSensitive(json, KEYS[i]);
    }
    poses->node_count = transforms->len;
    return poses->camera_node != NO_INDEX || error_set(err, ERROR_BAD_FILE, "no node has \"camera\": 0");
}

struct blob *gltf_read_poses(struct bytes content, struct error *err)
{
    struct gltf_poses poses = {.camera_node = NO_INDEX};
    g_autoptr(cJSON) nodes = parse_nodes(content, &poses, err);
    g_autoptr(GArray) transforms = g_array_new(false, false, sizeof(struct affine));
    if (!nodes || !take_transforms(nodes, &poses, transforms, err))
        return NULL;
    g_autofree char *rest = cJSON_PrintUnformatted(nodes);
    sha256_of(rest, strlen(rest), poses.tree_digest);
    struct blob_writer writer = {0};
    blob_writer_append(&writer, &poses, sizeof poses);
    blob_writer_append(&writer, transforms->data, transforms->len * sizeof(struct affine));
    return blob_writer_finish(&writer, err);
}

struct material gltf_label_material(const cJSON *json)
{
    struct material material = material_default();
    material.unlit = material.ignores_vertex_colors = true;
    gltf_floats(json_get(json, "pbrMetallicRoughness"), "baseColorFactor", material.color, 3);
    for (int i = 0; i < 3; i++)
        material.color[i] = srgb_to_linear(roundf(255 * CLAMP(material.color[i], 0, 1)) / 255);
    return material;
}
