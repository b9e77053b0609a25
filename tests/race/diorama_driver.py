"""Diorama's side of each task. It gets a new daemon every time, and has one request in flight at a time."""

import contextlib
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from diorama import Client, Daemon

import robot
from quality import read, require_detail

BUILD = Path(os.environ.get("DIORAMA_BUILD", "build")).resolve()
CLI = BUILD / "diorama"
LOOK = ["--size", "512", "--view", "35,25", "--up", "y", "--background", "#333333"]
WARM_UP = 5


@contextlib.contextmanager
def new_daemon() -> Iterator[Daemon]:
    with tempfile.TemporaryDirectory() as folder:
        with Daemon("--device", "cpu", "--listen", f"unix:{folder}/socket", program=BUILD / "dioramad") as daemon:
            yield daemon


def prefers_llvmpipe() -> bool:
    """The private daemon of `cold` takes a GPU if there is one."""
    with Daemon("--device", "auto", program=BUILD / "dioramad") as daemon, daemon.connect() as client:
        return "llvmpipe" in client.server.info()["renderer"]


def thumb(*arguments: Any) -> float:
    start = time.monotonic()
    run = subprocess.run([CLI, "thumb", *LOOK, *arguments], env={**os.environ, "DIORAMA_SERVER": ""},
                         capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(f"diorama thumb failed:\n{run.stderr[-2000:]}")
    return time.monotonic() - start


def cold(out: Path, models: list[Path]) -> float:
    thumb(*models, "--style", "plain", "-o", out / "full.png", "--detail", "full")
    seconds = thumb(*models, "--style", "plain", "-o", out / "cold.png")
    require_detail(out / "cold.png", read(out / "cold.png"), read(out / "full.png"))
    return seconds


def thumbs(out: Path, models: list[Path], warm_up: str, style: str) -> float:
    with new_daemon() as daemon:
        flags = ["--server", daemon.address, "--style", style]
        thumb(*flags, warm_up, "-o", out / "warm-up.png")
        flags += ["--relative-to", os.path.commonpath([model.parent for model in models])]
        seconds = thumb(*flags, *models, "-o", f"{out}/batch/")
        thumb(*flags, *models, "-o", f"{out}/full/", "--detail", "full")
    for picture in (out / "batch").rglob("*.png"):
        require_detail(picture, read(picture), read(out / "full" / picture.relative_to(out / "batch")))
    return seconds


def fly(client: Client, camera: Callable[[int], Any], out: Path, frames: int, antialias: bool) -> float:
    def frame(index: int, **options: Any) -> bytes:
        client.camera.set(**camera(index))
        return client.render(width=1280, height=720, antialias=antialias, **options)

    client.scene.set(background="#333333")
    for index in range(-WARM_UP, 0):
        frame(index)
    start = time.monotonic()
    pictures = [frame(index) for index in range(frames)]
    seconds = time.monotonic() - start
    (out / "first.png").write_bytes(pictures[0])
    (out / "last.png").write_bytes(pictures[-1])
    (out / "full.png").write_bytes(frame(frames - 1, detail="full"))
    require_detail(out / "last.png", read(out / "last.png"), read(out / "full.png"))
    return seconds


def orbit(out: Path, models: list[Path], frames: int, antialias: bool) -> float:
    with new_daemon() as daemon, daemon.connect() as client:
        low, high = client.load("model", models[0], up_axis="y")["bounds"]
        client.node.add("model", model="model")
        centre, distance = np.add(low, high) / 2, math.dist(low, high) / 2 / math.sin(math.radians(35 / 2))

        def camera(index: int) -> Any:
            azimuth, elevation = math.radians(35 + 3 * index), math.radians(25)
            away = (math.cos(elevation) * math.sin(azimuth), math.sin(elevation),
                    math.cos(elevation) * math.cos(azimuth))
            return {"eye": centre + distance * np.array(away), "target": centre, "fov": 35}

        return fly(client, camera, out, frames, antialias)


def instances(out: Path, models: list[Path], frames: int) -> float:
    def camera(index: int) -> Any:
        return {"eye": [0, 3, -0.25 * index], "target": [0, 0, -0.25 * index - 20], "fov": 60, "near": 0.1, "far": 500}

    with new_daemon() as daemon, daemon.connect() as client:
        client.model.create("cube", shape="box")
        for i in range(100 * 100):
            client.node.add(f"cube{i}", model="cube", material={"color": "#cc6633"},
                            translation=[2 * (i % 100) - 99, 0, 99 - 2 * (i // 100)])
        return fly(client, camera, out, frames, antialias=False)


def build_room(client: Client, folder: Path) -> None:
    client.scene.set(up_axis="z", tone_mapping="none")
    client.load("robot", folder / "robot.urdf")
    client.node.add("robot", model="robot", parts={link.name: {"label": robot.LABELS[link.name]}
                                                   for link in robot.LINKS})
    for body in robot.ROOM:
        client.load(body.name, robot.mesh_file(folder, body), up_axis="z")
        client.node.add(body.name, model=body.name, translation=body.origin, label=robot.LABELS[body.name],
                        material={"color": np.power(body.color, 2.2).tolist()})
    client.node.add("sun", matrix=robot.SUN.pose(), light={"type": "directional", "intensity": 0.6})
    client.node.add("sky", light={"type": "ambient", "intensity": 0.4})


def sensors(out: Path, models: list[Path], frames: int) -> float:
    views: Any = [{"camera": {"node": "robot", "inner": camera.link, "eye": camera.eye, "target": camera.target,
                              "up": camera.up, "fov": robot.FOV, "near": robot.NEAR, "far": robot.FAR}}
                  for camera in robot.CAMERAS]

    def capture(joints: dict[str, float], **options: Any) -> list[robot.Images]:
        client.node.set("robot", joints=joints)
        return [(frame.color[..., :3], frame.depth, frame.label) for frame in client.capture(
            views=views, width=robot.WIDTH, height=robot.HEIGHT, passes=["color", "depth", "label"], **options)]

    with new_daemon() as daemon, daemon.connect() as client:
        build_room(client, *models)
        seconds = robot.time_steps(capture, frames, out)
        full = capture(robot.joints(frames - 1), detail="full")
    with np.load(out / "last.npz") as last:
        for number, color in enumerate(last["color"]):
            require_detail(f"camera {number} of {out / 'last.npz'}", color, full[number][0])
    return seconds
