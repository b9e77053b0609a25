/* Reads binary and text STL. Stored normals are ignored, because many are wrong and none is smooth. */
#include "base/color.h"
#include "import/detect.h"
#include "import/mesh/polymesh.h"
#include "import/mesh/simplify.h"
#include "import/parse/text.h"
#include "model/normals.h"
#include "model/weld.h"

#define HEADER_BYTES 80
#define FIRST_FACET (HEADER_BYTES + 4)
#define FACET_BYTES 50 /* A facet is a normal, three corners and a 16-bit word. */
#define COLOR_FLAG 0x8000
#define SNIFFED_FACETS 32
#define MAX_LIKELY_FACETS (1 << 28)

static bool has_declared_size(struct bytes content)
{
    return content.size > FIRST_FACET &&
           content.size == FIRST_FACET + (uint64_t)FACET_BYTES * load_u32(content.data + HEADER_BYTES);
}

/* Any real count of facets has a zero or control byte in it, and text has none. */
static bool is_text(struct bytes content)
{
    struct bytes head = bytes_head(content, 2 * (size_t)FIRST_FACET);
    for (size_t i = HEADER_BYTES; i < head.size; i++)
        if (head.data[i] < '\t')
            return false;
    return true;
}

static bool recognize_stl(struct bytes content)
{
    if (has_declared_size(content))
        return true;
    struct text text = text_open(bytes_head(content, 1024), NULL);
    return text_seek_word(&text) && word_is(text_word(&text), "solid");
}

/* A binary STL of the wrong size has only its numbers to show for itself. Other data seldom gives likely
 * lengths at a stride of 50 bytes. */
static bool resembles_stl(struct bytes content)
{
    struct bytes head = bytes_head(content, FIRST_FACET + SNIFFED_FACETS * FACET_BYTES);
    if (head.size < FIRST_FACET || is_text(head) || load_u32(head.data + HEADER_BYTES) > MAX_LIKELY_FACETS)
        return false;
    bool has_numbers = false;
    for (size_t i = 0, at = FIRST_FACET; at + sizeof(float) <= head.size;
         i++, at = FIRST_FACET + i / 12 * FACET_BYTES + i % 12 * sizeof(float)) {
        float size = fabsf(float_of_bits(load_u32(head.data + at)));
        if (size > 1e12f || (size > 0 && size < 1e-36f))
            return false;
        has_numbers |= size > 0;
    }
    return has_numbers;
}

static bool is_finite_facet(const uint8_t *corners)
{
    bool finite = true;
    for (size_t i = 0; i < 9; i++)
        finite &= (load_u32(corners + 4 * i) & 0x7f800000) != 0x7f800000;
    return finite;
}

/* Materialise follows "COLOR=" in the header with the object's colour, puts red in a facet's lowest bits, and
 * sets the flag for the object's colour. VisCAM puts blue lowest, and sets the flag for a facet's own. */
struct coloring {
    bool materialise;
    float object[4];
};

static bool is_grey(const float color[3])
{
    return color[0] == color[1] && color[1] == color[2];
}

static struct coloring read_coloring(struct bytes content)
{
    const uint8_t *mark = bytes_find(bytes_head(content, HEADER_BYTES), "COLOR=");
    struct coloring coloring = {mark != NULL, {[3] = 1}};
    const uint8_t *rgba = mark ? mark + strlen("COLOR=") : NULL;
    for (size_t i = 0; rgba && i < 3; i++)
        coloring.object[i] = srgb_to_linear((float)rgba[i] / UINT8_MAX);
    if (!rgba || (is_grey(coloring.object) && rgba[3] <= ' ')) /* It is only the header's padding. */
        memcpy(coloring.object, material_clay().color, sizeof coloring.object);
    return coloring;
}

/* Returns the facet's 15 bits of colour, or COLOR_FLAG if it has the object's. */
static uint16_t color_number(const struct coloring *coloring, uint16_t word)
{
    return (word >= COLOR_FLAG) != coloring->materialise ? word & (COLOR_FLAG - 1) : COLOR_FLAG;
}

static void unpack_color(const struct coloring *coloring, int number, float color[4])
{
    memcpy(color, coloring->object, sizeof coloring->object);
    for (int i = 0; i < 3 && number != COLOR_FLAG; i++)
        color[coloring->materialise ? i : 2 - i] = srgb_to_linear((float)(number >> 5 * i & 31) / 31);
}

/* The same word on every facet is filler if it is 0, or if the header announces no colours. Exporters write
 * a grey for an object that was never given a colour, and that stays clay. */
