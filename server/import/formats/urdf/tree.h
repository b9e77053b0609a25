/* Reads a robot's links and joints, which must form one tree. */
#pragma once

#include "import/formats/dae/dom.h"
#include "import/import.h"

/* Adds a node for each link, with parents before their children, and an articulation for each joint. Returns
 * the <link> elements in the order of those nodes, or NULL with `err` set. */
GPtrArray *urdf_add_tree(struct import *import, struct element *robot, struct error *err);
