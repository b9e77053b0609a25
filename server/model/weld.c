#include "model/weld.h"

#include <glib.h>

#define LOOK_AHEAD 16 /* A large table is not in the cache, so slots are fetched this many keys early. */

static size_t hash(struct weld_key key)
{
    /* The seed is an address, which the kernel randomises, so that no file can be prepared to collide. */
    static const char SEED;
    uint64_t mixed = (((uint64_t)key.words[0] << 32 | key.words[1]) ^ (uintptr_t)&SEED) * 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 32 ^ (uint64_t)key.words[2] << 16) * 0xd6e8feb86659fd93u;
    return mixed >> 32;
}

/* Returns the slot that holds `key`, or the empty slot where it belongs. */
static inline uint32_t *find_slot(const struct welder *welder, struct weld_key key)
{
    size_t at = hash(key) & welder->mask;
    while (welder->slots[at] && memcmp(&welder->keys[welder->slots[at] - 1], &key, sizeof key) != 0)
        at = (at + 1) & welder->mask;
    return &welder->slots[at];
}

static void resize(struct welder *welder, size_t slot_count)
{
    g_free(welder->slots);
    welder->slots = g_new0(uint32_t, slot_count);
    welder->keys = g_renew(struct weld_key, welder->keys, slot_count / 2);
    welder->mask = slot_count - 1;
    for (uint32_t i = 0; i < welder->count; i++)
        *find_slot(welder, welder->keys[i]) = i + 1;
}

struct welder welder_create(size_t expected_keys)
{
    struct welder welder = {0};
    resize(&welder, (size_t)2 << g_bit_storage(expected_keys + 8));
    return welder;
}

uint32_t welder_add(struct welder *welder, struct weld_key key)
{
    uint32_t *slot = find_slot(welder, key);
    if (*slot)
        return *slot - 1;
    welder->keys[welder->count] = key;
    *slot = ++welder->count;
    if (welder->count > welder->mask / 2)
        resize(welder, 2 * (welder->mask + 1));
    return welder->count - 1;
}

uint32_t welder_find(const struct welder *welder, struct weld_key key)
{
    return *find_slot(welder, key) - 1;
}

void welder_clear(struct welder *welder)
{
    g_free(welder->keys);
    g_free(welder->slots);
    *welder = (struct welder){0};
}

uint32_t *mesh_number_positions(const struct mesh *mesh)
{
    uint32_t *numbers = g_new(uint32_t, mesh->vertex_count);
    struct welder welder = welder_create(mesh->vertex_count);
    const float *positions = mesh->attributes[ATTRIBUTE_POSITION];
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (i + LOOK_AHEAD < mesh->vertex_count)
            __builtin_prefetch(
                &welder.slots[hash(weld_key_of_floats(&positions[3 * (i + LOOK_AHEAD)])) & welder.mask]);
        numbers[i] = welder_add(&welder, weld_key_of_floats(&positions[3 * i]));
    }
    welder_clear(&welder);
    return numbers;
}

void mesh_append_copies(struct mesh *mesh, const uint32_t *originals, uint32_t count)
{
    size_t first = mesh->vertex_count;
    mesh->vertex_count += count;
    mesh->copied_vertices += count;
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (!mesh->attributes[attribute])
            continue;
        size_t width = ATTRIBUTE_WIDTHS[attribute];
        float *values = g_renew(float, mesh->attributes[attribute], width * mesh->vertex_count);
        for (size_t i = 0; i < count; i++)
            memcpy(&values[width * (first + i)], &values[width * originals[i]], width * sizeof(float));
        mesh->attributes[attribute] = values;
    }
}

static void copy_row(float *out, size_t width, const float *rows, uint32_t row_count, uint32_t row)
{
    for (size_t i = 0; i < width; i++)
        out[i] = row < row_count ? rows[width * row + i] : 0;
}

void mesh_set_corner_attribute(struct mesh *mesh, enum attribute attribute, const float *rows,
                               uint32_t row_count, const uint32_t *choices)
{
    /* A vertex keeps the row that its first corner chose, so only seams reach the hash table. */
    uint32_t vertex_count = mesh->vertex_count;
    g_autofree uint32_t *kept = g_new(uint32_t, vertex_count);
    for (size_t i = 0; i < vertex_count; i++)
        kept[i] = NO_INDEX;
    struct welder seams = welder_create(0);
    for (size_t i = 0; i < mesh->index_count; i++) {
        uint32_t vertex = mesh->indices[i], row = MIN(choices[i], row_count);
        if (kept[vertex] == NO_INDEX)
            kept[vertex] = row;
        else if (kept[vertex] != row)
            mesh->indices[i] = vertex_count + welder_add(&seams, (struct weld_key){{vertex, row}});
    }

    g_autofree uint32_t *originals = g_new(uint32_t, seams.count);
    for (size_t i = 0; i < seams.count; i++)
        originals[i] = seams.keys[i].words[0];
    mesh_append_copies(mesh, originals, seams.count);

    size_t width = ATTRIBUTE_WIDTHS[attribute];
    float *values = mesh_add_attribute(mesh, attribute);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        copy_row(&values[width * i], width, rows, row_count,
                 i < vertex_count ? kept[i] : seams.keys[i - vertex_count].words[1]);
    welder_clear(&seams);
}
