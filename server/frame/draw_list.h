/* All that a renderer needs to know of a frame, in one flat blob. Everything is in view space. */
#pragma once

#include <glib.h>
#include <stddef.h>

#include "base/intrinsics.h"
#include "model/block.h"
#include "model/tone.h"
#include "protocol/limits.h"

#define MAX_SHADOW_LIGHTS 8
#define MAX_SHADOWS (6 * MAX_SHADOW_LIGHTS) /* maps; a point light may need one for each face of a cube */
#define MAX_SKY_MAPS 2
#define GROUND_MAP_SIDE 192
#define GROUND_BLUR_REACH 36 /* texels, which the map leaves clear at each side */
#define MAX_SHADER_TEXTURES 8
#define MAX_SAMPLES 1024
#define MAX_FRAME_SPLATS 50000000u /* in the sets that are in view, with every instance counted */

/* The images that a frame can return. The protocol calls them `passes`. */
enum output {
    OUTPUT_COLOR,
    OUTPUT_DEPTH,
    OUTPUT_NORMAL,
    OUTPUT_ID,
    OUTPUT_LABEL,
    OUTPUT_POSITION,
    OUTPUT_COUNT
};

/* The size of one of its pixels when it is raw. */
static inline size_t output_raw_bytes(enum output output)
{
    return output == OUTPUT_NORMAL || output == OUTPUT_POSITION ? 12 : output == OUTPUT_LABEL ? 2 : 4;
}

/* In pixels from the top left. */
struct pixel_rect {
    uint32_t x, y, width, height;
};

static inline size_t pixel_rect_area(struct pixel_rect rect)
{
    return (size_t)rect.width * rect.height;
}

static inline struct pixel_rect pixel_rect_union(struct pixel_rect a, struct pixel_rect b)
{
    if (pixel_rect_area(a) == 0 || pixel_rect_area(b) == 0)
        return pixel_rect_area(a) ? a : b;
    uint32_t x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (struct pixel_rect){x, y, MAX(a.x + a.width, b.x + b.width) - x,
                               MAX(a.y + a.height, b.y + b.height) - y};
}

static inline struct pixel_rect pixel_rect_overlap(struct pixel_rect a, struct pixel_rect b)
{
    uint32_t x = MAX(a.x, b.x), right = MIN(a.x + a.width, b.x + b.width);
    uint32_t y = MAX(a.y, b.y), bottom = MIN(a.y + a.height, b.y + b.height);
    return x < right && y < bottom ? (struct pixel_rect){x, y, right - x, bottom - y}
                                   : (struct pixel_rect){0};
}

/* Some rows of one of the list's sections. */
struct row_range {
    uint32_t first, count;
};

/* A range of the list's SECTION_BYTES. */
struct list_range {
    uint64_t offset, size;
};

enum draw_style {
    STYLE_SOLID,
    STYLE_WIRE,  /* the edges of its triangles, unlit */
    STYLE_EDGES, /* the same, over a solid */
    /* These two have no model. They draw the square from (0, 0) to (1, 1). */
    STYLE_CAP,
    STYLE_GROUND,
};

/* What the renderer binds for a draw: a part of a model, and the material that it is drawn in. */
struct draw_state {
    uint64_t block_id;
    uint64_t texture_blocks[TEXTURE_SLOT_COUNT]; /* where each of the material's images is */
    struct list_range deformed;                  /* the floats of a struct deformed; empty if it is rigid */
    struct list_range shader;                    /* a user's; empty for the built-in one */
    uint32_t first_uniform, uniform_count;
    uint32_t part;
    uint32_t mirrored; /* its front faces wind clockwise */
    uint32_t style, has_faces, outlined, is_floor, is_planar;
    uint32_t blended, is_partly_solid; /* the second is set if its alpha may be 1 in places */
    float point_size, line_width;      /* pixels */
    struct material material;          /* except the colour, which each instance has */
};

static inline bool state_is_quad(const struct draw_state *state)
{
    return state->style >= STYLE_CAP;
}

/* One instanced draw call. */
struct draw {
    uint32_t state, first_instance, instance_count;
};

