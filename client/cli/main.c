/* diorama: the command-line client. docs/cli.md is its manual. */
#include <fcntl.h>
#include <unistd.h>

#include "commands.h"
#include "interrupt.h"
#include "print.h"
#include "protocol/limits.h"

#define DEFAULT_SCENE "default"

static struct session choose_session(const struct arguments *arguments)
{
    const char *variable = g_getenv("DIORAMA_SERVER");
    struct session session = {.address = option_value(arguments, OPTION_SERVER),
                              .scene = option_value(arguments, OPTION_SCENE)};
    if (!session.address && variable && *variable)
        session.address = variable;

    const struct command *command = command_find(arguments->words[0]);
    if (!session.scene && command && !command->standalone)
        session.scene = DEFAULT_SCENE;
    if (!session.address && session.scene)
        session.address = DEFAULT_ADDRESS;
    return session;
}

static bool run(char *const *words, GError **error)
{
    struct arguments arguments;
    bool done = arguments_parse(&arguments, words, error);
    if (done) {
        struct session session = choose_session(&arguments);
        done = command_run(&session, &arguments, error);
        session_end(&session);
    }
    arguments_clear(&arguments);
    if (done && (fflush(stdout) != 0 || ferror(stdout)))
        return fail(error, STATUS_FAILED, "cannot write to standard output");
    return done;
}

int main(int argc, char **argv)
{
    /* A socket that took the number of a closed standard stream would be sent our output. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    }
    setvbuf(stdout, NULL, _IOLBF, 0); /* the next stage of a pipeline sees each result as it comes */
    interrupt_catch();

    g_autoptr(GError) error = NULL;
    if (run(argv + (argc > 0), &error))
        return STATUS_DONE;
    print_line(stderr, "diorama: %s", error->message);
    return error->code;
}
