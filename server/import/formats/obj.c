/* Reads Wavefront OBJ. Each object or group becomes a part for each material that it uses. */
#include "import/detect.h"
#include "import/formats/exporter.h"
#include "import/formats/mtl.h"
#include "import/mesh/polymesh.h"
#include "import/parse/text.h"

#define MAX_PADDING 4096 /* Old tools fill a file's last block with zeros. */
#define SAMPLED_LINES 256
#define LEAST_STRIDE 512

struct obj {
    struct import *import;
    const struct source *file;
    struct text text;
    struct polymesh polymesh;
    struct mtl *mtl;
    int first_index; /* This is 1, unless the file was found to count from 0. */
    bool has_index_0;

    char *object, *material;   /* These are the current names, and are NULL before the first. */
    uint32_t group, smoothing; /* `group` is NO_INDEX until a face needs it. */
    GHashTable *groups;        /* This maps "object\nmaterial" to a group's number. */
    GPtrArray *materials;      /* This holds the name of each group's material. */
};

static bool recognize_obj(struct bytes content)
{
    struct text text = text_open(bytes_head(content, 65536), NULL);
    for (int line = 0; line < 64 && text_seek_word(&text); line++, text_next_line(&text))
        if (word_is(text_word(&text), "v") && text_numbers(&text, (double[3]){0}, 3) == 3)
            return true;
    return false;
}

static bool resembles_obj(struct bytes content)
{
    struct text text = text_open(bytes_head(content, 65536), NULL);
    for (int line = 0; line < 64 && text_seek_word(&text); line++, text_next_line(&text)) {
        struct word word = text_word(&text);
        if (word_is(word, "mtllib") || (word_is(word, "v") && text_numbers(&text, &(double){0}, 1) == 1))
            return true;
    }
    return false;
}

static uint32_t current_group(struct obj *obj)
{
    if (obj->group != NO_INDEX)
        return obj->group;
    char *key = g_strjoin("\n", obj->object ? obj->object : "", obj->material, NULL);
    void *known;
    if (g_hash_table_lookup_extended(obj->groups, key, NULL, &known)) {
        obj->group = GPOINTER_TO_UINT(known);
    } else {
        uint32_t name = builder_add_name(obj->import->builder, obj->object ? obj->object : obj->material);
        obj->group = polymesh_add_group(&obj->polymesh, name, &(struct material){0});
        g_ptr_array_add(obj->materials, g_strdup(obj->material));
    }
    g_hash_table_insert(obj->groups, key, GUINT_TO_POINTER(obj->group));
    return obj->group;
}

static void pad_colors(struct polymesh *polymesh, size_t count)
{
    while (polymesh_row_count(polymesh, ATTRIBUTE_COLOR) < count)
        polymesh_add_row(
            polymesh, ATTRIBUTE_COLOR,
            (double[]){UNSPECIFIED_CHANNEL, UNSPECIFIED_CHANNEL, UNSPECIFIED_CHANNEL, UNSPECIFIED_CHANNEL});
}

static bool read_vertex(struct obj *obj, struct error *err)
{
    double v[7];
    size_t count = text_numbers(&obj->text, v, G_N_ELEMENTS(v));
    if (count < 3)
        return text_expected(&obj->text, "a vertex's coordinate", err);
    if (count >= 6) {
        v[6] = UNSPECIFIED_CHANNEL;
        pad_colors(&obj->polymesh, obj->polymesh.points.count);
        polymesh_add_row(&obj->polymesh, ATTRIBUTE_COLOR, v + 3);
    }
    LIST_ADD(obj->polymesh.points) = vec(v[0], v[1], v[2]);
    return true;
}

/* ZBrush writes vertex colours in comments. "#MRGB" is followed by a mask, red, green and blue for each
 * vertex, in hexadecimal. */
static void read_polypaint(struct obj *obj)
{
    obj->text.at += strlen("#MRGB");
    struct word digits = text_word(&obj->text);
    for (size_t i = 0; i + 8 <= digits.size; i += 8) {
        double color[4] = {[3] = UINT8_MAX};
        for (size_t c = 0; c < 3; c++)
            color[c] = 16 * g_ascii_xdigit_value(digits.data[i + 2 * c + 2]) +
                       g_ascii_xdigit_value(digits.data[i + 2 * c + 3]);
        polymesh_add_row(&obj->polymesh, ATTRIBUTE_COLOR, color);
        obj->polymesh.full_color = UINT8_MAX;
    }
}

