/* Each tree of parents is kept as its Euler tour, in which a parent is a pair of brackets around the parents
 * beneath it. A depth is then a sum of the brackets before a place, and moving a subtree moves one stretch of
 * the tour. Each tour is a treap (Seidel and Aragon, 1996), which can be split and joined anywhere. */
#include "scene/ancestry.h"

enum { LEFT, RIGHT };

/* A summary of a stretch of a tour. */
struct span {
    int count;
    int rise; /* opening brackets less closing ones */
    int peak; /* the greatest rise of any start of the stretch, the empty one included */
};

struct bracket {
    struct bracket *up, *below[2];
    struct span span; /* of itself and all below it */
    unsigned priority : 31, opens : 1;
};

/* There is one for each name that some node has as its parent. */
struct parent {
    struct bracket open, close;
    const struct node *node; /* NULL while it is missing */
    struct parent *parent;   /* NULL at the top */
    unsigned child_count;
    unsigned step; /* its place in the path, counted from 1, or 0 if it is not in it */
    char name[];
};

struct step {
    struct parent *entry;
    struct affine world;
};

struct ancestry {
    GTree *nodes;
    GTree *parents; /* by name; it owns them */
    /* The steps from the top to the last parent whose place in the world was asked for. Products that were
     * kept in the tour would instead round differently as its shape changed. */
    GArray *path;
    unsigned linked_count;
};

static struct span span_join(struct span a, struct span b)
{
    return (struct span){a.count + b.count, a.rise + b.rise, MAX(a.peak, a.rise + b.peak)};
}

static struct span span_of(const struct bracket *tour)
{
    return tour ? tour->span : (struct span){0};
}

static struct span own_span(const struct bracket *bracket)
{
    return (struct span){1, bracket->opens ? 1 : -1, bracket->opens};
}

/* Returns `top`, as the root of a tour. */
static struct bracket *set_below(struct bracket *top, int side, struct bracket *tour)
{
    top->below[side] = tour;
    top->up = NULL;
    if (tour)
        tour->up = top;
    top->span = span_join(span_join(span_of(top->below[LEFT]), own_span(top)), span_of(top->below[RIGHT]));
    return top;
}

static struct bracket *join(struct bracket *left, struct bracket *right)
{
    if (!left || !right)
        return left ? left : right;
    return left->priority > right->priority ? set_below(left, RIGHT, join(left->below[RIGHT], right))
                                            : set_below(right, LEFT, join(left, right->below[LEFT]));
}

/* Splits a bracket's tour in two, on the given side of that bracket. */
static void split(struct bracket *at, int side, struct bracket *halves[2])
{
    struct bracket *up = at->up;
    halves[side] = at->below[side];
    if (halves[side])
        halves[side]->up = NULL;
    halves[!side] = set_below(at, side, NULL);
    while (up) {
        int from = up->below[RIGHT] == at;
        at = up;
        up = at->up;
        halves[!from] = set_below(at, from, halves[!from]);
    }
}

static struct bracket *root_of(const struct bracket *bracket)
{
    while (bracket->up)
        bracket = bracket->up;
    return (struct bracket *)bracket;
}

/* From the start of the tour up to and including the bracket. */
static struct span span_through(const struct bracket *at)
{
    struct span span = span_join(span_of(at->below[LEFT]), own_span(at));
    for (; at->up; at = at->up)
        if (at->up->below[RIGHT] == at)
            span = span_join(span_join(span_of(at->up->below[LEFT]), own_span(at->up)), span);
    return span;
}

/* Of the brackets at the places from `first` up to but not including `end`, counted from 0. */
static struct span span_between(const struct bracket *tour, int first, int end)
{
    if (!tour || end <= 0 || first >= tour->span.count)
        return (struct span){0};
    if (first <= 0 && end >= tour->span.count)
        return tour->span;
    int own = span_of(tour->below[LEFT]).count;
    struct span span = span_between(tour->below[LEFT], first, end);
    if (first <= own && own < end)
        span = span_join(span, own_span(tour));
    return span_join(span, span_between(tour->below[RIGHT], first - own - 1, end - own - 1));
}

/* Moves an entry, with all that is beneath it, under `parent`, or to the top if that is NULL. */
static void move_entry(struct parent *entry, struct parent *parent)
{
    struct bracket *before[2], *after[2];
    if (entry->parent) {
        split(&entry->open, LEFT, before);
        split(&entry->close, RIGHT, after);
        join(before[LEFT], after[RIGHT]);
    }
    entry->parent = parent;
    if (parent) {
        split(&parent->open, RIGHT, after);
        join(join(after[LEFT], root_of(&entry->open)), after[RIGHT]);
    }
}

static struct parent *find_entry(const struct ancestry *ancestry, const char *name)
{
    return name ? g_tree_lookup(ancestry->parents, name) : NULL;
}

static void cut_path(struct ancestry *ancestry, unsigned length)
{
    for (unsigned i = length; i < ancestry->path->len; i++)
        g_array_index(ancestry->path, struct step, i).entry->step = 0;
    g_array_set_size(ancestry->path, length);
}

