#include "rpc/params/hex_color.h"

#include "base/color.h"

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

bool color_from_srgb(float color[4], struct error *err)
{
    for (int i = 0; i < 3; i++) {
        if (isfinite(color[i]) && color[i] > 1.001f) /* with room for the client's rounding */
            return error_set(err, ERROR_INVALID_PARAMS,
                             "colors holds %g, but sRGB goes from 0 to 1; give 0 to 255 as the type u8",
                             color[i]);
        color[i] = srgb_to_linear(color[i]);
    }
    return true;
}
