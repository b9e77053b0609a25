#include "model/clustering/corner_set.h"

#include <glib.h>

#include "base/huge_pages.h"
#include "model/weld.h"

#define QUEUE_LENGTH 16 /* A corner waits for this many others while its slot is fetched from memory. */

struct entry {
    uint64_t hash;
    uint32_t number; /* This is four times the triangle, plus the corner, plus one. */
};

struct corner_set {
    struct rows triangles;
    /* A slot of this open-addressed table is 0, or an entry's number with bits of its hash above it. Those
     * spare most visits to the soup. */
    uint32_t *slots;
    size_t slot_count;
    uint32_t number_mask, count;
    struct entry queue[QUEUE_LENGTH];
    size_t next_in_queue;
};

static struct weld_key key_of(const struct corner_set *set, uint32_t number)
{
    return weld_key_of_floats(soup_corner(&set->triangles, (number - 1) / 4, (number - 1) % 4));
}

static struct entry entry_of(const struct corner_set *set, uint32_t number)
{
    /* The seed is an address, which the kernel randomises, so that no file can be prepared to collide. */
    struct weld_key key = key_of(set, number);
    uint64_t mixed = (((uint64_t)key.words[0] << 32 | key.words[1]) ^ (uintptr_t)set) * 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 32 ^ (uint64_t)key.words[2] << 16) * 0xd6e8feb86659fd93u;
    return (struct entry){mixed, number};
}

static size_t home_of(const struct corner_set *set, struct entry entry)
{
    return (entry.hash >> 32) * set->slot_count >> 32;
}

static void insert(struct corner_set *set, struct entry entry)
{
    uint32_t tag = (uint32_t)entry.hash & ~set->number_mask;
    size_t at = home_of(set, entry);
    for (; set->slots[at]; at = at + 1 < set->slot_count ? at + 1 : 0) {
        if ((set->slots[at] & ~set->number_mask) != tag)
            continue;
        struct weld_key known = key_of(set, set->slots[at] & set->number_mask),
                        key = key_of(set, entry.number);
        if (memcmp(&known, &key, sizeof key) == 0)
            return;
    }
    set->slots[at] = tag | entry.number;
    set->count++;
}

static void resize(struct corner_set *set, size_t slot_count)
{
    g_autofree uint32_t *old = set->slots;
    size_t old_count = set->slot_count;
    set->slots = prefer_huge_pages(g_new0(uint32_t, slot_count), slot_count * sizeof(uint32_t));
    set->slot_count = slot_count;
    set->count = 0;
    for (size_t i = 0; i < old_count; i++)
        if (old[i])
            insert(set, entry_of(set, old[i] & set->number_mask));
}

struct corner_set *corner_set_create(const struct mesh_view *soup)
{
    struct corner_set *set = g_new0(struct corner_set, 1);
    size_t triangles = soup->vertex_count / 3;
    set->triangles = soup->triangles;
    set->number_mask = (uint32_t)(((uint64_t)1 << g_bit_storage(4 * triangles)) - 1);
    resize(set, triangles + 4 * (size_t)QUEUE_LENGTH); /* A closed surface has half as many vertices. */
    return set;
}

void corner_set_destroy(struct corner_set *set)
{
    if (set)
        g_free(set->slots);
    g_free(set);
}

static void enqueue(struct corner_set *set, struct entry entry)
{
    struct entry *oldest = &set->queue[set->next_in_queue++ % QUEUE_LENGTH];
    if (oldest->number)
        insert(set, *oldest);
    *oldest = entry;
}

void corner_set_add(struct corner_set *set, uint32_t triangle, uint32_t corner)
{
    if (set->count > set->slot_count / 4 * 3)
        resize(set, 2 * set->slot_count);
    struct entry entry = entry_of(set, 4 * triangle + corner + 1);
    __builtin_prefetch(&set->slots[home_of(set, entry)]);
    enqueue(set, entry);
}

uint32_t corner_set_count(struct corner_set *set)
{
    for (int i = 0; i < QUEUE_LENGTH; i++)
        enqueue(set, (struct entry){0});
    return set->count;
}
