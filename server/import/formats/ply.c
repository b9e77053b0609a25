/* Reads PLY, as text or as binary in either byte order. */
#include "import/detect.h"
#include "import/formats/exporter.h"
#include "import/formats/ply_header.h"
#include "import/formats/ply_packed.h"
#include "import/formats/splats/compressed_ply.h"
#include "import/formats/splats/trainer_ply.h"
#include "import/mesh/polymesh.h"
#include "import/textures.h"

struct ply {
    struct ply_header header;
    struct warnings *warnings;
    struct text text; /* This also keeps the position in binary data. */
    struct polymesh polymesh;
    const struct ply_element *colored; /* The colours come from this element. */
    const char *zeros;                 /* In binary data, every byte from here on is 0. */
    bool is_cut_short;                 /* The rows that are left are among those zeros. */
    struct text surplus;               /* This is at the first value that the header does not declare. */

    /* These are set if the vertices are Gaussian splats. */
    const struct ply_element *splats;
    struct splat_properties splat_properties;
    struct splat_cloud cloud;

    /* These hold the row that is being read. */
    double scalars[ROLE_IGNORED + 1];
    double *splat_values; /* A splat has one for each property, in place of `scalars`. */
    LIST(double) corners, corner_uvs;
    bool spans_lines;
};

static bool recognize_ply(struct bytes content)
{
    struct text text = text_open(bytes_head(content, 64), NULL);
    return text_seek_word(&text) && word_is(text_word(&text), "ply");
}

static inline double decode(enum ply_type type, uint64_t bits)
{
    switch (type) {
    case PLY_I8:
        return (int8_t)bits;
    case PLY_I16:
        return (int16_t)bits;
    case PLY_I32:
        return (int32_t)bits;
    case PLY_I64:
        return (double)(int64_t)bits;
    case PLY_F32:
        return float_of_bits((uint32_t)bits);
    case PLY_F64:
        return double_of_bits(bits);
    default:
        return (double)bits;
    }
}

static inline bool read_value(struct ply *ply, enum ply_type type, double *value)
{
    struct text *text = &ply->text;
    if (ply->header.encoding == PLY_TEXT) {
        ply->spans_lines |= !text_has_word(text);
        return text_seek_word(text) && text_number(text, value);
    }
    size_t size = PLY_SIZES[type], left = (size_t)(text->end - text->at), unused = 64 - 8 * size;
    if (left < size)
        return false;
    uint64_t bits = 0;
    if (left >= sizeof bits)
        memcpy(&bits, text->at, sizeof bits); /* A constant size compiles to one load. */
    else
        memcpy(&bits, text->at, size);
    text->at += size;
    *value = decode(
        type, (ply->header.encoding == PLY_BIG_ENDIAN ? GUINT64_SWAP_LE_BE(bits) : bits << unused) >> unused);
    return true;
}

static bool read_list(struct ply *ply, const struct ply_property *property)
{
    double count, value;
    if (!read_value(ply, property->count_type, &count) || !(count >= 0 && count <= UINT32_MAX))
        return false;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        if (!read_value(ply, property->type, &value))
            return false;
        if (property->role == ROLE_CORNERS)
            LIST_ADD(ply->corners) = value;
        else if (property->role == ROLE_CORNER_UVS)
            LIST_ADD(ply->corner_uvs) = value;
    }
    return true;
}

static bool has(const struct ply_element *element, enum ply_role role)
{
    return element->roles >> role & 1;
}

/* Removing "element face 0" from a point cloud's header leaves the faces' list declared for the vertices. */
static bool lacks_last_list(struct ply *ply, const struct ply_element *element, unsigned property)
{
    return has(element, ROLE_X) && property + 1 == element->property_count &&
           ply->header.encoding == PLY_TEXT && !ply->spans_lines && !text_has_word(&ply->text);
}

/* This is how trainers write splats. */
static bool read_float_row(struct ply *ply, size_t count)
{
    const uint8_t *row = (const uint8_t *)ply->text.at;
    if ((size_t)(ply->text.end - ply->text.at) < count * sizeof(float))
        return false;
    double *restrict values = ply->splat_values;
    for (size_t i = 0; i < count; i++)
        values[i] = float_of_bits(load_u32(row + i * sizeof(float)));
    ply->text.at += count * sizeof(float);
    return true;
}

