"""Labels, and the label and position passes. After look_flat, ten pixels are one unit."""

import io

import numpy as np
import pytest
from PIL import Image

from label_support import add_disc_of_splats, arrays, labels, show_arm
from shader_support import VERTEX, fragment
from store_support import killed_daemon
from stream_support import SMALL, next_frame
from support import add_square, look_flat, pixels, refusal

ARM = [20, 40, 60, 80]  # the columns of its four squares


@pytest.fixture
def flat(client):
    look_flat(client)
    return client


def test_an_unlabelled_surface_is_0_and_hides_what_is_behind_it(flat):
    add_square(flat, "wall", "#ffffff", scale=2, label=65535)
    add_square(flat, "card", "#ffffff", translation=[2, 0, 1])
    expected = np.zeros((100, 100), int)
    expected[30:70, 30:70] = 65535
    expected[40:60, 60:80] = 0
    assert (labels(flat) == expected).all()
    flat.call("node.set", name="card", label=258)
    expected[40:60, 60:80] = 258
    png = flat.call("frame.render", width=100, height=100, passes=["color", "label"], binary=True)["label"]
    assert (np.asarray(Image.open(io.BytesIO(png))) == expected).all()


def test_a_label_is_inherited_until_a_descendant_has_its_own(flat):
    flat.call("node.add", name="group", label=7)
    add_square(flat, "child", "#ffffff", parent="group", translation=[-3, 0, 0])
    add_square(flat, "grandchild", "#ffffff", parent="child", inherit=False)
    assert list(labels(flat)[50, [20, 50]]) == [7, 7]
    flat.call("node.set", name="child", label=8)
    assert list(labels(flat)[50, [20, 50]]) == [8, 8]
    flat.call("node.set", name="child", label=None)
    flat.call("node.set", name="grandchild", label=9)
    assert list(labels(flat)[50, [20, 50]]) == [7, 9]
    assert {node["name"]: node.get("label") for node in flat.call("scene.get")["nodes"]} == {
        "group": 7, "child": None, "grandchild": 9}


def test_the_innermost_label_wins(flat):
    show_arm(flat, label=1, instances={"translations": [0, 2, 0, 0, -2, 0], "labels": [2, 0]})
    assert labels(flat)[[30, 70]][:, ARM].tolist() == [[2, 2, 2, 2], [1, 1, 1, 1]]
    flat.call("node.set", name="model", nodes={"elbow": {"label": 3}})
    assert labels(flat)[[30, 70]][:, ARM].tolist() == [[2, 3, 3, 2], [1, 3, 3, 1]]
    flat.call("node.set", name="model", nodes={"finger": {"label": 4}}, parts={"palm": {"label": 5}})
    assert labels(flat)[30, ARM].tolist() == [2, 5, 4, 2]
    picks = [flat.call("frame.pick", x=x, y=70, width=100, height=100)["label"] for x in ARM]
    assert picks == [1, 5, 4, 1]
    flat.call("node.set", name="model", label=None, nodes={"finger": {"label": None}}, parts={"palm": {"label": None}})
    assert labels(flat)[70, ARM].tolist() == [0, 3, 3, 0]
    assert flat.call("frame.pick", x=20, y=70, width=100, height=100)["label"] is None


def test_a_robots_link_labels_itself_and_the_links_beneath_it(flat):
    links = "".join(f'<link name="{name}"><visual><geometry><box size="1 1 1"/></geometry></visual></link>'
                    for name in ("base", "arm", "hand"))
    joints = "".join(f'<joint name="to_{child}" type="fixed"><parent link="{parent}"/><child link="{child}"/>'
                     '<origin xyz="2 0 0"/></joint>' for parent, child in (("base", "arm"), ("arm", "hand")))
    flat.call("model.load", name="robot", files={"robot.urdf": f'<robot name="r">{links}{joints}</robot>'.encode()})
    flat.call("node.add", name="robot", model="robot", label=1, nodes={"arm": {"label": 2}})
    assert list(labels(flat)[50, [50, 70, 90]]) == [1, 2, 2]


def test_instances_are_relabelled_without_their_transforms(flat):
    add_square(flat, "cards", "#ffffff", label=1, instances={"translations": [-3, 0, 0, 3, 0, 0]})
    flat.call("node.set", name="cards", instances={"labels": {"data": bytes([0, 0, 1, 1]), "type": "u16"}})
    assert "but 2 are needed" in refusal(flat, "node.set", name="cards", instances={"labels": [5]}).message
    assert "holds -1" in refusal(flat, "node.set", name="cards", instances={"labels": [5, -1]}).message
    assert list(labels(flat)[50, [20, 80]]) == [1, 257]
    flat.call("node.set", name="cards", instances={"labels": None})
    assert list(labels(flat)[50, [20, 80]]) == [1, 1]


