"""Each target, and the harness that runs it."""

from pathlib import Path

FINDINGS = Path(__file__).parent / "findings"

HARNESSES = {
    "stl": "model",
    "ply": "model",
    "obj": "model",
    "off": "model",
    "plg": "model",
    "cob-fbx": "model",
    "gltf": "model",
    "3mf": "package",
    "image": "image",
    "block": "block",
    "wire": "wire",
    "commands": "commands",
}
