#include "commands.h"
#include "picture.h"
#include "print.h"
#include "values.h"

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720

static void print_frame(const struct arguments *arguments, const char *path, const char *result_text)
{
    if (!option_given(arguments, OPTION_JSON)) {
        print_line(stdout, "%s", path);
        return;
    }
    g_autoptr(cJSON) result = cJSON_Parse(result_text);
    cJSON_DeleteItemFromObjectCaseSensitive(result, "png");
    cJSON_AddStringToObject(result, "output", path);
    print_json(result);
}

static bool run_render(struct session *session, const struct arguments *arguments, GError **error)
{
    if (!option_given(arguments, OPTION_OUTPUT))
        return command_misused(&RENDER_COMMAND, error);
    g_autofree char *path = session_output_path(session, option_value(arguments, OPTION_OUTPUT));
    g_autoptr(cJSON) params = cJSON_CreateObject();
    if (!picture_check_name(path, error) ||
        !take_frame(arguments, DEFAULT_WIDTH, DEFAULT_HEIGHT, params, error))
        return false;

    g_autofree char *text = format_json(params);
    struct diorama_request request = {.method = "frame.render", .params = text};
    struct diorama_reply reply;
    bool done = session_request(session, &request, &reply, error) && picture_save(&reply, path, error);
    if (done && !picture_is_streamed(path))
        print_frame(arguments, path, reply.json);
    diorama_reply_clear(&reply);
    return done;
}

const struct command RENDER_COMMAND = {
    .name = "render",
    .usage = "render -o OUT.png",
    .summary = "Draw the scene.",
    .details =
        "The picture is 1280x720 by default, and '-o -' sends it to standard output. --json prints what "
        "was drawn and culled.",
    .options = TAKES(OUTPUT) | TAKES(SIZE) | TAKES(NO_ANTIALIAS) | TAKES(JSON),
    .run = run_render,
};
