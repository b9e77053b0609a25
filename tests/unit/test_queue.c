#include "unit.h"

#include "pool/queue.h"

/* A letter is a job of that client, and a capital a bulk one. Gives the order in which they start. */
static char *order_of(const char *arrivals, unsigned share, bool jobs_finish)
{
    struct owner owners[26] = {0};
    struct job jobs[32];
    struct queue queue = {LANE_RENDER, share};
    for (size_t i = 0; arrivals[i]; i++) {
        jobs[i] = (struct job){.owner = &owners[g_ascii_tolower(arrivals[i]) - 'a'],
                               .is_bulk = g_ascii_isupper(arrivals[i])};
        queue_add(&queue, &jobs[i]);
    }
    GString *order = g_string_new(NULL);
    for (struct job *job; (job = queue_next(&queue));) {
        queue_start(&queue, job);
        g_string_append_c(order, arrivals[job - jobs]);
        if (jobs_finish)
            queue_finish(&queue, job);
    }
    return g_string_free(order, false);
}

static void expect_order(const char *arrivals, unsigned share, bool jobs_finish, const char *expected)
{
    g_autofree char *order = order_of(arrivals, share, jobs_finish);
    assert_string_equal(order, expected);
}

TEST(test_clients_take_turns_however_many_jobs_they_bring)
{
    expect_order("aaaabbc", 1, true, "abcabaa");
}

TEST(test_frames_go_ahead_of_thumbnails_without_starving_them)
{
    expect_order("AABccdcdcd", 1, true, "cdcdAcdcBA");
}

TEST(test_no_client_runs_more_than_its_share)
{
    expect_order("aaaab", 2, false, "aba");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_clients_take_turns_however_many_jobs_they_bring),
        cmocka_unit_test(test_frames_go_ahead_of_thumbnails_without_starving_them),
        cmocka_unit_test(test_no_client_runs_more_than_its_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
