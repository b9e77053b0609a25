#include "frame_files.h"

#include <string.h>

#include "client/cli/option_values.h"
#include "client/cli/output.h"
#include "client/cli/print.h"
#include "npy_write.h"

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720

static const char *const PASSES[] = {"color", "depth", "normal", "id", "label", "position", NULL};
static const char *const BLOBS[] = {"png", "depth", "normal", "id", "label", "position", NULL};

static bool add_passes_param(const struct arguments *arguments, cJSON *params, GError **error)
{
    if (!option_given(arguments, OPTION_PASSES))
        return true;
    g_auto(GStrv) names = g_strsplit(option_value(arguments, OPTION_PASSES), ",", -1);
    cJSON *passes = cJSON_AddArrayToObject(params, "passes");
    for (char **name = names; *name; name++) {
        if (!g_strv_contains(PASSES, *name))
            return fail_option(arguments, OPTION_PASSES, "any of color,depth,normal,id,label,position",
                               error);
        json_append(passes, cJSON_CreateString(*name));
    }
    return true;
}

/* A single data pass is saved under the output's own name, and a lossy format would change its values. */
static bool check_lossless(const cJSON *params, struct encoding encoding, GError **error)
{
    const cJSON *passes = json_get(params, "passes"), *pass;
    bool has_color = !passes;
    cJSON_ArrayForEach(pass, passes)
        has_color |= g_str_equal(pass->valuestring, "color");
    return has_color || encoding.format == FORMAT_PNG ||
           fail_usage(error,
                      "the depth, normal, id and label passes are always PNG, and position is NumPy's .npy");
}

/* A camera that has only a lens is the scene's own in all else. */
static bool add_lens_params(const struct arguments *arguments, cJSON *params, GError **error)
{
    if (!option_given(arguments, OPTION_APERTURE) && !option_given(arguments, OPTION_FOCUS))
        return true;
    cJSON *camera = cJSON_AddObjectToObject(params, "camera");
    return add_number_param(arguments, OPTION_APERTURE, "aperture", camera, error) &&
           add_number_param(arguments, OPTION_FOCUS, "focus", camera, error);
}

bool frame_describe(const struct arguments *arguments, struct encoding encoding, cJSON *params,
                    GError **error)
{
    if (option_given(arguments, OPTION_OBJECTS))
        cJSON_AddTrueToObject(params, "objects");
    return add_frame_params(arguments, DEFAULT_WIDTH, DEFAULT_HEIGHT, params, error) &&
           add_passes_param(arguments, params, error) && check_lossless(params, encoding, error) &&
           add_number_param(arguments, OPTION_DEPTH_SCALE, "depth_scale", params, error) &&
           add_lens_params(arguments, params, error) && look_add_to_frame(arguments, params, error);
}

bool frame_check_video(const cJSON *params, GError **error)
{
    const cJSON *passes = json_get(params, "passes"), *pass;
    cJSON_ArrayForEach(pass, passes) {
        if (!g_str_equal(pass->valuestring, "color"))
            return fail_usage(error, "a video holds only the color pass, and not %s", pass->valuestring);
    }
    return !json_get(params, "objects") ||
           fail_usage(error, "--objects is for a picture, and not for a video");
}

bool frame_has_several_files(const cJSON *params)
{
    const cJSON *passes = json_get(params, "passes");
    const char *first = cJSON_GetStringValue(cJSON_GetArrayItem(passes, 0));
    return cJSON_GetArraySize(passes) > 1 || g_strcmp0(first, "depth") == 0 || g_strcmp0(first, "id") == 0 ||
           json_get(params, "objects");
}

static unsigned count_passes(const cJSON *result)
{
    unsigned count = 0;
    for (const char *const *blob = BLOBS; *blob; blob++)
        count += json_get(result, *blob) != NULL;
    return count;
}

/* Saves the depth scale and the names of the ids, which are needed to read those two pictures, and the
 * objects. */
