#include "model/model.h"

#include "model/articulation.h"
#include "model/deform.h"
#include "model/inventory.h"
#include "model/kdop.h"
#include "model/splats.h"
#include "model/strays.h"
#include "model/subject.h"
#include "model/validate.h"

#define BOUNDS_VERTEX_BUDGET 1000000000u

static atomic_uint_fast64_t last_id;
static void (*observer)(const struct model *model);

static bool uses_whole_range(const uint32_t *indices, uint32_t count, const struct part_extent *extent)
{
    if (extent->vertex_count > count)
        return false;
    g_autofree bool *used = g_new0(bool, extent->vertex_count);
    for (uint32_t i = 0; i < count; i++)
        used[indices[i] - extent->first_vertex] = true;
    return !memchr(used, false, extent->vertex_count);
}

static bool find_vertex_range(const uint32_t *indices, uint32_t count, uint32_t vertex_count,
                              struct part_extent *extent, struct error *err)
{
    uint32_t low = UINT32_MAX, high = 0;
    for (uint32_t i = 0; i < count; i++) {
        low = MIN(low, indices[i]);
        high = MAX(high, indices[i]);
    }
    if (high >= vertex_count)
        return error_set(err, ERROR_BAD_FILE, "index %u is out of range: the mesh has %u vertices", high,
                         vertex_count);
    extent->first_vertex = low;
    extent->vertex_count = high - low + 1;
    extent->dense = uses_whole_range(indices, count, extent);
    return true;
}

static bool measure_part(const struct block *block, const struct block_part *part, struct part_extent *extent,
                         struct error *err)
{
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    const uint32_t *indices = block_indices(block, mesh);
    *extent = (struct part_extent){BOX_EMPTY, part->first, part->count, true};
    uint32_t fewest = mode_has_faces(part->mode) ? 3 : part->mode == MODE_POINTS ? 1 : 2;
    if (part->count < fewest)
        return true;
    if (indices && !find_vertex_range(indices + part->first, part->count, mesh->vertex_count, extent, err))
        return false;
    if (mesh->splats)
        extent->reach = splats_reach(block, mesh);

    struct part_points points = part_points(block, part, extent);
    for (uint32_t i = 0; i < points.count; i++) {
        struct vec point = part_point(&points, i);
        if (!(fabs(point.x) + fabs(point.y) + fabs(point.z) <= MAX_COORDINATE))
            return error_set(err, ERROR_BAD_FILE, "a position is not a finite number within %g",
                             MAX_COORDINATE);
        box_add_point(&extent->bounds, point);
    }
    if (mesh->splats)
        extent->subject = subject_find(block, mesh);
    return true;
}

static bool measure_parts(struct model *model, struct error *err)
{
    const struct block *block = &model->block;
    uint64_t elements = 0, splats = 0;
    for (uint32_t i = 0; i < block->counts[TABLE_PARTS]; i++)
        *(part_is_splats(block, &block->parts[i]) ? &splats : &elements) += block->parts[i].count;
    if (splats > MAX_MODEL_SPLATS)
        return error_set(err, ERROR_LIMIT, "the model has %lu splats; the limit is %u", splats,
                         MAX_MODEL_SPLATS);
    if (elements > MAX_MODEL_ELEMENTS)
        return error_set(err, ERROR_LIMIT, "the model has more than the limit of %u triangles",
                         MAX_MODEL_TRIANGLES);

    model->extents = g_new0(struct part_extent, block->counts[TABLE_PARTS]);
    for (uint32_t i = 0; i < block->counts[TABLE_PARTS]; i++)
        if (!measure_part(block, &block->parts[i], &model->extents[i], err))
            return false;
    return true;
}

static void free_extents(struct model *model)
{
    for (uint32_t i = 0; model->extents && i < model->block.counts[TABLE_PARTS]; i++) {
        g_free(model->extents[i].shown);
        g_free(model->extents[i].subject);
    }
    g_clear_pointer(&model->extents, g_free);
}

/* A model that has nothing but strays keeps them, since a wireframe or a shader can still show it. */
static bool drop_strays(struct model *model, struct error *err)
{
    const struct block *block = &model->block;
    for (uint32_t i = 0; i < block->counts[TABLE_PARTS]; i++)
        extent_drop_strays(&model->extents[i], block, &block->parts[i]);
    for (const struct block_node *node = block->nodes; node < block->nodes + block->counts[TABLE_NODES];
         node++)
        for (uint32_t i = 0; i < node->part_count; i++)
            if (!box_is_empty(&model->extents[node->first_part + i].bounds))
                return true;
    free_extents(model);
    return measure_parts(model, err);
}

static bool place_nodes(struct model *model, struct error *err)
{
    const struct block *block = &model->block;
    struct affine *transforms = model->node_transforms = g_new(struct affine, block->counts[TABLE_NODES]);
    for (uint32_t i = 0; i < block->counts[TABLE_NODES]; i++)
        transforms[i] = block->nodes[i].transform;
    articulations_move(block, NULL, transforms);
    nodes_compose(block, transforms, block->counts[TABLE_NODES]);
    for (uint32_t i = 0; i < block->counts[TABLE_NODES]; i++) {
        if (!affine_is_finite(&transforms[i]))
            return error_set(err, ERROR_BAD_FILE, "the transform of the model's node %u overflows", i);
        model->placed_parts += block->nodes[i].part_count;
    }
    if (model->placed_parts > MAX_MODEL_ITEMS)
        return error_set(err, ERROR_LIMIT, "the model's nodes show %lu parts; the limit is %u",
                         model->placed_parts, MAX_MODEL_ITEMS);
    return true;
}

