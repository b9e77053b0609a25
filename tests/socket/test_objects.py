"""The `objects` of a frame. After look_flat, ten pixels are one unit."""

import numpy as np
import pytest

from label_support import add_disc_of_splats, arrays, labels
from shader_support import VERTEX, fragment
from stream_support import SMALL, next_frame
from support import add_square, look_flat


@pytest.fixture
def flat(client):
    look_flat(client)
    return client


def objects(client, **options):
    return client.call("frame.render", **{"width": 100, "height": 100, "objects": True, **options})["objects"]


def entry(label, pixels, box, alone):
    return {"label": label, "pixels": pixels, "box": box, "hidden": 1 - pixels / alone}


def entry_of(label, visible, alone):
    """From two masks."""
    rows, columns = np.nonzero(visible)
    box = [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1] if visible.any() else [0, 0, 0, 0]
    return entry(label, visible.sum(), box, alone.sum())


def test_each_label_in_view_is_listed_in_order(flat):
    assert objects(flat) == []
    add_square(flat, "front", "#ffffff", translation=[1, 1, 1], label=9)
    add_square(flat, "quarter hidden", "#ffffff", label=65535)
    add_square(flat, "wholly hidden", "#ffffff", translation=[1, 1, -1], scale=0.5, label=3)
    add_square(flat, "at the border", "#ffffff", translation=[-5, -4, 0], label=4)
    add_square(flat, "unlabelled", "#ffffff", translation=[-5, -5.5, 1])
    add_square(flat, "outside", "#ffffff", translation=[6.02, 0, 0], label=5)
    add_square(flat, "facing away", "#ffffff", translation=[3, -3, 0], rotation={"euler": [0, 180, 0]}, label=6,
               material={"double_sided": False})
    expected = [entry(3, 0, [0, 0, 0, 0], 100), entry(4, 150, [0, 80, 10, 15], 200),
                entry(9, 400, [50, 30, 20, 20], 400), entry(65535, 300, [40, 40, 20, 20], 400)]
    for passes in (["color"], ["label"], ["depth", "normal", "id"]):
        assert objects(flat, passes=passes) == expected
    assert "objects" not in flat.call("frame.render", width=8, height=8)


def test_a_label_does_not_hide_itself(flat):
    add_square(flat, "cards", "#ffffff", label=1, instances={"translations": [0, 0, 0, 1, 0, 1, -4, 4, 0]})
    assert objects(flat) == [entry(1, 1000, [0, 0, 70, 60], 1000)]
    add_square(flat, "cover", "#ffffff", translation=[-4, 4, 1])
    assert objects(flat) == [entry(1, 600, [40, 40, 30, 20], 1000)]


def test_a_pile_deeper_than_a_round_of_layers(flat):
    """Each card is a pixel to the right of the one behind it."""
    count = 150
    add_square(flat, "cards", "#ffffff", instances={
        "translations": [value for i in range(count) for value in (i / 10 - 4, 0, i / 10)],
        "scales": [8, 1, 1] * count, "labels": list(range(1, count + 1))})
    assert objects(flat, width=400) == [entry(i + 1, 20 * width, [80 + i, 40, width, 20], 3200)
                                        for i, width in enumerate([1] * (count - 1) + [160])]


def test_thousands_of_instances(flat):
    """Squares of four pixels, in tiles of a grid. A nearer one covers a quarter of each."""
    cells = [(x, y) for y in range(50) for x in range(50)]
    add_square(flat, "cards", "#ffffff", instances={
        "translations": [value for z in (0, 1) for x, y in cells
                         for value in ((4 * x + 1 + z) / 20 - 5, 5 - (4 * y + 1 + z) / 20, z)],
        "scales": [0.05] * 5000, "labels": list(range(1, 5001))})
    assert objects(flat, width=200, height=200) == [
        entry(2500 * z + i + 1, 3 + z, [4 * x + z, 4 * y + z, 2, 2], 4)
        for z in (0, 1) for i, (x, y) in enumerate(cells)]


def test_a_tiled_frame_counts_each_row_once(flat):
    add_square(flat, "strip", "#ffffff", scale=[0.1, 4, 1], label=1)
    add_square(flat, "cover", "#ffffff", translation=[0, 0, 1], label=2)
    assert objects(flat, width=2000, height=2200, passes=["label"]) == [
        entry(1, 44 * 1320, [978, 220, 44, 1760], 44 * 1760), entry(2, 440 * 440, [780, 880, 440, 440], 440 * 440)]


def add_every_kind(client):
    """Each is a node whose name is its label. The floor reaches behind the eye."""
    client.call("shader.create", name="moved", vertex=VERTEX, fragment=fragment("", "vec4(1)"))
    add_square(client, "1", "#ffffff", material={"shader": "moved", "uniforms": {"shift": [-2, 1, -2]}})
    client.call("model.create", name="dots", mode="points", positions=[0, 0, 0, 1, 1, 1.5])
    client.call("node.add", name="2", model="dots", material={"point_size": 14})
    client.call("model.create", name="line", mode="lines", positions=[-3, 0, -1, 3, 0, 1])
    client.call("node.add", name="3", model="line", material={"line_width": 9})
    add_disc_of_splats(client, "4", translation=[1.5, -0.5, -1], scale=[1.5, 0.7, 1], rotation={"euler": [0, 0, 40]})
    add_square(client, "beside the splat", "#ffffff", parent="4", translation=[1, 0, 0], scale=0.5)
    client.call("model.create", name="ball", shape="sphere", radius=1)
    client.call("node.add", name="5", model="ball", translation=[-1, -0.5, 1.5], material={"edges": "#000000"})
    client.call("node.add", name="6", model="ball", translation=[0, 1, -3], material={"wireframe": True})
    add_square(client, "7", "#ffffff", scale=30, translation=[0, -1.2, 0], rotation={"euler": [-90, 0, 0]})
    client.call("scene.set", section={"normal": [1, 0, 0], "point": [2.5, 0, 0]})
    return [str(label) for label in range(1, 8)]


@pytest.mark.parametrize("lens", [{"fov": 50}, {"intrinsics": {"fx": 100, "fy": 100, "cx": 49.5, "cy": 49.5,
                                                               "distortion": [-0.3, 0.1, 0.01, 0, 0]}}],
                         ids=["pinhole", "distorted"])
def test_the_hidden_share_is_that_of_each_label_drawn_alone(client, lens):
    names = add_every_kind(client)
    for name in names:
        client.call("node.set", name=name, label=int(name))
    client.call("camera.set", eye=[0.5, 1, 7], target=[0, 0, 0], near=0.1, far=40, **lens)
    frame = arrays(client, "label", objects=True)
    expected = []
    for shown in names:
        for name in names:
            client.call("node.set", name=name, visible=name == shown)
        expected.append(entry_of(int(shown), frame["label"] == int(shown), labels(client) > 0))
    assert frame["objects"] == expected and sum(0 < each["hidden"] < 1 for each in expected) >= 5


def test_a_stream_lists_objects_only_for_those_who_ask(flat):
    add_square(flat, "card", "#ffffff", label=1)
    flat.call("stream.start", **SMALL, objects=True)
    assert next_frame(flat)["objects"] == [entry(1, 400, [40, 40, 20, 20], 400)]
    flat.call("stream.start", **SMALL)
    assert "objects" not in next_frame(flat)
