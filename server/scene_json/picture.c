#include "scene_json/picture.h"

#include "picture/lossy.h"
#include "rpc/params/encode.h"
#include "scene_json/look.h"
#include "scene_json/objects.h"

enum { DEPTH_PNG, DEPTH_F32 };
enum { NORMALS_WORLD, NORMALS_VIEW };

const struct field PICTURE_FIELDS[] = {
    WIDTH_FIELD,
    HEIGHT_FIELD,
    {PARAM(picture_params, antialias), "Whether to smooth edges with four samples for each pixel.",
     .fallback = "true"},
    {PARAM(picture_params, samples),
     "The number of jittered frames to average. Above 1, the environment and the lights cast soft shadows, "
     "light bounces, and the camera's `aperture` blurs what is out of focus. The time grows in proportion, "
     "and 64 suits most pictures.",
     .fallback = "1", .least = 1, .most = MAX_SAMPLES},
    DETAIL_FIELD(picture_params),
    {PARAM(picture_params, format),
     "The format of the colour picture. With any but `png`, the result has it as `image`. A JPEG is laid "
     "over "
     "white, and `raw` is 8-bit RGBA with straight alpha and the top row first. With `raw`, a frame's other "
     "passes are raw too.",
     .fallback = "\"png\"", .choices = CHOICES("png", "jpeg", "webp", "raw")},
    {PARAM(picture_params, quality), "The quality of a JPEG or WebP picture, in percent.",
     .fallback = G_STRINGIFY(DEFAULT_QUALITY), .least = 1, .most = 100},
    {PARAM(picture_params, binary),
     "Whether pictures are sent as raw bytes after the line, instead of as base64.", .fallback = "false"},
    {0},
};

const struct field FRAME_FIELDS[] = {
    GROUP(frame_params, picture, PICTURE_FIELDS),
    CAMERA_FIELD,
    LOOK_FIELD,
    PLAY_FIELD(frame_params),
    {COLLECTION(VALUE_LIST, frame_params, passes,
                .choices = CHOICES("color", "depth", "normal", "id", "label", "position")),
     "The images to return: any of `color`, `depth`, `normal`, `id`, `label` and `position`. All but the "
     "first sample the centre of "
     "each pixel, and count a blended surface where its alpha is at least a half.",
     .fallback = "[\"color\"]", .length = OUTPUT_COUNT},
    {PARAM(frame_params, depth_format), "Whether the depth image is a 16-bit PNG or raw 32-bit floats.",
     .fallback = "\"png\"", .choices = CHOICES("png", "f32")},
    {PARAM(frame_params, depth_scale),
     "The distance that one step of the depth PNG stands for. Without it, the smallest power of ten that "
     "reaches everything in view is used.",
     .least = 1e-15, .most = MAX_MAGNITUDE},
    {PARAM(frame_params, normal_space), "Whether the normal image is in world space or in the camera's.",
     .fallback = "\"world\"", .choices = CHOICES("world", "view")},
    {PARAM(frame_params, objects),
     "Whether the result lists each label in view, with its pixels, its box and its hidden share.",
     .fallback = "false"},
    {0},
};

static const struct field STATS_FIELDS[] = {
    {"drawn", VALUE_INTEGER, "The number of parts in view, with each instance counted."},
    {"culled", VALUE_INTEGER, "The number of parts that were skipped because they are out of view."},
    {"draw_calls", VALUE_INTEGER,
     "The number of draw calls. Instances of one part with one material share a call."},
    {"triangles", VALUE_INTEGER,
     "The number of triangles in the parts that were drawn, after any were simplified."},
    {"shared_shadows", VALUE_BOOLEAN,
     "This is present, and true, if a view shares its shadow maps with others."},
    {"ms", VALUE_OBJECT,
     "The milliseconds spent on each step: `import` (for a thumbnail), `plan`, `upload`, `draw`, `read` and "
     "`encode`."},
    {0},
};

const struct field PICTURE_RESULT_FIELDS[] = {
    {"png", VALUE_BLOB, "The picture, as a PNG file."},
    {"image", VALUE_BLOB, "The picture, in place of `png`, if another `format` was asked for."},
    {"width", VALUE_INTEGER, "The width of each image, in pixels."},
    {"height", VALUE_INTEGER, "The height of each image, in pixels."},
    {"camera", VALUE_OBJECT,
     "The camera that the picture was drawn with, in the world: its `extrinsics`, and its `intrinsics` at "
     "the picture's size, or its `frustum` if it is orthographic. As a frame's `camera`, it draws the same "
     "view. A sheet has none."},
    {"stats", VALUE_OBJECT, "What was drawn, and how long it took.", .fields = STATS_FIELDS},
    {0},
};