static bool measure_whole(struct model *model, struct error *err)
{
    const struct block *block = &model->block;
    struct kdop kdop = kdop_along_axes(BOUNDS_VERTEX_BUDGET);
    struct pose rest = {model->node_transforms, block->weights};
    uint64_t moved_vertices = 0;
    for (uint32_t n = 0; n < block->counts[TABLE_NODES]; n++) {
        const struct block_node *node = &block->nodes[n];
        for (uint32_t p = node->first_part; p < node->first_part + node->part_count; p++) {
            const struct block_part *part = &block->parts[p];
            struct posed_part posed;
            if (!part_pose(&posed, model, &rest, n, p, &moved_vertices, err))
                return false;
            kdop_add(&kdop, &posed.points, posed.bounds, &posed.transform);
            g_free(posed.deformed);
            if (part_is_splats(block, part))
                model->splats += part->count;
            else if (part->mode == MODE_POINTS)
                model->points += part->count;
        }
        struct node_size size = block_node_size(block, node);
        model->triangles += size.triangles;
        model->vertices += size.vertices - size.copied_vertices;
    }
    model->triangles += (uint64_t)block->facts.simplification.omitted_triangles;
    model->vertices += (uint64_t)block->facts.simplification.omitted_vertices;
    model->material_count = inventory_materials(block);
    model->texture_count = inventory_textures(block);
    model->bounds = kdop_box(&kdop);
    if (box_is_empty(&model->bounds))
        return error_set(err, ERROR_BAD_FILE, "the model has no geometry to draw");
    if (!(vec_length(model->bounds.min) + vec_length(model->bounds.max) <= 4 * MAX_COORDINATE))
        return error_set(err, ERROR_BAD_FILE, "the model reaches further than the limit of %g",
                         MAX_COORDINATE);
    return true;
}

static GHashTable *index_joints(const struct block *block)
{
    uint32_t count = block->counts[TABLE_ARTICULATIONS];
    GHashTable *joints = count > 0 ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (uint32_t i = 0; i < count; i++)
        g_hash_table_insert(joints, (char *)block_name(block, TABLE_ARTICULATIONS, i),
                            (void *)&block->articulations[i]);
    return joints;
}

uint32_t model_find_joint(const struct model *model, const char *name)
{
    const struct block_articulation *joint = model->joints ? g_hash_table_lookup(model->joints, name) : NULL;
    return joint ? (uint32_t)(joint - model->block.articulations) : NO_INDEX;
}

struct model *model_open_images(struct blob *blob, const char *format, struct error *err)
{
    if (!block_validate(blob, err))
        return NULL;
    struct model *model = g_new(struct model, 1);
    *model = (struct model){
        .references = 1,
        .id = ++last_id,
        .blob = blob_ref(blob),
        .block = block_open(blob->data),
        .format = g_strdup(format),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .missing = g_ptr_array_new_with_free_func(g_free),
        .archive_models = g_ptr_array_new_with_free_func(g_free),
    };
    model->joints = index_joints(&model->block);
    return model;
}

static struct model *open_and_measure(struct blob *blob, const char *format, bool drops_strays,
                                      struct error *err)
{
    struct model *model = model_open_images(blob, format, err);
    if (model && measure_parts(model, err) && place_nodes(model, err) &&
        (!drops_strays || drop_strays(model, err)) && measure_whole(model, err))
        return model;
    model_unref(model);
    return NULL;
}

struct model *model_open_posable(struct blob *blob, const char *format, struct error *err)
{
    struct model *model = model_open_images(blob, format, err);
    if (model && measure_parts(model, err) && place_nodes(model, err))
        return model;
    model_unref(model);
    return NULL;
}

struct model *model_open(struct blob *blob, const char *format, struct error *err)
{
    return open_and_measure(blob, format, false, err);
}

struct model *model_open_imported(struct blob *blob, const char *format, struct error *err)
{
    return open_and_measure(blob, format, true, err);
}

struct model *model_ref(struct model *model)
{
    model->references++;
    return model;
}

bool model_try_ref(struct model *model)
{
    unsigned seen = model->references;
    while (seen > 0 && !atomic_compare_exchange_weak(&model->references, &seen, seen + 1))
        continue;
    return seen > 0;
}

void model_set_observer(void (*on_free)(const struct model *model))
{
    observer = on_free;
}

void model_unref(struct model *model)
{
    if (!model || --model->references > 0)
        return;
    if (observer)
        observer(model);
    free_extents(model);
    blob_unref(model->blob);
    g_free(model->node_transforms);
    g_free(model->clearances);
    g_clear_pointer(&model->joints, g_hash_table_unref);
    g_free(model->format);
    g_ptr_array_unref(model->warnings);
    g_ptr_array_unref(model->missing);
    g_ptr_array_unref(model->archive_models);
    g_free(model);
}
