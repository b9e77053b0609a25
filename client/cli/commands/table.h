/* The table of commands. To add one, define NAME_COMMAND in a file of this folder and add NAME to the list.
 */
#pragma once

#include "client/cli/command.h"

/* The help lists the commands in this order. */
/* clang-format off */
#define EACH_COMMAND(X) \
    X(THUMB) X(INSPECT) X(DATASET) X(VIEW) X(DIFF) X(RUN) X(ADD) X(TEXT) X(PLACE) X(REMOVE) X(CLEAR) X(LIST) \
    X(SCENE) X(SCENES) X(CAMERA) X(RENDER) X(WATCH) X(CALL) X(HELP) X(COMPLETE)
/* clang-format on */

#define DECLARE_COMMAND(name) extern const struct command name##_COMMAND;
EACH_COMMAND(DECLARE_COMMAND)

extern const struct command *const COMMANDS[]; /* ends in NULL */

/* Returns NULL if `name` is NULL or no command has that name. */
const struct command *command_find(const char *name);

/* Runs what `arguments` ask for: a command, --help or --version. */
bool command_run(struct session *session, const struct arguments *arguments, GError **error);
