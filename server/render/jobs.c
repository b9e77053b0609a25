#include "render/jobs.h"

#include "picture/sheet.h"
#include "render/encode/whole_image.h"
#include "render/passes/list.h"
#include "render/shared_shadows.h"

static bool draw_list(struct pass_context *context, const struct draw_list *list,
                      const struct pass *const *passes, struct error *err)
{
    context->list = list;
    context->antialiasing = antialiasing_choose(context->renderer, list);
    return passes_run_frame(context, passes, err);
}

static bool draw_scene(struct pass_context *context, const struct draw_list *list, struct error *err)
{
    return draw_list(context, list,
                     frame_format_is_sampled(&list->format) ? SAMPLED_FRAME_PASSES : FRAME_PASSES, err);
}

static bool draw_distorted(struct pass_context *context, const struct draw_list *headers, struct error *err)
{
    const struct draw_list *overlay = &headers[LENS_OVERLAY];
    bool has_overlay =
        overlay->sections[SECTION_SCREEN_DRAWS].count || overlay->sections[SECTION_SCREEN_SPLATS].count;
    context->warp = warp_create(&context->writer, &context->renderer->rays);
    bool drawn = (!has_overlay || draw_list(context, overlay, OVERLAY_PASSES, err)) &&
                 draw_scene(context, &headers[LENS_PINHOLE], err);
    if (drawn)
        warp_finish(context->warp);
    g_clear_pointer(&context->warp, warp_destroy);
    return drawn;
}

struct blob *job_draw_frame(struct renderer *renderer, const struct draw_list *list, bool (*on_sample)(void),
                            struct error *err)
{
    struct pass_context context = {renderer, list, .on_sample = on_sample,
                                   .timer_start = g_get_monotonic_time()};
    frame_writer_init(&context.writer, list);
    bool drawn = shared_shadows_lend(&context, err) && renderer_upload(renderer, list, err);
    pass_add_time(&context, TIMER_UPLOAD);
    drawn = drawn && (draw_lens_distorts(&list->lens) ? draw_distorted : draw_scene)(&context, list, err);
    if (list->is_decorated)
        context.writer.header.blank = !context.shows_scene;
    if (!drawn && err->kind != ERROR_BUSY)
        renderer_recover(renderer);
    bool encoded = drawn && frame_writer_end_outputs(&context.writer, err);
    pass_add_time(&context, TIMER_ENCODE);
    struct blob *answer = encoded ? frame_writer_finish(&context.writer, err) : NULL;
    frame_writer_clear(&context.writer);
    return answer;
}

static bool compose_sheet(struct image *sheet, const struct blob *job, struct error *err)
{
    const struct sheet_job *request = (const struct sheet_job *)job->data;
    struct image cell = {request->format.width, request->format.height, 8, (void *)(request + 1)};
    if (job->size != sizeof *request + request->count * image_area(&cell) * CHANNELS)
        return error_set(err, ERROR_INTERNAL, "the views of a sheet have the wrong size");
    if (!sheet_create(sheet, &cell, (unsigned)request->count, err))
        return false;
    for (unsigned i = 0; i < request->count; i++, cell.pixels = image_row(&cell, cell.height))
        sheet_paste(sheet, &cell, i);
    return true;
}

struct blob *job_make_sheet(const struct blob *job, struct error *err)
{
    gint64 start = g_get_monotonic_time();
    struct picture_header header = {0};
    struct blob_writer answer = {0};
    struct image sheet = {0};
    blob_writer_reserve(&answer, sizeof header);
    bool done = compose_sheet(&sheet, job, err) &&
                whole_image_write(&answer, &sheet, &((const struct sheet_job *)job->data)->format, err);
    g_free(sheet.pixels);
    if (!done) {
        blob_writer_discard(&answer);
        return NULL;
    }
    header.outputs[OUTPUT_COLOR] = (struct list_range){sizeof header, answer.size - sizeof header};
    header.milliseconds[TIMER_ENCODE] = (float)(g_get_monotonic_time() - start) / 1000;
    blob_writer_overwrite(&answer, 0, &header, sizeof header);
    return blob_writer_finish(&answer, err);
}

/* A driver makes machine code only when it first draws, and that is where a bad shader hangs or crashes it.
 */
static bool draw_once(struct renderer *renderer, const char *source, struct error *err)
{
    const struct user_program *program =
        user_programs_get(&renderer->user_programs, source, SHADER_COLOR, err);
    return renderer_try_program(renderer, program->name, err);
}

struct blob *job_compile_shader(struct renderer *renderer, const char *source, struct error *err)
{
    g_autoptr(cJSON) description = user_programs_describe(&renderer->user_programs, source);
    if (!json_get(description, "log") && !draw_once(renderer, source, err))
        return NULL;
    char *text = cJSON_PrintUnformatted(description);
    struct blob *answer = blob_from_bytes(text, strlen(text), err);
    cJSON_free(text);
    return answer;
}
