#include "import/formats/urdf/geometry.h"

#include "import/detect.h"
#include "import/formats/urdf/values.h"
#include "import/parse/text.h"
#include "import/textures.h"
#include "model/shapes.h"
#include "protocol/side_files/search.h"

#define SEGMENTS 48

/* This takes +Y to +Z. */
static const struct affine STAND_ON_Z = {.axis = {{.x = 1}, {.z = 1}, {.y = -1}}};

struct urdf_shapes {
    struct import *import;
    const struct source *file;
    bool is_for_drake;
    GHashTable *meshes;      /* This maps a struct source to its struct urdf_shape. */
    GHashTable *primitives;  /* This maps a description to its struct urdf_shape. */
    struct error first_loss; /* This says why the first mesh was left out, if it has a kind. */
};

static void free_shape(void *data)
{
    struct urdf_shape *shape = data;
    builder_destroy(shape->builder);
    g_free(shape->transforms);
    g_free(shape);
}

void urdf_shapes_destroy(struct urdf_shapes *shapes)
{
    if (!shapes)
        return;
    g_hash_table_unref(shapes->meshes);
    g_hash_table_unref(shapes->primitives);
    g_free(shapes);
}

static struct element *geometry_of(struct element *visual)
{
    return element_child(element_child(visual, "geometry"), NULL);
}

/* A root's transform is replaced by `outer` if `replaces_root`, and otherwise follows it. */
static void place_nodes(struct urdf_shape *shape, const struct affine *outer, bool replaces_root)
{
    uint32_t count = builder_count(shape->builder, TABLE_NODES);
    shape->transforms = g_new(struct affine, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct block_node *node = builder_row(shape->builder, TABLE_NODES, i);
        shape->transforms[i] = node->parent < i
                                   ? affine_multiply(&shape->transforms[node->parent], &node->transform)
                               : replaces_root ? *outer
                                               : affine_multiply(outer, &node->transform);
    }
}

/* ---- Mesh files ---- */

/* As in RViz, a mesh keeps its own axes, and only COLLADA's unit is applied. The root of a COLLADA model
 * holds nothing but the turn for its up axis. Drake stands glTF up, and its robots rely on that. */
static void orient_mesh(const struct urdf_shapes *shapes, struct urdf_shape *shape, const char *format)
{
    bool is_dae = g_str_equal(format, "dae"),
         is_gltf = g_str_equal(format, "gltf") || g_str_equal(format, "glb");
    double unit = builder_facts(shape->builder)->meters_per_unit;
    struct affine outer = is_gltf && shapes->is_for_drake ? STAND_ON_Z : AFFINE_IDENTITY;
    for (int i = 0; is_dae && unit > 0 && i < 3; i++)
        outer.axis[i].at[i] = unit;
    place_nodes(shape, &outer, is_dae);
    shape->yields_colors = g_str_equal(format, "stl");
}

static const struct model_format *detect_mesh_format(const struct source *file, struct error *err)
{
    const struct model_format *format = format_detect(file, err);
    if (!format || !g_strv_contains((const char *[]){"urdf", "step", "iges", NULL}, format->name))
        return format;
    error_format(err, ERROR_UNSUPPORTED, "it is %s, which a robot cannot use: export it as a mesh",
                 format->title);
    return NULL;
}

static bool read_mesh(const struct urdf_shapes *shapes, struct source file, struct urdf_shape *shape,
                      struct error *err)
{
    g_autofree char *converted = text_convert_utf16(&file.content);
    const struct model_format *format = detect_mesh_format(&file, err);
    if (!format)
        return false;
    struct import *import = shapes->import;
    struct builder *robot = import->builder;
    import->builder = shape->builder = builder_create_nested(robot);
    bool done = format_reader_of(format)->read(import, &file, err);
    import->builder = robot;
    textures_next_model(import->textures);
    if (done && builder_count(shape->builder, TABLE_PARTS) == 0)
        done = error_set(err, ERROR_BAD_FILE, "the file has no geometry");
    if (done)
        orient_mesh(shapes, shape, format->name);
    else
        g_clear_pointer(&shape->builder, builder_destroy);
    return done;
}

