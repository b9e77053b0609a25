/* The `time` parameter. */
#pragma once

#include "commands/params.h"
#include "scene/stage.h"

extern const struct field TIME_FIELD[];

struct moment moment_from(const cJSON *params);
