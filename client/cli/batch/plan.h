/* Decides which files a batch works on. */
#pragma once

#include "client/cli/session.h"

struct planned_file {
    char *file;
    char *folder; /* the walked folder that it was found in, or --relative-to; NULL if there is neither */
    char *relative_path; /* from `folder`, or else the file's bare name; NULL if it is not to be tried */
    char *output;        /* the command's to set; if it does, this decides the file's shard */
    char *error;         /* why it cannot even be tried, or NULL */
    bool is_optional;    /* a walk found it, and it is no failure if it holds no model that is read */
};

GArray *plan_create(void);

/* Appends one file, or the models beneath one folder. `base` is what their relative paths start from, or
 * NULL. */
bool plan_input(GArray *plan, const char *input, const char *base, GError **error);

/* Returns the paths of the operands, with each list replaced by the names in it, for g_strfreev. */
char **plan_inputs(const struct session *session, const struct arguments *arguments, GError **error);

/* Returns a struct planned_file for each of the inputs, in the order given, with folders walked in order of
 * name. It fails if an input is outside --relative-to. */
GArray *plan_files(const struct session *session, const struct arguments *arguments, char *const *inputs,
                   GError **error);

struct shard {
    guint64 index, count;
};

/* Reads --shard. Without it, there is one shard. */
bool shard_read(struct shard *shard, const struct arguments *arguments, GError **error);
bool shard_has_path(struct shard shard, const char *path);

/* Drops the files that --shard leaves to others. */
bool plan_keep_shard(GArray *plan, const struct arguments *arguments, GError **error);

/* Whether the plan is just the file that was named, and not what a list or a folder happened to hold. */
bool plan_is_single_file(const GArray *plan, const struct session *session,
                         const struct arguments *arguments);
