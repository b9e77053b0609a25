/* Plans a frame whose lens distorts. It is drawn through a pinhole that takes in the ray of every pixel, and
 * the renderer then warps that picture. */
#pragma once

#include "frame/draw_list.h"
#include "scene/camera.h"

/* If the camera distorts, this fills `lens`, and changes the camera and the format to those of the pinhole.
 */
bool lens_plan(struct draw_lens *lens, struct camera *camera, struct frame_format *format, struct error *err);

/* The pinhole's pixels that a pick needs. */
struct pixel_rect lens_picked_pixels(const struct draw_lens *lens, const struct frame_format *format);

/* Makes the headers of a distorted frame from the one that was planned, with offsets from the blob's start.
 */
void lens_split_list(const struct draw_list *planned, struct draw_list headers[LENS_HEADER_COUNT]);

struct lens_uniforms lens_uniforms(const struct draw_lens *lens);
