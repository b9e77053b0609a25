#include "unit.h"

#include <stdatomic.h>

#include "base/parallel.h"

#define TASKS 50
#define CALLERS 4

struct tally {
    atomic_uint runs[TASKS], busy_threads;
    atomic_bool shared_a_thread;
};

static void count_task(void *data, uint32_t task, uint32_t thread)
{
    struct tally *tally = data;
    if (thread >= parallel_thread_count() ||
        atomic_fetch_or(&tally->busy_threads, 1u << thread) >> thread & 1)
        tally->shared_a_thread = true;
    g_thread_yield();
    tally->runs[task]++;
    tally->busy_threads &= ~(1u << thread);
}

/* Returns the number of faults. */
static void *call_often(G_GNUC_UNUSED void *data)
{
    guint faults = 0;
    for (uint32_t count = 0; count <= TASKS; count++) {
        struct tally tally = {0};
        parallel_for(count, count_task, &tally);
        faults += tally.shared_a_thread;
        for (uint32_t task = 0; task < TASKS; task++)
            faults += tally.runs[task] != (task < count);
    }
    return GUINT_TO_POINTER(faults);
}

TEST(test_each_task_runs_once_while_several_threads_call)
{
    GThread *callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        callers[i] = g_thread_new("caller", call_often, NULL);
    for (int i = 0; i < CALLERS; i++)
        assert_null(g_thread_join(callers[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_task_runs_once_while_several_threads_call)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
