#include "option_values.h"

#include <math.h>
#include <string.h>

#include "protocol/directions.h"
#include "protocol/limits.h"

unsigned parse_numbers(const char *text, double *numbers, unsigned capacity)
{
    for (unsigned count = 0; count < capacity; count++) {
        char *end;
        numbers[count] = g_ascii_strtod(text, &end);
        if (end == text || !isfinite(numbers[count]) || (*end && *end != ','))
            return 0;
        if (!*end)
            return count + 1;
        text = end + 1;
    }
    return 0;
}

bool fail_option(const struct arguments *arguments, enum option option, const char *expected, GError **error)
{
    return fail_usage(error, "--%s is '%s', expected %s", OPTIONS[option].name,
                      option_value(arguments, option), expected);
}

bool read_number(const struct arguments *arguments, enum option option, double min, double max,
                 const char *expected, double *number, GError **error)
{
    const char *text = option_value(arguments, option);
    return !text || (parse_numbers(text, number, 1) == 1 && *number >= min && *number <= max) ||
           fail_option(arguments, option, expected, error);
}

bool read_integer(const struct arguments *arguments, enum option option, guint64 min, guint64 max,
                  const char *expected, guint64 *integer, GError **error)
{
    const char *text = option_value(arguments, option);
    return !text || g_ascii_string_to_unsigned(text, 10, min, max, integer, NULL) ||
           fail_option(arguments, option, expected, error);
}

static bool parse_side(const char *text, unsigned *side)
{
    guint64 value = 0;
    bool valid = g_ascii_string_to_unsigned(text, 10, 1, MAX_FRAME_SIDE, &value, NULL);
    *side = (unsigned)value;
    return valid;
}

bool read_size(const struct arguments *arguments, unsigned *width, unsigned *height, GError **error)
{
    const char *text = option_value(arguments, OPTION_SIZE);
    if (!text)
        return true;
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 2);
    return (parse_side(sides[0], width) && parse_side(sides[sides[1] ? 1 : 0], height)) ||
           fail_option(arguments, OPTION_SIZE, "N or WxH, from 1 to " G_STRINGIFY(MAX_FRAME_SIDE), error);
}

bool add_frame_params(const struct arguments *arguments, unsigned width, unsigned height, cJSON *params,
                      GError **error)
{
    if (!read_size(arguments, &width, &height, error))
        return false;
    cJSON_AddNumberToObject(params, "width", width);
    cJSON_AddNumberToObject(params, "height", height);
    cJSON_AddTrueToObject(params, "binary");
    if (option_given(arguments, OPTION_NO_ANTIALIAS))
        cJSON_AddFalseToObject(params, "antialias");
    return true;
}

bool add_view_params(const char *view, cJSON *params, GError **error)
{
    double azimuth, elevation;
    if (!direction_angles(view, &azimuth, &elevation))
        return fail_usage(error, "--view is '%s', expected " DIRECTION_SYNTAX, view);
    cJSON_AddNumberToObject(params, "azimuth", azimuth);
    cJSON_AddNumberToObject(params, "elevation", elevation);
    return true;
}

bool add_up_axis_param(const struct arguments *arguments, cJSON *params, GError **error)
{
    const char *text = option_value(arguments, OPTION_UP);
    if (!text)
        return true;
    g_autofree char *axis = g_ascii_strdown(text, -1);
    const char *name = axis + (*axis == '+');
    if (!g_strv_contains((const char *const[]){"x", "y", "z", "-x", "-y", "-z", NULL}, name))
        return fail_option(arguments, OPTION_UP, "x, y, z, -x, -y or -z", error);
    cJSON_AddStringToObject(params, "up_axis", name);
    return true;
}

bool add_load_params(const struct arguments *arguments, cJSON *params, GError **error)
{
    guint64 plate = 0;
    if (!read_integer(arguments, OPTION_PLATE, 1, G_MAXINT, "a whole number from 1", &plate, error))
        return false;
    add_text_param(arguments, OPTION_MAIN, "main", params);
    if (plate > 0)
        cJSON_AddNumberToObject(params, "plate", (double)plate);
    if (option_given(arguments, OPTION_SWAP_YZ))
        cJSON_AddTrueToObject(params, "swap_yz");
    if (option_given(arguments, OPTION_MEASURE))
        cJSON_AddTrueToObject(params, "measure");
    if (option_given(arguments, OPTION_INVERT_V))
        cJSON_AddTrueToObject(params, "invert_v");
    if (option_given(arguments, OPTION_INVERT_WINDING))
        cJSON_AddTrueToObject(params, "invert_winding");
    return add_number_param(arguments, OPTION_TOLERANCE, "tolerance", params, error) &&
           add_up_axis_param(arguments, params, error);
}

