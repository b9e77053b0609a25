/* The signals that end the program wait for the files that are being written. */
#pragma once

/* Once, before any thread starts. A signal that was ignored stays so. */
void interrupt_catch(void);

/* Around the life of a temporary file. Once a signal has come, interrupt_hold does not return. Any thread. */
void interrupt_hold(void);
void interrupt_release(void);
