/* Writes an image of floats as a NumPy array file, of version 1.0. */
#pragma once

#include <glib.h>

/* `floats` are little-endian, with `channels` for each pixel and the top row first. */
GBytes *npy_of_image(const void *floats, unsigned width, unsigned height, unsigned channels);