bool add_joints_param(const struct arguments *arguments, cJSON *params, GError **error)
{
    char *const *words = arguments->values[OPTION_JOINT];
    cJSON *joints = words ? cJSON_AddObjectToObject(params, "joints") : NULL;
    for (; words && *words; words++) {
        const char *equals = strrchr(*words, '=');
        double value;
        if (!equals || parse_numbers(equals + 1, &value, 1) != 1)
            return fail(error, STATUS_USAGE, "--joint is '%s', expected NAME=VALUE with a number", *words);
        g_autofree char *name = g_strndup(*words, (size_t)(equals - *words));
        cJSON_DeleteItemFromObjectCaseSensitive(joints, name);
        json_add(joints, name, json_number(value));
    }
    return true;
}

bool add_scale_param(const struct arguments *arguments, cJSON *params, GError **error)
{
    const char *text = option_value(arguments, OPTION_SCALE);
    double factors[3];
    unsigned count = text ? parse_numbers(text, factors, 3) : 0;
    if (count == 1 || count == 3)
        return json_add(params, "scale", count == 1 ? json_number(factors[0]) : json_numbers(factors, 3));
    return !text || fail_option(arguments, OPTION_SCALE, "S or X,Y,Z", error);
}

void add_text_param(const struct arguments *arguments, enum option option, const char *key, cJSON *params)
{
    if (option_given(arguments, option))
        cJSON_AddStringToObject(params, key, option_value(arguments, option));
}

bool add_number_param(const struct arguments *arguments, enum option option, const char *key, cJSON *params,
                      GError **error)
{
    if (!option_given(arguments, option))
        return true;
    double number = 0;
    if (!read_number(arguments, option, -INFINITY, INFINITY, "a number", &number, error))
        return false;
    cJSON_AddNumberToObject(params, key, number);
    return true;
}

static bool is_hex_color(const char *text)
{
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    return (digits == 6 || digits == 8) && !text[1 + digits];
}

cJSON *parse_color(const char *text)
{
    if (is_hex_color(text))
        return cJSON_CreateString(text);
    double channels[4];
    unsigned count = parse_numbers(text, channels, 4);
    bool valid = count >= 3;
    for (unsigned i = 0; i < count; i++)
        valid &= channels[i] >= 0 && channels[i] <= 1;
    return valid ? json_numbers(channels, count) : NULL;
}

bool add_color_param(const struct arguments *arguments, enum option option, cJSON *params, GError **error)
{
    const char *text = option_value(arguments, option);
    return !text || json_add(params, OPTIONS[option].name, parse_color(text)) ||
           fail_option(arguments, option, COLOR_SYNTAX, error);
}

bool check_limit(const char *limit, GError **error)
{
    static const char *const NAMES[] = {"import-timeout",
                                        "render-timeout",
                                        "shader-timeout",
                                        "import-memory",
                                        "render-memory",
                                        "max-memory",
                                        "max-file-size",
                                        "max-unpacked-size",
                                        "max-triangles",
                                        "max-texture-megapixels",
                                        NULL};
    g_auto(GStrv) parts = g_strsplit(limit, "=", 2);
    if (!parts[0] || !parts[1] || !g_strv_contains(NAMES, parts[0])) {
        g_autofree char *names = g_strjoinv(", ", (char **)NAMES);
        return fail_usage(error, "--limit is '%s', expected NAME=VALUE, where NAME is one of %s", limit,
                          names);
    }
    double seconds;
    if (g_str_has_suffix(parts[0], "-timeout"))
        return (parse_numbers(parts[1], &seconds, 1) == 1 && seconds > 0) ||
               fail_usage(error, "--limit is '%s', expected a number of seconds above 0", limit);
    return g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, NULL, NULL) ||
           fail_usage(
               error,
               "--limit is '%s', expected a whole number from 1, in the unit that 'dioramad --help' gives",
               limit);
}
