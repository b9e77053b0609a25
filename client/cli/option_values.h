/* Checks the values of options, and turns them into request parameters. Checking them here makes a typing
 * mistake one usage error, and not a failure for each of a thousand files. */
#pragma once

#include "arguments.h"
#include "protocol/json.h"

/* Reads finite numbers with commas between them, and returns how many. Returns 0 if `text` is anything else.
 */
unsigned parse_numbers(const char *text, double *numbers, unsigned capacity);

#define COLOR_SYNTAX "'#rrggbb', '#rrggbbaa', or R,G,B from 0 to 1"
cJSON *parse_color(const char *text); /* NULL if it is not in that syntax */

/* Sets a usage error that says what the option's value should have been, and returns false. */
bool fail_option(const struct arguments *arguments, enum option option, const char *expected, GError **error);

/* The read_ functions leave their results alone if the option was not given. `expected` describes the range.
 */
bool read_number(const struct arguments *arguments, enum option option, double min, double max,
                 const char *expected, double *number, GError **error);
bool read_integer(const struct arguments *arguments, enum option option, guint64 min, guint64 max,
                  const char *expected, guint64 *integer, GError **error);
bool read_size(const struct arguments *arguments, unsigned *width, unsigned *height, GError **error);

/* Adds --size, --no-antialias and `binary` to `params`. `width` and `height` are the default size. */
bool add_frame_params(const struct arguments *arguments, unsigned width, unsigned height, cJSON *params,
                      GError **error);

/* Adds the value of one --view as `azimuth` and `elevation`. */
bool add_view_params(const char *view, cJSON *params, GError **error);

/* The following functions add a parameter only if its option was given. */
bool add_up_axis_param(const struct arguments *arguments, cJSON *params, GError **error);

/* Adds --up, --swap-yz, --invert-v and --invert-winding. */
bool add_load_params(const struct arguments *arguments, cJSON *params, GError **error);

bool add_joints_param(const struct arguments *arguments, cJSON *params, GError **error);
bool add_scale_param(const struct arguments *arguments, cJSON *params, GError **error);
void add_text_param(const struct arguments *arguments, enum option option, const char *key, cJSON *params);

/* Adds a number as the parameter `key`. The daemon checks its range. */
bool add_number_param(const struct arguments *arguments, enum option option, const char *key, cJSON *params,
                      GError **error);

/* Adds a colour as the parameter that has the option's name. */
bool add_color_param(const struct arguments *arguments, enum option option, cJSON *params, GError **error);

/* Checks the name and form of one --limit, since a private daemon could refuse it only by exiting. */
bool check_limit(const char *limit, GError **error);
