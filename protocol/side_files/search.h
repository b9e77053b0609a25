/* Decides which file a model means by a name. docs/side-files.md gives the order, which is the same for files
 * on disk and files that were sent. client/python/diorama/_side_files.py follows it too. */
#pragma once

#include "protocol/side_files/index.h"

/* The importer's warning starts with this, and whoever searched a disk for the file adds to it. */
#define MISSING_FILE_FORMAT "the file '%s' is missing"

struct search_place {
    struct file_index *index;
    const char *start; /* This is the path of the folder that names are relative to, or "" for the root. */
    const char *name;  /* This is the folded name of the root, or NULL if that is unknown. */
};

struct search {
    const struct search_place *places; /* The model's own is first. */
    size_t place_count;
    const char *model; /* This is the name of the model's file, without its folder. */
    GHashTable *claims;
};

struct search_result {
    char *path; /* This is NULL if no file was found. */
    size_t place;
    char *remark; /* This tells the user of a substitution, or of why no file was chosen. It may be NULL. */
    bool is_cut_short; /* A place had more files than are indexed. */
};

/* Returns an empty record of the files that a model has used. No guess takes one of those for another name.
 */
GHashTable *search_claims_create(void);
void search_claim(GHashTable *claims, const char *normalized_path, const char *name);

/* Whether the file at exactly the named path is the answer, if it exists. A caller can then spare the index.
 */
bool search_takes_exact_path(const char *name);

/* `name` is as the model has it, and may be any bytes. The file that is found is claimed. */
struct search_result search_side_file(const struct search *search, const char *name);
void search_result_clear(struct search_result *result);
