/* Converts between linear colours and the sRGB forms "#rrggbb" and "#rrggbbaa". */
#pragma once

#include "protocol/json.h"

bool color_from_hex(const char *text, float color[4]);
cJSON *color_to_json(const float color[4]); /* as hex where that loses nothing, and otherwise as an array */

/* Makes one of the `colors` of a request with `srgb` linear, in place. What is not finite stays so. */
bool color_from_srgb(float color[4], struct error *err);
