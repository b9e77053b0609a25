"""Small URDF robots, written as text."""

import base64
import struct

from support import ROOT

ARM = ROOT / "examples/models/arm.urdf"
CUBE = '<box size="1 1 1"/>'


def visual(geometry=CUBE, more=""):
    return f"<visual><geometry>{geometry}</geometry>{more}</visual>"


def mesh(filename, scale="1 1 1"):
    return f'<mesh filename="{filename}" scale="{scale}"/>'


def color(rgba, name=""):
    return f'<material name="{name}"><color rgba="{rgba}"/></material>'


def link(name, *visuals):
    return f'<link name="{name}">{"".join(visuals)}</link>'


def joint(name, parent, child, kind="fixed", more=""):
    return f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{more}</joint>'


def robot(*elements, attributes=""):
    return f'<?xml version="1.0"?>\n<robot name="test" {attributes}>\n' + "\n".join(elements) + "\n</robot>\n"


def stl(header=b""):
    """A triangle that faces +Z, with corners at the origin, 1 along X and 2 along Y."""
    return header.ljust(80) + struct.pack("<I12fH", 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0)


def files_of(text, others=None):
    contents = {"robot.urdf": text, **(others or {})}
    return {"main": "robot.urdf", "files": {
        name: base64.b64encode(each.encode() if isinstance(each, str) else each).decode()
        for name, each in contents.items()}}


def show(client, text, others=None, **node):
    """Adds the robot as the node "robot", in the file's own axes, and returns its report."""
    report = client.call("model.load", name="robot", up_axis="y", **files_of(text, others))
    client.call("node.add", name="robot", model="robot", **node)
    return report
