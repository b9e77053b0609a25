#include "arguments.h"

#include "protocol/limits.h"

const struct option_info OPTIONS[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"output", "PATH", "The file or folder that the output is written to.", .letter = 'o'},
    [OPTION_FORMAT] = {"format", "png|jpeg|webp|gif|mp4|webm",
                       "The picture format, for an output whose name has no extension that decides it, such "
                       "as a folder or standard output. Default: png."},
    [OPTION_COMPACT] = {"compact", NULL,
                        "Spends more time to make smaller files. A PNG keeps exactly the same pixels, while "
                        "JPEG and WebP drop from quality 90 to 75. Videos are compressed harder, and a GIF "
                        "is not dithered."},
    [OPTION_FROM] = {"from", "LIST",
                     "Also takes the files that are named in the file LIST. It has one name on each line, or "
                     "a NUL after each name. The option may be repeated."},
    [OPTION_RELATIVE_TO] = {"relative-to", "DIR",
                            "The folder that holds all the inputs. The folders between it and each file are "
                            "recreated in the output, as if it had been searched. Default: none."},
    [OPTION_UPDATE] = {"update", NULL,
                       "Skips a model if all of its pictures exist, are newer than the model file, and were "
                       "drawn with the same style and options."},
    [OPTION_SHARD] =
        {"shard", "I/N",
         "Splits the files into N shares and draws only share I, counted from 0. The output path decides a "
         "file's share, so give every share the same -o. Default: all files are drawn."},
    [OPTION_SIZE] =
        {"size", "N|WxH",
         "The size of each picture, in pixels. One number gives a square, and a side is at most " G_STRINGIFY(
             MAX_FRAME_SIDE) ". Default: 1280x720."},
    [OPTION_VIEW] = {"view", "SIDE|AZ,EL",
                     "The direction that the model is seen from. It is front, back, left, right, top or "
                     "bottom, or an azimuth and an elevation in degrees. Repeat the option to get several "
                     "pictures. Default: 35,25, or towards the face of a flat model.",
                     .choices = "front|back|left|right|top|bottom"},
    [OPTION_SHEET] = {"sheet", NULL,
                      "Puts all the views of a model in one picture, as a grid. If no views are named, it "
                      "holds the default view, front, right, top, back and left."},
    [OPTION_TURNTABLE] = {"turntable", "N",
                          "Draws N views, from 2 to 720, that go once around the model. They become numbered "
                          "files, or one looping video if the format is WebP, GIF, MP4 or WebM."},
    [OPTION_STYLE] =
        {"style", "NAME|FILE.json",
         "The look to start from, which other options then change. It is plain, studio, technical, a name "
         "from 'dioramad --styles', or a JSON file of the thumbnail's parameters. Default: studio.",
         .choices = "plain|studio|technical"},
    [OPTION_ORTHO] = {"ortho", NULL, "Draws with an orthographic projection, which has no perspective."},
    [OPTION_FOV] = {"fov", "DEGREES", "The vertical field of view. Default: 35."},
    [OPTION_MARGIN] =
        {"margin", "FRACTION",
         "The space that is left on each side of the model, as a fraction of the picture. Default: 0.04."},
    [OPTION_ROTATION] =
        {"rotation", "Y|X,Y,Z",
         "Turns the upright model about the vertical axis, or about X, Y and Z, in degrees. Default: 0."},
    [OPTION_APERTURE] = {"aperture", "N",
                         "The diameter of the lens, as a fraction of the model's size. With --samples, it "
                         "blurs what is out of focus. Default: 0."},
    [OPTION_FOCUS] =
        {"focus", "N",
         "Where the model is sharpest, from 0 at its nearest point to 1 at its farthest. Default: 0.5."},
    [OPTION_MATERIAL] = {"material", "KEY=VALUE",
                         "Changes every material of the model, as in metallic=1 or color='#cc6633'. The "
                         "option may be repeated."},
    [OPTION_CLAY] = {"clay", "COLOUR",
                     "The colour of surfaces that have none of their own, such as those of an STL file."},
    [OPTION_WIREFRAME] = {"wireframe", NULL, "Draws only the edges of triangles."},
    [OPTION_OCCLUSION] = {"occlusion", NULL, "Darkens creases, pockets and contacts."},
    [OPTION_NO_OCCLUSION] = {"no-occlusion", NULL, "Turns occlusion off."},
    [OPTION_OUTLINE] = {"outline", NULL, "Draws lines along silhouettes and creases."},
    [OPTION_NO_OUTLINE] = {"no-outline", NULL, "Turns outlines off."},
    [OPTION_GROUND_SHADOW] =
        {"ground-shadow", NULL,
         "Adds a soft shadow on an invisible floor. It also shows on a transparent background."},
    [OPTION_SHADOW] = {"shadow", NULL, "Another name for --ground-shadow."},
    [OPTION_SECTION] = {"section", "AXIS|X,Y,Z",
                        "Cuts through the middle, and takes away the half that lies in this direction. An "
                        "axis is x, y, z, -x, -y or -z, and y is up.",
                        .choices = "x|y|z"},
    [OPTION_BACKGROUND] = {"background", "COLOUR|TOP:BOTTOM",
                           "The colour behind the model, or two for a vertical gradient. A colour is "
                           "'#rrggbb' or '#rrggbbaa' in sRGB, or linear R,G,B from 0 to 1. The words "
                           "transparent and environment are accepted too. Default: transparent.",
                           .choices = "transparent|environment"},
    [OPTION_BACKGROUND_IMAGE] = {"background-image", "FILE", "A picture to show behind the model."},
    [OPTION_ENVIRONMENT] = {"environment", "FILE.hdr",
                            "A panorama that lights the model in place of the studio light."},
    [OPTION_ENVIRONMENT_INTENSITY] = {"environment-intensity", "FACTOR",
                                      "A factor on the environment's light. Default: 1."},
    [OPTION_ENVIRONMENT_ROTATION] = {"environment-rotation", "DEGREES",
                                     "Turns the environment about the vertical axis. Default: 0."},
    [OPTION_STUDIO_LIGHT] =
        {"studio-light", "FACTOR",
         "The strength of the studio light. Default: 1, or 0 if anything else gives light."},
    [OPTION_LIGHTS] = {"lights", NULL, "Turns on the lights that the model file holds."},
    [OPTION_EXPOSURE] = {"exposure", "FACTOR", "A factor on all light. Default: 1."},
    [OPTION_TONE_MAPPING] = {"tone-mapping", "neutral|aces|none",
                             "The curve that turns light into pixel values. Default: neutral."},
    [OPTION_SAMPLES] = {"samples", "N",
                        "Averages N frames, from 1 to 1024, for real shadows, bounced light and depth of "
                        "field. It takes up to N times as long. Default: 1."},
    [OPTION_DETAIL] = {"detail", "auto|full",
                       "With auto, a mesh that has more triangles than the picture can show is drawn with "
                       "fewer. With full, no mesh is simplified. Default: auto."},
    [OPTION_SET] =
        {"set", "KEY=VALUE",
         "Sets any parameter of the method 'thumbnail', as in outline.width=2. The option may be repeated."},
    [OPTION_NO_ANTIALIAS] = {"no-antialias", NULL,
                             "Turns antialiasing off, which is faster but leaves edges jagged."},
    [OPTION_TIME] = {"time", "SECONDS",
                     "How long the scene's animations have been playing, in seconds. Default: 0."},
    [OPTION_CLIP] = {"clip", "NAME|N",
                     "The animation clip that poses the model, by name or by number from 0. Default: the "
                     "first clip if --time is given, and none if it is not. A video plays the clip, or the "
                     "first by default, and none gives it the rest pose."},
    [OPTION_VARIANT] = {"variant", "NAME|N",
                        "The glTF material variant to draw, by name or by number from 0. Default: the "
                        "model's ordinary materials."},
    [OPTION_JOINT] =
        {"joint", "NAME=VALUE",
         "Sets a joint of a URDF robot, in radians or metres. It may be repeated. Default: every "
         "joint is at 0."},
    [OPTION_PASSES] = {"passes", "LIST",
                       "The passes to save, with commas between them. The choices are color, depth, normal, "
                       "id, label and position. Default: color.",
                       .choices = "color|depth|normal|id|label|position"},
    [OPTION_OBJECTS] =
        {"objects", NULL,
         "Lists each label in view, with its pixels, its box and its hidden share, in OUT.passes.json."},
    [OPTION_DEPTH_SCALE] = {"depth-scale", "UNITS",
                            "The distance, in scene units, that one step of the 16-bit depth picture stands "
                            "for. Default: the smallest power of ten that reaches everything in view."},
    [OPTION_FPS] = {"fps", "N", "The most frames to draw in a second, from 0.01 to 1000. Default: 30."},
    [OPTION_DURATION] = {"duration", "SECONDS", "The length of a video, in seconds."},
    [OPTION_FRAMES] = {"frames", "N", "Stops after N frames have been saved. Default: no limit."},
    [OPTION_NAME] = {"name", "NAME",
                     "The name of the new node and of its model. Default: the file's name without its "
                     "extension, with a number added if that name is taken."},
    [OPTION_PARENT] = {"parent", "NAME",
                       "The node that the new node becomes a child of. Default: no parent."},
    [OPTION_AT] = {"at", "X,Y,Z",
                   "The node's position relative to its parent, in scene units. Default: 0,0,0."},
    [OPTION_TURN] = {"turn", "DEGREES",
                     "The node's rotation about the scene's up axis, in degrees, counter-clockwise as seen "
                     "from above. Default: 0."},
    [OPTION_SCALE] = {"scale", "S|X,Y,Z",
                      "The node's scale, as one factor or as a factor for each axis. Default: 1."},
    [OPTION_COLOR] = {"color", "COLOUR",
                      "The base colour of all the model's materials. It is '#rrggbb' or '#rrggbbaa' in sRGB, "
                      "or linear R,G,B from 0 to 1. Default: the model's own colours."},
    [OPTION_LABEL] =
        {"label", "N",
         "The number, from 1 to 65535, that the label pass shows for the node. Default: its parent's."},
    [OPTION_UNLIT] = {"unlit", NULL, "Shows colours and textures exactly as they are, with no lighting."},
    [OPTION_MAIN] = {"main", "PATH",
                     "The model to read from an archive, by its name or its path there. Default: the one "
                     "that looks like the archive's main model."},
    [OPTION_PLATE] =
        {"plate", "N",
         "The build plate of a slicer project to read, counted from 1. Default: all the plates."},
    [OPTION_TOLERANCE] =
        {"tolerance", "MM",
         "The farthest that the triangles of a STEP or IGES model may lie from its surfaces, "
         "in millimetres. Default: as fine as the picture needs."},
    [OPTION_UP] = {"up", "AXIS",
                   "The axis that points up in the model file: x, y, z, -x, -y or -z. Default: the axis that "
                   "the file declares, or the usual one for its format.",
                   .choices = "x|y|z|-x|-y|-z"},
    [OPTION_SWAP_YZ] = {"swap-yz", NULL,
                        "Exchanges the file's Y and Z coordinates, which mirrors the model."},
    [OPTION_INVERT_V] = {"invert-v", NULL,
                         "Flips the V texture coordinate, which turns the model's textures upside down."},
    [OPTION_INVERT_WINDING] =
        {"invert-winding", NULL,
         "Reverses the winding of every triangle, so that back faces become front faces."},
    [OPTION_MEASURE] = {"measure", NULL,
                        "Adds the model's area, volume, watertightness and number of shells to its report."},
    [OPTION_ASSETS] = {"assets", "DIR",
                       "Another folder to search for the model's side files, such as textures. The option "
                       "may be repeated. Default: the model's own folder, or the folder that it was found by "
                       "searching."},
    [OPTION_GRAPHICS] = {"graphics", "kitty|sixel|blocks",
                         "The way that pictures are drawn in the terminal. Default: the first of kitty, "
                         "sixel and blocks that the terminal supports."},
    [OPTION_THRESHOLD] = {"threshold", "RMSE",
                          "The largest root-mean-square error that still counts as a match, in levels from 0 "
                          "to 255. Default: 0."},
    [OPTION_JOBS] =
        {"jobs", "N",
         "The number of files that are worked on at once, from 1 to 256. Default: two for each core.",
         .letter = 'j'},
    [OPTION_LIMIT] = {"limit", "NAME=VALUE",
                      "Sets a limit of the private daemon, such as import-timeout=30. The option may be "
                      "repeated. 'dioramad --help' gives each limit's unit and default."},
    [OPTION_ALLOW_SHADERS] =
        {"allow-shaders", NULL,
         "Lets the private daemon compile and run the GLSL shaders that the script creates."},
    [OPTION_JSON] = {"json", NULL, "Prints the result as one line of JSON."},
    [OPTION_SERVER] = {"server", "ADDRESS",
                       "The address of the daemon, as HOST:PORT or unix:PATH. Its token is read "
                       "from " DIORAMA_TOKEN_VARIABLE
                       ". Default: the value of DIORAMA_SERVER. If that is not set, commands on a shared "
                       "scene use " DEFAULT_ADDRESS ", and the others start a private daemon."},
    [OPTION_SCENE] = {"scene", "NAME",
                      "The name of the shared scene to work on, which is created if it does not exist. "
                      "Default: the scene named 'default'."},
    [OPTION_WAIT] =
        {"wait", "SECONDS",
         "How long to keep retrying a busy daemon, in seconds. If you give this option, the command also "
         "waits that long for a daemon that has not started yet. Default: " G_STRINGIFY(DEFAULT_WAIT) "."},
    [OPTION_HELP] = {"help", NULL, "Prints the help for a command, or the list of commands.", .letter = 'h'},
    [OPTION_VERSION] = {"version", NULL, "Prints the version of Diorama."},
};

