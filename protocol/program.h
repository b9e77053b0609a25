#pragma once

/* The path of a program in this executable's folder, for g_free. Without /proc, it is just `name`. */
char *program_beside(const char *name);
