#include "methods/service.h"
#include "pool/views.h"
#include "scene_json/picture.h"
#include "scene_json/report.h"

#define MAX_VIEW_PIXELS ((uint64_t)MAX_FRAME_SIDE * MAX_FRAME_SIDE) /* of all views together */

struct view_param POINTER_TO(struct frame_params);

/* Only frame.render has `views`, and only frame.pick has `x` and `y`. */
struct render_params {
    struct frame_params frame;
    struct LIST_OF(struct view_param) views;
    struct number_param time;
    struct flag_param live, shared_memory;
    struct integer_param x, y;
};

/* frame_options_clear must follow, also after a failure. */
static bool options_for(const struct call *call, const struct frame_params *frame,
                        struct frame_options *options, struct error *err)
{
    const struct render_params *params = call->params;
    bool valid = frame_options_from(options, frame, err);
    options->moment.seconds = params->time.value;
    if (params->live.value)
        options->moment.clock = call->context->hosted->created + llround(params->time.value * G_USEC_PER_SEC);
    return valid;
}

static void write_frame(const struct call *call, cJSON *result, const struct view *view, bool binary)
{
    const struct render_params *params = call->params;
    write_frame_subject(result, view->options.moment.seconds, call->context->revision);
    write_picture(result, &view->picture, call->context->reply, binary || params->shared_memory.value);
    if (view->shares_shadows)
        cJSON_AddTrueToObject(json_get(result, "stats"), "shared_shadows");
}

static void view_clear(struct view *view)
{
    picture_clear(&view->picture);
    frame_options_clear(&view->options);
}

static bool render_one(struct call *call, struct error *err)
{
    const struct render_params *params = call->params;
    struct view view = {0};
    bool drawn = options_for(call, &params->frame, &view.options, err) &&
                 render_picture(call->worker, call->state, &view.options, &view.picture, err);
    if (drawn)
        write_frame(call, call->result, &view, params->frame.picture.binary.value);
    view_clear(&view);
    return drawn;
}

/* What a view does not say comes from the request. */
static struct frame_params view_params(const struct render_params *params, size_t index)
{
    struct frame_params frame = params->frame;
    params_overlay(FRAME_FIELDS, &frame, params->views.items[index].value);
    return frame;
}

static bool check_views(const struct render_params *params, struct error *err)
{
    uint64_t pixels = 0;
    for (size_t i = 0; i < params->views.count; i++) {
        if (params->views.items[i].value->play.present)
            return error_set(err, ERROR_INVALID_PARAMS,
                             "views[%zu].play belongs beside `views`, since all views show the same poses",
                             i);
        struct picture_params picture = view_params(params, i).picture;
        pixels += (uint64_t)(picture.width.value * picture.height.value);
    }
    return pixels <= MAX_VIEW_PIXELS ||
           error_set(err, ERROR_LIMIT,
                     "the views have %" G_GUINT64_FORMAT " pixels together; the limit is %" G_GUINT64_FORMAT,
                     pixels, MAX_VIEW_PIXELS);
}

static bool name_view(struct call *call, size_t index, struct error *err)
{
    call_add_error_data(call, "index", json_number((double)index));
    return error_prefix(err, "views[%zu]", index);
}

static bool draw_views(struct call *call, struct view *views, size_t count, struct error *err)
{
    const struct render_params *params = call->params;
    for (size_t i = 0; i < count; i++) {
        struct frame_params frame = view_params(params, i);
        views[i].has_own_look = params->views.items[i].value->look.present;
        if (!options_for(call, &frame, &views[i].options, err))
            return name_view(call, i, err);
    }
    size_t failed;
    return count == 0 || render_views(call->worker, call->state, views, count, &failed, err) ||
           (failed < count && name_view(call, failed, err));
}

static bool render_many(struct call *call, struct error *err)
{
    const struct render_params *params = call->params;
    size_t count = params->views.count;
    g_autofree struct view *views = g_new0(struct view, count);
    bool drawn = check_views(params, err) && draw_views(call, views, count, err);
    json_add(call->result, "time", json_number(params->time.value));
    json_add(call->result, "revision", json_number((double)call->context->revision));
    cJSON *results = cJSON_AddArrayToObject(call->result, "views");
    for (size_t i = 0; i < count; i++) {
        if (drawn)
            write_frame(call, json_append(results, cJSON_CreateObject()), &views[i],
                        view_params(params, i).picture.binary.value);
        view_clear(&views[i]);
    }
    return drawn;
}

static bool render(struct call *call, struct error *err)
{
    const struct render_params *params = call->params;
    call->context->reply->shares_memory = params->shared_memory.value && call->context->session->is_local;
    return params->views.given ? render_many(call, err) : render_one(call, err);
}

static uint64_t render_size(const struct call *call)
{
    const struct render_params *params = call->params;
    uint64_t size = params->views.given ? 0 : frame_params_size(&params->frame);
    for (size_t i = 0; i < params->views.count; i++) {
        struct frame_params frame = view_params(params, i);
        size += frame_params_size(&frame);
    }
    return size;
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
    bool drawn = options_for(call, &params->frame, &options, err) && draw_pick(call, &options, &picture, err);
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

static const struct field RENDER_FIELDS[] = {
    GROUP(render_params, frame, FRAME_FIELDS),
    {OBJECTS(VALUE_LIST, render_params, views, .fields = FRAME_FIELDS, .terse = true),
     "Several frames to draw of the same scene and time. Each view may have its own `camera`, `width`, "
     "`height` and `passes`, or any other parameter above but `play`, and takes the rest from the request. "
     "Together they may have as many pixels as the largest frame.",
     .length = MAX_VIEWS},
    SHARED_MEMORY_FIELD(render_params),
    {.type = VALUE_GROUP, .fields = MOMENT_FIELDS},
    {0},
};

static const struct field RENDER_RESULT[] = {
    RESULT_GROUP(FRAME_RESULT_FIELDS),
    {"views", VALUE_LIST,
     "One frame's result for each of the request's `views`. Only `time` and `revision` stand beside it.",
     ITEMS(.type = VALUE_OBJECT)},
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
        PARAMS(render_params, RENDER_FIELDS),
        .result = RENDER_RESULT,
        .example = "{\"width\": 640, \"height\": 360}",
        READS_SNAPSHOT,
        .steps[PHASE_RENDER] = render,
        .result_size = render_size,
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
