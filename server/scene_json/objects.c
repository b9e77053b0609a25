#include "scene_json/objects.h"

const struct field OBJECT_RESULT_FIELDS[] = {
    {"label", VALUE_INTEGER, "The label that the object's parts share."},
    {"pixels", VALUE_INTEGER, "The number of pixels in which the `label` pass shows it."},
    {"box", VALUE_ARRAY,
     "The left column, the top row, the width and the height of those pixels. All four are 0 if there are "
     "none.",
     .length = 4},
    {"hidden", VALUE_NUMBER,
     "The share of its silhouette in the frame that other things cover, from 0 to 1. It is 1 minus `pixels` "
     "over the number that it would have if it were drawn alone."},
    {0},
};

/* The list is made as text, since a tree of JSON for 65535 objects would take many times the memory. */
cJSON *objects_to_json(const struct picture *picture)
{
    struct list_range range = picture->header.objects;
    g_autoptr(GString) text = g_string_new("[");
    for (size_t i = 0; i < range.size / sizeof(struct object_count); i++) {
        struct object_count count;
        memcpy(&count, picture->answer->data + range.offset + i * sizeof count, sizeof count);
        /* Splats can show where they alone would be too faint, if other splats lie before them. */
        double whole = MAX(count.alone, count.visible);
        if (count.label == 0 || whole == 0)
            continue;
        char hidden[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(text, "%s{\"label\":%u,\"pixels\":%u,\"box\":[%u,%u,%u,%u],\"hidden\":%s}",
                               text->len > 1 ? "," : "", count.label, count.visible, count.box.x, count.box.y,
                               count.box.width, count.box.height,
                               g_ascii_dtostr(hidden, sizeof hidden, 1 - count.visible / whole));
    }
    return cJSON_CreateRaw(g_string_append_c(text, ']')->str);
}
