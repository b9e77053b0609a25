#include "style.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/cli/option_values.h"
#include "client/cli/params.h"
#include "client/cli/print.h"
#include "protocol/style_file.h"

static bool add_size(const struct arguments *arguments, cJSON *params, GError **error)
{
    unsigned width = 0, height = 0;
    if (!read_size(arguments, &width, &height, error))
        return false;
    if (width) {
        cJSON_AddNumberToObject(params, "width", width);
        cJSON_AddNumberToObject(params, "height", height);
    }
    return true;
}

static bool add_rotation(const struct arguments *arguments, cJSON *params, GError **error)
{
    const char *text = option_value(arguments, OPTION_ROTATION);
    double angles[3] = {0};
    if (!text)
        return true;
    if (parse_numbers(text, angles, 3) != 3 && parse_numbers(text, angles, 1) != 1)
        return fail_option(arguments, OPTION_ROTATION, "an angle, or three as X,Y,Z", error);
    json_add(cJSON_AddObjectToObject(params, "rotation"), "euler",
             json_numbers(strchr(text, ',') ? angles : (double[]){0, angles[0], 0}, 3));
    return true;
}

static bool add_words(char *const *words, const char *key, cJSON *params, GError **error)
{
    cJSON *object = words ? cJSON_AddObjectToObject(params, key) : NULL;
    for (; words && *words; words++)
        if (!params_add_word(object, *words, error))
            return false;
    return true;
}

static bool add_options(const struct arguments *arguments, cJSON *params, GError **error)
{
    if (option_given(arguments, OPTION_NO_ANTIALIAS))
        cJSON_AddFalseToObject(params, "antialias");
    if (option_given(arguments, OPTION_ORTHO))
        cJSON_AddStringToObject(params, "projection", "orthographic");
    if (option_given(arguments, OPTION_UNLIT))
        cJSON_AddTrueToObject(params, "unlit");
    if (option_given(arguments, OPTION_LIGHTS))
        cJSON_AddTrueToObject(params, "lights");
    add_text_param(arguments, OPTION_CLIP, "clip", params);
    add_text_param(arguments, OPTION_VARIANT, "variant", params);
    return add_size(arguments, params, error) && add_load_params(arguments, params, error) &&
           add_scale_param(arguments, params, error) && add_rotation(arguments, params, error) &&
           add_joints_param(arguments, params, error) &&
           add_number_param(arguments, OPTION_TIME, "time", params, error) &&
           add_number_param(arguments, OPTION_FOV, "fov", params, error) &&
           add_number_param(arguments, OPTION_MARGIN, "margin", params, error) &&
           add_number_param(arguments, OPTION_APERTURE, "aperture", params, error) &&
           add_number_param(arguments, OPTION_FOCUS, "focus", params, error) &&
           add_words(arguments->values[OPTION_MATERIAL], "material", params, error) &&
           look_add_to_thumbnail(arguments, params, error);
}

static void clear_asset(void *data)
{
    struct batch_asset *asset = data;
    g_free(asset->name);
    close(asset->file.fd);
}

static bool open_asset(struct thumb_style *style, cJSON *member, const char *folder, GError **error)
{
    g_autofree char *path = style_path(member, folder);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return fail_usage(error, "%s: %s: cannot open: %s", member->string, path, g_strerror(errno));
    struct stat status;
    bool is_regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    struct batch_asset asset = {g_strdup_printf("style-%u", style->assets->len),
                                {.size = is_regular ? (size_t)status.st_size : 0, .fd = fd}};
    g_array_append_val(style->assets, asset);
    if (!is_regular)
        return fail_usage(error, "%s: %s: not a regular file", member->string, path);
    cJSON_AddStringToObject(style_path_to_blob(member), "asset", asset.name);
    return true;
}

static bool open_assets(struct thumb_style *style, const cJSON *params, const char *folder, GError **error)
{
    struct style_paths paths = style_paths(params);
    for (cJSON **member = paths.members; *member; member++)
        if (!open_asset(style, *member, folder, error))
            return false;
    return true;
}

