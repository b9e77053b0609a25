/* Puts huge pages behind a large upload. The kernel takes several times as long to allocate, map and free its
 * small pages as to copy its bytes. */
#pragma once

#include "base/blob.h"

/* Call it before `size` bytes are appended, of the `due` that are still to come. It allocates at most one
 * huge page ahead of them, and does nothing where the kernel has none to give quickly. */
void huge_pages_prepare(struct blob_writer *writer, size_t size, size_t due);
