/* The work is cut into loops in which no step waits for the one before, and none has a branch to mispredict.
 */
#include "model/clustering/batch.h"

#include <glib.h>

#include "model/clustering/hash.h"

#define SLOT_BITS 13

static void hash_soup(struct rows rows, struct triangle_range range, uint32_t *vertices, uint64_t *keys)
{
    for (uint32_t t = range.first; t < range.first + range.count; t++) {
        __builtin_prefetch(soup_corner(&rows, t, 0) + BATCH_TRIANGLES * rows.stride);
#pragma GCC unroll 3
        for (uint32_t i = 0; i < 3; i++) {
            uint64_t xy;
            uint32_t z;
            memcpy(&xy, soup_corner(&rows, t, i), sizeof xy);
            memcpy(&z, soup_corner(&rows, t, i) + sizeof xy, sizeof z);
            *vertices++ = 3 * t + i;
            *keys++ = hash_words(xy, z);
        }
    }
}

static bool hash_indices(const struct mesh_view *view, struct triangle_range range,
                         uint32_t *restrict vertices, uint64_t *restrict keys)
{
    bool are_valid = true;
    for (uint32_t t = range.first; t < range.first + range.count; t++, vertices += 3) {
        __builtin_prefetch(view->triangles.data + (t + BATCH_TRIANGLES) * view->triangles.stride);
        are_valid &= mesh_view_corners(view, t, vertices);
#pragma GCC unroll 3
        for (uint32_t i = 0; i < 3; i++)
            *keys++ = vertices[i] * HASH_FACTOR;
    }
    return are_valid;
}

/* A key's slot goes to the first corner that leads to it. If that has another key, the vertex is not shared.
 */
static void share_vertices(struct batch *batch, const uint32_t *vertices, const uint64_t *keys)
{
    uint16_t slots[1 << SLOT_BITS], firsts[BATCH_CORNERS], numbers[BATCH_CORNERS];
    uint32_t corner_count = 3 * batch->triangle_count, count = 0;
#pragma GCC unroll 4
    for (size_t i = corner_count; i-- > 0;)
        slots[keys[i] >> (64 - SLOT_BITS)] = (uint16_t)i;
#pragma GCC unroll 4
    for (size_t i = 0; i < corner_count; i++) {
        size_t first = slots[keys[i] >> (64 - SLOT_BITS)];
        first = keys[first] == keys[i] ? first : i;
        firsts[i] = (uint16_t)first;
        numbers[i] = (uint16_t)count;
        count += first == i;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < corner_count; i++)
        batch->vertices[batch->corners[i] = numbers[firsts[i]]] = vertices[i];
    batch->vertex_count = count;
}

static void load_positions(struct batch *restrict batch, const struct mesh_view *view)
{
    for (const struct rows *rows = view->attributes; rows < view->attributes + SHADED_ATTRIBUTES; rows++)
        for (uint32_t i = 0; rows->data && i < batch->vertex_count; i++)
            __builtin_prefetch(rows->data + batch->vertices[i] * rows->stride);
    for (uint32_t i = 0; i < batch->vertex_count; i++)
        batch->positions[i] = mesh_view_value(view, ATTRIBUTE_POSITION, batch->vertices[i]);
}

bool batch_load(struct batch *batch, const struct mesh_view *view, struct triangle_range range)
{
    uint32_t vertices[BATCH_CORNERS];
    uint64_t keys[BATCH_CORNERS];
    range.count = batch->triangle_count = MIN(range.count, BATCH_TRIANGLES);
    if (view->is_soup)
        hash_soup(view->triangles, range, vertices, keys);
    else if (!hash_indices(view, range, vertices, keys))
        return false;
    share_vertices(batch, vertices, keys);
    load_positions(batch, view);
    return true;
}
