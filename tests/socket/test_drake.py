"""Drake's glTF render protocol, with scenes and forms that are laid out as its client writes them."""

import base64
import hashlib
import io
import json

import numpy as np
import pytest
from PIL import Image

from dense_support import directions
from detail_support import pebble
from gltf_support import Gltf
from http_support import HTTP, fetch, metrics
from support import SQUARE, WHITE, pixels

WIDTH, HEIGHT = 80, 60
SKY = (204, 229, 255, 255)
FIELDS = {"width": WIDTH, "height": HEIGHT, "near": 0.01, "far": 20.0, "focal_x": 50.0, "focal_y": 50.0,
          "fov_x": 1.349, "fov_y": 1.081, "center_x": 39.5, "center_y": 29.5, "submit": "Render"}
RANGE = {"min_depth": 0.1, "max_depth": 10.0}


def matrix(translation=(0, 0, 0), rotation=np.eye(3), scale=1):
    whole = np.eye(4)
    whole[:3, :3], whole[:3, 3] = np.multiply(rotation, scale), translation
    return whole.T.ravel().tolist()


class Scene(Gltf):
    """One root holds the bodies and then the camera, which is at the origin and looks down unless it is moved."""

    def __init__(self):
        super().__init__()
        self.update(scene=0, scenes=[{"nodes": [0]}], nodes=[{"name": "Renderer Node", "children": [1]},
                                                             {"camera": 0, "matrix": matrix()}])
        self.add("cameras", type="perspective", perspective={"yfov": 0.3, "znear": 5, "zfar": 6})
        self.camera = self["nodes"][1]

    def panel(self, pose, color=(1, 0, 0, 1), attributes=(), **material):
        """Two metres across, facing +Z, with no normals."""
        material["pbrMetallicRoughness"] = {"baseColorFactor": list(color), "metallicFactor": 0}
        mesh = self.add("meshes", primitives=[{
            "attributes": {"POSITION": self.accessor(SQUARE, 3), **dict(attributes)}, "mode": 4,
            "indices": self.accessor([0, 1, 2, 0, 2, 3], 1, "uint32"), "material": self.add("materials", **material)}])
        self["nodes"][0]["children"].insert(0, self.add("nodes", mesh=mesh, matrix=pose))
        return self["nodes"][-1]


def label(number):
    return [(number & 255) / 255, (number >> 8) / 255, 0, 1]


def post(daemon, scene, image_type, query="", headers=(), **changes):
    file = scene if isinstance(scene, bytes) else json.dumps(scene, sort_keys=True).encode()
    fields = {**FIELDS, **(RANGE if image_type == "depth" else {}), "image_type": image_type,
              "scene_sha256": hashlib.sha256(file).hexdigest(), **changes}
    body = "".join(f'--cut\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'
                   f'{f"{value:f}" if isinstance(value, float) else value}\r\n'
                   for name, value in fields.items() if value is not None).encode()
    body += (b'--cut\r\nContent-Disposition: form-data; name="scene"; filename="0000000000000000001-color.gltf"\r\n'
             b"Content-Type: model/gltf+json\r\n\r\n" + file + b"\r\n--cut--\r\n")
    return fetch(daemon, "/render" + query, body,
                 {"Content-Type": "multipart/form-data; boundary=cut", **dict(headers)})


def draw(daemon, scene, image_type, query="", **changes):
    response = post(daemon, scene, image_type, query, **changes)
    assert response.status == 200, response.body
    with Image.open(io.BytesIO(response.body)) as image:
        assert response.headers["Content-Type"] == image.get_format_mimetype()
        assert (image.format, image.mode) in ([("TIFF", "F")] if image_type == "depth" else
                                              [("PNG", "RGB"), ("PNG", "RGBA")])
        return np.asarray(image) if image_type == "depth" else pixels(response.body)


def labels(daemon, scene, **changes):
    picture = draw(daemon, scene, "label", **changes)
    assert ((picture[..., 2] == 0) | (picture == WHITE).all(-1)).all()
    return np.where(picture[..., 2] == 255, -1, picture[..., 0] | picture[..., 1] << 8)


