#include "protocol/side_files/package.h"

#include <glib.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "protocol/side_files/names.h"

#define MAX_PACKAGE_DEPTH 3 /* A robot may lie this many folders beneath its package. */

static const char *const ROBOT_FOLDERS[] = {"urdf", "urdfs", "robots", NULL};

static bool holds(const char *folder, const char *name, GFileTest kind)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, kind);
}

/* The root, the home folder and a shared folder such as /tmp hold much more than a package. */
static bool is_too_general(const char *folder)
{
    g_autofree char *home = realpath(g_get_home_dir(), NULL);
    struct stat status;
    return g_str_equal(folder, "/") || g_strcmp0(folder, home) == 0 || stat(folder, &status) != 0 ||
           (status.st_mode & S_ISVTX);
}

static void climb(char **folder)
{
    char *parent = g_path_get_dirname(*folder);
    g_free(*folder);
    *folder = parent;
}

char *package_folder_of(const char *model_name, const char *real_folder)
{
    g_autofree char *folded = g_ascii_strdown(model_name, -1), *folder = g_strdup(real_folder);
    if (!real_folder || !g_str_has_suffix(folded, ".urdf"))
        return NULL;
    bool is_above_robots = false;
    for (int up = 0; up <= MAX_PACKAGE_DEPTH && !is_too_general(folder); up++, climb(&folder)) {
        if (holds(folder, "package.xml", G_FILE_TEST_IS_REGULAR) ||
            holds(folder, "model.config", G_FILE_TEST_IS_REGULAR) ||
            (is_above_robots && holds(folder, "meshes", G_FILE_TEST_IS_DIR)))
            return g_steal_pointer(&folder);
        g_autofree char *name = g_path_get_basename(folder);
        is_above_robots = g_strv_contains(ROBOT_FOLDERS, name);
    }
    return NULL;
}

/* Returns the nearest folder at or above `start` that has the subfolder `path`, or NULL. */
static char *folder_holding(const char *start, const char *path)
{
    g_autofree char *folder = g_strdup(start);
    for (; !holds(folder, path, G_FILE_TEST_IS_DIR); climb(&folder))
        if (g_str_equal(folder, "/"))
            return NULL;
    return g_steal_pointer(&folder);
}

char *package_folder_for_path(const char *name, const char *real_folder, char **files_folder)
{
    g_autofree char *path = path_normalize(name);
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    if (!real_folder || !steps_name_package(steps))
        return NULL;
    g_clear_pointer(&steps[g_strv_length(steps) - 1], g_free);
    g_autofree char *named = g_strjoinv("/", steps + 1), *inner = g_strjoinv("/", steps + 2);
    g_autofree char *above = folder_holding(real_folder, named);
    char *package = above    ? g_build_filename(above, steps[1], NULL)
                    : *inner ? folder_holding(real_folder, inner) /* It has been renamed. */
                             : NULL;
    *files_folder = package ? g_build_filename(package, inner, NULL) : NULL;
    return package;
}
