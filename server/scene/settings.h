/* What holds for a scene as a whole. */
#pragma once

#include "scene/draw_list.h"
#include "scene/item.h"

struct settings {
    struct item item;
    float background[4]; /* linear */
    enum tone_mapping tone_mapping;
    double exposure;
    double studio; /* the default light's strength; negative to have it only where the scene has no lights */
};

static const struct settings DEFAULT_SETTINGS = {.tone_mapping = TONE_NEUTRAL, .exposure = 1, .studio = -1};

static inline struct settings *settings_copy(const struct settings *settings)
{
    return item_create(settings, sizeof *settings, ITEM_SETTINGS, SOLE_ITEM, NULL);
}
