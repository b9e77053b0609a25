"""Each target, and the harness that runs it."""

from pathlib import Path

FINDINGS = Path(__file__).parent / "findings"

# GLib's own allocator would hide leaks.
ENVIRONMENT = {"G_SLICE": "always-malloc", "G_DEBUG": "fatal-criticals", "UBSAN_OPTIONS": "print_stacktrace=1",
               "ASAN_OPTIONS": "quarantine_size_mb=16:allocator_release_to_os_interval_ms=-1"}

# The target that a model file seeds.
BY_EXTENSION = {**dict.fromkeys([".wrl", ".x3d", ".x3dv", ".amf"], "vrml-amf"),
                ".stl": "stl", ".ply": "ply", ".obj": "obj", ".off": "off", ".plg": "plg", ".plx": "plg",
                ".cob": "cob-fbx", ".fbx": "cob-fbx", ".gltf": "gltf", ".glb": "gltf", ".dae": "dae",
                ".step": "cad", ".stp": "cad", ".igs": "cad",
                ".splat": "splats", ".spz": "splats", ".urdf": "urdf"}

HARNESSES = {
    **dict.fromkeys(BY_EXTENSION.values(), "model"),
    "3mf": "package",
    "archive": "archive",
    "image": "image",
    "font": "font",
    "block": "block",
    "wire": "wire",
    "http": "http",
    "commands": "commands",
    "recipe": "recipe",
}
