"""What `diorama dataset` draws and writes: cameras, poses, light, labels and annotations."""

import hashlib
import json
import math
import subprocess

import numpy as np
import pytest

from dataset_support import SCRIPT, array, categories_by_name, read, views, write_recipe
from support import BLUE, RED, ROOT, Cli, files_under, only_if, write, write_brick, write_panel, write_texture

COCO_PYTHON = ROOT / "build/coco/bin/python"
ARM = str(ROOT / "examples/models/arm.urdf")
BALL = "model.create name=ball shape=sphere radius=1 segments=128\nnode.add name=ball model=ball translation=1,2,3\n"
CALIBRATED = {"fx": 150, "fy": 140, "cx": 83.2, "cy": 55.7, "width": 160, "height": 120}


@pytest.fixture
def draw(tmp_path, daemon):
    def draw(script=None, output="out", **recipe):
        if script:
            recipe["scene"] = write(tmp_path / "own.diorama", script).name
        Cli(tmp_path, daemon.address)("dataset", write_recipe(tmp_path, **recipe), "-o", output)
        return tmp_path / output
    return draw


def test_a_recipe_of_two_keys_needs_no_daemon(tmp_path):
    write_brick(tmp_path / "in/brick.obj")
    write(tmp_path / "in/recipe.json", '{"scene": "brick.obj", "count": 1}')
    run = Cli(tmp_path)("dataset", "in/recipe.json", "-o", "out")
    assert run.stdout.split() == ["out/transforms.json", "out/annotations.json"]
    assert files_under(tmp_path / "out") == [
        "annotations.json", "depth/000000.png", "diorama-dataset.json", "images/000000.png", "labels/000000.png",
        "records/000000.json", "transforms.json"]
    [view] = views(tmp_path / "out")
    assert view.color.shape == (512, 512, 4) and categories_by_name(tmp_path / "out") == {"brick": "brick"}
    assert view.lens["camera_angle_x"] == pytest.approx(math.radians(40))
    assert (view.lens["cx"], view.lens["cy"], view.lens["depth_unit_scale_factor"]) == (256, 256, 0.001)


@pytest.mark.parametrize("lens, tolerance", [
    ({"fov": 50}, 0.002),
    ({"intrinsics": CALIBRATED}, 0.002),
    ({"intrinsics": {"fx": 300, "fy": 280, "cx": 166.9, "cy": 111.9, "width": 320, "height": 240}}, 0.002),
    ({"intrinsics": {**CALIBRATED, "distortion": [-0.25, 0.08, 0.004, -0.006, 0.01]}}, 0.015)])
def test_depth_and_transforms_alone_give_the_balls_surface(draw, lens, tolerance):
    """A pixel is 0.02 across on the ball, so half a pixel's slip would show."""
    for view in views(draw(BALL, size=[160, 120], **lens)):
        assert np.abs(np.linalg.norm(view.points(view.depth > 0) - [1, 2, 3], axis=1) - 1).max() < tolerance


def test_one_views_depth_lands_on_anothers(draw):
    first, second = views(draw(scene="scene.diorama", count=2, intrinsics=CALIBRATED, size=[160, 120], cameras={
        "type": "ring", "azimuth": [0, 20], "elevation": 50}))
    columns, rows, depth = second.project(first.points(first.depth > 0))
    there = rows.astype(int), columns.astype(int)
    agree = (np.abs(second.depth[there] - depth) < 0.05) & (second.label[there] == first.label[first.depth > 0])
    assert len(depth) > 2000 and agree.mean() > 0.9  # the rest are hidden, or on edges


@pytest.mark.parametrize("up_axis, eyes", [("y", [(0, 3, 4), (4, 3, 0), (0, 3, -4), (-4, 3, 0)]),
                                           ("z", [(0, -4, 3), (4, 0, 3), (0, 4, 3), (-4, 0, 3)])])
def test_a_ring_goes_evenly_round_the_up_axis(draw, up_axis, eyes):
    ring = {"type": "ring", "elevation": math.degrees(math.atan2(3, 4)), "distance": 5}
    for view, eye in zip(views(draw(BALL, up_axis=up_axis, cameras=ring)), eyes, strict=True):
        assert view.eye - [1, 2, 3] == pytest.approx(eye, abs=1e-5)
        assert view.matrix[:3, 2] * 5 == pytest.approx(eye, abs=1e-5)
        assert view.matrix["xyz".index(up_axis), :2] == pytest.approx([0, 0.8], abs=1e-5)  # upright


