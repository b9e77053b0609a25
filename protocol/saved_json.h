/* Parses JSON that a person wrote and saved, in UTF-8 or UTF-16. A mistake is reported with its line. */
#pragma once

#include "protocol/json.h"

cJSON *saved_json_parse(const char *text, size_t size, struct error *err);
