# Written by `make docs` from the method descriptions in server/methods/. Edit those.
"""Where each method takes files, numbers in bulk and matrices. "[]" and "*" are any item or key."""

from __future__ import annotations

from typing import Any

FORMS: dict[str, dict[str, Any]] = {
    "server.info": {},
    "rpc.discover": {},
    "auth": {},
    "asset.put": {
        "data": "blob"
    },
    "asset.connect": {},
    "asset.lend": {},
    "asset.list": {},
    "asset.remove": {},
    "batch": {
        "commands": "commands"
    },
    "scene.open": {},
    "scene.list": {},
    "scene.remove": {},
    "scene.set": {},
    "scene.get": {},
    "scene.clear": {},
    "scene.export": {},
    "scene.import": {
        "document": "blob"
    },
    "model.load": {
        "files": {
            "*": "blob"
        }
    },
    "model.list": {},
    "model.remove": {},
    "model.create": {
        "font": "blob",
        "positions": "numbers",
        "indices": "numbers",
        "colors": "colors",
        "normals": "numbers",
        "uvs": "numbers",
        "attributes": {
            "*": "numbers"
        },
        "nodes": {
            "[]": {
                "matrix": "matrix"
            }
        }
    },
    "model.update": {
        "positions": "numbers",
        "indices": "numbers",
        "colors": "colors",
        "normals": "numbers",
        "uvs": "numbers",
        "attributes": {
            "*": "numbers"
        }
    },
    "model.get": {},
    "texture.load": {
        "file": "image"
    },
    "texture.list": {},
    "texture.remove": {},
    "environment.load": {
        "file": "blob"
    },
    "environment.list": {},
    "environment.remove": {},
    "shader.create": {
        "vertex": "blob",
        "fragment": "blob"
    },
    "shader.list": {},
    "shader.remove": {},
    "node.add": {
        "matrix": "matrix",
        "nodes": {
            "*": {
                "matrix": "matrix"
            }
        },
        "instances": {
            "matrices": "matrices",
            "translations": "numbers",
            "rotations": "numbers",
            "scales": "numbers",
            "colors": "colors",
            "labels": "numbers"
        }
    },
    "node.set": {
        "matrix": "matrix",
        "nodes": {
            "*": {
                "matrix": "matrix"
            }
        },
        "instances": {
            "matrices": "matrices",
            "translations": "numbers",
            "rotations": "numbers",
            "scales": "numbers",
            "colors": "colors",
            "labels": "numbers"
        }
    },
    "node.move": {},
    "node.look_at": {},
    "node.place": {},
    "node.get": {},
    "node.remove": {},
    "animation.play": {},
    "animation.seek": {},
    "animation.stop": {},
    "camera.set": {
        "matrix": "matrix",
        "intrinsics": "intrinsics"
    },
    "camera.get": {},
    "camera.fit": {},
    "camera.orbit": {},
    "camera.pan": {},
    "camera.dolly": {},
    "camera.move": {},
    "frame.render": {
        "camera": {
            "matrix": "matrix",
            "intrinsics": "intrinsics"
        },
        "views": {
            "[]": {
                "camera": {
                    "matrix": "matrix",
                    "intrinsics": "intrinsics"
                }
            }
        }
    },
    "frame.pick": {
        "camera": {
            "matrix": "matrix",
            "intrinsics": "intrinsics"
        }
    },
    "stream.start": {
        "camera": {
            "matrix": "matrix",
            "intrinsics": "intrinsics"
        }
    },
    "stream.set": {
        "camera": {
            "matrix": "matrix",
            "intrinsics": "intrinsics"
        }
    },
    "stream.list": {},
    "stream.stop": {},
    "thumbnail": {
        "files": {
            "*": "blob"
        },
        "style": {
            "files": {
                "*": "blob"
            },
            "background": {
                "image": "blob"
            },
            "environment": "blob"
        },
        "background": {
            "image": "blob"
        },
        "environment": "blob"
    },
    "style.resolve": {
        "style": {
            "files": {
                "*": "blob"
            },
            "background": {
                "image": "blob"
            },
            "environment": "blob"
        }
    },
    "drake.render": {
        "scene": "blob"
    }
}
