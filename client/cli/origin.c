#include "origin.h"

#include "output.h"

static char *path_from(const char *folder, const char *path)
{
    if (!folder || g_str_equal(folder, ".") || g_path_is_absolute(path) || g_str_equal(path, STANDARD_STREAM))
        return g_strdup(path);
    return g_build_filename(folder, path, NULL);
}

char *origin_input_path(const struct origin *origin, const char *path)
{
    return path_from(origin->input_folder, path);
}

char *origin_output_path(const struct origin *origin, const char *path)
{
    return path_from(origin->output_folder, path);
}

char **origin_asset_folders(const struct origin *origin, const struct arguments *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (char **given = arguments->values[OPTION_ASSETS]; given && *given; given++) {
        g_autofree char *folder = origin_input_path(origin, *given);
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            fail_usage(error, "--assets is '%s', which is not a folder", folder);
            return NULL;
        }
        g_strv_builder_add(folders, folder);
    }
    return g_strv_builder_end(folders);
}
