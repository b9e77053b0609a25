"""Simplifying a thumbnail's model changes neither its report nor its error, however the file is damaged."""

import numpy as np
import pytest

from dense_support import directions, gltf_with_buffers, obj, ply, stl, thumbnail, tints
from detail_support import as_gltf, pebble, sheet
from diorama import Error

WILD = np.float32([np.nan, np.inf, -np.inf, 3e38, 1e20, 1e-42, 0])


def some(random, array):
    """Rows at random, or those at the array's ends, on which a model's bounds depend."""
    ends = np.concatenate([array.argmin(axis=0), array.argmax(axis=0)])
    return random.integers(len(array), size=random.choice([1, 5, 60])) if random.integers(3) else ends


def wild_coordinates(random, points, faces):
    points[some(random, points), random.integers(3)] = random.choice(WILD)
    return points, faces


def unused_wild_points(random, points, faces):
    return np.concatenate([points, random.choice(WILD, (5, 3))]), faces


def spikes(random, points, faces):
    points[some(random, points)] *= 1 + 10 ** random.uniform(-3, 3)
    return points, faces


def specks(random, points, faces):
    """Small triangles that lie apart from the surface."""
    centres = points[some(random, points)] * (1 + 10 ** random.uniform(-3, 6))
    corners = (centres[:, None] + random.normal(0, 10 ** random.uniform(-6, -1), (len(centres), 3, 3))).reshape(-1, 3)
    added = len(points) + np.arange(len(corners)).reshape(-1, 3)
    return np.concatenate([points, corners]), np.concatenate([faces, added])


def strays(random, points, faces):
    """Triangles without an area, which reach out from the surface."""
    roots = some(random, points)
    tips = len(points) + np.arange(len(roots))
    added = np.stack([roots, tips, tips if random.integers(2) else roots], axis=1)
    return np.concatenate([points, points[roots] * (1 + 10 ** random.uniform(-3, 3))]), np.concatenate([faces, added])


def degenerate_triangles(random, points, faces):
    chosen = some(random, faces)
    faces[chosen, 1] = faces[chosen, 0]
    return points, faces


def duplicate_triangles(random, points, faces):
    return points, np.concatenate([faces, faces[::random.choice([1, 7, 5000]), ::random.choice([1, -1])]])


def holes(random, points, faces):
    return points, np.delete(faces, some(random, faces), axis=0)


def noise(random, points, faces):
    return points + random.normal(0, 10 ** random.uniform(-5, -2.7), points.shape), faces


def flattening(random, points, faces):
    return points * random.integers(2, size=3), faces


def odd_units(random, points, faces):
    return (points + random.choice([0, 0, 3000])) * 10.0 ** random.choice([-30, -12, -6, 6, 11, 20]), faces


def indices_out_of_range(random, points, faces):
    faces[some(random, faces), random.integers(3)] = random.choice([len(points), 2 ** 31 - 1, 2 ** 32 - 1])
    return points, faces


DAMAGES = [wild_coordinates, unused_wild_points, spikes, specks, strays, degenerate_triangles, duplicate_triangles,
           holes, noise, flattening, odd_units, indices_out_of_range]


def spoilt(random, rows):
    rows[some(random, rows)] = random.choice(WILD)
    return rows


WRITERS = [
    lambda random, points, faces: stl(points, faces % len(points)),
    lambda random, points, faces: ply(points, faces),
    lambda random, points, faces: ply(points, faces, random.choice(["<", ">"]), red_green_blue=tints(points),
                                      nx_ny_nz=spoilt(random, directions(points))),
    lambda random, points, faces: obj(points, faces),
    lambda random, points, faces: gltf_with_buffers(points, faces),
    lambda random, points, faces: gltf_with_buffers(points, faces, [{"rotation": random.random(4).tolist()}]),
    lambda random, points, faces: as_gltf({
        "positions": points, "indices": faces, "uvs": spoilt(random, points[:, :2] / 2),
        "colors": spoilt(random, tints(points) / 255)}, normals=False).files(),
]


@np.errstate(all="ignore")
def damaged_scan(seed):
    """The two lists' lengths have no common factor, so each writer meets each damage. Some files have two."""
    random = np.random.default_rng(seed)
    points, faces = pebble() if random.integers(3) else sheet(lambda u, v: (u, v, np.sin(4 * u) * np.sin(3 * v) / 5))
    for damage in [*random.choice(DAMAGES[:-1], random.integers(2)), DAMAGES[seed % len(DAMAGES)]]:
        points, faces = damage(random, points.astype("<f4"), faces.astype("<u4"))
    files = WRITERS[seed % len(WRITERS)](random, points.astype("<f4"), faces.astype("<u4"))
    if random.integers(8) == 0:
        name = random.choice(list(files))
        files[name] = files[name][:int(len(files[name]) * random.uniform(0.6, 1))]
    return files


def outcome(client, files, detail):
    try:
        return thumbnail(client, files, width=32, height=32, detail=detail)["report"]
    except Error as error:
        assert error.kind not in ("internal", "worker_failed")
        return error.kind


@pytest.mark.parametrize("seed", range(len(DAMAGES) * len(WRITERS)))
def test_a_damaged_scan_has_the_same_report_or_error_at_any_detail(client, seed):
    files = damaged_scan(seed)
    assert outcome(client, files, "auto") == outcome(client, files, "full")