def test_an_image_of_each_kind_shows_the_same_pixels(daemon):
    scene = Scene()
    scene.panel(matrix([1, 0.5, -5]), label(255))
    expected = np.zeros((HEIGHT, WIDTH), bool)
    expected[15:35, 40:60] = True  # ten pixels to a metre
    center = {"center_x": 40.0, "center_y": 30.0}
    assert np.array_equal(labels(daemon, scene, **center), np.where(expected, 255, -1))
    assert np.allclose(draw(daemon, scene, "depth", **center), np.where(expected, 5, np.inf))
    color = draw(daemon, scene, "color", **center)
    assert (color[~expected] == SKY).all()
    assert (color[expected, 0] > 150).all() and (color[expected, 1:3] < 60).all()


def test_depth_follows_the_projection_of_drakes_renderers(daemon):
    """A camera 2 m up looks along +X at the ground. Half a pixel would change its depths by over 1%."""
    scene = Scene()
    scene.panel(matrix(scale=100))
    scene.camera["matrix"] = matrix([0, 0, 2], [[0, 0, -1], [-1, 0, 0], [0, 1, 0]])
    depth = draw(daemon, scene, "depth", focal_y=70.0, center_y=20.25)
    along_axis = 2 * 70 / (np.arange(HEIGHT) + 0.5 - 20.25)
    expected = np.where((along_axis > 0) & (along_axis < 10), along_axis, np.inf)
    assert np.allclose(depth, expected[:, None], rtol=1e-3)


@pytest.mark.parametrize("center_x, first", [(20.4, 20), (20.6, 21)])
def test_the_principal_point_counts_from_the_edge(daemon, center_x, first):
    scene = Scene()
    scene.panel(matrix([1, 0, -5]))
    assert list(np.flatnonzero(labels(daemon, scene, center_x=center_x, focal_x=25.0)[30] > 0)) == [
        *range(first, first + 10)]


@pytest.mark.parametrize("distance, changes, reading", [
    (0.05, {}, 0), (0.2, {}, 0.2), (9.9, {}, 9.9), (10.1, {}, np.inf), (0.005, {}, np.inf),
    (3, {"far": 2.0}, np.inf), (3, {"near": 4.0}, np.inf), (0.05, {"min_depth": 0.0}, 0.05)])
def test_the_sensors_range(daemon, distance, changes, reading):
    scene = Scene()
    scene.panel(matrix([0, 0, -distance]))
    assert draw(daemon, scene, "depth", **changes)[30, 40] == pytest.approx(reading, rel=1e-5)


def test_every_byte_of_a_label_is_exact(daemon):
    scene = Scene()
    numbers = np.array([low | (255 - low) << 8 for low in range(255)] + [0]).reshape(16, 16)
    for (row, column), number in np.ndenumerate(numbers):
        scene.panel(matrix([0.4 * column - 3, 3 - 0.4 * row, -5], scale=0.2), label(int(number)))
    picture = labels(daemon, scene, width=64, height=64, center_x=32.0, center_y=32.0)
    assert np.array_equal(picture, np.kron(numbers, np.ones((4, 4), int)))


