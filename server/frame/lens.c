#include "frame/lens.h"

#include <string.h>

#define GRID 32 /* steps across the picture at which rays are found */
#define MAX_WIDENING 6
#define MAX_PINHOLE_SIDE 16000.0 /* With its border, it stays within what OpenGL 4.5 promises. */
#define MAX_PINHOLE_PIXELS (2.0 * MAX_FRAME_SIDE * MAX_FRAME_SIDE)
#define MAX_OVERSAMPLED_PIXELS (4096.0 * 4096)
#define BORDER 4 /* pixels, for the neighbours that the warp reads */

/* What the rays of a picture's pixels have in common. */
struct survey {
    struct box rays;
    double smallest; /* of the pixels' widths and heights */
    double share_beyond_fold;
};

static struct pixel_ray take_in(struct box *rays, const struct draw_lens *lens, double column, double row)
{
    struct pixel_ray ray = intrinsics_unproject(&lens->picture, &lens->inverse, column, row);
    box_add_point(rays, vec(ray.x, ray.y, 0));
    return ray;
}

/* Where a fold crosses the picture's border, the rays spread to a cusp that a grid would miss. */
static void take_in_border(struct box *rays, const struct draw_lens *lens)
{
    double right = lens->picture.width - 0.5, bottom = lens->picture.height - 0.5;
    for (int column = 0; column < right; column++) {
        take_in(rays, lens, column, -0.5);
        take_in(rays, lens, column, bottom);
    }
    for (int row = 0; row < bottom; row++) {
        take_in(rays, lens, -0.5, row);
        take_in(rays, lens, right, row);
    }
}

static struct survey survey_rays(const struct draw_lens *lens)
{
    const struct intrinsics *k = &lens->picture;
    struct survey survey = {BOX_EMPTY, 1};
    for (int row = 0; row <= GRID; row++) {
        for (int column = 0; column <= GRID; column++) {
            struct pixel_ray ray =
                take_in(&survey.rays, lens, k->width * column / GRID - 0.5, k->height * row / GRID - 0.5);
            if (ray.exists)
                survey.smallest = MIN(survey.smallest, MIN(ray.width, ray.height));
            else
                survey.share_beyond_fold += 1.0 / ((GRID + 1) * (GRID + 1));
        }
    }
    if (survey.share_beyond_fold > 0)
        take_in_border(&survey.rays, lens);
    /* An extreme may lie between two of the rays. */
    struct vec slack = vec_scale(box_size(&survey.rays), 0.002);
    survey.rays = (struct box){vec_sub(survey.rays.min, slack), vec_add(survey.rays.max, slack)};
    return survey;
}

/* Twice the picture's resolution keeps the warp from blurring it, and puts an edge within a quarter of a
 * pixel. */
static double choose_density(const struct survey *survey, double width, double height)
{
    double wanted = MAX(2, 1.5 / MAX(survey->smallest, 0.2));
    double affordable = MAX(1, sqrt(MAX_OVERSAMPLED_PIXELS / (width * height)));
    double possible = MIN(MAX_PINHOLE_SIDE / MAX(width, height), sqrt(MAX_PINHOLE_PIXELS / (width * height)));
    return MIN(wanted, MIN(affordable, possible));
}

/* Near the axis, the borders of the picture's pixels are also borders of the pinhole's. */
static void cover_axis(double density, double focal, double center, double least, double most,
                       double *own_center, double *size)
{
    double before = density * (center + 0.5), first = floor(before + density * focal * least) - BORDER;
    *own_center = before - first - 0.5;
    *size = ceil(before + density * focal * most) + BORDER - first;
}

