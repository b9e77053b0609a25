/* The recipe's `environments` and `backgrounds`, of which each frame gets one. */
#pragma once

#include "random.h"
#include "remote.h"

/* Each has an array of names for each item of the recipe's list. A folder is an item with many names. */
struct surroundings {
    GPtrArray *environments, *backgrounds;
};

/* Finds the files, and adds their names and sizes to `fingerprint`. Clear it after a failure too. */
bool surroundings_find(struct surroundings *surroundings, const struct recipe *recipe, GChecksum *fingerprint,
                       GError **error);
void surroundings_clear(struct surroundings *surroundings);

#define KEPT_IMAGES 8

/* The files that a connection's scene holds. A list may have thousands, so only the last few are kept. */
struct loaded_images {
    struct image_slots {
        const char *files[KEPT_IMAGES];
        unsigned next;
    } environments, backgrounds;
};

/* Loads a frame's choices into the remote's scene, puts them in `look`, and names them in `record`. */
bool surroundings_choose(const struct surroundings *surroundings, const struct recipe *recipe,
                         const struct sample *sample, struct remote *remote, struct loaded_images *loaded,
                         cJSON *look, cJSON *record, GError **error);
