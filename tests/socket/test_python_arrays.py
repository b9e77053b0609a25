"""Arrays as parameters of the Python client."""

import array
import ctypes
import io
import re
import struct

import numpy as np
import pytest

from diorama import Error
from support import ROOT

CORNERS = np.array([[0, 0, 0], [3, 0, 0], [0, 2, 1]])
BOUNDS = [[0, 0, 0], [3, 2, 1]]
POSE = np.array([[0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]])  # a quarter turn about Z, and a shift
FRONT = {"eye": [0, 0, 5], "projection": "orthographic", "height": 1}


class Tensor:
    def __init__(self, values):
        self.values = values

    def __array__(self):
        return self.values


def c_rows(number, rows):
    return (number * len(rows[0]) * len(rows))(*map(tuple, rows.tolist()))


POSITIONS = {
    **{dtype: CORNERS.astype(dtype) for dtype in ["f2", "f4", "f8", "g", ">f4", ">f8", "u1", "i2", ">u4", "i8", "u8"]},
    **{f"array {code}": array.array(code, CORNERS.ravel().tolist()) for code in "bBhHiIlLqQfd"},
    "flat": CORNERS.ravel(),
    "fortran": np.asfortranarray(CORNERS, float),
    "columns": np.hstack([CORNERS, CORNERS + 9.0])[:, :3],
    "reversed": CORNERS[::-1],
    "organised": CORNERS.reshape(1, 3, 3),
    "tensor": Tensor(CORNERS),
    "memoryview": memoryview(CORNERS.astype("f4")),
    "half memoryview": memoryview(CORNERS.astype(">f2")),
    "strided memoryview": memoryview(array.array("d", CORNERS.repeat(2).tolist()))[::2],
    "ctypes": c_rows(ctypes.c_float, CORNERS),
    "big ctypes": c_rows(ctypes.c_int32.__ctype_be__, CORNERS),
    "lists": CORNERS.tolist(),
    "list of arrays": list(CORNERS / 1),
    "list of scalars": list(CORNERS.astype("f4").ravel()),
    "accessor": {"data": CORNERS / 1},
    "accessor of array": {"data": array.array("d", CORNERS.ravel().tolist())},
    "accessor of bytes": {"data": array.array("B", CORNERS.astype("f4").tobytes())},
    "records": {"data": np.array([(7, row) for row in CORNERS], "u1,3f4"), "offset": 1, "stride": 13},
}


@pytest.mark.parametrize("positions", POSITIONS.values(), ids=POSITIONS)
def test_positions_mean_the_same_in_every_form(client, positions):
    report = client.call("model.create", name="m", positions=positions, indices=np.array([[0, 1, 2]]))
    assert (report["bounds"], report["triangles"]) == (BOUNDS, 1)


def test_what_a_mask_hides_is_not_drawn(client):
    positions = np.ma.masked_greater(np.vstack([CORNERS, [9, 9, 9]]), 5)
    assert client.model.create("m", mode="points", positions=positions)["bounds"] == BOUNDS


@pytest.mark.parametrize("color", [
    np.array([255, 0, 255], "u1"), np.array([255, 0, 255, 255], "u1"), np.array([65535, 0, 65535], "u2"),
    np.array([1, 0, 1], "f4"), np.array([1.0, 0, 1, 1]), np.array([1, 0, 1]), np.array([True, False, True])], ids=repr)
def test_colours_have_the_range_of_their_type(client, color):
    client.model.create("m", positions=[[-9, -9, 0], [9, -9, 0], [0, 9, 0]],
                        colors=np.broadcast_to(color, (3, len(color))))
    client.node.add("m", model="m", material={"unlit": True})
    assert client.capture(width=1, height=1, camera=FRONT).color.tolist() == [[[255, 0, 255, 255]]]


@pytest.mark.parametrize("params, message", [
    ({"positions": np.zeros((3, 4))}, "positions cannot have 4 components: each row needs 3"),
    ({"positions": np.zeros((3, 300))}, "positions is an array of f64 with the shape (3, 300)"),
    ({"positions": np.zeros((0, 3))}, "positions is empty"),
    ({"positions": np.zeros((3, 3), complex)}, "positions has the dtype complex128"),
    ({"positions": np.zeros(3, "f4,f4,f4")}, "positions has the dtype [('f0'"),
    ({"positions": array.array("u", "abc")}, "positions has the format"),
    ({"positions": [[0, 0, 0], [1, 1]]}, "positions has rows of different lengths"),
    ({"positions": [["0", "0", "0"]]}, "positions must hold only numbers"),
    ({"positions": struct.pack("9f", *range(9))}, "positions is plain bytes"),
    ({"positions": memoryview(struct.pack("9f", *range(9)))}, "positions is plain bytes"),
    ({"positions": {"data": CORNERS / 1, "type": "f32"}}, "positions.data is an array of f64"),
    ({"positions": CORNERS, "indices": {"data": np.arange(3), "type": "u32"}}, "indices.data is an array of i64"),
    ({"positions": CORNERS, "colors": CORNERS * 85}, "colors is an array of i64 with the shape (3, 3) that goes up"),
    ({"positions": CORNERS, "colors": np.ones((4, 3))}, "colors has 4 rows of 3 numbers, but 3 are needed"),
    ({"shape": "box", "size": np.zeros((1000, 100))}, "takes no numbers in bulk"),
    ({"shape": "box", "size": {1, 2, 3}}, "a set is neither"),
])
def test_a_wrong_shape_or_type_is_named(client, params, message):
    with pytest.raises((Error, TypeError, ValueError), match=re.escape(message)):
        client.model.create("m", **params)
    assert client.model.list()["models"] == []