/* Returns NULL if the element is no <mesh>, or if its file is missing. */
static const struct source *find_mesh(struct urdf_shapes *shapes, struct element *geometry)
{
    const char *name = element_attribute(geometry, "filename");
    if (!g_str_equal(element_name(geometry), "mesh") || !*name)
        return NULL;
    const struct source *source = sources_find(shapes->import->sources, shapes->file, name);
    const GPtrArray *missing = sources_missing(shapes->import->sources);
    if (!source && missing->len > 0 && !shapes->first_loss.kind)
        error_format(&shapes->first_loss, ERROR_MISSING_FILES, MISSING_FILE_FORMAT,
                     (char *)missing->pdata[missing->len - 1]);
    return source;
}

/* A mesh that lacks side files fails for now, and the others are still asked for theirs. */
static bool load_mesh(struct urdf_shapes *shapes, const struct source *source, struct error *err)
{
    if (g_hash_table_contains(shapes->meshes, source))
        return true;
    struct urdf_shape *shape = g_new0(struct urdf_shape, 1);
    g_hash_table_insert(shapes->meshes, (void *)source, shape);
    if (read_mesh(shapes, *source, shape, err))
        return true;
    if (err->kind == ERROR_LIMIT)
        return error_prefix(err, "the mesh '%s'", source->name);
    error_add_context(err, "the mesh '%s' is left out", source->name);
    warnings_add(&shapes->import->warnings, "%s", err->message);
    if (!shapes->first_loss.kind)
        shapes->first_loss = *err;
    return true;
}

static bool load_meshes(struct urdf_shapes *shapes, struct element *robot, struct error *err)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    EACH_CHILD(link, robot, "link")
        EACH_CHILD(visual, link, "visual")
            g_ptr_array_add(sources, (void *)find_mesh(shapes, geometry_of(visual)));
    if (!import_check_side_files(shapes->import, err))
        return false;
    for (guint i = 0; i < sources->len; i++)
        if (sources->pdata[i] && !load_mesh(shapes, sources->pdata[i], err))
            return false;
    return import_check_side_files(shapes->import, err);
}

struct urdf_shapes *urdf_shapes_read(struct import *import, const struct source *file, struct element *robot,
                                     struct error *err)
{
    struct urdf_shapes *shapes = g_new(struct urdf_shapes, 1);
    *shapes = (struct urdf_shapes){
        .import = import,
        .file = file,
        .is_for_drake = *element_attribute(robot, "xmlns:drake"),
        .meshes = g_hash_table_new_full(NULL, NULL, NULL, free_shape),
        .primitives = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_shape),
    };
    if (!load_meshes(shapes, robot, err))
        g_clear_pointer(&shapes, urdf_shapes_destroy);
    return shapes;
}

bool urdf_shapes_explain_absence(const struct urdf_shapes *shapes, struct error *err)
{
    *err = shapes->first_loss;
    if (!err->kind)
        error_format(err, ERROR_BAD_FILE, "no link has a <visual> with a geometry");
    return error_prefix(err, "the robot has nothing to draw");
}

/* One number stands for all three, as PyBullet allows. */
static bool read_scale(struct element *mesh, struct vec *scale, struct error *err)
{
    double values[MAX_URDF_NUMBERS];
    if (urdf_parse_numbers(element_attribute(mesh, "scale"), values) != 1)
        return urdf_numbers(mesh, "scale", scale->at, 3, err);
    *scale = vec(*values, *values, *values);
    return true;
}

/* ---- Primitives ---- */

