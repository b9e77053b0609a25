#include "render/pass_targets.h"

#include "base/color.h"
#include "render/gl/clearing.h"
#include "render/gl/framebuffer.h"
#include "render/sky_parts.h"

#define MAX_REDUCED_SIDE 2048

/* A target's size in one frame. */
struct extent {
    uint32_t width, height, samples, layers;
    struct pixel_rect drawn;
    struct viewport viewport;
};

static struct extent whole_extent(uint32_t width, uint32_t height, uint32_t layers)
{
    return (struct extent){width, height, .layers = layers, .drawn = {0, 0, width, height},
                           .viewport = {width, height, .rows = height}};
}

static struct extent tile_extent(const struct pass_context *context, enum antialiasing antialiasing)
{
    uint32_t scale = antialiasing == ANTIALIAS_SUPERSAMPLE ? 2 : 1;
    uint32_t width = context->list->format.width, height = context->list->format.height;
    const struct tile *tile = &context->tile;
    const struct pixel_rect *drawn = &tile->drawn;
    return (struct extent){
        .width = scale * width,
        .height = scale * tile->height,
        .samples = antialiasing == ANTIALIAS_MULTISAMPLE ? ANTIALIAS_SAMPLES : 0,
        .drawn = {scale * drawn->x, scale * drawn->y, scale * drawn->width, scale * drawn->height},
        .viewport = {scale * width, scale * height, scale * tile->top, scale * tile->height, scale > 1},
    };
}

static struct extent half_extent(const struct pass_context *context)
{
    const struct pixel_rect *drawn = &context->tile.drawn;
    struct extent half =
        whole_extent((context->list->format.width + 1) / 2, (context->tile.height + 1) / 2, 0);
    half.drawn = (struct pixel_rect){drawn->x / 2, drawn->y / 2, (drawn->x % 2 + drawn->width + 1) / 2,
                                     (drawn->y % 2 + drawn->height + 1) / 2};
    return half;
}

static struct extent reduced_extent(const struct frame_format *format)
{
    uint32_t divisor = (MAX(format->width, format->height) - 1) / MAX_REDUCED_SIDE + 1;
    return whole_extent((format->width + divisor - 1) / divisor, (format->height + divisor - 1) / divisor, 0);
}

static struct extent extent_of(const struct pass_context *context, enum target_id id)
{
    const struct draw_list *list = context->list;
    switch (TARGETS[id].size) {
    case SIZE_TILE:
        return tile_extent(context, ANTIALIAS_NONE);
    case SIZE_ANTIALIASED:
        return tile_extent(context, context->antialiasing);
    case SIZE_HALF:
        return half_extent(context);
    case SIZE_REDUCED:
        return reduced_extent(&list->format);
    case SIZE_SHADOW_MAPS:
        return whole_extent(list->shadow_side, list->shadow_side, list->shadow_count);
    case SIZE_GROUND:
        return whole_extent(GROUND_MAP_SIDE, GROUND_MAP_SIDE, 0);
    case SIZE_PANORAMA:
        return whole_extent(2 * SKY_PANORAMA_ROWS, SKY_PANORAMA_ROWS, 0);
    case SIZE_SKY_TABLE:
        return whole_extent(SKY_TABLE_SIDE, SKY_TABLE_SIDE, 0);
    case SIZE_SKY_MAPS:
        return whole_extent(list->sky.side, list->sky.side, list->sky.map_count);
    default:
        return whole_extent(list->sky.bounce_side, list->sky.bounce_side,
                            list->sky.map_count * (1 + list->sky.has_floor));
    }
}

static enum target_id first_of(uint64_t set)
{
    return g_bit_nth_lsf(set, -1);
}

uint64_t pass_targets_held(const struct pass_context *context)
{
    uint64_t set = 0;
    for (enum target_id id = 0; id < TARGET_COUNT; id++)
        set |= context->targets[id] ? TARGET_BIT(id) : 0;
    return set;
}

uint64_t pass_targets_untiled(void)
{
    uint64_t set = 0;
    for (enum target_id id = 0; id < TARGET_COUNT; id++)
        set |= TARGETS[id].size > SIZE_HALF ? TARGET_BIT(id) : 0;
    return set;
}

uint64_t pass_targets_optional(void)
{
    uint64_t set = 0;
    for (enum target_id id = 0; id < TARGET_COUNT; id++)
        set |= TARGETS[id].optional ? TARGET_BIT(id) : 0;
    return set;
}

bool pass_targets_acquire(struct pass_context *context, uint64_t set, struct error *err)
{
    for (enum target_id id = 0; id < TARGET_COUNT; id++) {
        if (!(set >> id & 1))
            continue;
        struct extent extent = extent_of(context, id);
        const struct target_info *info = &TARGETS[id];
        bool is_sample = info->sample_format && context->is_sample;
        struct target_desc desc = {is_sample ? info->sample_format : info->format,
                                   extent.width,
                                   extent.height,
                                   extent.samples,
                                   extent.layers,
                                   info->mipmapped,
                                   info->compared};
        context->targets[id] = target_pool_acquire(&context->renderer->targets, &desc, err);
        if (!context->targets[id])
            return false;
    }
    return true;
}

void pass_targets_unbind_framebuffer(struct pass_context *context)
{
    if (context->framebuffer.name && context->renderer->profile.frees_fences_early)
        fences_flush(&context->renderer->fences);
    glDeleteFramebuffers(1, &context->framebuffer.name);
    memset(&context->framebuffer, 0, sizeof context->framebuffer);
}

