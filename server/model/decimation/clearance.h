/* Finds the parts of a model that lie close over one another, as a decal does on a wall or a shirt on a body.
 * If either were moved by more than the gap, the lower one would show through. */
#pragma once

#include "model/model.h"

/* Returns the least gap between the part and another that faces the same way, in its mesh's units, or
 * infinity. It is an estimate from samples of the model at rest. The first call for a model of several parts
 * takes a pass over its triangles. Any thread may call this. */
double model_clearance(struct model *model, uint32_t part);
