/* A command is described once, beside its code. Dispatch, checking and help all read that description. */
#pragma once

#include <stdio.h>

#include "session.h"

#define ANY_NUMBER G_MAXUINT

struct command {
    const char *name, *usage;
    const char *summary, *details;       /* one without a summary is not listed */
    uint64_t options;                    /* besides GLOBAL_OPTIONS */
    unsigned min_operands, max_operands; /* the words after the name */
    bool standalone;                     /* starts a private daemon, if it needs one and none is named */
    bool sceneless;                      /* needs a running daemon, and opens no scene on it */
    bool (*run)(struct session *session, const struct arguments *arguments, GError **error);
};

extern const struct command THUMB_COMMAND, INSPECT_COMMAND, VIEW_COMMAND, DIFF_COMMAND, RUN_COMMAND,
    ADD_COMMAND, REMOVE_COMMAND, CLEAR_COMMAND, LIST_COMMAND, SCENE_COMMAND, SCENES_COMMAND, CAMERA_COMMAND,
    RENDER_COMMAND, WATCH_COMMAND, CALL_COMMAND, HELP_COMMAND, COMPLETE_COMMAND;

extern const struct command *const COMMANDS[]; /* ends in NULL */

/* NULL if there is none of that name, or no name. */
const struct command *command_find(const char *name);

/* Those that are worth showing with it. */
uint64_t command_options(const struct command *command);

/* Runs what `arguments` ask for: a command, --help or --version. */
bool command_run(struct session *session, const struct arguments *arguments, GError **error);

/* Reminds the user of the command's form. Returns false. */
bool command_misused(const struct command *command, GError **error);

/* help.c */
void print_overview(FILE *stream);
void print_command_help(const struct command *command);
