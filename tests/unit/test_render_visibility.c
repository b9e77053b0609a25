/* Which triangles the search for visible ones drops. tests/socket/test_culling.py compares the pictures. */
#include "render/culling/visibility.h"
#include "unit.h"

#define SIDE 100

/* The eye looks along -Z, and sees from -1 to 1 at a distance of 1. The near plane is at 0.1. */
static const float PROJECTION[16] = {[0] = 1, [5] = 1, [11] = -1, [14] = 0.1f};
static const struct draw_instance IN_PLACE = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

struct triangle {
    float corners[3][3];
};

/* It faces the eye, and its corner (x, y) and its size are as they appear in the picture. */
static struct triangle facing(float x, float y, float size, float distance)
{
    float left = x * distance, bottom = y * distance, side = size * distance;
    return (struct triangle){
        {{left, bottom, -distance}, {left + side, bottom, -distance}, {left, bottom + side, -distance}}};
}

static struct visibility_mesh mesh_of(const struct triangle *triangles, uint32_t count)
{
    return (struct visibility_mesh){.positions = (const float *)triangles,
                                    .extent = 10,
                                    .triangle_count = count,
                                    .instances = &IN_PLACE,
                                    .instance_count = 1,
                                    .occludes = true};
}

/* `expected` has a 1 or a 0 for each triangle. */
static void assert_visible(struct visibility_mesh mesh, bool multisampled, const char *expected)
{
    struct visibility_view view = {PROJECTION, {SIDE, SIDE, 0, SIDE}, {0, 0, SIDE, SIDE}, multisampled};
    g_autofree uint8_t *visible = visibility_find(&view, &mesh, 1);
    char found[16] = "";
    for (uint32_t i = 0; i < visibility_mesh_end(&mesh); i++)
        found[i] = visible[i] ? '1' : '0';
    assert_string_equal(found, expected);
}

TEST(test_hidden_triangles_are_dropped_in_any_order)
{
    struct triangle triangles[] = {facing(-0.5f, -0.5f, 0.5f, 3), facing(-0.9f, -0.9f, 1.7f, 2),
                                   facing(-0.5f, -0.5f, 0.5f, 2.01f), facing(-0.5f, -0.5f, 1, 3)};
    struct visibility_mesh mesh = mesh_of(triangles, 4);
    assert_visible(mesh, false, "0101");
    assert_visible(mesh, true, "0101");
    mesh.occludes = false;
    assert_visible(mesh, false, "1111");
}

TEST(test_triangles_at_one_depth_are_all_kept)
{
    struct triangle triangles[] = {facing(-0.9f, -0.9f, 1.7f, 2), facing(-0.5f, -0.5f, 0.5f, 2)};
    assert_visible(mesh_of(triangles, 2), false, "11");
}

TEST(test_triangles_out_of_view_are_dropped)
{
    struct triangle triangles[] = {facing(1.1f, 0, 1, 1),
                                   facing(0, -2.1f, 1, 1),
                                   facing(0, 0, 1, -1),
                                   {{{0, 0, 1}, {1, 0, -2}, {0, 1, -2}}}};
    assert_visible(mesh_of(triangles, 4), false, "0001");
}

TEST(test_back_faces_are_dropped_unless_they_are_shown)
{
    struct triangle triangle = facing(0, 0, 1, 1);
    struct visibility_mesh mesh = mesh_of(&triangle, 1);

    assert_visible(mesh, false, "1");
    mesh.is_clockwise = true;
    assert_visible(mesh, false, "0");
    mesh.shows_backs = true;
    assert_visible(mesh, false, "1");
}

TEST(test_triangles_between_samples_are_dropped)
{
    /* A pixel is 0.02 wide. These surround its centre, and its sample at (0.375, 0.125) from the top left. */
    struct triangle triangles[] = {facing(0.009f, 0.009f, 0.003f, 1), facing(0.0065f, 0.0165f, 0.003f, 1)};
    assert_visible(mesh_of(triangles, 2), false, "10");
    assert_visible(mesh_of(triangles, 2), true, "01");
}

TEST(test_instances_hide_each_other)
{
    struct triangle triangle = facing(-0.5f, -0.5f, 1.5f, 1);
    struct draw_instance instances[] = {IN_PLACE, IN_PLACE, IN_PLACE};
    instances[0].to_view[2][3] = instances[2].to_view[2][3] = -1;
    instances[2].to_view[0][3] = -1;
    struct visibility_mesh mesh = mesh_of(&triangle, 1);
    mesh.instances = instances;
    mesh.instance_count = 3;
    assert_visible(mesh, false, "011");
}

/* The sanitizers watch this one. */
TEST(test_wild_coordinates_do_no_harm)
{
    enum { COUNT = 5000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree struct triangle *triangles = g_new(struct triangle, COUNT);
    const float extents[] = {1, 100, 1e6f, 1e18f, 1e38f, INFINITY};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(extents); i++) {
        struct visibility_mesh mesh = mesh_of(triangles, COUNT);
        mesh.extent = extents[i / 2];
        mesh.shows_backs = true;
        for (int n = 0; n < 9 * COUNT; n++)
            triangles[n / 9].corners[n / 3 % 3][n % 3] =
                mesh.extent * (float)(pow(g_rand_double_range(random, -1, 1), 7));
        triangles[COUNT - 1] = facing(-0.5f, -0.5f, 1, 0.10001f);
        struct visibility_view view = {PROJECTION, {SIDE, 3 * SIDE, SIDE, SIDE}, {3, 5, 90, 71}, i % 2};
        g_autofree uint8_t *visible = visibility_find(&view, &mesh, 1);
        assert_true(visible[COUNT - 1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hidden_triangles_are_dropped_in_any_order),
        cmocka_unit_test(test_triangles_at_one_depth_are_all_kept),
        cmocka_unit_test(test_triangles_out_of_view_are_dropped),
        cmocka_unit_test(test_back_faces_are_dropped_unless_they_are_shown),
        cmocka_unit_test(test_triangles_between_samples_are_dropped),
        cmocka_unit_test(test_instances_hide_each_other),
        cmocka_unit_test(test_wild_coordinates_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
