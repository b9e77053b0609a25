/* A frame as the control codes that show it from the screen's top left corner. */
#pragma once

#include <chafa.h>

#include "abilities.h"

struct painter {
    ChafaTermInfo *codes;
    ChafaCanvasMode colors; /* of blocks */
    unsigned painted;
};

void painter_init(struct painter *painter);
void painter_clear(struct painter *painter);

/* NULL if `png` cannot be read, or is not of the layout's size. */
GString *painter_paint(struct painter *painter, const struct layout *layout, const void *png, size_t size);
