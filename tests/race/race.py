"""Times Diorama beside other renderers on the same llvmpipe. docs/performance.md describes the workloads."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

import diorama_driver
from chart import Result, draw_chart
from diorama_driver import BUILD, CLI
from models import Models, OwnModels, knot_file
from quality import require_same_sensors
from robot_files import write_robot

HERE = Path(__file__).resolve().parent
ON_LLVMPIPE = {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe", "MUJOCO_GL": "egl",
               "PYOPENGL_PLATFORM": "egl", "EGL_PLATFORM": "surfaceless"}
F3D = ["xvfb-run", "-a", "f3d", "--dry-run", "--quiet", "--resolution=512,512", "--bg-color=0.2,0.2,0.2", "--fxaa",
       "--camera-view-angle=35", "--camera-azimuth-angle=35", "--camera-elevation-angle=25"]


class Workload(NamedTuple):
    goal: float
    task: str  # the name of a function in each driver
    models: Callable[[], list[Path]] | None
    options: dict[str, Any]
    peers: tuple[str, ...] = ("three", "vtk")


def workloads(models: Models, frames: int) -> dict[str, Workload]:
    plain = {"warm_up": str(knot_file(models.folder, "glb", 100)), "style": "plain"}
    smooth = {"frames": frames, "antialias": True}
    return {
        "cold": Workload(5, "cold", models.small, {}, ("three", "vtk", "f3d")),
        "thumbs": Workload(3.5, "thumbs", models.batch, plain),
        "thumbs-studio": Workload(2.5, "thumbs", models.batch, {**plain, "style": "studio"}),
        "thumbs-big": Workload(6, "thumbs", models.scans, plain),
        "orbit": Workload(4, "orbit", models.small, smooth),
        "orbit-aliased": Workload(5, "orbit", models.small, {**smooth, "antialias": False}),
        "orbit-heavy": Workload(4.5, "orbit", models.heavy, smooth),
        "orbit-scan": Workload(7, "orbit", models.scan, smooth),
        "instances": Workload(4, "instances", None, {"frames": frames}),
        "sensors": Workload(2, "sensors", lambda: [write_robot(models.folder / "robot")], {"frames": frames},
                            ("mujoco", "pyrender")),
    }


def run_peer(peer: str, prefix: Path, workload: Workload, out: Path, models: list[Path]) -> float:
    job = json.dumps({"task": workload.task, "out": out, "models": models, **workload.options}, default=str)
    commands: dict[str, list[Any]] = {
        "three": ["node", HERE / "peers/three_driver.js", job],
        "vtk": [prefix / "vtk/bin/python", HERE / "peers/vtk_driver.py", job],
        "f3d": [*F3D, f"--output={out}/cold.png", *models],
        "mujoco": [prefix / "sensors/bin/python", HERE / "peers/mujoco_driver.py", job],
        "pyrender": [prefix / "sensors/bin/python", HERE / "peers/pyrender_driver.py", job],
    }
    environment = {**{key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")},
                   **ON_LLVMPIPE, "PYTHONPATH": str(HERE), "NODE_PATH": str(prefix / "three/node_modules")}
    start = time.monotonic()
    run = subprocess.run(commands[peer], env=environment, capture_output=True, text=True)
    seconds = time.monotonic() - start
    if run.returncode or not any(out.iterdir()):
        raise SystemExit(f"{peer} failed:\n{run.stderr[-2000:]}")
    if peer == "f3d":
        return seconds
    result = json.loads(run.stdout.splitlines()[-1])
    if "llvmpipe" not in result["renderer"]:
        raise SystemExit(f"{peer} draws on {result['renderer']}, not on llvmpipe")
    return seconds if workload.task == "cold" else float(result["seconds"])


def run_once(contestant: str, prefix: Path, workload: Workload, folder: Path, models: list[Path]) -> float:
    out = folder / contestant
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    seconds: float = (getattr(diorama_driver, workload.task)(out, models, **workload.options) if contestant == "diorama"
                      else run_peer(contestant, prefix, workload, out, models))
    if workload.task == "sensors":
        require_same_sensors(folder / "diorama/last.npz", out / "last.npz")
        Image.fromarray(np.hstack(np.load(out / "last.npz")["color"])).save(out / "last.png")
    return seconds


def race(name: str, workload: Workload, args: argparse.Namespace) -> Result | None:
    """The contestants take turns, so that a change in the machine's speed touches them all."""
    models = workload.models() if workload.models else []
    if workload.models and not models:
        print(f"{name:14} is left out, since the folder has no model of its size")
        return None
    if workload.task == "cold" and not args.alone and not diorama_driver.prefers_llvmpipe():
        print(f"{name:14} is left out, since Diorama would draw it on this machine's GPU")
        return None
    times: dict[str, list[float]] = {contestant: [] for contestant in ("diorama", *workload.peers * (not args.alone))}
    for _ in range(args.rounds):
        for contestant, seconds in times.items():
            seconds.append(run_once(contestant, args.peers.resolve(), workload, args.out.resolve() / name, models))
    count = workload.options.get("frames", len(models))
    result = Result(name, {contestant: 1000 * statistics.median(seconds) / count
                           for contestant, seconds in times.items()}, workload.goal)
    print(result.times_line(), flush=True)
    return result


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", metavar="WORKLOAD", help="run this workload; may be repeated")
    parser.add_argument("--models", type=Path, metavar="FOLDER", help="use these files, and not generated ones")
    parser.add_argument("--peers", type=Path, metavar="FOLDER", default=BUILD / "peers", help="install the peers here")
    parser.add_argument("--out", type=Path, metavar="FOLDER", default=BUILD / "race", help="leave the pictures here")
    parser.add_argument("--rounds", type=positive, default=3, help="the median of this many counts (default: 3)")
    parser.add_argument("--frames", type=positive, default=40, help="in an orbit, a flight or a drive (default: 40)")
    alone_or_chart = parser.add_mutually_exclusive_group()
    alone_or_chart.add_argument("--alone", action="store_true", help="time only Diorama")
    alone_or_chart.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the speed-ups as a chart")
    return parser


def main() -> int:
    parser = make_parser()
    args = parser.parse_args()
    folder = args.out.resolve() / "models"
    known = workloads(OwnModels(folder, args.models, CLI) if args.models else Models(folder), args.frames)
    if not set(args.only or ()) <= set(known):
        parser.error(f"the workloads are {', '.join(known)}")
    chosen = {name: known[name] for name in args.only or known}
    peers = sorted({peer for workload in chosen.values() for peer in workload.peers})
    if not args.alone and subprocess.call([HERE / "peers/install.sh", args.peers, *peers]):
        return 1
    results = [result for name, workload in chosen.items() if (result := race(name, workload, args))]
    if args.alone or not results:
        return 0
    print("over the fastest peer (goal): " + ", ".join(result.verdict() for result in results))
    if args.chart:
        args.chart.write_text(draw_chart(results))
    return int(any(result.speed_up() < result.goal for result in results))


if __name__ == "__main__":
    sys.exit(main())