struct draw_instance {
    float to_view[3][4];       /* rows */
    float normal_matrix[3][3]; /* columns */
    float color[4];
    uint32_t id; /* a row of SECTION_IDENTITIES */
};

/* What the id and label images show for a surface. */
struct draw_identity {
    uint32_t id, label;
    uint32_t object; /* a row of SECTION_OBJECTS, if the frame lists them */
};

/* All the surfaces that have one label. */
struct draw_object {
    uint32_t label, layer; /* the second is a row of SECTION_SILHOUETTE_LAYERS */
};

/* Objects that do not overlap, and so can be drawn together to find their silhouettes. */
struct silhouette_layer {
    struct row_range draws, rects; /* the rectangles hold every pixel of the draws */
    uint32_t splat_object;         /* if it is not 0, the layer has only this object, which has splats */
};

/* One instance of a set of Gaussian splats. */
struct draw_splats {
    uint64_t block_id;
    uint32_t mesh;
    float eye[4];                  /* in the set's space; w is 0 for a direction, and otherwise 1 */
    struct draw_instance instance; /* its colour is sRGB, as the splats' own are */
};

/* In std140 layout. */
struct draw_light {
    float position[3], is_local; /* a directional light's position is the direction to it */
    float color[3], inverse_range;
    float direction[3], first_shadow;
    float cone_scale, cone_offset, shadow_count;
    float radius; /* for a directional light, the tangent of an angle */
};

/* A value for a user's shader. */
struct draw_uniform {
    char name[MAX_NAME_BYTES + 1];
    struct list_range values; /* doubles */
    uint64_t texture_block;   /* 0 unless it is a sampler */
    struct sampler sampler;
};

enum section {
    SECTION_DRAWS,      /* this and the next seven hold struct draw */
    SECTION_DATA_DRAWS, /* the same instances at full detail, if more than the colour is wanted */
    SECTION_SHADOW_DRAWS,
    SECTION_SOLID_DRAWS, /* the closed solids that a section cuts */
    SECTION_SILHOUETTE_DRAWS,
    SECTION_CAP,
    SECTION_GROUND,
    SECTION_SCREEN_DRAWS, /* in pixels instead of view space */
    SECTION_STATES,
    SECTION_INSTANCES,
    SECTION_IDENTITIES, /* the first is all zeros, and stands for nothing */
    SECTION_OBJECTS,    /* by label; the first stands for all that has none */
    SECTION_SILHOUETTE_LAYERS,
    SECTION_SILHOUETTE_RECTS,
    SECTION_SPLATS, /* this and the next hold struct draw_splats */
    SECTION_SCREEN_SPLATS,
    SECTION_LIGHTS,
    SECTION_UNIFORMS,
    SECTION_BYTES,
    SECTION_COUNT
};

/* What the colour image is returned as. The protocol calls it `format`. Raw is 8-bit RGBA with straight
 * alpha. */
enum color_encoding { COLOR_PNG, COLOR_JPEG, COLOR_WEBP, COLOR_RAW };

static inline bool color_encoding_is_lossy(enum color_encoding encoding)
{
    return encoding == COLOR_JPEG || encoding == COLOR_WEBP;
}

/* The size of a frame, and what is to be returned of it. */
struct frame_format {
    uint32_t width, height, antialias;
    uint32_t outputs; /* a bit for each enum output; none for a pick */
    uint32_t pick_x, pick_y;
    uint16_t raw_depth, view_normals;
    uint16_t objects;           /* whether each label's pixels are counted */
    uint16_t full_detail;       /* whether nothing may be simplified */
    uint32_t encoding, quality; /* an enum color_encoding, and 1 to 100 for a lossy one */
    uint64_t samples;           /* above 1, that many frames are accumulated */
    double depth_scale;         /* units for each step of a 16-bit depth; 0 to have it chosen */
};

static inline bool frame_format_has(const struct frame_format *format, enum output output)
{
    return format->outputs >> output & 1;
}

static inline bool frame_format_is_raw(const struct frame_format *format, enum output output)
{
    return format->encoding == COLOR_RAW || output == OUTPUT_POSITION ||
           (output == OUTPUT_DEPTH && format->raw_depth);
}