def unit(seed, model, index, owner, name):
    digest = hashlib.sha256(f"{seed}\n{model}\n{index}\n{owner}\n{name}".encode()).digest()
    return (int.from_bytes(digest[:8]) >> 11) / 2 ** 53


def test_a_spheres_cameras_follow_the_documented_generator(draw):
    sphere = {"elevation": [-30, 90], "distance": [4, 6], "target": [1, 2, 2]}
    for index, view in enumerate(views(draw(BALL, seed=7, cameras=sphere))):
        turn, height, distance = (unit(7, "", index, "cameras", name) for name in ("azimuth", "elevation", "distance"))
        y = -0.5 + 1.5 * height
        x, z = (math.sqrt(1 - y * y) * part(2 * math.pi * turn) for part in (math.sin, math.cos))
        assert view.eye - [1, 2, 2] == pytest.approx(np.array([x, y, z]) * (4 + 2 * distance))


def test_listed_cameras_with_lenses_of_their_own_are_described_frame_by_frame(draw):
    cameras = [{"eye": [1, 2, 8], "target": [1, 2, 3]}, {"eye": [7, 2, 3], "target": [1, 2, 3], "fov": 90}]
    folder = draw(BALL, cameras=cameras, count=None)
    transforms = read(folder / "transforms.json")
    assert "fl_x" not in transforms
    assert [frame["fl_y"] for frame in transforms["frames"]] == pytest.approx([24 / math.tan(math.radians(20)), 24])
    assert [view.depth[view.depth > 0].min() for view in views(folder)] == pytest.approx([4, 5], abs=0.02)


@only_if(COCO_PYTHON.exists(), "scripts/coco-tools installs pycocotools")
def test_pycocotools_finds_the_label_pictures_in_the_annotations(draw):
    folder = draw(scene="scene.diorama", size=[200, 150], cameras={"zoom": [0.8, 4]}, count=6)
    run = subprocess.run([COCO_PYTHON, ROOT / "tests/socket/programs/check_coco.py", folder], text=True,
                         capture_output=True, env={})
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == pytest.approx({"bbox": 1, "segm": 1})
    coco = read(folder / "annotations.json")
    masks = list(zip(np.load(folder / "masks.npy").astype(int), coco["annotations"]))
    for image in coco["images"]:
        assert sum(mask * each["label"] for mask, each in masks
                   if each["image_id"] == image["id"]).tolist() == array(folder / image["label_file_name"]).tolist()


def test_each_thing_is_an_annotation_of_its_models_category(draw, tmp_path):
    write_brick(tmp_path / "brick.obj")
    more = """
        node.add name=row model=box instances.translations=[-2,0.5,2,0,0.5,2]
        node.add name=pair label=1
        node.add name=half model=ball parent=pair translation=-2,0.5,-2
        node.add name=cup model=ball parent=crate translation=0,1,0 scale=0.5
        add brick.obj --at 2,0,-2 --scale 0.2
        add brick.obj --at 2,0,-1 --scale 0.2
    """
    folder = draw(SCRIPT + more, size=128, cameras={"elevation": 85},
                  nodes={"floor": {"category": False}, "crate": {"category": "caisse à outils"}})
    assert categories_by_name(folder) == {
        "left": "ball", "right": "ball", "cup": "ball", "crate": "caisse à outils", "row[0]": "box", "row[1]": "box",
        "pair": "pair", "brick": "brick", "brick-2": "brick"}
    labels = {each["name"]: each["label"] for each in read(folder / "annotations.json")["annotations"]}
    assert labels["pair"] == 1 and sorted(labels.values()) == list(range(1, 10))
    assert not (tmp_path / "never.png").exists() and (folder / "annotations.json").read_bytes().isascii()


def test_an_annotation_says_how_much_is_hidden(draw, tmp_path):
    write_panel(tmp_path / "panel.obj")
    folder = draw(count=1, size=100, fov=90, cameras=[{"eye": [0, 0, 5], "target": [0, 0, 0]}], nodes={
        "far": {"model": "panel.obj"}, "near": {"model": "panel.obj", "position": [0.5, 0, 2.5], "scale": 0.5}})
    assert [(each["name"], each["bbox"], each["area"], each["hidden"])
            for each in read(folder / "annotations.json")["annotations"]] == [
        ("far", [40, 40, 10, 20], 200, 0.5), ("near", [50, 40, 20, 20], 400, 0)]


