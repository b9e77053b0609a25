#include "client/cli/image/frame_files.h"
#include "client/cli/option_values.h"
#include "client/cli/output.h"
#include "client/cli/print.h"
#include "client/cli/video/scene_video.h"
#include "table.h"

static bool save_still(struct session *session, const struct arguments *arguments, struct encoding encoding,
                       cJSON *params, const char *path, GError **error)
{
    if (!add_number_param(arguments, OPTION_TIME, "time", params, error))
        return false;
    if (output_is_streamed(path) && frame_has_several_files(params))
        return fail_usage(error, "these passes are several files, so -o must name a file");

    g_autofree char *text = format_json(params);
    struct diorama_request request = {.method = "frame.render", .params = text};
    struct diorama_reply reply;
    bool done = session_request(session, &request, &reply, error) &&
                frame_save(arguments, encoding, &reply, path, error);
    diorama_reply_clear(&reply);
    return done;
}

static bool run_render(struct session *session, const struct arguments *arguments, GError **error)
{
    if (!option_given(arguments, OPTION_OUTPUT))
        return command_misused(&RENDER_COMMAND, error);
    g_autofree char *path = session_output_path(session, arguments);
    g_autoptr(cJSON) params = cJSON_CreateObject();
    struct encoding encoding;
    if (!encoding_choose_moving(&encoding, arguments, path, error) ||
        !frame_describe(arguments, encoding, params, error))
        return false;
    if (encoding_can_be_still(encoding) && !scene_video_is_asked_for(arguments))
        return save_still(session, arguments, encoding, params, path, error);
    if (!encoding_can_move(encoding))
        return fail_usage(error, "--duration, --fps, --frames and --turntable are for a video, so name it "
                                 ".mp4, .webm, .gif or .webp");
    return frame_check_video(params, error) &&
           scene_video_save(session, arguments, encoding, params, path, error);
}

const struct command RENDER_COMMAND = {
    .name = "render",
    .usage = "render -o OUT.png|OUT.mp4",
    .summary = "Draw the scene to a picture or a video.",
    .details =
        "The colour pass is written to the file that -o names, and so is any other pass if it is the only "
        "one. With -o OUT.png and several passes, the others are written to OUT.depth.png, OUT.normal.png, "
        "OUT.id.png, OUT.label.png and OUT.position.npy. The depth scale and the node name for each id are "
        "written to OUT.passes.json.\n"
        "A video shows the scene's clips from --time on. A WebP is a video if --duration, --fps, --frames or "
        "--turntable is given. MP4 and WebM need ffmpeg.",
    .options = FRAME_OPTIONS | TAKES(TIME) | SCENE_VIDEO_OPTIONS,
    .option_help =
        {
            FRAME_HELP,
            [OPTION_OUTPUT] = ("The picture or video to write. Its extension chooses PNG, JPEG, WebP, GIF, "
                               "MP4 or WebM, and '-' is "
                               "standard output. This option is required."),
            [OPTION_DURATION] = ("The length of a video, in seconds. Default: the time in which the scene's "
                                 "clips come back to their start, or 4 if none plays."),
            [OPTION_FPS] = ("The frame rate of a video, from 0.1 to 100, or to 50 in a GIF. Default: 30, or "
                            "25 in a GIF."),
            [OPTION_FRAMES] = ("The number of frames in a video, up to " G_STRINGIFY(
                MAX_SCENE_FRAMES) ". Default: what --duration and --fps come to."),
            [OPTION_TURNTABLE] =
                ("Makes a video of N frames in which the camera goes once around its target. The turn takes "
                 "about four seconds, unless --fps or --duration is given."),
            [OPTION_JSON] = ("Prints the names of the files, and the counts of what was drawn and culled, as "
                             "one line of JSON. For a video, it prints the name, frames, rate and length."),
        },
    .run = run_render,
};
