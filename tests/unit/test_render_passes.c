/* Runs made-up passes on a real context, to test what their declarations bring about. */
#include "unit.h"

#include "base/color.h"
#include "protocol/limits.h"
#include "render/draw.h"
#include "render/gl/clearing.h"
#include "render/gl/context.h"
#include "render/gl/framebuffer.h"
#include "render/passes/list.h"

#define SIDE 8

static struct renderer *renderer;
static struct draw_list list;
static float seen[4]; /* the pixel that a pass last read back */

static const char BRIGHT_FRAG[] = "void main() { pixel = vec4(1000.0, 0.001, -2.0, 0.0); }";
static const char BLUR_FRAG[] = "uniform sampler2D backdrop;"
                                "void main() { pixel = textureLod(backdrop, vec2(0.5), 3.0) * 0.5; }";

static bool add_light(struct pass_context *context, struct error *err)
{
    return draw_fullscreen(context, &(struct fullscreen_desc){BRIGHT_FRAG, .blend = BLEND_OVER}, err);
}

static bool halve_blurred(struct pass_context *context, struct error *err)
{
    return draw_fullscreen(context, &(struct fullscreen_desc){BLUR_FRAG}, err);
}

static bool read_pixel(struct pass_context *context, struct error *err)
{
    framebuffer_read(context->targets[TARGET_NORMAL], (struct pixel_rect){3, 3, 1, 1}, GL_RGBA, GL_FLOAT,
                     seen);
    return pass_finish_drawing(context, err);
}

static bool refuse(G_GNUC_UNUSED struct pass_context *context, struct error *err)
{
    return error_set(err, ERROR_INTERNAL, "it went wrong");
}

static bool never(G_GNUC_UNUSED const struct pass_context *context)
{
    return false;
}

static const struct pass LIGHT = {"light", .writes = TARGET(BACKDROP), .run = add_light};
static const struct pass BLUR = {"blur", .reads = TARGET(BACKDROP), .writes = TARGET(NORMAL),
                                 .run = halve_blurred};
static const struct pass READ = {"read", .reads = TARGET(NORMAL), .run = read_pixel};
static const struct pass UNWANTED_READ = {"read", never, TARGET(NORMAL), .run = refuse};
static const struct pass BROKEN = {"broken", .reads = TARGET(BACKDROP), .run = refuse};

static bool add_light_thrice(struct pass_context *context, struct error *err)
{
    for (int i = 0; i < 3; i++)
        if (!passes_run(context, (const struct pass *[]){&LIGHT, NULL}, err))
            return false;
    return true;
}

static const struct pass ACCUMULATE = {"accumulate", .writes = TARGET(BACKDROP), .run = add_light_thrice};

#define REACH 5

static struct {
    unsigned lights, tiles;
    uint32_t next_row;
} tally;

static bool count_light(struct pass_context *context, struct error *err)
{
    tally.lights++;
    return add_light(context, err);
}

static uint32_t reach(G_GNUC_UNUSED const struct pass_context *context)
{
    return REACH;
}

/* Checks that the rows come in order, and that those within reach have been drawn from the light. */
static bool check_tile(struct pass_context *context, G_GNUC_UNUSED struct error *err)
{
    const struct tile *tile = &context->tile;
    assert_int_equal(tile->top + tile->kept.y, tally.next_row);
    uint32_t first = MAX(tally.next_row, list.covered.y + REACH) - REACH;
    tally.next_row += tile->kept.height;
    uint32_t last = MIN(tally.next_row + REACH, list.covered.y + list.covered.height) - 1;
    for (int i = 0; i < 2; i++) {
        struct pixel_rect pixel = {list.covered.x, (i ? last : first) - tile->top, 1, 1};
        assert_in_range(pixel.y, tile->drawn.y, tile->drawn.y + tile->drawn.height - 1);
        seen[0] = 0;
        framebuffer_read(context->targets[TARGET_NORMAL], pixel, GL_RGBA, GL_FLOAT, seen);
        assert_float_equal(seen[0], 500, 0.5);
    }
    tally.tiles++;
    return true;
}

