/* Keeps a thumbnail's environment and background image for the thumbnails that follow, so that a batch
 * decodes and prefilters each once. It keeps Drake's scenes between its images too. */
#pragma once

#include "pool/importing.h"

/* The SHA-256 of the bytes, for g_bytes_unref. A whole blob is hashed only once. */
GBytes *slice_digest(const struct slice *bytes);

typedef struct model *file_import(struct process *importer, const struct slice *file, enum import_kind kind,
                                  struct error *err);

/* Calls `import`, unless a model of that kind is kept under `digest`. */
struct model *import_cached(GBytes *digest, file_import *import, struct process *importer,
                            const struct slice *file, enum import_kind kind, struct error *err);

uint64_t import_cached_hits(void);

/* Works like import_image. */
struct model *import_image_cached(struct process *importer, const struct slice *file, enum import_kind kind,
                                  struct error *err);
