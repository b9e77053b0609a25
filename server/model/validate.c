#include "model/validate.h"

#include <stdalign.h>
#include <string.h>

#include "model/articulation.h"
#include "model/splats.h"
#include "protocol/limits.h"

static const char *const TABLE_NOUNS[TABLE_COUNT] = {
    [TABLE_NODES] = "nodes",
    [TABLE_PARTS] = "parts",
    [TABLE_MESHES] = "meshes",
    [TABLE_MATERIALS] = "materials",
    [TABLE_IMAGES] = "images",
    [TABLE_NAMES] = "bytes of names",
    [TABLE_JOINTS] = "joints",
    [TABLE_WEIGHTS] = "morph weights",
    [TABLE_TRACKS] = "animation tracks",
    [TABLE_CLIPS] = "clips",
    [TABLE_CAMERAS] = "cameras",
    [TABLE_LIGHTS] = "lights",
    [TABLE_VARIANTS] = "variants",
    [TABLE_MAPPINGS] = "variants' materials",
    [TABLE_ARTICULATIONS] = "robot joints",
};

static bool blob_holds(const struct blob *blob, uint64_t offset, uint64_t count, size_t size)
{
    return offset % alignof(max_align_t) == 0 && offset <= blob->size &&
           count <= (blob->size - offset) / size;
}

static bool range_fits(uint32_t first, uint32_t count, uint32_t total)
{
    return first <= total && count <= total - first;
}

static bool all_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool facts_are_valid(const struct model_facts *facts)
{
    return facts->meters_per_unit >= 0 && isfinite(facts->meters_per_unit) &&
           facts->up.axis < UP_AXIS_COUNT && facts->up.source < UP_SOURCE_COUNT &&
           (facts->exporter_up_axis < UP_AXIS_COUNT || facts->exporter_up_axis == NO_INDEX);
}

static bool check_header(const struct blob *blob, struct error *err)
{
    const struct block_header *header = (const void *)blob->data;
    if (blob->size < sizeof *header || !facts_are_valid(&header->facts))
        return error_set(err, ERROR_BAD_FILE, "the imported model has no valid header");
    for (int table = 0; table < TABLE_COUNT; table++) {
        uint64_t count = header->tables[table].count;
        uint64_t limit = table == TABLE_NAMES           ? 256 * MIB
                         : table == TABLE_ARTICULATIONS ? MAX_ARTICULATIONS
                                                        : MAX_MODEL_ITEMS;
        if (count > limit)
            return error_set(err, ERROR_LIMIT, "the model has %lu %s; the limit is %lu", count,
                             TABLE_NOUNS[table], limit);
        if (!blob_holds(blob, header->tables[table].offset, count, BLOCK_ROW_SIZES[table]))
            return error_set(err, ERROR_BAD_FILE, "the imported model's %s lie outside it",
                             TABLE_NOUNS[table]);
    }
    return true;
}

static bool names_are_valid(const struct block *block)
{
    const char *name = block->names, *end = name + block->counts[TABLE_NAMES];
    if (name == end || end[-1] != '\0')
        return false;
    for (; name < end; name += strlen(name) + 1)
        if (strlen(name) > MAX_NAME_BYTES || !g_utf8_validate(name, -1, NULL))
            return false;
    return true;
}

static bool is_name(const struct block *block, uint32_t name)
{
    return name == 0 || (name < block->counts[TABLE_NAMES] && block->names[name - 1] == '\0');
}

/* The values need no check, since the renderer skips a splat whose projection is not finite. */
static bool splats_are_valid(const struct blob *blob, const struct block_mesh *mesh)
{
    return mesh->splat_degree <= MAX_SPLAT_DEGREE && !mesh->indices && mesh->target_count == 0 &&
           !mesh->attributes[ATTRIBUTE_JOINTS] &&
           blob_holds(blob, mesh->splats, splat_batch_count(mesh->vertex_count),
                      splat_batch_size(mesh->splat_degree));
}

