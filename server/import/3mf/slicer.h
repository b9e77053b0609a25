#pragma once

#include "import/3mf/document.h"

/* PrusaSlicer and its kin keep modifiers and support blockers among an object's own triangles, and say which
 * those are in a file of their own. This takes them out. */
bool slicer_drop_aids(struct package *package, const struct document *root, struct error *err);
