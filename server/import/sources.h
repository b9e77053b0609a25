/* Holds the files that the client sent, and resolves the file names inside a model to them. */
#pragma once

#include "import/parse/bytes.h"
#include "import/parse/warnings.h"

struct source {
    const char *name; /* Messages use this name, and the file's own references are relative to it. */
    struct bytes content;
};

struct sources;

/* Borrows `warnings`. */
struct sources *sources_create(struct warnings *warnings);
void sources_destroy(struct sources *sources);

/* Copies the name and borrows the content. */
void sources_add(struct sources *sources, const char *name, struct bytes content);

/* Adds a member of an archive. `load` gives its content, when a reader first gets or finds the file. */
void sources_add_packed(struct sources *sources, const char *name, struct bytes (*load)(void *context),
                        void *context);

/* Records that the model came in an archive, so that no other file can come and none is unresolved. */
void sources_confine_to_archive(struct sources *sources);

/* Records that a side file will not come. */
void sources_add_absent(struct sources *sources, const char *name);

/* Returns the file that was sent under that name, or NULL. */
const struct source *sources_get(const struct sources *sources, const char *name);

/* Whether the source is a whole file, whose content therefore lasts as long as `sources` does. */
bool sources_hold(const struct sources *sources, const struct source *source);

/* Returns the file that `referrer` means by `name`, which may be any bytes. It follows the order of
 * protocol/side_files/search.h, and adds a warning about a substitution. If there is no such file, it returns
 * NULL, and the first time it also records the name as missing and adds a warning. */
const struct source *sources_find(struct sources *sources, const struct source *referrer, const char *name);

/* Returns the names of the side files that were looked for and not sent. */
const GPtrArray *sources_missing(const struct sources *sources);

/* Returns a name that was looked for and was neither sent nor declared absent, or NULL. */
const char *sources_first_unresolved(const struct sources *sources);

size_t sources_total_size(const struct sources *sources);