static bool add_file(struct thumb_style *style, GError **error)
{
    struct error err;
    cJSON *content = json_add(style->params, "style", style_read(style->path, &err));
    g_autofree char *folder = g_path_get_dirname(style->path);
    bool done = content ? open_assets(style, content, folder, error) : fail_usage(error, "%s", err.message);
    if (!done)
        g_prefix_error(error, "%s: ", style->path);
    return done;
}

bool thumb_style_read(struct thumb_style *style, const struct session *session,
                      const struct arguments *arguments, GError **error)
{
    style->params = cJSON_CreateObject();
    style->assets = g_array_new(false, false, sizeof(struct batch_asset));
    g_array_set_clear_func(style->assets, clear_asset);
    g_autofree char *here = session_input_path(session, ".");
    if (!add_options(arguments, style->params, error) || !open_assets(style, style->params, here, error))
        return false;
    const char *given = option_value(arguments, OPTION_STYLE);
    if (given && (is_style_file_name(given) || strchr(given, '/')))
        style->path = session_input_path(session, given);
    else
        add_text_param(arguments, OPTION_STYLE, "style", style->params);
    return !style->path || add_file(style, error);
}

void thumb_style_clear(struct thumb_style *style)
{
    cJSON_Delete(style->params);
    g_free(style->path);
    g_clear_pointer(&style->assets, g_array_unref);
}

static cJSON *resolve(const cJSON *style, struct requester *requester, struct batch_connection *connection,
                      struct diorama_error *err)
{
    g_autoptr(cJSON) look = cJSON_Duplicate(style, true);
    cJSON_DeleteItemFromObjectCaseSensitive(look, "main"); /* It names a file, which no style may. */
    g_autofree char *json = format_json(look), *params = g_strdup_printf("{\"style\":%s}", json);
    struct diorama_request request = {.method = "style.resolve", .params = params};
    struct diorama_reply reply;
    g_autoptr(cJSON) result =
        requester_call(requester, connection, &request, NULL, &reply, err) ? cJSON_Parse(reply.json) : NULL;
    diorama_reply_clear(&reply);
    return cJSON_DetachItemFromObjectCaseSensitive(result, "params");
}

static bool is_mistake(const struct diorama_error *err)
{
    return is_kind(err, ERROR_KINDS[ERROR_INVALID_PARAMS].name) ||
           is_kind(err, ERROR_KINDS[ERROR_BAD_FILE].name) ||
           is_kind(err, ERROR_KINDS[ERROR_UNSUPPORTED].name);
}

/* The user wrote neither the method's name nor the `style` that holds each layer. */
static char *users_part(const struct diorama_error *err)
{
    g_autoptr(GRegex) wrapping = g_regex_new("^style\\.resolve: (style\\.)*", 0, 0, NULL);
    return g_regex_replace_literal(wrapping, err->message, -1, 0, "", 0, NULL);
}

cJSON *thumb_style_resolve(const struct thumb_style *style, struct requester *requester,
                           struct batch_connection *connection, GError **error)
{
    struct diorama_error err = {"internal", "the daemon's answer holds no style"}, file_err = {0};
    cJSON *resolved = resolve(style->params, requester, connection, &err);
    if (resolved)
        return resolved;
    if (is_kind(&err, ERROR_KINDS[ERROR_UNKNOWN_METHOD].name)) /* a daemon from before there were styles */
        return cJSON_Duplicate(style->params, true);
    /* The mistake is the file's if the file has it without the options too. */
    if (style->path && is_mistake(&err))
        cJSON_Delete(resolve(json_get(style->params, "style"), requester, connection, &file_err));
    g_autofree char *message = users_part(&err), *file_message = users_part(&file_err);
    fail(error, is_mistake(&err) ? STATUS_USAGE : status_of(&err), "%s", message);
    if (g_str_equal(message, file_message))
        g_prefix_error(error, "%s: ", style->path);
    return NULL;
}
