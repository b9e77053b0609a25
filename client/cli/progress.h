/* A bar on the last line of a terminal. Where standard error is anything else, these do nothing. */
#pragma once

void progress_show(unsigned done, unsigned total, double seconds);

/* Before anything else is printed. */
void progress_hide(void);
