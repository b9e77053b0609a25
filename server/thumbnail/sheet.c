/* The daemon decodes no picture, so the views are drawn raw, and go back to the renderer to be encoded. */
#include "thumbnail/sheet.h"

#include "base/memory.h"
#include "picture/sheet.h"

struct cells {
    struct blob_writer job;
    struct picture sums; /* only its stats and times */
};

static void add_costs(struct picture *sums, const struct picture *picture)
{
    sums->stats.drawn += picture->stats.drawn;
    sums->stats.culled += picture->stats.culled;
    sums->stats.draw_calls += picture->stats.draw_calls;
    sums->stats.triangles += picture->stats.triangles;
    sums->plan_microseconds += picture->plan_microseconds;
    for (int i = 0; i < TIMER_COUNT; i++)
        sums->header.milliseconds[i] += picture->header.milliseconds[i];
}

static bool add_cell(struct picture *picture, void *context, struct error *err)
{
    struct cells *cells = context;
    const struct list_range *pixels = &picture->header.outputs[OUTPUT_COLOR];
    if (!memory_admit(pixels->size, err))
        return false;
    blob_writer_append(&cells->job, picture->answer->data + pixels->offset, pixels->size);
    add_costs(&cells->sums, picture);
    return true;
}

bool thumbnail_draw_sheet(const struct thumbnail *thumbnail, struct process *renderer, struct error *err)
{
    struct cells cells = {0};
    blob_writer_append(&cells.job, &(struct sheet_job){thumbnail->format, thumbnail->drawn_count},
                       sizeof(struct sheet_job));
    struct thumbnail views = *thumbnail;
    views.format.encoding = COLOR_RAW;
    views.on_picture = add_cell;
    views.context = &cells;
    struct blob *job = thumbnail_draw(&views, renderer, err) ? blob_writer_finish(&cells.job, err) : NULL;
    blob_writer_discard(&cells.job);

    struct picture sheet = {0};
    bool drawn = job && render_sheet(renderer, job, &sheet, err);
    blob_unref(job);
    struct image size =
        sheet_size((unsigned)thumbnail->drawn_count, thumbnail->format.width, thumbnail->format.height);
    sheet.format.width = size.width;
    sheet.format.height = size.height;
    add_costs(&sheet, &cells.sums);
    drawn = drawn && thumbnail->on_picture(&sheet, thumbnail->context, err);
    picture_clear(&sheet);
    return drawn;
}
