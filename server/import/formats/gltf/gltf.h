/* Holds a glTF document while it is read: its JSON, an index of each top-level array, and its buffers. */
#pragma once

#include "import/formats/gltf/uv_slots.h"
#include "import/import.h"
#include "protocol/json.h"

enum gltf_array {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_LIGHTS,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_ARRAY_COUNT,
};

struct gltf_item {
    const cJSON *json;
    enum gltf_array array;
    uint32_t index;
    bool loaded;           /* The fields below have been filled in. */
    struct source source;  /* A buffer, an image or a compressed view has this. A missing one has no data. */
    uint32_t first, count; /* These are the rows of the block that the item became. */
    struct uv_slots uvs;   /* These are the UV sets that a material's textures mean by 0 and 1. */
    uint64_t offset;       /* This is where an accessor's floats are in the block. */
};

struct gltf {
    struct import *import;
    const struct source *file;
    cJSON *root;
    struct bytes binary_chunk;
    struct gltf_item *items[GLTF_ARRAY_COUNT];
    uint32_t counts[GLTF_ARRAY_COUNT];
    GPtrArray *owned;  /* gltf_close frees this memory. */
    uint64_t elements; /* This many vertices and indices have been read so far. */
    uint64_t numbers;  /* This many numbers have been made from accessors so far. */
    struct gltf_item default_material;
};

/* gltf_close must follow, also after a failure. */
bool gltf_open(struct gltf *gltf, struct bytes json, struct error *err);
void gltf_close(struct gltf *gltf);
void *gltf_own(struct gltf *gltf, void *memory);

/* Returns the item that the number `index` names, or NULL with an error if `index` is anything else. */
struct gltf_item *gltf_item(const struct gltf *gltf, enum gltf_array array, const cJSON *index,
                            struct error *err);

/* Puts the item's place, such as "meshes[2]", before the message. It always returns false. */
bool gltf_prefix_error(const struct gltf_item *item, struct error *err);

/* A member that is not a finite number counts as absent. So does an array that holds such a value, or too few
 * values. gltf_size returns 0 for an absent member, and a huge value for one that is not a size. */
double gltf_number(const cJSON *object, const char *key, double fallback);
bool gltf_numbers(const cJSON *object, const char *key, double *values, size_t count);
void gltf_floats(const cJSON *object, const char *key, float *values, size_t count);
uint64_t gltf_size(const cJSON *object, const char *key);
const cJSON *gltf_extension(const cJSON *object, const char *name);

/* Fails if the member is there, and gltf_numbers would take it for absent. */
bool gltf_check_vector(const cJSON *object, const char *key, size_t count, struct error *err);

/* gltf_find_files looks for every side file, so that the missing ones are known before any is decoded.
 * gltf_image returns NULL, with a warning, for an image that cannot be found. */
void gltf_find_files(struct gltf *gltf);
bool gltf_buffer_view(struct gltf *gltf, const cJSON *index, struct bytes *bytes, size_t *stride,
                      struct error *err);
bool gltf_buffer_view_is_in_file(const struct gltf *gltf, const cJSON *index); /* It is not decoded. */
const struct source *gltf_image(struct gltf *gltf, struct gltf_item *image);

/* Returns whether material.c's table of factors covers the extension. */
bool gltf_has_factors_for(const char *extension);

/* Each of these adds its item to the block the first time that it is called for it. A NULL `index` means the
 * default material. So does one that names no material, with a warning. */
const struct gltf_item *gltf_material(struct gltf *gltf, const cJSON *index);
bool gltf_mesh(struct gltf *gltf, struct gltf_item *mesh, struct error *err);

bool gltf_read_transform(const cJSON *json, struct block_node *node, struct error *err);
bool gltf_add_instances(struct gltf *gltf, const cJSON *attributes, const struct block_node *model,
                        struct error *err);
bool gltf_add_scene(struct gltf *gltf, struct error *err);

/* Call these after gltf_add_scene. A node that the scene does not show is not `loaded`. */
bool gltf_add_skins(struct gltf *gltf, struct error *err);
void gltf_add_clips(struct gltf *gltf);
