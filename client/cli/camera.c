#include "commands.h"
#include "params.h"
#include "print.h"
#include "values.h"

/* "30 10" or "30,10". */
static bool take_angles(char **words, cJSON *params, GError **error)
{
    g_autofree char *text = g_strjoinv(",", words);
    double angles[2];
    if (parse_numbers(text, angles, 2) != 2) {
        g_autofree char *typed = g_strjoinv(" ", words);
        return fail_usage(error, "the angles are '%s', expected azimuth and elevation in degrees", typed);
    }
    cJSON_AddNumberToObject(params, "azimuth", angles[0]);
    cJSON_AddNumberToObject(params, "elevation", angles[1]);
    return true;
}

static bool orbit(struct session *session, char **words, cJSON **camera, GError **error)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    return take_angles(words, params, error) && session_call(session, "camera.orbit", params, camera, error);
}

static bool fit(struct session *session, const struct arguments *arguments, cJSON **camera, GError **error)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    unsigned width = 1, height = 1;
    if (!read_size(arguments, &width, &height, error))
        return false;
    cJSON_AddNumberToObject(params, "aspect", (double)width / height);
    char **angles = arguments->words + 2;
    return (!*angles || take_angles(angles, params, error)) &&
           session_call(session, "camera.fit", params, camera, error);
}

static bool set(struct session *session, char **words, cJSON **camera, GError **error)
{
    g_autofree char *result = call_with_words(session, "camera.set", words, NULL, error);
    *camera = cJSON_Parse(result);
    return result;
}

static bool act(struct session *session, const struct arguments *arguments, const char *action,
                cJSON **camera, GError **error)
{
    if (g_str_equal(action, "fit"))
        return fit(session, arguments, camera, error);
    if (option_given(arguments, OPTION_SIZE))
        return fail_usage(error, "only 'camera fit' takes --size");
    if (g_str_equal(action, "show") && arguments->count <= 2)
        return session_call(session, "camera.get", NULL, camera, error);
    if (g_str_equal(action, "orbit") && arguments->count > 2)
        return orbit(session, arguments->words + 2, camera, error);
    if (g_str_equal(action, "set") && arguments->count > 2)
        return set(session, arguments->words + 2, camera, error);
    return command_misused(&CAMERA_COMMAND, error);
}

static bool run_camera(struct session *session, const struct arguments *arguments, GError **error)
{
    const char *action = arguments->count > 1 ? arguments->words[1] : "show";
    g_autoptr(cJSON) camera = NULL;
    if (!act(session, arguments, action, &camera, error))
        return false;
    if (option_given(arguments, OPTION_JSON))
        print_json(camera);
    else if (g_str_equal(action, "show"))
        print_fields(camera);
    return true;
}

const struct command CAMERA_COMMAND = {
    .name = "camera",
    .usage = "camera [show | orbit AZ EL | fit [AZ EL] | set KEY=VALUE...]",
    .summary = "Show or move the camera.",
    .details = "Until it is placed, the camera frames the whole scene by itself. 'orbit' turns it about its "
               "target by so many degrees. 'fit' places it to frame the scene as it is now, for a picture of "
               "the shape of --size (square by default), from the given direction: azimuth 0 is the front, "
               "90 the right, and elevation 90 the top. 'set' takes the parameters of camera.set: "
               "eye=0,2,5 target=0,0,0 fov=40.",
    .options = TAKES(SIZE) | TAKES(JSON),
    .max_operands = ANY_NUMBER,
    .run = run_camera,
};
