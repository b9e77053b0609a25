/* Drives a real renderer as a pool thread does, to test what it reports of its caches. */
#include "unit.h"

#include <signal.h>
#include <unistd.h>

#include "pool/warm_up.h"

static struct process_kind kind = {"../diorama-render", "renderer",   "--render-timeout", "cpu",
                                   .memory = 2048,      .timeout = 60};
static struct process renderer = {&kind};

/* The last of warm_up's frames is 128 pixels wide, with four samples of colour, depth and surface for each.
 */
#define TARGET_BYTES (128 * 128 * 4 * (4 + 4 + 4))

TEST(test_a_renderer_reports_its_caches_and_drops_them_when_told)
{
    pid_t pid = renderer.pid;
    for (int round = 0; round < 2; round++) {
        assert_true(warm_up(&renderer, &(struct error){0}));
        assert_in_range(renderer.cached_bytes, TARGET_BYTES, 2 * TARGET_BYTES);
        process_drop_caches(&renderer);
        assert_int_equal(renderer.cached_bytes, 0);
    }
    assert_int_equal(renderer.pid, pid);
}

TEST(test_a_forgotten_model_is_reported_between_jobs)
{
    uint64_t before = renderer.cached_bytes;
    g_autoptr(GList) held = g_hash_table_get_keys(renderer.held);
    struct message forget = {.type = MESSAGE_FORGET, .block_id = GPOINTER_TO_SIZE(held->data)};
    assert_true(process_send(&renderer, &forget, NULL));
    assert_true(process_read_report(&renderer));
    assert_in_range(renderer.cached_bytes, TARGET_BYTES, before - 1);
}

TEST(test_a_renderer_that_has_died_caches_nothing)
{
    kill(renderer.pid, SIGKILL);
    process_drop_caches(&renderer);
    assert_int_equal(renderer.pid, 0);
    assert_int_equal(renderer.cached_bytes, 0);
}

static int start_renderer(G_GNUC_UNUSED void **state)
{
    setenv("MESA_EXTENSION_OVERRIDE", "-GL_AMD_pinned_memory", true); /* so that it copies the mesh */
    kind.environment = environ;
    return warm_up(&renderer, &(struct error){0}) ? 0 : -1;
}

static int stop_renderer(G_GNUC_UNUSED void **state)
{
    process_stop(&renderer);
    return 0;
}

#define WITH_RENDERER(test) cmocka_unit_test_setup_teardown(test, start_renderer, stop_renderer)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_RENDERER(test_a_renderer_reports_its_caches_and_drops_them_when_told),
        WITH_RENDERER(test_a_forgotten_model_is_reported_between_jobs),
        WITH_RENDERER(test_a_renderer_that_has_died_caches_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
