#include "pool/rendering.h"

#include "model/model.h"

static bool send_list(struct process *renderer, enum message_type type, const struct frame *frame)
{
    for (guint i = 0; i < frame->models->len; i++) {
        const struct model *model = frame->models->pdata[i];
        if (g_hash_table_add(renderer->held, GSIZE_TO_POINTER(model->id)) &&
            !process_send(renderer, &(struct message){.type = MESSAGE_HOLD, .block_id = model->id},
                          model->blob))
            return false;
    }
    return process_send(renderer, &(struct message){.type = type}, frame->draw_list);
}

static bool send_frame(struct process *renderer, const void *data)
{
    const struct frame *frame = data;
    return (!frame->shadow_source || send_list(renderer, MESSAGE_SHADOWS, frame->shadow_source)) &&
           send_list(renderer, MESSAGE_DRAW, frame);
}

static bool lies_within(struct list_range range, const struct blob *answer)
{
    return range.offset <= answer->size && range.size <= answer->size - range.offset;
}

static bool read_header(struct picture *picture, struct error *err)
{
    const struct blob *answer = picture->answer;
    bool whole = answer->size >= sizeof picture->header;
    memcpy(&picture->header, answer->data, whole ? sizeof picture->header : 0);
    whole &= lies_within(picture->header.objects, answer);
    for (enum output output = 0; output < OUTPUT_COUNT; output++)
        whole &= lies_within(picture->header.outputs[output], answer);
    return whole || error_set(err, ERROR_INTERNAL, "the renderer's answer holds no picture");
}

static bool unpack(const struct frame *frame, struct picture *picture, struct error *err)
{
    if (!read_header(picture, err))
        return false;
    const struct draw_list *list = (const struct draw_list *)frame->draw_list->data;
    const struct pick_hit *picked = &picture->header.picked;
    picture->format = list->format;
    picture->camera = frame->camera;
    picture->stats = frame->stats;
    picture->id_table = g_array_ref(frame->id_table);
    picture->picked_point = frame_unproject(frame, list->format.pick_x, list->format.pick_y, picked->depth);
    picture->picked_normal = affine_direction(&list->camera_pose, vec_from_floats(picked->normal));
    picture->animating = frame->animating;
    return true;
}

bool render_picture(struct process *renderer, const struct snapshot *snapshot,
                    const struct frame_options *options, struct picture *picture, struct error *err)
{
    gint64 start = g_get_monotonic_time();
    struct frame frame;
    struct answer answer = {0};
    bool drawn = frame_plan(&frame, snapshot, options, err);
    picture->plan_microseconds = g_get_monotonic_time() - start;
    renderer->samples = frame_format_is_sampled(&options->format) ? (uint32_t)options->format.samples : 0;
    drawn = drawn && process_run(renderer, send_frame, &frame, &answer, err);
    renderer->samples = 0;
    picture->answer = g_steal_pointer(&answer.blob);
    drawn = drawn && unpack(&frame, picture, err);
    picture->microseconds = g_get_monotonic_time() - start;
    answer_clear(&answer);
    frame_clear(&frame);
    return drawn;
}

static bool send_sheet(struct process *renderer, const void *job)
{
    return process_send(renderer, &(struct message){.type = MESSAGE_SHEET}, job);
}

bool render_sheet(struct process *renderer, const struct blob *job, struct picture *picture,
                  struct error *err)
{
    struct answer answer = {0};
    bool done = process_run(renderer, send_sheet, job, &answer, err);
    picture->answer = g_steal_pointer(&answer.blob);
    picture->format = ((const struct sheet_job *)job->data)->format;
    answer_clear(&answer);
    return done && read_header(picture, err);
}

void picture_clear(struct picture *picture)
{
    g_clear_pointer(&picture->answer, blob_unref);
    g_clear_pointer(&picture->id_table, g_array_unref);
}

static bool send_shader(struct process *renderer, const void *source)
{
    return process_send(renderer, &(struct message){.type = MESSAGE_COMPILE}, source);
}

cJSON *compile_shader(struct process *renderer, GBytes *source, struct error *err)
{
    struct blob *text = blob_from_bytes(g_bytes_get_data(source, NULL), g_bytes_get_size(source), err);
    struct answer answer = {0};
    cJSON *description = text && process_run(renderer, send_shader, text, &answer, err)
                             ? json_parse((const char *)answer.blob->data, answer.blob->size, 16 * MIB, err)
                             : NULL;
    answer_clear(&answer);
    blob_unref(text);
    return description;
}
