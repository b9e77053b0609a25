/* A frame's random numbers. Each is a hash of the seed, the model, the frame's index and the name of what it
 * decides, so it depends neither on the order of the work nor on the rest of the recipe. */
#pragma once

#include "recipe.h"

struct sample {
    guint64 seed;
    const char *model; /* its path in the data set, or "" for a scene */
    unsigned index;
    enum { AT_RANDOM, AT_LEAST, AT_MOST } extreme; /* the last two are for measuring how far things move */
};

/* Returns a number from 0 to below 1, or 1 for AT_MOST. `owner` is a node's name or a key of the recipe. */
double sample_unit(const struct sample *sample, const char *owner, const char *name);

double sample_range(const struct sample *sample, const char *owner, const char *name, const cJSON *range);

/* Returns a number below `count`. */
unsigned sample_choice(const struct sample *sample, const char *owner, const char *name, unsigned count);
