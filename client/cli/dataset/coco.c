#include "coco.h"

#include "folder.h"
#include "json_writer.h"
#include "things.h"

/* pycocotools needs `info` to load a detector's results. It has no date, so that the bytes repeat. */
#define HEAD "{\"info\": {\"description\": \"Drawn by Diorama\"}, \"licenses\": []}"

struct coco {
    const struct dataset *dataset;
    struct json_writer writer;
    GPtrArray *subjects; /* those that were drawn */
    GTree *categories;   /* from each name to its id */
    guint64 annotations;
};

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return strcmp(a, b);
}

static void collect(struct coco *coco)
{
    const struct dataset *dataset = coco->dataset;
    for (unsigned i = 0; i < dataset->batch.plan->len; i++) {
        const struct planned_file *subject = dataset_subject(dataset, i);
        if (subject->error || folder_has_failure(dataset, subject->output))
            continue;
        g_ptr_array_add(coco->subjects, subject->output);
        char *category = dataset->is_scene ? NULL : model_category(&dataset->recipe, subject);
        if (category)
            g_tree_insert(coco->categories, category, NULL);
    }
    g_autoptr(GList) things = dataset->is_scene ? g_hash_table_get_values(dataset->scene.things) : NULL;
    for (const GList *each = things; each; each = each->next)
        g_tree_insert(coco->categories, g_strdup(((const struct thing *)each->data)->category), NULL);
}

static void write_categories(struct coco *coco)
{
    json_writer_begin_list(&coco->writer, "categories");
    unsigned id = 1;
    for (GTreeNode *node = g_tree_node_first(coco->categories); node; node = g_tree_node_next(node), id++) {
        const char *name = g_tree_node_key(node);
        cJSON *category = cJSON_CreateObject();
        cJSON_AddNumberToObject(category, "id", id);
        cJSON_AddStringToObject(category, "name", name);
        cJSON_AddStringToObject(category, "supercategory", name);
        json_writer_add(&coco->writer, category);
        g_tree_insert(coco->categories, g_strdup(name), GUINT_TO_POINTER(id));
    }
    json_writer_end_list(&coco->writer);
}

struct frame_place {
    const char *subject;
    unsigned index, image_id;
};

typedef bool frame_writer(struct coco *coco, struct frame_place frame, GError **error);

static bool write_image(struct coco *coco, struct frame_place frame, G_GNUC_UNUSED GError **error)
{
    static const char *const KEYS[] = {[FILE_COLOR] = "file_name", "depth_file_name", "label_file_name"};
    cJSON *image = cJSON_CreateObject();
    cJSON_AddNumberToObject(image, "id", frame.image_id);
    for (enum frame_file file = FILE_COLOR; file <= FILE_LABEL; file++) {
        g_autofree char *name = folder_frame_name(coco->dataset, frame.subject, frame.index, file);
        cJSON_AddStringToObject(image, KEYS[file], name);
    }
    cJSON_AddNumberToObject(image, "width", coco->dataset->recipe.width);
    cJSON_AddNumberToObject(image, "height", coco->dataset->recipe.height);
    json_writer_add(&coco->writer, image);
    return true;
}

static cJSON *describe_annotation(struct coco *coco, unsigned image_id, const cJSON *object)
{
    const struct recipe *recipe = &coco->dataset->recipe;
    const char *category = json_get_string(object, "category");
    cJSON *annotation = cJSON_CreateObject();
    cJSON_AddNumberToObject(annotation, "id", (double)++coco->annotations);
    cJSON_AddNumberToObject(annotation, "image_id", image_id);
    cJSON_AddNumberToObject(annotation, "category_id",
                            GPOINTER_TO_UINT(g_tree_lookup(coco->categories, category ? category : "")));
    json_add(annotation, "bbox", cJSON_Duplicate(json_get(object, "box"), true));
    cJSON_AddNumberToObject(annotation, "area", number_in(object, "pixels"));
    cJSON_AddNumberToObject(annotation, "iscrowd", 0);
    copy_member(annotation, object, "label");
    copy_member(annotation, object, "name");
    copy_member(annotation, object, "hidden");
    cJSON *segmentation = cJSON_AddObjectToObject(annotation, "segmentation");
    json_add(segmentation, "size", json_numbers((double[]){recipe->height, recipe->width}, 2));
    json_add(segmentation, "counts", cJSON_Duplicate(json_get(object, "mask"), true));
    return annotation;
}

static bool write_annotations(struct coco *coco, struct frame_place frame, GError **error)
{
    g_autoptr(cJSON) record = folder_read_record(coco->dataset, frame.subject, frame.index, error);
    const cJSON *objects = json_get(record, "objects"), *object;
    cJSON_ArrayForEach(object, objects)
        json_writer_add(&coco->writer, describe_annotation(coco, frame.image_id, object));
    return record;
}

static bool write_list(struct coco *coco, const char *key, frame_writer *write, GError **error)
{
    json_writer_begin_list(&coco->writer, key);
    unsigned image_id = 1;
    for (unsigned i = 0; i < coco->subjects->len; i++) {
        for (unsigned index = 0; index < coco->dataset->recipe.count; index++) {
            if (!write(coco, (struct frame_place){coco->subjects->pdata[i], index, image_id++}, error))
                return false;
        }
    }
    json_writer_end_list(&coco->writer);
    return true;
}

bool coco_write(const struct dataset *dataset, const char *path, GError **error)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_autoptr(GTree) categories = g_tree_new_full(compare_names, NULL, g_free, NULL);
    g_autoptr(cJSON) head = cJSON_Parse(HEAD);
    struct coco coco = {dataset, .subjects = subjects, .categories = categories};
    if (!json_writer_open(&coco.writer, path, head, error))
        return false;
    collect(&coco);
    write_categories(&coco);
    bool is_whole = write_list(&coco, "images", write_image, error) &&
                    write_list(&coco, "annotations", write_annotations, error);
    return json_writer_close(&coco.writer, is_whole, error);
}