def test_an_exported_scene_gives_the_pictures_of_its_script(draw, tmp_path):
    write(tmp_path / "export.diorama", SCRIPT + "scene export -o exported.json\n")
    Cli(tmp_path)("run", "export.diorama")
    one, other = draw(scene="exported.json"), draw(scene="scene.diorama", output="other")
    for name in ("images/000003.png", "annotations.json"):
        assert (one / name).read_bytes() == (other / name).read_bytes()


@pytest.mark.parametrize("rotation", [[0, 360], [[0, 90], 10, [-40, 40]], "any"])
def test_the_pose_in_a_record_is_the_one_that_is_drawn(draw, tmp_path, rotation):
    write_brick(tmp_path / "brick.obj")
    folder = draw(nodes={"brick": {"model": "brick.obj", "size": 1, "position": [[-1, 1], 0, [2, 3]],
                                   "rotation": rotation, "scale": [1, 2]}}, size=96)
    places = set()
    for index, view in enumerate(views(folder)):
        [node] = read(folder / f"records/{index:06}.json")["nodes"]
        axis, w = -np.array(node["rotation"][:3]), node["rotation"][3]
        moved = view.points(view.depth > 0) - node["translation"]
        local = (moved + 2 * np.cross(axis, np.cross(axis, moved) + w * moved)) / node["scale"]
        assert len(local) > 20 and np.abs((np.abs(local - [2, 1, 0.5]) - [2, 1, 0.5]).max(axis=1)).max() < 0.01
        foot = np.array([2, 0, 0.5]) * node["scale"]
        x, y, z = foot + 2 * np.cross(-axis, np.cross(-axis, foot) + w * foot) + node["translation"]
        assert -1 <= x <= 1 and y == pytest.approx(0, abs=1e-9) and 2 <= z <= 3 and 0.25 <= node["scale"][0] <= 0.5
        places.add(x)
    assert len(places) == 4


def test_a_robots_joints_take_values_within_their_limits(draw, client):
    folder = draw(nodes={"arm": {"model": ARM, "joints": "any"}}, cameras=[{"eye": [0, 0.4, 3], "target": [0, 0.4, 0]}])
    client.load("arm", ARM)
    limits = {joint["name"]: joint["limits"] or [-math.pi, math.pi]
              for joint in client.call("model.get", name="arm")["joints"]}
    for index in range(4):
        joints = read(folder / f"records/{index:06}.json")["nodes"][0]["joints"]
        assert set(joints) == {"base", "shoulder", "elbow", "wrist", "finger"}
        assert all(limits[name][0] <= value <= limits[name][1] for name, value in joints.items())
    assert len({view.depth.tobytes() for view in views(folder)}) == 4


@pytest.mark.parametrize("up_axis, side", [("y", [3, 2 * 3 ** 0.5, 3 ** 0.5]), ("z", [3, -3 ** 0.5, 2 * 3 ** 0.5])])
def test_the_light_comes_from_its_azimuth_and_elevation(draw, up_axis, side):
    light = {"azimuth": 60, "elevation": 45, "ambient": 0, "intensity": 0.5, "shadow": False}
    [view] = views(draw(BALL + "node.set name=ball material.roughness=1 material.specular=0", up_axis=up_axis, count=1,
                        light=light, cameras={"azimuth": 60, "elevation": 30}))
    brightest = view.color[..., 0] >= view.color[..., 0].max() - 4
    assert view.points(brightest).mean(axis=0) - [1, 2, 3] == pytest.approx(side / np.linalg.norm(side), abs=0.08)


def test_backgrounds_come_from_the_list_and_its_folders(draw, tmp_path):
    shades = {f"photos/more/{shade}.PNG": (shade, 0, 255, 255) for shade in range(0, 240, 20)}
    for name, color in shades.items():
        write_texture(tmp_path / name, color)
    write(tmp_path / "photos/notes.txt", "not a picture")
    folder = draw(BALL, count=60, size=16, backgrounds=["#ff0000", "photos", "photos", "random"])
    chosen = [read(folder / f"records/{index:06}.json")["background"] for index in range(60)]
    for name, view in zip(chosen, views(folder)):
        assert tuple(view.color[0, 0, :3]) == tuple(shades.get(name) or bytes.fromhex(name[1:]))[:3]
    assert len(set(chosen) & set(shades)) > 8 and "#ff0000" in chosen and len(set(chosen) - set(shades)) > 5


