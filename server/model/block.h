/* A model block holds a whole model as flat, immutable bytes, with offsets in place of pointers. builder.h
 * writes one and model.h checks it. It exists only in memory, so its layout is free to change. */
#pragma once

#include <stddef.h>

#include "base/geometry.h"
#include "model/light.h"
#include "model/material.h"

/* This limits the stored triangles, without instancing. Points and lines also count towards it. */
#define MAX_MODEL_TRIANGLES 100000000u
#define MAX_MODEL_ELEMENTS (3 * (uint64_t)MAX_MODEL_TRIANGLES)
/* This limits the rows of each table, such as nodes or meshes, and the parts that the nodes show. */
#define MAX_MODEL_ITEMS 1000000u
#define MAX_CUSTOM_ATTRIBUTES 8
#define FACE_TAG_COUNT 8
#define MAX_MORPH_TARGETS 1024u
#define MAX_ARTICULATIONS 10000u
#define MAX_MIMIC_DEPTH 100 /* A joint follows at most this many others, each through the one before. */
#define MAX_IMAGE_SIDE 16384u
#define MAX_COORDINATE 1e18 /* The square of a coordinate must fit in a float. */

enum up_axis { UP_Y, UP_Z, UP_X, UP_MINUS_X, UP_MINUS_Y, UP_MINUS_Z, UP_AXIS_COUNT };

/* This says how an up axis was chosen. */
enum up_source {
    UP_FROM_FORMAT,   /* The file states it, or its format has a convention. */
    UP_FROM_DEFAULT,  /* The format has none, so Y is taken. */
    UP_FROM_EXPORTER, /* The program that wrote the file has a convention. */
    UP_FROM_BASE,     /* The model has a flat base. */
    UP_FROM_REQUEST,
    UP_SOURCE_COUNT,
};

struct up_choice {
    uint32_t axis, source;
};

/* These have the same numbers as in glTF. */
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

/* Each attribute is a packed array of floats. */
enum attribute {
    ATTRIBUTE_POSITION, /* Positions are relative to the mesh's origin. */
    ATTRIBUTE_NORMAL,   /* Without normals, triangles are shaded flat, and points and lines are unlit. */
    ATTRIBUTE_TANGENT,  /* W is the bitangent's sign. Without tangents, the shader derives them. */
    ATTRIBUTE_UV0,      /* The top left corner of an image is (0, 0). */
    ATTRIBUTE_UV1,
    ATTRIBUTE_COLOR,  /* This is linear RGBA, and multiplies the material's colour. */
    ATTRIBUTE_JOINTS, /* These are indices into the skin's list of joints. */
    ATTRIBUTE_WEIGHTS,
    ATTRIBUTE_CUSTOM, /* These are for users' shaders, or for further sets of UVs. */
    ATTRIBUTE_COUNT = ATTRIBUTE_CUSTOM + MAX_CUSTOM_ATTRIBUTES,
};

#define MOVING_ATTRIBUTES (ATTRIBUTE_TANGENT + 1) /* Morphs and skins change this many. */
#define SHADED_ATTRIBUTES (ATTRIBUTE_COLOR + 1)   /* The built-in shader reads this many. */

static const uint8_t ATTRIBUTE_WIDTHS[ATTRIBUTE_COUNT] = {3, 3, 4, 2, 2, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4};

/* A variant may need other UVs than a part's own material does, and they are then in a custom attribute. */
static inline enum attribute material_uv_attribute(const struct material *material, uint32_t uv_set)
{
    return material->uv_attributes[uv_set] ? material->uv_attributes[uv_set] : ATTRIBUTE_UV0 + uv_set;
}

struct block_mesh {
    struct vec origin;
    uint32_t vertex_count, index_count;
    uint32_t copied_vertices; /* This many of the vertices were added to split a seam or a crease. */
    /* These are offsets into the block, and are 0 for data that the mesh lacks. The indices are
     * uint32_t[index_count], and each array of morph targets is float[target_count][vertex_count][3]. */
    uint64_t attributes[ATTRIBUTE_COUNT];
    uint64_t indices;
    uint64_t targets[MOVING_ATTRIBUTES];
    uint32_t target_count;
    uint32_t normals_follow_winding;
    uint32_t has_face_tags; /* ATTRIBUTE_UV1 then holds a number that differs between adjacent CAD faces. */
    uint32_t custom_names[MAX_CUSTOM_ATTRIBUTES];
    uint64_t splats; /* If each vertex is a Gaussian splat, this is the offset of the batches of splats.h. */
    uint32_t splat_degree;
};