bool lens_plan(struct draw_lens *lens, struct camera *camera, struct frame_format *format, struct error *err)
{
    if (camera->lens != LENS_INTRINSICS || intrinsics_term_count(&camera->intrinsics) == 0)
        return true;
    const struct intrinsics *k = &lens->picture;
    lens->picture = camera_intrinsics(camera, format->width, format->height);
    lens->inverse = intrinsics_invert(k);
    struct survey survey = survey_rays(lens);
    struct box *rays = &survey.rays;
    double width = k->fx * box_size(rays).x, height = k->fy * box_size(rays).y;
    if (survey.share_beyond_fold > 0.5)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "the distortion gives most pixels no ray within %.3g degrees of the axis, where %s; "
                         "check that it is OpenCV's k1, k2, p1, p2, k3, and that the intrinsics' width and "
                         "height are those of the calibration",
                         DEGREES(atan(lens->inverse.fold_radius)),
                         lens->inverse.folds ? "it folds over" : "the widest view ends");
    double widening = MAX(width, height) / MAX(k->width, k->height);
    if (!(widening <= MAX_WIDENING))
        return error_set(
            err, ERROR_LIMIT,
            "without its distortion, the view would be %.3g times as wide as the frame; the limit is %d",
            widening, MAX_WIDENING);

    double density = choose_density(&survey, width, height);
    struct intrinsics *pinhole = &lens->pinhole;
    *pinhole = (struct intrinsics){density * k->fx, density * k->fy};
    cover_axis(density, k->fx, k->cx, rays->min.x, rays->max.x, &pinhole->cx, &pinhole->width);
    cover_axis(density, k->fy, k->cy, rays->min.y, rays->max.y, &pinhole->cy, &pinhole->height);
    camera->intrinsics = *pinhole;
    format->width = (uint32_t)pinhole->width;
    format->height = (uint32_t)pinhole->height;
    return true;
}

struct pixel_rect lens_picked_pixels(const struct draw_lens *lens, const struct frame_format *format)
{
    const struct intrinsics *k = &lens->pinhole;
    struct pixel_ray ray =
        intrinsics_unproject(&lens->picture, &lens->inverse, format->pick_x, format->pick_y);
    uint32_t side = 2 * BORDER;
    double left = k->fx * ray.x + k->cx + 1 - BORDER, top = k->fy * ray.y + k->cy + 1 - BORDER;
    return (struct pixel_rect){(uint32_t)CLAMP(left, 0, k->width - side),
                               (uint32_t)CLAMP(top, 0, k->height - side), side, side};
}

static struct draw_list picture_header(const struct draw_list *pinhole)
{
    struct draw_list list = *pinhole;
    struct frame_format *format = &list.format;
    format->width = (uint32_t)list.lens.picture.width;
    format->height = (uint32_t)list.lens.picture.height;
    list.covered = frame_format_is_pick(format) ? (struct pixel_rect){format->pick_x, format->pick_y, 1, 1}
                                                : (struct pixel_rect){0, 0, format->width, format->height};
    return list;
}

static struct draw_list overlay_header(const struct draw_list *pinhole)
{
    struct draw_list list = picture_header(pinhole);
    list.format = (struct frame_format){list.format.width, list.format.height, list.format.antialias,
                                        .outputs = 1u << OUTPUT_COLOR};
    list.lens = (struct draw_lens){0};
    list.effects = (struct draw_effects){0};
    list.background_block = 0;
    list.sections[SECTION_DRAWS].count = list.sections[SECTION_DATA_DRAWS].count = 0;
    list.sections[SECTION_SPLATS].count = 0;
    memset(list.background, 0, sizeof list.background);
    return list;
}

void lens_split_list(const struct draw_list *planned, struct draw_list headers[LENS_HEADER_COUNT])
{
    headers[LENS_PICTURE] = picture_header(planned);
    headers[LENS_OVERLAY] = overlay_header(planned);
    headers[LENS_PINHOLE] = *planned;
    headers[LENS_PINHOLE].sections[SECTION_SCREEN_DRAWS].count = 0;
    headers[LENS_PINHOLE].sections[SECTION_SCREEN_SPLATS].count = 0;
    for (size_t i = 0; i < LENS_HEADER_COUNT; i++)
        for (int section = 0; section < SECTION_COUNT; section++)
            headers[i].sections[section].offset -= i * sizeof *headers;
}

/* Leads from shares of a picture's width and height to its rays, as a scale and an offset. */
static void describe_window(const struct intrinsics *k, float window[4])
{
    window[0] = (float)(k->width / k->fx);
    window[1] = (float)(k->height / k->fy);
    window[2] = (float)(-(k->cx + 0.5) / k->fx);
    window[3] = (float)(-(k->cy + 0.5) / k->fy);
}

struct lens_uniforms lens_uniforms(const struct draw_lens *lens)
{
    struct lens_uniforms uniforms = {.pixels = {(float)lens->picture.width, (float)lens->picture.height}};
    describe_window(&lens->pinhole, uniforms.pinhole);
    describe_window(&lens->picture, uniforms.picture);
    for (int i = 0; i < DISTORTION_TERMS; i++)
        uniforms.terms[i] = (float)lens->picture.distortion[i];
    return uniforms;
}
