"""Builds small glTF documents."""

import base64
import io
import json

import numpy as np
from PIL import Image

from support import SQUARE

COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def encode_image(rows, format="PNG", **options):
    data = io.BytesIO()
    Image.fromarray(np.array(rows, "uint8")).save(data, format, **options)
    return data.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Gltf(dict):
    def __init__(self):
        super().__init__(asset={"version": "2.0"})

    def add(self, array, **item):
        self.setdefault(array, []).append(item)
        return len(self[array]) - 1

    def view(self, data, **more):
        buffer = self.add("buffers", uri=data_uri(data), byteLength=len(data))
        return self.add("bufferViews", buffer=buffer, byteLength=len(data), **more)

    def accessor(self, values, width, dtype="float32", **more):
        array = np.array(values, dtype).reshape(-1, width)
        return self.add("accessors", bufferView=self.view(array.tobytes()), count=len(array), type=TYPES[width],
                        componentType=COMPONENT_TYPES[dtype], **more)

    def texture(self, rows, **sampler):
        image = self.add("images", uri=data_uri(rows if isinstance(rows, bytes) else encode_image(rows)))
        return {"index": self.add("textures", source=image, sampler=self.add("samplers", **sampler))}

    def square(self, material=None, attributes=(), **primitive):
        """A mesh two units across that faces +Z, with the whole texture upright on it."""
        own = {"POSITION": self.accessor(SQUARE, 3), "NORMAL": self.accessor([0, 0, 1] * 4, 3),
               "TEXCOORD_0": self.accessor([0, 1, 1, 1, 1, 0, 0, 0], 2), **dict(attributes)}
        if material is not None:
            primitive["material"] = self.add("materials", **material)
        return self.add("meshes", primitives=[{"attributes": own, "mode": 6, **primitive}])

    def clip(self, name, node, path, values, width=3, times=(0, 2), interpolation="LINEAR"):
        """It has one track."""
        sampler = {"input": self.accessor(times, 1), "output": self.accessor(values, width),
                   "interpolation": interpolation}
        self.add("animations", name=name, samplers=[sampler],
                 channels=[{"sampler": 0, "target": {"node": node, "path": path}}])

    def files(self):
        return {"model.gltf": json.dumps(self).encode()}

    def show(self, client, **node):
        report = client.call("model.load", name="model", files=self.files())
        client.call("node.add", name="model", model="model", **node)
        return report


def flat(**pbr):
    return {"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_unlit": {}}}
