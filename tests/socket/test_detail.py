"""Scenes draw dense meshes with fewer triangles, and look the same."""

import os

import numpy as np
import pytest

from detail_support import (FEATURES, HOLES, WIRES, as_gltf, decibels, hills, holes, joined, pebble, seams, wires,
                            worst_spot)
from diorama import Error
from shader_support import VERTEX, fragment
from support import pixels, refusal, unlit

SIDE = 241
SIZE = {"width": 128, "height": 128}
FRONT = {"eye": [0, 0, 9], "target": [0, 0, 0], "projection": "orthographic", "height": 2.2}
ASKEW = {"eye": [2, -1.5, 4.5], "target": [0, 0, 0], "fov": 30}
DATA = ["depth", "normal", "id", "label", "position"]


def show(client, feature, camera=ASKEW, normals=True, **node):
    as_gltf(feature(SIDE), normals).show(client, **node)
    client.call("camera.set", **camera)


def frame(client, **params):
    return client.call("frame.render", **{**SIZE, "binary": True, **params})


def triangles(result):
    return result["stats"]["triangles"]


def both(client, **params):
    """The frame with fewer than half of the triangles, and the one with all."""
    auto, full = frame(client, **params), frame(client, detail="full", **params)
    assert triangles(auto) < triangles(full) / 2
    return auto, full


def assert_alike(auto, full):
    assert decibels(auto, full) > 40 and worst_spot(auto, full) < 48


def assert_alike_in_shadow(auto, full):
    """A GPU shades once for each pixel, so the least move of a hard shadow's edge turns some from white to black."""
    assert decibels(auto, full) > 38 and worst_spot(auto, full) < 64


@pytest.mark.parametrize("camera", [FRONT, ASKEW], ids=["front", "askew"])
@pytest.mark.parametrize("feature", FEATURES)
def test_features_survive(client, feature, camera):
    show(client, feature, camera)
    auto, full = both(client)
    if feature is wires:  # These are all outline, where the least move changes which samples they cover.
        assert decibels(auto, full) > 35
    else:
        assert_alike(auto, full)


@pytest.mark.parametrize("size", [32, 128])
def test_wires_keep_their_girth_however_thin(client, size):
    show(client, wires, FRONT)
    auto, full = (pixels(each["png"])[..., 3].sum(axis=0) for each in both(client, width=size, height=size, samples=32))
    edges = np.linspace(0, size, WIRES + 1)[:-1].round().astype(int)
    shares = np.add.reduceat(auto, edges) / np.add.reduceat(full, edges)
    assert 0.9 < shares.min() and shares.max() < 1.05


def test_holes_stay_open_and_no_new_ones_appear(client):
    show(client, holes, FRONT)
    auto, full = (pixels(each["png"])[..., 3] for each in both(client, antialias=False))
    assert (auto == full).all() and (auto[12:-12, 12:-12] == 0).sum() >= len(HOLES)


def test_a_seam_does_not_open(client):
    show(client, seams, {**FRONT, "eye": [3, 1, 9]})
    assert (pixels(both(client)[0]["png"])[24:-24, 24:-24, 3] == 255).all()


@pytest.mark.parametrize("normals, material", [
    (False, {}), (True, {"flat": True}), (False, {"unlit": True}), (True, {"metallic": 1, "roughness": 0.1}),
    (True, {"color": "#ff880080"}), (True, {"transmission": 1, "roughness": 0})])
def test_every_way_of_shading_survives(client, normals, material):
    show(client, hills, normals=normals, material=material)
    assert_alike(*both(client, width=64, height=64))


@pytest.mark.parametrize("params", [
    {}, {"samples": 8}, {"look": {"occlusion": True, "ground_shadow": True}}, {"look": {"outline": True}}])
def test_shadows_and_effects_survive(client, params):
    show(client, hills)
    client.call("node.add", name="sun", light={"type": "directional", "shadow": True, "intensity": 3},
                rotation={"euler": [-20, 65, 0]})
    assert_alike_in_shadow(*both(client, **params))


