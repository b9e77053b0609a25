#include "thumbnail/upright.h"

#define SOLID_BASE 0.1   /* the share of the side that a base covers */
#define SPREAD_FEET 0.25 /* the share of the side that the rectangle around a set of feet covers */
#define SMALL_BASE 0.03  /* the share that is enough if it is at zero, and nothing lies on the bottom in Y */
#define SHEET 0.02       /* The height of a sheet and of a plaque, over the narrower side of the base. */
#define PLAQUE 0.3
#define CLEAR_LEAD 10 /* how many times as much a base covers as a side that does not rival it */

/* The faces that would touch the floor if the model stood with one axis up. */
struct contact {
    double area, downward_area;
    struct box reach;
};

/* The side that is down when each axis is up. */
static const struct side {
    int axis;
    bool is_max;
} SIDES[UP_AXIS_COUNT] = {
    [UP_X] = {0, false},      [UP_MINUS_X] = {0, true}, [UP_Y] = {1, false},
    [UP_MINUS_Y] = {1, true}, [UP_Z] = {2, false},      [UP_MINUS_Z] = {2, true},
};

static double level_of(const struct box *bounds, enum up_axis up)
{
    return (SIDES[up].is_max ? bounds->max : bounds->min).at[SIDES[up].axis];
}

static double tolerance_of(const struct box *bounds, enum up_axis up)
{
    return CONTACT_SHARE * box_size(bounds).at[SIDES[up].axis];
}

/* Returns, for each vertex, a bit for each side that it lies on. */
static uint8_t *find_sides(const struct box *bounds, const struct block_mesh *mesh, const float *positions)
{
    uint8_t *sides = g_new0(uint8_t, mesh->vertex_count);
    for (enum up_axis up = 0; up < UP_AXIS_COUNT; up++) {
        int axis = SIDES[up].axis;
        float level = (float)(level_of(bounds, up) - mesh->origin.at[axis]);
        float tolerance = (float)tolerance_of(bounds, up);
        for (size_t v = 0; v < mesh->vertex_count; v++)
            sides[v] |= (fabsf(positions[3 * v + axis] - level) <= tolerance) << up;
    }
    return sides;
}

/* A face that is merely small, as on the bottom of a ball, is no contact unless it is level too. */
static void add_contact(struct contact *contact, enum up_axis up, const struct vec corners[3])
{
    struct vec normal = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    if (!(fabs(normal.at[SIDES[up].axis]) > 0.9995 * vec_length(normal)))
        return;
    contact->area += vec_length(normal) / 2;
    if ((normal.at[SIDES[up].axis] > 0) == SIDES[up].is_max)
        contact->downward_area += vec_length(normal) / 2;
    for (int i = 0; i < 3; i++)
        box_add_point(&contact->reach, corners[i]);
}

/* These formats have no transforms, so every part is already in the model's space. */
static void find_contacts(const struct model *model, struct contact contacts[UP_AXIS_COUNT])
{
    const struct block *block = &model->block;
    g_autofree uint8_t *sides = NULL;
    for (const struct block_part *part = block->parts; part < block->parts + block->counts[TABLE_PARTS];
         part++) {
        const struct block_mesh *mesh = &block->meshes[part->mesh];
        const float *positions = block_attribute(block, mesh, ATTRIBUTE_POSITION);
        const uint32_t *indices = block_indices(block, mesh);
        if (part == block->parts || part->mesh != part[-1].mesh) {
            g_free(sides);
            sides = find_sides(&model->bounds, mesh, positions);
        }
        for (uint32_t t = 0, count = mode_triangle_count(part->mode, part->count); t < count; t++) {
            unsigned shared = ~0u;
            for (uint32_t i = 0; shared && i < 3; i++)
                shared &= sides[part_corner(part, indices, t, i)];
            if (!shared)
                continue;
            struct vec corners[3];
            for (uint32_t i = 0; i < 3; i++)
                corners[i] = vec_add(
                    mesh->origin, vec_from_floats(&positions[(size_t)3 * part_corner(part, indices, t, i)]));
            for (enum up_axis up = 0; up < UP_AXIS_COUNT; up++)
                if (shared >> up & 1)
                    add_contact(&contacts[up], up, corners);
        }
    }
}

