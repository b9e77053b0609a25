/* Reads the numbers and names in a URDF's attributes. An attribute that is absent or empty leaves its default
 * in place, and a NULL element has no attributes. */
#pragma once

#include "base/geometry.h"
#include "import/formats/dae/dom.h"
#include "protocol/error.h"

#define MAX_URDF_NUMBERS 4

/* Reads up to MAX_URDF_NUMBERS finite numbers, and returns how many there are, or -1 if there is more. */
int urdf_parse_numbers(const char *text, double values[MAX_URDF_NUMBERS]);

/* The attribute must have exactly `count` numbers. It is required if the first default is NaN. */
bool urdf_numbers(struct element *element, const char *attribute, double *values, int count,
                  struct error *err);

/* Reads the <origin> of a joint or a visual. */
bool urdf_origin(struct element *owner, struct affine *origin, struct error *err);

/* Enters the element in `table` under its name, which must be new there. */
bool urdf_add_named(GHashTable *table, struct element *element, void *value, struct error *err);