def test_views_that_share_shadow_maps_share_the_finest_level_that_any_needs(client):
    show(client, hills)
    client.call("node.add", name="sun", light={"type": "directional", "shadow": True, "intensity": 3},
                rotation={"euler": [-20, 65, 0]})
    views = [{"camera": {**ASKEW, "eye": eye}} for eye in ([-4, 3, 12], ASKEW["eye"])]
    auto, full = (frame(client, views=views, detail=detail)["views"] for detail in ("auto", "full"))
    assert all(view["stats"]["shared_shadows"] for view in auto)
    assert triangles(frame(client, **views[0])) < triangles(auto[0]) == triangles(auto[1]) == triangles(frame(client))
    assert triangles(auto[0]) < triangles(full[0]) / 2
    for pair in zip(auto, full):
        assert_alike_in_shadow(*pair)


@pytest.mark.parametrize("gap, is_simplified", [(0, False), (0.003, True)])
def test_a_part_does_not_show_through_one_that_lies_close_over_it(client, gap, is_simplified):
    lower, upper = hills(SIDE), hills(SIDE if gap == 0 else 200)
    upper["positions"][:, 2] += gap
    counts = [lower["indices"].size, upper["indices"].size]
    client.call("model.create", name="m", **joined(lower, upper), parts=[
        {"count": counts[0], "material": unlit("#ff0000")}, {"offset": counts[0], "material": unlit("#0000ff")}])
    client.call("node.add", name="n", model="m")
    result = frame(client, camera=FRONT, width=64, height=64)
    assert (pixels(result["png"])[5:-5, 5:-5] == (0, 0, 255, 255)).all()
    assert (triangles(result) < sum(counts) / 3 / 2) == is_simplified


def test_a_light_scene_is_left_alone(client):
    mesh = hills(100)
    as_gltf(mesh).show(client)
    assert triangles(frame(client, width=32, height=32)) == len(mesh["indices"])


def test_fewer_triangles_are_drawn_from_farther_away_and_all_from_close_by(client):
    show(client, hills)
    counts = [triangles(frame(client, camera={**ASKEW, "eye": [0, 0, distance]})) for distance in (0.4, 5, 20, 80)]
    assert counts[0] == 2 * (SIDE - 1) ** 2 and counts == sorted(set(counts), reverse=True)


def test_each_instance_has_its_own_level(client):
    places = [[0, 0, 0], [3, 3, -10], [-9, 9, -50]]
    show(client, hills, {**ASKEW, "eye": [0, 0, 7]})
    alone = []
    for place in places:
        client.call("node.set", name="model", translation=place)
        alone.append(triangles(frame(client)))
    client.call("node.set", name="model", translation=[0, 0, 0], instances={"translations": np.array(places)})
    auto, full = both(client)
    assert triangles(auto) == sum(alone) and len(set(alone)) == len(places)
    assert_alike(auto, full)


def test_a_crowd_of_specks_keeps_its_outlines(client):
    points, faces = pebble(40)
    client.call("model.create", name="m", positions=points, indices=faces[:, ::-1].copy())
    places = [[2 * x, 2 * y, 0] for x in range(15) for y in range(10)]
    client.call("node.add", name="n", model="m", instances={"translations": np.array(places, "f4")})
    assert decibels(*both(client, width=64, height=64)) > 35


def test_data_passes_objects_and_picks_use_the_full_model(client):
    show(client, hills, label=3)
    client.call("node.add", name="behind", model="model", translation=[0.7, 0.5, -1], label=4)
    auto, full = both(client, passes=["color", *DATA], objects=True, depth_format="f32")
    assert all(auto[key] == full[key] for key in [*DATA, "objects", "ids"])
    assert auto["png"] == frame(client)["png"] != full["png"]
    assert triangles(frame(client, passes=DATA)) == triangles(full)
    positions = np.frombuffer(full["position"], "<f4").reshape(128, 128, 3)
    for x, y in (40, 50), (64, 64), (90, 70):
        assert client.call("frame.pick", x=x, y=y, **SIZE)["point"] == pytest.approx(positions[y, x], abs=2e-5)


@pytest.mark.parametrize("material, look", [
    ({"wireframe": True}, {}), ({}, {"wireframe": True}), ({"edges": "#000000"}, {}),
    ({}, {"section": {"normal": [1, 0, 0]}}), ({}, {"outline": {"angle": 5}})])
def test_what_shows_the_triangles_themselves_keeps_them_all(client, material, look):
    show(client, hills, material=material)
    assert frame(client, look=look)["png"] == frame(client, look=look, detail="full")["png"]


