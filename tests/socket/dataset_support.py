"""Writes recipes, and reads data sets as a training program does."""

import json

import numpy as np
from PIL import Image

from support import write

# Two balls of one model, one partly behind the other, and a box, on a floor.
SCRIPT = """
model.create name=ball shape=sphere radius=0.5 segments=64
model.create name=box shape=box size=1
model.create name=slab shape=box size=5,0.2,5
node.add name=left model=ball translation=-0.6,0.5,0
node.add name=right model=ball translation=0,0.5,-1
node.add name=crate model=box translation=1.2,0.5,0.6
node.add name=floor model=slab translation=0,-0.1,0
render -o never.png
"""


def write_recipe(folder, name="recipe.json", **recipe):
    write(folder / "scene.diorama", SCRIPT)
    return write(folder / name, json.dumps({"count": 4, "size": [64, 48], **recipe})).name


def read(path):
    return json.loads(path.read_text())


def array(path):
    with Image.open(path) as picture:
        return np.asarray(picture).astype(int)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def distort(lens, x, y):
    r2 = x * x + y * y
    radial = 1 + r2 * (lens["k1"] + r2 * (lens["k2"] + r2 * lens["k3"]))
    return (x * radial + 2 * lens["p1"] * x * y + lens["p2"] * (r2 + 2 * x * x),
            y * radial + lens["p1"] * (r2 + 2 * y * y) + 2 * lens["p2"] * x * y)


class View:
    """One frame of a transforms.json, with nerfstudio's conventions: the first pixel's centre is at 0.5."""

    def __init__(self, folder, transforms, frame):
        self.lens = {**frame, **transforms}
        self.matrix = np.array(frame["transform_matrix"])
        self.eye = self.matrix[:3, 3]
        self.color, self.label = array(folder / frame["file_path"]), array(folder / frame["label_path"])
        self.depth = array(folder / frame["depth_file_path"]) * transforms["depth_unit_scale_factor"]

    def points(self, mask):
        lens = self.lens
        rows, columns = np.nonzero(mask)
        x, y = seen = (columns + 0.5 - lens["cx"]) / lens["fl_x"], (rows + 0.5 - lens["cy"]) / lens["fl_y"]
        for _ in range(30):
            x, y = np.array([x, y]) + seen - distort(lens, x, y)
        return (np.stack([x, -y, -np.ones_like(x)], 1) * self.depth[mask][:, None]) @ self.matrix[:3, :3].T + self.eye

    def project(self, points):
        local = (points - self.eye) @ self.matrix[:3, :3]
        depth = -local[:, 2]
        x, y = distort(self.lens, local[:, 0] / depth, -local[:, 1] / depth)
        return x * self.lens["fl_x"] + self.lens["cx"], y * self.lens["fl_y"] + self.lens["cy"], depth


def views(folder):
    transforms = read(folder / "transforms.json")
    return [View(folder, transforms, frame) for frame in transforms["frames"]]


def categories_by_name(folder):
    """The category of each thing that is annotated."""
    coco = read(folder / "annotations.json")
    names = {category["id"]: category["name"] for category in coco["categories"]}
    return {each["name"]: names[each["category_id"]] for each in coco["annotations"]}
