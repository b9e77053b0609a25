#include "commands/picture.h"

const struct field PICTURE_FIELDS[] = {
    {"width", VALUE_INTEGER, "In pixels.", .fallback = "512", .least = 1, .most = MAX_FRAME_SIDE},
    {"height", VALUE_INTEGER, "In pixels.", .fallback = "512", .least = 1, .most = MAX_FRAME_SIDE},
    {"antialias", VALUE_BOOLEAN, "Four samples for each pixel.", .fallback = "true"},
    {"binary", VALUE_BOOLEAN, "Send pictures as raw bytes after the reply, not as base64."},
    {0},
};

static const struct field STATS_FIELDS[] = {
    {"drawn", VALUE_INTEGER, "Part instances in view."},
    {"culled", VALUE_INTEGER, "Part instances out of view."},
    {"draw_calls", VALUE_INTEGER, "Instances of one part and material share one."},
    {"triangles", VALUE_INTEGER, "Of those drawn."},
    {"ms", VALUE_OBJECT, "Milliseconds to `upload`, `draw`, `read` and `encode`."},
    {0},
};

const struct field PICTURE_RESULT_FIELDS[] = {
    {"png", VALUE_BLOB, "The picture."},
    {"stats", VALUE_OBJECT, "What it took.", .fields = STATS_FIELDS},
    {0},
};

struct frame_options picture_options(const cJSON *params)
{
    return (struct frame_options){
        .width = (uint32_t)param_number(params, "width", 0),
        .height = (uint32_t)param_number(params, "height", 0),
        .antialias = param_flag(params, "antialias"),
    };
}

void write_picture(struct call *call, const struct picture *picture)
{
    static const char *const STAGES[STAGE_COUNT] = {"upload", "draw", "read", "encode"};
    call_add_blob(call, call->result, "png", &picture->png);
    cJSON *stats = cJSON_AddObjectToObject(call->result, "stats");
    json_add(stats, "drawn", json_number((double)picture->stats.drawn));
    json_add(stats, "culled", json_number((double)picture->stats.culled));
    json_add(stats, "draw_calls", json_number((double)picture->stats.draw_calls));
    json_add(stats, "triangles", json_number((double)picture->stats.triangles));
    cJSON *times = cJSON_AddObjectToObject(stats, "ms");
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        json_add(times, STAGES[stage], json_float(picture->header.milliseconds[stage]));
}

static bool render_frame(struct call *call, struct error *err)
{
    struct frame_options options = picture_options(call->params);
    struct picture picture;
    if (!render_picture(call->worker, call->state, &options, &picture, err))
        return false;
    write_picture(call, &picture);
    blob_unref(picture.png.blob);
    return true;
}

const struct method FRAME_METHODS[] = {
    {
        "frame.render",
        "Draws the scene as it is now.",
        .params = PICTURE_FIELDS,
        .result = PICTURE_RESULT_FIELDS,
        .example = "{\"width\": 640, \"height\": 360}",
        .steps = {[PHASE_READ] = take_snapshot, [PHASE_RENDER] = render_frame},
        STATE(struct snapshot, clear_snapshot),
        .is_slow = slow_in_large_scene,
    },
    {0},
};
