/* Draws the frames of this shard that the folder lacks, several at once, and reports on each model. */
#pragma once

#include "dataset.h"

struct dataset_totals {
    unsigned drawn, skipped; /* frames */
    unsigned failed;         /* models */
};

/* Goes on past a model that fails. Any other failure stops it, and is its error. */
bool dataset_draw(struct dataset *dataset, struct dataset_totals *totals, GError **error);

/* Whether the frame is this shard's. A scene is split by frames, and a folder by models. */
bool dataset_owns(const struct dataset *dataset, const struct planned_file *subject, unsigned index);