static double side_area(const struct box *box, enum up_axis up)
{
    struct vec size = box_size(box);
    return box_is_empty(box) ? 0 : size.at[(SIDES[up].axis + 1) % 3] * size.at[(SIDES[up].axis + 2) % 3];
}

static double relative_height(const struct box *box, enum up_axis up)
{
    struct vec size = box_size(box);
    int axis = SIDES[up].axis;
    return size.at[axis] / MIN(size.at[(axis + 1) % 3], size.at[(axis + 2) % 3]);
}

/* How a model would stand with one axis up. */
struct stance {
    double cover, spread; /* These are shares of the side of the bounds. */
    double height;        /* This is relative to the narrower side of the base. */
    bool is_on_zero;      /* Authors put the floor there. */
    bool faces_down;      /* A backdrop or a panel faces the model instead. */
};

static bool could_stand(const struct stance *stance)
{
    return stance->cover >= SOLID_BASE || stance->spread >= SPREAD_FEET;
}

/* Z is by far the likeliest other axis, and so needs the least evidence. A flat back or the end of an
 * extrusion must not pass for a base, so the floor must be at zero, or else the model must be unable to stand
 * in Y. */
static bool stands_on_z(const struct stance stances[UP_AXIS_COUNT])
{
    const struct stance *y = &stances[UP_Y], *z = &stances[UP_Z];
    bool has_distinct_top = z->cover > 2 * stances[UP_MINUS_Z].cover;
    if (z->is_on_zero == y->is_on_zero)
        return z->cover >= SOLID_BASE && z->height > PLAQUE && has_distinct_top && !could_stand(y);
    if (!z->is_on_zero || z->height < SHEET)
        return false;
    return could_stand(y) ? could_stand(z) && has_distinct_top : could_stand(z) || z->cover >= SMALL_BASE;
}

static bool stands_only_on(const struct stance stances[UP_AXIS_COUNT], enum up_axis up)
{
    bool is_clear =
        stances[up].cover >= 2 * SOLID_BASE && stances[up].height > PLAQUE && !stances[UP_Y].is_on_zero;
    for (enum up_axis other = 0; other < UP_AXIS_COUNT; other++)
        is_clear &= other == up ||
                    (!could_stand(&stances[other]) && CLEAR_LEAD * stances[other].cover < stances[up].cover);
    return is_clear;
}

static enum up_axis axis_of_base(const struct model *model)
{
    struct contact contacts[UP_AXIS_COUNT];
    for (enum up_axis up = 0; up < UP_AXIS_COUNT; up++)
        contacts[up] = (struct contact){.reach = BOX_EMPTY};
    find_contacts(model, contacts);
    struct stance stances[UP_AXIS_COUNT];
    for (enum up_axis up = 0; up < UP_AXIS_COUNT; up++) {
        double whole = side_area(&model->bounds, up);
        stances[up] = (struct stance){contacts[up].area / whole, side_area(&contacts[up].reach, up) / whole,
                                      relative_height(&model->bounds, up),
                                      fabs(level_of(&model->bounds, up)) <= tolerance_of(&model->bounds, up),
                                      contacts[up].downward_area >= contacts[up].area / 2};
    }
    if (stances[UP_Z].faces_down && stands_on_z(stances))
        return UP_Z;
    /* A flat top is far more common than a model that is upside down. */
    for (enum up_axis up = UP_X; up < UP_AXIS_COUNT; up++)
        if (stances[up].faces_down && stands_only_on(stances, up) &&
            (stances[up].is_on_zero || SIDES[up].axis == 0))
            return up;
    return UP_Y;
}

struct up_choice upright_guess(const struct model *model)
{
    if (model->block.facts.exporter_up_axis != NO_INDEX)
        return (struct up_choice){model->block.facts.exporter_up_axis, UP_FROM_EXPORTER};
    struct vec size = box_size(&model->bounds);
    enum up_axis axis = size.x > 0 && size.y > 0 && size.z > 0 ? axis_of_base(model) : UP_Y;
    return (struct up_choice){axis, axis == UP_Y ? UP_FROM_DEFAULT : UP_FROM_BASE};
}