@pytest.mark.parametrize("matrix", [POSE, POSE[:3] / 1, POSE.tolist(), POSE.T.ravel(), Tensor(POSE),
                                    c_rows(ctypes.c_double, POSE), np.asfortranarray(POSE)])
def test_a_matrix_is_given_in_rows(client, matrix):
    client.node.add("n", matrix=matrix)
    assert client.node.get("n")["world"] == pytest.approx(POSE.T.ravel().tolist())


@pytest.mark.parametrize("matrices", [np.stack([POSE, np.eye(4)]), [POSE, np.eye(4)],
                                      [POSE.tolist(), np.eye(4).tolist()],
                                      np.stack([POSE.T.ravel(), np.eye(4, dtype="f4").ravel()])])
def test_instance_matrices_are_given_in_rows_and_work_in_a_batch(client, matrices):
    client.batch([{"method": "model.create", "params": {"name": "m", "positions": CORNERS}},
                  {"method": "node.add", "params": {"name": "n", "model": "m", "instances": {"matrices": matrices}}}])
    assert client.node.get("n")["bounds"] == [[-1, 0, 0], [3, 5, 4]]


def test_a_matrix_of_another_shape_is_named(client):
    with pytest.raises(ValueError, match=r"nodes.a.matrix is an array of f64 with the shape \(3, 3\)"):
        client.node.add("n", nodes={"a": {"matrix": np.eye(3)}})
    with pytest.raises(ValueError, match=r"instances.matrices .* needs the shape \(N, 4, 4\)"):
        client.node.add("n", instances={"matrices": np.zeros((4, 3, 4))})


@pytest.mark.parametrize("vector", [np.array([1, 2, 3], "f4"), np.array([[1], [2], [3]]), POSE[:3, 3], range(1, 4),
                                    array.array("d", [1, 2, 3]), [np.float16(1), np.int64(2), np.longdouble(3)]])
def test_small_arrays_and_scalars_are_plain_values(client, vector):
    client.node.add(np.str_("n"), translation=vector, visible=np.bool_(False), scale=np.array(2), label=np.uint16(7))
    node = client.node.get("n")
    assert (node["translation"], node["visible"], node["scale"], node["label"]) == ([1, 2, 3], False, [2, 2, 2], 7)


@pytest.mark.parametrize("extrinsics", [POSE, POSE[:3], c_rows(ctypes.c_double, POSE)])
def test_a_camera_takes_opencvs_matrices(client, extrinsics):
    K = np.array([[50, 0, 15.5], [0, 60, 7], [0, 0, 1]])
    camera = client.capture(width=32, height=16, camera={"intrinsics": K, "extrinsics": extrinsics}).camera
    assert camera.K == pytest.approx(K) and camera.extrinsics == pytest.approx(POSE)


@pytest.mark.parametrize("channels, dtype", [(3, "u1"), (4, "u1"), (3, ">u2")])
def test_an_array_is_a_texture_with_its_first_row_on_top(client, channels, dtype):
    levels = np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [10, 20, 30, 255]]])
    pixels = (levels * (1 if dtype == "u1" else 257)).astype(dtype)
    client.texture.load("t", file=pixels[..., :channels], filter="nearest")
    client.model.create("m", mode="triangle_fan", uvs=[[0, 1], [1, 1], [1, 0], [0, 0]],
                        positions=np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) / 2)
    client.node.add("m", model="m", material={"unlit": True, "texture": "t", "color": "#ffffff"})
    assert client.capture(width=2, height=2, camera=FRONT).color.tolist() == levels.tolist()
    with pytest.raises(TypeError, match="file is an array of f64 .* holds uint8 or uint16"):
        client.texture.load("t", file=levels / 255)


def test_a_file_may_be_a_path_or_any_buffer(client):
    path = ROOT / "examples/textures/mat.png"
    size = struct.unpack(">II", path.read_bytes()[16:24])
    for file in path, io.BytesIO(path.read_bytes()), np.fromfile(path, "u1"), array.array("B", path.read_bytes()):
        loaded = client.texture.load("t", file=file)
        assert (loaded["width"], loaded["height"]) == size
