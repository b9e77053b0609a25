/* The forms in which the names of side files are compared. The caller frees each string with g_free. */
#pragma once

#include <stdbool.h>

/* Takes any bytes, and returns the path as UTF-8 with single forward slashes. It has no "." step, and has
 * ".." only at the start. Normalising it again changes nothing. */
char *path_normalize(const char *path);

/* Returns the normalised path that `name` means in a file that lies in `folder`. */
char *path_resolve(const char *folder, const char *name);

/* Takes the steps of a normalised path. Those of "package://NAME/FILE" and "model://NAME/FILE" have the name
 * of a package as their second, and a path within it after that. */
bool steps_name_package(char *const *steps);

/* Returns one string for all the spellings of a name, which is one step of a path. They may differ in letter
 * case, Unicode form and percent-encoding, and in the quotes and spaces around them. */
char *name_fold(const char *name);

/* Takes a folded name. An image's stem has no image extension, not even the two of "wood.tga.png", and any
 * other file's is its whole name. Spaces become underscores, as they do on many sites for sharing models. */
char *name_stem(const char *folded);

/* Returns what a name has in common with itself in any other encoding: its ASCII, in lower case, with "?" for
 * each run of other characters. Returns NULL if there is no such run. */
char *name_pattern(const char *name);

/* Returns the name_pattern of a normalised path's last step, with its characters taken for the bytes of a
 * double-byte encoding. In Shift JIS and Big5, a second byte may look like a letter or a backslash. */
char *path_double_byte_pattern(const char *path);

/* Takes a folded name, and returns what it has in common with the short forms that a 3DS file may hold: its
 * first six characters as DOS counts them, and a tilde. Returns NULL if there are fewer. */
char *name_short_pattern(const char *folded);

/* Whether a folded name fills the 8.3 form, or 12 characters, as "brick_wa.png", "brick_~1.png" and
 * "brick_wall_d" do. */
bool name_may_be_shortened(const char *folded);

/* Whether such a name could have been made from the other. */
bool name_is_short_for(const char *shortened, const char *folded);

enum image_kind { NOT_AN_IMAGE, READABLE_IMAGE, UNREADABLE_IMAGE };

/* Judges by the extension. `preference` may be NULL, and is lower for the better of two formats. */
enum image_kind name_image_kind(const char *name, int *preference);
