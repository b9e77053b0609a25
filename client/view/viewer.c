/* One loop waits on the terminal and the daemon. Only the newest frame is kept, and it is written only once
 * the terminal has answered for the last. So a slow link skips frames, where its buffers would queue them. */
#include "viewer.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/print.h"
#include "keys.h"
#include "painter.h"
#include "terminal.h"
#include "tokens.h"

#define FIRST_ANSWER_WAIT G_TIME_SPAN_SECOND
#define ANSWER_WAIT (30 * G_TIME_SPAN_SECOND) /* from a terminal that is known to answer */
#define DAEMON_TIMEOUT_MS 120000
#define MAX_FRAMES_SKIPPED 256 /* at one turn, so that keys get theirs */

struct viewer {
    struct session *session;
    const struct viewer_options *options;
    struct tokenizer tokenizer;
    struct abilities abilities;
    struct layout layout;
    struct painter painter;
    struct pilot pilot;         /* started by the first key; until then the scene's camera is followed */
    struct diorama_reply frame; /* the newest */
    char *notice;
    gint64 answer_deadline;
    bool must_ask, must_clear, must_paint, must_tell; /* of the terminal */
    bool must_tune, awaits_frame, frame_failed;       /* of the stream */
    bool quits;
    GError *failure;
};

static void set_notice(struct viewer *viewer, const char *text)
{
    viewer->must_tell |= text || viewer->notice;
    g_free(viewer->notice);
    viewer->notice = g_strdup(text);
}

/* The keys are always there, after a notice if there is one. What does not fit is cut off. */
static void write_status(struct viewer *viewer)
{
    g_autofree char *subject = format_printable(viewer->notice ? viewer->notice : viewer->options->title);
    g_autofree char *line = g_strdup_printf(" %s  |  " KEYS_HELP, subject);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "\033[%d;1H\033[0;7m", viewer->layout.screen_rows);
    int room = viewer->layout.screen_columns;
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        int width = g_unichar_iswide(character) ? 2 : !g_unichar_iszerowidth(character);
        if (width > room)
            break;
        g_string_append_unichar(text, character);
        room -= width;
    }
    g_string_append_printf(text, "%*s\033[0m", room, "");
    terminal_write(text->str, text->len);
    viewer->must_tell = false;
}

/* Losing the daemon ends the viewer, and any other failure is shown. */
static void report(struct viewer *viewer, const struct diorama_error *err)
{
    if (status_of(err) != STATUS_NO_DAEMON)
        set_notice(viewer, err->message);
    else if (!viewer->failure)
        (void)fail_from(&viewer->failure, err);
}

/* The result, for the caller to own; or NULL. */
static cJSON *call(struct viewer *viewer, const char *method, const cJSON *params)
{
    g_autofree char *text = format_json(params);
    struct diorama_reply reply;
    struct diorama_error err;
    cJSON *result = NULL;
    if (diorama_call(viewer->session->connection, &(struct diorama_request){method, text}, &reply, &err))
        result = cJSON_Parse(reply.json);
    else
        report(viewer, &err);
    diorama_reply_clear(&reply);
    return result;
}

static void tell_of_wait(void *context, G_GNUC_UNUSED double waited, const struct diorama_error *cause)
{
    set_notice(context, cause->message);
    write_status(context);
}

static cJSON *aspect_params(const struct viewer *viewer)
{
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "aspect",
                            (double)viewer->layout.frame_width / viewer->layout.frame_height);
    return params;
}

static void fit_camera(struct viewer *viewer)
{
    g_autoptr(cJSON) params = aspect_params(viewer);
    cJSON_AddTrueToObject(params, "sphere");
    cJSON_Delete(call(viewer, "camera.fit", params));
}

/* A stream replaces the one of its name. */
static void tune_stream(struct viewer *viewer)
{
    g_autoptr(cJSON) params = cJSON_Duplicate(viewer->options->stream, true);
    cJSON_AddNumberToObject(params, "width", viewer->layout.frame_width);
    cJSON_AddNumberToObject(params, "height", viewer->layout.frame_height);
    cJSON_AddTrueToObject(params, "binary");
    if (viewer->pilot.lens)
        json_add(params, "camera", pilot_camera(&viewer->pilot));
    else if (viewer->options->owns_scene)
        fit_camera(viewer);
    cJSON_Delete(call(viewer, "stream.start", params));
    viewer->must_tune = false;
    viewer->awaits_frame = true;
}

static void move_camera(struct viewer *viewer, const struct motion *motion)
{
    if (!viewer->pilot.lens) {
        g_autoptr(cJSON) params = aspect_params(viewer);
        g_autoptr(cJSON) camera = call(viewer, "camera.get", params);
        if (!pilot_start(&viewer->pilot, camera))
            return;
    }
    pilot_move(&viewer->pilot, motion);
    viewer->must_tune = true;
}

static void take_token(struct viewer *viewer, const char *token)
{
    const struct motion *motion = key_motion(token);
    if (g_ascii_strcasecmp(token, "q") == 0) {
        viewer->quits = true;
    } else if (g_ascii_strcasecmp(token, "r") == 0) {
        set_notice(viewer, NULL);
        pilot_clear(&viewer->pilot);
        viewer->must_tune = true;
        viewer->awaits_frame = false;
    } else if (g_str_equal(token, "\f")) {
        viewer->must_clear = true;
    } else if (motion && viewer->layout.columns > 0) {
        set_notice(viewer, NULL);
        move_camera(viewer, motion);
    } else {
        abilities_learn(&viewer->abilities, token);
    }
}

