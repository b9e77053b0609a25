/* An importer's life: it reads one model, inside a sandbox, and exits. base/message.h has the conversation.
 */
#pragma once

#include "import/import.h"

/* Without `read_foreign`, a file that needs it is referred to the second importer. */
_Noreturn void importer_serve(int argc, char **argv, model_reader *read_foreign);
