"""The models of a race: generated knots of several sizes and formats, or the files of a user's folder."""

import io
import json
import struct
import subprocess
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from inputs import kept_file, write_obj, write_stl

SUFFIXES = (".glb", ".gltf", ".obj", ".ply", ".stl")  # what every peer reads
SCAN_TRIANGLES = 1_000_000  # a model of this size is a scan


def unit(vectors: Any) -> Any:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def knot(triangles: int) -> tuple[Any, Any, Any, Any]:
    """The points, normals, texture coordinates and faces of a lumpy trefoil, which is closed and hides much of itself.
    """
    around = max(3, round((triangles / 16) ** 0.5))
    along = triangles // (2 * around)
    uv = np.stack(np.meshgrid(np.arange(along) / along, np.arange(around) / around, indexing="ij"), axis=-1)
    t, turn = 2 * np.pi * uv[:, :1, :1], 2 * np.pi * uv[..., 1:]
    path = np.concatenate([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -1.2 * np.sin(3 * t)], -1)
    ahead = unit(np.roll(path, -1, 0) - np.roll(path, 1, 0))
    side = unit(np.cross(ahead, [0, 0, 1]))
    radius = 0.7 + 0.05 * np.sin(21 * t) * np.sin(4 * turn) + 0.002 * np.sin(400 * t) * np.sin(50 * turn)
    points = path + radius * (np.cos(turn) * side + np.sin(turn) * np.cross(side, ahead))
    normals = unit(np.cross(*(np.roll(points, -1, axis) - np.roll(points, 1, axis) for axis in (0, 1))))
    a = np.arange(along * around, dtype="<u4").reshape(along, around)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    mirrored = 1 - np.abs(2 * uv - 1)  # so that there is no seam
    return (points.reshape(-1, 3).astype("<f4"), normals.reshape(-1, 3).astype("<f4"),
            mirrored.reshape(-1, 2).astype("<f4"), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3))


def write_ply(file: BinaryIO, points: Any, normals: Any, faces: Any) -> None:
    vertices = np.zeros(len(points), [("position", "<f4", 3), ("color", "u1", 3)])
    vertices["position"], vertices["color"] = points, 160 + 80 * np.sin(3 * points)
    rows = np.zeros(len(faces), [("count", "u1"), ("corners", "<u4", 3)])
    rows["count"], rows["corners"] = 3, faces
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}",
              *(f"property float {axis}" for axis in "xyz"),
              *(f"property uchar {channel}" for channel in ("red", "green", "blue")),
              f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header\n"]
    file.write("\n".join(header).encode() + vertices.tobytes() + rows.tobytes())


def mottled_png(side: int, mean: tuple[int, int, int], seed: int) -> bytes:
    noise = np.random.default_rng(seed).integers(-40, 40, (side // 16, side // 16, 3))
    picture, file = Image.fromarray(np.clip(noise + mean, 0, 255).astype("u1")), io.BytesIO()
    picture.resize((side, side), Image.Resampling.BICUBIC).save(file, "png")
    return file.getvalue()


def write_glb(file: BinaryIO, triangles: int, parts: int, maps: int, side: int) -> None:
    """Each part has the first `maps` of a colour, a normal and a roughness texture, of `side` pixels."""
    chunks: list[bytes] = []
    model: dict[str, Any] = {key: [] for key in ("bufferViews", "accessors", "images", "textures", "materials")}

    def add(kind: str, **item: Any) -> int:
        model[kind].append(item)
        return len(model[kind]) - 1

    def view(data: bytes) -> int:
        offset = sum(map(len, chunks))
        chunks.append(data + bytes(-len(data) % 4))
        return add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data))

    def vectors(array: Any) -> int:
        return add("accessors", bufferView=view(array.tobytes()), componentType=5126, count=len(array),
                   type=f"VEC{array.shape[1]}", min=array.min(0).tolist(), max=array.max(0).tolist())

    def texture(mean: tuple[int, int, int]) -> dict[str, int]:
        image = add("images", bufferView=view(mottled_png(side, mean, len(chunks))), mimeType="image/png")
        return {"index": add("textures", source=image)}

    def primitive(faces: Any) -> dict[str, Any]:
        used, indices = np.unique(faces, return_inverse=True)
        surface: dict[str, Any] = {"metallicFactor": 0}
        material = {"pbrMetallicRoughness": surface}
        slots = [(surface, "baseColorTexture", (200, 150, 90)), (material, "normalTexture", (128, 128, 255)),
                 (surface, "metallicRoughnessTexture", (0, 150, 0))]
        for holder, name, mean in slots[:maps]:
            holder[name] = texture(mean)
        return {"attributes": {name: vectors(array[used]) for name, array in attributes.items()},
                "indices": add("accessors", bufferView=view(indices.astype("<u4").tobytes()), componentType=5125,
                               count=indices.size, type="SCALAR"),
                "material": add("materials", **material)}

    points, normals, uv, faces = knot(triangles)
    attributes = {"POSITION": points, "NORMAL": normals, **({"TEXCOORD_0": uv} if maps else {})}
    model["meshes"] = [{"primitives": [primitive(part) for part in np.array_split(faces, parts)]}]
    data = b"".join(chunks)
    text = json.dumps({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                       "buffers": [{"byteLength": len(data)}], **{key: rows for key, rows in model.items() if rows}})
    padded = (text + " " * (-len(text) % 4)).encode()
    file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(padded) + len(data), len(padded), b"JSON") + padded)
    file.write(struct.pack("<I4s", len(data), b"BIN") + data)


