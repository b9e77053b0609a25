/* The choices that depend on what kind of device draws. No other file asks which device that is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct device_profile {
    /* An antialiased frame with fewer covered pixels than this for each triangle is drawn at twice the size,
     * instead of being multisampled. Zero means never. */
    uint32_t supersample_below_pixels;
    /* Whether a clear may be limited to the pixels that will be drawn, where that is cheaper. */
    bool partial_clears;
    /* A pass flushes after this many triangles, and then waits twice as long for each further flush.
     * Zero means that nothing is flushed early. */
    uint32_t first_flush_triangles;
    /* A part of more than twice this many triangles is flushed in slices of at least this many. Zero means
     * that no part is. */
    uint32_t slice_triangles;
    /* Whether the triangles that cannot be seen are found before the driver draws. See culling/. */
    bool culls_triangles;
    /* Whether the driver reads vertices from our memory as fast as from its own, so that they need no copy.
     */
    bool pins_blocks;
    /* Whether the driver may keep deleted objects, and its own buffers, for as long as the context lives. */
    bool keeps_deleted_objects;
    bool
        frees_fences_early; /* See gl/fences.h. Such a driver flushes at each change of framebuffer anyway. */
    /* Whether gl_FragCoord.z is exactly the depth that is stored, for each sample too. GL does not promise
     * it. */
    bool has_exact_fragment_depth;
    bool drives_gpu;  /* It may use a device and start threads while it draws, which a sandbox must allow. */
    float anisotropy; /* the most samples for one texture lookup; 1 turns anisotropic filtering off */
    float lod_bias;
};

/* Sets the variables that drivers read as they start, so this comes before the context is opened. */
void device_profile_set_environment(void);

/* `renderer_name` is GL_RENDERER. */
struct device_profile device_profile_for(const char *renderer_name);
