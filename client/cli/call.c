#include "commands.h"
#include "encoding.h"
#include "output.h"
#include "params.h"
#include "print.h"

static bool run_call(struct session *session, const struct arguments *arguments, GError **error)
{
    const char *output = option_value(arguments, OPTION_OUTPUT);
    g_autofree char *picture = output ? origin_output_path(&session->origin, output) : NULL;
    struct encoding encoding;
    if (!encoding_choose(&encoding, arguments, picture, error))
        return false;
    g_autofree char *result =
        call_with_words(session, arguments->words[1], arguments->words + 2, picture, error);
    if (!result)
        return false;

    bool is_noise = session->origin.script_depth > 0 && g_str_equal(result, "{}");
    if (!is_noise && !(picture && output_is_streamed(picture)))
        print_line(stdout, "%s", result);
    return true;
}

const struct command CALL_COMMAND = {
    .name = "call",
    .usage = "call METHOD [JSON|KEY=VALUE...]",
    .summary = "Call any method, and print its result.",
    .details =
        "A value is JSON where it parses, an array where it is 1,2,3, a file's bytes where it is @PATH, "
        "and otherwise a string. A dotted key nests: material.color='#cc6633'. With -o the reply's "
        "picture is saved. 'diorama help methods' lists the methods.",
    .options = TAKES(OUTPUT),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_call,
};
