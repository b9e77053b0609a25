#include "import/formats/dae/dom.h"

#include <cstring>
#include <glib.h>
#include <pugixml.hpp>
#include <string>

struct dom {
    pugi::xml_document document;
};

static pugi::xml_node node_of(element *handle)
{
    return pugi::xml_node(reinterpret_cast<pugi::xml_node_struct *>(handle));
}

static element *handle_of(pugi::xml_node node)
{
    return reinterpret_cast<element *>(node.internal_object());
}

static bool matches(pugi::xml_node node, const char *name)
{
    return node.type() == pugi::node_element && (!name || strcmp(element_name(handle_of(node)), name) == 0);
}

static element *first_match(pugi::xml_node node, const char *name)
{
    while (node && !matches(node, name))
        node = node.next_sibling();
    return handle_of(node);
}

dom *dom_parse(const void *text, size_t size, dom_error *error)
{
    pugi::set_memory_management_functions(g_malloc, g_free);
    dom *parsed = new dom;
    pugi::xml_parse_result result = parsed->document.load_buffer(
        text, size, pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
    if (result)
        return parsed;
    *error = {result.description(), static_cast<size_t>(result.offset)};
    delete parsed;
    return nullptr;
}

void dom_destroy(dom *parsed)
{
    delete parsed;
}

element *dom_top(dom *parsed)
{
    return handle_of(parsed->document);
}

const char *element_name(element *handle)
{
    const char *name = node_of(handle).name(), *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *element_prefixed_name(element *handle)
{
    return node_of(handle).name();
}

const char *element_attribute(element *handle, const char *name)
{
    return node_of(handle).attribute(name).value();
}

/* A comment divides a text into several nodes, which are joined here. */
const char *element_text(element *handle)
{
    pugi::xml_node node = node_of(handle), first = node.text().data();
    if (first.next_sibling().type() == pugi::node_pcdata) {
        std::string joined = first.value();
        for (pugi::xml_node next; (next = first.next_sibling()).type() == pugi::node_pcdata;) {
            joined.append(" ").append(next.value());
            node.remove_child(next);
        }
        first.set_value(joined.c_str());
    }
    return first.value();
}

element *element_parent(element *handle)
{
    return handle_of(node_of(handle).parent());
}

element *element_child(element *handle, const char *name)
{
    return first_match(node_of(handle).first_child(), name);
}

element *element_sibling(element *handle, const char *name)
{
    return first_match(node_of(handle).next_sibling(), name);
}

element *element_following(element *top, element *after, const char *name)
{
    do {
        element *next = element_child(after, nullptr);
        for (; !next && after != top; after = element_parent(after))
            next = element_sibling(after, nullptr);
        after = next;
    } while (after && !matches(node_of(after), name));
    return after;
}
