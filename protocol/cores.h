#pragma once

/* The affinity mask, or a container's CPU quota if that is less. */
int usable_cores(void);
