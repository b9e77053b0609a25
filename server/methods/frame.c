#include "methods/service.h"
#include "scene_json/picture.h"
#include "scene_json/report.h"

/* Only frame.pick has `x` and `y`. */
struct render_params {
    struct frame_params frame;
    struct number_param time;
    struct flag_param live;
    struct integer_param x, y;
};

/* frame_options_clear must follow, also after a failure. */
static bool options_for(const struct call *call, struct frame_options *options, struct error *err)
{
    const struct render_params *params = call->params;
    bool valid = frame_options_from(options, &params->frame, err);
    options->moment.seconds = params->time.value;
    if (params->live.value)
        options->moment.clock = call->context->hosted->created + llround(params->time.value * G_USEC_PER_SEC);
    return valid;
}

static bool render_frame(struct call *call, struct error *err)
{
    const struct render_params *params = call->params;
    struct frame_options options;
    struct picture picture = {0};
    bool drawn = options_for(call, &options, err) &&
                 render_picture(call->worker, call->state, &options, &picture, err);
    if (drawn) {
        json_add(call->result, "time", json_number(params->time.value));
        write_picture(call->result, &picture, call->context->reply, params->frame.picture.binary.value);
    }
    picture_clear(&picture);
    frame_options_clear(&options);
    return drawn;
}

static uint64_t frame_size(const struct call *call)
{
    const struct render_params *params = call->params;
    return frame_params_size(&params->frame);
}

/* A pick draws no images, only what lies at one pixel. Lines are too thin to aim at, so a pick that passes
 * between them and meets nothing is tried again on the faces. */
static bool draw_pick(struct call *call, struct frame_options *options, struct picture *picture,
                      struct error *err)
{
    const struct render_params *params = call->params;
    options->format.outputs = 0;
    options->format.pick_x = (uint32_t)params->x.value;
    options->format.pick_y = (uint32_t)params->y.value;
    if (!render_picture(call->worker, call->state, options, picture, err))
        return false;
    if (picture->header.picked.id != 0 || !picture->stats.has_wireframes)
        return true;
    picture_clear(picture);
    options->fills_wireframes = true;
    return render_picture(call->worker, call->state, options, picture, err);
}

static void write_pick(cJSON *result, const struct picture *picture)
{
    const struct pick_hit *hit = &picture->header.picked;
    if (hit->id == 0 || hit->id > picture->id_table->len) {
        cJSON_AddNullToObject(result, "node");
        return;
    }
    const struct id_entry *entry = &g_array_index(picture->id_table, struct id_entry, hit->id - 1);
    cJSON_AddStringToObject(result, "node", entry->node);
    json_add(result, "part",
             *entry->part ? cJSON_CreateString(entry->part) : json_number(entry->part_number));
    json_add(result, "instance", index_or_null(entry->instance));
    json_add(result, "label", entry->label ? json_number(entry->label) : cJSON_CreateNull());
    json_add(result, "point", json_numbers(picture->picked_point.at, 3));
    json_add(result, "normal", json_numbers(picture->picked_normal.at, 3));
    json_add(result, "depth", json_float(hit->depth));
}

static bool pick(struct call *call, struct error *err)
{
    const struct render_params *params = call->params;
    struct frame_format size = picture_format(&params->frame.picture);
    if (params->x.value >= size.width || params->y.value >= size.height)
        return error_set(err, ERROR_INVALID_PARAMS, "x and y lie outside the %ux%u frame", size.width,
                         size.height);
    struct frame_options options;
    struct picture picture = {0};
    bool drawn = options_for(call, &options, err) && draw_pick(call, &options, &picture, err);
    if (drawn)
        write_pick(call->result, &picture);
    picture_clear(&picture);
    frame_options_clear(&options);
    return drawn;
}

static const struct field MOMENT_FIELDS[] = {
    TIME_FIELD(render_params),
    {PARAM(render_params, live),
     "Whether `time` is that of a stream's frame. Each node's clips have then played since they were "
     "started, as they have in a stream.",
     .fallback = "false"},
    {0},
};

static const struct field PICKED_FRAME_FIELDS[] = {
    GROUP(frame_params, picture, FIELDS(WIDTH_FIELD, HEIGHT_FIELD)),
    CAMERA_FIELD,
    LOOK_FIELD,
    PLAY_FIELD(frame_params),
    {0},
};

static const struct field PICK_FIELDS[] = {
    {PARAM(render_params, x), "The column of the pixel, counted from 0 at the left.", .required = true,
     .most = MAX_FRAME_SIDE},
    {PARAM(render_params, y), "The row of the pixel, counted from 0 at the top.", .required = true,
     .most = MAX_FRAME_SIDE},
    GROUP(render_params, frame, PICKED_FRAME_FIELDS),
    {.type = VALUE_GROUP, .fields = MOMENT_FIELDS},
    {0},
};

static const struct field PICK_RESULT[] = {
    {"node", VALUE_NAME,
     "The name of the node at that pixel. If there is none, this is null and the other members are absent."},
    {"part", VALUE_KEY, "The name of the model's part at that pixel, or its number if it has no name."},
    {"instance", VALUE_INTEGER, "The index among the node's `instances`, or null if it has none."},
    {"label", VALUE_INTEGER, "The label that the `label` pass shows there, or null if there is none."},
    {"point", VALUE_VEC, "The point on the surface, in world space."},
    {"normal", VALUE_VEC, "The normal of the surface, in world space."},
    {"depth", VALUE_NUMBER, "The distance to the point along the view axis."},
    {0},
};

const struct method FRAME_METHODS[] = {
    {
        "frame.render",
        "Draws the scene as it is now.",
        PARAMS(render_params, FIELDS(GROUP(render_params, frame, FRAME_FIELDS),
                                     {.type = VALUE_GROUP, .fields = MOMENT_FIELDS})),
        .result = FRAME_RESULT_FIELDS,
        .example = "{\"width\": 640, \"height\": 360}",
        READS_SNAPSHOT,
        .steps[PHASE_RENDER] = render_frame,
        .result_size = frame_size,
    },
    {
        "frame.pick",
        "Says what lies at one pixel of a frame, as its `depth`, `normal` and `id` images would show it.",
        "If those images would show nothing there because the pixel lies between the lines of a wireframe, "
        "it gives the face that the lines surround.",
        PARAMS(render_params, PICK_FIELDS),
        .result = PICK_RESULT,
        .example = "{\"x\": 320, \"y\": 180, \"width\": 640, \"height\": 360}",
        READS_SNAPSHOT,
        .steps[PHASE_RENDER] = pick,
    },
    {0},
};
