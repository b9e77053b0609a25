/* A data set: its recipe, what it draws, and the folder that it fills. */
#pragma once

#include "staging.h"
#include "surroundings.h"

struct dataset {
    const struct command *run; /* the caller's to set: the command that runs a scene's script */
    struct recipe recipe;
    char *folder;
    struct shard shard;
    /* Its plan has every shard's models, or the one scene. The `output` of each is its name, which is its
     * subfolder, and "" for the scene. */
    struct batch batch;
    bool is_scene;
    struct stage scene;
    struct surroundings surroundings;
    char *fingerprint; /* of all that decides the frames, apart from the files of `models` */
};

/* Reads and checks all that the recipe names, and connects. It writes nothing. Clear `dataset` after
 * a failure too. */
bool dataset_prepare(struct dataset *dataset, struct session *session, const struct arguments *arguments,
                     GError **error);
void dataset_clear(struct dataset *dataset);

static inline const struct planned_file *dataset_subject(const struct dataset *dataset, unsigned index)
{
    return &g_array_index(dataset->batch.plan, struct planned_file, index);
}

/* Returns what marks the frames of a model, or of the scene, as up to date, for g_free. */
char *dataset_fingerprint(const struct dataset *dataset, const struct planned_file *subject);