/* A part is a range of a mesh's indices, or of its vertices if it has no indices. */
struct block_part {
    uint32_t name;
    uint32_t mesh, first, count;
    uint32_t mode, material;
};

struct block_node {
    struct affine transform; /* This leads to the parent's space. */
    uint32_t name;
    uint32_t parent;                     /* This is an earlier node, or NO_INDEX. */
    uint32_t first_part, part_count;     /* Nodes may share parts. */
    uint32_t first_weight, weight_count; /* These weigh the morph targets of its meshes. */
    uint32_t first_joint, joint_count; /* These are its skin. A skinned mesh ignores its node's transform. */
    struct trs rest; /* This is `transform` decomposed. The builder fills it in if it is {0}. */
};

struct block_joint {
    struct affine inverse_bind;
    uint32_t node;
};

enum articulation_type {
    ARTICULATION_REVOLUTE,
    ARTICULATION_CONTINUOUS,
    ARTICULATION_PRISMATIC,
    ARTICULATION_FIXED,
    ARTICULATION_PLANAR,
    ARTICULATION_FLOATING,
    ARTICULATION_TYPE_COUNT,
};

/* This is a joint of a robot. It moves its child link, whose own transform is the joint's origin. */
struct block_articulation {
    uint32_t name, type;
    uint32_t node;             /* This is the child link, which has a parent. */
    uint32_t leader;           /* This is the joint that it mimics, or NO_INDEX. */
    struct vec axis;           /* This is a unit vector in the child link's space. */
    double lower, upper;       /* These are NaN if the joint has no limits. */
    double multiplier, offset; /* These take the leader's value to its own. */
};

enum track_path { PATH_TRANSLATION, PATH_ROTATION, PATH_SCALE, PATH_WEIGHTS, PATH_COUNT };
enum interpolation { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC, INTERPOLATION_COUNT };

/* A cubic track has three values for each key: the tangent in, the value, and the tangent out. */
struct block_track {
    uint32_t node, path, interpolation;
    uint32_t key_count;
    uint64_t times, values; /* These are the offsets of two arrays of floats. */
};

struct block_clip {
    uint32_t name;
    uint32_t first_track, track_count;
    float duration;
};

/* A camera looks along its node's -Z axis. */
struct block_camera {
    uint32_t name, node;
    float fov, height; /* A perspective camera has a height of 0, and an orthographic one a fov of 0. */
    float near, far;   /* A distance of 0 is chosen automatically. */
};

struct block_light {
    struct light light;
    uint32_t node;
};

/* A mapping gives the material that a part has in a variant. Mappings are sorted by part. */
struct block_mapping {
    uint32_t part, variant, material;
};

static inline uint32_t track_width(enum track_path path, const struct block_node *node)
{
    return path == PATH_WEIGHTS ? node->weight_count : path == PATH_ROTATION ? 4 : 3;
}

enum texel_encoding { ENCODING_LINEAR, ENCODING_SRGB, ENCODING_RGB9_E5, ENCODING_COUNT };

/* An environment is a block of images: the panorama, and then the faces of a cube map in OpenGL's order. The
 * cube map's first mip levels hold reflections from smooth to rough, and the next holds the sheen's light. */
#define ENVIRONMENT_IMAGES 7
#define REFLECTION_LEVELS 5

/* An image has four bytes per texel, with straight alpha and the top row first. Every smaller mip level
 * follows it, down to 1x1. */
struct block_image {
    uint32_t width, height;
    uint32_t encoding;
    uint64_t pixels; /* This is an offset into the block. */
};

enum block_table {
    TABLE_NODES,
    TABLE_PARTS,
    TABLE_MESHES,
    TABLE_MATERIALS,
    TABLE_IMAGES,
    TABLE_JOINTS,
    TABLE_WEIGHTS, /* These floats are each node's morph weights at rest. */
    TABLE_TRACKS,
    TABLE_CLIPS,
    TABLE_CAMERAS,
    TABLE_LIGHTS,
    TABLE_VARIANTS, /* Each row is the name of a variant. */
    TABLE_MAPPINGS,
    TABLE_ARTICULATIONS,
    TABLE_NAMES, /* A name is an offset into these NUL-terminated UTF-8 strings. Name 0 is empty. */
    TABLE_COUNT,
};

