"""Shapes, modes, trees of parts, and what one node changes in them."""

import math

import numpy as np
import pytest

from gltf_support import encode_image
from support import (BLUE, CLEAR, GREEN, RED, SQUARE, WHITE, add_square, box_of, centre, draw, look_flat, pixels,
                     refusal, unlit)


@pytest.fixture(autouse=True)
def flat_view(client):
    look_flat(client)


def show(client, node=(), **model):
    report = client.call("model.create", name="m", **model)
    client.call("node.add", **{"name": "n", "model": "m", "material": unlit("#ff0000"), **dict(node)})
    return report


def area(picture):
    """In square units."""
    return pixels(picture)[..., 3].sum() / 255 / 100


@pytest.mark.parametrize("shape, front, top", [
    ({"shape": "box", "size": [6, 4, 2]}, 24, 12),
    ({"shape": "sphere", "radius": 3}, 9 * math.pi, 9 * math.pi),
    ({"shape": "cylinder", "radius": 2, "height": 6}, 24, 4 * math.pi),
    ({"shape": "cone", "radius": 3, "height": 4}, 12, 9 * math.pi),
    ({"shape": "plane", "size": 4}, 0, 16),
    ({"shape": "polygon", "radius": 4, "segments": 5}, 0, 40 * math.sin(2 * math.pi / 5)),
    ({"shape": "ring", "radius": 4, "inner_radius": 3}, 0, 7 * math.pi)])
def test_a_shape_has_its_area_from_the_front_and_above_and_faces_outwards(client, shape, front, top):
    show(client, {"material": unlit("#ff0000", double_sided=False)}, **shape)
    assert area(draw(client, antialias=True)) == pytest.approx(front, rel=0.01)
    client.call("camera.set", eye=[0, 50, 0], target=[0, 0, 0])
    assert area(draw(client, antialias=True)) == pytest.approx(top, rel=0.01)
    picked = client.call("frame.pick", x=50 + 33 * (shape["shape"] == "ring"), y=50, width=100, height=100)
    assert picked["normal"][1] > 0.5 and picked["point"][1] >= -1e-4


def test_axes_are_red_green_and_blue_and_a_grid_has_its_lines(client):
    show(client, {"material": {"line_width": 2}, "rotation": {"euler": [0, 0, 0]}}, shape="axes", size=4)
    picture = draw(client)
    assert (box_of(picture, RED)[2], box_of(picture, GREEN)[1]) == (91, 9)
    client.call("model.create", name="m", shape="grid", size=8, segments=4, material={"color": "#0000ff"})
    client.call("node.set", name="n", rotation={"axis": [1, 0, 0], "angle": 90})
    assert np.flatnonzero(pixels(draw(client))[20, :, 3]).tolist() == [9, 10, 29, 30, 49, 50, 69, 70, 89, 90]


CORNERS = [3 * value for value in SQUARE]
PROBES = {"corner": (20, 79), "bottom": (50, 79), "right": (79, 50), "left": (20, 50), "low": (50, 70),
          "high": (50, 30), "west": (30, 50)}


@pytest.mark.parametrize("mode, indices, covered", [
    ("points", None, "corner"), ("lines", None, "corner bottom"), ("line_strip", None, "corner bottom right"),
    ("line_loop", None, "corner bottom right left"), ("triangles", [0, 1, 2], "bottom right low"),
    ("triangle_strip", None, "bottom right low high"),
    ("triangle_fan", None, "corner bottom right left low high west")])
def test_each_mode_joins_vertices_in_its_own_way(client, mode, indices, covered):
    show(client, {"material": unlit("#ff0000", line_width=4, point_size=4)},
         mode=mode, positions=CORNERS, indices=indices)
    picture = pixels(draw(client))
    found = {name for name, (x, y) in PROBES.items() if picture[y, x, 3]}
    assert found - {"corner"} == set(covered.split()) - {"corner"} and ("corner" in found or "corner" not in covered)