static bool read_row(struct ply *ply, const struct ply_element *element)
{
    bool is_splat = element == ply->splats;
    if (is_splat && ply->header.encoding == PLY_LITTLE_ENDIAN &&
        element->float_count == element->property_count)
        return read_float_row(ply, element->property_count);
    const struct ply_property *property =
        &g_array_index(ply->header.properties, struct ply_property, element->first_property);
    ply->corners.count = ply->corner_uvs.count = 0;
    ply->spans_lines = ply->header.encoding == PLY_TEXT && !text_seek_word(&ply->text);
    for (unsigned i = 0; i < element->property_count; i++, property++) {
        if (!(property->count_type
                  ? lacks_last_list(ply, element, i) || read_list(ply, property)
                  : read_value(ply, property->type,
                               is_splat ? &ply->splat_values[i] : &ply->scalars[property->role])))
            return false;
    }
    return true;
}

static uint32_t as_index(double value)
{
    return value >= 0 && value < UINT32_MAX ? (uint32_t)value : NO_INDEX;
}

static uint32_t add_uv(struct polymesh *polymesh, const double uv[2])
{
    return polymesh_add_row(polymesh, ATTRIBUTE_UV0, (double[]){uv[0], 1 - uv[1]});
}

static uint32_t add_color(struct ply *ply, const struct ply_element *element)
{
    ply->colored = element;
    if (!has(element, ROLE_COLOR + 3))
        ply->scalars[ROLE_COLOR + 3] = UNSPECIFIED_CHANNEL;
    return polymesh_add_row(&ply->polymesh, ATTRIBUTE_COLOR, ply->scalars + ROLE_COLOR);
}

static bool gives_colors(const struct ply *ply, const struct ply_element *element)
{
    return has(element, ROLE_COLOR) && (!ply->colored || ply->colored == element);
}

/* Returns the value that stands for 1. Converters keep values and change types, so a type says little. Floats
 * a little over 1 are bright colours, and integers a little over 255 were rounded up. */
static float full_scale(float largest, bool is_float)
{
    return largest <= (is_float ? 10.0f : 1.0f) ? 1 : largest < 2 * UINT8_MAX ? UINT8_MAX : UINT16_MAX;
}

static void scale_colors(struct polymesh *polymesh, const struct ply_element *element)
{
    float *colors = polymesh->rows[ATTRIBUTE_COLOR].items, brightest = 0, most_opaque = 0;
    size_t count = polymesh->rows[ATTRIBUTE_COLOR].count;
    for (size_t i = 0; i < count; i += 4) {
        brightest = MAX(MAX(brightest, colors[i]), MAX(colors[i + 1], colors[i + 2]));
        most_opaque = MAX(most_opaque, colors[i + 3]);
    }
    polymesh->full_color = full_scale(brightest, element->has_float_colors);
    float factor = polymesh->full_color / full_scale(most_opaque, element->has_float_alpha);
    for (size_t i = 3; factor != 1 && most_opaque > 0 && i < count; i += 4)
        colors[i] *= factor;
}

static void add_vertex(struct ply *ply, const struct ply_element *element)
{
    double *row = ply->scalars;
    LIST_ADD(ply->polymesh.points) = vec(row[ROLE_X], row[ROLE_X + 1], row[ROLE_X + 2]);
    if (has(element, ROLE_NORMAL))
        polymesh_add_row(&ply->polymesh, ATTRIBUTE_NORMAL, row + ROLE_NORMAL);
    if (has(element, ROLE_UV))
        add_uv(&ply->polymesh, row + ROLE_UV);
    for (int i = 0; i < 3 && has(element, ROLE_SPLAT_COLOR) && !has(element, ROLE_COLOR); i++)
        row[ROLE_COLOR + i] = CLAMP(0.5 + HARMONIC_0 * row[ROLE_SPLAT_COLOR + i], 0, 1);
    if (has(element, ROLE_COLOR) || has(element, ROLE_SPLAT_COLOR))
        add_color(ply, element);
}

