#include "render/splats/projection.h"

#include "model/splats.h"
#include "render/lanes.h"

#define DILATION 0.3f   /* square pixels of variance, which keep a small splat from slipping between pixels */
#define MAX_SLANT 1.3f  /* Farther off the axis, in half frames, perspective stretches a splat no more. */
#define MAX_PIXELS 1e9f /* A footprint that reaches farther is not drawn. */
#define MAX_COLOR 1e4f
#define COEFFICIENTS 15

/* Each of the first five is a plane's equation in the space of one set. */
struct projector {
    float x[4], y[4], w[4]; /* clip coordinates */
    float depth[4];
    float kept[4]; /* negative where a section cuts away */
    float near, far;
    float half_size[2];
    float left, top, right, bottom; /* the first and the last pixels that are seen */
    struct draw_splats set;
};

/* One batch on its way to being footprints. */
struct projected {
    float position[3][SPLAT_LANES];
    float x[SPLAT_LANES], y[SPLAT_LANES], depth[SPLAT_LANES];
    float half_width[SPLAT_LANES], half_height[SPLAT_LANES], shear[SPLAT_LANES], peak[SPLAT_LANES];
    float color[3][SPLAT_LANES];
    int32_t top[SPLAT_LANES], bottom[SPLAT_LANES], shows[SPLAT_LANES];
};

static void pull_back_plane(float out[4], const float plane[4], const struct draw_splats *set)
{
    for (int i = 0; i < 4; i++)
        out[i] = plane[0] * set->instance.to_view[0][i] + plane[1] * set->instance.to_view[1][i] +
                 plane[2] * set->instance.to_view[2][i];
    out[3] += plane[3];
}

static struct projector make_projector(const struct splat_camera *camera, const struct draw_splats *set)
{
    const float *p = camera->projection;
    const struct pixel_rect *seen = &camera->seen;
    struct projector projector = {
        .near = splat_camera_depth(camera, 1),
        .far = p[14] / p[10],
        .half_size = {(float)camera->width / 2, (float)camera->height / 2},
        .left = (float)seen->x,
        .top = (float)seen->y,
        .right = (float)(seen->x + seen->width - 1),
        .bottom = (float)(seen->y + seen->height - 1),
        .set = *set,
    };
    pull_back_plane(projector.x, (const float[]){p[0], p[4], p[8], p[12]}, set);
    pull_back_plane(projector.y, (const float[]){-p[1], -p[5], -p[9], -p[13]}, set);
    pull_back_plane(projector.w, (const float[]){p[3], p[7], p[11], p[15]}, set);
    pull_back_plane(projector.depth, (const float[]){0, 0, -1, 0}, set);
    pull_back_plane(projector.kept, camera->clip_plane, set);
    return projector;
}

static INLINED float plane_at(const float plane[4], const struct projected *out, int lane)
{
    return plane[0] * out->position[0][lane] + plane[1] * out->position[1][lane] +
           plane[2] * out->position[2][lane] + plane[3];
}

struct triple {
    float x, y, z;
};

