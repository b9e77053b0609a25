/* The terminal on standard input and output, which is given back as it was found however the program ends
 * or is suspended. There is one, since signal handlers share it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Catches the signals, and returns a descriptor that is readable when terminal_refresh has work; or -1. */
int terminal_prepare(void);

/* Takes the terminal: at first, and again after a suspension. True if the screen must be drawn anew, as it
 * must after a resize too. */
bool terminal_refresh(void);

void terminal_restore(void);

/* Waits until all is written. What a suspension interrupts is dropped. */
void terminal_write(const char *text, size_t size);
void terminal_print(const char *text);

/* Says that kitty's images will be on the screen, and must be deleted on leaving it. */
void terminal_note_images(void);

/* A ping is a request for device attributes. Terminals answer in order, so the answer shows that all before
 * it has crossed the link. terminal_restore awaits one that is owed, or the shell would get it. */
void terminal_ping(void);
void terminal_ping_settled(void); /* answered, or given up on */
bool terminal_ping_is_owed(void);
