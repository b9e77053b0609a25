#include "model/decimation/patch.h"

#include <glib.h>
#include <string.h>

#include "model/decimation/collapse.h"

#define MAX_VERTICES (3 * PATCH_TRIANGLES)
#define SLOT_BITS 16
#define PASSES 8
#define GONE UINT16_MAX

/* A corner is four times the number of its triangle, plus 0, 1 or 2. */
struct corners {
    uint16_t count; /* Above MAX_VALENCE, the vertex is crowded: it takes no part, and `at` is not kept up. */
    uint16_t at[MAX_VALENCE];
};

struct patch {
    const float *attributes[SHADED_ATTRIBUTES];
    struct shading shading;
    float pixels_per_unit;
    uint32_t seed; /* This keeps a mesh from filling one run of slots. No result depends on it. */

    uint32_t vertex_count;
    uint16_t slots[1 << SLOT_BITS];   /* This open-addressed table holds the numbers of vertices, or GONE. */
    uint32_t originals[MAX_VERTICES]; /* These are their numbers in the mesh. */
    uint32_t openness[MAX_VERTICES];  /* This is 0 if the triangles around the vertex form a closed ring. */
    uint8_t due[MAX_VERTICES];        /* This is the pass in which to look at it. */
    struct shaded_point points[MAX_VERTICES];
    struct corners corners[MAX_VERTICES];
    uint16_t vertices[4 * PATCH_TRIANGLES]; /* Each corner has one. A triangle's first may be GONE. */
    float wear[PATCH_TRIANGLES];
};

size_t patch_bytes(void)
{
    return sizeof(struct patch);
}

struct patch *patch_create(const struct block *block, const struct block_mesh *mesh,
                           struct decimation_goal goal)
{
    struct patch *patch = g_new(struct patch, 1);
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++)
        patch->attributes[attribute] = block_attribute(block, mesh, attribute);
    patch->shading = (struct shading){
        {[CHANNEL_NORMAL] = goal.lit_by == LIT_BY_VERTICES && mesh->attributes[ATTRIBUTE_NORMAL],
         [CHANNEL_COLOR] = mesh->attributes[ATTRIBUTE_COLOR],
         [CHANNEL_UVS] = mesh->attributes[ATTRIBUTE_UV0] || mesh->attributes[ATTRIBUTE_UV1]},
        .has_facets = goal.lit_by == LIT_BY_FACES};
    patch->pixels_per_unit = (float)MIN(1 / goal.pixel, G_MAXFLOAT);
    patch->seed = g_random_int();
    return patch;
}

static inline float4 read_attribute(const struct patch *patch, enum attribute attribute, size_t vertex)
{
    unsigned width = ATTRIBUTE_WIDTHS[attribute];
    if (!patch->attributes[attribute])
        return (float4){0};
    return float4_load(patch->attributes[attribute] + width * vertex, (int)width);
}

static void read_points(struct patch *patch)
{
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        struct shaded_point *point = &patch->points[i];
        uint32_t original = patch->originals[i];
        point->position = read_attribute(patch, ATTRIBUTE_POSITION, original) * patch->pixels_per_unit;
        point->channels[CHANNEL_NORMAL] = read_attribute(patch, ATTRIBUTE_NORMAL, original);
        point->channels[CHANNEL_UVS] =
            __builtin_shufflevector(read_attribute(patch, ATTRIBUTE_UV0, original),
                                    read_attribute(patch, ATTRIBUTE_UV1, original), 0, 1, 4, 5);
        float4 color = read_attribute(patch, ATTRIBUTE_COLOR, original);
        for (int j = 0; j < 3 && patch->shading.has_channel[CHANNEL_COLOR]; j++)
            color[j] = sqrtf(fabsf(color[j])); /* This is near enough to sRGB, in which errors are seen. */
        point->channels[CHANNEL_COLOR] = color;
    }
}

static uint32_t scramble(uint32_t number)
{
    number *= 0x9e3779b1u;
    return number ^ number >> 15;
}

static uint16_t number_vertex(struct patch *patch, uint32_t original)
{
    uint16_t slot = (uint16_t)((original ^ patch->seed) * 0x9e3779b1u >> (32 - SLOT_BITS));
    for (; patch->slots[slot] != GONE; slot++)
        if (patch->originals[patch->slots[slot]] == original)
            return patch->slots[slot];
    uint32_t vertex = patch->vertex_count++;
    patch->originals[vertex] = original;
    patch->openness[vertex] = patch->corners[vertex].count = patch->due[vertex] = 0;
    return patch->slots[slot] = (uint16_t)vertex;
}

static bool is_crowded(const struct corners *corners)
{
    return corners->count > MAX_VALENCE;
}

static void add_corner(struct corners *corners, unsigned corner)
{
    if (corners->count < MAX_VALENCE)
        corners->at[corners->count] = (uint16_t)corner;
    corners->count += !is_crowded(corners);
}

static void remove_corner(struct corners *corners, unsigned corner)
{
    if (is_crowded(corners))
        return;
    uint16_t last = corners->at[--corners->count];
    for (unsigned i = 0; i < MAX_VALENCE; i++)
        corners->at[i] = corners->at[i] == corner ? last : corners->at[i];
}

