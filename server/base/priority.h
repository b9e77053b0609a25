#pragma once

/* For a thread that does long work, and the processes that it starts: the daemon's loop then answers at once
 * while they fill every core. */
void yield_to_the_loop(void);
