/* How scene items look in a result. Each is written beside the methods that edit it. */
#pragma once

#include "commands/schema.h"
#include "scene/settings.h"
#include "scene/stage.h"

extern const struct field REPORT_FIELDS[], TIME_FIELD[];

struct moment moment_from(const cJSON *params);

void write_report(cJSON *report, const struct model *model, enum up_axis up_axis);
void write_settings(cJSON *object, const struct settings *settings);
bool write_viewpoint(cJSON *object, const struct stage *stage, double aspect, struct error *err);
cJSON *node_to_json(const struct node *node, bool whole); /* unless `whole`, its instances are only counted */

cJSON *box_to_json(const struct box *box); /* null if it is empty */
cJSON *texts_to_json(const GPtrArray *texts);

static inline cJSON *text_or_null(const char *text)
{
    return text ? cJSON_CreateString(text) : cJSON_CreateNull();
}
