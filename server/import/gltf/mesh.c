/* Each primitive becomes a mesh and a part. */
#include "import/gltf/accessor.h"
#include "model/weld.h"

static const char *const ATTRIBUTE_NAMES[ATTRIBUTE_COUNT] = {
    "POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0",
};

struct primitive {
    const cJSON *json;
    struct mesh mesh;
    uint32_t stored_vertices;
    uint32_t *picks; /* which of those the mesh has; NULL for all */
};

/* Primitives often share one array of vertices, and each is to keep only its own. */
static void keep_used_vertices(struct primitive *primitive)
{
    struct mesh *mesh = &primitive->mesh;
    struct welder welder = welder_create(mesh->index_count / 3);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = welder_add(&welder, (struct weld_key){{mesh->indices[i]}});
    mesh->vertex_count = welder.count;
    primitive->picks = g_new(uint32_t, welder.count);
    for (uint32_t i = 0; i < welder.count; i++)
        primitive->picks[i] = welder.keys[i].words[0];
    welder_clear(&welder);
}

static bool read_indices(struct gltf *gltf, struct primitive *primitive, struct error *err)
{
    struct mesh *mesh = &primitive->mesh;
    const cJSON *index = json_get(primitive->json, "indices");
    struct accessor indices;
    if (!index)
        return true;
    if (!accessor_open(gltf, index, &indices, err))
        return false;
    mesh->index_count = indices.count;
    mesh->indices = accessor_integers(&indices);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return error_set(err, ERROR_BAD_FILE,
                             "the vertex index %u is out of range: there are %u vertices", mesh->indices[i],
                             mesh->vertex_count);
    if (mesh->index_count < mesh->vertex_count)
        keep_used_vertices(primitive);
    return true;
}

static bool read_attribute(struct gltf *gltf, struct primitive *primitive, enum attribute attribute,
                           struct error *err)
{
    const cJSON *index = json_get(json_get(primitive->json, "attributes"), ATTRIBUTE_NAMES[attribute]);
    struct accessor accessor;
    if (!index)
        return true;
    if (!accessor_open(gltf, index, &accessor, err))
        return false;
    if (accessor.count < primitive->stored_vertices) {
        notes_warn(&gltf->import->notes, "%s is left out where it has fewer rows than POSITION",
                   index->string);
        return true;
    }
    accessor.normalized |= attribute == ATTRIBUTE_COLOR;
    primitive->mesh.attributes[attribute] = accessor_floats(
        &accessor, primitive->picks, primitive->mesh.vertex_count, ATTRIBUTE_WIDTHS[attribute]);
    return true;
}

static bool read_geometry(struct gltf *gltf, struct primitive *primitive, struct error *err)
{
    struct mesh *mesh = &primitive->mesh;
    const cJSON *index = json_get(json_get(primitive->json, "attributes"), "POSITION");
    struct accessor positions;
    if (!index)
        return true;
    if (!accessor_open(gltf, index, &positions, err))
        return false;
    mesh->vertex_count = primitive->stored_vertices = positions.count;
    if (!read_indices(gltf, primitive, err))
        return false;
    if ((gltf->elements += mesh_element_count(mesh)) > MAX_MODEL_ELEMENTS)
        return error_set(err, ERROR_LIMIT, "the model has more than the limit of %u triangles",
                         MAX_MODEL_TRIANGLES);
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        if (!read_attribute(gltf, primitive, attribute, err))
            return false;
    return true;
}

static bool add_primitive(struct gltf *gltf, const cJSON *json, uint32_t name, struct error *err)
{
    struct builder *builder = gltf->import->builder;
    struct primitive primitive = {json};
    uint64_t mode = json_get(json, "mode") ? gltf_size(json, "mode") : MODE_TRIANGLES;
    struct block_part part = {.name = name, .mode = (uint32_t)mode};
    bool done = (mode < MODE_COUNT || error_set(err, ERROR_BAD_FILE, "a primitive's mode is not 0 to 6")) &&
                read_geometry(gltf, &primitive, err) &&
                gltf_material(gltf, json_get(json, "material"), &part.material, err);
    if (done && primitive.mesh.vertex_count > 0) {
        part.mesh = builder_add_mesh(builder, &primitive.mesh);
        part.count = mesh_element_count(&primitive.mesh);
        builder_add_part(builder, &part);
    }
    mesh_clear(&primitive.mesh);
    g_free(primitive.picks);
    return done;
}

bool gltf_mesh(struct gltf *gltf, struct gltf_item *mesh, struct error *err)
{
    if (mesh->made)
        return true;
    struct builder *builder = gltf->import->builder;
    uint32_t name = builder_add_name(builder, json_get_string(mesh->json, "name"));
    const cJSON *primitives = json_get(mesh->json, "primitives"), *primitive;
    mesh->first = builder_count(builder, TABLE_PARTS);
    cJSON_ArrayForEach(primitive, primitives)
        if (!add_primitive(gltf, primitive, name, err))
            return err->kind != ERROR_MISSING_FILES && gltf_blame(mesh, err);
    mesh->count = builder_count(builder, TABLE_PARTS) - mesh->first;
    return mesh->made = true;
}
