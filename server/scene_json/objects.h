/* The `objects` of a frame's result. */
#pragma once

#include "pool/rendering.h"
#include "rpc/params/params.h"

extern const struct field OBJECT_RESULT_FIELDS[];

cJSON *objects_to_json(const struct picture *picture);
