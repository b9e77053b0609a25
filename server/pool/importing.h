/* Turns files into a model by sending them to an importer. It blocks, so it runs on an import thread. */
#pragma once

#include "model/model.h"
#include "pool/process.h"

struct source_file {
    char *name;
    struct slice bytes;
};

/* Returns an empty GArray of struct source_file, which owns its elements. */
GArray *source_files_create(void);

struct import_job {
    GArray *files;     /* This holds struct source_file, and the main file is first. */
    GPtrArray *absent; /* These are the names of side files that the client cannot supply. */
    struct import_options options;
    bool share;             /* A model in memory that came from the same bytes may be reused. */
    const char *member;     /* This names the model to read if the main file is an archive. It may be NULL. */
    const GPtrArray *notes; /* These come from side_files_notes, and join the warnings. It may be NULL. */
};

struct import_limits importing_limits(void);

/* Sets *missing, which the caller owns, to the side files that the model names and the job lacks. */
struct model *import_model(struct process *importer, const struct import_job *job, GPtrArray **missing,
                           struct error *err);

/* Returns a model whose block has no geometry, but at least one image and one material. */
struct model *import_image(struct process *importer, const struct slice *file, enum import_kind kind,
                           struct error *err);

/* Returns a struct gltf_poses, which has not been checked. */
struct blob *import_gltf_poses(struct process *importer, const struct slice *file, struct error *err);

/* Returns what a gzip file unpacks to. */
struct blob *import_gzip(struct process *importer, struct blob *packed, struct error *err);
