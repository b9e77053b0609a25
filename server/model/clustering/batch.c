/* The work is cut into loops in which no step waits for the one before, and none has a branch to mispredict.
 */
#include "model/clustering/batch.h"

#include <glib.h>

#include "base/vectors.h"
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

FOR_WIDEST_VECTORS static bool hash_indices(const struct mesh_view *view, struct triangle_range range,
                                            uint32_t *restrict vertices, uint64_t *restrict keys)
{
    const struct rows rows = view->triangles;
    for (size_t t = 0; rows.data && t < range.count; t++) {
        const uint8_t *row = rows.data + (range.first + t) * rows.stride;
        __builtin_prefetch(row + BATCH_TRIANGLES * rows.stride);
        memcpy(&vertices[3 * t], row, sizeof(uint32_t[3]));
    }
    for (uint32_t i = 0; !rows.data && i < 3 * range.count; i++)
        vertices[i] = 3 * range.first + i;
    uint32_t highest = 0;
    for (size_t i = 0; i < (size_t)3 * range.count; i++) {
        highest = MAX(highest, vertices[i]);
        keys[i] = vertices[i] * HASH_FACTOR;
    }
    return highest < view->vertex_count;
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
        first += (i - first) * (keys[first] != keys[i]);
        firsts[i] = (uint16_t)first;
        numbers[i] = (uint16_t)count;
        batch->vertices[count] = vertices[i];
        count += first == i;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < corner_count; i++)
        batch->corners[i] = numbers[firsts[i]];
    batch->vertex_count = count;
}

static void load_positions(struct batch *restrict batch, const struct mesh_view *view)
{
    const struct mesh_view copy = *view; /* The compiler can tell that no store changes this. */
    for (uint32_t i = 0, end = batch->vertex_count; i < end; i++)
        batch->positions[i] = mesh_view_value(&copy, ATTRIBUTE_POSITION, batch->vertices[i]);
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
