"""Writes the meshes of robot.py's bodies, and a URDF of its links."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from robot import LINKS, ROOM, Body, mesh_file, words


def cube(side: int) -> tuple[Any, Any, Any]:
    """The points, normals and triangles of a cube from -1 to 1, with `side` squares along each edge."""
    u, v = (axis.ravel() for axis in np.meshgrid(*2 * [np.linspace(-1, 1, side + 1)]))
    corner = (np.arange(side)[:, None] * (side + 1) + np.arange(side)).reshape(-1, 1)
    triangles = (corner + [0, 1, side + 2, 0, side + 2, side + 1]).reshape(-1, 3)
    faces = list(itertools.product(range(3), (1, -1)))
    points = [np.roll(np.column_stack([np.full_like(u, sign), sign * u, v]), axis, 1) for axis, sign in faces]
    normals = [np.tile(sign * np.eye(3)[axis], (len(u), 1)) for axis, sign in faces]
    return np.vstack(points), np.vstack(normals), np.vstack([triangles + i * len(u) for i in range(6)])


def write_mesh(path: Path, body: Body) -> None:
    side = round((body.triangles / 12) ** 0.5)
    points, normals, triangles = cube(side)
    if side > 1:  # onto the surface on which the fourth powers sum to 1
        points, index = np.unique(points.round(9) + 0, axis=0, return_inverse=True)
        triangles = index.ravel()[triangles]
        points /= np.linalg.norm(points, 4, axis=1, keepdims=True)
        normals = points ** 3 / body.size
    with path.open("w") as file:
        np.savetxt(file, points * body.size / 2 + body.centre, "v %.6f %.6f %.6f")
        np.savetxt(file, normals / np.linalg.norm(normals, axis=1, keepdims=True), "vn %.6f %.6f %.6f")
        np.savetxt(file, np.repeat(triangles + 1, 2, axis=1), "f %d//%d %d//%d %d//%d")


def link_and_joint(link: Body) -> str:
    return f"""
  <link name="{link.name}"><visual>
    <geometry><mesh filename="{mesh_file(Path(), link)}"/></geometry>
    <material name="{link.name}"><color rgba="{words(link.color)} 1"/></material>
  </visual></link>
  <joint name="{link.name}" type="{"continuous" if link.axis else "fixed"}">
    <parent link="{link.parent}"/><child link="{link.name}"/>
    <origin xyz="{words(link.origin)}"/><axis xyz="{words(link.axis or (0, 0, 1))}"/>
  </joint>"""


def write_robot(folder: Path) -> Path:
    """Returns the folder, which then holds robot.urdf and the meshes."""
    folder.mkdir(parents=True, exist_ok=True)
    for body in LINKS + ROOM:
        write_mesh(mesh_file(folder, body), body)
    (folder / "robot.urdf").write_text(f'<robot name="robot">{"".join(map(link_and_joint, LINKS))}\n</robot>\n')
    return folder
