/* Wraps pugixml, whose own interface is C++. Unlike expat, it accepts what COLLADA's exporters really write:
 * names with a bare "&" or "<", bytes that are not in the declared encoding, and repeated attributes.
 *
 * Names have no namespace prefix. Every function accepts a NULL element, which has nothing in it. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct dom;
struct element;

struct dom_error {
    const char *reason;
    size_t offset;
};

/* Copies the text. On failure it returns NULL with `error` set. */
struct dom *dom_parse(const void *text, size_t size, struct dom_error *error);
void dom_destroy(struct dom *dom);

/* Returns the element that holds the whole document. */
struct element *dom_top(struct dom *dom);

/* These return "" for what is absent. The text has no spaces around it. */
const char *element_name(struct element *element);
const char *element_prefixed_name(struct element *element); /* This is as the file has it. */
const char *element_attribute(struct element *element, const char *name);
const char *element_text(struct element *element);

/* These return NULL if there is no such element. A NULL `name` matches any. */
struct element *element_parent(struct element *element);
struct element *element_child(struct element *element, const char *name);
struct element *element_sibling(struct element *element, const char *name);

/* Returns the descendant of `top` that follows `after` in the document. Pass `top` itself for the first. */
struct element *element_following(struct element *top, struct element *after, const char *name);

#ifdef __cplusplus
}
#endif

#define EACH_CHILD(each, parent, name)                                                                       \
    for (struct element *each = element_child(parent, name); each; (each) = element_sibling(each, name))

#define EACH_DESCENDANT(each, top, name)                                                                     \
    for (struct element *each = top; ((each) = element_following(top, each, name));)

static inline struct element *element_descendant(struct element *top, const char *name)
{
    return element_following(top, top, name);
}
