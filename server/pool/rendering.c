#include "pool/rendering.h"

#include "model/model.h"

static bool send_frame(struct process *renderer, const void *data)
{
    const struct frame *frame = data;
    for (guint i = 0; i < frame->models->len; i++) {
        const struct model *model = frame->models->pdata[i];
        if (g_hash_table_add(renderer->held, GSIZE_TO_POINTER(model->id)) &&
            !process_send(renderer, &(struct message){.type = MESSAGE_HOLD, .block_id = model->id},
                          model->blob))
            return false;
    }
    return process_send(renderer, &(struct message){.type = MESSAGE_DRAW}, frame->draw_list);
}

static bool unpack(struct blob *answer, struct picture *picture, struct error *err)
{
    if (answer->size <= sizeof picture->header)
        return error_set(err, ERROR_INTERNAL, "the renderer's answer holds no picture");
    memcpy(&picture->header, answer->data, sizeof picture->header);
    picture->png =
        (struct slice){blob_ref(answer), sizeof picture->header, answer->size - sizeof picture->header};
    return true;
}

bool render_picture(struct process *renderer, const struct snapshot *snapshot,
                    const struct frame_options *options, struct picture *picture, struct error *err)
{
    struct frame frame;
    struct answer answer = {0};
    bool drawn = frame_plan(&frame, snapshot, options, err) &&
                 process_run(renderer, send_frame, &frame, &answer, err) && unpack(answer.blob, picture, err);
    picture->stats = frame.stats;
    answer_clear(&answer);
    frame_clear(&frame);
    return drawn;
}
