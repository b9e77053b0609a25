#include "import/formats/gltf/primitive.h"

#include "import/formats/gltf/accessor.h"
#include "import/formats/gltf/draco.h"
#include "import/mesh/repair.h"
#include "import/mesh/simplify.h"
#include "import/mesh/tangents.h"
#include "model/normals.h"
#include "model/weld.h"

static const char *const ATTRIBUTE_NAMES[ATTRIBUTE_CUSTOM] = {
    "POSITION", "NORMAL", "TANGENT", [ATTRIBUTE_COLOR] = "COLOR_0", "JOINTS_0", "WEIGHTS_0",
};

struct primitive {
    const cJSON *json;
    const struct uv_sets *uvs;
    struct mesh *mesh;
    uint32_t stored_vertices;
    uint32_t *source_rows; /* These are the stored vertices that the mesh keeps. NULL means all of them. */
    const struct draco_decoder *decoder;
    struct draco_mesh *draco;
    const cJSON *draco_ids;
};

/* Primitives often share one array of vertices, and each is to keep only its own. */
static void keep_used_vertices(struct primitive *primitive)
{
    struct mesh *mesh = primitive->mesh;
    struct welder welder = welder_create(mesh->index_count / 3);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = welder_add(&welder, (struct weld_key){{mesh->indices[i]}});
    mesh->vertex_count = welder.count;
    primitive->source_rows = g_new(uint32_t, welder.count);
    for (uint32_t i = 0; i < welder.count; i++)
        primitive->source_rows[i] = welder.keys[i].words[0];
    welder_clear(&welder);
}

static bool read_indices(struct gltf *gltf, struct primitive *primitive, struct error *err)
{
    struct mesh *mesh = primitive->mesh;
    const cJSON *index = json_get(primitive->json, "indices");
    struct accessor indices;
    if (primitive->draco) {
        mesh->index_count = primitive->decoder->index_count(primitive->draco);
        mesh->indices = g_new(uint32_t, mesh->index_count);
        primitive->decoder->read_indices(primitive->draco, mesh->indices);
    } else if (index) {
        if (!accessor_open(gltf, index, &indices, err) || !accessor_charge_budget(gltf, indices.count, err))
            return false;
        mesh->index_count = indices.count;
        mesh->vertex_count = indices.count ? mesh->vertex_count : 0;
        mesh->indices = accessor_integers(&indices);
    }
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return error_set(err, ERROR_BAD_FILE,
                             "the vertex index %u is out of range: there are %u vertices", mesh->indices[i],
                             mesh->vertex_count);
    if (mesh->indices && mesh->index_count < mesh->vertex_count)
        keep_used_vertices(primitive);
    return true;
}

static bool decompress(struct gltf *gltf, struct primitive *primitive, struct error *err)
{
    const cJSON *json = gltf_extension(primitive->json, "KHR_draco_mesh_compression");
    struct bytes packed;
    char reason[200];
    if (!json)
        return true;
    if (!import_require(gltf->import, IMPORTER_FULL, err) ||
        !gltf_buffer_view(gltf, json_get(json, "bufferView"), &packed, &(size_t){0}, err))
        return false;
    primitive->decoder = gltf->import->libraries->draco;
    if (!(primitive->draco = primitive->decoder->decode(packed.data, packed.size, reason, sizeof reason)))
        return error_set(err, ERROR_BAD_FILE, "its Draco data cannot be decoded: %s", reason);
    primitive->draco_ids = json_get(json, "attributes");
    primitive->stored_vertices = primitive->decoder->vertex_count(primitive->draco);
    return true;
}

/* Points the accessor at the rows that Draco decoded, and returns them for the caller to free. The accessor
 * still gives the type of a row. */
