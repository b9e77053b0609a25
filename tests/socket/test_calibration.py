"""OpenCV's intrinsics and extrinsics, going in and coming out."""
import cv2
import numpy as np
import pytest

from gltf_support import Gltf, flat
from support import add_square, draw, pixels, refusal

K = np.array([[210, 0, 70.3], [0, 190, 51.8], [0, 0, 1]])
PINHOLE = {"fx": 210, "fy": 190, "cx": 70.3, "cy": 51.8}
RVEC, TVEC = np.array([[2.6], [0.9], [-0.3]]), np.array([[0.4], [-0.2], [6]])
RIGID = np.block([[cv2.Rodrigues(RVEC)[0], TVEC], [np.eye(4)[3:]]])
SIZE = {"width": 160, "height": 120}


def centroid(picture):
    alpha = pixels(picture)[..., 3]
    return np.array([(alpha * axis).sum() / alpha.sum() for axis in np.indices(alpha.shape)[::-1]])


def add_marker(client, place):
    client.call("model.create", name="ball", shape="sphere", radius=0.1)
    client.call("node.add", name="marker", model="ball", translation=list(place))


def matrix_of(camera):
    return np.reshape(camera["extrinsics"], (4, 4)).T


def project(camera, point):
    x, y, z, _ = matrix_of(camera) @ [*point, 1]
    k = camera["intrinsics"]
    return [k["fx"] * x / z + k["cx"], k["fy"] * y / z + k["cy"]]


@pytest.mark.parametrize("extrinsics", [
    RIGID.T.ravel().tolist(), RIGID.tolist(), RIGID[:3].tolist(), RIGID.round(4).tolist(),
    {"rvec": RVEC.tolist(), "tvec": TVEC.ravel().tolist()}])
def test_every_form_of_extrinsics_projects_as_opencv_does(client, extrinsics):
    add_marker(client, [0.5, 0.3, -0.2])
    client.call("camera.set", extrinsics=extrinsics, intrinsics=PINHOLE)
    expected = cv2.projectPoints(np.array([[0.5, 0.3, -0.2]]), RVEC, TVEC, K, None)[0].ravel()
    assert centroid(draw(client, **SIZE)) == pytest.approx(expected, abs=0.1)
    assert matrix_of(client.call("camera.get")) == pytest.approx(RIGID, abs=5e-4)


def test_three_decimals_give_the_nearest_rotation(client):
    client.call("camera.set", extrinsics=RIGID.round(3).tolist())
    left, _, right = np.linalg.svd(RIGID.round(3)[:3, :3])
    assert matrix_of(client.call("camera.get"))[:3, :3] == pytest.approx(left @ right, abs=1e-12)


@pytest.mark.parametrize("matrix", [K.tolist(), K.ravel().tolist(), K.T.ravel().tolist()])
def test_a_camera_matrix_stands_for_its_four_numbers(client, matrix):
    camera = client.call("camera.set", intrinsics={"matrix": matrix})
    assert camera["intrinsics"] == {**PINHOLE, "width": 0, "height": 0}


@pytest.mark.parametrize("camera, cause", [
    ({"extrinsics": RIGID.ravel().tolist()}, "row-major"),
    ({"extrinsics": RIGID.T.tolist()}, "transposed"),
    ({"extrinsics": (RIGID @ np.diag([1, 1000, 1, 1])).tolist()}, "scales Y by 1000"),
    ({"extrinsics": (K @ RIGID[:3]).tolist()}, "camera matrix"),
    ({"extrinsics": (np.diag([1, -1, 1, 1]) @ RIGID).tolist()}, "mirror"),
    ({"extrinsics": [[0.6, 0.8, 0, 0], [0.8, 0.6, 0, 0], [0, 0, 1, 0]]}, "right angles"),
    ({"extrinsics": np.eye(3).tolist()}, "rows of four"),
    ({"extrinsics": []}, "rows of four"),
    ({"extrinsics": [[1, 0, 0, 0], [0, 1, 0], 1]}, "different lengths"),
    ({"extrinsics": {"rvec": np.eye(3).tolist(), "tvec": [0, 0, 1]}}, "rvec must have 3"),
    ({"extrinsics": RIGID.tolist(), "eye": [0, 0, 1]}, "give one of"),
    ({"intrinsics": {"matrix": K.tolist(), "fx": 1}}, "not both"),
    ({"intrinsics": {"matrix": [[9, 1, 5], [0, 9, 5], [0, 0, 1]]}}, "skew"),
    ({"intrinsics": {"matrix": [[-9, 0, 5], [0, 9, 5], [0, 0, 1]]}}, "focal"),
    ({"intrinsics": {"fx": 1, "fy": 1, "cx": 0}}, "cy is required")])
