/* A node's `joints`, which pose the robot that it shows. */
#pragma once

#include "rpc/method.h"
#include "scene/node.h"

struct joints_param LIST_OF(struct number_param);

bool joints_update(struct node *node, const struct joints_param *changes, const struct call *call,
                   struct error *err);
cJSON *joints_to_json(GTree *joints);
