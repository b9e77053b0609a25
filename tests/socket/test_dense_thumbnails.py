"""A thumbnail simplifies a dense model as it reads it, and reports on the full one."""

import io
import zipfile

import numpy as np
import pytest

from dense_support import directions, document, gltf_with_buffers, obj, ply, stl, thumbnail, tints
from detail_support import FEATURES, as_gltf, decibels, pebble, sheet, worst_spot
from support import refusal

TURN = [0.1, 0.7, 0.1, 0.7]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return {"a.zip": content.getvalue()}


def compare(client, files, **params):
    """Checks the report and the picture, and returns the share of the triangles that was drawn."""
    auto, full = thumbnail(client, files, **params), thumbnail(client, files, detail="full", **params)
    assert auto["report"] == full["report"]
    assert decibels(auto, full) > 38
    return auto["stats"]["triangles"] / full["stats"]["triangles"]


WRITERS = {
    "stl": stl,
    "stl of one colour": lambda points, faces: stl(points, faces, 0x801f),
    "stl of two colours": lambda points, faces: stl(
        points, faces, np.where(points[faces[:, 0], 0] > 0, 0x801f, 0xfc00)),
    "ply": ply,
    "ply with colours": lambda points, faces: ply(points, faces, red_green_blue=tints(points)),
    "ply with unused alphas": lambda points, faces: ply(
        points, faces, red_green_blue=tints(points), alpha=np.zeros((len(points), 1), "u1")),
    "ply with black colours": lambda points, faces: ply(points, faces, red_green_blue=0 * tints(points)),
    "ply with normals": lambda points, faces: ply(points, faces, nx_ny_nz=directions(points)),
    "ply wound against its normals": lambda points, faces: ply(points, faces[:, ::-1], nx_ny_nz=directions(points)),
    "ply far away": lambda points, faces: ply(points + np.float32(500), faces),
    "big-endian ply": lambda points, faces: ply(points, faces, ">", red_green_blue=tints(points)),
    "obj": obj,
    "gltf with buffers": gltf_with_buffers,
    "gltf in an archive": lambda points, faces: zipped(gltf_with_buffers(points, faces)),
    "gltf with short indices": lambda points, faces: document(points, faces, [{}], "uint16").files(),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_each_reader_draws_fewer_triangles_and_reports_them_all(client, writer):
    assert compare(client, WRITERS[writer](*pebble())) < 0.5


@pytest.mark.parametrize("writer", [stl, ply, gltf_with_buffers])
def test_the_order_of_the_triangles_does_not_matter(client, writer):
    points, faces = pebble()
    assert compare(client, writer(points, np.random.default_rng(1).permutation(faces))) < 0.5


@pytest.mark.parametrize("writer", [stl, ply, gltf_with_buffers])
def test_strays_and_unused_vertices_stay_out_of_the_bounds(client, writer):
    points, faces = pebble()
    points = np.concatenate([points, np.float32([[9, 0, 0], [0, -70, 0]])])
    faces = np.concatenate([faces, np.uint32([[5000, len(points) - 2, len(points) - 2]])])
    assert compare(client, writer(points, faces)) < 0.5


@pytest.mark.parametrize("writer", [stl, ply, gltf_with_buffers])
@pytest.mark.parametrize("stray_depth", [0, 1e-3])
def test_the_bounds_reach_one_vertex_that_dips_into_another_cell_but_no_short_stray(client, writer, stray_depth):
    points, faces = sheet(lambda u, v: (u, v, 1 + 0 * u), 400)
    root = 103 * 401 + 103
    points[203 * 401 + 203, 2] += 2e-4 if stray_depth else -6e-4
    points = np.concatenate([points, points[[root]] + np.float32([0, 0, stray_depth])])
    faces = np.concatenate([faces, np.uint32([[root, len(points) - 1, len(points) - 1]])])
    assert compare(client, writer(points, faces), up_axis="y", azimuth=20, elevation=20) < 0.5


def test_the_vertices_of_an_stl_are_counted_exactly(client):
    points, faces = pebble()
    points[np.abs(points) < 0.004] = 0
    corners = points[faces].reshape(-1, 3)
    corners[::2] = np.where(corners[::2] == 0, -0.0, corners[::2])
    result = thumbnail(client, stl(corners, np.arange(len(corners)).reshape(-1, 3)))
    assert result["stats"]["triangles"] < len(faces) / 2
    assert result["report"]["vertices"] == len(np.unique(points, axis=0))


def test_an_stl_whose_triangles_share_no_corners_is_drawn_whole(client):
    points, faces = pebble()
    corners = points[faces].reshape(-1, 3) + np.random.default_rng(1).normal(0, 1e-5, (faces.size, 3))
    assert compare(client, stl(corners, np.arange(len(corners)).reshape(-1, 3))) == 1


@pytest.mark.parametrize("writer", [stl, ply])
def test_a_position_that_is_not_a_number_still_gives_its_warning(client, writer):
    points, faces = pebble()
    points[20000] = np.nan
    compare(client, writer(points, faces))
    assert "not a finite number" in thumbnail(client, writer(points, faces))["report"]["warnings"][0]


@pytest.mark.parametrize("writer", [ply, gltf_with_buffers])
def test_an_index_out_of_range_is_still_refused(client, writer):
    points, faces = pebble()
    faces[-7, 1] = len(points)
    files = writer(points, faces)
    assert "out of range" in refusal(client, "thumbnail", files=files, main=next(iter(files))).message


def test_a_truncated_ply_is_still_refused(client):
    assert "truncated" in refusal(client, "thumbnail", files={"a.ply": ply(*pebble())["a.ply"][:-9]}).message


@pytest.mark.parametrize("roughness, axis", [(0, "z"), (2e-3, "y")])
def test_the_up_axis_is_found_from_the_full_base(client, roughness, axis):
    points, faces = pebble()
    bumps = roughness * (np.arange(len(points)) % 2)  # Merged, they would make a level base.
    points[:, 2] = np.where(points[:, 2] < -0.69, bumps, points[:, 2] + 0.7)
    assert compare(client, ply(points, faces)) < 0.7
    assert thumbnail(client, ply(points, faces))["report"]["up_axis"] == axis


def test_turned_and_scaled_instances_keep_their_bounds(client):
    nodes = [{"rotation": TURN, "scale": [1, 2, 1]}, {"translation": [3, 0, 0], "scale": [0.5, 0.5, -0.5]}]
    assert compare(client, gltf_with_buffers(*pebble(), nodes)) < 0.5


def test_the_parts_of_an_assembly_are_as_coarse_as_the_whole_allows(client):
    nodes = [{"translation": [2 * x, 2 * y, 0]} for x in range(3) for y in range(3)]
    mesh = pebble(150)
    assert compare(client, gltf_with_buffers(*mesh, nodes), width=192, height=192) < 0.5
    assert compare(client, gltf_with_buffers(*mesh, [{}, {}]), width=192, height=192) == 1


def test_a_view_along_a_long_model_gets_the_detail_that_it_shows(client):
    points, faces = pebble()
    files, view = stl(points * np.float32([4, 1, 1]), faces), {"elevation": 0, "projection": "orthographic"}
    assert compare(client, files, azimuth=0, **view) < compare(client, files, azimuth=90, **view)


def test_a_flat_model_is_seen_from_the_same_angle(client):
    relief = sheet(lambda u, v: (u, 0.003 * np.sin(20 * u) * np.sin(17 * v), v))
    assert compare(client, ply(*relief)) == 1
    assert compare(client, ply(*relief), azimuth=20, elevation=50) < 0.5


@pytest.mark.parametrize("feature", FEATURES)
def test_features_survive(client, feature):
    files = as_gltf(feature(301)).files()
    auto, full = (thumbnail(client, files, width=160, height=160, detail=detail) for detail in ("auto", "full"))
    assert decibels(auto, full) > 40 and worst_spot(auto, full) < 40
    assert auto["stats"]["triangles"] < full["stats"]["triangles"] / 2 or feature.__name__ == "wires"


def flat_shaded(points, faces):
    corners = points[faces]
    normals = directions(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return ply(corners.reshape(-1, 3), np.arange(faces.size).reshape(-1, 3), nx_ny_nz=normals.repeat(3, axis=0))


@pytest.mark.parametrize("writer", [stl, ply, flat_shaded])
def test_a_crease_of_45_degrees_stays_sharp_wherever_it_crosses_a_cell(client, writer):
    points, faces = sheet(lambda u, v: (u + 0.2 * v, v, 0.42 * np.abs(u * 4 % 1 - 0.5) / 4), 400)
    view = {"width": 200, "height": 200, "up_axis": "y", "azimuth": 20}
    auto, full = (thumbnail(client, writer(points, faces), detail=detail, **view) for detail in ("auto", "full"))
    assert auto["stats"]["triangles"] < len(faces) / 2 and worst_spot(auto, full) < 3


@pytest.mark.parametrize("writer", [stl, ply])
def test_a_scanners_noise_does_not_pass_for_creases(client, writer):
    points, faces = sheet(lambda u, v: (u, v, 0.2 * np.sin(4 * u) * np.sin(3 * v)), 400)
    points[:, 2] += np.random.default_rng(1).normal(0, 3e-4, len(points))
    assert compare(client, writer(points, faces), width=128, height=128) < 0.3


def test_polished_metal_keeps_more_triangles(client):
    files, size = stl(*pebble(600)), {"width": 160, "height": 160}
    assert compare(client, files, **size) < compare(client, files, material={"metallic": 1, "roughness": 0.1}, **size)


def test_a_grain_that_the_picture_shows_is_kept(client):
    points, faces = pebble()
    compare(client, ply(points, faces, red_green_blue=np.random.default_rng(1).integers(90, 150, points.shape, "u1")))


@pytest.mark.parametrize("params", [
    {"measure": True}, {"wireframe": True}, {"outline": {"angle": 5}},
    {"section": {"normal": [1, 0, 0]}}, {"material": {"edges": "#000000"}},
    {"material": {"opacity": 0.5}}, {"material": {"flat": True}}, {"width": 800, "height": 800}])
def test_what_shows_the_triangles_themselves_keeps_them_all(client, params):
    assert compare(client, stl(*pebble()), **params) == 1


def test_the_parts_of_a_turntable_are_those_of_the_whole(client):
    files = stl(*pebble())
    views = thumbnail(client, files, turntable=3)["views"]
    assert views[2]["stats"]["triangles"] < 50000
    assert thumbnail(client, files, turntable=3, first_view=2)["views"][0]["png"] == views[2]["png"]
