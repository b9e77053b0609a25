/* Imports a glTF scene that comes again and again with only its nodes' transforms changed. Each time an
 * importer reads those, and only a scene that is new in any other way is imported whole. */
#pragma once

#include "base/gltf_poses.h"
#include "pool/importing.h"

/* Start from {0}. posed_import_clear must follow, also after a failure. */
struct posed_import {
    struct blob *answer;
    const struct gltf_poses *poses; /* in `answer` */
    uint8_t file_digest[SHA256_DIGEST_SIZE];
    uint8_t scene_digest[SHA256_DIGEST_SIZE]; /* of all but the transforms */
};

bool posed_import_read(struct posed_import *posed, struct process *importer, const struct slice *file,
                       struct error *err);
void posed_import_clear(struct posed_import *posed);

/* Returns the file's model, whose nodes may have the transforms of an earlier file. */
struct model *posed_import_model(const struct posed_import *posed, struct process *importer,
                                 const struct slice *file, enum import_kind kind, struct error *err);
