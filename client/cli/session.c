#include "session.h"

#include "backoff.h"
#include "model_upload.h"
#include "option_values.h"
#include "output.h"
#include "print.h"
#include "progress.h"
#include "protocol/limits.h"

#define DEFAULT_SCENE "default"
#define MAX_WAIT 86400 /* seconds */
#define QUIET_WAIT 1.0 /* seconds; a shorter wait is not mentioned */

static void print_wait_notice(void *context, double waited, const struct diorama_error *cause)
{
    struct session *session = context;
    if (waited < QUIET_WAIT || atomic_exchange(&session->printed_wait_notice, true))
        return;
    progress_hide();
    print_line(stderr, "diorama: %s; trying for up to %g s (--wait)", cause->message, session->retry.seconds);
}

bool session_begin(struct session *session, const struct arguments *arguments, enum session_default fallback,
                   GError **error)
{
    const char *variable = g_getenv("DIORAMA_SERVER");
    session->address = option_value(arguments, OPTION_SERVER);
    session->scene = option_value(arguments, OPTION_SCENE);
    if (!session->address && variable && *variable)
        session->address = variable;
    if (!session->scene && fallback == SHARED_SCENE)
        session->scene = DEFAULT_SCENE;
    if (!session->address && (session->scene || fallback == SHARED_DAEMON))
        session->address = DEFAULT_ADDRESS;
    session->retry = (struct diorama_patience){DEFAULT_WAIT, print_wait_notice, session};
    session->awaits_daemon = session->address && option_given(arguments, OPTION_WAIT);
    return read_number(arguments, OPTION_WAIT, 0, MAX_WAIT, "seconds from 0 to " G_STRINGIFY(MAX_WAIT),
                       &session->retry.seconds, error);
}

void session_end(struct session *session)
{
    diorama_close(session->connection);
    diorama_daemon_stop(session->daemon);
}

static char *resolve_path(const char *folder, const char *path)
{
    if (!folder || g_str_equal(folder, ".") || g_path_is_absolute(path) || g_str_equal(path, STANDARD_STREAM))
        return g_strdup(path);
    return g_build_filename(folder, path, NULL);
}

char *session_input_path(const struct session *session, const char *path)
{
    return resolve_path(session->script.input_folder, path);
}

char *session_output_path(const struct session *session, const struct arguments *arguments)
{
    const char *path = option_value(arguments, OPTION_OUTPUT);
    return path ? resolve_path(session->script.output_folder, path) : NULL;
}

char **session_side_file_folders(const struct session *session, const struct arguments *arguments,
                                 GError **error)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (char **given = arguments->values[OPTION_ASSETS]; given && *given; given++) {
        g_autofree char *folder = session_input_path(session, *given);
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            fail_usage(error, "--assets is '%s', which is not a folder", folder);
            return NULL;
        }
        g_strv_builder_add(folders, folder);
    }
    return g_strv_builder_end(folders);
}

bool session_take_limits(struct session *session, const struct arguments *arguments, GError **error)
{
    char **limits = arguments->values[OPTION_LIMIT];
    if (!limits)
        return true;
    if (session->address)
        return fail_usage(error,
                          "--limit is for a private daemon; give the flag to the dioramad at %s instead",
                          session->address);
    session->daemon_options.limits = (const char *const *)limits;
    for (; *limits; limits++) {
        if (!check_limit(*limits, error))
            return false;
    }
    return true;
}

bool session_take_allow_shaders(struct session *session, const struct arguments *arguments, GError **error)
{
    if (!option_given(arguments, OPTION_ALLOW_SHADERS))
        return true;
    session->daemon_options.allow_shaders = true;
    return !session->address ||
           fail_usage(error, "--allow-shaders is for a private daemon; give it to the dioramad at %s instead",
                      session->address);
}

