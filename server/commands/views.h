/* How scene items look in a result. Each is written beside the methods that edit it. */
#pragma once

#include "commands/schema.h"
#include "scene/asset.h"
#include "scene/camera.h"
#include "scene/stage.h"

extern const struct field REPORT_FIELDS[];

void write_report(cJSON *report, const struct model *model, enum up_axis up_axis);
void write_camera(cJSON *object, const struct stage *stage, double aspect); /* as a frame would use it */
cJSON *node_to_json(const struct placed_node *placed);
cJSON *box_to_json(const struct box *box); /* null if it is empty */
cJSON *texts_to_json(const GPtrArray *texts);
