/* Preloaded, this has the driver report one reset once the file $TRIGGER exists. Epoxy calls through the
 * variable. */
#include <stdlib.h>
#include <unistd.h>

#define GL_UNKNOWN_CONTEXT_RESET 0x8255

static unsigned reset_status(void)
{
    return unlink(getenv("TRIGGER")) == 0 ? GL_UNKNOWN_CONTEXT_RESET : 0;
}

unsigned (*epoxy_glGetGraphicsResetStatus)(void) = reset_status;
