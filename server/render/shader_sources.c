#include "render/shader_sources.h"

#define EMBED(symbol, file)                                                                                  \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol                        \
            ":\n.incbin \"shaders/" file "\"\n.byte 0\n.popsection");
SHADER_FILES(EMBED)
