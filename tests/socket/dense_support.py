"""Writes dense meshes in the formats that a thumbnail simplifies as it reads them."""

import io
import json
import struct

import numpy as np

from gltf_support import Gltf

SIZE = {"width": 96, "height": 96, "style": "plain", "binary": True}


def directions(points):
    return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype("<f4")


def stl(points, faces, words=0):
    facets = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("word", "<u2")])
    facets["corners"], facets["word"] = points[faces], words
    return {"a.stl": bytes(80) + struct.pack("<I", len(faces)) + facets.tobytes()}


def ply(points, faces, order="<", **more):
    """`more` has further columns of the vertices, whose names are joined by underscores."""
    columns = [(name, column) for names, array in {"x_y_z": points, **more}.items()
               for name, column in zip(names.split("_"), array.T)]
    vertices = np.rec.fromarrays([column for _, column in columns],
                                 [(name, column.dtype.newbyteorder(order)) for name, column in columns])
    rows = np.zeros(len(faces), [("flags", "u1"), ("count", "u1"), ("corners", order + "i4", 3)])
    rows["count"], rows["corners"] = 3, faces
    header = ["ply", f"format binary_{'little' if order == '<' else 'big'}_endian 1.0",
              f"element vertex {len(points)}", *(f"property {column.dtype.name} {name}" for name, column in columns),
              f"element face {len(faces)}", "property uchar flags", "property list uchar int vertex_indices",
              "end_header\n"]
    return {"a.ply": "\n".join(header).encode() + vertices.tobytes() + rows.tobytes()}


def obj(points, faces):
    """It has two groups and a line."""
    text = io.StringIO()
    np.savetxt(text, points, "v %.7f %.7f %.7f")
    for name, group in zip("ab", np.array_split(faces + 1, 2)):
        np.savetxt(text, group, "f %d %d %d", header=f"g {name}", comments="")
    return {"a.obj": text.getvalue().encode() + b"l 1 30000\n"}


def document(points, faces, nodes, index_type="uint32"):
    gltf = Gltf()
    attributes = {"POSITION": gltf.accessor(points, 3), "NORMAL": gltf.accessor(directions(points), 3)}
    material = gltf.add("materials", pbrMetallicRoughness={"metallicFactor": 0})
    gltf.add("meshes", primitives=[
        {"attributes": attributes, "indices": gltf.accessor(faces, 1, index_type), "material": material}])
    gltf["nodes"] = [{"mesh": 0, **node} for node in nodes]
    return gltf


def gltf_with_buffers(points, faces, nodes=({},)):
    gltf, arrays = document(points, faces, nodes), (points, directions(points), faces)
    for number, buffer in enumerate(gltf["buffers"]):
        buffer["uri"] = f"{number}.bin"
    return {"a.gltf": json.dumps(gltf).encode(), **{f"{i}.bin": array.tobytes() for i, array in enumerate(arrays)}}


def tints(points):
    return (160 + 80 * np.sin(3 * points)).astype("u1")


def thumbnail(client, files, **params):
    return client.call("thumbnail", files=files, main=next(iter(files)), **{**SIZE, **params})