def test_a_faulty_calibration_is_refused_with_its_likely_cause(client, camera, cause):
    assert cause in refusal(client, "camera.set", **camera).message


def test_extrinsics_keep_their_precision_at_the_earths_radius(client):
    origin = np.array([4.1e6, 0.6e6, 4.8e6])
    far = RIGID.copy()
    far[:3, 3] -= RIGID[:3, :3] @ origin
    add_marker(client, origin)
    camera = {"extrinsics": far.tolist(), "intrinsics": PINHOLE}
    frame = client.call("frame.render", binary=True, camera=camera, **SIZE)
    expected = (K @ TVEC).ravel()[:2] / TVEC[2]
    assert centroid(frame["png"]) == pytest.approx(expected, abs=0.1)
    assert project(frame["camera"], origin) == pytest.approx(expected, abs=1e-6)


def test_the_result_of_camera_get_can_be_changed_and_sent_back(client):
    client.call("camera.set", extrinsics=RIGID.tolist())
    camera = client.call("camera.get")
    del camera["world"]
    assert client.call("camera.set", **{**camera, "eye": [7, 8, 9]})["eye"] == [7, 8, 9]


def test_extrinsics_on_a_node_start_from_its_space(client):
    client.call("node.add", name="rig", translation=[1, 2, 3])
    client.call("camera.set", node="rig", extrinsics=RIGID.tolist())
    assert matrix_of(client.call("camera.get")) == pytest.approx(RIGID)
    assert matrix_of(client.call("frame.render", **SIZE)["camera"]) @ [1, 2, 3, 1] == pytest.approx(RIGID[:, 3])


PLACED = {"eye": [1, 2, 6], "target": [0, 0.2, 0], "up": [0.3, 1, 0]}


@pytest.mark.parametrize("camera", [
    {}, {**PLACED, "fov": 50}, {**PLACED, "intrinsics": {**PINHOLE, "width": 200, "height": 100}},
    {**PLACED, "frustum": {"left": -1, "right": 0.5, "bottom": -0.4, "top": 0.7, "near": 2, "far": 9}},
    {"node": "model", "eye": [0, 1, 3], "target": [0, 0, 0]}, {"node": "model", "model_camera": 0},
    {"projection": "orthographic"}, {**PLACED, "projection": "orthographic", "height": 3}])
def test_a_frame_says_which_camera_it_shows(client, camera):
    gltf = Gltf()
    gltf["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 1}}]
    gltf["nodes"] = [{"mesh": gltf.square(flat(baseColorFactor=[1, 0, 0, 1])), "scale": [1e-6] * 3,
                      "translation": [-1, 0, 0]},  # too small to show, but it widens a fit
                     {"camera": 0, "translation": [0, 0.3, 3]}]
    gltf.show(client, rotation={"euler": [10, 20, 30]}, scale=2)
    add_marker(client, [0.5, 0.3, -0.2])
    client.call("camera.set", **camera)
    request = {**SIZE, "binary": True, "passes": ["color", "depth"]}
    frame = client.call("frame.render", **request)
    shown = frame["camera"]
    if shown["projection"] == "perspective":
        expected = project(shown, [0.5, 0.3, -0.2])
    else:
        x, y, _, _ = matrix_of(shown) @ [0.5, 0.3, -0.2, 1]
        sides = shown["frustum"]
        expected = [160 * (x - sides["left"]) / (sides["right"] - sides["left"]) - 0.5,
                    120 * (y + sides["top"]) / (sides["top"] - sides["bottom"]) - 0.5]
    assert centroid(frame["png"]) == pytest.approx(expected, abs=0.2)  # perspective shifts a ball's outline
    again = client.call("frame.render", camera=shown, **request)
    assert (again["png"], again["depth"]) == (frame["png"], frame["depth"])


def test_a_frames_camera_keeps_its_focus(client):
    add_square(client, "near", "#ff0000")
    add_square(client, "far", "#00ff00", translation=[1, 0, -4])
    frame = client.call("frame.render", camera={**PLACED, "aperture": 0.5}, samples=4, **SIZE)
    assert client.call("frame.render", camera=frame["camera"], samples=4, **SIZE)["png"] == frame["png"]
