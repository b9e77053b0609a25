/* What frames, streams and thumbnails have in common. */
#pragma once

#include "commands/method.h"
#include "commands/reply.h"
#include "pool/rendering.h"

extern const struct field PICTURE_FIELDS[], VIEW_FIELDS[], PASS_FIELDS[], PICTURE_RESULT_FIELDS[],
    PASS_RESULT_FIELDS[];

/* frame_options_clear must follow, also after a failure. */
bool frame_options_from(struct frame_options *options, const cJSON *params, struct error *err);
void frame_options_clear(struct frame_options *options);

void write_picture(cJSON *object, const struct picture *picture, struct reply *reply, bool binary);