const struct field FRAME_RESULT_FIELDS[] = {
    RESULT_GROUP(PICTURE_RESULT_FIELDS),
    {"revision", VALUE_INTEGER,
     "The revision of the scene that the frame shows. It has every edit that returned this number or a lower "
     "one, and no other."},
    {"time", VALUE_NUMBER,
     "The time that the frame shows, in seconds. In a stream it counts from when the daemon made or loaded "
     "the scene, and `frame.pick` finds the same poses if it is given this `time` with `live`."},
    {"depth", VALUE_BLOB,
     "The distance along the view axis at each pixel, or 0 where there is nothing. It is a grey PNG, or "
     "little-endian floats with the top row first."},
    {"depth_scale", VALUE_NUMBER, "The factor that turns the depth PNG's values into distances."},
    {"warnings", VALUE_LIST,
     "This is present only if the depth PNG is saturated, because some distances round to less than 1 or "
     "more than 65535 steps of `depth_scale`. Each warning names the cause and the cure.",
     ITEMS(.type = VALUE_STRING)},
    {"normal", VALUE_BLOB,
     "A PNG whose colours are (normal + 1) / 2. It is transparent where there is nothing. Raw, it is three "
     "little-endian floats for each pixel, which are 0 there."},
    {"id", VALUE_BLOB,
     "A PNG in which the id of each pixel is red + 256 × green + 65536 × blue. Raw, it is little-endian "
     "32-bit integers."},
    {"ids", VALUE_LIST,
     "The name of the node for each id of this frame. The entry for id 0, which means nothing, is null.",
     ITEMS(.type = VALUE_NAME)},
    {"label", VALUE_BLOB,
     "The label at each pixel, or 0 where there is nothing or no label. It is a 16-bit grey PNG. Raw, it is "
     "little-endian 16-bit integers."},
    {"objects", VALUE_LIST,
     "One entry for each label that is in view, even if it is wholly hidden, from the least label up.",
     ITEMS(.type = VALUE_OBJECT, .fields = OBJECT_RESULT_FIELDS)},
    {"position", VALUE_BLOB,
     "The point in the world at each pixel, or NaN where there is nothing. It is always three little-endian "
     "floats for each pixel, with the top row first."},
    {0},
};

struct frame_format picture_format(const struct picture_params *params)
{
    return (struct frame_format){
        .width = (uint32_t)params->width.value,
        .height = (uint32_t)params->height.value,
        .antialias = params->antialias.value,
        .outputs = 1u << OUTPUT_COLOR,
        .full_detail = params->detail.value == DETAIL_FULL,
        .encoding = (uint32_t)params->format.value,
        .quality = (uint32_t)params->quality.value,
        .samples = (uint64_t)params->samples.value,
    };
}

uint64_t frame_params_size(const struct frame_params *params)
{
    uint64_t pixel_bytes = params->passes.count > 0 ? 0 : output_raw_bytes(OUTPUT_COLOR);
    for (size_t i = 0; i < params->passes.count; i++)
        pixel_bytes += output_raw_bytes(params->passes.items[i].value);
    return pixel_bytes * (uint64_t)(params->picture.width.value * params->picture.height.value);
}

/* The caller owns `*made`, also after a failure. */
static bool make_camera(const struct camera **made, const struct camera_params *params, enum up_axis up,
                        struct error *err)
{
    struct camera *camera = camera_copy(&DEFAULT_CAMERA);
    *made = camera;
    camera_follow_world(camera, UP_Y, up);
    return camera_update(camera, params, up, err) || error_prefix(err, "camera");
}

bool frame_options_from(struct frame_options *options, const struct frame_params *params, struct error *err)
{
    *options = (struct frame_options){
        .format = picture_format(&params->picture),
        .moment.play = playback_from(params->play.value),
        .look = params->look.given ? look_create(params->look.value) : NULL,
        .auto_fit.is_steady = true,
    };
    struct frame_format *format = &options->format;
    format->raw_depth = params->depth_format.value == DEPTH_F32 || format->encoding == COLOR_RAW;
    format->view_normals = params->normal_space.value == NORMALS_VIEW;
    format->objects = params->objects.value;
    format->depth_scale = params->depth_scale.value;
    if (params->passes.count > 0)
        format->outputs = 0;
    for (size_t i = 0; i < params->passes.count; i++)
        format->outputs |= 1u << params->passes.items[i].value;
    if (!params->camera.given)
        return true;
    options->is_only_lens = camera_params_are_only_lens(params->camera.value);
    /* A stream outlasts a change of the up axis, so the camera is made for both. */
    return make_camera(&options->camera, params->camera.value, UP_Y, err) &&
           make_camera(&options->z_up_camera, params->camera.value, UP_Z, err);
}

void frame_options_clear(struct frame_options *options)
{
    item_unref((void *)options->camera);
    item_unref((void *)options->z_up_camera);
    item_unref((void *)options->look);
    g_free(options->moment.play.clip);
    *options = (struct frame_options){0};
}