static bool mesh_is_valid(const struct blob *blob, const struct block *block, const struct block_mesh *mesh)
{
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        if (mesh->attributes[i] &&
            !blob_holds(blob, mesh->attributes[i], mesh->vertex_count, sizeof(float) * ATTRIBUTE_WIDTHS[i]))
            return false;
    for (int i = 0; i < MOVING_ATTRIBUTES; i++)
        if (mesh->targets[i] &&
            !blob_holds(blob, mesh->targets[i], (uint64_t)mesh->vertex_count * mesh->target_count,
                        sizeof(float[3])))
            return false;
    for (int i = 0; i < MAX_CUSTOM_ATTRIBUTES; i++)
        if (!is_name(block, mesh->custom_names[i]))
            return false;
    return mesh->target_count <= MAX_MORPH_TARGETS && (!mesh->splats || splats_are_valid(blob, mesh)) &&
           (mesh->attributes[ATTRIBUTE_POSITION] || mesh->vertex_count == 0) &&
           blob_holds(blob, mesh->indices, mesh->index_count, sizeof(uint32_t)) &&
           vec_length(mesh->origin) <= MAX_COORDINATE;
}

static bool image_is_valid(const struct blob *blob, const struct block_image *image)
{
    return image->encoding < ENCODING_COUNT && image->width - 1 < MAX_IMAGE_SIDE &&
           image->height - 1 < MAX_IMAGE_SIDE &&
           blob_holds(blob, image->pixels, mip_chain_bytes(image->width, image->height), 1);
}

static bool texture_is_valid(const struct block *block, const struct texture *texture)
{
    const struct sampler *sampler = &texture->sampler;
    return (texture->image == NO_INDEX || texture->image < block->counts[TABLE_IMAGES]) &&
           texture->uv_set < 2 && sampler->wrap_u < WRAP_COUNT && sampler->wrap_v < WRAP_COUNT &&
           sampler->magnify < FILTER_COUNT && sampler->minify < FILTER_COUNT &&
           sampler->mip_filter < MIP_FILTER_COUNT && all_finite((const float *)texture->transform, 6);
}

static bool material_is_valid(const struct block *block, const struct material *material)
{
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        if (!texture_is_valid(block, &material->textures[slot]))
            return false;
    return all_finite((const float *)material, MATERIAL_FLOATS) && material->alpha_mode < ALPHA_MODE_COUNT &&
           material->uv_attributes[0] < ATTRIBUTE_COUNT && material->uv_attributes[1] < ATTRIBUTE_COUNT;
}

static bool part_is_valid(const struct block *block, const struct block_part *part)
{
    if (part->mesh >= block->counts[TABLE_MESHES])
        return false;
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    if (mesh->splats && (part->mode != MODE_POINTS || part->count != mesh->vertex_count))
        return false;
    return range_fits(part->first, part->count, mesh->indices ? mesh->index_count : mesh->vertex_count) &&
           part->mode < MODE_COUNT && part->material < block->counts[TABLE_MATERIALS] &&
           is_name(block, part->name);
}

static bool node_is_valid(const struct block *block, uint32_t index)
{
    const struct block_node *node = &block->nodes[index];
    return (node->parent == NO_INDEX || node->parent < index) && is_name(block, node->name) &&
           range_fits(node->first_part, node->part_count, block->counts[TABLE_PARTS]) &&
           range_fits(node->first_weight, node->weight_count, block->counts[TABLE_WEIGHTS]) &&
           node->weight_count <= MAX_MORPH_TARGETS &&
           range_fits(node->first_joint, node->joint_count, block->counts[TABLE_JOINTS]) &&
           affine_is_finite(&node->transform);
}

static bool track_is_valid(const struct blob *blob, const struct block *block,
                           const struct block_track *track)
{
    if (track->node >= block->counts[TABLE_NODES] || track->path >= PATH_COUNT ||
        track->interpolation >= INTERPOLATION_COUNT || track->key_count == 0)
        return false;
    uint64_t values = (uint64_t)track->key_count * track_width(track->path, &block->nodes[track->node]);
    return blob_holds(blob, track->times, track->key_count, sizeof(float)) &&
           blob_holds(blob, track->values, track->interpolation == INTERPOLATE_CUBIC ? 3 * values : values,
                      sizeof(float));
}

