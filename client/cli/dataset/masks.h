/* Turns a label picture into COCO's masks. */
#pragma once

#include "client/cli/status.h"

/* Returns a table from each label in the picture but 0 to the `counts` of its compressed run-length code. */
GHashTable *masks_encode(GBytes *label_png, GError **error);
