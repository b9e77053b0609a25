/* What the terminal says that it can do. Over SSH the environment tells little, so it is asked. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum graphics { GRAPHICS_BEST, GRAPHICS_KITTY, GRAPHICS_SIXEL, GRAPHICS_BLOCKS };

struct abilities {
    bool answers, kitty, sixel;
    int cell_width, cell_height;           /* in pixels; 0 if it has not said */
    int max_sixel_width, max_sixel_height; /* likewise */
    uint8_t background[3];
};

/* How a picture fills all rows but the status line's. */
struct layout {
    enum graphics graphics;
    int screen_columns, screen_rows;
    int columns, rows, cell_width, cell_height; /* of the picture */
    int frame_width, frame_height;              /* to ask the daemon for */
    uint8_t background[3];
};

/* Writes the questions, and then a ping. */
void abilities_ask(void);

/* Takes in a control sequence, without its first ESC and any terminator, if it answers one of them. */
void abilities_learn(struct abilities *abilities, const char *sequence);

/* For the window as it is now. */
struct layout abilities_layout(const struct abilities *abilities, enum graphics wanted);
