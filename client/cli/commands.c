#include "commands.h"

#include "print.h"

const struct command *const COMMANDS[] = {
    &THUMB_COMMAND,  &INSPECT_COMMAND, &VIEW_COMMAND, &DIFF_COMMAND,  &RUN_COMMAND,      &ADD_COMMAND,
    &REMOVE_COMMAND, &CLEAR_COMMAND,   &LIST_COMMAND, &SCENE_COMMAND, &SCENES_COMMAND,   &CAMERA_COMMAND,
    &RENDER_COMMAND, &WATCH_COMMAND,   &CALL_COMMAND, &HELP_COMMAND,  &COMPLETE_COMMAND, NULL,
};

const struct command *command_find(const char *name)
{
    for (const struct command *const *command = COMMANDS; name && *command; command++) {
        if (g_str_equal((*command)->name, name))
            return *command;
    }
    return NULL;
}

uint64_t command_options(const struct command *command)
{
    return command->options | TAKES(SERVER) | TAKES(WAIT) |
           (command->standalone || command->sceneless ? 0 : TAKES(SCENE));
}

bool command_misused(const struct command *command, GError **error)
{
    return fail_usage(error, "usage: diorama %s; see 'diorama help %s'", command->usage, command->name);
}

static bool check_arguments(const struct command *command, const struct arguments *arguments, GError **error)
{
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (option_given(arguments, i) && !((command->options | GLOBAL_OPTIONS) >> i & 1))
            return fail_usage(error, "%s takes no --%s; see 'diorama help %s'", command->name,
                              OPTIONS[i].name, command->name);
    }
    unsigned operands = arguments->count - 1;
    return (operands >= command->min_operands && operands <= command->max_operands) ||
           command_misused(command, error);
}

bool command_run(struct session *session, const struct arguments *arguments, GError **error)
{
    if (option_given(arguments, OPTION_VERSION)) {
        print_line(stdout, "diorama %s", DIORAMA_VERSION);
        return true;
    }
    bool wants_help = option_given(arguments, OPTION_HELP);
    if (arguments->count == 0) {
        print_overview(wants_help ? stdout : stderr);
        return wants_help || fail_usage(error, "no command given");
    }
    const struct command *command = command_find(arguments->words[0]);
    if (!command)
        return fail_usage(error, "unknown command '%s'; see 'diorama help'", arguments->words[0]);
    if (wants_help) {
        print_command_help(command);
        return true;
    }
    return check_arguments(command, arguments, error) && session_take_limits(session, arguments, error) &&
           command->run(session, arguments, error);
}
