/* Reads parameters that schema_check has passed, so nothing here can fail. */
#pragma once

#include "base/geometry.h"
#include "commands/schema.h"

/* NULL if it is absent or null. */
const cJSON *param(const cJSON *params, const char *key);

double param_number(const cJSON *params, const char *key, double otherwise);
bool param_flag(const cJSON *params, const char *key);
int param_choice(const cJSON *params, const char *key, int otherwise);

/* What addresses something inside a model: a name, or a number. For g_free; NULL if it is absent. */
extern const struct field KEY_FORMS[];
char *param_key(const cJSON *params, const char *key);

void value_numbers(const cJSON *vector, double *numbers);
struct vec value_vec(const cJSON *vector);
void value_color(const cJSON *value, float color[4]); /* linear; a choice gives transparent black */
const struct slice *value_blob(const struct blobs *blobs, const cJSON *value);

/* For a `set`: an absent parameter keeps the value and null resets it. True unless it is absent. */
bool update_number(const cJSON *params, const char *key, double *value, double reset);
bool update_vec(const cJSON *params, const char *key, struct vec *value, struct vec reset);
bool update_text(const cJSON *params, const char *key, char **value); /* resets to NULL */
int updated_choice(const cJSON *params, const char *key, int value, int reset);

/* An error if both are given. */
bool params_exclusive(const cJSON *params, const char *one, const char *other, struct error *err);

bool color_from_hex(const char *text, float color[4]);
cJSON *color_to_json(const float color[4]); /* as hex where that loses nothing */
