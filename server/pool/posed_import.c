#include "pool/posed_import.h"

#include "pool/image_cache.h"

static bool is_whole(const struct blob *answer, const struct slice *file)
{
    const struct gltf_poses *poses = (const struct gltf_poses *)answer->data;
    return answer->size >= sizeof *poses && poses->start <= poses->end && poses->end <= file->size &&
           answer->size - sizeof *poses == poses->node_count * sizeof *poses->transforms;
}

/* The daemon hashes the bytes itself, so an importer cannot pass one client's scene off as another's. Drake
 * writes its buffers before its nodes, so both digests together take about one pass. */
static void hash(struct posed_import *posed, const struct slice *file)
{
    const struct gltf_poses *poses = posed->poses;
    const uint8_t *bytes = slice_data(file);
    struct sha256_ctx whole;
    sha256_init(&whole);
    sha256_update(&whole, poses->start, bytes);
    struct sha256_ctx scene = whole;
    sha256_update(&whole, file->size - poses->start, bytes + poses->start);
    sha256_digest(&whole, SHA256_DIGEST_SIZE, posed->file_digest);
    sha256_update(&scene, file->size - poses->end, bytes + poses->end);
    sha256_update(&scene, sizeof poses->start, (const uint8_t *)&poses->start);
    sha256_update(&scene, sizeof poses->tree_digest, poses->tree_digest);
    sha256_digest(&scene, SHA256_DIGEST_SIZE, posed->scene_digest);
}

bool posed_import_read(struct posed_import *posed, struct process *importer, const struct slice *file,
                       struct error *err)
{
    if (!(posed->answer = import_gltf_poses(importer, file, err)))
        return false;
    if (!is_whole(posed->answer, file))
        return error_set(err, ERROR_INTERNAL, "the importer's answer holds no poses");
    posed->poses = (const struct gltf_poses *)posed->answer->data;
    hash(posed, file);
    return true;
}

void posed_import_clear(struct posed_import *posed)
{
    g_clear_pointer(&posed->answer, blob_unref);
}

static struct model *import_scene(struct process *importer, const struct slice *file, enum import_kind kind,
                                  struct error *err)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct source_file));
    g_autoptr(GPtrArray) absent = g_ptr_array_new(), missing = NULL;
    g_array_append_vals(files, &(struct source_file){"scene.gltf", *file}, 1);
    return import_model(importer, &(struct import_job){files, absent, {kind}}, &missing, err);
}

struct model *posed_import_model(const struct posed_import *posed, struct process *importer,
                                 const struct slice *file, enum import_kind kind, struct error *err)
{
    g_autoptr(GBytes) digest = g_bytes_new(posed->scene_digest, sizeof posed->scene_digest);
    return import_cached(digest, import_scene, importer, file, kind, err);
}
