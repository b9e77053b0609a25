#include "import/mesh/simplify.h"

#define MIN_MODEL_TRIANGLES 50000 /* Fewer are drawn in a moment. */
#define MIN_MESH_TRIANGLES 1000
#define MAX_AXES 96
#define SAMPLED_VERTICES 256

static const struct vec AXES[] = {{.x = 1}, {.y = 1}, {.z = 1}};

bool simplify_is_wanted(const struct import *import, uint64_t triangles)
{
    return import->options.cells_per_side > 0 && triangles >= MIN_MESH_TRIANGLES &&
           !builder_is_nested(import->builder);
}

static double cell_size_for(const struct import *import, const struct box *bounds)
{
    struct vec size = box_size(bounds);
    return MAX(MAX(size.x, size.y), size.z) / import->options.cells_per_side;
}

/* A thumbnail that is not told which way is up looks for a flat base, which must be as it was. */
static double end_share_for(const struct import *import)
{
    const struct model_facts *facts = builder_facts(import->builder);
    bool is_guessed = facts->up.source == UP_FROM_DEFAULT && facts->exporter_up_axis == NO_INDEX;
    return is_guessed ? import->options.base_share : 0;
}

bool simplify_whole_mesh(struct import *import, const struct mesh_view *view, uint32_t vertex_count,
                         struct clustered *result)
{
    uint64_t triangles = mesh_view_triangle_count(view);
    if (!simplify_is_wanted(import, triangles) || triangles < MIN_MODEL_TRIANGLES)
        return false;
    struct mesh_sample sample = mesh_view_sample(view);
    struct clustering clustering = {cell_size_for(import, &sample.bounds),
                                    sample,
                                    AXES,
                                    3,
                                    end_share_for(import),
                                    .generates_normals = true};
    import->options.cells_per_side = 0; /* Whatever comes of it, a second try would be no different. */
    if (!mesh_cluster(view, &clustering, result))
        return false;
    builder_facts(import->builder)->simplification = (struct simplification){
        clustering.cell_size,
        (int64_t)triangles - result->mesh.index_count / 3,
        (int64_t)(view->is_soup ? result->distinct_corners : vertex_count) - result->mesh.vertex_count,
    };
    return true;
}

/* This is how the model's parts and nodes use one mesh. */
struct usage {
    GArray *parts;     /* These are the numbers of its parts. It is NULL if the mesh is to stay as it is. */
    GArray *axes;      /* These are the model's axes as the mesh sees them, for each way that it is turned. */
    double scale;      /* No node enlarges it more. */
    struct box bounds; /* These are rough. */
};

static bool may_be_simplified(const struct import *import, const struct block_mesh *mesh)
{
    bool is_rigid = mesh->target_count == 0 && !mesh->has_face_tags;
    for (int i = SHADED_ATTRIBUTES; i < ATTRIBUTE_COUNT; i++)
        is_rigid &= !mesh->attributes[i];
    return is_rigid &&
           simplify_is_wanted(import, (mesh->index_count ? mesh->index_count : mesh->vertex_count) / 3);
}

static struct box rough_bounds(const struct mesh *mesh)
{
    struct box bounds = BOX_EMPTY;
    for (size_t i = 0; i < mesh->vertex_count; i += mesh->vertex_count / SAMPLED_VERTICES + 1) {
        struct vec point = vec_from_floats(&mesh->attributes[ATTRIBUTE_POSITION][3 * i]);
        if (isfinite(point.x + point.y + point.z))
            box_add_point(&bounds, vec_add(mesh->origin, point));
    }
    return bounds;
}

static void add_part(struct usage *usage, const struct block *block, uint32_t number)
{
    const struct block_part *part = &block->parts[number];
    if (!usage->parts)
        return;
    const struct block_part *last =
        usage->parts->len ? &block->parts[g_array_index(usage->parts, uint32_t, usage->parts->len - 1)]
                          : NULL;
    if (part->mode == MODE_TRIANGLES && part->first % 3 == 0 &&
        (!last || part->first >= last->first + last->count) &&
        simplify_suits_material(&block->materials[part->material]))
        g_array_append_val(usage->parts, number);
    else
        g_clear_pointer(&usage->parts, g_array_unref);
}

static void add_axis(GArray *axes, struct vec axis)
{
    for (guint i = 0; i < axes->len; i++)
        if (vec_length(vec_cross(axis, g_array_index(axes, struct vec, i))) == 0)
            return;
    g_array_append_val(axes, axis);
}

static void add_placement(struct usage *usage, const struct affine *transform, struct box *model_bounds)
{
    for (int i = 0; i < 8 && !box_is_empty(&usage->bounds); i++)
        box_add_point(model_bounds, affine_point(transform, box_corner(&usage->bounds, i)));
    for (int i = 0; i < 3 && usage->parts && usage->axes->len <= MAX_AXES; i++) {
        usage->scale = MAX(usage->scale, vec_length(transform->axis[i]));
        add_axis(usage->axes, vec_normalize(affine_pull_back(transform, AXES[i])));
    }
}