void pass_targets_release(struct pass_context *context, uint64_t set)
{
    if (set & context->framebuffer.targets)
        pass_targets_unbind_framebuffer(context);
    for (enum target_id id = 0; id < TARGET_COUNT; id++)
        if (set >> id & 1)
            g_clear_pointer(&context->targets[id], target_release);
}

void pass_targets_swap(struct pass_context *context, enum target_id one, enum target_id other)
{
    struct target *kept = context->targets[one];
    context->targets[one] = context->targets[other];
    context->targets[other] = kept;
    pass_targets_unbind_framebuffer(context);
}

uint32_t pass_targets_layer_count(const struct pass_context *context, uint64_t set)
{
    uint32_t layers = set ? extent_of(context, first_of(set)).layers : 0;
    return MAX(layers, 1);
}

void pass_targets_bind_samplers(struct pass_context *context, uint64_t set)
{
    for (enum target_id id = 0; id < TARGET_COUNT; id++) {
        if (!TARGETS[id].sampler || !((set | context->bound_samplers) >> id & 1))
            continue;
        const struct target *target = set >> id & 1 ? context->targets[id] : NULL;
        if (target && TARGETS[id].mipmapped && context->stale_mipmaps >> id & 1) {
            glGenerateTextureMipmap(target->texture);
            context->stale_mipmaps &= ~TARGET_BIT(id);
        }
        glBindTextureUnit(FIRST_TARGET_UNIT + id, target ? target->texture : 0);
    }
    context->bound_samplers = set;
}

static void get_clear_color(const struct pass_context *context, enum target_clear clear, float color[4])
{
    const struct draw_list *list = context->list;
    /* The background goes behind the sum of a frame's samples, and not behind each. */
    bool shows_background = clear != CLEAR_ZERO && list->background[3] == UINT8_MAX &&
                            !(clear == CLEAR_BACKGROUND && context->is_sample);
    for (int i = 0; i < 4; i++) {
        color[i] = shows_background ? (float)list->background[i] / UINT8_MAX : 0;
        color[i] = clear == CLEAR_LINEAR_BACKGROUND ? srgb_to_linear(color[i]) : color[i];
    }
}

static uint64_t without_depth(uint64_t set)
{
    for (enum target_id id = 0; id < TARGET_COUNT; id++)
        if (set >> id & 1 && target_format_kind(TARGETS[id].format) == FORMAT_DEPTH)
            set &= ~TARGET_BIT(id);
    return set;
}

/* Returns the targets that still need a clear. */
static uint64_t clear_drawn_parts(const struct pass_context *context, uint64_t set, struct pixel_rect drawn)
{
    for (enum target_id id = 0; id < TARGET_COUNT; id++) {
        if (!(set >> id & 1))
            continue;
        struct clear clear = {drawn, {TARGETS[id].clear == CLEAR_NEAREST}};
        if (target_format_kind(TARGETS[id].format) == FORMAT_COLOR)
            get_clear_color(context, TARGETS[id].clear, clear.value);
        if (TARGETS[id].clear == CLEAR_NOTHING || clear_in_part(context->targets[id], &clear))
            set &= ~TARGET_BIT(id);
    }
    return set;
}

static void clear_framebuffer(const struct pass_context *context, uint64_t set, uint64_t fresh)
{
    glDepthMask(true);
    glDisable(GL_SCISSOR_TEST);
    uint64_t outputs = without_depth(set);
    if (fresh & ~outputs)
        glClearBufferfv(GL_DEPTH, 0, &(GLfloat){TARGETS[first_of(fresh & ~outputs)].clear == CLEAR_NEAREST});
    GLint output = 0;
    for (enum target_id id = 0; id < TARGET_COUNT; output += (GLint)(outputs >> id++ & 1)) {
        if (!((outputs & fresh) >> id & 1) || TARGETS[id].clear == CLEAR_NOTHING)
            continue;
        float color[4];
        get_clear_color(context, TARGETS[id].clear, color);
        if (target_format_kind(TARGETS[id].format) == FORMAT_INTEGER)
            glClearBufferuiv(GL_COLOR, output, (const GLuint[4]){0});
        else
            glClearBufferfv(GL_COLOR, output, color);
    }
    glEnable(GL_SCISSOR_TEST);
}

void pass_targets_bind_framebuffer(struct pass_context *context, uint64_t set, uint64_t fresh)
{
    context->stale_mipmaps |= set;
    /* A driver may finish its work whenever the framebuffer changes, so passes share one if they can. */
    if (context->framebuffer.targets == set && context->framebuffer.layer == context->layer)
        return;
    struct target *targets[TARGET_COUNT];
    size_t count = 0;
    for (enum target_id id = 0; id < TARGET_COUNT; id++) {
        if (set >> id & 1) {
            g_assert(TARGETS[id].size == TARGETS[first_of(set)].size);
            targets[count++] = context->targets[id];
        }
    }
    struct extent extent = extent_of(context, first_of(set));
    pass_targets_unbind_framebuffer(context);
    context->framebuffer = (struct bound_framebuffer){framebuffer_create(targets, count, context->layer), set,
                                                      context->layer, extent.viewport};
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, context->framebuffer.name);
    glViewport(0, -(GLint)extent.viewport.top, (GLsizei)extent.viewport.width,
               (GLsizei)extent.viewport.height);
    glScissor((GLint)extent.drawn.x, (GLint)extent.drawn.y, (GLsizei)extent.drawn.width,
              (GLsizei)extent.drawn.height);
    glEnable(GL_SCISSOR_TEST);
    if (context->renderer->profile.partial_clears && extent.layers == 0)
        fresh = clear_drawn_parts(context, fresh, extent.drawn);
    if (fresh)
        clear_framebuffer(context, set, fresh);
}
