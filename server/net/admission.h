/* What comes before a connection's requests are served: its token, its place among the connections, and the
 * scene that its address named. */
#pragma once

#include "net/door.h"
#include "net/intake.h"

struct admission {
    struct guest guest;
    char *first_scene; /* for g_free; NULL once it is open, or if there is none */
    bool has_asked_for_scene;
};

/* For an intake that is ready, before each of its steps. True if this has acted in that step's place. */
bool admission_step(struct admission *admission, struct intake *intake);
