"""Invalid points, sRGB colours and rows of indices in model.create."""

import numpy as np
import pytest

from diorama import Error

NAN, INF = float("nan"), float("inf")
ROW = np.array([[-2, 0, 0], [NAN, 0, 0], [0, 0, 0], [1, -INF, 0], [2, 0, 0]])
COLORS = np.array([[1, 0, 0], [1, 1, 1], [0, 1, 0], [NAN, NAN, NAN], [0, 0, 1]])
RED, GREEN, BLUE, NOTHING = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


def colors_along_x(client):
    """Those at x = -2, 0 and 2."""
    frame = client.capture(width=50, height=10, camera={"eye": [0, 0, 5], "projection": "orthographic", "height": 1})
    return frame.color[5, [5, 25, 45]].tolist()


def show(client, **node):
    client.node.add("it", model="it", material={"unlit": True, "point_size": 6}, **node)


def test_invalid_points_are_dropped_with_their_colours(client):
    report = client.model.create("it", mode="points", positions=ROW, colors=COLORS)
    assert (report["points"], report["bounds"]) == (3, [[-2, 0, 0], [2, 0, 0]])
    assert report["warnings"] == ["2 points are left out, since they have NaN or infinite values"]
    show(client)
    assert colors_along_x(client) == [RED, GREEN, BLUE]


def test_an_invalid_normal_drops_its_point_and_a_list_may_hold_nan(client):
    report = client.model.create("it", mode="points", positions=[0, 0, 0, 1, 1, 1], normals=[0, 0, 1, NAN, 0, 0])
    assert report["bounds"] == [[0, 0, 0], [0, 0, 0]] and "1 point is left out" in report["warnings"][0]


def test_indices_and_parts_still_mean_the_points_that_were_given(client):
    client.model.create("it", positions=ROW, colors=COLORS, indices=[4, 3, 1, 2, 0], parts=[
        {"name": name, "mode": "points", "offset": offset, "count": count}
        for name, offset, count in [("blue", 0, 2), ("hole", 2, 1), ("green", 3, 1), ("red", 4, 1)]])
    assert [(part["name"], part["count"]) for part in client.model.get("it")["parts"]] == [
        ("blue", 1), ("hole", 0), ("green", 1), ("red", 1)]
    show(client, parts={"green": {"visible": False}})
    assert colors_along_x(client) == [RED, NOTHING, BLUE]


def test_an_update_pairs_its_positions_with_all_the_first_colours(client):
    client.model.create("it", mode="points", positions=ROW, colors=np.nan_to_num(COLORS))
    show(client)
    moved = np.full((5, 3), NAN)
    moved[1] = 0
    assert client.model.update("it", positions=moved)["points"] == 1
    assert colors_along_x(client) == [NOTHING, [255] * 4, NOTHING]
    assert client.model.update("it", positions=np.zeros((5, 3)))["warnings"] == []


def test_a_cloud_with_holes_and_srgb_colours_is_stored_and_exported(start_daemon, tmp_path, client):
    levels = np.array([[200, 100, 50]] * 5, np.uint8)
    with start_daemon("--state-dir", tmp_path) as first, first.connect() as writer:
        writer.scene.open("cloud")
        writer.model.create("it", mode="points", positions=ROW, colors=levels, srgb=True)
        show(writer)
        client.scene.import_(writer.scene.export()["document"])
    with start_daemon("--state-dir", tmp_path).connect() as reader:
        reader.scene.open("cloud")
        assert colors_along_x(reader) == colors_along_x(client) == [[200, 100, 50, 255]] * 3


@pytest.mark.parametrize("params, message", [
    ({"mode": "points", "positions": np.full((2, 3), NAN)}, "every point has a value that is not a finite"),
    ({"mode": "points", "positions": ROW, "indices": [1, 3]}, "every point has a value that is not a finite"),
    ({"mode": "points", "positions": np.full((2, 3), 1e30)}, r"positions holds 1e\+30"),
    ({"positions": ROW[:3]}, "positions holds nan.* in row 1"),
    ({"positions": np.eye(4, 3), "indices": [[0, 1, 2, 3]] * 3}, "rows of 4, but mode triangles needs rows of 3"),
    ({"positions": np.eye(3), "indices": np.array([0, 1, 2 ** 32 + 2])}, r"indices\[2\] is 4.29497e\+09"),
    ({"positions": np.eye(3), "colors": np.eye(3) * 200, "srgb": True}, "colors holds 200, but sRGB goes from 0 to 1"),
])
def test_what_cannot_be_drawn_is_refused(client, params, message):
    with pytest.raises(Error, match=message):
        client.model.create("it", **params)


def test_bytes_are_linear_unless_they_are_declared_srgb_and_an_update_keeps_that(client):
    grey = np.full((3, 3), 128, np.uint8)
    client.model.create("it", mode="points", positions=ROW[::2], colors=grey)
    show(client)
    assert colors_along_x(client)[1] == [188, 188, 188, 255]  # 1.055 * (128 / 255) ** (1 / 2.4) - 0.055
    client.model.update("it", srgb=True)
    assert colors_along_x(client)[1] == [128, 128, 128, 255]
    client.model.update("it", colors=grey // 2)
    assert colors_along_x(client)[1] == [64, 64, 64, 255]


def test_instances_take_srgb_colours(client):
    client.model.create("it", shape="box", material={"color": "#ffffff"})
    levels = np.array([[200, 100, 50, 255], [1, 2, 3, 255], [128, 128, 128, 255]], np.uint8)
    show(client, instances={"translations": ROW[::2], "colors": levels, "srgb": True})
    assert colors_along_x(client) == levels.tolist()
