/* A frame is a list of passes. Each pass declares the targets that it reads and writes, and passes_run does
 * the rest: it skips the passes whose work nobody reads, takes each target from the pool for its first
 * writer, clears and binds it, and gives it back after its last use. */
#pragma once

#include "render/antialiasing.h"
#include "render/encode/frame_writer.h"
#include "render/gl/framebuffer.h"
#include "render/gl/targets.h"
#include "render/lens/warp.h"
#include "render/renderer.h"
#include "render/splats/view.h"
#include "render/tile.h"

/* The state of one frame while its passes run. */
struct pass_context {
    struct renderer *renderer;
    const struct draw_list *list;
    enum antialiasing antialiasing;
    bool (*on_sample)(void); /* as job_draw_frame takes it; may be NULL */
    bool is_sample;          /* the passes of one of its samples are running */
    struct tile tile;
    struct frame_uniforms uniforms; /* what the next draw's shaders are given */
    struct bounce_uniforms next_bounce;
    uint64_t layer_samples;   /* how many samples lie in the layer that was last peeled */
    bool shows_scene;         /* in a decorated frame, whether any surface has been seen */
    struct splat_view splats; /* kept from one layer, tile or sample to the next */

    struct target *targets[TARGET_COUNT]; /* NULL unless a pass has written it and its last use is to come */
    uint64_t bound_samplers;
    uint64_t stale_mipmaps; /* the set of targets written since their levels were made */
    uint32_t layer;         /* the layer that is being written */
    struct bound_framebuffer {
        GLuint name;
        uint64_t targets;
        uint32_t layer;
        struct viewport viewport;
    } framebuffer;

    struct frame_writer writer;
    struct warp *warp; /* In a distorted frame, pixels go to the writer through this. Otherwise it is NULL. */
    gint64 timer_start;
};

struct pass {
    const char *name;
    /* NULL means always. Even a pass that is wanted runs only if it writes no target, or if a later pass that
     * runs reads one that it writes. It is asked again when the pass's turn comes. */
    bool (*wanted)(const struct pass_context *context);
    /* Sets of TARGET(). A target that is read but that no earlier pass wrote is NULL, and samples as black. A
     * pass draws over what earlier passes wrote to the same target, and must not sample it; it names a depth
     * target in both sets if that is all that it needs of them. The targets that one pass writes must have
     * the same size. */
    uint64_t reads, writes;
    /* This is called with the written targets bound as the framebuffer, and the read ones bound to their
     * samplers. If the written targets have layers, it is called once for each. */
    bool (*run)(struct pass_context *context, struct error *err);
    /* The farthest, in pixels of the frame, that it looks from a pixel into the tile-sized targets that it
     * reads. Tiles overlap by that much. NULL means not at all. */
    uint32_t (*margin)(const struct pass_context *context);
    /* The targets of `reads` that it has no use for in this frame. NULL means none. */
    uint64_t (*ignores)(const struct pass_context *context);
};

/* Runs a list of passes that ends with NULL, once for each tile. A pass whose targets are not tile-sized runs
 * only for the first tile, and so must not read any that are. Targets that the context holds at the start
 * count as written already. */
bool passes_run_frame(struct pass_context *context, const struct pass *const *passes, struct error *err);

/* Lets a pass run a list of its own in the current tile, any number of times. The targets
 * that are held when the call starts count as read at its end, and are neither cleared nor released. Such a
 * pass declares as written every target that it needs to last from one run to the next. It must not draw
 * afterwards itself, since the inner passes leave their own framebuffer and samplers bound. */
bool passes_run(struct pass_context *context, const struct pass *const *passes, struct error *err);

/* Makes the uniforms those of the list and the tile again. */
void pass_reset_uniforms(struct pass_context *context);

/* The options of the shaders that find a layer and draw it, whose depths must agree to the last bit. */
static inline uint32_t pass_peeling_options(const struct pass_context *context)
{
    return context->renderer->profile.has_exact_fragment_depth ? 0 : OPTION(OWN_DEPTH);
}

/* As a `wanted`, for the passes that follow one that peels. */
static inline bool pass_has_layer(const struct pass_context *context)
{
    return context->layer_samples > 0;
}

/* The mode in which a pass writes TARGET_COLOR. */
static inline enum shader_mode pass_color_mode(const struct pass_context *context)
{
    return context->is_sample ? SHADER_SAMPLE : SHADER_COLOR;
}

/* Occlusion and outlines take one value for each pixel, so they cost least once the colour is resolved. They
 * come before that only if something is to be drawn over them. */
bool pass_resolves_early(const struct pass_context *context);

/* The options of a shader that reads antialiased targets. */
static inline uint32_t pass_antialiasing_options(const struct pass_context *context)
{
    return context->antialiasing == ANTIALIAS_MULTISAMPLE   ? OPTION(MULTISAMPLED)
           : context->antialiasing == ANTIALIAS_SUPERSAMPLE ? OPTION(SUPERSAMPLED)
                                                            : 0;
}

/* The options of a shader that writes the surface data. */
static inline uint32_t pass_data_options(const struct pass_context *context)
{
    return context->targets[TARGET_NORMAL] ? OPTION(NORMALS) : 0;
}

/* Sets the pointer at `out` to room for the pixels that the tile keeps. */
bool pass_allocate_pixels(const struct pass_context *context, size_t pixel_size, void *out,
                          struct error *err);

/* Adds the time since the last call to one of the frame's timers. */
void pass_add_time(struct pass_context *context, enum render_timer timer);

/* Waits for the draws so far, counts their time, and checks that they succeeded. It precedes a read. */
bool pass_finish_drawing(struct pass_context *context, struct error *err);