static bool save_pass_metadata(const cJSON *result, const char *beside, cJSON *files, GError **error)
{
    g_autoptr(cJSON) metadata = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(metadata, "depth_scale", json_get(result, "depth_scale"));
    cJSON_AddItemReferenceToObject(metadata, "ids", json_get(result, "ids"));
    cJSON_AddItemReferenceToObject(metadata, "objects", json_get(result, "objects"));
    if (!metadata->child)
        return true;
    g_autofree char *path = picture_name_with(beside, "passes", "json");
    g_autofree char *json = format_json(metadata);
    g_autofree char *line = g_strconcat(json, "\n", NULL);
    cJSON_AddStringToObject(files, "passes", path);
    return output_save(line, strlen(line), path, error);
}

static bool save_position(const struct diorama_reply *frame, const cJSON *result, const char *path,
                          GError **error)
{
    size_t size;
    const void *floats = diorama_reply_blob(frame, "position", &size);
    double width = cJSON_GetNumberValue(json_get(result, "width"));
    double height = cJSON_GetNumberValue(json_get(result, "height"));
    if (!floats || (double)size != sizeof(float[3]) * width * height)
        return fail(error, STATUS_FAILED, "cannot write %s: the reply has no positions", path);
    g_autoptr(GBytes) file = npy_of_image(floats, (unsigned)width, (unsigned)height, 3);
    return output_save(g_bytes_get_data(file, NULL), g_bytes_get_size(file), path, error);
}

/* Positions are no picture, so they never take a picture's name. */
static char *file_of_pass(const char *pass, const cJSON *result, const char *path)
{
    bool is_position = g_str_equal(pass, "position");
    if (g_str_equal(pass, "color") || (count_passes(result) == 1 && !(is_position && is_picture_name(path))))
        return g_strdup(path);
    return picture_name_with(path, pass, is_position ? "npy" : "png");
}

/* The colour comes last, so that whoever waits for it finds the rest. */
static bool save_passes(struct encoding encoding, const struct diorama_reply *frame, const cJSON *result,
                        const char *path, cJSON *files, GError **error)
{
    for (size_t i = G_N_ELEMENTS(BLOBS) - 1; i-- > 0;) {
        if (!json_get(result, BLOBS[i]))
            continue;
        g_autofree char *file = file_of_pass(PASSES[i], result, path);
        struct encoding own = i == 0 ? encoding : (struct encoding){FORMAT_PNG};
        bool saved = g_str_equal(PASSES[i], "position")
                         ? save_position(frame, result, file, error)
                         : encoding_save_blob(own, frame, BLOBS[i], file, error);
        if (!saved)
            return false;
        cJSON_AddStringToObject(files, PASSES[i], file);
    }
    return true;
}

static void print_saved(const struct arguments *arguments, cJSON *result, cJSON *files)
{
    const cJSON *file, *last = cJSON_GetArrayItem(files, cJSON_GetArraySize(files) - 1);
    if (!option_given(arguments, OPTION_JSON)) {
        cJSON_ArrayForEach(file, files)
            print_path(file->valuestring);
        return;
    }
    for (const char *const *blob = BLOBS; *blob; blob++)
        cJSON_DeleteItemFromObjectCaseSensitive(result, *blob);
    cJSON_AddStringToObject(result, "output", cJSON_GetStringValue(last));
    cJSON_AddItemReferenceToObject(result, "files", files);
    print_json(result);
}

bool frame_save(const struct arguments *arguments, struct encoding encoding,
                const struct diorama_reply *frame, const char *path, GError **error)
{
    g_autoptr(cJSON) result = cJSON_Parse(frame->json);
    g_autoptr(cJSON) files = cJSON_CreateObject();
    if (count_passes(result) == 0)
        return fail(error, STATUS_FAILED, "cannot write %s: the reply has no picture", path);
    if (!save_pass_metadata(result, path, files, error) ||
        !save_passes(encoding, frame, result, path, files, error))
        return false;
    print_warnings(path, result);
    if (!output_is_streamed(path))
        print_saved(arguments, result, files);
    return true;
}
