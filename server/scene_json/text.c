#include "scene_json/text.h"

#define MAX_TEXT_BYTES 4096

const struct field TEXT_FIELDS[] = {
    {PARAM(text_params, text),
     "Text to show, instead of a shape. It may have several lines. It stands upright and faces +Z, or -Y in "
     "a Z-up scene. Its default material is black and unlit. A character that the font lacks is a warning.",
     .length = MAX_TEXT_BYTES},
    {PARAM(text_params, align), "The point of each line of `text` that is at x = 0.",
     .fallback = "\"center\"", .choices = CHOICES("left", "center", "right")},
    {PARAM(text_params, anchor),
     "The level of `text` that is at y = 0. The baseline is that of the first line.",
     .fallback = "\"middle\"", .choices = CHOICES("top", "middle", "baseline", "bottom")},
    {PARAM(text_params, line_height),
     "The distance between the baselines of `text`, as a multiple of `size`.", .fallback = "1.2",
     .least = 0.1, .most = 10},
    {PARAM(text_params, font),
     "A TrueType, OpenType or WOFF file for `text`. Without it, the font is DejaVu Sans."},
    {0},
};

struct model *text_import(struct process *importer, const struct text_params *params, struct vec size,
                          struct error *err)
{
    if (!(size.x > 0 && size.y > 0)) {
        error_format(err, ERROR_INVALID_PARAMS, "size must be above 0");
        return NULL;
    }
    struct blob *text = blob_from_bytes(params->text.value, strlen(params->text.value), err);
    if (!text)
        return NULL;
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct source_file));
    g_autoptr(GPtrArray) absent = g_ptr_array_new(), missing = NULL;
    g_array_append_vals(files, &(struct source_file){"text", {text, 0, text->size}}, 1);
    if (params->font.given)
        g_array_append_vals(files, &(struct source_file){FONT_FILE_NAME, *params->font.value}, 1);
    struct text_options options = {
        params->align.value, params->anchor.value, {(float)size.x, (float)size.y}, params->line_height.value};
    struct import_job job = {files, absent, {IMPORT_TEXT, .text = options}, .share = true};
    struct model *model = import_model(importer, &job, &missing, err);
    blob_unref(text);
    return model;
}