static void add_splat(struct ply *ply, G_GNUC_UNUSED const struct ply_element *element)
{
    trainer_ply_add(&ply->cloud, &ply->splat_properties, ply->splat_values);
}

static void add_face(struct ply *ply, const struct ply_element *element)
{
    struct polymesh *polymesh = &ply->polymesh;
    uint32_t color = gives_colors(ply, element) ? add_color(ply, element) : NO_INDEX;
    for (size_t i = 0, corner = polymesh->ended_corners; i < ply->corners.count; i++, corner++) {
        polymesh_add_corner(polymesh, as_index(ply->corners.items[i]));
        if (2 * i + 1 < ply->corner_uvs.count)
            polymesh_set_corner_row(polymesh, ATTRIBUTE_UV0, corner,
                                    add_uv(polymesh, ply->corner_uvs.items + 2 * i));
        if (color != NO_INDEX)
            polymesh_set_corner_row(polymesh, ATTRIBUTE_COLOR, corner, color);
    }
    uint32_t texture = as_index(ply->scalars[ROLE_TEXTURE]);
    polymesh_end_face(polymesh, texture < polymesh->groups.count ? texture : 0, 0);
}

/* An index of -1 starts a new strip. */
static void add_strips(struct ply *ply, G_GNUC_UNUSED const struct ply_element *element)
{
    const double *at = ply->corners.items;
    for (size_t i = 0, length = 0; i < ply->corners.count; i++) {
        length = at[i] < 0 ? 0 : length + 1;
        if (length < 3)
            continue;
        polymesh_add_corner(&ply->polymesh, as_index(at[i - 1 - length % 2]));
        polymesh_add_corner(&ply->polymesh, as_index(at[i - 2 + length % 2]));
        polymesh_add_corner(&ply->polymesh, as_index(at[i]));
        polymesh_end_face(&ply->polymesh, 0, 0);
    }
}

/* Lines take their colours from their points, so an edge with a colour gets points of its own. */
static uint32_t add_colored_copy(struct ply *ply, const struct ply_element *element, uint32_t point)
{
    struct polymesh *polymesh = &ply->polymesh;
    if (point >= polymesh->points.count)
        return NO_INDEX;
    struct vec position = polymesh->points.items[point];
    LIST_ADD(polymesh->points) = position;
    while (polymesh_row_count(polymesh, ATTRIBUTE_COLOR) < polymesh->points.count)
        add_color(ply, element);
    return (uint32_t)polymesh->points.count - 1;
}

/* An edge is two properties, or a list that may be a whole polyline. */
static void add_edge(struct ply *ply, const struct ply_element *element)
{
    if (ply->polymesh.faces.count > 0) /* In a file with faces, the edges are only the mesh's own. */
        return;
    bool is_list = has(element, ROLE_CORNERS);
    const double *ends = is_list ? ply->corners.items : ply->scalars + ROLE_EDGE_END;
    for (size_t i = 0, previous = 0; i < (is_list ? ply->corners.count : 2); i++) {
        uint32_t point = as_index(ends[i]);
        if (ply->polymesh.points.count > 0 && gives_colors(ply, element))
            point = add_colored_copy(ply, element, point);
        if (i > 0)
            polymesh_add_segment(&ply->polymesh, (uint32_t)previous, point, 0);
        previous = point;
    }
}

typedef void row_handler(struct ply *ply, const struct ply_element *element);

/* Returns NULL for an element whose rows are skipped. */
static row_handler *handler_for(const struct ply_element *element)
{
    if (word_is(element->name, "vertex"))
        return add_vertex;
    if (word_is(element->name, "face"))
        return add_face;
    if (word_is(element->name, "tristrips"))
        return add_strips;
    bool has_ends = has(element, ROLE_EDGE_END + 1) || has(element, ROLE_CORNERS);
    return (word_is(element->name, "edge") || word_is(element->name, "line")) && has_ends ? add_edge : NULL;
}