def test_an_included_model_keeps_none_of_its_look_in_labels_or_depth(daemon):
    scene = Scene()
    scene.panel(matrix([0, 0, -8], scale=20), label(7))
    turned_away = [[0.8, -0.6, 0], [-0.6, -0.8, 0], [0, 0, -1]]
    scene.panel(matrix([0, 0, -5], turned_away), label(300)[:3] + [0.1], alphaMode="BLEND",
                attributes={"COLOR_0": scene.accessor([0.5, 0.2, 0.9] * 4, 3)}, emissiveFactor=label(300)[:3],
                extensions={"KHR_materials_transmission": {"transmissionFactor": 1},
                            "KHR_materials_emissive_strength": {"emissiveStrength": 5},
                            "KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 1, 1]}})
    picture = labels(daemon, scene, antialias="true", samples=4, background="ff0000", outline="true")
    assert set(picture.ravel()) == {7, 300}
    assert np.allclose(draw(daemon, scene, "depth"), np.where(picture == 300, 5, 8))


@pytest.mark.parametrize("mode", [0, 2, 4])
def test_what_has_no_material_has_no_label(daemon, mode):
    scene = Scene()
    scene.panel(matrix([0, 0, -8], scale=20), label(7))
    primitive, = scene["meshes"][scene.panel(matrix([0, 0, -5]))["mesh"]]["primitives"]
    primitive["mode"] = mode
    del primitive["material"]
    assert set(labels(daemon, scene).ravel()) == {7, -1}


def test_the_camera_is_the_first_one_wherever_its_node_is(daemon):
    scene = Scene()
    scene.panel(matrix([3, 0, 0]))
    scene["nodes"][0]["children"].remove(1)
    scene["scenes"][0]["nodes"] += [
        scene.add("nodes", camera=scene.add("cameras", perspective={"yfov": 1}), translation=[3, 0, 1]),
        scene.add("nodes", children=[1], translation=[3, 0, 0], scale=[2, 2, 2])]
    scene.camera["matrix"] = matrix([0, 0, 2])
    assert draw(daemon, scene, "depth")[30, 40] == pytest.approx(4)


def test_a_scene_with_no_bodies_is_background(daemon):
    assert (draw(daemon, Scene(), "color") == SKY).all()
    assert (labels(daemon, Scene()) == -1).all()
    assert np.isposinf(draw(daemon, Scene(), "depth")).all()


def test_a_scene_that_only_moves_is_imported_once(start_daemon):
    daemon = start_daemon(*HTTP)
    scene = Scene()
    body = scene.panel(matrix([0, 0, -1], scale=0))
    assert np.isposinf(draw(daemon, scene, "depth")).all()
    for distance in (2, 3):
        body["matrix"] = matrix([0, 0, -distance])
        scene.camera["matrix"] = matrix([0, 0, distance])
        assert draw(daemon, scene, "depth")[30, 40] == pytest.approx(2 * distance)
    assert labels(daemon, scene)[30, 40] == 255
    counted = metrics(daemon)
    assert counted["diorama_kept_model_hits_total"] == 3
    assert counted['diorama_http_responses_total{route="/render",status="200"}'] == 4
    assert counted['diorama_requests_total{method="drake.render",outcome="ok"}'] == 4
    assert counted["diorama_shared_scenes"] == 0


def test_any_other_change_shows(daemon):
    scene = Scene()
    near = scene.panel(matrix([0, 0, -2]), label(1))
    scene.panel(matrix([0, 0, -3]), label(2))
    assert labels(daemon, scene)[30, 40] == 1
    scene["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = label(3)
    assert labels(daemon, scene)[30, 40] == 3
    near["mesh"] = 1
    assert labels(daemon, scene)[30, 40] == 2
    scene["scenes"][0]["nodes"] = [1]
    assert labels(daemon, scene)[30, 40] == -1


def test_a_texture_is_known_by_its_bytes(daemon):
    scene = Scene()
    scene.panel(matrix([0, 0, -2]), (1, 1, 1, 1), {"TEXCOORD_0": scene.accessor([0, 0] * 4, 2)})
    scene["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = scene.texture([[[0, 255, 0]]])
    red, green, blue, _ = draw(daemon, scene, "color")[30, 40]
    assert green > 150 and max(red, blue) < 60


def test_the_query_sets_the_look_with_z_up(daemon):
    scene = Scene()
    scene.panel(matrix([0, 0, 0.5], scale=0.5))
    scene.panel(matrix([0, 0, 0], scale=0.01))
    scene.camera["matrix"] = matrix([0, -4, 2], [[1, 0, 0], [0, 0.447, -0.894], [0, 0.894, 0.447]])
    beneath = 30, 40
    assert tuple(draw(daemon, scene, "color", "?background=ffffff")[beneath]) == WHITE
    assert draw(daemon, scene, "color", "?background=ffffff&ground_shadow")[beneath][0] < 240


def without_camera():
    scene = Scene()
    del scene.camera["camera"]
    return scene


def with_outside_buffer():
    scene = Scene()
    scene.panel(matrix())
    scene["buffers"][0]["uri"] = "x" * 10000 + ".bin"
    return scene


@pytest.mark.parametrize("scene, image_type, changes, cause", [
    (Scene(), "normal", {}, "image_type"),
    (Scene(), "color", {"width": 0}, "width"),
    (Scene(), "color", {"height": 100000}, "height"),
    (Scene(), "color", {"focal_x": "nan"}, "focal_x"),
    (Scene(), "color", {"focal_y": None}, "focal_y"),
    (Scene(), "color", {"near": 30.0}, "not less than far"),
    (Scene(), "depth", {"min_depth": None}, "needs min_depth"),
    (Scene(), "depth", {"min_depth": 10.0}, "not less than max_depth"),
    (Scene(), "color", {"zoom": 2}, "zoom"),
    (Scene(), "color", {"scene_sha256": "0" * 64}, "scene_sha256"),
    (without_camera(), "color", {}, '"camera": 0'),
    ({**Scene(), "scenes": [{"nodes": [1]}], "nodes": [{"camera": 0}, {}]}, "color", {}, "not in the scene"),
    ({**Scene(), "nodes": [{"camera": 0, "matrix": [1]}]}, "color", {}, "nodes[0]: matrix"),
    ({"asset": {}, "nodes": [{"camera": 0, "scale": [0, 0, 0]}]}, "color", {}, "camera"),
    (with_outside_buffer(), "label", {}, "buffers[0]"),
    (b"v 0 0 0", "color", {}, "not glTF"),
    (b'{"nodes": [{"camera": 0}], "asset": {', "color", {}, "scene: "),
    (b'{"nodes": [{"camera": 0,}]}', "color", {}, "invalid JSON"),
])
def test_a_bad_request_is_explained_in_text_that_drake_quotes(daemon, scene, image_type, changes, cause):
    response = post(daemon, scene, image_type, **changes)
    assert (response.status, response.headers["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert cause in response.body.decode() and len(response.body) < 8192


def test_a_scene_over_the_limit_is_refused(start_daemon):
    response = post(start_daemon(*HTTP, "--max-file-size", "1"), {**Scene(), "extras": "x" * 2**20}, "color")
    assert response.status == 400 and b"--max-file-size" in response.body


def test_the_token_is_the_password_of_the_url(start_daemon, tmp_path):
    (tmp_path / "token").write_text("open:sesame-0123456789")
    daemon = start_daemon(*HTTP, "--token-file", tmp_path / "token")

    def basic(password):
        return {"Authorization": "Basic " + base64.b64encode(b"drake:" + password).decode()}

    assert post(daemon, Scene(), "color", headers=basic(b"open:sesame-0123456789")).status == 200
    assert post(daemon, Scene(), "color", headers=basic(b"open")).status == 401
    assert fetch(daemon, "/metrics", headers=basic(b"open:sesame-0123456789")).status == 401
    response = post(daemon, Scene(), "color")
    assert response.status == 401 and b"base_url" in response.body


def test_the_query_chooses_the_detail_of_colour_images(daemon):
    points, faces = pebble()
    scene = Scene()
    node = scene.panel(matrix([0, 0, -3]))
    scene["meshes"][node["mesh"]]["primitives"][0].update(
        attributes={"POSITION": scene.accessor(points, 3), "NORMAL": scene.accessor(directions(points), 3)},
        indices=scene.accessor(faces, 1, "uint32"))
    for image_type, is_alike in [("color", False), ("depth", True), ("label", True)]:
        auto, full = (draw(daemon, scene, image_type, query) for query in ("", "?detail=full"))
        assert np.array_equal(auto, full) == is_alike
