/* What `thumb`, `inspect` and `dataset` share: the files to work on, and the connection that they start with.
 */
#pragma once

#include "plan.h"
#include "requester.h"

#define BATCH_OPTIONS                                                                                        \
    (TAKES(FROM) | TAKES(RELATIVE_TO) | TAKES(SHARD) | TAKES(ASSETS) | TAKES(JOBS) | TAKES(LIMIT) |          \
     TAKES(JSON))

#define MAX_JOBS 256

struct batch {
    GArray *plan; /* of struct planned_file */
    char **side_file_folders;
    struct folder_cache *folder_cache;
    unsigned jobs;
    bool json;
    bool single_file; /* no progress bar or summary is shown, and the file's error is the command's */
    struct requester requester;
    struct batch_connection connection; /* the calling thread's */
};

/* Whether the command line names any file, folder or list. */
bool batch_has_inputs(const struct arguments *arguments);

/* Reads the options into a zeroed `batch`. Clear it after a failure too. */
bool batch_begin(struct batch *batch, struct session *session, const struct arguments *arguments,
                 GError **error);

/* Keeps this shard's part of the plan, which the command has set, and makes the first connection. */
bool batch_connect(struct batch *batch, const struct arguments *arguments, GError **error);

/* Whether an error of this kind is a file's own. The others are faults of the daemon or of the output. */
bool batch_blames_content(const char *kind);

void batch_clear(struct batch *batch);