def knot_file(folder: Path, kind: str, triangles: int, parts: int = 1, maps: int = 0, side: int = 0) -> Path:
    writers: dict[str, Callable[..., None]] = {"stl": write_stl, "obj": write_obj, "ply": write_ply}

    def write(file: BinaryIO) -> None:
        if kind == "glb":
            write_glb(file, triangles, parts, maps, side)
        else:
            points, normals, _, faces = knot(triangles)
            writers[kind](file, points, normals, faces)

    path: Path = kept_file(folder / f"knot-{triangles}.{kind}", write)
    return path


class Models:
    """Lists of files for each role. They are written to `folder` when first asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def small(self) -> list[Path]:
        return [knot_file(self.folder, "glb", 4200, maps=1, side=512)]

    def heavy(self) -> list[Path]:
        return [knot_file(self.folder, "glb", 95_000, parts=5, maps=3, side=2048)]

    def batch(self) -> list[Path]:
        return [*self.small(), *self.heavy(), knot_file(self.folder, "glb", 700, maps=3, side=2048),
                knot_file(self.folder, "glb", 5000, maps=1, side=1024), knot_file(self.folder, "glb", 120_000, 30),
                *(knot_file(self.folder, kind, triangles) for kind in ("obj", "stl", "ply")
                  for triangles in (300, 3000, 10_000, 30_000, 70_000))]

    def scan(self) -> list[Path]:
        return [knot_file(self.folder, "obj", 1_100_000)]

    def scans(self) -> list[Path]:
        return [*self.scan(), *(knot_file(self.folder, kind, 4_400_000) for kind in ("stl", "ply", "glb"))]


class OwnModels(Models):
    """The files beneath `source`, which get their roles by their numbers of triangles. A role may have none."""

    def __init__(self, folder: Path, source: Path, cli: Path) -> None:
        super().__init__(folder)
        self.source, self.cli = source, cli

    @cached_property
    def triangles(self) -> dict[Path, int]:
        """From the fewest to the most."""
        files = sorted(path for path in self.source.resolve().rglob("*") if path.suffix.lower() in SUFFIXES)
        if not files:
            raise SystemExit(f"{self.source} holds no file that ends in {', '.join(SUFFIXES)}")
        run = subprocess.run([self.cli, "inspect", "--json", *files], stdout=subprocess.PIPE, text=True)
        if run.returncode:
            raise SystemExit(f"Diorama cannot read every model in {self.source}")
        counts = [json.loads(line)["report"]["triangles"] for line in run.stdout.splitlines()]
        return {path: count for count, path in sorted(zip(counts, files))}

    def small(self) -> list[Path]:
        return self.batch()[(len(self.batch()) - 1) // 2:][:1]

    def heavy(self) -> list[Path]:
        return self.batch()[-1:]

    def batch(self) -> list[Path]:
        return [path for path, count in self.triangles.items() if count < SCAN_TRIANGLES]

    def scan(self) -> list[Path]:
        return self.scans()[:1]

    def scans(self) -> list[Path]:
        return [path for path, count in self.triangles.items() if count >= SCAN_TRIANGLES]
