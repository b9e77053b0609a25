/* What frame.render and thumbnail have in common. */
#pragma once

#include "commands/method.h"
#include "pool/rendering.h"

extern const struct field PICTURE_FIELDS[], PICTURE_RESULT_FIELDS[];

struct frame_options picture_options(const cJSON *params);
void write_picture(struct call *call, const struct picture *picture);