@pytest.mark.parametrize("size", [2, 6, 20])
def test_points_and_lines_are_as_wide_as_asked(client, size):
    show(client, {"material": unlit("#ff0000", line_width=size, point_size=size)}, mode="points", positions=[0, 0, 0])
    assert box_of(draw(client), RED) == (50 - size // 2,) * 2 + (50 + size // 2,) * 2
    client.call("model.create", name="m", mode="lines", positions=[-9, 0, 0, 9, 0, 0])
    assert box_of(draw(client), RED) == (0, 50 - size // 2, 100, 50 + size // 2)


def test_a_wide_line_that_passes_the_eye_is_cut_at_the_near_plane(client):
    show(client, {"material": unlit("#ff0000", line_width=4)}, mode="lines", positions=[0, -1, -5, 0, -1, 5])
    client.call("camera.set", eye=[0, 0, 0], target=[0, 0, -1], projection="perspective", fov=90, near=0.1)
    assert box_of(draw(client), RED) == (48, 58, 52, 100)


@pytest.mark.parametrize("width", [1, 4])
def test_a_wireframe_is_hollow_and_edges_lie_over_the_solid(client, width):
    show(client, {"translation": [0.05, 0.05, 0], "material": unlit("#ff0000", wireframe=True, line_width=width)},
         mode="triangle_fan", positions=CORNERS)
    row = pixels(draw(client))[35]
    assert (tuple(row[20]), tuple(row[40]), tuple(row[80])) == (RED, CLEAR, RED) and row[:40, 3].sum() == 255 * width
    client.call("node.set", name="n", material={"wireframe": None, "edges": "#0000ff"})
    row = pixels(draw(client))[35]
    assert (tuple(row[20]), tuple(row[40]), tuple(row[80])) == (BLUE, RED, BLUE)
    client.call("node.set", name="n", rotation=[0, 1, 0, 0], material={"wireframe": True, "double_sided": False})
    assert area(draw(client)) == 0


def test_flat_shading_gives_each_face_one_normal(client):
    show(client, {"material": {}}, shape="cylinder", radius=4, height=4, segments=6)
    assert len({tuple(pixel) for pixel in pixels(draw(client))[50, 52:80]}) > 10
    client.call("node.set", name="n", material={"flat": True})
    assert np.ptp(pixels(draw(client))[50, 52:80], axis=0).max() <= 1


@pytest.fixture
def arm(client):
    """A red square, and a green one that hangs on a node three units to its right."""
    client.call("model.create", name="arm", mode="triangle_fan", positions=SQUARE, material={"unlit": True},
                nodes=[{"name": "shoulder"}, {"name": "hand", "parent": "shoulder", "translation": [3, 0, 0]}],
                parts=[{"name": "glove", "node": "hand", "material": {"color": "#00ff00"}},
                       {"name": "sleeve", "material": {"color": "#ff0000"}}])
    for name, y in (("upper", 2), ("lower", -2)):
        client.call("node.add", name=name, model="arm", translation=[0, y, 0])
    return client


def test_model_get_shows_the_names_to_address(arm):
    model = arm.call("model.get", name="arm")
    assert [(node["name"], node["parent"]) for node in model["nodes"]] == [("", None), ("shoulder", 0), ("hand", 1)]
    assert [(part["name"], part["count"]) for part in model["parts"]] == [("sleeve", 4), ("glove", 4)]
    assert "model.get" in refusal(arm, "node.set", name="upper", parts={"boot": {"visible": False}}).message


def test_overrides_touch_one_instance_only_and_can_be_taken_back(arm):
    plain = draw(arm)
    arm.call("node.set", name="upper", nodes={"shoulder": {"rotation": {"euler": [0, 0, 180]}}},
             parts={"glove": {"material": {"color": "#0000ff"}}})
    arm.call("node.set", name="upper", parts={"sleeve": {}, "0": {"visible": False}})
    picture = draw(arm)
    assert [box_of(picture, color) for color in (BLUE, RED, GREEN)] == [
        (10, 20, 30, 40), (40, 60, 60, 80), (70, 60, 90, 80)]
    assert arm.call("scene.get")["nodes"][0]["parts"]["0"]["visible"] is False
    arm.call("node.set", name="upper", nodes=None, parts={"glove": None, "sleeve": None, "0": None})
    assert draw(arm) == plain


def test_vertex_data_can_be_replaced_and_the_rest_is_kept(client):
    show(client, {"material": {"unlit": True}}, positions=SQUARE * 9, colors=[0, 1, 0] * 36, indices=[0, 1, 2, 0, 2, 3])
    assert client.call("model.update", name="m", positions=CORNERS * 9)["bounds"] == [[-3, -3, 0], [3, 3, 0]]
    assert box_of(draw(client), GREEN) == (20, 20, 80, 80)
    assert "colors has" in refusal(client, "model.update", name="m", positions=SQUARE).message
    client.call("model.update", name="m", colors=bytes_view([0, 0, 1] * 36))
    assert box_of(draw(client), BLUE) == (20, 20, 80, 80)


def bytes_view(values):
    return {"data": np.array(values, "float32").tobytes()}


def test_one_node_holds_a_hundred_thousand_instances_in_one_draw(client):
    x, y = (axis.ravel() for axis in np.meshgrid(np.arange(1000) - 499.5, np.arange(100) - 49.5))
    matrices = np.tile(np.eye(4), (len(x), 1, 1))
    matrices[:, 3, 0], matrices[:, 3, 1] = x, y
    colors = np.stack([x > 0, y > 0, x < 0], axis=1).astype("uint8") * 255
    show(client, {"material": unlit("#ffffff"), "instances": {
        "matrices": bytes_view(matrices), "colors": {"data": colors.tobytes(), "type": "u8"}}}, shape="box", size=0.9)
    frame = client.call("frame.render", width=100, height=100, binary=True)
    assert [frame["stats"][key] for key in ("drawn", "culled", "draw_calls")] == [100, 99_900, 1]
    assert [tuple(pixel) for pixel in pixels(frame["png"])[55, [45, 55]]] == [BLUE, RED]
    assert client.call("frame.pick", x=55, y=45, width=100, height=100)["instance"] == 50 * 1000 + 500


def test_instances_may_come_as_translations_rotations_and_scales(client):
    show(client, {"translation": [1, 0, 0], "instances": {
        "translations": [-4, 0, 0, 2, 0, 0], "rotations": [0, 0, 0, 1, 0, 0, 1, 1], "scales": [1, 2]}},
        shape="box", size=[2, 1, 1])
    assert box_of(draw(client), RED) == (10, 30, 90, 70)


@pytest.mark.parametrize("format, options", [("PNG", {}), ("JPEG", {"subsampling": 0}), ("WEBP", {"lossless": True})])
def test_a_texture_is_multiplied_by_the_colour(client, format, options):
    image = encode_image([[WHITE[:3]] * 16] * 16 + [[(0, 255, 255)] * 16] * 16, format, **options)
    assert client.call("texture.load", name="t", file=image) == {"width": 16, "height": 32, "revision": 2}
    add_square(client, "a", "#ff00ff", material=unlit("#ff00ff", texture="t"))
    assert np.allclose(pixels(draw(client))[[44, 55], 50], [(255, 0, 255, 255), BLUE], atol=3)
    assert refusal(client, "texture.remove", name="t").kind == "in_use"


def test_a_textures_alpha_shows_and_replace_drops_what_lies_beneath(client):
    client.call("texture.load", name="t", file=encode_image([[(0, 255, 0, 102)]]))
    show(client, {"material": {}}, shape="box", material={"texture": "t", "unlit": True})
    assert centre(draw(client)) == (0, 255, 0, 102)
    client.call("node.set", name="n", material={"replace": True, "unlit": True})
    assert centre(draw(client)) == WHITE
    assert refusal(client, "node.set", name="n", material={"texture": "other"}).kind == "not_found"
    assert "cannot be read" in refusal(client, "texture.load", name="t", file=b"not an image").message