static void leave_path(struct ancestry *ancestry, const struct parent *entry)
{
    if (entry->step)
        cut_path(ancestry, entry->step - 1);
}

static struct bracket *start_tour(struct bracket *bracket, bool opens)
{
    *bracket = (struct bracket){.priority = g_random_int() >> 1, .opens = opens};
    return set_below(bracket, LEFT, NULL);
}

static struct parent *add_child(struct ancestry *ancestry, const char *name)
{
    struct parent *entry = find_entry(ancestry, name);
    if (!entry) {
        entry = g_malloc0(sizeof *entry + strlen(name) + 1);
        memcpy(entry->name, name, strlen(name) + 1);
        join(start_tour(&entry->open, true), start_tour(&entry->close, false));
        entry->node = g_tree_lookup(ancestry->nodes, name);
        move_entry(entry, entry->node ? find_entry(ancestry, entry->node->parent) : NULL);
        g_tree_insert(ancestry->parents, entry->name, entry);
    }
    entry->child_count++;
    return entry;
}

static void remove_child(struct ancestry *ancestry, const char *name)
{
    struct parent *entry = find_entry(ancestry, name);
    if (--entry->child_count > 0)
        return;
    leave_path(ancestry, entry);
    move_entry(entry, NULL);
    g_tree_remove(ancestry->parents, name);
}

struct ancestry *ancestry_create(GTree *nodes)
{
    struct ancestry *ancestry = g_new(struct ancestry, 1);
    *ancestry = (struct ancestry){nodes, g_tree_new_full(compare_names, NULL, NULL, g_free),
                                  g_array_new(false, false, sizeof(struct step))};
    return ancestry;
}

void ancestry_destroy(struct ancestry *ancestry)
{
    g_array_unref(ancestry->path);
    g_tree_unref(ancestry->parents);
    g_free(ancestry);
}

void ancestry_swap(struct ancestry *ancestry, const struct node *before, const struct node *after)
{
    const char *old_parent = before ? before->parent : NULL, *new_parent = after ? after->parent : NULL;
    struct parent *entry = find_entry(ancestry, (before ? before : after)->item.name);
    if (entry) {
        entry->node = after;
        leave_path(ancestry, entry);
    }
    ancestry->linked_count += (after && after->link) - (before && before->link);
    if (g_strcmp0(old_parent, new_parent) == 0)
        return;
    struct parent *parent = new_parent ? add_child(ancestry, new_parent) : NULL;
    if (entry)
        move_entry(entry, parent);
    if (old_parent)
        remove_child(ancestry, old_parent);
}

unsigned ancestry_linked_count(const struct ancestry *ancestry)
{
    return ancestry->linked_count;
}

unsigned ancestry_depth(const struct ancestry *ancestry, const struct node *node)
{
    const struct parent *parent = find_entry(ancestry, node->parent);
    return parent ? (unsigned)span_through(&parent->open).rise + 1 : 1;
}

unsigned ancestry_height(const struct ancestry *ancestry, const char *name)
{
    const struct parent *entry = find_entry(ancestry, name);
    if (!entry)
        return 1;
    int first = span_through(&entry->open).count - 1, end = span_through(&entry->close).count;
    return (unsigned)span_between(root_of(&entry->open), first, end).peak + 1;
}

bool ancestry_is_within(const struct ancestry *ancestry, const struct node *node, const char *name)
{
    if (strcmp(node->item.name, name) == 0)
        return true;
    const struct parent *outer = find_entry(ancestry, name);
    const struct parent *inner = outer ? find_entry(ancestry, node->parent) : NULL;
    if (!inner || root_of(&inner->open) != root_of(&outer->open))
        return false;
    int place = span_through(&inner->open).count;
    return span_through(&outer->open).count <= place && place < span_through(&outer->close).count;
}

/* `above` is the step of the node's parent, or NULL at the top. */
static struct affine place_below(const struct step *above, const struct node *node)
{
    return node_world(node, above ? &above->world : NULL);
}

/* Makes the path end at `last`, and returns that step. Only the steps that it lacked are computed. */
static const struct step *extend_path(struct ancestry *ancestry, struct parent *last)
{
    unsigned missing = 0;
    const struct parent *known = last;
    for (; known && !known->step; known = known->parent)
        missing++;
    unsigned kept = known ? known->step : 0, length = kept + missing;
    cut_path(ancestry, kept);
    struct step *steps = (struct step *)g_array_set_size(ancestry->path, length)->data;
    for (unsigned step = length; step > kept; step--, last = last->parent) {
        steps[step - 1].entry = last;
        last->step = step;
    }
    for (unsigned i = kept; i < length; i++)
        steps[i].world = place_below(i > 0 ? &steps[i - 1] : NULL, steps[i].entry->node);
    return &steps[length - 1];
}

struct affine ancestry_world(struct ancestry *ancestry, const struct node *node)
{
    struct parent *parent = find_entry(ancestry, node->parent);
    return place_below(parent ? extend_path(ancestry, parent) : NULL, node);
}
