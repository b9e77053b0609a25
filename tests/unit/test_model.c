#include "unit.h"

#include "box_model.h"
#include "model/normals.h"

TEST(test_a_model_is_measured_as_it_is_opened)
{
    struct model *model = box_model();
    assert_int_equal(model->triangles, 12);
    assert_vec_near(model->bounds.min, vec(-0.5, -0.5, -0.5));
    assert_vec_near(model->bounds.max, vec(0.5, 0.5, 0.5));
    model_unref(model);
}

/* An importer is not trusted. Under ASan this also shows that no check reads out of bounds. */
TEST(test_a_damaged_block_is_refused_or_is_safe_to_draw)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    struct blob *whole = box_block();
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
        g_autofree uint32_t *words = g_memdup2(whole->data, whole->size);
        words[g_rand_int_range(random, 0, (int)whole->size / 4)] = g_rand_int(random) >> i % 32;
        struct error err;
        struct blob *block =
            blob_from_bytes(words, whole->size - (i % 50 ? 0 : (size_t)i % whole->size), &err);
        struct model *model = model_open(block, "", &err);
        refused += !model;
        if (model) {
            const struct block_part *part = model->block.parts;
            const struct block_mesh *mesh = &model->block.meshes[part->mesh];
            const uint32_t *indices = block_indices(&model->block, mesh);
            for (uint32_t j = 0; indices && j < part->count; j++)
                assert_in_range(indices[part->first + j], 0, mesh->vertex_count - 1);
        }
        model_unref(model);
        blob_unref(block);
    }
    assert_in_range(refused, 300, 2700);
    blob_unref(whole);
}

/* Two rectangles that meet along the Z axis, each sloping down from it. */
static struct mesh roof(double slope_degrees)
{
    double x = cos(RADIANS(slope_degrees)), y = -sin(RADIANS(slope_degrees));
    const struct vec points[] = {vec(0, 0, 0), vec(0, 0, 1),  vec(x, y, 0),
                                 vec(x, y, 1), vec(-x, y, 0), vec(-x, y, 1)};
    const uint32_t indices[] = {0, 1, 3, 0, 3, 2, 1, 0, 4, 1, 4, 5};
    struct mesh mesh = {.vertex_count = 6, .index_count = 12, .indices = g_memdup2(indices, sizeof indices)};
    mesh_set_positions(&mesh, points);
    mesh_generate_normals(&mesh, NULL);
    return mesh;
}

TEST(test_normals_are_smooth_on_a_gentle_ridge_and_sharp_on_a_steep_one)
{
    struct mesh gentle = roof(5), steep = roof(45);
    assert_int_equal(gentle.vertex_count, 6);
    assert_true(fabsf(gentle.attributes[ATTRIBUTE_NORMAL][0]) < 0.04f);
    assert_int_equal(steep.vertex_count, 8);
    assert_vec_near(vec_from_floats(steep.attributes[ATTRIBUTE_NORMAL] + (size_t)3 * steep.indices[0]),
                    vec(M_SQRT1_2, M_SQRT1_2, 0));
    mesh_clear(&gentle);
    mesh_clear(&steep);
}

/* Four faces about an apex, which is the first vertex. */
static struct mesh pyramid(double height, double scale)
{
    struct vec points[] = {vec(0, height, 0), vec(1, 0, 0), vec(0, 0, -1), vec(-1, 0, 0), vec(0, 0, 1)};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};
    struct mesh mesh = {.vertex_count = 5, .index_count = 12, .indices = g_memdup2(indices, sizeof indices)};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        points[i] = vec_scale(points[i], scale);
    mesh_set_positions(&mesh, points);
    mesh_generate_normals(&mesh, NULL);
    return mesh;
}

TEST(test_an_apex_is_smooth_until_its_edges_are_creases_at_any_scale)
{
    for (int exponent = -15; exponent <= 15; exponent += 5) {
        for (int tenths = 0; tenths <= 8; tenths++) {
            double height = tenths / 10.0, edge_cosine = 1 / (1 + 2 * height * height);
            struct mesh mesh = pyramid(height, pow(10, exponent));
            bool is_smooth = edge_cosine > 0.78;
            assert_int_equal(mesh.vertex_count, is_smooth ? 5 : 12);
            assert_vec_near(vec_from_floats(mesh.attributes[ATTRIBUTE_NORMAL] + (size_t)3 * mesh.indices[0]),
                            is_smooth ? vec(0, 1, 0) : vec_normalize(vec(height, 1, -height)));
            mesh_clear(&mesh);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_model_is_measured_as_it_is_opened),
        cmocka_unit_test(test_a_damaged_block_is_refused_or_is_safe_to_draw),
        cmocka_unit_test(test_normals_are_smooth_on_a_gentle_ridge_and_sharp_on_a_steep_one),
        cmocka_unit_test(test_an_apex_is_smooth_until_its_edges_are_creases_at_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