/* A negative index counts back from the last row so far. */
static uint32_t resolve(const struct obj *obj, int64_t index, size_t count)
{
    index = index < 0 ? (int64_t)count + index : index - obj->first_index;
    return index >= 0 && index < NO_INDEX ? (uint32_t)index : NO_INDEX;
}

static bool skip_slash(struct text *text)
{
    bool found = text->at < text->end && *text->at == '/';
    text->at += found;
    return found;
}

static bool read_corner(struct obj *obj, uint32_t *point, uint32_t rows[SHADED_ATTRIBUTES], struct error *err)
{
    struct text *text = &obj->text;
    int64_t index;
    if (!text_integer(text, &index))
        return text_expected(text, "a vertex index", err);
    obj->has_index_0 |= index == 0;
    if ((*point = resolve(obj, index, obj->polymesh.points.count)) == NO_INDEX)
        return error_set(err, ERROR_BAD_FILE, "line %zu: the vertex index %ld is out of range",
                         text_line_number(text), index);
    rows[ATTRIBUTE_UV0] = rows[ATTRIBUTE_NORMAL] = NO_INDEX;
    if (skip_slash(text) && text_integer(text, &index))
        rows[ATTRIBUTE_UV0] = resolve(obj, index, polymesh_row_count(&obj->polymesh, ATTRIBUTE_UV0));
    if (skip_slash(text) && text_integer(text, &index))
        rows[ATTRIBUTE_NORMAL] = resolve(obj, index, polymesh_row_count(&obj->polymesh, ATTRIBUTE_NORMAL));
    return true;
}

/* Reads a line such as "f 1 2 3", which lies well before `end`. Returns the next line, or NULL if this one is
 * anything else. */
static inline const char *read_plain_triangle(const char *at, const char *end, uint64_t indices[3])
{
    if (*at++ != 'f')
        return NULL;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        if (*at++ != ' ')
            return NULL;
        at += read_digit_run(at, end, &indices[i]);
        if (indices[i] == 0)
            return NULL;
    }
    if (G_LIKELY(*at == '\n'))
        return at + 1;
    at += *at == ' ';
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

/* Most lines of a scan are such triangles, so a run of them has a loop of its own. */
static void read_plain_triangles(struct obj *obj)
{
    struct polymesh *polymesh = &obj->polymesh;
    const char *at = obj->text.at, *end = obj->text.end;
    uint32_t first_index = (uint32_t)obj->first_index;
    uint64_t indices[3];
    for (const char *next; end - at > (ptrdiff_t)sizeof "f 12345678 12345678 12345678 \r\n" &&
                           (next = read_plain_triangle(at, end, indices));
         at = next) {
        LIST_ADD(polymesh->faces) = (struct polymesh_face){3, obj->group, obj->smoothing};
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            polymesh_add_corner(polymesh, (uint32_t)indices[i] - first_index);
    }
    polymesh->ended_corners = polymesh->corners[ATTRIBUTE_POSITION].count;
    obj->text.at = at;
}

/* `kind` is the statement's letter, which is 'f', 'l' or 'p'. */
static bool read_corners(struct obj *obj, char kind, struct error *err)
{
    struct polymesh *polymesh = &obj->polymesh;
    uint32_t group = current_group(obj), point = 0, previous = NO_INDEX, rows[SHADED_ATTRIBUTES] = {0};
    size_t corner = polymesh->ended_corners;
    for (; text_has_word(&obj->text); previous = point, corner++) {
        if (!read_corner(obj, &point, rows, err))
            return false;
        if (kind == 'l' && previous != NO_INDEX)
            polymesh_add_segment(polymesh, previous, point, group);
        if (kind != 'l')
            polymesh_add_corner(polymesh, point);
        if (kind == 'p')
            polymesh_end_face(polymesh, group, 0);
        if (kind == 'f' && rows[ATTRIBUTE_UV0] != NO_INDEX)
            polymesh_set_corner_row(polymesh, ATTRIBUTE_UV0, corner, rows[ATTRIBUTE_UV0]);
        if (kind == 'f' && rows[ATTRIBUTE_NORMAL] != NO_INDEX)
            polymesh_set_corner_row(polymesh, ATTRIBUTE_NORMAL, corner, rows[ATTRIBUTE_NORMAL]);
    }
    if (kind == 'f' && corner - polymesh->ended_corners < 3 && obj->text.at == obj->text.end)
        return text_expected(&obj->text, "a vertex index", err);
    polymesh_end_face(polymesh, group, obj->smoothing);
    return true;
}

