"""Dense meshes, each with something that simplifying it must not lose. They lie within -1 to 1 and face +Z.

Each function takes the number of vertices along a side, and gives about twice its square in triangles.
"""

import numpy as np

from gltf_support import Gltf
from support import pixels

WIRES = 9
HOLES = [(x, y) for x in (-0.6, -0.2, 0.2, 0.6) for y in (-0.5, 0, 0.5)]


def grid(rows, columns):
    """Two coordinates from -1 to 1 for each vertex, and the triangles."""
    x, y = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    faces = corner[:, None] + [0, 1, columns + 1, 0, columns + 1, columns]
    return x.ravel(), y.ravel(), faces.reshape(-1, 3)


def dome(x, y):
    return np.stack([x, y, -0.2 * (x * x + y * y)], axis=1)


def joined(*meshes):
    starts = np.cumsum([0] + [len(mesh["positions"]) for mesh in meshes])
    whole = {key: np.concatenate([mesh[key] for mesh in meshes]) for key in meshes[0]}
    return {**whole, "indices": np.concatenate([mesh["indices"] + start for mesh, start in zip(meshes, starts)])}


def hills(side):
    x, y, faces = grid(side, side)
    return {"positions": dome(x, y) + np.outer(np.sin(7 * x) * np.sin(6 * y), [0, 0, 0.08]), "indices": faces}


def wires(side):
    """Wavy tubes with twelve sides, from a third of a pixel to two pixels thick in a picture of 128."""
    length = side * side // (12 * WIRES)
    around, along, faces = grid(length, 13)
    faces -= 12 * (faces % 13 == 12)
    return joined(*({"positions": np.stack([x + 0.03 * np.sin(5 * along) + radius * np.sin(np.pi * around), along,
                                            radius * np.cos(np.pi * around)], axis=1), "indices": faces}
                    for x, radius in zip(np.linspace(-0.9, 0.9, WIRES), np.geomspace(0.003, 0.018, WIRES))))


def creases(side):
    """A roof with sharp ridges, and across it a groove that is two pixels wide. Its vertices are shared."""
    x, y, faces = grid(side, side)
    z = 0.8 * np.abs((x + 1) % 0.5 - 0.25) - np.maximum(0.02 - np.abs(y - 0.3 * x), 0)
    return {"positions": np.stack([x, y, z], axis=1), "indices": faces}


def holes(side):
    """A sheet with holes that are from one to four pixels wide."""
    x, y, faces = grid(side, side)
    for (at_x, at_y), radius in zip(HOLES, np.linspace(0.009, 0.035, len(HOLES))):
        faces = faces[np.hypot(x[faces].mean(axis=1) - at_x, y[faces].mean(axis=1) - at_y) > radius]
    return {"positions": dome(x, y), "indices": faces}


def seams(side):
    """Two halves that meet at x = 0, with unrelated and warped places in the texture."""
    u, y, faces = grid(side, side // 2)
    left = {"positions": dome((u - 1) / 2, y), "indices": faces,
            "uvs": np.stack([0.25 + 0.2 * u + 0.02 * np.sin(6 * y), 0.5 - 0.45 * y], axis=1)}
    right = {"positions": dome((u + 1) / 2, y), "indices": faces,
             "uvs": np.stack([0.75 + 0.2 * y, 0.5 + 0.4 * u * np.abs(u) ** 0.3], axis=1)}
    return joined(left, right)


def colors(side):
    """A gradient, with a disc that has a hard edge, a line that is one pixel wide, and dots of two."""
    x, y, faces = grid(side, side)
    paint = np.stack([0.5 + 0.4 * x, 0.5 + 0.4 * y, np.full_like(x, 0.5)], axis=1)
    paint[np.hypot(x, y) < 0.4] = (1, 1, 0)
    paint[np.abs(y + 0.7 + 0.1 * x) < 0.009] = 0
    paint[np.hypot((x + 1) % 0.4 - 0.2, y - 0.7) < 0.018] = (0, 0, 1)
    return {"positions": dome(x, y), "indices": faces, "colors": paint}


FEATURES = [hills, wires, creases, holes, seams, colors]


def sheet(place, side=255):
    """Triangles over a square, whose points `place` moves."""
    u, v = (each.ravel() for each in np.meshgrid(*[np.linspace(0, 1, side + 1)] * 2))
    corner = (np.arange(side)[:, None] * (side + 1) + np.arange(side)).ravel()
    faces = np.stack([corner, corner + side + 1, corner + 1, corner + 1, corner + side + 1, corner + side + 2], axis=-1)
    return np.stack(place(u, v), axis=-1).astype("<f4"), faces.reshape(-1, 3).astype("<u4")


def pebble(side=255):
    def place(u, v):
        polar, turn = 0.05 + 3.04 * u, 2 * np.pi * (v % 1)
        radius = 1 + 0.04 * np.sin(5 * polar) * np.sin(3 * turn)
        return radius * np.sin(polar) * np.cos(turn), radius * np.cos(polar), radius * np.sin(polar) * np.sin(turn)
    return sheet(place, side)


def checkers():
    rows, columns = np.indices((64, 64))
    return np.stack([255 * ((rows // 4 + columns // 4) % 2), 4 * rows, 4 * columns], axis=2)


def smooth_normals(positions, faces):
    corners, normals = positions[faces], np.full(positions.shape, 1e-30)
    np.add.at(normals, faces, np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def as_gltf(mesh, normals=True):
    gltf, surface = Gltf(), {"metallicFactor": 0, "roughnessFactor": 0.6, "baseColorFactor": [0.8, 0.8, 0.8, 1]}
    attributes = {"POSITION": gltf.accessor(mesh["positions"], 3)}
    if normals:
        attributes["NORMAL"] = gltf.accessor(smooth_normals(mesh["positions"], mesh["indices"]), 3)
    if "colors" in mesh:
        attributes["COLOR_0"] = gltf.accessor(mesh["colors"], 3)
    if "uvs" in mesh:
        attributes["TEXCOORD_0"] = gltf.accessor(mesh["uvs"], 2)
        surface["baseColorTexture"] = gltf.texture(checkers())
    primitive = {"attributes": attributes, "indices": gltf.accessor(mesh["indices"], 1, "uint32"),
                 "material": gltf.add("materials", pbrMetallicRoughness=surface)}
    gltf.add("scenes", nodes=[gltf.add("nodes", mesh=gltf.add("meshes", primitives=[primitive]))])
    return gltf


def differences(first, second):
    """Between two frames, with their colours premultiplied."""
    ours, theirs = (picture * np.dstack([picture[..., 3:] / 255] * 3 + [np.ones(picture.shape[:2])])
                    for picture in (pixels(first["png"]), pixels(second["png"])))
    return ours - theirs


def decibels(first, second):
    return 10 * np.log10(255 ** 2 / max((differences(first, second) ** 2).mean(), 1e-9))


def worst_spot(first, second):
    """The largest mean difference over two by two pixels. A mean over the picture would miss a lost dot."""
    errors = differences(first, second)
    return np.abs(errors[1:, 1:] + errors[1:, :-1] + errors[:-1, 1:] + errors[:-1, :-1]).max() / 4