static const size_t BLOCK_ROW_SIZES[TABLE_COUNT] = {
    [TABLE_NODES] = sizeof(struct block_node),
    [TABLE_PARTS] = sizeof(struct block_part),
    [TABLE_MESHES] = sizeof(struct block_mesh),
    [TABLE_MATERIALS] = sizeof(struct material),
    [TABLE_IMAGES] = sizeof(struct block_image),
    [TABLE_JOINTS] = sizeof(struct block_joint),
    [TABLE_WEIGHTS] = sizeof(float),
    [TABLE_TRACKS] = sizeof(struct block_track),
    [TABLE_CLIPS] = sizeof(struct block_clip),
    [TABLE_CAMERAS] = sizeof(struct block_camera),
    [TABLE_LIGHTS] = sizeof(struct block_light),
    [TABLE_VARIANTS] = sizeof(uint32_t),
    [TABLE_MAPPINGS] = sizeof(struct block_mapping),
    [TABLE_ARTICULATIONS] = sizeof(struct block_articulation),
    [TABLE_NAMES] = 1,
};

/* A thumbnail's importer merges the vertices that its picture could not tell apart. */
struct simplification {
    double cell_size; /* They were at most this far apart on each axis. It is 0 if none was merged. */
    int64_t omitted_triangles, omitted_vertices; /* The report counts these too. */
};

/* This is what a file says about the model as a whole. */
struct model_facts {
    double meters_per_unit;    /* This is 0 if the file does not say. */
    struct up_choice up;       /* Scenes use this. */
    uint32_t exporter_up_axis; /* This is NO_INDEX unless a comment names a program with a convention. */
    /* These are the lengths of the file's own lists, or NO_INDEX for a format that has none. */
    uint32_t material_count, texture_count;
    uint32_t faces_backwards; /* Its front is -Z, where every other model has its back. */
    uint32_t plate_count;     /* Only a slicer project has build plates. */
    struct simplification simplification;
};

struct block_header {
    struct {
        uint64_t offset, count;
    } tables[TABLE_COUNT];
    struct model_facts facts;
};

/* This holds pointers into a block, for reading it. */
struct block {
    const uint8_t *data;
    const struct block_node *nodes;
    const struct block_part *parts;
    const struct block_mesh *meshes;
    const struct material *materials;
    const struct block_image *images;
    const struct block_joint *joints;
    const float *weights;
    const struct block_track *tracks;
    const struct block_clip *clips;
    const struct block_camera *cameras;
    const struct block_light *lights;
    const uint32_t *variants;
    const struct block_mapping *mappings;
    const struct block_articulation *articulations;
    const char *names;
    uint32_t counts[TABLE_COUNT];
    struct model_facts facts;
};

/* This trusts the block's header, so a block from an importer must be validated first. */
struct block block_open(const uint8_t *data);

/* Returns the name of a node, part, clip, variant, articulation or camera. */
const char *block_name(const struct block *block, enum block_table table, uint32_t row);

/* Returns the first row that is called `key`, or else the row whose number `key` spells, or else NO_INDEX. */
uint32_t block_find(const struct block *block, enum block_table table, const char *key);

/* Returns the material that a part has in `variant`, which may be NO_INDEX. */
uint32_t block_part_material(const struct block *block, uint32_t part, uint32_t variant);

/* These return NULL for data that the mesh lacks. */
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

/* Returns the vertex at a corner of one of the part's triangles. `indices` are its mesh's, or NULL. */
static inline uint32_t part_corner(const struct block_part *part, const uint32_t *indices, uint32_t triangle,
                                   uint32_t corner)
{
    uint32_t at = part->mode == MODE_TRIANGLES      ? 3 * triangle + corner
                  : part->mode == MODE_TRIANGLE_FAN ? (corner ? triangle + corner : 0)
                                                    : triangle + (triangle % 2 ? 2 - corner : corner);
    return indices ? indices[part->first + at] : part->first + at;
}

/* This is what one node shows. A mesh's vertices count once for each run of parts that use it. */
struct node_size {
    uint64_t triangles, vertices, copied_vertices;
};

struct node_size block_node_size(const struct block *block, const struct block_node *node);
