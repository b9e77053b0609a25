"""The sensors workload: a wheeled robot with an arm and eight cameras drives round a room of tables.

Every contestant builds its scene from these tables and the same mesh files. Units are metres, and Z is up.
"""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

WIDTH, HEIGHT, FOV, NEAR, FAR = 320, 240, 60, 0.02, 20
WARM_UP = 3

Vector = tuple[float, float, float]
Images = tuple[Any, Any, Any]  # RGB bytes, depths in metres and labels, with the top row first

X, Y, Z, ZERO = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)
WHITE, BLACK, ORANGE, WOOD = (0.85, 0.85, 0.85), (0.2, 0.2, 0.22), (0.95, 0.45, 0.1), (0.65, 0.5, 0.35)


class Body(NamedTuple):
    """A rounded box of about so many triangles, or a plain box of 12. A body without a parent is in the room."""

    name: str
    origin: Vector
    size: Vector
    triangles: int
    color: Vector
    centre: Vector = ZERO
    parent: str = ""
    axis: Vector | None = None  # of its hinge


class Camera(NamedTuple):
    link: str
    eye: Vector
    target: Vector
    up: Vector = Z

    def pose(self) -> Any:
        """To the link's space from that of a camera that looks along -Z."""
        back = np.subtract(self.eye, self.target) / math.dist(self.eye, self.target)
        right = np.cross(self.up, back) / np.linalg.norm(np.cross(self.up, back))
        return np.vstack([np.column_stack([right, np.cross(back, right), back, self.eye]), [0, 0, 0, 1]])


SUN = Camera("", ZERO, (0.3, 0.4, -0.866))  # There is ambient light too, and there are no shadows.

# 97,000 triangles. The first hinge is at the middle of the room, so the robot drives in a circle.
LINKS = [
    Body("base", ZERO, (0.7, 0.5, 0.3), 12000, WHITE, (0, -1, 0.22), "world", Z),
    *(Body(f"wheel{i}", (0.22 * (-1) ** i, -1 + 0.28 * (-1) ** (i // 2), 0.1), (0.2, 0.07, 0.2), 3000, BLACK,
           ZERO, "base", Y) for i in range(4)),
    Body("mast", (-0.28, -1, 0.35), (0.08, 0.08, 1.1), 2000, BLACK, (0, 0, 0.5), "base"),
    Body("head", (0, 0, 1.05), (0.14, 0.24, 0.1), 6000, WHITE, ZERO, "mast", Z),
    Body("arm0", (0.15, -1, 0.36), (0.18, 0.18, 0.22), 8000, ORANGE, (0, 0, 0.09), "base", Z),
    Body("arm1", (0, 0, 0.22), (0.14, 0.2, 0.2), 8000, WHITE, (0, 0, 0.03), "arm0", Y),
    Body("arm2", (0, 0, 0.12), (0.12, 0.12, 0.34), 8000, ORANGE, (0, 0, 0.14), "arm1", Z),
    Body("arm3", (0, 0, 0.32), (0.12, 0.17, 0.17), 8000, WHITE, (0, 0, 0.02), "arm2", Y),
    Body("arm4", (0, 0, 0.1), (0.1, 0.1, 0.32), 8000, ORANGE, (0, 0, 0.13), "arm3", Z),
    Body("arm5", (0, 0, 0.3), (0.1, 0.14, 0.12), 8000, WHITE, ZERO, "arm4", Y),
    Body("arm6", (0, 0, 0.06), (0.08, 0.08, 0.08), 8000, BLACK, (0, 0, 0.02), "arm5", Z),
    Body("hand", (0, 0, 0.08), (0.06, 0.18, 0.07), 6000, WHITE, ZERO, "arm6"),
    *(Body(f"finger{i}", (0, 0.05 * (-1) ** i, 0.03), (0.02, 0.016, 0.11), 1000, BLACK, (0, 0, 0.05), "hand", X)
      for i in range(2)),
]
BENT = {"arm1": 0.35, "arm3": 1.1, "arm5": 0.9}

CAMERAS = [
    Camera("base", (0.36, -1, 0.35), (2, -1, 0.35)),
    Camera("base", (-0.36, -1, 0.35), (-2, -1, 0.35)),
    Camera("base", (0, -0.74, 0.35), (0, 1, 0.35)),
    Camera("base", (0, -1.26, 0.35), (0, -3, 0.35)),
    Camera("head", (0.08, 0.06, 0), (1, 0.06, -0.65)),
    Camera("head", (0.08, -0.06, 0), (1, -0.06, -0.65)),
    Camera("arm4", (-0.14, 0, 0.02), (0, 0, 0.7), (-1, 0, 0)),
    Camera("hand", (-0.07, 0, 0), (0, 0, 0.3), (-1, 0, 0)),
]


def table(number: int, x: float, y: float) -> list[Body]:
    """It carries six things of 2,000 triangles each."""
    return [
        Body(f"top{number}", (x, y, 0.58), (0.8, 0.8, 0.04), 12, WOOD),
        *(Body(f"leg{number}{i}", (x + 0.35 * (-1) ** i, y + 0.35 * (-1) ** (i // 2), 0.28), (0.05, 0.05, 0.56), 12,
               WOOD) for i in range(4)),
        *(Body(f"thing{number}{i}", (x + 0.27 * math.cos(i), y + 0.27 * math.sin(i), 0.65 + 0.01 * i),
               (0.14 - 0.01 * i, 0.1, 0.1 + 0.02 * i), 2000,
               (0.5 + 0.4 * math.cos(i + number), 0.5 + 0.4 * math.cos(i + number + 2), 0.5 - 0.4 * math.cos(i)))
          for i in range(6)),
    ]


ROOM = [
    Body("floor", (0, 0, -0.05), (6, 6, 0.1), 12, (0.5, 0.52, 0.55)),
    *(Body(f"wall{i}", (x, y, 1.25), (0.1 if x else 6, 0.1 if y else 6, 2.5), 12, (0.8, 0.78, 0.7))
      for i, (x, y) in enumerate([(3, 0), (0, 3), (-3, 0), (0, -3)])),
    *(body for number, place in enumerate([(0, 0), (1.8, -0.9), (0.9, 1.8), (-1.8, -0.9)])
      for body in table(number, *place)),
]
LABELS = {body.name: number for number, body in enumerate(LINKS + ROOM, 1)}


def joints(step: int) -> dict[str, float]:
    swinging = {link.name: BENT.get(link.name, 0) + 0.25 * math.sin(0.1 * step + i)
                for i, link in enumerate(LINKS) if link.axis}
    return {**swinging, "base": 0.04 * step}


def mesh_file(folder: Path, body: Body) -> Path:
    return folder / f"{body.name}.obj"


def words(numbers: Any) -> str:
    return " ".join(map(str, numbers))


def time_steps(capture: Callable[[dict[str, float]], list[Images]], steps: int, out: Path) -> float:
    """Poses the robot and reads every pixel of its cameras, step after step. Leaves the last images in `out`."""
    def step(index: int) -> list[Images]:
        views = capture(joints(index))
        for images in views:
            for image in images:
                image[::2, 0].max()  # touches each page, in case the arrays are mapped lazily
        return views

    for index in range(-WARM_UP, 0):
        step(index)
    start = time.monotonic()
    for index in range(steps):
        views = step(index)
    seconds = time.monotonic() - start
    color, depth, label = map(np.stack, zip(*views))
    np.savez(out / "last.npz", color=color, depth=depth, label=label)
    return seconds