static bool read_row(struct obj *obj, enum attribute attribute, struct error *err)
{
    double values[3] = {0};
    if (text_numbers(&obj->text, values, ATTRIBUTE_WIDTHS[attribute]) < ATTRIBUTE_WIDTHS[attribute] &&
        obj->text.at == obj->text.end)
        return text_expected(&obj->text, "a number", err);
    if (attribute == ATTRIBUTE_UV0)
        values[1] = 1 - values[1];
    polymesh_add_row(&obj->polymesh, attribute, values);
    return true;
}

static void read_name(struct obj *obj, char **name)
{
    g_free(*name);
    *name = text_name(&obj->text);
    obj->group = NO_INDEX;
}

static void read_rare_statement(struct obj *obj, struct word keyword)
{
    if (word_is(keyword, "usemtl")) {
        read_name(obj, &obj->material);
    } else if (word_is(keyword, "o") || word_is(keyword, "g")) {
        read_name(obj, &obj->object);
    } else if (word_is(keyword, "s")) {
        int64_t number = 0;
        bool stated = text_has_word(&obj->text) && text_integer(&obj->text, &number);
        obj->smoothing = stated ? (uint32_t)number : word_is(text_word(&obj->text), "on");
        obj->polymesh.has_smoothing |= obj->smoothing != 0;
    } else if (word_is(keyword, "mtllib")) {
        g_autofree char *names = text_name(&obj->text);
        mtl_add_libraries(obj->mtl, obj->file, names);
    } else if (word_is(keyword, "surf") || word_is(keyword, "curv")) {
        warnings_add(&obj->import->warnings, "free-form curves and surfaces are left out");
    }
}

static bool read_line(struct obj *obj, struct error *err)
{
    struct text *text = &obj->text;
    struct word keyword = text_word(text);
    if (word_is(keyword, "v"))
        return read_vertex(obj, err);
    if (word_is(keyword, "f") || word_is(keyword, "l") || word_is(keyword, "p"))
        return read_corners(obj, g_ascii_tolower(*keyword.data), err);
    if (word_is(keyword, "vt") || word_is(keyword, "vn"))
        return read_row(obj, word_is(keyword, "vt") ? ATTRIBUTE_UV0 : ATTRIBUTE_NORMAL, err);
    if (text->end - text->at > 5 && memcmp(text->at, "#MRGB ", 6) == 0)
        read_polypaint(obj);
    else
        read_rare_statement(obj, keyword);
    return true;
}

/* Estimates how many points and faces the file has from a sample of its lines. */
static void reserve_lists(struct polymesh *polymesh, struct text text)
{
    size_t stride = (size_t)(text.end - text.at) / SAMPLED_LINES;
    size_t points = 0, faces = 0, corners = 0;
    for (size_t i = 0; i < SAMPLED_LINES && stride >= LEAST_STRIDE; i++, text.at += stride) {
        struct text line = {text.start, text.at, text.at + LEAST_STRIDE};
        text_next_line(&line);
        const char *start = line.at;
        struct word keyword = text_word(&line);
        size_t words = 0;
        while (text_word(&line).size > 0)
            words++;
        /* An eighth more allows for the sample's error. */
        size_t lines = words < 3 ? 0 : (stride + stride / 8) / (size_t)(line.at + 1 - start);
        points += word_is(keyword, "v") ? lines : 0;
        faces += word_is(keyword, "f") ? lines : 0;
        corners += word_is(keyword, "f") ? lines * words : 0;
    }
    LIST_RESERVE(polymesh->points, points);
    LIST_RESERVE(polymesh->faces, faces);
    LIST_RESERVE(polymesh->corners[ATTRIBUTE_POSITION], corners);
}

