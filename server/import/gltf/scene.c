/* The nodes of the scene that a glTF shows, with parents first. */
#include "import/gltf/gltf.h"

struct visit {
    struct gltf_item *node;
    uint32_t parent;
};

static struct affine read_transform(const cJSON *json)
{
    double matrix[16];
    if (gltf_numbers(json, "matrix", matrix, 16))
        return affine_from_matrix(matrix);
    struct trs trs = TRS_IDENTITY;
    gltf_numbers(json, "translation", trs.translation.at, 3);
    gltf_numbers(json, "rotation", trs.rotation.at, 4);
    gltf_numbers(json, "scale", trs.scale.at, 3);
    trs.rotation = quat_normalize(trs.rotation);
    return affine_from_trs(&trs);
}

static bool queue_nodes(struct gltf *gltf, const cJSON *indices, uint32_t parent, GArray *queue,
                        struct error *err)
{
    const cJSON *index;
    cJSON_ArrayForEach(index, indices) {
        struct visit visit = {gltf_item(gltf, GLTF_NODES, index, err), parent};
        if (!visit.node)
            return false;
        if (visit.node->made)
            notes_warn(&gltf->import->notes,
                       "a node has two parents, or is its own ancestor; it is shown once");
        else
            g_array_append_val(queue, visit);
        visit.node->made = true;
    }
    return true;
}

static bool add_node(struct gltf *gltf, struct visit visit, GArray *queue, struct error *err)
{
    struct builder *builder = gltf->import->builder;
    const cJSON *json = visit.node->json, *mesh_index = json_get(json, "mesh");
    struct block_node node = {read_transform(json), builder_add_name(builder, json_get_string(json, "name")),
                              visit.parent};
    if (mesh_index) {
        struct gltf_item *mesh = gltf_item(gltf, GLTF_MESHES, mesh_index, err);
        if (!mesh)
            return gltf_blame(visit.node, err);
        if (!gltf_mesh(gltf, mesh, err))
            return false;
        node.first_part = mesh->first;
        node.part_count = mesh->count;
    }
    visit.node->first = builder_add_node(builder, &node);
    return queue_nodes(gltf, json_get(json, "children"), visit.node->first, queue, err) ||
           gltf_blame(visit.node, err);
}

static void queue_orphans(struct gltf *gltf, GArray *queue)
{
    struct gltf_item *nodes = gltf->items[GLTF_NODES];
    g_autofree bool *has_parent = g_new0(bool, gltf->counts[GLTF_NODES]);
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++) {
        const cJSON *children = json_get(nodes[i].json, "children"), *index;
        cJSON_ArrayForEach(index, children)
            if (cJSON_IsNumber(index) && index->valueint >= 0 &&
                (uint32_t)index->valueint < gltf->counts[GLTF_NODES])
                has_parent[index->valueint] = true;
    }
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++)
        if ((nodes[i].made = !has_parent[i]))
            g_array_append_vals(queue, &(struct visit){&nodes[i], NO_INDEX}, 1);
}

static bool queue_roots(struct gltf *gltf, GArray *queue, struct error *err)
{
    const cJSON *chosen = json_get(gltf->root, "scene");
    if (gltf->counts[GLTF_SCENES] > 0) {
        const struct gltf_item *scene =
            chosen ? gltf_item(gltf, GLTF_SCENES, chosen, err) : gltf->items[GLTF_SCENES];
        if (!scene || !queue_nodes(gltf, json_get(scene->json, "nodes"), NO_INDEX, queue, err))
            return error_prefix(err, "scene");
    }
    if (queue->len == 0)
        queue_orphans(gltf, queue);
    return true;
}

/* A file that is only a library of meshes shows them all. */
static bool add_all_meshes(struct gltf *gltf, struct error *err)
{
    for (uint32_t i = 0; i < gltf->counts[GLTF_MESHES]; i++)
        if (!gltf_mesh(gltf, &gltf->items[GLTF_MESHES][i], err))
            return false;
    builder_add_root(gltf->import->builder);
    return true;
}

bool gltf_add_scene(struct gltf *gltf, struct error *err)
{
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(struct visit));
    if (!queue_roots(gltf, queue, err))
        return false;
    for (guint i = 0; i < queue->len; i++)
        if (!add_node(gltf, g_array_index(queue, struct visit, i), queue, err))
            return false;
    return queue->len > 0 || add_all_meshes(gltf, err);
}