static uint8_t *take_draco_rows(const struct primitive *primitive, const char *name,
                                struct accessor *accessor)
{
    uint32_t id = (uint32_t)gltf_size(primitive->draco_ids, name);
    accessor->stride = primitive->decoder->row_size(primitive->draco, id);
    accessor->count = accessor->stride == accessor_row_size(accessor) ? primitive->stored_vertices : 0;
    uint8_t *rows = g_malloc_n(accessor->count, accessor->stride);
    if (rows)
        primitive->decoder->read_rows(primitive->draco, id, rows);
    accessor->data = rows;
    return rows;
}

/* Leaves *rows NULL if `attributes` lacks that name. */
static bool read_rows(struct gltf *gltf, const struct primitive *primitive, const cJSON *attributes,
                      const char *name, unsigned width, float **rows, struct error *err)
{
    struct accessor accessor;
    if (!json_get(attributes, name))
        return true;
    if (!accessor_open(gltf, json_get(attributes, name), &accessor, err))
        return false;
    bool compressed =
        attributes == json_get(primitive->json, "attributes") && json_get(primitive->draco_ids, name);
    g_autofree uint8_t *decoded = compressed ? take_draco_rows(primitive, name, &accessor) : NULL;
    accessor.normalized |= g_str_has_prefix(name, "COLOR");
    if (accessor.count < primitive->stored_vertices) {
        warnings_add(&gltf->import->warnings, "%s is left out where it has fewer rows than POSITION", name);
        return true;
    }
    if (!compressed && !accessor_charge_budget(gltf, (uint64_t)primitive->mesh->vertex_count * width, err))
        return false;
    *rows = accessor_floats(&accessor, primitive->source_rows, primitive->mesh->vertex_count, width);
    return true;
}

/* Of a vertex's eight joints, the four heaviest are kept. */
static bool read_more_joints(struct gltf *gltf, struct primitive *primitive, const cJSON *attributes,
                             struct error *err)
{
    struct mesh *mesh = primitive->mesh;
    g_autofree float *more_joints = NULL, *more_weights = NULL;
    if (!read_rows(gltf, primitive, attributes, "JOINTS_1", 4, &more_joints, err) ||
        !read_rows(gltf, primitive, attributes, "WEIGHTS_1", 4, &more_weights, err))
        return false;
    if (!mesh->attributes[ATTRIBUTE_JOINTS] || !mesh->attributes[ATTRIBUTE_WEIGHTS] || !more_joints ||
        !more_weights)
        return true;
    for (size_t i = 0; i < (size_t)4 * mesh->vertex_count; i++)
        keep_heaviest_joints(mesh, i / 4, more_joints[i], more_weights[i]);
    return true;
}

static bool read_targets(struct gltf *gltf, struct primitive *primitive, struct error *err)
{
    struct mesh *mesh = primitive->mesh;
    const cJSON *targets = json_get(primitive->json, "targets"), *target = targets ? targets->child : NULL;
    size_t floats = (size_t)3 * mesh->vertex_count;
    mesh->target_count = MIN((uint32_t)cJSON_GetArraySize(targets), MAX_MORPH_TARGETS);
    for (size_t t = 0; t < mesh->target_count; t++, target = target->next) {
        for (int i = 0; i < MOVING_ATTRIBUTES; i++) {
            g_autofree float *deltas = NULL;
            if (!read_rows(gltf, primitive, target, ATTRIBUTE_NAMES[i], 3, &deltas, err))
                return false;
            if (!deltas)
                continue;
            if (!mesh->targets[i]) {
                if (!accessor_charge_budget(gltf, floats * mesh->target_count, err))
                    return false;
                mesh->targets[i] = g_new0(float, floats * mesh->target_count);
            }
            memcpy(mesh->targets[i] + t * floats, deltas, floats * sizeof(float));
        }
    }
    if (target)
        warnings_add(&gltf->import->warnings, "morph targets past the limit of %u are left out",
                     MAX_MORPH_TARGETS);
    return true;
}

/* A direction that is zero or NaN would shade black. Up to `max_repairs` are replaced, and with more the
 * attribute is dropped. */