/* Whether the result tells surfaces apart. */
static inline bool frame_format_identifies(const struct frame_format *format)
{
    return frame_format_has(format, OUTPUT_ID) || frame_format_has(format, OUTPUT_LABEL) || format->objects;
}

static inline bool frame_format_is_pick(const struct frame_format *format)
{
    return format->outputs == 0;
}

static inline bool frame_format_is_sampled(const struct frame_format *format)
{
    return format->samples > 1 && frame_format_has(format, OUTPUT_COLOR);
}

/* In std140 layout. */
struct shadow_map {
    _Alignas(16) float projection[16]; /* from view space; depth is reversed here too */
    float texel, bias;                 /* a texel's width in the scene, where w is 1; and in depth */
};

/* An orthographic map of a box in the space that the rotation `to_map` leads to, seen from its +Z. */
static inline struct shadow_map shadow_map_of_area(const struct box *area, const struct affine *to_map,
                                                   uint32_t side)
{
    struct vec size = box_size(area), center = box_center(area);
    double texel = fmax(size.x, size.y) / side;
    struct shadow_map map = {.projection[15] = 1, (float)texel, (float)(0.5 * texel / size.z + 4e-7)};
    for (int row = 0; row < 3; row++) {
        double scale = (row < 2 ? 2 : 1) / size.at[row];
        for (int column = 0; column < 3; column++)
            map.projection[4 * column + row] = (float)(scale * to_map->axis[column].at[row]);
        map.projection[12 + row] = (float)(-scale * (row < 2 ? center : area->min).at[row]);
    }
    return map;
}

/* What the maps of a sample's sky must cover. The boxes have the world's axes, with the eye as their origin.
 */
struct draw_sky {
    uint32_t map_count; /* 0 unless the frame has many samples */
    uint32_t side, bounce_side, has_floor;
    struct box all, casters;       /* the second leaves out a floor, which casts no shadow on itself */
    struct box seen[MAX_SKY_MAPS]; /* from the nearest stretch of the view to all of it */
};

/* A lens that distorts, or all zeros. See frame/lens.h. */
struct draw_lens {
    struct intrinsics picture, pinhole;
    struct lens_inverse inverse;
};

/* A distorted frame's blob starts with three struct draw_list, which share its sections. The first describes
 * the answer, the second draws the scene, and the third draws what lies on the screen. */
enum lens_header { LENS_PICTURE, LENS_PINHOLE, LENS_OVERLAY, LENS_HEADER_COUNT };

static inline bool draw_lens_distorts(const struct draw_lens *lens)
{
    return lens->pinhole.fx > 0;
}

/* How many of the pinhole's pixels lie across one of the picture's, near the axis. */
static inline double draw_lens_density(const struct draw_lens *lens)
{
    return draw_lens_distorts(lens) ? lens->pinhole.fx / lens->picture.fx : 1;
}

/* In std140 layout. */
struct lens_uniforms {
    _Alignas(16) float pinhole[4];
    float picture[4]; /* both are a scale and an offset from shares of the width and height to rays */
    float terms[DISTORTION_TERMS];
    float pixels[2];
};

/* In std140 layout. Colours are premultiplied sRGB, and an effect that is off has only zeros. */
struct draw_effects {
    _Alignas(16) float clip_plane[4]; /* its product with (x, y, z, 1) is negative for what is cut away */
    float background_top[4], background_bottom[4];
    float outline_color[4];
    float to_ground[16];   /* the projection of the ground's map, which looks up from the floor */
    float ground_fade[2];  /* the shares of the floor's sides over which its shadow fades out */
    float ground_softness; /* the share of GROUND_BLUR_REACH that it spreads over */
    float outline_width, outline_chord;         /* the least distance between the two normals of a crease */
    float occlusion_strength, occlusion_radius; /* a radius of 0 follows the reach */
    float occlusion_reach;                      /* the farthest that a pixel looks, in pixels */
    struct lens_uniforms lens;
};

