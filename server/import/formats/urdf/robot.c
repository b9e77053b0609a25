/* The links are the first nodes, and the only ones with names. Each visual adds nodes beneath its link, with
 * parts of their own that have the link's name. */
#include "import/formats/urdf/robot.h"

#include "import/formats/urdf/geometry.h"
#include "import/formats/urdf/materials.h"
#include "import/formats/urdf/tree.h"
#include "import/formats/urdf/values.h"
#include "import/formats/urdf/xacro.h"
#include "import/formats/xml.h"

struct robot {
    struct import *import;
    struct urdf_materials *materials;
    struct urdf_shapes *shapes;
    uint64_t triangles;
};

struct visual {
    const struct urdf_shape *shape;
    struct affine transform; /* This leads from the shape to the link. */
    uint32_t link, material;
};

/* As in RViz, a mesh's own materials stay, and the visual's is for the parts that have none. */
static void copy_parts(struct robot *robot, const struct visual *visual)
{
    struct builder *builder = robot->import->builder, *own = visual->shape->builder;
    const struct block_node *link = builder_row(builder, TABLE_NODES, visual->link);
    for (uint32_t i = 0; i < builder_count(own, TABLE_PARTS); i++) {
        struct block_part part = *(const struct block_part *)builder_row(own, TABLE_PARTS, i);
        const struct material *material = builder_row(builder, TABLE_MATERIALS, part.material);
        if (visual->material != NO_INDEX && (visual->shape->yields_colors || color_is_clay(material->color)))
            part.material = visual->material;
        part.name = link->name;
        builder_add_part(builder, &part);
        robot->triangles += mode_triangle_count(part.mode, part.count);
    }
}

/* Only a skin needs the nodes that show nothing. Call this before the parts are copied. */
static void copy_nodes(struct builder *builder, const struct visual *visual)
{
    struct builder *own = visual->shape->builder;
    uint32_t first_node = builder_count(builder, TABLE_NODES), joints = builder_count(own, TABLE_JOINTS);
    for (uint32_t i = 0; i < builder_count(own, TABLE_NODES); i++) {
        const struct block_node *node = builder_row(own, TABLE_NODES, i);
        if (node->part_count == 0 && joints == 0)
            continue;
        builder_add_node(builder,
                         &(struct block_node){
                             affine_multiply(&visual->transform, &visual->shape->transforms[i]),
                             .parent = visual->link,
                             .first_part = builder_count(builder, TABLE_PARTS) + node->first_part,
                             .part_count = node->part_count,
                             .first_weight = builder_count(builder, TABLE_WEIGHTS) + node->first_weight,
                             .weight_count = node->weight_count,
                             .first_joint = builder_count(builder, TABLE_JOINTS) + node->first_joint,
                             .joint_count = node->joint_count,
                         });
    }
    for (uint32_t i = 0; i < joints; i++) {
        struct block_joint joint = *(const struct block_joint *)builder_row(own, TABLE_JOINTS, i);
        joint.node += first_node;
        builder_add_rows(builder, TABLE_JOINTS, &joint, 1);
    }
    for (uint32_t i = 0; i < builder_count(own, TABLE_WEIGHTS); i++)
        builder_add_rows(builder, TABLE_WEIGHTS, builder_row(own, TABLE_WEIGHTS, i), 1);
}

static bool check_size(const struct robot *robot, struct error *err)
{
    for (enum block_table table = 0; table < TABLE_NAMES; table++)
        if (builder_count(robot->import->builder, table) > MAX_MODEL_ITEMS)
            return error_set(err, ERROR_LIMIT, "the robot has more nodes or parts than the limit of %u",
                             MAX_MODEL_ITEMS);
    return import_check_triangles(robot->import, robot->triangles, err);
}

static bool add_visual(struct robot *robot, struct element *element, uint32_t link, struct error *err)
{
    struct visual visual = {.link = link};
    struct affine origin, sizing;
    if (!urdf_origin(element, &origin, err) ||
        !urdf_shape_of(robot->shapes, element, &visual.shape, &sizing, err) ||
        !urdf_material_of(robot->materials, element, &visual.material, err))
        return false;
    if (!visual.shape)
        return true;
    visual.transform = affine_multiply(&origin, &sizing);
    copy_nodes(robot->import->builder, &visual);
    copy_parts(robot, &visual);
    return check_size(robot, err);
}

static bool add_visuals(struct robot *robot, const GPtrArray *links, struct error *err)
{
    for (uint32_t link = 0; link < links->len; link++)
        EACH_CHILD(visual, links->pdata[link], "visual")
            if (!add_visual(robot, visual, link, err))
                return error_prefix(err, "the link '%s'", element_attribute(links->pdata[link], "name"));
    return builder_count(robot->import->builder, TABLE_PARTS) > 0 ||
           urdf_shapes_explain_absence(robot->shapes, err);
}

static bool read_robot(struct import *import, const struct source *file, struct element *root,
                       struct error *err)
{
    g_autoptr(GPtrArray) links = urdf_add_tree(import, root, err);
    if (!links)
        return false;
    builder_set_up_axis(import->builder, UP_Z);
    builder_set_unit(import->builder, 1);
    struct robot robot = {import, urdf_materials_create(import, file, root)};
    robot.shapes = urdf_shapes_read(import, file, root, err);
    bool done = robot.shapes && add_visuals(&robot, links, err);
    urdf_shapes_destroy(robot.shapes);
    urdf_materials_destroy(robot.materials);
    return done;
}

bool urdf_read(struct import *import, const struct source *file, struct error *err)
{
    struct element *root;
    struct dom *dom = xml_open(file->content, "robot", &root, err);
    bool done = dom && urdf_refuse_xacro(root, file->name, err) && read_robot(import, file, root, err);
    dom_destroy(dom);
    return done;
}
