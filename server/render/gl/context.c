#include "render/gl/context.h"

#include <epoxy/egl.h>
#include <stdlib.h>

#define MAX_DEVICES 64

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* GCC 12's leak check crashes if the thread-local storage of a driver happens to lie 16 bytes into a page,
 * since it takes the words before that for a header of glibc 2.19. This is not in ASAN_OPTIONS because tests
 * clear that. */
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
#endif

static EGLContext create_context(EGLDisplay display)
{
    /* A driver that cannot report resets refuses to be asked for that. */
    bool reports = epoxy_has_egl_extension(display, "EGL_EXT_create_context_robustness");
    const EGLint attributes[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, 4},
        {EGL_CONTEXT_MINOR_VERSION, 5},
        {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
        {reports ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE, EGL_LOSE_CONTEXT_ON_RESET},
        {EGL_NONE},
    };
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, (const EGLint *)attributes);
}

static bool make_current(EGLDisplay display)
{
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return false;
    EGLContext context = create_context(display);
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

/* Opens a software device or a GPU: the one with that number among its kind, or the first that works if the
 * number is negative. The device is always named, since EGL's default display may be either kind. */
static bool open_device(bool software, long wanted)
{
    /* Epoxy aborts on a function that no display has announced, and there is no display yet. */
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count;
    if (!list || !describe || !list(MAX_DEVICES, devices, &count))
        return false;
    for (long i = 0, number = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        if (!extensions || software != (strstr(extensions, "EGL_MESA_device_software") != NULL))
            continue;
        if ((wanted < 0 || wanted == number++) &&
            make_current(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)))
            return true;
    }
    return false;
}

static bool open_software(void)
{
    /* Without this, Mesa's software device may pass the work on to a GPU through zink. */
    g_setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    return open_device(true, -1);
}

const char *context_open(const char *device, struct error *err)
{
    bool cpu = g_str_equal(device, "cpu"), any = g_str_equal(device, "auto");
    if ((!cpu && open_device(false, g_ascii_isdigit(*device) ? strtol(device, NULL, 10) : -1)) ||
        ((cpu || any) && open_software()))
        return (const char *)glGetString(GL_RENDERER);
    error_format(err, ERROR_SYSTEM, "no OpenGL 4.5 context for --device %s: %s", device,
                 cpu || any ? "are libegl-mesa0 and libgl1-mesa-dri installed?" : "no such GPU was found");
    return NULL;
}

bool context_is_lost(void)
{
    return glGetGraphicsResetStatus() != GL_NO_ERROR;
}

bool context_replace(void)
{
    EGLDisplay display = eglGetCurrentDisplay();
    eglDestroyContext(display, eglGetCurrentContext()); /* It lasts until another is made current. */
    return make_current(display);
}

bool context_check(struct error *err)
{
    GLenum failure = glGetError();
    if (failure == GL_OUT_OF_MEMORY)
        return error_set(err, ERROR_LIMIT, "the scene needs more than the renderer's memory limit");
    return failure == GL_NO_ERROR || error_set(err, ERROR_INTERNAL, "OpenGL reports error %#x", failure);
}
