#include "render/gl/clearing.h"

/* One thread does this, while all of them share a glClear. A scissored glClear would be drawn with a shader,
 * which costs several times as much as either. */
static void fill(const struct target *target, struct pixel_rect rect, const float value[4])
{
    static const GLenum FORMATS[] = {
        [FORMAT_COLOR] = GL_RGBA, [FORMAT_INTEGER] = GL_RED_INTEGER, [FORMAT_DEPTH] = GL_DEPTH_COMPONENT};
    enum format_kind kind = target_format_kind(target->desc.format);
    bool is_integer = kind == FORMAT_INTEGER;
    if (pixel_rect_area(rect) > 0)
        glClearTexSubImage(target->texture, 0, (GLint)rect.x, (GLint)rect.y, 0, (GLsizei)rect.width,
                           (GLsizei)rect.height, 1, FORMATS[kind], is_integer ? GL_UNSIGNED_INT : GL_FLOAT,
                           is_integer ? NULL : value);
}

/* `inner` lies within `outer`. */
static void fill_around(const struct target *target, struct pixel_rect outer, struct pixel_rect inner,
                        const float value[4])
{
    uint32_t right = inner.x + inner.width, bottom = inner.y + inner.height;
    const struct pixel_rect sides[] = {
        {outer.x, outer.y, outer.width, inner.y - outer.y},
        {outer.x, inner.y, inner.x - outer.x, inner.height},
        {right, inner.y, outer.x + outer.width - right, inner.height},
        {outer.x, bottom, outer.width, outer.y + outer.height - bottom},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        fill(target, sides[i], value);
}

static struct pixel_rect part_cleared_ahead(const struct target *target, const struct clear *clear)
{
    for (int i = 0; i < 4; i++)
        if (target->held.value[i] != clear->value[i])
            return (struct pixel_rect){0};
    return pixel_rect_overlap(target->held.rect, clear->rect);
}

bool clear_in_part(struct target *target, const struct clear *clear)
{
    target->last_clear = *clear;
    struct pixel_rect done = part_cleared_ahead(target, clear);
    size_t left = pixel_rect_area(clear->rect) - pixel_rect_area(done);
    if (2 * left >= (size_t)target->desc.width * target->desc.height)
        return false;
    if (pixel_rect_area(done) > 0)
        fill_around(target, clear->rect, done, clear->value);
    else
        fill(target, clear->rect, clear->value);
    return true;
}

bool clear_one_ahead(struct target_pool *pool)
{
    for (GList *link = pool->targets.head; link; link = link->next) {
        struct target *target = link->data;
        if (target->is_regular && !target->in_use && pixel_rect_area(target->last_clear.rect) > 0) {
            fill(target, target->last_clear.rect, target->last_clear.value);
            target->held = target->last_clear;
            target->last_clear = (struct clear){0};
            return true;
        }
    }
    return false;
}