static INLINED float dot(struct triple a, struct triple b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static INLINED struct triple cross(struct triple a, struct triple b)
{
    return (struct triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Returns how many pixels one standard deviation along each of a splat's axes moves it along a clip
 * coordinate. That is the coordinate's gradient, turned back by the splat's rotation and scaled. */
static INLINED struct triple deviations(const struct splat_batch *batch, int lane, const float row[4],
                                        const float w_row[4], float at, float pixels)
{
    const float unit = 1.0f / INT16_MAX;
    float slant = lane_min(lane_max(at, -MAX_SLANT), MAX_SLANT), w = (float)batch->rotation[3][lane] * unit;
    struct triple gradient = {row[0] - slant * w_row[0], row[1] - slant * w_row[1],
                              row[2] - slant * w_row[2]};
    struct triple axis = {(float)batch->rotation[0][lane] * unit, (float)batch->rotation[1][lane] * unit,
                          (float)batch->rotation[2][lane] * unit};
    struct triple once = cross(gradient, axis), twice = cross(once, axis);
    return (struct triple){(gradient.x + 2 * (w * once.x + twice.x)) * pixels * batch->scale[0][lane],
                           (gradient.y + 2 * (w * once.y + twice.y)) * pixels * batch->scale[1][lane],
                           (gradient.z + 2 * (w * once.z + twice.z)) * pixels * batch->scale[2][lane]};
}

/* Returns whether any of the batch shows. A value that is not finite fails one of the comparisons. */
static INLINED bool project_shapes(struct projected *restrict out, const struct splat_batch *restrict batch,
                                   const struct projector *restrict p)
{
    int32_t any = 0;
    for (int lane = 0; lane < SPLAT_LANES; lane++) {
        float per_w = 1 / plane_at(p->w, out, lane), depth = plane_at(p->depth, out, lane);
        float clip_x = plane_at(p->x, out, lane) * per_w, clip_y = plane_at(p->y, out, lane) * per_w;
        struct triple across = deviations(batch, lane, p->x, p->w, clip_x, p->half_size[0] * per_w);
        struct triple down = deviations(batch, lane, p->y, p->w, clip_y, p->half_size[1] * per_w);
        float variance_x = dot(across, across) + DILATION, variance_y = dot(down, down) + DILATION;
        float covariance = dot(across, down), shear = covariance / variance_y;
        float row_variance = lane_max(variance_x - shear * covariance, DILATION);

        float levels = (float)batch->opacity[lane] * (255.0f / UINT16_MAX) * p->set.instance.color[3];
        float peak = lane_log2(lane_max(levels, 1)), reach_squared = (float)(2 * G_LN2) * peak;
        float x = (clip_x + 1) * p->half_size[0] - 0.5f, y = (clip_y + 1) * p->half_size[1] - 0.5f;
        float reach_x = sqrtf(reach_squared * variance_x), reach_y = sqrtf(reach_squared * variance_y);
        int32_t shows = (peak > 0) & (depth > p->near) & (depth <= p->far) &
                        (plane_at(p->kept, out, lane) >= 0) & (reach_x + reach_y < MAX_PIXELS) &
                        (x + reach_x >= p->left) & (x - reach_x <= p->right) & (y + reach_y >= p->top) &
                        (y - reach_y <= p->bottom);
        float top = lane_max(y - reach_y, p->top), bottom = lane_min(y + reach_y, p->bottom);
        out->top[lane] = (int32_t)lane_select(shows, top + 0.999f, 1);
        out->bottom[lane] = (int32_t)lane_select(shows, bottom, 0);
        any |= out->shows[lane] = out->top[lane] <= out->bottom[lane];
        out->x[lane] = x;
        out->y[lane] = y;
        out->depth[lane] = depth;
        out->half_width[lane] = sqrtf(reach_squared * row_variance);
        out->half_height[lane] = reach_y;
        out->shear[lane] = shear;
        out->peak[lane] = peak;
    }
    return any;
}

/* These are the real spherical harmonics of degrees 1 to 3, in the direction from the eye. That is taken in
 * the set's own space, so its colours turn with it. */
static INLINED void evaluate_basis(float basis[restrict COEFFICIENTS][SPLAT_LANES],
                                   const struct projected *restrict out, const float eye[restrict 4])
{
    for (int lane = 0; lane < SPLAT_LANES; lane++) {
        struct triple ray = {out->position[0][lane] * eye[3] - eye[0],
                             out->position[1][lane] * eye[3] - eye[1],
                             out->position[2][lane] * eye[3] - eye[2]};
        float scale = 1 / sqrtf(dot(ray, ray) + 1e-37f);
        float x = ray.x * scale, y = ray.y * scale, z = ray.z * scale, xx = x * x, yy = y * y, zz = z * z;
        basis[0][lane] = -0.48860251f * y;
        basis[1][lane] = 0.48860251f * z;
        basis[2][lane] = -0.48860251f * x;
        basis[3][lane] = 1.09254843f * x * y;
        basis[4][lane] = -1.09254843f * y * z;
        basis[5][lane] = 0.31539157f * (2 * zz - xx - yy);
        basis[6][lane] = -1.09254843f * x * z;
        basis[7][lane] = 0.54627422f * (xx - yy);
        basis[8][lane] = -0.59004359f * y * (3 * xx - yy);
        basis[9][lane] = 2.89061144f * x * y * z;
        basis[10][lane] = -0.45704580f * y * (4 * zz - xx - yy);
        basis[11][lane] = 0.37317633f * z * (2 * zz - 3 * xx - 3 * yy);
        basis[12][lane] = -0.45704580f * x * (4 * zz - xx - yy);
        basis[13][lane] = 1.44530572f * z * (xx - yy);
        basis[14][lane] = -0.59004359f * x * (xx - 3 * yy);
    }
}

static INLINED void project_colors(struct projected *restrict out, const struct splat_batch *restrict batch,
                                   uint32_t degree, const struct draw_splats *restrict set)
{
    /* Bytes fill a wide vector only if they are converted in one run. */
    float basis[COEFFICIENTS][SPLAT_LANES], harmonics[3 * COEFFICIENTS * SPLAT_LANES];
    const int8_t *bytes = (const int8_t *)batch->harmonics;
    for (size_t i = 0; i < (size_t)splat_harmonic_count(degree) * SPLAT_LANES; i++)
        harmonics[i] = bytes[i];
    if (degree > 0)
        evaluate_basis(basis, out, set->eye);
    for (uint32_t channel = 0; channel < 3; channel++) {
        float steps[SPLAT_LANES] = {0};
        for (uint32_t i = 0; 3 * i < splat_harmonic_count(degree); i++) {
            const float *row = &harmonics[(size_t)(3 * i + channel) * SPLAT_LANES];
            for (int lane = 0; lane < SPLAT_LANES; lane++) {
                steps[lane] += basis[i][lane] * row[lane];
            }
        }
        for (int lane = 0; lane < SPLAT_LANES; lane++) {
            float color = 0.5f + 0.28209479f * SPLAT_COLOR_STEP * (float)batch->color[channel][lane] +
                          steps[lane] * batch->harmonic_step[lane];
            out->color[channel][lane] =
                lane_min(lane_max(color, 0), MAX_COLOR) * set->instance.color[channel];
        }
    }
}

/* The bits of floats are in order once the sign is flipped, and the rest of a negative one too. */
static INLINED uint32_t sort_key(float depth)
{
    uint32_t bits = (uint32_t)(union float_bits){depth}.bits;
    return bits ^ (-(bits >> 31) | 1u << 31);
}

static INLINED void add_footprint(struct splat_chunk *chunk, const struct splat_view *view,
                                  const struct projected *out, uint32_t first, uint32_t lane)
{
    uint32_t place = chunk->place + chunk->shown++;
    view->footprints[place] = (struct footprint){
        out->x[lane],
        out->y[lane],
        out->half_width[lane],
        out->half_height[lane],
        out->shear[lane],
        out->peak[lane],
        out->depth[lane],
        {out->color[0][lane], out->color[1][lane], out->color[2][lane]},
        chunk->set,
        first + lane,
    };
    view->entries[place] = (struct splat_entry){sort_key(out->depth[lane]), place, (uint16_t)out->top[lane],
                                                (uint16_t)out->bottom[lane]};
}

static FOR_WIDEST_VECTORS struct splat_chunk
project_batches(struct splat_chunk chunk, const struct projector *projector, const struct splat_view *view)
{
    const struct block_mesh *mesh = &chunk.block->meshes[projector->set.mesh];
    const float *positions = block_attribute(chunk.block, mesh, ATTRIBUTE_POSITION);
    struct projected out = {0};
    for (uint32_t first = chunk.first, end = first + chunk.count; first < end; first += SPLAT_LANES) {
        const struct splat_batch *batch = block_splat_batch(chunk.block, mesh, first / SPLAT_LANES);
        uint32_t count = MIN(end - first, SPLAT_LANES);
        for (size_t lane = 0; lane < count; lane++)
            for (size_t axis = 0; axis < 3; axis++)
                out.position[axis][lane] = positions[3 * (first + lane) + axis];
        if (!project_shapes(&out, batch, projector))
            continue;
        project_colors(&out, batch, mesh->splat_degree, &projector->set);
        for (uint32_t lane = 0; lane < count; lane++)
            if (out.shows[lane])
                add_footprint(&chunk, view, &out, first, lane);
    }
    return chunk;
}

void splat_chunk_project(struct splat_chunk *chunk, const struct draw_list *list,
                         const struct splat_view *view)
{
    const struct draw_splats *sets = draw_list_section(list, view->camera.section);
    struct projector projector = make_projector(&view->camera, &sets[chunk->set]);
    *chunk = project_batches(*chunk, &projector, view);
}

struct vec splat_normal(const struct draw_splats *set, const struct block *block, uint32_t index)
{
    struct splat splat = block_splat(block, &block->meshes[set->mesh], index);
    int shortest = 2;
    for (int i = 0; i < 2; i++)
        shortest = fabsf(splat.scale[i]) < fabsf(splat.scale[shortest]) ? i : shortest;
    const float *turn = splat.rotation;
    struct vec axis = quat_rotate((struct quat){.at = {turn[0], turn[1], turn[2], turn[3]}},
                                  AFFINE_IDENTITY.axis[shortest]);
    struct vec to_eye =
        vec_add_scaled(vec_from_floats(set->eye), vec_from_floats(splat.position), -set->eye[3]);
    struct vec normal = {0};
    for (int i = 0; i < 3; i++)
        normal = vec_add_scaled(normal, vec_from_floats(set->instance.normal_matrix[i]), axis.at[i]);
    return vec_scale(vec_normalize(normal), vec_dot(axis, to_eye) < 0 ? -1 : 1);
}