static const struct pass COUNTED_LIGHT = {"light", .writes = TARGET(BACKDROP), .run = count_light};
static const struct pass CHECK_TILE = {"check", .reads = TARGET(NORMAL), .run = check_tile, .margin = reach};

/* Whatever happens, a frame ends with every target given back. */
static bool run_frame(const struct pass *const *passes, struct error *err)
{
    struct pass_context context = {renderer, &list,
                                   list.format.antialias ? ANTIALIAS_MULTISAMPLE : ANTIALIAS_NONE};
    frame_writer_init(&context.writer, &list);
    bool done = passes_run_frame(&context, passes, err);
    frame_writer_clear(&context.writer);
    renderer_end_frame(renderer);
    for (const GList *link = renderer->targets.targets.head; link; link = link->next)
        assert_false(((const struct target *)link->data)->in_use);
    return done;
}

#define RUN(...) assert_true(run_frame((const struct pass *[]){__VA_ARGS__, NULL}, &(struct error){0}))

TEST(test_a_float_target_carries_unclamped_light_to_the_next_pass)
{
    RUN(&LIGHT, &BLUR, &READ);
    assert_float_equal(seen[0], 500, 0.5);
    assert_float_equal(seen[1], 0.0005, 1e-5);
    assert_float_equal(seen[2], -1, 1e-3);
}

TEST(test_a_target_is_cleared_for_its_first_writer_only)
{
    for (int frame = 0; frame < 2; frame++) {
        RUN(&LIGHT, &LIGHT, &BLUR, &READ);
        assert_float_equal(seen[0], 1000, 1);
    }
    assert_int_equal(renderer->targets.targets.length, 2);
}

TEST(test_a_target_that_nothing_wrote_samples_as_black)
{
    RUN(&LIGHT, &BLUR, &READ);
    RUN(&BLUR, &READ);
    assert_float_equal(seen[0], 0, 0);
}

TEST(test_passes_that_nothing_reads_take_no_target)
{
    RUN(&LIGHT, &BLUR, &UNWANTED_READ);
    assert_int_equal(renderer->targets.bytes, 0);
}

TEST(test_a_pass_can_repeat_other_passes_into_its_own_target)
{
    RUN(&ACCUMULATE, &BLUR, &READ);
    assert_float_equal(seen[0], 1500, 2);
}

TEST(test_a_failure_names_its_pass)
{
    struct error err;
    assert_refused(run_frame((const struct pass *[]){&LIGHT, &BROKEN, NULL}, &err), err, ERROR_INTERNAL,
                   "in the broken pass: it went wrong");
}

TEST(test_tiles_share_whole_frame_targets_and_overlap_by_the_margin)
{
    /* The frame has four tiles of 500 rows, and the scene misses the first. */
    list = (struct draw_list){{8192, 2000}, .covered = {40, 700, 16, 1290}};
    tally.next_row = list.covered.y;
    RUN(&COUNTED_LIGHT, &BLUR, &CHECK_TILE);
    assert_int_equal(tally.lights, 1);
    assert_int_equal(tally.tiles, 3);
    assert_int_equal(tally.next_row, list.covered.y + list.covered.height);
    assert_int_equal(renderer->targets.targets.length, 2);
}

static uint64_t bytes_per_pixel(uint32_t outputs, bool antialias)
{
    target_pool_clear(&renderer->targets);
    list.format.outputs = outputs;
    list.format.antialias = antialias;
    assert_true(run_frame(FRAME_PASSES, &(struct error){0}));
    return renderer->targets.bytes / pixel_rect_area(list.covered);
}

TEST(test_a_real_frame_takes_only_the_targets_that_it_needs)
{
    uint32_t color = 1u << OUTPUT_COLOR, depth = 1u << OUTPUT_DEPTH;
    assert_int_equal(bytes_per_pixel(color, false), 4 + 4);
    assert_int_equal(bytes_per_pixel(color, true), 4 * (4 + 4) + 4);
    assert_int_equal(bytes_per_pixel(depth, true), 4 + 4 + 4);
    assert_int_equal(bytes_per_pixel(1u << OUTPUT_NORMAL, true), 4 + 4 + 16 + 4);
    assert_int_equal(bytes_per_pixel(color | depth, false),
                     4 + 4 + 4 + 4); /* One depth buffer serves both. */
}

