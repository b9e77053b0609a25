#include "net/admission.h"

#define MAX_STRANGER_REQUESTS 8

/* If it cannot be opened, the client's edits must not go to a private scene instead. */
static void open_first_scene(struct admission *admission, struct intake *intake)
{
    if (admission->has_asked_for_scene) {
        intake->state = intake->session->room->name ? AT_LINE : FINISHED;
        g_clear_pointer(&admission->first_scene, g_free);
        return;
    }
    g_autoptr(cJSON) params = cJSON_CreateObject();
    struct envelope envelope = {0};
    cJSON_AddStringToObject(params, "name", admission->first_scene);
    envelope_compose(&envelope, "scene.open", params, true);
    admission->has_asked_for_scene = true;
    session_submit(intake->session, &envelope, NULL);
}

bool admission_step(struct admission *admission, struct intake *intake)
{
    const struct session *session = intake->session;
    struct error err;
    if (!session->admitted && session->answered >= MAX_STRANGER_REQUESTS)
        intake->state = FINISHED;
    else if (session->admitted && !door_admit(&admission->guest, &err))
        intake_give_up(intake, &err);
    else if (session->admitted && admission->first_scene)
        open_first_scene(admission, intake);
    else
        return false;
    return true;
}
