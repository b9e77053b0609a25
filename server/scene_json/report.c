#include "scene_json/report.h"

#include "model/articulation.h"

#define MAX_LISTED_NAMES 1000

const char *const UP_AXES[] = {"y", "z", "x", "-x", "-y", "-z", NULL};
static const char *const UP_SOURCES[] = {"format", "default", "exporter", "base", "request", NULL};

const struct field REPORT_FIELDS[] = {
    {"format", VALUE_STRING, "The model's format, as it was recognised from the content."},
    {"triangles", VALUE_INTEGER, "The number of triangles, with every instance of a mesh counted."},
    {"points", VALUE_INTEGER, "The number of points in point clouds, with every instance of a mesh counted."},
    {"splats", VALUE_INTEGER,
     "The number of Gaussian splats, with every instance counted. They are not counted in `points`."},
    {"vertices", VALUE_INTEGER, "The number of the file's vertices, with every instance of a mesh counted."},
    {"materials", VALUE_INTEGER, "The number of different materials. The default clay is not counted."},
    {"textures", VALUE_INTEGER, "The number of images that serve as textures."},
    {"plates", VALUE_INTEGER,
     "The number of build plates that a slicer project lists, or 0 for other files."},
    {"bounds", VALUE_LIST, "The bounding box as `[min, max]`, in the file's own axes and units.",
     ITEMS(.type = VALUE_VEC)},
    {"meters_per_unit", VALUE_NUMBER,
     "The length of one unit of `bounds`, in metres, or null if the file does not say."},
    {"up_axis", VALUE_CHOICE,
     "The axis that points up in the file. The model is turned upright wherever it is shown.",
     .choices = UP_AXES},
    {"up_from", VALUE_CHOICE,
     "How `up_axis` was chosen. Only a thumbnail takes it from the file's `exporter` or a flat `base`.",
     .choices = UP_SOURCES},
    {"clip_names", VALUE_LIST, "The names of the first 1000 animation clips, in order.",
     ITEMS(.type = VALUE_STRING)},
    {"variant_names", VALUE_LIST, "The names of the first 1000 material variants, in order.",
     ITEMS(.type = VALUE_STRING)},
    {"joint_names", VALUE_LIST,
     "For a robot, the names of the first 1000 joints that move and mimic no other, in the file's order.",
     ITEMS(.type = VALUE_STRING)},
    {"warnings", VALUE_LIST, "The faults in the file that did not stop it from loading.",
     ITEMS(.type = VALUE_STRING)},
    {"missing", VALUE_LIST, "The side files that the model names and that were not sent.",
     ITEMS(.type = VALUE_STRING)},
    {"main", VALUE_STRING, "For an archive, the path in it of the model that was read."},
    {"other_models", VALUE_LIST,
     "For an archive, the paths of its other models and inner archives, which `main` can choose.",
     ITEMS(.type = VALUE_STRING)},
    {"area", VALUE_NUMBER, "With `measure`, the area of all the triangles, in the units of `bounds`."},
    {"volume", VALUE_NUMBER,
     "With `measure`, the enclosed volume, in the units of `bounds`. It is null unless the model is "
     "watertight."},
    {"watertight", VALUE_BOOLEAN, "With `measure`, whether every shell is closed."},
    {"shells", VALUE_INTEGER, "With `measure`, the number of separate surfaces."},
    {0},
};

const struct field IMAGE_SIZE_FIELDS[] = {
    {"width", VALUE_INTEGER, "The width of the image, in texels."},
    {"height", VALUE_INTEGER, "The height of the image, in texels."},
    {0},
};

static cJSON *names_to_json(const struct block *block, enum block_table table)
{
    cJSON *list = cJSON_CreateArray();
    for (uint32_t i = 0; i < MIN(block->counts[table], MAX_LISTED_NAMES); i++)
        json_append(list, cJSON_CreateString(block_name(block, table, i)));
    return list;
}

