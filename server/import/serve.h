/* An importer's life: it reads one model in a sandbox, and exits. base/message.h has the conversation. */
#pragma once

#include "import/import.h"

/* Without `specialists`, a file that needs them is referred to the second importer. */
_Noreturn void importer_serve(int argc, char **argv, const struct specialists *specialists);
