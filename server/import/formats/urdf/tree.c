#include "import/formats/urdf/tree.h"

#include "import/formats/urdf/values.h"
#include "model/articulation.h"
#include "protocol/limits.h"

#define WORLD "world"

struct link {
    struct element *element; /* This is NULL for a world that is not declared. */
    struct joint *joint;     /* This leads to its parent, and is NULL for the root. */
    struct link *first_child, *next_sibling;
    uint32_t node; /* This is NO_INDEX until the link is added. */
};

struct joint {
    struct element *element;
    struct link *parent, *child;
    struct affine origin;
    struct block_articulation row;
};

struct tree {
    struct import *import;
    struct link *links;
    struct joint *joints;
    size_t link_count, joint_count;
    GHashTable *links_by_name, *joints_by_name;
};

static const char *name_of(struct element *element)
{
    return element_attribute(element, "name");
}

static const char *link_name(const struct link *link)
{
    return link->element ? name_of(link->element) : WORLD;
}

/* Drake's robots are fixed to the world without declaring a link for it. */
static bool needs_world(struct element *robot)
{
    EACH_CHILD(link, robot, "link")
        if (g_str_equal(name_of(link), WORLD))
            return false;
    EACH_CHILD(joint, robot, "joint")
        if (g_str_equal(element_attribute(element_child(joint, "parent"), "link"), WORLD))
            return true;
    return false;
}

static size_t count_children(struct element *robot, const char *name)
{
    size_t count = 0;
    EACH_CHILD(each, robot, name)
        count++;
    return count;
}

static bool read_type(struct joint *joint, struct error *err)
{
    const char *type = element_attribute(joint->element, "type");
    /* PyBullet and Drake have ball joints, which no single number moves either. */
    if (g_str_equal(type, "spherical") || g_str_equal(type, "ball"))
        type = ARTICULATION_TYPES[ARTICULATION_FLOATING];
    for (joint->row.type = 0; joint->row.type < ARTICULATION_TYPE_COUNT; joint->row.type++)
        if (g_str_equal(type, ARTICULATION_TYPES[joint->row.type]))
            return true;
    g_autofree char *types = g_strjoinv(", ", (char **)ARTICULATION_TYPES);
    return error_set(err, ERROR_BAD_FILE, "the type is '%.100s', expected one of %s", type, types);
}

static struct link *find_link(const struct tree *tree, const struct joint *joint, const char *role,
                              struct error *err)
{
    const char *name = element_attribute(element_child(joint->element, role), "link");
    struct link *link = g_hash_table_lookup(tree->links_by_name, name);
    if (!*name)
        error_format(err, ERROR_BAD_FILE, "it names no %s link", role);
    else if (!link)
        error_format(err, ERROR_BAD_FILE, "its %s '%.300s' is not a link of the robot", role, name);
    return link;
}

static bool connect_links(const struct tree *tree, struct joint *joint, struct error *err)
{
    if (!(joint->parent = find_link(tree, joint, "parent", err)) ||
        !(joint->child = find_link(tree, joint, "child", err)))
        return false;
    if (joint->child->joint)
        return error_set(err, ERROR_BAD_FILE,
                         "its child '%s' is also the child of the joint '%s', but a link has only one parent",
                         link_name(joint->child), name_of(joint->child->joint->element));
    joint->child->joint = joint;
    return true;
}

/* Exporters write an axis of zero for a joint that needs none. */
static bool read_axis(struct joint *joint, struct error *err)
{
    struct block_articulation *row = &joint->row;
    if (row->type == ARTICULATION_FIXED || row->type == ARTICULATION_FLOATING)
        return true;
    if (!urdf_numbers(element_child(joint->element, "axis"), "xyz", row->axis.at, 3, err))
        return false;
    row->axis = vec_normalize(row->axis);
    return vec_length(row->axis) > 0 || error_set(err, ERROR_BAD_FILE, "its axis is zero");
}

/* A limit may be infinite, and the joint then counts as having none. */
static bool read_limit(struct element *limit, const char *attribute, double *value, struct error *err)
{
    *value = g_ascii_strtod(element_attribute(limit, attribute), NULL);
    if (fabs(*value) > MAX_MAGNITUDE)
        return true;
    *value = 0;
    return urdf_numbers(limit, attribute, value, 1, err);
}

static bool read_limits(struct joint *joint, struct error *err)
{
    struct block_articulation *row = &joint->row;
    struct element *limit = element_child(joint->element, "limit");
    if (!limit || (row->type != ARTICULATION_REVOLUTE && row->type != ARTICULATION_PRISMATIC))
        return true;
    return read_limit(limit, "lower", &row->lower, err) && read_limit(limit, "upper", &row->upper, err);
}

static bool read_mimic(const struct tree *tree, struct joint *joint, struct error *err)
{
    struct element *mimic = element_child(joint->element, "mimic");
    if (!mimic || !articulation_takes_value(&joint->row))
        return true;
    const char *name = element_attribute(mimic, "joint");
    const struct joint *leader = g_hash_table_lookup(tree->joints_by_name, name);
    if (!leader) {
        warnings_add(&tree->import->warnings,
                     "the joint '%s' moves on its own, since it mimics '%s', which is not a joint",
                     name_of(joint->element), name);
        return true;
    }
    joint->row.leader = (uint32_t)(leader - tree->joints);
    return urdf_numbers(mimic, "multiplier", &joint->row.multiplier, 1, err) &&
           urdf_numbers(mimic, "offset", &joint->row.offset, 1, err);
}

