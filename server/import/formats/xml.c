#include "import/formats/xml.h"

#include "import/parse/text.h"

static bool has_end_tag(struct bytes content, const char *name)
{
    g_autofree char *plain = g_strconcat("</", name, NULL), *prefixed = g_strconcat(":", name, ">", NULL);
    return bytes_find(content, plain) || bytes_find(content, prefixed);
}

struct dom *xml_open(struct bytes content, const char *root_name, struct element **root, struct error *err)
{
    struct dom_error error;
    struct dom *dom = dom_parse(content.data, content.size, &error);
    if (!dom) {
        struct text text = text_open(content, NULL);
        text.at = text.start + MIN(error.offset, content.size);
        error_format(err, ERROR_BAD_FILE, "line %zu: the XML is %s (%s)", text_line_number(&text),
                     has_end_tag(content, root_name) ? "damaged" : "truncated", error.reason);
    } else if (!(*root = element_child(dom_top(dom), root_name))) {
        error_format(err, ERROR_BAD_FILE, "the file is XML, but has no %s element", root_name);
        g_clear_pointer(&dom, dom_destroy);
    }
    return dom;
}