static struct target *acquire(struct target_pool *pool, struct target_desc desc)
{
    struct target *target = target_pool_acquire(pool, &desc, &(struct error){0});
    assert_non_null(target);
    return target;
}

TEST(test_each_float_format_holds_values_beyond_one)
{
    static const GLenum FORMATS[] = {GL_R16F, GL_RGBA16F, GL_R32F, GL_RGBA32F};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        struct target *target = acquire(&renderer->targets, (struct target_desc){FORMATS[i], SIDE, SIDE});
        float value = 300.0f + (float)i, read = 0;
        glClearTexImage(target->texture, 0, GL_RED, GL_FLOAT, &value);
        framebuffer_read(target, (struct pixel_rect){0, 0, 1, 1}, GL_RED, GL_FLOAT, &read);
        assert_float_equal(read, value, 0);
        target_release(target);
    }
    assert_int_equal(renderer->targets.bytes, SIDE * SIDE * (2 + 8 + 4 + 16));
}

TEST(test_the_pool_reuses_only_an_idle_target_of_the_same_size_and_format)
{
    struct target_pool *pool = &renderer->targets;
    struct target_desc desc = {GL_RGBA16F, SIDE, SIDE};
    struct target *first = acquire(pool, desc);
    assert_ptr_not_equal(acquire(pool, desc), first);
    target_release(first);
    assert_ptr_not_equal(acquire(pool, (struct target_desc){GL_RGBA16F, SIDE, SIDE + 1}), first);
    assert_ptr_not_equal(acquire(pool, (struct target_desc){GL_RGBA8, SIDE, SIDE}), first);
    assert_ptr_not_equal(acquire(pool, (struct target_desc){GL_RGBA16F, SIDE, SIDE, .samples = 4}), first);
    assert_ptr_equal(acquire(pool, desc), first);
}

TEST(test_the_pool_deletes_the_oldest_idle_targets_to_keep_to_its_budget)
{
    struct target_pool pool = {.old_budget = 350, .current_budget = 1000};
    acquire(&pool, (struct target_desc){GL_R8, 100, 1});
    for (uint32_t width = 101; width <= 103; width++)
        target_release(acquire(&pool, (struct target_desc){GL_R8, width, 1}));
    assert_int_equal(pool.bytes, 100 + 101 + 102 + 103);
    target_pool_end_frame(&pool);
    acquire(&pool, (struct target_desc){GL_R8, 104, 1});
    assert_int_equal(pool.bytes, 100 + 103 + 104);
    target_pool_clear(&pool);
}

TEST(test_a_large_target_is_deleted_even_if_later_frames_allocate_nothing)
{
    struct target_pool pool = {.old_budget = 350, .current_budget = 1000};
    target_release(acquire(&pool, (struct target_desc){GL_R8, 500, 1}));
    for (int frame = 0; frame < 2; frame++) {
        target_release(acquire(&pool, (struct target_desc){GL_R8, 10, 1}));
        target_pool_end_frame(&pool);
    }
    assert_int_equal(pool.bytes, 10);
    target_pool_clear(&pool);
}

static struct pixel_rect random_rect(GRand *random)
{
    uint32_t x = g_rand_int_range(random, 0, SIDE / 2), y = g_rand_int_range(random, 0, SIDE / 2);
    return (struct pixel_rect){x, y, g_rand_int_range(random, 1, SIDE / 2),
                               g_rand_int_range(random, 1, SIDE / 2)};
}

TEST(test_a_clear_is_whole_whatever_was_cleared_ahead)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct target_pool *pool = &renderer->targets;
    int cleared_ahead = 0;
    for (int frame = 0; renderer->profile.partial_clears && frame < 200; frame++) {
        struct target *target = acquire(pool, (struct target_desc){GL_R32F, SIDE, SIDE});
        struct clear clear = {random_rect(random), {(float)g_rand_int_range(random, 1, 3)}};
        assert_true(clear_in_part(target, &clear));
        float pixels[SIDE * SIDE];
        framebuffer_read(target, clear.rect, GL_RED, GL_FLOAT, pixels);
        for (size_t i = 0; i < pixel_rect_area(clear.rect); i++)
            assert_float_equal(pixels[i], clear.value[0], 0);
        glClearTexImage(target->texture, 0, GL_RED, GL_FLOAT, &(float){-1}); /* as if it were drawn */
        target_release(target);
        target_pool_end_frame(pool);
        while (g_rand_boolean(random) && clear_one_ahead(pool))
            cleared_ahead++;
    }
    assert_true(cleared_ahead > 50 || !renderer->profile.partial_clears);
}

