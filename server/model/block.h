/* A model block: a whole model as flat, immutable bytes, with offsets in place of pointers.
 * builder.h writes one and model.h checks it. It lives in memory only, so the layout is free to change. */
#pragma once

#include <stddef.h>

#include "base/geometry.h"
#include "model/material.h"

#define MAX_MODEL_TRIANGLES 100000000u /* stored; points and lines count as one each */
#define MAX_MODEL_ELEMENTS (3 * (uint64_t)MAX_MODEL_TRIANGLES)
#define MAX_MODEL_ITEMS 1000000u /* nodes, parts, meshes, materials or images; and placed parts */
#define MAX_IMAGE_SIDE 16384u
#define MAX_COORDINATE 1e18 /* so that squares fit in a float */

enum up_axis { UP_Y, UP_Z, UP_AXIS_COUNT };

/* In glTF's order. */
enum draw_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
    MODE_COUNT,
};

/* Each is a packed array of floats. */
enum attribute {
    ATTRIBUTE_POSITION, /* relative to the mesh's origin */
    ATTRIBUTE_NORMAL,   /* without it triangles are shaded flat, and points and lines are unlit */
    ATTRIBUTE_TANGENT,  /* with the bitangent's sign; without it the shader derives a frame */
    ATTRIBUTE_UV0,      /* (0, 0) is an image's top left */
    ATTRIBUTE_UV1,
    ATTRIBUTE_COLOR, /* linear RGBA, times the material's colour */
    ATTRIBUTE_COUNT,
};

static const uint8_t ATTRIBUTE_WIDTHS[ATTRIBUTE_COUNT] = {3, 3, 4, 2, 2, 4};

struct block_mesh {
    struct vec origin;
    uint32_t vertex_count, index_count;
    uint64_t attributes[ATTRIBUTE_COUNT]; /* offsets; 0 if absent */
    uint64_t indices;                     /* offset of uint32_t[index_count]; 0 if absent */
};

/* A range of a mesh's indices, or of its vertices if it has none. */
struct block_part {
    uint32_t name;
    uint32_t mesh, first, count;
    uint32_t mode, material;
};

struct block_node {
    struct affine transform; /* to the parent's space */
    uint32_t name;
    uint32_t parent;                 /* an earlier node, or NO_INDEX */
    uint32_t first_part, part_count; /* nodes may share parts */
};

/* RGBA8 with straight alpha, top row first, followed by every smaller mip level down to 1x1. */
struct block_image {
    uint32_t width, height;
    uint32_t srgb;
    uint64_t pixels; /* offset */
};

enum block_table {
    TABLE_NODES,
    TABLE_PARTS,
    TABLE_MESHES,
    TABLE_MATERIALS,
    TABLE_IMAGES,
    TABLE_NAMES, /* UTF-8 strings, each ended by NUL; a name is an index here, and 0 is the empty one */
    TABLE_COUNT,
};

static const size_t BLOCK_ROW_SIZES[TABLE_COUNT] = {
    [TABLE_NODES] = sizeof(struct block_node),   [TABLE_PARTS] = sizeof(struct block_part),
    [TABLE_MESHES] = sizeof(struct block_mesh),  [TABLE_MATERIALS] = sizeof(struct material),
    [TABLE_IMAGES] = sizeof(struct block_image), [TABLE_NAMES] = 1,
};

struct block_header {
    struct {
        uint64_t offset, count;
    } tables[TABLE_COUNT];
    uint64_t up_axis;
};

/* Pointers into a block, for reading. */
struct block {
    const uint8_t *data;
    const struct block_node *nodes;
    const struct block_part *parts;
    const struct block_mesh *meshes;
    const struct material *materials;
    const struct block_image *images;
    const char *names;
    uint32_t counts[TABLE_COUNT];
    enum up_axis up_axis;
};

/* Trusts the header. */
struct block block_view(const uint8_t *data);

/* These give NULL for what the mesh lacks. */
static inline const float *block_attribute(const struct block *block, const struct block_mesh *mesh,
                                           enum attribute attribute)
{
    uint64_t offset = mesh->attributes[attribute];
    return offset ? (const float *)(block->data + offset) : NULL;
}

static inline const uint32_t *block_indices(const struct block *block, const struct block_mesh *mesh)
{
    return mesh->indices ? (const uint32_t *)(block->data + mesh->indices) : NULL;
}

static inline uint32_t mip_side(uint32_t side, uint32_t level)
{
    return side >> level ? side >> level : 1;
}

uint32_t mip_level_count(uint32_t width, uint32_t height);
size_t mip_chain_bytes(uint32_t width, uint32_t height);

static inline bool mode_has_faces(enum draw_mode mode)
{
    return mode >= MODE_TRIANGLES;
}

uint32_t mode_triangle_count(enum draw_mode mode, uint32_t elements);
