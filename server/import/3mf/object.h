#pragma once

#include "import/3mf/paint.h"

/* Adds the parts of an object's mesh. Triangles that have no property take `inherited`. */
bool object_build(struct import *import, struct package *package, const struct document *document,
                  const struct resource *object, const struct paint *inherited, struct error *err);
