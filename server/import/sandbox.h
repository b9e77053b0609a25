/* Confines the process to its own memory, its channel and the descriptors that come through it. */
#pragma once

#include "protocol/error.h"

/* Call it before any thread starts. From then on other system calls fail with EPERM. Returns what is in
 * force, "seccomp+landlock" or "seccomp", or NULL with `err` set if seccomp cannot be applied. */
const char *sandbox_enter(struct error *err);
