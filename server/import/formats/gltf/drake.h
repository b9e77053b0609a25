/* What is particular to the glTF scenes that Drake sends, one for each image. */
#pragma once

#include "import/import.h"
#include "protocol/json.h"

/* Reads only the nodes' transforms, and returns them as a struct gltf_poses. */
struct blob *gltf_read_poses(struct bytes content, struct error *err);

/* An opaque, unlit material that is drawn in the bytes which are 255 times its base colour's factors. */
struct material gltf_label_material(const cJSON *json);
