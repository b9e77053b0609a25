#include "model/clustering/corner_set.h"

#include <glib.h>

#include "model/clustering/hash.h"

struct entry {
    uint32_t at;    /* The search for its slot has come this far. */
    uint32_t value; /* Its slot would hold this. */
};

static const uint8_t *position_of(const struct corner_set *set, uint32_t value)
{
    uint32_t corner = (value & set->number_mask) - 1;
    return soup_corner(&set->soup->triangles, corner / 3, corner % 3);
}

static inline struct entry entry_of(const struct corner_set *set, uint32_t corner, float4 position)
{
    /* The seed is an address, which the kernel randomises, so that no file can be prepared to collide. */
    uint64_t hash = float4_hash(position, (uintptr_t)set->slots);
    return (struct entry){(uint32_t)((hash >> 32) * set->slot_count >> 32),
                          ((uint32_t)hash & ~set->number_mask) | (corner + 1)};
}

/* Stops at a slot that may have the same position, and returns true. If there is none, it adds the entry. */
static inline bool find_or_add(struct corner_set *set, struct entry *entry)
{
    for (;; entry->at++) {
        entry->at = entry->at < set->slot_count ? entry->at : 0;
        uint32_t *slot = &set->slots[entry->at];
        if (!*slot) {
            *slot = entry->value;
            set->count++;
            return false;
        }
        if ((*slot ^ entry->value) <= set->number_mask)
            return true;
    }
}

static void insert(struct corner_set *set, struct entry entry)
{
    for (; find_or_add(set, &entry); entry.at++) {
        int4 same = float4_load(position_of(set, set->slots[entry.at]), 3) ==
                    float4_load(position_of(set, entry.value), 3);
        if (same[0] & same[1] & same[2])
            return;
    }
}

static void resize(struct corner_set *set, size_t slot_count)
{
    g_autofree uint32_t *old = set->slots;
    size_t old_count = set->slot_count;
    set->slots = g_new0(uint32_t, slot_count);
    set->slot_count = slot_count;
    set->count = 0;
    for (size_t i = 0; i < old_count; i++)
        if (old[i])
            insert(set,
                   entry_of(set, (old[i] & set->number_mask) - 1, float4_load(position_of(set, old[i]), 3)));
}

struct corner_set corner_set_create(const struct mesh_view *soup)
{
    struct corner_set set = {soup, .number_mask =
                                       (uint32_t)((UINT64_C(1) << g_bit_storage(soup->vertex_count)) - 1)};
    resize(&set, soup->vertex_count / 4 + 4 * BATCH_CORNERS); /* A surface has a vertex for two triangles. */
    return set;
}

/* Each loop fetches from memory what the next one needs, so that the waits overlap. */
void corner_set_add(struct corner_set *set, const struct batch *batch)
{
    if (set->count > set->slot_count / 4 * 3 - BATCH_CORNERS)
        resize(set, 2 * set->slot_count);
    struct entry entries[BATCH_CORNERS];
    for (uint32_t i = 0; i < batch->vertex_count; i++) {
        entries[i] = entry_of(set, batch->vertices[i], batch->positions[i]);
        __builtin_prefetch(&set->slots[entries[i].at]);
    }
    uint32_t doubtful = 0;
    for (uint32_t i = 0; i < batch->vertex_count; i++) {
        if (find_or_add(set, &entries[i])) {
            __builtin_prefetch(position_of(set, set->slots[entries[i].at]));
            entries[doubtful++] = entries[i];
        }
    }
    for (uint32_t i = 0; i < doubtful; i++)
        insert(set, entries[i]);
}