def test_labels_stay_when_culling_changes_the_ids(flat):
    add_square(flat, "first", "#ffffff", translation=[-3, 0, 0], label=10)
    add_square(flat, "second", "#ffffff", label=20)
    before = arrays(flat, "id", "label")
    flat.call("node.set", name="first", translation=[-30, 0, 0])
    after = arrays(flat, "id", "label")
    assert [(frame["id"][50, 50], frame["label"][50, 50]) for frame in (before, after)] == [(2, 20), (1, 20)]


@pytest.mark.parametrize("params, message", [
    ({"label": 0}, "1 and 65535"), ({"label": 65536}, "1 and 65535"), ({"label": 1.5}, "label"),
    ({"parts": {"0": {"label": -1}}}, "1 and 65535"), ({"nodes": {"knee": {"label": 1}}}, "no node 'knee'"),
    ({"instances": {"labels": [1]}}, "no instances to label"),
    ({"instances": {"translations": [0] * 6, "labels": [1]}}, "labels has 1 rows"),
    ({"instances": {"translations": [0] * 3, "labels": [65536]}}, "labels holds 65536"),
    ({"instances": {"translations": [0] * 3, "labels": [0.5]}}, "labels holds 0.5")])
def test_a_bad_label_is_refused(client, params, message):
    show_arm(client)
    assert message in refusal(client, "node.set", name="model", **params).message


@pytest.mark.parametrize("count", [3, 300], ids=["in a row", "in files"])
def test_labels_survive_the_state_directory_and_export(tmp_path, client, count):
    translations = np.zeros((count, 3))
    translations[:, 1] = 2 * (np.arange(count) - count + 2)
    numbers = 1000 + np.arange(count)
    numbers[-2] = 0
    expected = [[own, 3, 5, own] for own in (999 + count, 1, 997 + count)]
    with killed_daemon(tmp_path, "kept") as first:
        look_flat(first)
        show_arm(first, label=1, nodes={"elbow": {"label": 3}}, parts={"nail": {"label": 4}},
                 instances={"translations": translations.ravel().tolist(), "labels": numbers.tolist()})
        first.call("node.set", name="model", parts={"nail": {"label": 5}})
    with killed_daemon(tmp_path, "kept") as second:
        client.call("scene.import", document=second.call("scene.export", binary=True)["document"])
        for each in (second, client):
            assert labels(each)[30:90:20, ARM].tolist() == expected


@pytest.mark.parametrize("lens", [{"fov": 70}, {"projection": "orthographic", "height": 9},
                                  {"intrinsics": {"fx": 80, "fy": 60, "cx": 30, "cy": 55}}])
@pytest.mark.parametrize("centre", [0, 1e5])
def test_positions_lie_on_the_surface_as_picks_do(client, lens, centre):
    add_square(client, "floor", "#ffffff", scale=3, translation=[centre, 0, 0.25])
    client.call("camera.set", eye=[centre + 2, 3, 7], target=[centre, 0, 0], **lens)
    frame = arrays(client, "depth", "position", width=90)
    position, seen = frame["position"], frame["depth"] > 0
    assert 1000 < seen.sum() < 8000 and (np.isnan(position) == ~seen[..., None]).all()
    assert abs(position[seen][:, 2] - 0.25).max() < 1e-3
    for y, x in np.argwhere(seen)[::500].tolist():
        point = client.call("frame.pick", x=x, y=y, width=90, height=100)["point"]
        assert np.allclose(position[y, x], point, rtol=1e-7, atol=1e-5)


def test_raw_passes_hold_what_the_pngs_do(flat):
    add_square(flat, "card", "#ffffff", rotation={"euler": [0, 30, 0]}, label=300)
    names = ["color", "depth", "normal", "id", "label", "position"]
    raw = arrays(flat, *names)
    encoded = flat.call("frame.render", width=100, height=100, passes=names, binary=True)
    assert "depth_scale" not in raw and encoded["position"] == raw["position"].tobytes()
    seen = pixels(encoded["id"])[..., 0] == 1
    assert seen.sum() == 18 * 20 and (raw["id"] == seen).all()
    assert np.allclose(raw["normal"], np.multiply.outer(seen, [0.5, 0, 0.75 ** 0.5]), atol=1e-4)
    for name in names[1:]:
        assert arrays(flat, name)[name].tobytes() == raw[name].tobytes(), name