/* Libraries are named at the top, so a client is told of missing ones before a large file is parsed. */
static bool read_lines(struct obj *obj, struct error *err)
{
    for (bool checked = false; obj->text.at < obj->text.end; text_next_line(&obj->text)) {
        if (obj->group != NO_INDEX)
            read_plain_triangles(obj);
        if (!read_line(obj, err))
            return false;
        if (checked || obj->polymesh.points.count == 0)
            continue;
        if (!import_check_side_files(obj->import, err))
            return false;
        checked = true;
    }
    return true;
}

static bool resolve_materials(struct obj *obj, struct error *err)
{
    if (obj->materials->len == 0 && (obj->material || obj->polymesh.rows[ATTRIBUTE_UV0].count > 0))
        return error_set(err, ERROR_BAD_FILE,
                         "the file is truncated: it has UVs or a material, but no faces");
    if (obj->materials->len == 0 && obj->polymesh.points.count > 0)
        warnings_add(&obj->import->warnings, "the file has no faces, so its vertices are shown as points");
    /* All the textures are asked for at once, or one that had come could be taken for one yet to come. */
    if (!import_check_side_files(obj->import, err))
        return false;
    for (guint i = 0; i < obj->materials->len; i++)
        mtl_find_textures(obj->mtl, obj->materials->pdata[i]);
    if (!import_check_side_files(obj->import, err))
        return false;
    for (guint i = 0; i < obj->materials->len; i++)
        obj->polymesh.groups.items[i].material =
            mtl_material(obj->mtl, obj->materials->pdata[i], obj->polymesh.corners[ATTRIBUTE_UV0].count > 0);
    return true;
}

/* `obj` has only its import, its file and its first index set. */
static bool add_parts(struct obj *obj, struct error *err)
{
    obj->text = text_open(obj->file->content, &obj->import->warnings);
    obj->mtl = mtl_create(obj->import);
    obj->polymesh.is_whole_model = true;
    obj->group = NO_INDEX;
    obj->groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    obj->materials = g_ptr_array_new_with_free_func(g_free);
    reserve_lists(&obj->polymesh, obj->text);
    bool done = read_lines(obj, err) && resolve_materials(obj, err);
    if (obj->polymesh.rows[ATTRIBUTE_COLOR].count > 0)
        pad_colors(&obj->polymesh, obj->polymesh.points.count);
    done = done && polymesh_build(&obj->polymesh, obj->import, err);
    polymesh_clear(&obj->polymesh);
    mtl_destroy(obj->mtl);
    g_hash_table_unref(obj->groups);
    g_ptr_array_unref(obj->materials);
    g_free(obj->object);
    g_free(obj->material);
    return done;
}

/* Scripts forget that indices count from 1. If the file is no better for counting from 0, `err` is kept. */
static bool add_parts_counting_from_0(struct import *import, const struct source *file, struct error *err)
{
    struct error second = {0};
    bool done = add_parts(&(struct obj){import, file, .first_index = 0}, &second);
    if (done)
        warnings_add(&import->warnings, "a vertex index is 0, so all indices are taken to count from 0");
    else if (second.kind != ERROR_BAD_FILE)
        *err = second;
    return done;
}

static bool read_obj(struct import *import, const struct source *file, struct error *err)
{
    size_t zeros = file->content.size - bytes_trim_zeros(file->content).size;
    if (zeros > MAX_PADDING)
        warnings_add(&import->warnings, "the file may be incomplete: its last %zu bytes are all zeros",
                     zeros);
    exporter_note_up_axis(import, file);
    struct obj obj = {import, file, .first_index = 1};
    bool done = add_parts(&obj, err) || (obj.has_index_0 && add_parts_counting_from_0(import, file, err));
    builder_add_root(import->builder);
    return done;
}

const struct format_reader reader_obj = {recognize_obj, read_obj, resembles_obj};