/* A primitive has a size of 1, and a visual scales it. Only capsules differ in more than that. */
static const struct urdf_shape *get_primitive(struct urdf_shapes *shapes, enum shape kind, double height)
{
    g_autofree char *key = g_strdup_printf("%d %a", kind, height);
    struct urdf_shape *shape = g_hash_table_lookup(shapes->primitives, key);
    if (shape)
        return shape;
    shape = g_new0(struct urdf_shape, 1);
    g_hash_table_insert(shapes->primitives, g_steal_pointer(&key), shape);
    shape->builder = builder_create_nested(shapes->import->builder);
    struct mesh mesh = shape_mesh(
        kind, &(struct shape_dimensions){vec(1, 1, 1), .radius = 1, .height = height, .segments = SEGMENTS});
    struct material clay = material_clay();
    builder_add_whole_mesh(shape->builder, &mesh, MODE_TRIANGLES, &clay);
    builder_add_root(shape->builder);
    mesh_clear(&mesh);
    place_nodes(shape, &STAND_ON_Z, false);
    return shape;
}

static bool read_lengths(struct element *element, const char *attribute, double *values, int count,
                         struct error *err)
{
    *values = NAN;
    if (!urdf_numbers(element, attribute, values, count, err))
        return false;
    for (int i = 0; i < count; i++)
        if (values[i] < 0)
            return error_set(err, ERROR_BAD_FILE, "the %s of <%s> is negative", attribute,
                             element_name(element));
    return true;
}

/* A capsule's length leaves out its caps. */
static bool read_round(struct urdf_shapes *shapes, struct element *element, enum shape kind,
                       const struct urdf_shape **shape, struct vec *scale, struct error *err)
{
    double radius, length = 0;
    if (!read_lengths(element, "radius", &radius, 1, err) ||
        (kind != SHAPE_SPHERE && !read_lengths(element, "length", &length, 1, err)))
        return false;
    *scale = vec(radius, radius, kind == SHAPE_CYLINDER ? length : radius);
    if (radius > 0)
        *shape = get_primitive(shapes, kind, kind == SHAPE_CAPSULE ? 2 + fmin(length / radius, 1e6) : 1);
    return true;
}

static bool read_geometry(struct urdf_shapes *shapes, struct element *element,
                          const struct urdf_shape **shape, struct vec *scale, struct error *err)
{
    static const char *const ROUND[] = {
        [SHAPE_SPHERE] = "sphere", [SHAPE_CYLINDER] = "cylinder", [SHAPE_CAPSULE] = "capsule"};
    const char *name = element_name(element);
    for (enum shape kind = 0; kind < G_N_ELEMENTS(ROUND); kind++)
        if (g_strcmp0(name, ROUND[kind]) == 0)
            return read_round(shapes, element, kind, shape, scale, err);
    if (g_str_equal(name, "box")) {
        *shape = get_primitive(shapes, SHAPE_BOX, 1);
        return read_lengths(element, "size", scale->at, 3, err);
    }
    if (g_str_equal(name, "ellipsoid")) {
        *shape = get_primitive(shapes, SHAPE_SPHERE, 1);
        return read_lengths(element, "a", &scale->x, 1, err) &&
               read_lengths(element, "b", &scale->y, 1, err) && read_lengths(element, "c", &scale->z, 1, err);
    }
    if (g_str_equal(name, "mesh")) {
        if (!*element_attribute(element, "filename"))
            return error_set(err, ERROR_BAD_FILE, "<mesh> has no filename");
        const struct urdf_shape *mesh = g_hash_table_lookup(shapes->meshes, find_mesh(shapes, element));
        *shape = mesh && mesh->builder ? mesh : NULL;
        return read_scale(element, scale, err);
    }
    if (element)
        warnings_add(&shapes->import->warnings, "the geometry <%s> is left out", name);
    return true;
}

bool urdf_shape_of(struct urdf_shapes *shapes, struct element *visual, const struct urdf_shape **shape,
                   struct affine *sizing, struct error *err)
{
    struct trs trs = TRS_IDENTITY;
    *shape = NULL;
    bool done = read_geometry(shapes, geometry_of(visual), shape, &trs.scale, err);
    *sizing = affine_from_trs(&trs);
    return done;
}
