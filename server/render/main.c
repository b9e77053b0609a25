/* diorama-render: turns draw lists into PNGs, for as long as the daemon wants. base/message.h has the
 * conversation. */
#include <malloc.h>

#include "base/worker.h"
#include "render/context.h"
#include "render/draw.h"
#include "render/picture.h"
#include "render/residents.h"

struct stopwatch {
    gint64 last;
    struct drawn_header *header;
};

static void end_stage(struct stopwatch *watch, enum render_stage stage)
{
    gint64 now = g_get_monotonic_time();
    watch->header->milliseconds[stage] = (float)(now - watch->last) / 1000;
    watch->last = now;
}

static bool draw_pixels(const struct draw_list *list, uint8_t *pixels, struct stopwatch *watch,
                        struct error *err)
{
    const struct target *target = target_for(list->width, list->height, list->antialias, err);
    if (!target || !draw_upload(list, err))
        return false;
    end_stage(watch, STAGE_UPLOAD);
    if (!draw_all(list, target, err))
        return false;
    end_stage(watch, STAGE_DRAW);
    target_read(target, list->covered, pixels);
    end_stage(watch, STAGE_READ);
    return true;
}

static struct blob *render(const struct draw_list *list, struct error *err)
{
    struct drawn_header header = {0};
    struct stopwatch watch = {g_get_monotonic_time(), &header};
    g_autofree uint8_t *pixels = g_malloc_n((size_t)list->covered.width * list->covered.height, 4);
    if (pixels && !draw_pixels(list, pixels, &watch, err))
        return NULL;

    struct blob_writer answer = {0};
    blob_writer_reserve(&answer, sizeof header);
    picture_write(&answer, list, pixels);
    header.blank = picture_is_blank(list, pixels);
    end_stage(&watch, STAGE_ENCODE);
    blob_writer_overwrite(&answer, 0, &header, sizeof header);
    return blob_writer_finish(&answer, err);
}

static void answer_draw(struct blob *list)
{
    struct error err;
    struct blob *answer = render((const struct draw_list *)list->data, &err);
    if (answer)
        worker_send(MESSAGE_DONE, "", answer);
    else
        worker_send_error(&err);
    if (!answer)
        residents_drop_all_copies();
    blob_unref(answer);
    blob_unref(list);
    residents_end_frame();
}

int main(int argc, char **argv)
{
    uint64_t memory = worker_init(argc, argv);
    /* A frame's buffers are then reused, where malloc would map and fault them in anew each time. */
    mallopt(M_MMAP_THRESHOLD, 32 * MIB);
    mallopt(M_TRIM_THRESHOLD, 32 * MIB);

    struct error err;
    const char *renderer = context_open(argc > 2 ? argv[2] : "auto", &err);
    if (!renderer) {
        worker_send_error(&err);
        return 1;
    }
    draw_init();
    residents_init(memory / 4);
    worker_send(MESSAGE_READY, renderer, NULL);

    struct message message;
    for (struct blob *blob; worker_receive(&message, &blob);) {
        if (message.type == MESSAGE_HOLD)
            residents_hold(message.block_id, blob);
        else if (message.type == MESSAGE_FORGET)
            residents_forget(message.block_id);
        else
            answer_draw(blob);
    }
    return 0;
}