static GOptionContext *make_parser(struct arguments *arguments)
{
    GOptionEntry entries[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++) {
        /* Only the file-name types leave a value's bytes alone. */
        bool has_value = OPTIONS[i].placeholder;
        entries[i] = (GOptionEntry){
            .long_name = OPTIONS[i].name,
            .short_name = OPTIONS[i].letter,
            .arg = has_value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
            .arg_data = has_value ? (void *)&arguments->values[i] : &arguments->switches[i],
        };
    }
    GOptionContext *parser = g_option_context_new(NULL);
    g_option_context_add_main_entries(parser, entries, NULL);
    g_option_context_set_help_enabled(parser, false);
    g_option_context_set_ignore_unknown_options(parser, true); /* it would take -30 for an option */
    return parser;
}

static bool looks_like_option(const char *word)
{
    return word[0] == '-' && word[1] && !g_ascii_isdigit(word[1]) && word[1] != '.';
}

static bool collect_words(struct arguments *arguments, char *const *rest, GError **error)
{
    arguments->words = g_new0(char *, g_strv_length((char **)rest) + 1);
    for (bool literal = false; *rest; rest++) {
        if (!literal && g_str_equal(*rest, "--"))
            literal = true;
        else if (!literal && looks_like_option(*rest))
            return fail_usage(error, "unknown option %s", *rest);
        else
            arguments->words[arguments->count++] = g_strdup(*rest);
    }
    return true;
}

bool arguments_parse(struct arguments *arguments, char *const *words, GError **error)
{
    *arguments = (struct arguments){0};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "diorama");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) rest = g_strv_builder_end(builder);

    g_autoptr(GOptionContext) parser = make_parser(arguments);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(parser, &rest, &cause))
        return fail_usage(error, "%s", cause->message);
    for (int i = 0; i < OPTION_COUNT; i++) {
        const char *value = option_value(arguments, i);
        if (value && !*value)
            return fail_usage(error, "--%s is empty, expected %s", OPTIONS[i].name, OPTIONS[i].placeholder);
    }
    return collect_words(arguments, rest + 1, error);
}

void arguments_clear(struct arguments *arguments)
{
    g_strfreev(arguments->words);
    for (int i = 0; i < OPTION_COUNT; i++)
        g_strfreev(arguments->values[i]);
}

bool option_given(const struct arguments *arguments, enum option option)
{
    return arguments->switches[option] || arguments->values[option];
}

const char *option_value(const struct arguments *arguments, enum option option)
{
    char **values = arguments->values[option];
    return values ? values[g_strv_length(values) - 1] : NULL;
}
