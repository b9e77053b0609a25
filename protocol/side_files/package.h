/* Finds the package that a robot lies in on disk. client/python/diorama/_side_files.py does the same. */
#pragma once

/* Returns the real path of the package that widens a model's boundary, or NULL. Only the names of files and
 * folders decide, so nothing that a model says can lead outside. The caller frees the result with g_free. */
char *package_folder_of(const char *model_name, const char *real_folder);

/* Returns the folder at or above `real_folder` that would let `name` be found, if that is a "package:" or a
 * "model:" path, or NULL. It is only for advice. The caller frees the result with g_free. */
char *package_folder_for_path(const char *name, const char *real_folder);
