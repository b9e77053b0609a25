#include "import/soup.h"

uint32_t soup_add_row(struct soup *soup, enum attribute attribute, const double *values)
{
    for (int i = 0; i < ATTRIBUTE_WIDTHS[attribute]; i++)
        LIST_ADD(soup->rows[attribute]) = fabs(values[i]) < MAX_COORDINATE ? (float)values[i] : 0;
    return (uint32_t)soup_row_count(soup, attribute) - 1;
}

uint32_t soup_add_group(struct soup *soup, uint32_t name, const struct material *material)
{
    LIST_ADD(soup->groups) = (struct soup_group){name, *material};
    return (uint32_t)soup->groups.count - 1;
}

void soup_add_segment(struct soup *soup, uint32_t from, uint32_t to, uint32_t group)
{
    LIST_ADD(soup->segments) = from;
    LIST_ADD(soup->segments) = to;
    LIST_ADD(soup->segments) = group;
}

void soup_reverse_face(struct soup *soup)
{
    size_t end = soup->corners[ATTRIBUTE_POSITION].count;
    for (enum attribute attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++) {
        if (soup->corners[attribute].count <= soup->ended_corners)
            continue;
        while (soup->corners[attribute].count < end)
            LIST_ADD(soup->corners[attribute]) = NO_INDEX;
        uint32_t *corners = soup->corners[attribute].items;
        for (size_t i = soup->ended_corners, j = end - 1; i < j; i++, j--) {
            uint32_t earlier = corners[i];
            corners[i] = corners[j];
            corners[j] = earlier;
        }
    }
}

void soup_end_face(struct soup *soup, uint32_t group, uint32_t smoothing)
{
    const uint32_t *points = soup->corners[ATTRIBUTE_POSITION].items;
    size_t first = soup->ended_corners, count = soup->corners[ATTRIBUTE_POSITION].count - first;
    if (count >= 3) {
        LIST_ADD(soup->faces) = (struct soup_face){(uint32_t)count, group, smoothing};
        soup->ended_corners += count;
        return;
    }
    if (count == 2)
        soup_add_segment(soup, points[first], points[first + 1], group);
    if (count == 1) {
        LIST_ADD(soup->dots) = points[first];
        LIST_ADD(soup->dots) = group;
    }
    for (int attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++)
        soup->corners[attribute].count = MIN(soup->corners[attribute].count, first);
}

void soup_clear(struct soup *soup)
{
    for (int attribute = 0; attribute < SHADED_ATTRIBUTES; attribute++) {
        g_free(soup->rows[attribute].items);
        g_free(soup->corners[attribute].items);
    }
    g_free(soup->points.items);
    g_free(soup->faces.items);
    g_free(soup->segments.items);
    g_free(soup->dots.items);
    g_free(soup->groups.items);
    *soup = (struct soup){0};
}
