#include "model/block.h"

#include <glib.h>

struct block block_open(const uint8_t *data)
{
    const struct block_header *header = (const void *)data;
    struct block block = {
        .data = data,
        .nodes = (const void *)(data + header->tables[TABLE_NODES].offset),
        .parts = (const void *)(data + header->tables[TABLE_PARTS].offset),
        .meshes = (const void *)(data + header->tables[TABLE_MESHES].offset),
        .materials = (const void *)(data + header->tables[TABLE_MATERIALS].offset),
        .images = (const void *)(data + header->tables[TABLE_IMAGES].offset),
        .joints = (const void *)(data + header->tables[TABLE_JOINTS].offset),
        .weights = (const void *)(data + header->tables[TABLE_WEIGHTS].offset),
        .tracks = (const void *)(data + header->tables[TABLE_TRACKS].offset),
        .clips = (const void *)(data + header->tables[TABLE_CLIPS].offset),
        .cameras = (const void *)(data + header->tables[TABLE_CAMERAS].offset),
        .lights = (const void *)(data + header->tables[TABLE_LIGHTS].offset),
        .variants = (const void *)(data + header->tables[TABLE_VARIANTS].offset),
        .mappings = (const void *)(data + header->tables[TABLE_MAPPINGS].offset),
        .articulations = (const void *)(data + header->tables[TABLE_ARTICULATIONS].offset),
        .names = (const void *)(data + header->tables[TABLE_NAMES].offset),
        .facts = header->facts,
    };
    for (int table = 0; table < TABLE_COUNT; table++)
        block.counts[table] = (uint32_t)header->tables[table].count;
    return block;
}

const char *block_name(const struct block *block, enum block_table table, uint32_t row)
{
    return block->names + (table == TABLE_NODES           ? block->nodes[row].name
                           : table == TABLE_PARTS         ? block->parts[row].name
                           : table == TABLE_VARIANTS      ? block->variants[row]
                           : table == TABLE_ARTICULATIONS ? block->articulations[row].name
                           : table == TABLE_CLIPS         ? block->clips[row].name
                                                          : block->cameras[row].name);
}

uint32_t block_find(const struct block *block, enum block_table table, const char *key)
{
    for (uint32_t row = 0; row < block->counts[table]; row++)
        if (g_str_equal(block_name(block, table, row), key))
            return row;
    guint64 number;
    bool is_number =
        g_ascii_string_to_unsigned(key, 10, 0, NO_INDEX, &number, NULL) && (*key != '0' || !key[1]);
    return is_number && number < block->counts[table] ? (uint32_t)number : NO_INDEX;
}

uint32_t block_part_material(const struct block *block, uint32_t part, uint32_t variant)
{
    uint32_t low = 0, count = variant == NO_INDEX ? 0 : block->counts[TABLE_MAPPINGS];
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (block->mappings[middle].part < part)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && block->mappings[low].part == part; low++)
        if (block->mappings[low].variant == variant)
            return block->mappings[low].material;
    return block->parts[part].material;
}

uint32_t mip_level_count(uint32_t width, uint32_t height)
{
    return g_bit_storage(MAX(width, height));
}

size_t mip_chain_bytes(uint32_t width, uint32_t height)
{
    size_t bytes = 0;
    for (uint32_t level = 0; level < mip_level_count(width, height); level++)
        bytes += (size_t)4 * mip_side(width, level) * mip_side(height, level);
    return bytes;
}

uint32_t mode_triangle_count(enum draw_mode mode, uint32_t elements)
{
    if (!mode_has_faces(mode) || elements < 3)
        return 0;
    return mode == MODE_TRIANGLES ? elements / 3 : elements - 2;
}

struct node_size block_node_size(const struct block *block, const struct block_node *node)
{
    const struct block_part *parts = &block->parts[node->first_part];
    struct node_size size = {0};
    for (uint32_t i = 0; i < node->part_count; i++) {
        const struct block_mesh *mesh = &block->meshes[parts[i].mesh];
        size.triangles += mode_triangle_count(parts[i].mode, parts[i].count);
        if (i == 0 || parts[i].mesh != parts[i - 1].mesh) {
            size.vertices += mesh->vertex_count;
            size.copied_vertices += MIN(mesh->copied_vertices, mesh->vertex_count);
        }
    }
    return size;
}