static bool clip_is_valid(const struct block *block, const struct block_clip *clip)
{
    return is_name(block, clip->name) &&
           range_fits(clip->first_track, clip->track_count, block->counts[TABLE_TRACKS]) &&
           isfinite(clip->duration) && clip->duration >= 0;
}

static bool camera_is_valid(const struct block *block, const struct block_camera *camera)
{
    return is_name(block, camera->name) && camera->node < block->counts[TABLE_NODES] &&
           all_finite(&camera->fov, 4) && camera->fov >= 0 && camera->fov < 180 && camera->height >= 0 &&
           camera->fov + camera->height > 0 && camera->near >= 0 &&
           (camera->far == 0 || camera->far > camera->near);
}

static bool light_is_valid(const struct block *block, const struct block_light *row)
{
    return row->node < block->counts[TABLE_NODES] && row->light.type < LIGHT_TYPE_COUNT &&
           !row->light.shadow &&
           all_finite((const float *)&row->light, offsetof(struct light, type) / sizeof(float));
}

static bool articulation_is_valid(const struct block *block, const struct block_articulation *joint)
{
    uint32_t leader = joint->leader;
    for (int depth = 0; depth < MAX_MIMIC_DEPTH && leader < block->counts[TABLE_ARTICULATIONS]; depth++)
        leader = block->articulations[leader].leader;
    return leader == NO_INDEX && is_name(block, joint->name) && joint->type < ARTICULATION_TYPE_COUNT &&
           joint->node < block_link_count(block) && block_link_count(block) <= block->counts[TABLE_NODES] &&
           block->nodes[joint->node].parent != NO_INDEX &&
           isfinite(vec_length(joint->axis) + joint->multiplier + joint->offset);
}

static bool row_is_valid(const struct blob *blob, const struct block *block, enum block_table table,
                         uint32_t row)
{
    switch (table) {
    case TABLE_NODES:
        return node_is_valid(block, row);
    case TABLE_PARTS:
        return part_is_valid(block, &block->parts[row]);
    case TABLE_MESHES:
        return mesh_is_valid(blob, block, &block->meshes[row]);
    case TABLE_MATERIALS:
        return material_is_valid(block, &block->materials[row]);
    case TABLE_IMAGES:
        return image_is_valid(blob, &block->images[row]);
    case TABLE_JOINTS:
        return block->joints[row].node < block->counts[TABLE_NODES];
    case TABLE_TRACKS:
        return track_is_valid(blob, block, &block->tracks[row]);
    case TABLE_CLIPS:
        return clip_is_valid(block, &block->clips[row]);
    case TABLE_CAMERAS:
        return camera_is_valid(block, &block->cameras[row]);
    case TABLE_LIGHTS:
        return light_is_valid(block, &block->lights[row]);
    case TABLE_VARIANTS:
        return is_name(block, block->variants[row]);
    case TABLE_MAPPINGS:
        return block->mappings[row].material < block->counts[TABLE_MATERIALS];
    case TABLE_ARTICULATIONS:
        return articulation_is_valid(block, &block->articulations[row]);
    case TABLE_WEIGHTS: /* If bad weights break a pose, that pose is not drawn. */
    case TABLE_NAMES:
    case TABLE_COUNT:
        break;
    }
    return true;
}

bool block_validate(const struct blob *blob, struct error *err)
{
    if (!check_header(blob, err))
        return false;
    struct block block = block_open(blob->data);
    if (!names_are_valid(&block))
        return error_set(err, ERROR_BAD_FILE, "the imported model's names are not valid text");
    for (enum block_table table = 0; table < TABLE_NAMES; table++)
        for (uint32_t row = 0; row < block.counts[table]; row++)
            if (!row_is_valid(blob, &block, table, row))
                return error_set(err, ERROR_BAD_FILE, "number %u of the model's %s has a value out of range",
                                 row, TABLE_NOUNS[table]);
    return true;
}