static cJSON *joint_names_to_json(const struct block *block)
{
    cJSON *list = cJSON_CreateArray();
    for (uint32_t i = 0, listed = 0; i < block->counts[TABLE_ARTICULATIONS] && listed < MAX_LISTED_NAMES;
         i++) {
        const struct block_articulation *joint = &block->articulations[i];
        if (articulation_takes_value(joint) && joint->leader == NO_INDEX) {
            json_append(list, cJSON_CreateString(block_name(block, TABLE_ARTICULATIONS, i)));
            listed++;
        }
    }
    return list;
}

static void write_catalogue_facts(cJSON *object, const struct resource *resource)
{
    const struct model *model = resource->model;
    double unit = model->block.facts.meters_per_unit;
    cJSON_AddStringToObject(object, "up_from", UP_SOURCES[resource->adjustment.up.source]);
    json_add(object, "meters_per_unit", unit > 0 ? json_number(unit) : cJSON_CreateNull());
    json_add(object, "vertices", json_number((double)model->vertices));
    json_add(object, "materials", json_number(model->material_count));
    json_add(object, "textures", json_number(model->texture_count));
    json_add(object, "plates", json_number(model->block.facts.plate_count));
    json_add(object, "clip_names", names_to_json(&model->block, TABLE_CLIPS));
    json_add(object, "variant_names", names_to_json(&model->block, TABLE_VARIANTS));
    if (model->joints)
        json_add(object, "joint_names", joint_names_to_json(&model->block));
}

static void write_archive_models(cJSON *object, const GPtrArray *paths)
{
    if (paths->len == 0)
        return;
    cJSON *others = texts_to_json(paths);
    json_add(object, "main", cJSON_DetachItemFromArray(others, 0));
    json_add(object, "other_models", others);
}

/* New members go last, since scripts read the lines of `diorama inspect` in this order. */
void write_report(cJSON *object, const struct resource *resource)
{
    const struct model *model = resource->model;
    cJSON_AddStringToObject(object, "format", model->format);
    json_add(object, "triangles", json_number((double)model->triangles));
    json_add(object, "points", json_number((double)model->points));
    json_add(object, "bounds", box_to_json(&model->bounds));
    cJSON_AddStringToObject(object, "up_axis", UP_AXES[resource->adjustment.up.axis]);
    json_add(object, "warnings", texts_to_json(model->warnings));
    json_add(object, "missing", texts_to_json(model->missing));
    write_catalogue_facts(object, resource);
    write_archive_models(object, model->archive_models);
    json_add(object, "splats", json_number((double)model->splats));
}

void write_measures(cJSON *report, const struct measures *measures)
{
    bool is_watertight = measures_are_watertight(measures);
    json_add(report, "area", json_number(measures->area));
    json_add(report, "volume", is_watertight ? json_number(measures->volume) : cJSON_CreateNull());
    cJSON_AddBoolToObject(report, "watertight", is_watertight);
    json_add(report, "shells", json_number((double)(measures->closed_shells + measures->open_shells)));
}

void write_image_size(cJSON *object, const struct resource *resource)
{
    json_add(object, "width", json_number(resource->model->block.images->width));
    json_add(object, "height", json_number(resource->model->block.images->height));
}

cJSON *texts_to_json(const GPtrArray *texts)
{
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < texts->len; i++)
        json_append(list, cJSON_CreateString(texts->pdata[i]));
    return list;
}

cJSON *box_to_json(const struct box *box)
{
    if (box_is_empty(box))
        return cJSON_CreateNull();
    cJSON *corners = cJSON_CreateArray();
    json_append(corners, json_numbers(box->min.at, 3));
    json_append(corners, json_numbers(box->max.at, 3));
    return corners;
}

cJSON *text_or_null(const char *text)
{
    return text ? cJSON_CreateString(text) : cJSON_CreateNull();
}

cJSON *index_or_null(uint32_t index)
{
    return index == NO_INDEX ? cJSON_CreateNull() : json_number(index);
}