static bool read_joint(const struct tree *tree, struct joint *joint, struct error *err)
{
    joint->row = (struct block_articulation){
        .leader = NO_INDEX, .axis.x = 1, .lower = NAN, .upper = NAN, .multiplier = 1};
    return (read_type(joint, err) && connect_links(tree, joint, err) &&
            urdf_origin(joint->element, &joint->origin, err) && read_axis(joint, err) &&
            read_limits(joint, err) && read_mimic(tree, joint, err)) ||
           error_prefix(err, "the joint '%s'", name_of(joint->element));
}

static bool read_elements(struct tree *tree, struct element *robot, struct error *err)
{
    struct link *link = tree->links;
    EACH_CHILD(element, robot, "link") {
        *link = (struct link){element, .node = NO_INDEX};
        if (!urdf_add_named(tree->links_by_name, element, link++, err))
            return false;
    }
    if (link < tree->links + tree->link_count) {
        *link = (struct link){.node = NO_INDEX};
        g_hash_table_insert(tree->links_by_name, WORLD, link);
    }
    struct joint *joint = tree->joints;
    EACH_CHILD(element, robot, "joint") {
        joint->element = element;
        if (!urdf_add_named(tree->joints_by_name, element, joint++, err))
            return false;
    }
    for (size_t i = 0; i < tree->joint_count; i++)
        if (!read_joint(tree, &tree->joints[i], err))
            return false;
    return true;
}

static bool check_mimics(const struct tree *tree, struct error *err)
{
    for (size_t i = 0; i < tree->joint_count; i++) {
        uint32_t leader = tree->joints[i].row.leader;
        for (int depth = 0; depth < MAX_MIMIC_DEPTH && leader != NO_INDEX; depth++)
            leader = tree->joints[leader].row.leader;
        if (leader != NO_INDEX)
            return error_set(
                err, ERROR_BAD_FILE,
                "the joints that '%s' mimics form a cycle, or a chain longer than the limit of %d",
                name_of(tree->joints[i].element), MAX_MIMIC_DEPTH);
    }
    return true;
}

/* `link` is not beneath the root, so its ancestors never end. */
static bool refuse_cycle(const struct tree *tree, const struct link *link, struct error *err)
{
    for (size_t i = 0; i < tree->link_count; i++)
        link = link->joint->parent;
    return error_set(err, ERROR_BAD_FILE, "the joints form a cycle: '%s' leads back to the link '%s'",
                     name_of(link->joint->element), link_name(link));
}

/* Leaves `root` NULL if every link has a parent. */
static bool find_root(const struct tree *tree, struct link **root, struct error *err)
{
    for (struct link *link = tree->links; link < tree->links + tree->link_count; link++) {
        if (!link->joint && *root)
            return error_set(err, ERROR_BAD_FILE,
                             "the robot has two roots: neither '%s' nor '%s' is the child of a joint",
                             link_name(*root), link_name(link));
        *root = link->joint ? *root : link;
    }
    return true;
}

/* Stored scenes refer to nodes by number, so their order must stay: level by level, as the joints are listed.
 */
static bool add_links(struct tree *tree, GPtrArray *elements, struct error *err)
{
    struct link *root = NULL;
    if (!find_root(tree, &root, err))
        return false;
    for (size_t i = tree->joint_count; i-- > 0;) {
        struct joint *joint = &tree->joints[i];
        joint->child->next_sibling = joint->parent->first_child;
        joint->parent->first_child = joint->child;
    }
    struct builder *builder = tree->import->builder;
    GQueue waiting = G_QUEUE_INIT;
    for (struct link *link = root; link; link = g_queue_pop_head(&waiting)) {
        struct block_node node = {link->joint ? link->joint->origin : AFFINE_IDENTITY,
                                  builder_add_name(builder, link_name(link)),
                                  link->joint ? link->joint->parent->node : NO_INDEX};
        link->node = builder_add_node(builder, &node);
        g_ptr_array_add(elements, link->element);
        for (struct link *child = link->first_child; child; child = child->next_sibling)
            g_queue_push_tail(&waiting, child);
    }
    for (size_t i = 0; i < tree->link_count; i++)
        if (tree->links[i].node == NO_INDEX)
            return refuse_cycle(tree, &tree->links[i], err);
    return true;
}

static void add_joints(const struct tree *tree)
{
    struct builder *builder = tree->import->builder;
    for (struct joint *joint = tree->joints; joint < tree->joints + tree->joint_count; joint++) {
        joint->row.name = builder_add_name(builder, name_of(joint->element));
        joint->row.node = joint->child->node;
        builder_add_rows(builder, TABLE_ARTICULATIONS, &joint->row, 1);
    }
}

static bool check_counts(size_t links, size_t joints, struct error *err)
{
    if (links == 0)
        return error_set(err, ERROR_BAD_FILE, "the robot has no <link>, so the file is not a URDF");
    return MAX(links, joints) <= MAX_ARTICULATIONS ||
           error_set(err, ERROR_LIMIT, "the robot has %zu links and %zu joints; the limit is %u of each",
                     links, joints, MAX_ARTICULATIONS);
}

GPtrArray *urdf_add_tree(struct import *import, struct element *robot, struct error *err)
{
    size_t link_count = count_children(robot, "link"), joint_count = count_children(robot, "joint");
    link_count += link_count > 0 && needs_world(robot);
    if (!check_counts(link_count, joint_count, err))
        return NULL;
    g_autofree struct link *links = g_new0(struct link, link_count);
    g_autofree struct joint *joints = g_new0(struct joint, joint_count + 1);
    g_autoptr(GHashTable) links_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) joints_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    struct tree tree = {import, links, joints, link_count, joint_count, links_by_name, joints_by_name};
    if (!read_elements(&tree, robot, err) || !check_mimics(&tree, err) || !add_links(&tree, elements, err))
        return NULL;
    add_joints(&tree);
    return g_steal_pointer(&elements);
}
