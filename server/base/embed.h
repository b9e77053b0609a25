#pragma once

/* Defines `symbol` as the text of a file, from the project's root. The Makefile must name it as a
 * prerequisite. */
#define EMBED(symbol, path)                                                                                  \
    extern const char symbol[];                                                                              \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol ":\n.incbin \"" path   \
            "\"\n.byte 0\n.popsection");
