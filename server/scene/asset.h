/* A model under its name in a scene. */
#pragma once

#include "model/model.h"
#include "scene/item.h"

struct source_file {
    char *name;
    struct slice bytes;
};

/* An empty GArray of struct source_file that owns its rows. */
GArray *source_files_create(void);

struct model_asset {
    struct item item;
    struct model *model;
    enum up_axis up_axis;
    GArray *sources; /* the files that it was read from, the main one first; NULL if it had none */
};

/* Refs `model` and `sources`. */
struct model_asset *model_asset_create(const char *name, struct model *model, enum up_axis up_axis,
                                       GArray *sources);

/* From the file's axes to the scene's. */
struct affine model_asset_upright(const struct model_asset *asset);