enum background_style { BACKGROUND_STYLE_FLAT, BACKGROUND_STYLE_SKY, BACKGROUND_STYLE_PICTURE };

struct draw_list {
    struct frame_format format;
    struct pixel_rect covered; /* the rest is background */
    struct pixel_rect blended; /* the part of that in which blended surfaces may lie */
    uint8_t background[4];     /* sRGB, with straight alpha; for other styles, opaque or transparent black */
    uint32_t background_style;
    uint64_t background_block; /* a picture's image, or 0 for a gradient */
    uint32_t is_decorated;     /* it has something to show even if none of the scene is in view */
    float projection[16];      /* column major; depth runs from 1 at the near plane to 0 at the far one */
    float screen_projection[16];
    struct affine camera_pose;
    struct draw_lens lens;
    uint32_t orthographic, tone_mapping, up_axis;
    float aperture, focus;
    float exposure, seconds;
    float default_light, ambient[3];
    uint64_t environment_block; /* 0 for none */
    float to_environment[3][4]; /* columns, as std140 pads them */
    float environment_intensity;
    uint32_t has_section;
    uint32_t outlines_face_tags; /* which show the edges of CAD models */
    uint32_t outlines_facets;    /* even where their normals are smooth */
    struct draw_effects effects;
    struct draw_sky sky;
    uint64_t shadow_group; /* lists with the same one share their maps; 0 if it draws its own */
    uint32_t shadow_count, shadow_side;
    struct shadow_map shadows[MAX_SHADOWS];
    struct {
        uint64_t offset, count;
    } sections[SECTION_COUNT];
};

static inline const void *draw_list_section(const struct draw_list *list, enum section section)
{
    return (const uint8_t *)list + list->sections[section].offset;
}

static inline const void *draw_list_bytes(const struct draw_list *list, struct list_range range)
{
    return (const uint8_t *)draw_list_section(list, SECTION_BYTES) + range.offset;
}

/* Whether any draw of that section has a state that matches. */
static inline bool draw_list_any_state(const struct draw_list *list, enum section section,
                                       bool (*matches)(const struct draw_state *))
{
    const struct draw *draws = draw_list_section(list, section);
    const struct draw_state *states = draw_list_section(list, SECTION_STATES);
    for (size_t i = 0; i < list->sections[section].count; i++)
        if (matches(&states[draws[i].state]))
            return true;
    return false;
}

static inline bool draw_list_has_effects(const struct draw_list *list)
{
    return list->effects.occlusion_strength > 0 || list->effects.outline_width > 0;
}

/* The farthest from an edge that the pixels of its outline depend on. */
static inline uint32_t draw_list_outline_reach(const struct draw_list *list)
{
    return list->effects.outline_width > 0 ? (uint32_t)(list->effects.outline_width / 2) + 3 : 0;
}

/* The parts of the renderer's work that a frame's `stats` time. */
enum render_timer { TIMER_UPLOAD, TIMER_DRAW, TIMER_READ, TIMER_ENCODE, TIMER_COUNT };

/* The surface at the picked pixel. */
struct pick_hit {
    float normal[3], depth; /* in view space; all 0 where there is nothing */
    uint32_t id;
};

/* The pixels whose depth lies beyond one end of what a depth PNG can hold. */
struct depth_overflow {
    uint32_t pixels;
    float worst; /* the depth that lies farthest beyond it */
};

struct object_count {
    uint32_t label, visible, alone; /* the last two are numbers of pixels */
    struct pixel_rect box;          /* of the visible ones */
};

/* The start of a renderer's answer. */
struct picture_header {
    struct list_range outputs[OUTPUT_COUNT]; /* where each lies in the answer */
    struct list_range objects;               /* a struct object_count for each row of SECTION_OBJECTS */
    struct pick_hit picked;
    struct depth_overflow too_near, too_far;
    uint32_t blank; /* every pixel is background */
    float milliseconds[TIMER_COUNT];
};

/* The start of a sheet's job. The raw colour images of its cells follow. It is answered as a draw list is. */
struct sheet_job {
    struct frame_format format; /* the size of one cell, and the encoding of the sheet */
    uint64_t count;
};
