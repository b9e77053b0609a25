/* Reads a glTF's meshes. Each primitive becomes a mesh and a part. */
#include "import/formats/gltf/primitive.h"
#include "import/formats/gltf/splats.h"

/* Returns the material's index, or that of a copy if its UVs are not where it would look for them. */
static uint32_t variant_material(struct gltf *gltf, const struct gltf_item *item, struct uv_sets *uvs)
{
    struct builder *builder = gltf->import->builder;
    struct material copy = *(const struct material *)builder_row(builder, TABLE_MATERIALS, item->first);
    return uv_sets_add(uvs, &item->uvs, &copy, &gltf->import->warnings) ? builder_add_material(builder, &copy)
                                                                        : item->first;
}

static GArray *read_mappings(struct gltf *gltf, const cJSON *json, struct uv_sets *uvs)
{
    GArray *rows = g_array_new(false, false, sizeof(struct block_mapping));
    const cJSON *extension = gltf_extension(json, "KHR_materials_variants"), *mapping, *variant;
    const cJSON *mappings = gltf->import->options.skips_variants ? NULL : json_get(extension, "mappings");
    cJSON_ArrayForEach(mapping, mappings) {
        struct block_mapping row = {
            builder_count(gltf->import->builder, TABLE_PARTS),
            .material = variant_material(gltf, gltf_material(gltf, json_get(mapping, "material")), uvs),
        };
        cJSON_ArrayForEach(variant, json_get(mapping, "variants")) {
            row.variant = (uint32_t)variant->valueint;
            g_array_append_val(rows, row);
        }
    }
    return rows;
}

/* Points and lines without a material would be unlit white, and so invisible on a white page. In a
 * label image that is right, since white means no label. */
static uint32_t material_for(struct gltf *gltf, const struct gltf_item *material, const struct mesh *mesh,
                             enum draw_mode mode)
{
    struct material clay = material_clay();
    bool bare = !material->json && !mode_has_faces(mode) && !mesh->attributes[ATTRIBUTE_COLOR] &&
                gltf->import->options.kind != IMPORT_GLTF_LABELS;
    return bare ? builder_add_material(gltf->import->builder, &clay) : material->first;
}

static bool add_primitive(struct gltf *gltf, const cJSON *json, uint32_t name, struct error *err)
{
    uint64_t mode = json_get(json, "mode") ? gltf_size(json, "mode") : MODE_TRIANGLES;
    if (mode >= MODE_COUNT)
        return error_set(err, ERROR_BAD_FILE, "a primitive's mode is not 0 to 6");
    if (mode == MODE_POINTS && gltf_is_splats(gltf, json))
        return gltf_add_splats(gltf, json, name, err);
    struct gltf_item material = *gltf_material(gltf, json_get(json, "material"));
    struct uv_sets uvs = {{material.uvs.sets[0], material.uvs.sets[1]}, 2};
    g_autoptr(GArray) mappings = read_mappings(gltf, json, &uvs);
    struct mesh mesh = {0};
    bool is_borrowed = mode == MODE_TRIANGLES && primitive_borrow(gltf, json, &material, &uvs, &mesh);
    bool done = is_borrowed || primitive_read(gltf, json, mode, &material, &uvs, &mesh, err);
    if (done && mesh.vertex_count > 0) {
        struct block_part part = {.name = name, .count = mesh_element_count(&mesh), .mode = (uint32_t)mode};
        part.material = material_for(gltf, &material, &mesh, part.mode);
        part.mesh = (is_borrowed ? builder_borrow_mesh : builder_add_mesh)(gltf->import->builder, &mesh);
        builder_add_part(gltf->import->builder, &part);
        builder_add_rows(gltf->import->builder, TABLE_MAPPINGS, mappings->data, mappings->len);
    }
    if (!is_borrowed)
        mesh_clear(&mesh);
    return done;
}

/* The primitives of one mesh are told apart by the names of their materials. */
static uint32_t material_name(struct gltf *gltf, const cJSON *primitive, uint32_t fallback)
{
    const struct gltf_item *material =
        gltf_item(gltf, GLTF_MATERIALS, json_get(primitive, "material"), &(struct error){0});
    const char *name = material ? json_get_string(material->json, "name") : NULL;
    return name ? builder_add_name(gltf->import->builder, name) : fallback;
}

bool gltf_mesh(struct gltf *gltf, struct gltf_item *mesh, struct error *err)
{
    if (mesh->loaded)
        return true;
    struct builder *builder = gltf->import->builder;
    uint32_t name = builder_add_name(builder, json_get_string(mesh->json, "name"));
    const cJSON *primitives = json_get(mesh->json, "primitives"), *primitive;
    mesh->first = builder_count(builder, TABLE_PARTS);
    cJSON_ArrayForEach(primitive, primitives)
        if (!add_primitive(gltf, primitive,
                           primitives->child->next ? material_name(gltf, primitive, name) : name, err))
            return err->kind != ERROR_MISSING_FILES && gltf_prefix_error(mesh, err);
    mesh->count = builder_count(builder, TABLE_PARTS) - mesh->first;
    return mesh->loaded = true;
}