def test_every_kind_of_surface_has_a_label_and_a_position(flat):
    flat.call("shader.create", name="plain", vertex=VERTEX, fragment=fragment("", "vec4(1)"))
    add_square(flat, "shaded", "#ffffff", translation=[-3, 3, 1], material={"shader": "plain"}, label=1)
    flat.call("model.create", name="dot", mode="points", positions=[0, 3, 2])
    flat.call("node.add", name="dot", model="dot", material={"point_size": 8}, label=2)
    flat.call("model.create", name="line", mode="lines", positions=[2, 3, 3, 4, 3, 3])
    flat.call("node.add", name="line", model="line", material={"line_width": 4}, label=3)
    add_disc_of_splats(flat, "disc", translation=[-3, -3, 4], label=4)
    flat.call("model.create", name="ball", shape="sphere", radius=1)
    flat.call("node.add", name="ball", model="ball", translation=[0, -3, 5], label=5)
    flat.call("scene.set", section={"normal": [0, 0, 1], "point": [0, 0, 5], "cap_color": "#ff0000"})
    frame = arrays(flat, "label", "position")
    assert (labels(flat) == frame["label"]).all()
    for label, (x, y) in enumerate([(20, 20), (50, 20), (80, 20), (20, 80), (50, 80)], 1):
        assert frame["label"][y, x] == label
        assert np.allclose(frame["position"][y, x], [x / 10 - 4.95, 4.95 - y / 10, label], atol=1e-3)


@pytest.mark.parametrize("inside_out", [False, True])
def test_a_cap_has_its_solids_label_whatever_touches_it_or_lies_inside_it(flat, inside_out):
    flat.call("model.create", name="box", shape="box")
    flat.call("node.add", name="block", model="box", scale=[4, 4, 2], translation=[0, 0, 1], label=1)
    if inside_out:
        corners = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
        faces = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
        flat.call("model.create", name="inverted", positions=np.ravel(corners).tolist(),
                  indices=np.array(faces)[:, [0, 1, 2, 0, 2, 3]].ravel().tolist())
        flat.call("node.set", name="block", model="inverted")
    flat.call("node.add", name="buried", model="box", scale=[1, 1, 0.5], translation=[0, 0, 0.5], label=2)
    add_square(flat, "floor", "#ffffff", scale=4, label=3)
    flat.call("scene.set", section={"normal": [0, 0, 1], "point": [0, 0, 1], "cap_color": "#ff0000"})
    frame = arrays(flat, "label", "id", "depth", objects=True)
    assert [(each["pixels"], each["hidden"]) for each in frame["objects"]] == [(1600, 0), (0, 1), (4800, 0.25)]
    assert frame["ids"] == [None, "block", "buried", "floor"] and (frame["id"] == frame["label"]).all()
    assert np.allclose(frame["depth"][30:70, 30:70], 49, atol=1e-3)


def test_cut_solids_that_touch_keep_their_own_caps(client):
    client.call("model.create", name="box", shape="box")
    client.call("node.add", name="pair", model="box",
                instances={"translations": [-0.5, 0, 0, 0.5, 0, 0], "labels": [1, 2]})
    client.call("scene.set", section={"normal": [0, 0, 1], "point": [0, 0, 0], "cap_color": "#ff0000"})
    for side in (-3, 3):
        frame = arrays(client, "label", "position", camera={"eye": [side, 0.5, 3], "target": [0, 0, 0]})
        x, _, z = frame["position"].transpose(2, 0, 1)
        cap = (abs(z) < 1e-3) & (abs(x) > 0.05)
        assert cap.sum() > 1000 and (frame["label"][cap] == 1 + (x[cap] > 0)).all()


def test_a_tiled_frame_has_each_row_in_its_place(flat):
    add_square(flat, "strip", "#ffffff", scale=[0.1, 4, 1], label=9)
    frame = arrays(flat, "label", "position", width=2000, height=2200)
    assert (frame["label"] == 9).sum() == 44 * 1760 and frame["label"][220:1980, 978:1022].all()
    assert np.allclose(frame["position"][220:1980, 1000, 1], 5 - (np.arange(220, 1980) + 0.5) / 220, atol=1e-5)


def test_a_stream_follows_a_change_of_label(flat):
    add_square(flat, "card", "#ffffff", label=1)
    flat.call("stream.start", **SMALL, format="raw", passes=["label"])
    for label in (1, 2):
        assert np.frombuffer(next_frame(flat)["label"], "<u2").sum() == 400 * label
        flat.call("node.set", name="card", label=label + 1)