static void repair_directions(struct mesh *mesh, enum attribute attribute, uint32_t max_repairs)
{
    uint32_t bad = 0;
    for (size_t v = 0; mesh->attributes[attribute] && v < mesh->vertex_count; v++) {
        float *direction = mesh->attributes[attribute] + ATTRIBUTE_WIDTHS[attribute] * v;
        if (normal_is_usable(direction))
            continue;
        vec_to_floats(vec(0, 1e-3, 0), direction); /* It is short, so that its neighbours outweigh it. */
        if (++bad > max_repairs)
            g_clear_pointer(&mesh->attributes[attribute], g_free);
    }
}

static bool read_geometry(struct gltf *gltf, struct primitive *primitive, struct error *err)
{
    struct mesh *mesh = primitive->mesh;
    const cJSON *attributes = json_get(primitive->json, "attributes");
    const cJSON *index = json_get(attributes, "POSITION");
    struct accessor positions;
    if (!index)
        return true;
    if (!accessor_open(gltf, index, &positions, err))
        return false;
    primitive->stored_vertices = positions.count;
    if (!decompress(gltf, primitive, err))
        return false;
    mesh->vertex_count = primitive->stored_vertices;
    if (!read_indices(gltf, primitive, err))
        return false;
    if (!import_check_triangles(gltf->import, (gltf->elements += mesh_element_count(mesh)) / 3, err))
        return false;
    for (int i = 0; i < ATTRIBUTE_CUSTOM; i++)
        if (ATTRIBUTE_NAMES[i] && !read_rows(gltf, primitive, attributes, ATTRIBUTE_NAMES[i],
                                             ATTRIBUTE_WIDTHS[i], &mesh->attributes[i], err))
            return false;
    for (uint32_t i = 0; i < primitive->uvs->count; i++) {
        g_autofree char *name = g_strdup_printf("TEXCOORD_%u", primitive->uvs->sets[i]);
        if (!read_rows(gltf, primitive, attributes, name, ATTRIBUTE_WIDTHS[uv_attribute(i)],
                       &mesh->attributes[uv_attribute(i)], err))
            return false;
    }
    repair_directions(mesh, ATTRIBUTE_NORMAL, mesh->vertex_count / 10);
    repair_directions(mesh, ATTRIBUTE_TANGENT, 0);
    return read_more_joints(gltf, primitive, attributes, err) &&
           (mesh->attributes[ATTRIBUTE_POSITION] || mesh->vertex_count == 0 ||
            error_set(err, ERROR_BAD_FILE, "its Draco data has no positions"));
}

static bool needs_tangents(const struct material *material)
{
    return material->textures[TEXTURE_NORMAL].image != NO_INDEX ||
           material->textures[TEXTURE_CLEARCOAT_NORMAL].image != NO_INDEX || material->anisotropy != 0;
}

/* This copies vertices, so it comes before the morph targets are read. */
static void add_tangents(struct primitive *primitive, const struct material *material)
{
    const struct texture *normal_map = &material->textures[TEXTURE_NORMAL];
    const struct texture *clearcoat_normal_map = &material->textures[TEXTURE_CLEARCOAT_NORMAL];
    if (!needs_tangents(material))
        return;
    uint32_t count = primitive->mesh->vertex_count;
    g_autoptr(GArray) originals = mesh_generate_tangents(
        primitive->mesh, (normal_map->image != NO_INDEX ? normal_map : clearcoat_normal_map)->uv_set);
    if (originals->len == 0)
        return;
    uint32_t *source_rows = g_new(uint32_t, count + originals->len);
    for (uint32_t i = 0; i < count + originals->len; i++) {
        uint32_t vertex = i < count ? i : g_array_index(originals, uint32_t, i - count);
        source_rows[i] = primitive->source_rows ? primitive->source_rows[vertex] : vertex;
    }
    g_free(primitive->source_rows);
    primitive->source_rows = source_rows;
}