struct diorama *session_try_connect(struct session *session, const struct diorama_patience *retry,
                                    struct diorama_error *err)
{
    if (session->address)
        return diorama_connect_with(session->address, &(struct diorama_connect_options){.patience = *retry},
                                    err);
    if (!session->daemon)
        session->daemon = diorama_daemon_start(&session->daemon_options, err);
    struct diorama *connection = session->daemon ? diorama_daemon_connect(session->daemon, err) : NULL;
    if (connection)
        diorama_set_patience(connection, retry);
    return connection;
}

static void set_connect_error(const struct session *session, const struct diorama_error *err, GError **error)
{
    bool is_bad_address = is_kind(err, ERROR_KINDS[ERROR_INVALID_PARAMS].name);
    if (session->address && is_kind(err, DIORAMA_NO_DAEMON))
        fail(error, STATUS_NO_DAEMON,
             "%s. Start one with 'dioramad --listen %s', name another with --server, or wait for it with "
             "--wait",
             err->message, session->address);
    else
        fail(error, is_bad_address ? STATUS_USAGE : status_of(err), "%s", err->message);
}

static bool pause_before_reconnect(const struct session *session, struct backoff *backoff, unsigned failures,
                                   const struct diorama_error *err)
{
    if (session->awaits_daemon && status_of(err) == STATUS_NO_DAEMON)
        return backoff_pause(backoff, &session->retry, err);
    const struct diorama_patience silent = {.seconds = session->retry.seconds};
    return is_kind(err, DIORAMA_DISCONNECTED) && failures <= session->disconnects_allowed &&
           backoff_pause(backoff, &silent, err);
}

struct diorama *session_connect(struct session *session, GError **error)
{
    struct backoff backoff = {0};
    struct diorama_error err;
    unsigned failures = 0;
    do {
        struct diorama *connection = session_try_connect(session, &session->retry, &err);
        if (connection)
            return connection;
    } while (pause_before_reconnect(session, &backoff, ++failures, &err));
    set_connect_error(session, &err, error);
    return NULL;
}

struct diorama *session_connection(struct session *session, GError **error)
{
    if (session->connection)
        return session->connection;
    session->connection = session_connect(session, error);
    if (session->connection && session->scene &&
        !session_call_on(session, "scene.open", session->scene, error))
        g_clear_pointer(&session->connection, diorama_close);
    return session->connection;
}

bool session_request(struct session *session, const struct diorama_request *request,
                     struct diorama_reply *reply, GError **error)
{
    *reply = (struct diorama_reply){0};
    struct diorama *connection = session_connection(session, error);
    struct diorama_error err;
    return connection && (diorama_call(connection, request, reply, &err) || fail_from(error, &err));
}

bool session_call(struct session *session, const char *method, const cJSON *params, cJSON **result,
                  GError **error)
{
    g_autofree char *text = params ? format_json(params) : NULL;
    struct diorama_reply reply;
    bool done =
        session_request(session, &(struct diorama_request){.method = method, .params = text}, &reply, error);
    if (done && result)
        *result = cJSON_Parse(reply.json);
    diorama_reply_clear(&reply);
    return done;
}

bool session_call_on(struct session *session, const char *method, const char *name, GError **error)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "name", name);
    return session_call(session, method, params, NULL, error);
}

cJSON *session_load(const struct session *session, struct diorama *connection,
                    const struct arguments *arguments, const char *path, const char *name, GError **error)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "name", name);
    g_auto(GStrv) side_file_folders = session_side_file_folders(session, arguments, error);
    if (!side_file_folders || !add_load_params(arguments, params, error))
        return NULL;

    g_autofree char *text = format_json(params);
    struct diorama_request request = {.method = "model.load", .params = text};
    struct model_file model = {{path, (const char *const *)side_file_folders}};
    struct diorama_reply reply;
    struct diorama_error err;
    cJSON *report = NULL;
    if (call_with_model_file(connection, &request, NULL, &model, &reply, &err))
        report = cJSON_Parse(reply.json);
    else
        g_set_error(error, STATUS_ERROR, status_of(&err), "%s: %s", path, err.message);
    diorama_reply_clear(&reply);
    return report;
}