char *frame_view_key(const struct frame_options *options, const struct frame_params *params)
{
    struct frame_params own = *params; /* in which null and absent are the same */
    own.look.present = own.look.given;
    own.play.present = own.play.given;
    g_autoptr(cJSON) key = params_encode(&(struct encoder){.writes_defaults = true},
                                         FIELDS(LOOK_FIELD, PLAY_FIELD(frame_params)), &own);
    if (options->camera)
        write_camera(cJSON_AddObjectToObject(key, options->is_only_lens ? "lens" : "camera"),
                     options->camera);
    if (options->z_up_camera)
        write_camera(cJSON_AddObjectToObject(key, "z_up_camera"), options->z_up_camera);
    return cJSON_PrintUnformatted(key);
}

static cJSON *hundredths(double value)
{
    return json_number(round(100 * value) / 100);
}

static cJSON *stats_to_json(const struct picture *picture)
{
    static const char *const TIMERS[TIMER_COUNT] = {"upload", "draw", "read", "encode"};
    cJSON *stats = cJSON_CreateObject();
    json_add(stats, "drawn", json_number((double)picture->stats.drawn));
    json_add(stats, "culled", json_number((double)picture->stats.culled));
    json_add(stats, "draw_calls", json_number((double)picture->stats.draw_calls));
    json_add(stats, "triangles", json_number((double)picture->stats.triangles));
    cJSON *times = cJSON_AddObjectToObject(stats, "ms");
    json_add(times, "import", hundredths((double)picture->import_microseconds / 1000));
    json_add(times, "plan", hundredths((double)picture->plan_microseconds / 1000));
    for (int i = 0; i < TIMER_COUNT; i++)
        json_add(times, TIMERS[i], hundredths(picture->header.milliseconds[i]));
    return stats;
}

static char *too_far_warning(const struct depth_overflow *overflow, double scale)
{
    return g_strdup_printf(
        "the depth PNG is saturated: with a depth_scale of %g it reaches %g, but %u pixels are "
        "farther, up to %g; set depth_scale to %g or more, or depth_format to f32",
        scale, UINT16_MAX * scale, overflow->pixels, overflow->worst,
        pow(10, ceil(log10((double)overflow->worst / UINT16_MAX))));
}

static char *too_near_warning(const struct depth_overflow *overflow, double scale)
{
    g_autofree char *cure =
        overflow->worst > 0
            ? g_strdup_printf("set depth_scale to %g or less", pow(10, floor(log10((double)overflow->worst))))
            : g_strdup("move the camera's eye back");
    return g_strdup_printf(
        "the depth PNG is saturated: with a depth_scale of %g it starts at %g, but %u pixels are "
        "nearer, down to %g; %s, or set depth_format to f32",
        scale, scale, overflow->pixels, overflow->worst, cure);
}

static void write_depth_warnings(cJSON *object, const struct picture *picture)
{
    const struct picture_header *header = &picture->header;
    double scale = picture->format.depth_scale;
    g_autofree char *far = header->too_far.pixels ? too_far_warning(&header->too_far, scale) : NULL;
    g_autofree char *near = header->too_near.pixels ? too_near_warning(&header->too_near, scale) : NULL;
    cJSON *warnings = far || near ? cJSON_AddArrayToObject(object, "warnings") : NULL;
    if (far)
        json_append(warnings, cJSON_CreateString(far));
    if (near)
        json_append(warnings, cJSON_CreateString(near));
}

void write_frame_subject(cJSON *object, double seconds, uint64_t revision)
{
    json_add(object, "time", json_number(seconds));
    json_add(object, "revision", json_number((double)revision));
}

void write_picture(cJSON *object, const struct picture *picture, struct reply *reply, bool binary)
{
    const char *const keys[OUTPUT_COUNT] = {picture->format.encoding == COLOR_PNG ? "png" : "image",
                                            "depth",
                                            "normal",
                                            "id",
                                            "label",
                                            "position"};
    json_add(object, "width", json_number(picture->format.width));
    json_add(object, "height", json_number(picture->format.height));
    for (enum output pass = 0; pass < OUTPUT_COUNT; pass++) {
        const struct list_range *range = &picture->header.outputs[pass];
        if (picture->format.outputs >> pass & 1)
            json_add(
                object, keys[pass],
                reply_embed(reply, &(struct slice){picture->answer, range->offset, range->size}, binary));
    }
    if (picture->format.outputs >> OUTPUT_DEPTH & 1 && !picture->format.raw_depth)
        json_add(object, "depth_scale", json_number(picture->format.depth_scale));
    write_depth_warnings(object, picture);
    if (picture->format.outputs >> OUTPUT_ID & 1) {
        cJSON *ids = cJSON_AddArrayToObject(object, "ids");
        json_append(ids, cJSON_CreateNull());
        for (guint i = 0; i < picture->id_table->len; i++)
            json_append(ids, cJSON_CreateString(g_array_index(picture->id_table, struct id_entry, i).node));
    }
    if (camera_distance(&picture->camera) > 0)
        json_add(object, "camera",
                 frame_camera_to_json(&picture->camera, picture->format.width, picture->format.height));
    if (picture->format.objects)
        json_add(object, "objects", objects_to_json(picture));
    json_add(object, "stats", stats_to_json(picture));
}
