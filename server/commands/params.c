#include "commands/params.h"

#include "base/color.h"

const cJSON *param(const cJSON *params, const char *key)
{
    const cJSON *value = json_get(params, key);
    return cJSON_IsNull(value) ? NULL : value;
}

double param_number(const cJSON *params, const char *key, double otherwise)
{
    const cJSON *value = param(params, key);
    return value ? value->valuedouble : otherwise;
}

bool param_flag(const cJSON *params, const char *key)
{
    return cJSON_IsTrue(json_get(params, key));
}

int param_choice(const cJSON *params, const char *key, int otherwise)
{
    const cJSON *value = param(params, key);
    return value ? value->valueint : otherwise;
}

const struct field KEY_FORMS[] = {{.type = VALUE_INTEGER, .most = UINT32_MAX}, {.type = VALUE_NAME}, {0}};

char *param_key(const cJSON *params, const char *key)
{
    const cJSON *value = param(params, key);
    return cJSON_IsNumber(value) ? g_strdup_printf("%u", (unsigned)value->valuedouble)
                                 : g_strdup(cJSON_GetStringValue(value));
}

void value_numbers(const cJSON *vector, double *numbers)
{
    for (const cJSON *number = vector->child; number; number = number->next)
        *numbers++ = number->valuedouble;
}

struct vec value_vec(const cJSON *vector)
{
    struct vec result = {0};
    value_numbers(vector, result.at);
    return result;
}

void value_color(const cJSON *value, float color[4])
{
    double channels[4] = {0, 0, 0, cJSON_IsArray(value)};
    value_numbers(value, channels);
    for (int i = 0; i < 4; i++)
        color[i] = (float)channels[i];
    if (cJSON_IsString(value))
        color_from_hex(value->valuestring, color);
}

const struct slice *value_blob(const struct blobs *blobs, const cJSON *value)
{
    return &g_array_index(blobs->slices, struct slice, value->valueint);
}

bool update_number(const cJSON *params, const char *key, double *value, double reset)
{
    const cJSON *given = json_get(params, key);
    if (given)
        *value = cJSON_IsNull(given) ? reset : given->valuedouble;
    return given;
}

bool update_vec(const cJSON *params, const char *key, struct vec *value, struct vec reset)
{
    const cJSON *given = json_get(params, key);
    if (given)
        *value = cJSON_IsNull(given) ? reset : value_vec(given);
    return given;
}

bool update_text(const cJSON *params, const char *key, char **value)
{
    const cJSON *given = json_get(params, key);
    if (given) {
        g_free(*value);
        *value = g_strdup(cJSON_GetStringValue(given));
    }
    return given;
}

int updated_choice(const cJSON *params, const char *key, int value, int reset)
{
    return json_get(params, key) ? param_choice(params, key, reset) : value;
}

bool params_exclusive(const cJSON *params, const char *one, const char *other, struct error *err)
{
    return !param(params, one) || !param(params, other) ||
           error_set(err, ERROR_INVALID_PARAMS, "give %s or %s, not both", one, other);
}

bool color_from_hex(const char *text, float color[4])
{
    size_t digits = *text == '#' ? strspn(++text, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits])
        return false;
    color[3] = 1;
    for (size_t i = 0; i < digits / 2; i++) {
        float value =
            (float)(16 * g_ascii_xdigit_value(text[2 * i]) + g_ascii_xdigit_value(text[2 * i + 1])) / 255;
        color[i] = i < 3 ? srgb_to_linear(value) : value;
    }
    return true;
}

cJSON *color_to_json(const float color[4])
{
    uint8_t bytes[4];
    char hex[sizeof "#rrggbbaa"];
    color_to_bytes(color, bytes);
    g_snprintf(hex, sizeof hex, "#%02x%02x%02x%02x", bytes[0], bytes[1], bytes[2], bytes[3]);
    if (bytes[3] == 255)
        hex[strlen("#rrggbb")] = '\0';
    float again[4] = {0};
    bool same = color_from_hex(hex, again);
    for (int i = 0; i < 4; i++)
        same &= again[i] == color[i];
    return same ? cJSON_CreateString(hex) : json_floats(color, 4);
}
