/* Draws and saves frames on one connection. */
#pragma once

#include "dataset.h"

struct frame_drawer {
    const struct dataset *dataset;
    struct remote remote;
    const struct planned_file *subject; /* of the frames that are being drawn */
    char *fingerprint;
    struct stage model;
    struct loaded_images images;
    cJSON *warned;       /* the last report or result that has warnings, for the caller to take */
    bool blames_subject; /* the last failure was the daemon's refusal to load or draw it */
};

void frame_drawer_select(struct frame_drawer *drawer, const struct planned_file *subject);
bool frame_draw(struct frame_drawer *drawer, unsigned index, GError **error);
void frame_drawer_clear(struct frame_drawer *drawer);
