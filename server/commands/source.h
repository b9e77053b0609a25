/* The parameters that say where a model comes from, and the import that follows. */
#pragma once

#include "commands/method.h"
#include "scene/asset.h"

extern const struct field SOURCE_FIELDS[];
extern const char *const UP_AXES[];

/* Start from {0}. */
struct loaded {
    struct model *model;
    GArray *files; /* of struct source_file */
    enum up_axis up_axis;
};

/* A step of PHASE_IMPORT. A model that is not `kept` is not shared, which saves hashing its files. */
bool source_load(struct call *call, struct loaded *loaded, uint32_t max_texture_side, bool kept,
                 struct error *err);
void loaded_clear(void *loaded);

/* A step of PHASE_EDIT, for a call whose state is a struct loaded: puts it in the scene and reports on it. */
bool put_loaded_model(struct call *call, struct error *err);
