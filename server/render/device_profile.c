#include "render/device_profile.h"

#include <glib.h>

#include "protocol/cores.h"

static const struct device_profile LLVMPIPE = {
    /* When it multisamples, llvmpipe shades a whole block of 16 pixels for each triangle that touches the
     * block, hidden or not. Small triangles therefore cost less at twice the size. */
    .supersample_below_pixels = 20,
    .partial_clears = true,
    .has_exact_fragment_depth = true,
    /* One thread transforms vertices, and the others fill pixels only after a flush. Early flushes let both
     * work at once. */
    .first_flush_triangles = 2048,
    .slice_triangles = 8192,
    .culls_triangles = true,
    .pins_blocks = true,
    /* It has up to 64 command buffers. Each holds its commands and textures until it is used again, and the
     * later ones are used only while the earlier ones are busy. */
    .keeps_deleted_objects = true,
    .frees_fences_early = true,
    /* Anisotropic filtering costs six times as much as trilinear, so a bias sharpens slanted surfaces. */
    .anisotropy = 1,
    .lod_bias = -0.5f,
};

/* A GPU clears a whole target almost for free. Any driver but llvmpipe gets this profile, and that includes
 * zink, whose scissored clears leave old pixels behind in Mesa 22.3. */
static const struct device_profile GPU = {.drives_gpu = true, .anisotropy = 16};

/* The key of llvmpipe's disk cache has the processor's features, but not a vector width that overrides them.
 * A cached vertex shader for eight lanes would overrun a buffer made for four, so a width that is set gets a
 * cache of its own. */
static void separate_shader_cache(void)
{
    const char *width = g_getenv("LP_NATIVE_VECTOR_WIDTH"), *chosen = g_getenv("MESA_SHADER_CACHE_DIR");
    if (!width)
        return;
    g_autofree char *folder =
        g_strdup_printf("%s/mesa_vector_width_%" G_GINT64_FORMAT, chosen ? chosen : g_get_user_cache_dir(),
                        g_ascii_strtoll(width, NULL, 0));
    g_mkdir_with_parents(folder, 0700); /* If this fails, Mesa says so and does without a cache. */
    g_setenv("MESA_SHADER_CACHE_DIR", folder, true);
}

void device_profile_set_environment(void)
{
    separate_shader_cache();
    /* llvmpipe would count the machine's cores, even in a container that may use only a few of them.
     * Its threads are woken while the main one still runs, and may then all queue on the other cores. Two
     * more threads make it less likely that the main one's core is left idle. */
    int cores = usable_cores();
    g_autofree char *threads = g_strdup_printf("%d", cores > 1 ? cores + 2 : 1);
    g_setenv("LP_NUM_THREADS", threads, false);
}

struct device_profile device_profile_for(const char *renderer_name)
{
    struct device_profile profile = g_str_has_prefix(renderer_name, "llvmpipe") ? LLVMPIPE : GPU;
    profile.culls_triangles &= !g_getenv("DIORAMA_NO_CULLING"); /* Tests compare pictures with and without. */
    return profile;
}