static bool report_bad_row(const struct ply *ply, const struct ply_element *element, uint64_t row,
                           struct error *err)
{
    if (ply->header.encoding == PLY_TEXT && ply->text.at < ply->text.end)
        return text_expected(&ply->text, "a number", err);
    return ply_report_truncated(element, row, err);
}

static bool report_surplus(const struct text *surplus, struct error *err)
{
    return text_expected(surplus, "the end of the row, by the header's properties and counts", err);
}

/* Scripts add columns and forget the header. But a row that began on an earlier line is one that was short.
 */
static bool skip_surplus(struct ply *ply, struct error *err)
{
    if (ply->spans_lines)
        return report_surplus(&ply->text, err);
    if (!ply->surplus.at)
        ply->surplus = ply->text;
    text_next_line(&ply->text);
    return true;
}

/* A download that stops leaves zeros, if the file was first made at its full size. No real face or splat is
 * all zeros, but a few vertices may be. */
static bool is_rest_lost(const struct ply *ply, const struct ply_element *element, uint64_t row)
{
    if (ply->text.at < ply->zeros || ply->text.at == ply->text.end)
        return false;
    return has(element, ROLE_CORNERS) ||
           (row > 0 && (element == ply->splats || element->count - row > MAX(element->count / 10, 1)));
}

static bool read_element(struct ply *ply, const struct ply_element *element, struct error *err)
{
    row_handler *handle = element == ply->splats ? add_splat : handler_for(element);
    if (handle == add_vertex && element->count > 0 && !(has(element, ROLE_X) && has(element, ROLE_X + 1)))
        return error_set(err, ERROR_BAD_FILE, "the vertices have no x and y properties");
    if (handle == add_face && element->count > 0 && !has(element, ROLE_CORNERS))
        return error_set(err, ERROR_BAD_FILE, "the faces have no list called vertex_indices");
    memset(ply->scalars, 0, sizeof ply->scalars);
    for (uint64_t row = 0; row < element->count && element->property_count > 0; row++) {
        if (handle && is_rest_lost(ply, element, row)) {
            warnings_add(ply->warnings, "the file may be incomplete: it is all zeros from %.*s %lu of %lu on",
                         (int)element->name.size, element->name.data, row + 1, element->count);
            ply->is_cut_short = true;
            return true;
        }
        if (!read_row(ply, element))
            return report_bad_row(ply, element, row, err);
        if (ply->header.encoding == PLY_TEXT && text_has_word(&ply->text) && !skip_surplus(ply, err))
            return false;
        if (handle)
            handle(ply, element);
    }
    return true;
}

/* With both spare values and spare rows, a count is wrong and rows were taken for another element's. */
static bool check_leftovers(struct ply *ply, struct error *err)
{
    bool has_more_rows = text_seek_word(&ply->text);
    if (has_more_rows && ply->surplus.at)
        return report_surplus(&ply->surplus, err);
    if (has_more_rows)
        warnings_add(ply->warnings,
                     "there are more rows than the header counts; from line %zu they are left out",
                     text_line_number(&ply->text));
    if (ply->surplus.at)
        warnings_add(ply->warnings, "values that the header does not declare are left out, from line %zu on",
                     text_line_number(&ply->surplus));
    return true;
}

/* Returns the bytes that have not been read yet. */
static struct bytes data_of(const struct ply *ply)
{
    return (struct bytes){(const uint8_t *)ply->text.at, (size_t)(ply->text.end - ply->text.at)};
}

static bool read_elements(struct ply *ply, struct error *err)
{
    bool is_text = ply->header.encoding == PLY_TEXT;
    ply->zeros = is_text ? ply->text.end : ply->text.at + bytes_trim_zeros(data_of(ply)).size;
    for (guint i = 0; !ply->is_cut_short && i < ply->header.elements->len; i++)
        if (!read_element(ply, &g_array_index(ply->header.elements, struct ply_element, i), err))
            return false;
    if (ply->colored)
        scale_colors(&ply->polymesh, ply->colored);
    return !is_text || check_leftovers(ply, err);
}

