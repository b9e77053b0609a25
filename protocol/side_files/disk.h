/* Finds and opens a model's side files on disk, and never one outside the folders that it is given. */
#pragma once

#include <glib.h>

/* Keeps the index of each folder for a batch of models. Any thread may use it. */
struct folder_cache;
struct folder_cache *folder_cache_create(void);
void folder_cache_destroy(struct folder_cache *cache); /* This accepts NULL. */

/* Holds the search for one model's side files. */
struct side_files;

/* The boundary is the outermost folder that holds the model, among its own, a robot's package,
 * `walked_folder` and the NULL-terminated `asset_folders`. Those that do not hold it are searched afterwards.
 * `option` is what the user calls the asset folders. The cache and both kinds of folder may be NULL, and all
 * are borrowed. */
struct side_files *side_files_create(const char *model_path, const char *walked_folder,
                                     const char *const *asset_folders, const char *option,
                                     struct folder_cache *cache);

/* The boundary is the daemon's asset root, which `model_path` is relative to. */
struct side_files *side_files_beneath(int asset_root, const char *model_path);

void side_files_destroy(struct side_files *files);

/* Keeps the file at that path from being guessed for another name. Call it for all the names of one reply
 * before opening any. */
void side_files_expect(struct side_files *files, const char *name);

/* Opens the regular file for a name that an importer has reported as missing, or returns -1. */
int side_files_open(struct side_files *files, const char *name);

/* Returns the notes for the model's report: each substitution, and where each missing file was looked for. */
const GPtrArray *side_files_notes(const struct side_files *files);

/* Puts each note in the place of the importer's warning that it extends, or else after the warnings. */
void side_notes_merge(const GPtrArray *notes, GPtrArray *warnings);

/* Takes the message of an import that failed for want of a file, and returns the rest of the note about that
 * file, or "". */
const char *side_files_explain(const struct side_files *files, const char *message);
