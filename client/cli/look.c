#include "look.h"

#include <string.h>

#include "option_values.h"
#include "params.h"

#define MAX_SAMPLES 1024

static bool add_switch(const struct arguments *arguments, enum option on, enum option off, cJSON *look,
                       GError **error)
{
    if (option_given(arguments, on) && option_given(arguments, off))
        return fail_usage(error, "give --%s or --%s, not both", OPTIONS[on].name, OPTIONS[off].name);
    if (option_given(arguments, on) || option_given(arguments, off))
        cJSON_AddBoolToObject(look, OPTIONS[on].name, option_given(arguments, on));
    return true;
}

static bool add_section(const struct arguments *arguments, cJSON *look, GError **error)
{
    const char *text = option_value(arguments, OPTION_SECTION);
    if (!text)
        return true;
    double normal[3] = {0};
    if (g_regex_match_simple("^[+-]?[xyz]\\z", text, G_REGEX_CASELESS, 0))
        normal[g_ascii_tolower(text[strlen(text) - 1]) - 'x'] = *text == '-' ? -1 : 1;
    else if (parse_numbers(text, normal, 3) != 3)
        return fail_option(arguments, OPTION_SECTION, "x, y, z, -x, -y, -z or X,Y,Z", error);
    json_add(cJSON_AddObjectToObject(look, "section"), "normal", json_numbers(normal, 3));
    return true;
}

static cJSON *parse_background(const char *text)
{
    if (g_str_equal(text, "transparent") || g_str_equal(text, "environment"))
        return cJSON_CreateString(text);
    g_auto(GStrv) ends = g_strsplit(text, ":", 2);
    if (!ends[1])
        return parse_color(text);
    g_autoptr(cJSON) gradient = cJSON_CreateObject();
    bool valid =
        json_add(gradient, "top", parse_color(ends[0])) && json_add(gradient, "bottom", parse_color(ends[1]));
    return valid ? g_steal_pointer(&gradient) : NULL;
}

static bool add_background(const struct arguments *arguments, cJSON *look, GError **error)
{
    const char *text = option_value(arguments, OPTION_BACKGROUND);
    const char *image = option_value(arguments, OPTION_BACKGROUND_IMAGE);
    if (text && image)
        return fail_usage(error, "give --background or --background-image, not both");
    if (image)
        cJSON_AddStringToObject(cJSON_AddObjectToObject(look, "background"), "image", image);
    return !text || json_add(look, "background", parse_background(text)) ||
           fail_option(arguments, OPTION_BACKGROUND, COLOR_SYNTAX ", or two colours as TOP:BOTTOM", error);
}

static bool add_samples(const struct arguments *arguments, cJSON *params, GError **error)
{
    guint64 samples = 0;
    if (!read_integer(arguments, OPTION_SAMPLES, 1, MAX_SAMPLES, "1 to " G_STRINGIFY(MAX_SAMPLES), &samples,
                      error))
        return false;
    if (samples)
        cJSON_AddNumberToObject(params, "samples", (double)samples);
    return true;
}

static bool add_detail(const struct arguments *arguments, cJSON *params, GError **error)
{
    const char *text = option_value(arguments, OPTION_DETAIL);
    if (text && !g_str_equal(text, "auto") && !g_str_equal(text, "full"))
        return fail_option(arguments, OPTION_DETAIL, "auto or full", error);
    add_text_param(arguments, OPTION_DETAIL, "detail", params);
    return true;
}

/* --set comes last, so that it can refine what another option has started. */
static bool add_look(const struct arguments *arguments, cJSON *look, GError **error)
{
    if (option_given(arguments, OPTION_WIREFRAME))
        cJSON_AddTrueToObject(look, "wireframe");
    if (option_given(arguments, OPTION_GROUND_SHADOW))
        cJSON_AddTrueToObject(look, "ground_shadow");
    add_text_param(arguments, OPTION_ENVIRONMENT, "environment", look);
    add_text_param(arguments, OPTION_TONE_MAPPING, "tone_mapping", look);
    bool valid =
        add_switch(arguments, OPTION_OCCLUSION, OPTION_NO_OCCLUSION, look, error) &&
        add_switch(arguments, OPTION_OUTLINE, OPTION_NO_OUTLINE, look, error) &&
        add_color_param(arguments, OPTION_CLAY, look, error) && add_section(arguments, look, error) &&
        add_background(arguments, look, error) &&
        add_number_param(arguments, OPTION_ENVIRONMENT_INTENSITY, "environment_intensity", look, error) &&
        add_number_param(arguments, OPTION_ENVIRONMENT_ROTATION, "environment_rotation", look, error) &&
        add_number_param(arguments, OPTION_STUDIO_LIGHT, "studio", look, error) &&
        add_number_param(arguments, OPTION_EXPOSURE, "exposure", look, error);
    for (char **word = arguments->values[OPTION_SET]; valid && word && *word; word++)
        valid = params_add_word(look, *word, error);
    return valid;
}

bool look_add_to_thumbnail(const struct arguments *arguments, cJSON *params, GError **error)
{
    if (option_given(arguments, OPTION_SHADOW)) /* the name that every release of the daemon knows */
        cJSON_AddTrueToObject(params, "shadow");
    return add_samples(arguments, params, error) && add_detail(arguments, params, error) &&
           add_look(arguments, params, error);
}

bool look_add_to_frame(const struct arguments *arguments, cJSON *params, GError **error)
{
    g_autoptr(cJSON) look = cJSON_CreateObject();
    if (!add_samples(arguments, params, error) || !add_detail(arguments, params, error) ||
        !add_look(arguments, look, error))
        return false;
    if (option_given(arguments, OPTION_SHADOW) && !json_get(look, "ground_shadow"))
        cJSON_AddTrueToObject(look, "ground_shadow");
    if (look->child)
        json_add(params, "look", g_steal_pointer(&look));
    return true;
}
