/* Forks importers for the daemon, which takes less than half as long as loading the program anew. The server
 * itself never sees a file. */
#pragma once

/* Returns only in a new process, whose channel is that of a new worker. */
void fork_server_run(void);
