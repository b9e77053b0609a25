/* What every unit test includes first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <string.h>

#include "base/geometry.h"

#define assert_near(a, b) assert_true(fabs((a) - (b)) <= 1e-5 * (1 + fabs((double)(b))))
#define assert_vec_near(a, b) assert_near(vec_length(vec_sub(a, b)), 0)
#define assert_refused(done, err, error_kind, words)                                                         \
    do {                                                                                                     \
        assert_false(done);                                                                                  \
        assert_int_equal((err).kind, error_kind);                                                            \
        assert_non_null(strstr((err).message, words));                                                       \
    } while (0)

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

static inline struct vec random_vec(GRand *random, double reach)
{
    struct vec v;
    for (int i = 0; i < 3; i++)
        v.at[i] = g_rand_double_range(random, -reach, reach);
    return v;
}