bool primitive_read(struct gltf *gltf, const cJSON *json, enum draw_mode mode,
                    const struct gltf_item *material, const struct uv_sets *uvs, struct mesh *mesh,
                    struct error *err)
{
    struct primitive primitive = {json, uvs, mesh};
    bool done = read_geometry(gltf, &primitive, err);
    if (done && mesh->vertex_count > 0) {
        if (mode == MODE_TRIANGLES)
            add_tangents(&primitive, builder_row(gltf->import->builder, TABLE_MATERIALS, material->first));
        done = read_targets(gltf, &primitive, err);
    }
    if (primitive.draco)
        primitive.decoder->destroy(primitive.draco);
    g_free(primitive.source_rows);
    return done;
}

/* Every attribute has as many rows as the positions, which come first. */
static bool borrow_attribute(struct gltf *gltf, const cJSON *index, enum attribute attribute,
                             struct mesh *mesh)
{
    uint32_t count = 0;
    if (!index)
        return true;
    mesh->attributes[attribute] =
        (float *)accessor_borrow_floats(gltf, index, ATTRIBUTE_WIDTHS[attribute], &count);
    mesh->vertex_count = attribute == ATTRIBUTE_POSITION ? count : mesh->vertex_count;
    return mesh->attributes[attribute] && count == mesh->vertex_count;
}

static bool borrow_attributes(struct gltf *gltf, const cJSON *attributes, const struct uv_sets *uvs,
                              struct mesh *mesh)
{
    for (enum attribute i = 0; i < ATTRIBUTE_CUSTOM; i++) {
        const cJSON *index = ATTRIBUTE_NAMES[i] ? json_get(attributes, ATTRIBUTE_NAMES[i]) : NULL;
        if (index &&
            (i == ATTRIBUTE_TANGENT || i >= SHADED_ATTRIBUTES || !borrow_attribute(gltf, index, i, mesh)))
            return false;
    }
    for (uint32_t i = 0; i < uvs->count; i++) {
        g_autofree char *name = g_strdup_printf("TEXCOORD_%u", uvs->sets[i]);
        if (!borrow_attribute(gltf, json_get(attributes, name), uv_attribute(i), mesh))
            return false;
    }
    return mesh->attributes[ATTRIBUTE_POSITION];
}

static bool is_sound(const struct mesh *mesh)
{
    const float *normals = mesh->attributes[ATTRIBUTE_NORMAL];
    unsigned faults = 0;
    for (size_t i = 0; i < mesh->index_count; i++)
        faults |= mesh->indices[i] >= mesh->vertex_count;
    for (size_t i = 0; normals && i < mesh->vertex_count; i++)
        faults |= !normal_is_usable(&normals[3 * i]);
    return !faults && mesh->index_count >= mesh->vertex_count;
}

bool primitive_borrow(struct gltf *gltf, const cJSON *json, const struct gltf_item *material,
                      const struct uv_sets *uvs, struct mesh *mesh)
{
    struct import *import = gltf->import;
    struct mesh borrowed = {0};
    if (json_get(json, "targets") || gltf_extension(json, "KHR_draco_mesh_compression") || uvs->count > 2 ||
        needs_tangents(builder_row(import->builder, TABLE_MATERIALS, material->first)))
        return false;
    borrowed.indices =
        (uint32_t *)accessor_borrow_integers(gltf, json_get(json, "indices"), &borrowed.index_count);
    uint64_t elements = gltf->elements + borrowed.index_count;
    if (!borrowed.indices || !simplify_is_wanted(import, borrowed.index_count / 3) ||
        elements / 3 > import->options.limits.triangles ||
        !borrow_attributes(gltf, json_get(json, "attributes"), uvs, &borrowed) || !is_sound(&borrowed) ||
        !accessor_charge_budget(gltf, borrowed.index_count + (uint64_t)borrowed.vertex_count * 3,
                                &(struct error){0}))
        return false;
    gltf->elements = elements;
    *mesh = borrowed;
    return true;
}