def test_each_frame_is_lit_by_one_of_the_environments(draw, tmp_path):
    for name, color in (("red", RED), ("blue", BLUE)):
        write(tmp_path / f"skies/{name}.hdr", b"#?RADIANCE\n\n-Y 1 +X 1\n" + bytes([*color[:3], 128]))
    folder = draw(BALL, count=8, environments="skies", look={"exposure": [0.5, 1]})
    records = [read(folder / f"records/{index:06}.json") for index in range(8)]
    assert {(record["environment"], view.color[24, 32, :3].argmax())
            for record, view in zip(records, views(folder))} == {("skies/red.hdr", 0), ("skies/blue.hdr", 2)}
    assert len({record["look"]["exposure"] for record in records}) == 8


def test_each_model_of_a_folder_is_framed_by_its_own_size(draw, tmp_path):
    for name, side in (("signs/large", 2000), ("signs/deep/small", 0.002), ("plain", 2)):
        write_panel(tmp_path / f"shapes/{name}.obj", side, side)
    folder = draw(models="shapes", count=1, size=100, fov=90, cameras={"azimuth": 0, "elevation": 0}, format="jpeg",
                  normals=True)
    assert categories_by_name(folder) == {
        "plain.obj": "plain", "signs/deep/small.obj": "signs", "signs/large.obj": "signs"}
    coco = read(folder / "annotations.json")
    assert [each["bbox"] for each in coco["annotations"]] == [[26, 26, 48, 48]] * 3
    assert coco["images"][2]["file_name"] == "signs/large.obj/images/000000.jpg"
    for name, side in (("signs/large", 2000), ("signs/deep/small", 0.002)):
        [view] = views(folder / f"{name}.obj")
        assert view.depth[50, 50] == pytest.approx(side / 2 ** 0.5 / math.sin(math.atan(0.92)), rel=1e-3)
        assert view.color.shape == (100, 100, 3)
    assert array(folder / "plain.obj/normals/000000.png")[50, 50, 2] == 255


def test_a_lone_model_stays_in_the_picture_in_every_pose(draw, tmp_path):
    write_brick(tmp_path / "shapes/brick.obj")
    folder = draw(models="shapes", count=12,
                  pose={"size": 1, "rotation": "any", "scale": [0.5, 2], "category": "block"})
    assert categories_by_name(folder) == {"brick.obj": "block"}
    for view in views(folder / "brick.obj"):
        assert view.label[24, 32] == 1 and not view.label[[0, -1]].any() and not view.label[:, [0, -1]].any()
        assert np.linalg.norm(view.eye) == pytest.approx(
            2 * math.hypot(0.5, 0.25, 0.125) / math.sin(math.atan(0.92 * math.tan(math.radians(20)))))


def test_a_listed_camera_rides_on_a_robots_link(draw, client):
    cameras = [{"node": "arm", "inner": "camera_link"}, {"eye": [0, 0, 3], "target": [0, 0, 0]}]
    folder = draw(nodes={"arm": {"model": ARM, "joints": "any"}}, cameras=cameras)
    client.load("arm", ARM)
    client.call("node.add", model="arm", **read(folder / "records/000002.json")["nodes"][0])
    link = client.call("node.get", name="arm")["inner"]["camera_link"]
    assert [list(view.eye) for view in views(folder)[2:]] == [pytest.approx(link[12:15]), pytest.approx([0, 0, 3])]


def test_labelled_links_are_things_of_their_own(draw):
    folder = draw(f"add {ARM} --name arm\nnode.set name=arm nodes.forearm.label=7", size=128, cameras="ring")
    assert categories_by_name(folder) == {"arm": "arm", "arm/forearm": "forearm"}


def test_a_backdrop_is_no_part_of_its_parent(draw):
    folder = draw(SCRIPT + "node.set name=floor parent=crate keep_world=true", nodes={"floor": {"category": False}},
                  count=1, cameras=[{"eye": [-2, 5, 2], "target": [-2, 0, 2], "up": [0, 0, -1], "fov": 5}])
    assert views(folder)[0].depth.all() and categories_by_name(folder) == {}