/* MeshLab reads "<this>" as the model's own name without its extension. */
static const struct source *find_texture(struct import *import, const struct source *file, const char *name)
{
    g_autofree char *stem = g_path_get_basename(file->name);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    g_autoptr(GString) expanded = g_string_new(name);
    g_string_replace(expanded, "<this>", stem, 1);
    return sources_find(import->sources, file, expanded->str);
}

/* Group n has texture n. */
static bool add_textured_groups(struct ply *ply, struct import *import, const struct source *file,
                                struct error *err)
{
    const GPtrArray *names = ply->header.textures;
    for (guint i = 0; i < names->len; i++)
        find_texture(import, file, names->pdata[i]);
    if (!import_check_side_files(import, err))
        return false;
    for (guint i = 0; i < names->len; i++) {
        struct material material = material_clay();
        struct texture_desc desc = {USE_COLOR_OR_CUTOUT, find_texture(import, file, names->pdata[i])};
        material.textures[TEXTURE_BASE_COLOR].image = textures_load(import->textures, desc).image;
        if (material.textures[TEXTURE_BASE_COLOR].image != NO_INDEX)
            material_whiten(&material);
        polymesh_add_group(&ply->polymesh, 0, &material);
    }
    return true;
}

static bool read_mesh(struct ply *ply, struct import *import, const struct source *file, struct error *err)
{
    exporter_note_up_axis(import, file);
    if (ply_add_simplified(import, &ply->header, data_of(ply)))
        return true;
    ply->polymesh.is_whole_model = true;
    return add_textured_groups(ply, import, file, err) && read_elements(ply, err) &&
           polymesh_build(&ply->polymesh, import, err);
}

/* A file that also has faces or edges is a mesh, whatever its vertices carry. */
static bool find_splats(struct ply *ply)
{
    const struct ply_element *vertices = ply_find_element(&ply->header, "vertex");
    for (guint i = 0; i < ply->header.elements->len; i++) {
        const struct ply_element *element = &g_array_index(ply->header.elements, struct ply_element, i);
        if (element != vertices && element->count > 0 && handler_for(element))
            return false;
    }
    if (vertices && trainer_ply_find(&ply->splat_properties, &ply->header, vertices))
        ply->splats = vertices;
    return ply->splats;
}

/* Room is made for no more splats than the file could hold. If it claims more, reading them finds its end. */
static bool read_splats(struct ply *ply, struct import *import, struct error *err)
{
    const struct ply_element *element = ply->splats;
    size_t least_row = ply->header.encoding == PLY_TEXT
                           ? element->property_count - 1
                           : ply_offset_of(&ply->header, element, element->property_count);
    uint64_t count = MIN(element->count, data_of(ply).size / least_row);
    ply->splat_values = g_new0(double, element->property_count);
    return splat_cloud_begin(&ply->cloud, import, count, ply->splat_properties.degree, err) &&
           read_elements(ply, err) && splat_cloud_finish(&ply->cloud, err);
}

static bool read_body(struct ply *ply, struct import *import, const struct source *file, struct error *err)
{
    bool is_compressed = compressed_ply_recognize(&ply->header);
    if (!is_compressed && !find_splats(ply))
        return read_mesh(ply, import, file, err);
    builder_set_up_axis(import->builder, trainer_ply_up_axis(&ply->header));
    return is_compressed ? compressed_ply_read(import, &ply->header, data_of(ply), err)
                         : read_splats(ply, import, err);
}

static bool read_ply(struct import *import, const struct source *file, struct error *err)
{
    struct ply ply = {.warnings = &import->warnings, .text = text_open(file->content, &import->warnings)};
    bool done = ply_header_read(&ply.header, &ply.text, err) && read_body(&ply, import, file, err);
    builder_add_root(import->builder);
    polymesh_clear(&ply.polymesh);
    splat_cloud_clear(&ply.cloud);
    g_free(ply.splat_values);
    g_free(ply.corners.items);
    g_free(ply.corner_uvs.items);
    ply_header_clear(&ply.header);
    return done;
}

const struct format_reader reader_ply = {recognize_ply, read_ply};
