#include "model/builder.h"

#include <string.h>
#include <sys/mman.h>

#include "protocol/limits.h"

struct builder {
    struct blob_writer *writer, own_writer;
    GArray *tables[TABLE_COUNT];
    struct model_facts facts;
    GTree *borrowed; /* This maps a mesh's index to its struct mesh. */
    const uint8_t *view;
    size_t view_size;
};

static bool is_shared_with_nested(enum block_table table)
{
    return table == TABLE_MESHES || table == TABLE_MATERIALS || table == TABLE_IMAGES || table == TABLE_NAMES;
}

static int compare_indices(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) - (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

/* `outer` may be NULL. */
struct builder *builder_create_nested(struct builder *outer)
{
    struct builder *builder = g_new0(struct builder, 1);
    builder->facts.exporter_up_axis = builder->facts.material_count = builder->facts.texture_count = NO_INDEX;
    for (int table = 0; table < TABLE_COUNT; table++)
        builder->tables[table] = outer && is_shared_with_nested(table)
                                     ? g_array_ref(outer->tables[table])
                                     : g_array_new(false, false, (guint)BLOCK_ROW_SIZES[table]);
    builder->writer = outer ? outer->writer : &builder->own_writer;
    builder->borrowed = g_tree_new_full(compare_indices, NULL, NULL, g_free);
    return builder;
}

struct builder *builder_create(void)
{
    struct builder *builder = builder_create_nested(NULL);
    g_array_append_vals(builder->tables[TABLE_NAMES], "", 1);
    blob_writer_reserve(builder->writer, sizeof(struct block_header));
    return builder;
}

bool builder_is_nested(const struct builder *builder)
{
    return builder->writer != &builder->own_writer;
}

void builder_destroy(struct builder *builder)
{
    if (!builder)
        return;
    for (int table = 0; table < TABLE_COUNT; table++)
        g_array_unref(builder->tables[table]);
    g_tree_unref(builder->borrowed);
    if (builder->view)
        munmap((void *)builder->view, builder->view_size);
    blob_writer_discard(&builder->own_writer);
    g_free(builder);
}

uint32_t builder_add_rows(struct builder *builder, enum block_table table, const void *rows, size_t count)
{
    uint32_t first = builder_count(builder, table);
    g_array_append_vals(builder->tables[table], rows, (guint)count);
    return first;
}

uint64_t builder_add_bulk(struct builder *builder, const void *data, size_t size)
{
    return data ? blob_writer_append_aligned(builder->writer, data, size) : 0;
}

uint64_t builder_reserve_bulk(struct builder *builder, size_t size)
{
    blob_writer_align(builder->writer);
    return blob_writer_reserve(builder->writer, size);
}

void builder_write_bulk(struct builder *builder, uint64_t offset, const void *data, size_t size)
{
    blob_writer_overwrite(builder->writer, offset, data, size);
}

static struct block_mesh describe_mesh(const struct mesh *mesh)
{
    struct block_mesh row = {
        .origin = mesh->origin,
        .vertex_count = mesh->vertex_count,
        .index_count = mesh->indices ? mesh->index_count : 0,
        .copied_vertices = mesh->copied_vertices,
        .target_count = mesh->target_count,
        .normals_follow_winding = mesh->normals_follow_winding,
        .has_face_tags = mesh->has_face_tags,
    };
    memcpy(row.custom_names, mesh->custom_names, sizeof row.custom_names);
    return row;
}

static struct block_mesh copy_mesh(struct builder *builder, const struct mesh *mesh)
{
    struct block_mesh row = describe_mesh(mesh);
    for (int i = 0; i < MOVING_ATTRIBUTES; i++)
        row.targets[i] = builder_add_bulk(builder, mesh->targets[i],
                                          sizeof(float[3]) * mesh->vertex_count * mesh->target_count);
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        row.attributes[i] = builder_add_bulk(builder, mesh->attributes[i],
                                             sizeof(float) * ATTRIBUTE_WIDTHS[i] * mesh->vertex_count);
    row.indices = builder_add_bulk(builder, mesh->indices, sizeof(uint32_t) * mesh->index_count);
    return row;
}

uint32_t builder_add_mesh(struct builder *builder, const struct mesh *mesh)
{
    struct block_mesh row = copy_mesh(builder, mesh);
    return builder_add_rows(builder, TABLE_MESHES, &row, 1);
}

uint32_t builder_borrow_mesh(struct builder *builder, const struct mesh *mesh)
{
    struct block_mesh row = describe_mesh(mesh);
    uint32_t index = builder_add_rows(builder, TABLE_MESHES, &row, 1);
    g_tree_insert(builder->borrowed, GUINT_TO_POINTER(index), g_memdup2(mesh, sizeof *mesh));
    return index;
}

void builder_replace_mesh(struct builder *builder, uint32_t index, const struct mesh *mesh)
{
    *(struct block_mesh *)builder_row(builder, TABLE_MESHES, index) = copy_mesh(builder, mesh);
    g_tree_remove(builder->borrowed, GUINT_TO_POINTER(index));
}

bool builder_view(struct builder *builder, struct block *block)
{
    builder->view = blob_writer_map(builder->writer);
    builder->view_size = builder->writer->size;
    *block = (struct block){
        .data = builder->view,
        .nodes = (const void *)builder->tables[TABLE_NODES]->data,
        .parts = (const void *)builder->tables[TABLE_PARTS]->data,
        .meshes = (const void *)builder->tables[TABLE_MESHES]->data,
        .materials = (const void *)builder->tables[TABLE_MATERIALS]->data,
    };
    for (enum block_table table = TABLE_NODES; table <= TABLE_MATERIALS; table++)
        block->counts[table] = builder_count(builder, table);
    return builder->view;
}

struct mesh builder_mesh(const struct builder *builder, const struct block *view, uint32_t index)
{
    const struct mesh *borrowed = g_tree_lookup(builder->borrowed, GUINT_TO_POINTER(index));
    if (borrowed)
        return *borrowed;
    const struct block_mesh *row = &view->meshes[index];
    struct mesh mesh = {row->origin, row->vertex_count, row->index_count,
                        .indices = (uint32_t *)block_indices(view, row),
                        .normals_follow_winding = row->normals_follow_winding};
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        mesh.attributes[attribute] = (float *)block_attribute(view, row, attribute);
    return mesh;
}

uint32_t builder_add_material(struct builder *builder, const struct material *material)
{
    return builder_add_rows(builder, TABLE_MATERIALS, material, 1);
}

uint32_t builder_add_part(struct builder *builder, const struct block_part *part)
{
    return builder_add_rows(builder, TABLE_PARTS, part, 1);
}

uint32_t builder_add_node(struct builder *builder, const struct block_node *node)
{
    struct block_node row = *node;
    if (quat_dot(row.rest.rotation, row.rest.rotation) == 0)
        row.rest = trs_from_affine(&row.transform);
    return builder_add_rows(builder, TABLE_NODES, &row, 1);
}

uint32_t builder_add_image(struct builder *builder, uint32_t width, uint32_t height,
                           enum texel_encoding encoding, const uint8_t *mip_chain)
{
    struct block_image row = {width, height, encoding,
                              builder_add_bulk(builder, mip_chain, mip_chain_bytes(width, height))};
    return builder_add_rows(builder, TABLE_IMAGES, &row, 1);
}

uint32_t builder_add_name(struct builder *builder, const char *name)
{
    if (!name || !*name)
        return 0;
    g_autofree char *valid = g_utf8_make_valid(name, (gssize)strnlen(name, MAX_NAME_BYTES));
    const char *end;
    g_utf8_validate_len(valid, strnlen(valid, MAX_NAME_BYTES), &end);
    valid[end - valid] = '\0';
    return builder_add_rows(builder, TABLE_NAMES, valid, strlen(valid) + 1);
}

uint32_t builder_add_whole_mesh(struct builder *builder, const struct mesh *mesh, enum draw_mode mode,
                                const struct material *material)
{
    struct block_part part = {.count = mesh_element_count(mesh), .mode = mode};
    part.mesh = builder_add_mesh(builder, mesh);
    part.material = builder_add_material(builder, material);
    return builder_add_part(builder, &part);
}

void builder_add_root(struct builder *builder)
{
    builder_add_node(builder, &(struct block_node){
                                  .transform = AFFINE_IDENTITY,
                                  .parent = NO_INDEX,
                                  .part_count = builder_count(builder, TABLE_PARTS),
                              });
}

uint32_t builder_count(const struct builder *builder, enum block_table table)
{
    return builder->tables[table]->len;
}

void *builder_row(struct builder *builder, enum block_table table, uint32_t index)
{
    return builder->tables[table]->data + index * BLOCK_ROW_SIZES[table];
}

void builder_set_up_axis(struct builder *builder, enum up_axis axis)
{
    builder->facts.up = (struct up_choice){axis, UP_FROM_FORMAT};
}

void builder_set_unit(struct builder *builder, double meters)
{
    builder->facts.meters_per_unit = meters > 0 && isfinite(meters) ? meters : 0;
}

struct model_facts *builder_facts(struct builder *builder)
{
    return &builder->facts;
}

struct blob *builder_finish(struct builder *builder, struct error *err)
{
    for (GTreeNode *node; (node = g_tree_node_first(builder->borrowed));)
        builder_replace_mesh(builder, GPOINTER_TO_UINT(g_tree_node_key(node)), g_tree_node_value(node));
    struct block_header header = {.facts = builder->facts};
    for (int table = 0; table < TABLE_COUNT; table++) {
        const GArray *rows = builder->tables[table];
        header.tables[table].count = rows->len;
        header.tables[table].offset =
            blob_writer_append_aligned(builder->writer, rows->data, rows->len * BLOCK_ROW_SIZES[table]);
    }
    blob_writer_overwrite(builder->writer, 0, &header, sizeof header);
    return blob_writer_finish(builder->writer, err);
}