static unsigned next_corner(unsigned corner)
{
    return (corner & ~3u) | (0x09 >> 2 * (corner & 3) & 3);
}

static unsigned previous_corner(unsigned corner)
{
    return (corner & ~3u) | (0x12 >> 2 * (corner & 3) & 3);
}

/* In a closed ring each neighbour follows the vertex in one triangle and precedes it in another, so their
 * hashes cancel. */
static void read_triangles(struct patch *patch, const struct worn_triangle *triangles, uint32_t count)
{
    patch->vertex_count = 0;
    memset(patch->slots, 0xff, sizeof patch->slots);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *originals = triangles[i].vertices;
        uint32_t a = scramble(originals[0]), b = scramble(originals[1]), c = scramble(originals[2]);
        uint32_t gaps[3] = {b - c, c - a, a - b};
        for (unsigned j = 0; j < 3; j++) {
            uint16_t vertex = patch->vertices[4 * i + j] = number_vertex(patch, originals[j]);
            patch->openness[vertex] += gaps[j];
            add_corner(&patch->corners[vertex], 4 * i + j);
        }
        patch->wear[i] = triangles[i].wear;
    }
}

/* The surface stays a manifold if the ends of the edge share only the two neighbours beside it. */
static bool keeps_topology(const struct patch *patch, unsigned vertex, unsigned target)
{
    const struct corners *own = &patch->corners[vertex], *targets = &patch->corners[target];
    if (is_crowded(targets) || own->count + targets->count - 4 > MAX_VALENCE)
        return false;
    uint16_t ring[MAX_VALENCE + 1], shared = 0, beside = 0;
    memset(ring, 0xff, sizeof ring);
    for (unsigned i = 0; i < own->count; i++) {
        ring[i] = patch->vertices[next_corner(own->at[i])];
        beside += ring[i] == target;
    }
    for (unsigned i = 0; i < targets->count; i++) {
        uint16_t neighbour = patch->vertices[next_corner(targets->at[i])];
        for (unsigned j = 0; j < G_N_ELEMENTS(ring); j++)
            shared += ring[j] == neighbour;
    }
    return beside == 1 && shared == 2;
}

/* Its neighbours wait for the next pass, which lets the triangles grow evenly. */
static void collapse(struct patch *patch, unsigned vertex, unsigned target, const float *wear, unsigned pass)
{
    const struct corners *own = &patch->corners[vertex];
    unsigned moved[MAX_VALENCE], moved_count = 0;
    for (unsigned i = 0; i < own->count; i++) {
        unsigned corner = own->at[i], next = next_corner(corner), previous = previous_corner(corner);
        patch->due[patch->vertices[next]] = (uint8_t)(pass + 1);
        if (patch->vertices[next] == target || patch->vertices[previous] == target) {
            remove_corner(&patch->corners[patch->vertices[next]], next);
            remove_corner(&patch->corners[patch->vertices[previous]], previous);
            patch->vertices[corner & ~3u] = GONE;
        } else {
            patch->vertices[corner] = (uint16_t)target;
            patch->wear[corner / 4] = wear[i];
            moved[moved_count++] = corner;
        }
    }
    for (unsigned i = 0; i < moved_count; i++)
        add_corner(&patch->corners[target], moved[i]);
    patch->corners[vertex].count = 0;
}

static void try_to_remove(struct patch *patch, unsigned vertex, unsigned pass)
{
    const struct corners *corners = &patch->corners[vertex];
    if (patch->openness[vertex] != 0 || corners->count < 3 || is_crowded(corners))
        return;
    struct star star;
    star.center = &patch->points[vertex];
    star.count = corners->count;
    for (unsigned i = 0; i < star.count; i++) {
        unsigned corner = corners->at[i];
        star.triangles[i] = (struct star_triangle){&patch->points[patch->vertices[next_corner(corner)]],
                                                   &patch->points[patch->vertices[previous_corner(corner)]],
                                                   patch->wear[corner / 4]};
    }
    float wear[MAX_VALENCE];
    const struct shaded_point *target = star_find_collapse(&star, &patch->shading, wear);
    if (target && keeps_topology(patch, vertex, (unsigned)(target - patch->points)))
        collapse(patch, vertex, (unsigned)(target - patch->points), wear, pass);
}

uint32_t patch_decimate(struct patch *patch, struct worn_triangle *triangles, uint32_t count)
{
    read_triangles(patch, triangles, count);
    read_points(patch);
    for (unsigned pass = 0; pass < PASSES; pass++)
        for (unsigned vertex = 0; vertex < patch->vertex_count; vertex++)
            if (patch->due[vertex] == pass)
                try_to_remove(patch, vertex, pass);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint16_t *vertices = &patch->vertices[4 * i];
        if (vertices[0] != GONE)
            triangles[kept++] = (struct worn_triangle){
                {patch->originals[vertices[0]], patch->originals[vertices[1]], patch->originals[vertices[2]]},
                patch->wear[i]};
    }
    return kept;
}
