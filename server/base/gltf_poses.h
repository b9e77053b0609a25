/* An importer's answer to IMPORT_GLTF_POSES: all that differs between two moments of one glTF scene. */
#pragma once

#include <nettle/sha2.h>

#include "base/geometry.h"

/* For IMPORT_GLTF_POSABLE and IMPORT_GLTF_LABELS, the block's nodes are named so, after their indices. */
#define POSABLE_NODE_NAME "node %u"
#define POSABLE_NAME_BYTES 16

struct gltf_poses {
    uint64_t start, end;                     /* of the list of nodes in the file */
    uint8_t tree_digest[SHA256_DIGEST_SIZE]; /* of that list without its transforms */
    uint32_t camera_node;                    /* the one that holds the first camera */
    uint32_t node_count;
    struct affine transforms[]; /* each to its parent's space */
};
