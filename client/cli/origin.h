/* Where commands come from, and so the folders that their paths start from. */
#pragma once

#include "arguments.h"

/* Each `run` changes it for the length of its script. */
struct origin {
    const char *input_folder, *output_folder; /* NULL: the current folder */
    unsigned script_depth;
};

/* Paths as the user meant them, for g_free. */
char *origin_input_path(const struct origin *origin, const char *path);
char *origin_output_path(const struct origin *origin, const char *path);

/* The --assets folders, checked, for g_strfreev. */
char **origin_asset_folders(const struct origin *origin, const struct arguments *arguments, GError **error);
