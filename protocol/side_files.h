/* Finds the files that a model names, and never one outside the folder searched. */
#pragma once

/* Opens, for reading, the regular file that `name` means beneath the folder `root`, or returns -1.
 *
 * `name` is as an importer reported it, and starts from `start`: a folder relative to `root`, or "".
 * Backslashes and letter case are allowed for. A name that is absolute or leads nowhere, as one from the
 * author's own machine does, is tried by ever shorter tails, and last in a folder called "textures".
 * Neither ".." nor a symbolic link leads out of `root`. */
int side_file_open(int root, const char *start, const char *name);

/* Opens exactly `path`, a regular file beneath `root`. Or -1 with errno set: EXDEV if it leads outside. */
int open_beneath(int root, const char *path);