/* Which of the two clears a frame gets depends on the frames before it. */
TEST(test_both_clears_round_every_background_alike)
{
    static const GLenum FORMATS[] = {GL_RGBA8, GL_RGBA16F};
    for (int i = 0; renderer->profile.partial_clears && i < 2 * 256; i++) {
        struct target *target = acquire(&renderer->targets, (struct target_desc){FORMATS[i % 2], SIDE, SIDE});
        int byte = i / 2;
        float level = (float)byte / UINT8_MAX, whole[4], part[4];
        struct clear clear = {{0, 0, 1, 1}, {level, srgb_to_linear(level)}};
        GLuint framebuffer = framebuffer_create(&target, 1, 0);
        glDisable(GL_SCISSOR_TEST);
        glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, clear.value);
        glDeleteFramebuffers(1, &framebuffer);
        framebuffer_read(target, clear.rect, GL_RGBA, GL_FLOAT, whole);
        assert_true(clear_in_part(target, &clear));
        framebuffer_read(target, clear.rect, GL_RGBA, GL_FLOAT, part);
        assert_memory_equal(whole, part, sizeof whole);
        target_release(target);
    }
}

TEST(test_a_target_that_the_driver_cannot_make_is_an_error)
{
    struct error err;
    assert_refused(target_pool_acquire(&renderer->targets, &(struct target_desc){GL_R8, 1 << 20, 1}, &err),
                   err, ERROR_LIMIT, "1048576x1");
    renderer_recover(renderer);
    RUN(&LIGHT, &BLUR, &READ);
}

static int create_renderer(G_GNUC_UNUSED void **state)
{
    renderer = renderer_create(device_profile_for((const char *)glGetString(GL_RENDERER)), 1024 * MIB);
    list = (struct draw_list){{SIDE, SIDE, .depth_scale = 1}, .covered = {0, 0, SIDE, SIDE}};
    return 0;
}

static int destroy_renderer(G_GNUC_UNUSED void **state)
{
    renderer_destroy(renderer);
    return glGetError() == GL_NO_ERROR ? 0 : -1;
}

#define WITH_RENDERER(test) cmocka_unit_test_setup_teardown(test, create_renderer, destroy_renderer)

int main(void)
{
    struct error err;
    device_profile_set_environment();
    if (!context_open("cpu", &err))
        g_error("%s", err.message);
    const struct CMUnitTest tests[] = {
        WITH_RENDERER(test_a_float_target_carries_unclamped_light_to_the_next_pass),
        WITH_RENDERER(test_a_target_is_cleared_for_its_first_writer_only),
        WITH_RENDERER(test_a_target_that_nothing_wrote_samples_as_black),
        WITH_RENDERER(test_passes_that_nothing_reads_take_no_target),
        WITH_RENDERER(test_a_pass_can_repeat_other_passes_into_its_own_target),
        WITH_RENDERER(test_a_failure_names_its_pass),
        WITH_RENDERER(test_tiles_share_whole_frame_targets_and_overlap_by_the_margin),
        WITH_RENDERER(test_a_real_frame_takes_only_the_targets_that_it_needs),
        WITH_RENDERER(test_each_float_format_holds_values_beyond_one),
        WITH_RENDERER(test_the_pool_reuses_only_an_idle_target_of_the_same_size_and_format),
        WITH_RENDERER(test_the_pool_deletes_the_oldest_idle_targets_to_keep_to_its_budget),
        WITH_RENDERER(test_a_large_target_is_deleted_even_if_later_frames_allocate_nothing),
        WITH_RENDERER(test_a_clear_is_whole_whatever_was_cleared_ahead),
        WITH_RENDERER(test_both_clears_round_every_background_alike),
        WITH_RENDERER(test_a_target_that_the_driver_cannot_make_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
