/* Finds the package that a robot lies in on disk. client/python/diorama/_side_files.py does the same. */
#pragma once

/* Returns the real path of the package that widens a model's boundary, or NULL. Only the names of files and
 * folders decide, so nothing that a model says can lead outside. The caller frees the result with g_free. */
char *package_folder_of(const char *model_name, const char *real_folder);

/* Returns the package near `real_folder` that a "package:" or "model:" path seems to mean, or NULL, and gives
 * the folder in it that would hold the file. They are only for advice. The caller frees both with g_free. */
char *package_folder_for_path(const char *name, const char *real_folder, char **files_folder);