def test_a_users_shader_gets_every_triangle(client):
    client.call("shader.create", name="s", vertex=VERTEX, fragment=fragment("", "vec4(1.0)"))
    show(client, hills, material={"shader": "s"})
    assert triangles(frame(client)) == 2 * (SIDE - 1) ** 2


def test_a_morphed_mesh_keeps_its_triangles(client):
    mesh = hills(SIDE)
    gltf = as_gltf(mesh)
    gltf["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor(mesh["positions"] * [0, 0, 1], 3)}]
    gltf["meshes"][0]["weights"] = [1]
    gltf.show(client)
    assert triangles(frame(client)) == len(mesh["indices"])


def test_bytes_do_not_depend_on_what_was_drawn_before_or_at_the_same_time(client, start_daemon):
    sizes = [{"width": size, "height": size} for size in (128, 24, 64)]
    show(client, seams)
    expected = [frame(client, **size)["png"] for size in sizes]
    with start_daemon().connect() as other:
        show(other, seams)
        views = other.call("frame.render", views=sizes[::-1] * 2, binary=True)["views"]
    assert [view["png"] for view in views] == expected[::-1] * 2


def test_a_scene_of_many_models_keeps_its_levels_in_one_block(start_daemon):
    daemon = start_daemon("--workers", "1")

    def count_blocks():
        with open(f"/proc/{daemon.process.pid}/maps") as maps:
            return maps.read().count("memfd:diorama")

    with daemon.connect() as client:
        for i in range(150):
            client.call("model.create", name=f"m{i}", **hills(34))
            client.call("node.add", name=f"n{i}", model=f"m{i}", translation=[2 * (i % 15), 2 * (i // 15), 0])
        before = count_blocks()
        auto, full = both(client, width=64, height=64)
        assert count_blocks() - before < 10 and decibels(auto, full) > 35
        client.call("model.update", name="m7", positions=hills(34)["positions"])
        assert frame(client, width=64, height=64)["png"] == auto["png"]


def test_the_memory_that_a_level_needs_does_not_depend_on_the_cores(start_daemon):
    def draw_on(cores):
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores)
        try:
            daemon = start_daemon("--max-memory", "56", "--workers", "1")
        finally:
            os.sched_setaffinity(0, allowed)
        with daemon.connect() as client:
            client.call("model.create", name="m", **hills(SIDE))
            client.call("node.add", name="n", model="m")
            return frame(client)["png"]

    cores = os.sched_getaffinity(0)
    assert draw_on({min(cores)}) == draw_on(cores)


def test_a_model_that_changes_gets_new_levels(client):
    client.call("model.create", name="m", **hills(SIDE))
    client.call("node.add", name="n", model="m")
    client.call("camera.set", **ASKEW)
    both(client)
    client.call("model.update", name="m", positions=hills(SIDE)["positions"] * [1, 1, -1])
    assert_alike(*both(client))


def test_repeated_reversed_and_degenerate_triangles_do_no_harm(client):
    mesh = hills(SIDE)
    faces = mesh["indices"]
    mesh["indices"] = np.concatenate([faces, faces[::50, ::-1], faces[::70], faces[::90, [0, 0, 1]],
                                      np.column_stack([np.zeros(40, int), faces[:40, 1:]])])
    mesh["positions"][1000:1010] = mesh["positions"][1000]
    as_gltf(mesh).show(client)
    client.call("camera.set", **ASKEW)
    assert_alike(*both(client))


def test_detail_has_two_values(client):
    assert "detail" in refusal(client, "frame.render", detail="low").message


def test_levels_are_built_at_the_limit_of_memory(start_daemon):
    with start_daemon("--max-memory", "100").connect() as client:
        client.call("model.create", name="m", **hills(SIDE))
        client.call("node.add", name="n", model="m")
        expected = both(client)[0]["png"]
        with pytest.raises(Error, match="--max-memory"):
            for i in range(100):
                client.call("model.create", name=f"cloud{i}", mode="points", positions=np.full((200_000, 3), i, "f4"))
        assert frame(client)["png"] == expected


def test_a_part_whose_level_might_not_fit_in_memory_is_drawn_in_full(start_daemon):
    with start_daemon("--max-memory", "32").connect() as client:
        mesh = hills(SIDE)
        client.call("model.create", name="m", **mesh)
        client.call("node.add", name="n", model="m")
        assert triangles(frame(client)) == len(mesh["indices"])