/* Returns the rough bounds of the whole model. */
static struct box place_meshes(const struct block *block, struct usage *usages)
{
    struct box bounds = BOX_EMPTY;
    g_autofree struct affine *transforms = g_new(struct affine, block->counts[TABLE_NODES]);
    for (uint32_t n = 0; n < block->counts[TABLE_NODES]; n++) {
        const struct block_node *node = &block->nodes[n];
        transforms[n] =
            node->parent < n ? affine_multiply(&transforms[node->parent], &node->transform) : node->transform;
        for (uint32_t i = 0; i < node->part_count; i++)
            add_placement(&usages[block->parts[node->first_part + i].mesh], &transforms[n], &bounds);
    }
    return bounds;
}

static bool simplify_mesh(struct import *import, const struct block *block, uint32_t number,
                          const struct usage *usage, double cell_size)
{
    struct mesh mesh = builder_mesh(import->builder, block, number);
    const uint32_t *parts = &g_array_index(usage->parts, uint32_t, 0);
    g_autofree struct triangle_range *ranges = g_new(struct triangle_range, usage->parts->len);
    for (guint i = 0; i < usage->parts->len; i++)
        ranges[i] =
            (struct triangle_range){block->parts[parts[i]].first / 3, block->parts[parts[i]].count / 3};
    struct mesh_view view = mesh_view_of(&mesh);
    view.parts = ranges;
    view.part_count = usage->parts->len;
    struct clustering clustering = {cell_size / usage->scale, mesh_view_sample(&view),
                                    &g_array_index(usage->axes, struct vec, 0), usage->axes->len,
                                    end_share_for(import)};
    struct clustered result;
    if (!mesh_cluster(&view, &clustering, &result))
        return false;
    result.mesh.origin = mesh.origin;
    result.mesh.normals_follow_winding = mesh.normals_follow_winding;
    builder_replace_mesh(import->builder, number, &result.mesh);
    for (guint i = 0; i < usage->parts->len; i++) {
        struct block_part *part = builder_row(import->builder, TABLE_PARTS, parts[i]);
        part->first = 3 * result.parts[i].first;
        part->count = 3 * result.parts[i].count;
    }
    clustered_clear(&result);
    return true;
}

/* Returns the size of the cells, or 0 if no mesh was simplified. */
static double simplify_meshes(struct import *import, const struct block *block)
{
    uint32_t count = block->counts[TABLE_MESHES];
    g_autofree struct usage *usages = g_new0(struct usage, count);
    for (uint32_t i = 0; i < count; i++) {
        struct mesh mesh = builder_mesh(import->builder, block, i);
        usages[i].bounds = rough_bounds(&mesh);
        if (may_be_simplified(import, &block->meshes[i])) {
            usages[i].parts = g_array_new(false, false, sizeof(uint32_t));
            usages[i].axes = g_array_new(false, false, sizeof(struct vec));
        }
    }
    for (uint32_t i = 0; i < block->counts[TABLE_PARTS]; i++)
        add_part(&usages[block->parts[i].mesh], block, i);
    struct box bounds = place_meshes(block, usages);
    double cell_size = cell_size_for(import, &bounds);
    bool has_simplified = false;
    for (uint32_t i = 0; i < count; i++) {
        if (usages[i].parts && usages[i].scale > 0 && usages[i].axes->len <= MAX_AXES)
            has_simplified |= simplify_mesh(import, block, i, &usages[i], cell_size);
        g_clear_pointer(&usages[i].parts, g_array_unref);
        g_clear_pointer(&usages[i].axes, g_array_unref);
    }
    return has_simplified ? cell_size : 0;
}

/* Returns nothing for a model whose nodes show so many parts that the daemon will refuse it. */
static struct node_size size_of(const struct block *block)
{
    struct node_size total = {0};
    for (uint64_t i = 0, parts = 0; i < block->counts[TABLE_NODES]; i++) {
        if ((parts += block->nodes[i].part_count) > MAX_MODEL_ITEMS)
            return (struct node_size){0};
        struct node_size size = block_node_size(block, &block->nodes[i]);
        total.triangles += size.triangles;
        total.vertices += size.vertices - size.copied_vertices;
    }
    return total;
}

void simplify_model(struct import *import)
{
    struct block block;
    /* A robot's joints turn its links to directions that are not known here. */
    if (import->options.cells_per_side == 0 || builder_count(import->builder, TABLE_ARTICULATIONS) > 0 ||
        !builder_view(import->builder, &block))
        return;
    struct node_size full = size_of(&block);
    double cell_size = full.triangles >= MIN_MODEL_TRIANGLES ? simplify_meshes(import, &block) : 0;
    struct node_size rest = size_of(&block);
    builder_facts(import->builder)->simplification = (struct simplification){
        cell_size, (int64_t)(full.triangles - rest.triangles), (int64_t)(full.vertices - rest.vertices)};
}