static void read_terminal(struct viewer *viewer)
{
    char bytes[1024];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    viewer->quits |= count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    for (ssize_t i = 0; i < count; i++) {
        const char *token = tokenizer_feed(&viewer->tokenizer, bytes[i]);
        if (token)
            take_token(viewer, token);
    }
}

/* False if more may be waiting. */
static bool read_frames(struct viewer *viewer)
{
    for (int i = 0; i < MAX_FRAMES_SKIPPED && !viewer->failure; i++) {
        struct diorama_reply frame;
        struct diorama_error err;
        if (diorama_next_frame(viewer->session->connection, 0, &frame, &err)) {
            diorama_reply_clear(&viewer->frame);
            viewer->frame = frame;
            viewer->must_paint = true;
            if (viewer->frame_failed)
                set_notice(viewer, NULL);
            viewer->frame_failed = false;
        } else {
            diorama_reply_clear(&frame);
            if (g_str_equal(err.kind, DIORAMA_QUIET))
                return true;
            report(viewer, &err);
            viewer->frame_failed = true;
        }
        viewer->awaits_frame = false;
    }
    return false;
}

static void expect_answer(struct viewer *viewer)
{
    viewer->answer_deadline =
        g_get_monotonic_time() + (viewer->abilities.answers ? ANSWER_WAIT : FIRST_ANSWER_WAIT);
}

/* An answer that comes late still counts, and a resize may have changed the font. */
static void follow_layout(struct viewer *viewer)
{
    struct layout layout = abilities_layout(&viewer->abilities, viewer->options->graphics);
    if (memcmp(&layout, &viewer->layout, sizeof layout) == 0)
        return;
    memcpy(&viewer->layout, &layout, sizeof layout);
    viewer->must_clear = viewer->must_tune = true;
    viewer->awaits_frame = false;
}

static void paint(struct viewer *viewer)
{
    size_t size;
    const void *png = diorama_reply_blob(&viewer->frame, "png", &size);
    g_autoptr(GString) text = painter_paint(&viewer->painter, &viewer->layout, png, size);
    viewer->must_paint = false;
    if (!text)
        return; /* it was drawn before a resize */
    terminal_write(text->str, text->len);
    write_status(viewer);
    if (viewer->abilities.answers) {
        terminal_ping();
        expect_answer(viewer);
    }
}

static void update_screen(struct viewer *viewer)
{
    if (viewer->must_clear) {
        terminal_print("\033[0m\033[2J");
        viewer->must_clear = false;
        viewer->must_paint = viewer->must_tell = true;
    }
    if (viewer->must_paint)
        paint(viewer);
    if (viewer->must_tell)
        write_status(viewer);
}

/* Only one question is out at a time, so that each answer is known for what it is. */
static bool terminal_is_ready(struct viewer *viewer)
{
    if (terminal_ping_is_owed() && g_get_monotonic_time() >= viewer->answer_deadline)
        terminal_ping_settled();
    if (viewer->must_ask && !terminal_ping_is_owed()) {
        viewer->must_ask = false;
        abilities_ask();
        expect_answer(viewer);
    }
    return !terminal_ping_is_owed();
}

/* Retuning drops the frame being drawn, so without the wait a held key would starve a slow scene. */
static bool can_tune(const struct viewer *viewer)
{
    return viewer->must_tune && !viewer->awaits_frame;
}

static void wait_for_news(struct viewer *viewer, int wake_fd, bool has_work)
{
    struct pollfd watched[] = {
        {STDIN_FILENO, POLLIN}, {diorama_descriptor(viewer->session->connection), POLLIN}, {wake_fd, POLLIN}};
    gint64 left = (viewer->answer_deadline - g_get_monotonic_time()) / 1000 + 1;
    int timeout = has_work ? 0 : terminal_ping_is_owed() ? (int)MAX(left, 0) : -1;
    if (poll(watched, G_N_ELEMENTS(watched), timeout) > 0 && watched[0].revents && !watched[2].revents)
        read_terminal(viewer);
}

static void take_turn(struct viewer *viewer, int wake_fd)
{
    if (terminal_refresh())
        viewer->must_ask = viewer->must_clear = true;
    bool is_ready = terminal_is_ready(viewer);
    if (is_ready)
        follow_layout(viewer);
    if (can_tune(viewer))
        tune_stream(viewer);
    bool has_read_all = read_frames(viewer);
    if (viewer->failure)
        return;
    if (is_ready)
        update_screen(viewer);
    wait_for_news(viewer, wake_fd, !has_read_all || can_tune(viewer));
}

bool viewer_run(struct session *session, const struct viewer_options *options, GError **error)
{
    int wake_fd = terminal_prepare();
    if (wake_fd < 0)
        return fail(error, STATUS_FAILED, "cannot watch for signals: %s", g_strerror(errno));
    struct viewer viewer = {.session = session, .options = options, .notice = g_strdup(options->notice)};
    diorama_set_timeout(session->connection, DAEMON_TIMEOUT_MS);
    diorama_set_patience(session->connection,
                         &(struct diorama_patience){session->patience.seconds, tell_of_wait, &viewer});
    painter_init(&viewer.painter);
    while (!viewer.quits && !viewer.failure)
        take_turn(&viewer, wake_fd);
    terminal_restore();

    diorama_set_patience(session->connection, &session->patience);
    painter_clear(&viewer.painter);
    pilot_clear(&viewer.pilot);
    diorama_reply_clear(&viewer.frame);
    g_free(viewer.notice);
    if (viewer.failure)
        g_propagate_error(error, viewer.failure);
    return !viewer.failure;
}