static void set_only_color(const struct coloring *coloring, uint16_t word, struct material *material)
{
    float color[4];
    unpack_color(coloring, coloring->materialise && word ? color_number(coloring, word) : COLOR_FLAG, color);
    if (!is_grey(color))
        memcpy(material->color, color, sizeof color);
}

static void add_colors(struct mesh *mesh, const struct coloring *coloring, const uint16_t *words,
                       struct material *material)
{
    bool varied = false;
    for (size_t i = 0; i < mesh->index_count / 3; i++)
        varied |= color_number(coloring, words[i]) != color_number(coloring, words[0]);
    if (!varied) {
        set_only_color(coloring, words[0], material);
        return;
    }
    g_autofree float(*palette)[4] = g_malloc_n(COLOR_FLAG + 1, sizeof *palette);
    for (int number = 0; number <= COLOR_FLAG; number++)
        unpack_color(coloring, number, palette[number]);
    g_autofree uint32_t *choices = g_new(uint32_t, mesh->index_count);
    for (size_t i = 0; i < mesh->index_count; i++)
        choices[i] = color_number(coloring, words[i / 3]);
    mesh_set_corner_attribute(mesh, ATTRIBUTE_COLOR, (const float *)palette, COLOR_FLAG + 1, choices);
    material_whiten(material);
}

static struct mesh weld_facets(struct bytes content, uint32_t count, struct material *material,
                               struct warnings *warnings)
{
    struct mesh mesh = {.indices = g_new(uint32_t, 3 * (size_t)count)};
    g_autofree uint16_t *words = g_new(uint16_t, count);
    struct welder welder = welder_create(count / 2);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *corners = content.data + FIRST_FACET + i * FACET_BYTES + sizeof(float[3]);
        if (!is_finite_facet(corners)) {
            warnings_add(warnings, "what has a position that is not a finite number is left out");
            continue;
        }
        words[mesh.index_count / 3] = load_u16(corners + sizeof(float[9]));
        for (size_t j = 0; j < 3; j++)
            mesh.indices[mesh.index_count++] = welder_add(&welder, weld_key_of_floats(corners + 12 * j));
    }
    mesh.vertex_count = welder.count;
    mesh.attributes[ATTRIBUTE_POSITION] = (float *)g_steal_pointer(&welder.keys);
    welder_clear(&welder);
    if (mesh.index_count > 0) {
        mesh_generate_normals(&mesh, &(struct normal_hints){.welded = true});
        struct coloring coloring = read_coloring(content);
        add_colors(&mesh, &coloring, words, material);
    }
    return mesh;
}

static uint16_t word_of(struct bytes content, size_t facet)
{
    return load_u16(content.data + FIRST_FACET + (facet + 1) * FACET_BYTES - sizeof(uint16_t));
}

/* Returns false if the facets are to be welded instead, as those of several colours are. */
static bool add_simplified(struct import *import, struct bytes content, uint32_t count)
{
    if (!simplify_is_wanted(import, count))
        return false;
    struct coloring coloring = read_coloring(content);
    for (size_t i = 1; i < count; i++)
        if (color_number(&coloring, word_of(content, i)) != color_number(&coloring, word_of(content, 0)))
            return false;
    struct mesh_view view = {
        .vertex_count = 3 * count,
        .triangles = {content.data + FIRST_FACET + sizeof(float[3]), FACET_BYTES},
        .is_soup = true,
        .parts = &(struct triangle_range){0, count},
        .part_count = 1,
    };
    struct clustered result;
    if (!simplify_whole_mesh(import, &view, 0, &result))
        return false;
    struct material material = material_clay();
    set_only_color(&coloring, word_of(content, 0), &material);
    builder_add_whole_mesh(import->builder, &result.mesh, MODE_TRIANGLES, &material);
    clustered_clear(&result);
    return true;
}

static bool has_unit_normal(struct bytes content, uint64_t facet)
{
    float normal[3];
    memcpy(normal, content.data + FIRST_FACET + facet * FACET_BYTES, sizeof normal);
    return fabs(vec_length(vec_from_floats(normal)) - 1) < 0.001;
}

/* A download that stops leaves zeros, if the file was first made at its full size. */
static uint64_t count_before_zeros(struct bytes content, uint64_t count, struct warnings *warnings)
{
    struct bytes facets = bytes_trim_zeros((struct bytes){content.data + FIRST_FACET, count * FACET_BYTES});
    uint64_t kept = MAX((facets.size + FACET_BYTES - 1) / FACET_BYTES, 1);
    if (kept + 1 >= count) /* One such facet may be only a degenerate triangle. */
        return count;
    warnings_add(warnings, "the file may be incomplete: it is all zeros after triangle %lu of %lu", kept,
                 count);
    return kept;
}

