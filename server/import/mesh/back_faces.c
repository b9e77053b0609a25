#include "import/mesh/back_faces.h"

#include <string.h>

#include "import/parse/list.h"

#define COPIED_SHARE 0.9
#define SAMPLE_SPACING 32 /* After n faces of a group, one sample stands for the next n / SAMPLE_SPACING. */
#define FILTER_BITS 16

struct sample {
    uint64_t reversed_key;
    uint32_t first_face; /* It stands for the faces from this one to the next sample's. */
};

struct group {
    uint32_t face_count, next_sampled;
    GArray *samples;
};

struct back_faces {
    LIST(struct group) groups;
    GHashTable *wanted; /* This maps a sample's reversed key to whether some face has that key. */
    /* The samples' corners are marked here, so most faces are dismissed by their first corner alone. */
    bool filter[1 << FILTER_BITS];
};

G_STATIC_ASSERT(sizeof(void *) == sizeof(uint64_t)); /* Keys are stored as pointers. */

static uint64_t mix(uint64_t value)
{
    return (value ^ value >> 32) * 0x9e3779b97f4a7c15u;
}

static uint64_t hash_point(const struct vec *point)
{
    uint64_t hash = 0, bits;
    for (int i = 0; i < 3; i++) {
        double coordinate = point->at[i] + 0.0; /* This makes -0 into 0. */
        memcpy(&bits, &coordinate, sizeof bits);
        hash = mix(hash ^ bits);
    }
    return hash;
}

static uint64_t hash_corner(const struct polygon *face, uint32_t corner)
{
    return hash_point(&face->points[face->corners[corner]]);
}

/* The key does not depend on which corner comes first. Reversing the face negates it, so a face that is its
 * own reverse has a key of 0. */
static uint64_t key_of(const struct polygon *face)
{
    uint64_t key = 0, from = hash_corner(face, face->count - 1);
    for (uint32_t i = 0; i < face->count; i++) {
        uint64_t to = hash_corner(face, i);
        key += mix(mix(from) ^ to) - mix(mix(to) ^ from);
        from = to;
    }
    return key;
}

static size_t filter_slot(const struct vec *point)
{
    return hash_point(point) >> (64 - FILTER_BITS);
}

struct back_faces *back_faces_create(void)
{
    struct back_faces *back_faces = g_new0(struct back_faces, 1);
    back_faces->wanted = g_hash_table_new(NULL, NULL);
    return back_faces;
}

void back_faces_destroy(struct back_faces *back_faces)
{
    for (size_t i = 0; i < back_faces->groups.count; i++)
        g_array_unref(back_faces->groups.items[i].samples);
    g_free(back_faces->groups.items);
    g_hash_table_unref(back_faces->wanted);
    g_free(back_faces);
}

void back_faces_sample(struct back_faces *back_faces, uint32_t group, const struct polygon *face)
{
    while (back_faces->groups.count <= group)
        LIST_ADD(back_faces->groups) =
            (struct group){.samples = g_array_new(false, false, sizeof(struct sample))};
    struct group *own = &back_faces->groups.items[group];
    uint32_t number = own->face_count++;
    if (number < own->next_sampled)
        return;
    own->next_sampled += 1 + number / SAMPLE_SPACING;
    struct sample sample = {-key_of(face), number};
    g_array_append_val(own->samples, sample);
    if (sample.reversed_key != 0)
        g_hash_table_insert(back_faces->wanted, GSIZE_TO_POINTER(sample.reversed_key), NULL);
    for (uint32_t i = 0; i < face->count; i++)
        back_faces->filter[filter_slot(&face->points[face->corners[i]])] = true;
}

bool back_faces_may_touch(const struct back_faces *back_faces, const struct vec *point)
{
    return back_faces->filter[filter_slot(point)];
}

void back_faces_match(struct back_faces *back_faces, const struct polygon *face)
{
    if (!back_faces_may_touch(back_faces, &face->points[face->corners[0]]))
        return;
    void *key = GSIZE_TO_POINTER(key_of(face));
    if (g_hash_table_contains(back_faces->wanted, key))
        g_hash_table_insert(back_faces->wanted, key, GINT_TO_POINTER(true));
}

bool back_faces_found(const struct back_faces *back_faces, uint32_t group)
{
    if (group >= back_faces->groups.count)
        return false;
    const struct group *own = &back_faces->groups.items[group];
    uint32_t copied = 0, end = own->face_count;
    for (guint i = own->samples->len; i-- > 0;) {
        struct sample sample = g_array_index(own->samples, struct sample, i);
        if (g_hash_table_lookup(back_faces->wanted, GSIZE_TO_POINTER(sample.reversed_key)))
            copied += end - sample.first_face;
        end = sample.first_face;
    }
    return copied > COPIED_SHARE * own->face_count;
}
