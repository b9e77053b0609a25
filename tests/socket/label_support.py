"""What the tests of labels and of objects share."""

import numpy as np

from gltf_support import Gltf
from splat_file_support import Splat, ply

LAYOUTS = {"depth": ("<f4", ()), "normal": ("<f4", (3,)), "id": ("<u4", ()), "label": ("<u2", ()),
           "position": ("<f4", (3,))}


def arrays(client, *passes, width=100, height=100, **options):
    """A raw frame whose data passes are arrays."""
    frame = client.call("frame.render", width=width, height=height, format="raw", binary=True, passes=passes, **options)
    for name in set(passes) & set(LAYOUTS):
        dtype, channels = LAYOUTS[name]
        frame[name] = np.frombuffer(frame[name], dtype).reshape(height, width, *channels)
    return frame


def labels(client, **options):
    return arrays(client, "label", **options)["label"]


def show_arm(client, **node):
    """Four squares in a row. "hand" is beneath "elbow", which has no mesh, and "finger" is beneath "hand"."""
    gltf = Gltf()
    gltf.add("nodes", name="base", mesh=gltf.square(), translation=[-3, 0, 0], children=[1, 4])
    gltf.add("nodes", name="elbow", children=[2])
    gltf.add("nodes", name="hand", mesh=gltf.square(), translation=[2, 0, 0], children=[3])
    gltf.add("nodes", name="finger", mesh=gltf.square(), translation=[2, 0, 0])
    gltf.add("nodes", name="tail", mesh=gltf.square(), translation=[6, 0, 0])
    for mesh, name in zip(gltf["meshes"], ("plate", "palm", "nail", "fur")):
        mesh["name"] = name
    gltf.show(client, **node)


def add_disc_of_splats(client, name, **node):
    """One splat, whose alpha is a half at 1.08 units from its centre."""
    splat = Splat(scale=(1, 1, 0.01), opacity=0.9)
    client.call("model.load", name="disc", files={"splats.ply": ply([splat])}, up_axis="y")
    client.call("node.add", name=name, model="disc", **node)
