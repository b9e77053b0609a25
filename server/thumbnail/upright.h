/* Chooses which way is up for a thumbnail of a file that does not say. */
#pragma once

#include "model/model.h"

/* A face this near to a side of the bounds lies on it. It is a share of their size. */
#define CONTACT_SHARE 0.002

/* Takes the exporter's axis, or else that of a clear flat base, or else Y. */
struct up_choice upright_guess(const struct model *model);