static bool read_binary(struct import *import, struct bytes content, struct error *err)
{
    if (content.size < FIRST_FACET)
        return error_set(err, ERROR_BAD_FILE, "the file is truncated: %zu bytes are too few for an STL",
                         content.size);
    uint64_t count = load_u32(content.data + HEADER_BYTES);
    uint64_t present = (content.size - FIRST_FACET) / FACET_BYTES;
    /* Some writers never fill in the count, or add facets without raising it. */
    if (count < present && (content.size - FIRST_FACET) % FACET_BYTES == 0 &&
        (count == 0 || (has_unit_normal(content, count) && has_unit_normal(content, present - 1))))
        count = present;
    if (count > present)
        return error_set(err, ERROR_BAD_FILE,
                         "the file is truncated: it declares %lu triangles and holds %lu", count, present);
    if (!import_check_triangles(import, count, err))
        return false;
    count = count_before_zeros(content, count, &import->warnings);
    if (add_simplified(import, content, (uint32_t)count))
        return true;
    struct material material = material_clay();
    struct mesh mesh = weld_facets(content, (uint32_t)count, &material, &import->warnings);
    if (mesh.index_count > 0)
        builder_add_whole_mesh(import->builder, &mesh, MODE_TRIANGLES, &material);
    mesh_clear(&mesh);
    return true;
}

/* Points are welded as floats relative to the first, which keeps their precision far from the origin. */
static void add_welded_corner(struct polymesh *polymesh, struct welder *welder, struct vec point)
{
    float relative[3];
    struct vec first = polymesh->points.count ? polymesh->points.items[0] : point;
    vec_to_floats(vec_sub(point, isfinite(vec_length(first)) ? first : vec(0, 0, 0)), relative);
    uint32_t number = welder_add(welder, weld_key_of_floats(relative));
    if (number == polymesh->points.count)
        LIST_ADD(polymesh->points) = point;
    polymesh_add_corner(polymesh, number);
}

static bool read_facets(struct text *text, struct polymesh *polymesh, struct welder *welder,
                        struct error *err)
{
    bool in_facet = false, in_solid = false;
    while (text_seek_word(text)) {
        struct word word = text_word(text);
        in_solid =
            word_is(word, "facet") || (in_solid && !word_is(word, "endsolid") && !word_is(word, "end"));
        if (word_is(word, "vertex")) {
            struct vec point;
            for (int i = 0; i < 3; i++)
                if (!text_seek_word(text) || !text_number(text, &point.at[i]))
                    return text_expected(text, "a vertex's coordinate", err);
            add_welded_corner(polymesh, welder, point);
            in_facet = true;
        } else if (word_is(word, "endloop") || word_is(word, "endfacet") || word_is(word, "facet")) {
            polymesh_end_face(polymesh, 0, 0);
            in_facet = word_is(word, "facet");
        } else if (word_is(word, "solid") || word_is(word, "endsolid")) {
            /* A name may be any word, unless the whole file is on this line. */
            for (struct text rest = *text; text_has_word(&rest) && !word_is(text_word(&rest), "facet");)
                *text = rest;
        }
    }
    return (!in_facet && !in_solid) || text_expected(text, in_facet ? "the end of a facet" : "endsolid", err);
}

static bool read_text(struct import *import, struct bytes content, struct error *err)
{
    struct text text = text_open(content, &import->warnings);
    struct polymesh polymesh = {.is_whole_model = true};
    struct welder welder = welder_create(content.size / 500);
    bool done = read_facets(&text, &polymesh, &welder, err);
    welder_clear(&welder);
    done = done && polymesh_build(&polymesh, import, err);
    polymesh_clear(&polymesh);
    return done;
}

static bool read_stl(struct import *import, const struct source *file, struct error *err)
{
    struct bytes content = file->content;
    bool text = !has_declared_size(content) && is_text(content) &&
                (content.size >= FIRST_FACET || recognize_stl(content));
    builder_set_up_axis(import->builder, UP_Z);
    if (!(text ? read_text : read_binary)(import, content, err))
        return false;
    builder_add_root(import->builder);
    return true;
}

const struct format_reader reader_stl = {recognize_stl, read_stl, resembles_stl};
