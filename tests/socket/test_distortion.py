"""Lens distortion. Where a point belongs comes from OpenCV itself."""
import io

import cv2
import numpy as np
import pytest
from PIL import Image

from label_support import add_disc_of_splats, arrays
from support import BLUE, GREEN, RED, add_square, box_of, draw, pixels, refusal, unlit

LENSES = {
    "barrel": [-0.28, 0.07, 0.002, -0.001, 0], "four": [-0.1, 0.02, 0.01, 0.02], "pincushion": [0.4, 0.1, 0, 0, 0.05],
    "rational": [0.55, -2.6, 0.001, 0.001, 1.5, 0.43, -2.42, 1.43], "wide": [0.1, 0, 0, 0, 0, 0.55, 0.01, 0],
    "prism": [-0.1, 0, 0, 0, 0, 0, 0, 0, 0.02, -0.01, -0.03, 0.01, 0, 0]}
every_lens = pytest.mark.parametrize("distortion", LENSES.values(), ids=LENSES)


class Lens:
    """A camera whose extrinsics are the identity, so the world's axes are OpenCV's."""

    def __init__(self, distortion=LENSES["barrel"], width=160, height=120):
        self.distortion, self.size = np.array(distortion, float), {"width": width, "height": height}
        self.matrix = np.array([[0.8 * width, 0, 0.51 * width], [0, 0.78 * width, 0.47 * height], [0, 0, 1]])
        self.camera = {"extrinsics": np.eye(4).tolist(),
                       "intrinsics": {"matrix": self.matrix.tolist(), "distortion": distortion}}
        self.frame = {"camera": self.camera, **self.size}

    def project(self, points):
        flat = np.reshape(points, (-1, 3)).astype(float)
        found = cv2.projectPoints(flat, np.zeros(3), np.zeros(3), self.matrix, self.distortion)[0]
        return found.reshape(*np.shape(points)[:-1], 2)

    def rays(self, places):
        flat = np.reshape(places, (-1, 1, 2)).astype(float)
        until = (cv2.TERM_CRITERIA_COUNT, 200, 0)
        found = cv2.undistortPointsIter(flat, self.matrix, self.distortion, None, None, until)
        rays = np.append(found, np.ones((len(flat), 1, 1)), axis=2).reshape(*np.shape(places)[:-1], 3)
        assert np.abs(self.project(rays) - places).max() < 1e-6
        return rays

    def grid(self):
        return np.dstack(np.meshgrid(range(self.size["width"]), range(self.size["height"])))


def centroid(weights):
    return np.array([(weights * axis).sum() / weights.sum() for axis in np.indices(weights.shape)[::-1]])


def add_panel(client, name, color, **node):
    """A square that faces the camera."""
    add_square(client, name, color, **{"rotation": {"euler": [180, 0, 0]}, **node})


def add_slope(client):
    """The plane z = 6 + y / 2, behind a square from -1 to 1 at z = 3."""
    add_panel(client, "slope", "#00ff00", translation=[0, 0, 6], scale=500, label=1,
              rotation={"euler": [180 + np.degrees(np.arctan(0.5)), 0, 0]})
    add_panel(client, "front", "#ff0000", translation=[0, 0, 3], label=2)


@every_lens
@pytest.mark.parametrize("samples", [1, 16])
def test_markers_land_where_opencv_projects_them(client, distortion, samples):
    lens = Lens(distortion)
    places = np.array([[x, y] for x in (8.3, 41.5, 80.1, 120.7, 151.2) for y in (8.6, 33.2, 60.9, 111.4)])
    client.call("model.create", name="disc", shape="polygon", segments=64, radius=0.07, material=unlit("#ff0000"))
    for number, ray in enumerate(lens.rays(places)):
        client.call("node.add", name=f"m{number}", model="disc", translation=list(4 * ray),
                    rotation={"euler": [-90, 0, 0]})
    alpha = pixels(client.render(samples=samples, **lens.frame))[..., 3]
    for place in places:
        near = np.abs(lens.grid() - place).max(axis=2) < 7
        assert centroid(alpha * near) == pytest.approx(place, abs=0.1)


@every_lens
def test_each_pixel_shows_the_surface_on_its_own_ray(client, distortion):
    lens = Lens(distortion)
    add_slope(client)
    frame = arrays(client, "color", "depth", "normal", "id", "label", "position", antialias=False, **lens.frame)
    rays, label = lens.rays(lens.grid()), frame["label"]
    beyond_edge = (np.abs(rays[..., :2]).max(axis=2) - 1 / 3) * lens.matrix[0, 0]
    assert (label[beyond_edge < -0.3] == 2).all() and (label[beyond_edge > 0.3] == 1).all()
    front = label == 2
    assert frame["depth"] == pytest.approx(np.where(front, 3, 6 / (1 - rays[..., 1] / 2)), rel=2e-5)
    assert np.abs(lens.project(frame["position"]) - lens.grid()).max() < 1e-3
    assert np.allclose(frame["position"][..., 2], frame["depth"])
    normals = np.where(front[..., None], [0, 0, -1], np.array([0, 1, -2]) / 5 ** 0.5)
    assert np.allclose(frame["normal"], normals, atol=1e-3)
    assert (np.array(frame["ids"])[frame["id"]] == np.where(front, "front", "slope")).all()
    assert frame["image"] == np.where(front[..., None], RED, GREEN).astype(np.uint8).tobytes()
    for x, y in [(0, 0), (159, 119), (80, 60), (131, 7)]:
        hit = client.call("frame.pick", x=x, y=y, **lens.frame)
        assert hit["node"] == frame["ids"][frame["id"][y, x]] and np.float32(hit["depth"]) == frame["depth"][y, x]
        assert lens.project(hit["point"]) == pytest.approx([x, y], abs=1e-4)


def test_what_only_the_distortion_brings_into_view_is_drawn(client):
    lens = Lens()
    corner = 4 * lens.rays([1, 1])
    assert (lens.matrix @ corner / 4)[0] < -10
    add_panel(client, "corner", "#ff0000", translation=list(corner), scale=0.1)
    assert tuple(pixels(client.render(**lens.frame))[1, 1]) == RED
    assert client.call("frame.pick", x=80, y=60, **lens.frame) == {"node": None}


def test_the_middle_of_a_barrel_stays_sharp(client):
    lens = Lens(LENSES["wide"])
    for number in range(-4, 5):  # stripes that are each one pixel wide
        add_panel(client, f"s{number}", "#ff0000", translation=list(lens.rays([82 + 2 * number, 56])),
                  scale=[0.5 / lens.matrix[0, 0], 0.1, 1])
    row = pixels(client.render(**lens.frame))[56, 74:91, 3]
    assert row[::2].min() - row[1::2].max() > 0.6 * 255


def test_objects_are_counted_in_the_distorted_picture(client):
    lens = Lens()
    add_panel(client, "far", "#00ff00", translation=[2.5, 1.5, 4], label=1)  # partly outside the frame
    add_panel(client, "near", "#ff0000", translation=[0.7, 0.5, 2], scale=0.3, label=2)
    frame = arrays(client, "label", objects=True, **lens.frame)
    client.call("node.remove", name="near")
    alone = (arrays(client, "label", **lens.frame)["label"] == 1).sum()
    seen = frame["label"] == 1
    assert 0 < seen.sum() < alone
    assert frame["objects"][0] == {"label": 1, "pixels": seen.sum(),
                                   "box": list(cv2.boundingRect(seen.astype(np.uint8))),
                                   "hidden": pytest.approx(1 - seen.sum() / alone)}
    assert frame["objects"][1]["hidden"] == 0


def test_a_frame_of_many_tiles_has_no_seams(client):
    lens = Lens(width=1280, height=960)  # Its pinhole has more than twice that width and height.
    add_slope(client)
    frame = arrays(client, "color", "depth", "label", objects=True, antialias=False, **lens.frame)
    rows = lens.grid()[:, ::64]
    front = frame["label"] == 2
    expected = np.where(front[:, ::64], 3, 6 / (1 - lens.rays(rows)[..., 1] / 2))
    assert np.abs(frame["depth"][:, ::64] / expected - 1).max() < 2e-5
    assert frame["image"] == np.where(front[..., None], RED, GREEN).astype(np.uint8).tobytes()
    assert [each["hidden"] for each in frame["objects"]] == [pytest.approx(front.mean()), 0]


def test_splats_are_distorted(client):
    lens = Lens()
    add_disc_of_splats(client, "splat", translation=list(4 * lens.rays([20.4, 15.2])), scale=0.05, label=7)
    assert centroid(pixels(client.render(**lens.frame))[..., 3]) == pytest.approx([20.4, 15.2], abs=0.1)
    assert centroid(arrays(client, "label", **lens.frame)["label"] == 7) == pytest.approx([20.4, 15.2], abs=0.5)


@pytest.mark.parametrize("has_scene", [False, True])
def test_what_lies_on_the_screen_is_not_distorted(client, has_scene):
    if has_scene:
        add_slope(client)
    client.call("scene.set", background="#00ff00")
    add_square(client, "plate", "#0000ff", screen=[0, 0], translation=[40, -12, 0], scale=[35, 8, 1])
    picture = client.render(**Lens().frame)
    assert box_of(picture, BLUE) == (5, 4, 75, 20) and box_of(picture, GREEN) == (0, 0, 160, 120)


@pytest.mark.parametrize("samples", [1, 2])
def test_a_background_image_is_not_distorted(client, samples):
    ramps, png = np.dstack([*(Lens().grid() * [1.5, 2]).transpose(2, 0, 1), np.zeros((120, 160))]), io.BytesIO()
    Image.fromarray(ramps.astype(np.uint8)).save(png, "PNG")
    client.call("texture.load", name="ramps", file=png.getvalue())
    client.call("scene.set", background={"image": "ramps"})
    assert np.abs(pixels(client.render(samples=samples, **Lens(LENSES["prism"]).frame))[..., :3] - ramps).max() <= 1.5


def test_lines_keep_their_width_in_pixels(client):
    client.call("model.create", name="line", mode="lines", positions=[0, -1, 4, 0, 1, 4])
    client.call("node.add", name="line", model="line", material=unlit("#ff0000", line_width=3))
    assert pixels(client.render(**Lens().frame))[56, :, 3].sum() / 255 == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize("k1", [-0.3, -0.33, -0.42])
def test_corners_beyond_a_fold_have_colour_but_no_surface(client, k1):
    lens = Lens([k1, 0, 0, 0, 0], 480, 360)
    add_panel(client, "wall", "#00ff00", translation=[0, 0, 4], scale=50)
    position = arrays(client, "position", **lens.frame)["position"]
    peak = 2 / 3 / (-3 * k1) ** 0.5  # the greatest value of r + k1 r^3
    radius = np.linalg.norm((lens.grid() - lens.matrix[:2, 2]) / lens.matrix.diagonal()[:2], axis=2)
    inside, outside = radius < peak - 1e-5, radius > peak
    assert outside.any() and np.isnan(position[outside]).all()
    assert np.abs(lens.project(position[inside]) - lens.grid()[inside]).max() < 1e-3
    assert (pixels(client.render(**lens.frame)) == GREEN).all()
    assert client.call("frame.pick", x=0, y=0, **lens.frame) == {"node": None}


@pytest.mark.parametrize("fitted", [[19.7817, -37.63108, -0.0001, 0.00016, -4.14703, 20.02428, -31.83089, -15.66932],
                                    [-1.18808, -2.30283, 0.00014, -0.00036, -0.30652, -0.90431, -2.65621, -0.9611]])
def test_a_pole_in_a_rational_fit_leaves_no_holes_or_stray_rays(client, fitted):
    """cv2.calibrateCamera gave these for noisy pictures through `true`. Each has a pole inside the image."""
    lens, true = Lens(fitted, 320, 240), Lens([-0.28, 0.08, 0, 0], 320, 240)
    add_panel(client, "wall", "#00ff00", translation=[0, 0, 4], scale=50)
    position = arrays(client, "position", **lens.frame)["position"]
    assert np.abs(true.project(position) - lens.grid()).max() < 6
    assert (np.abs(lens.project(position) - lens.grid()).max(axis=2) < 0.01).mean() > 0.98


def test_an_automatic_camera_keeps_the_scene_within_a_pincushion(client):
    add_square(client, "a", "#ff0000", scale=[4, 3, 1])
    lens = Lens(LENSES["pincushion"])
    camera = {"intrinsics": lens.camera["intrinsics"], "eye": [0, 0, 1], "automatic": True}
    left, top, right, bottom = box_of(draw(client, camera=camera, **lens.size), RED)
    assert 0 < left < 20 and 0 < top < 20 and 140 < right < 160 and 100 < bottom < 120


@pytest.mark.parametrize("distortion, cause", [
    ([-3, 0, 0, 0], "folds over"), ([-1e15, 1e15, 1e15, 0, -1e15], "folds over"),
    ([0, 0, 1e9, 0], "85 degrees of the axis, where the widest view ends"), ([0.1, 0.2], "4, 5, 8"),
    ([0] * 12 + [0.1, 0], "tilted"), ([0.08, 0, 0, 0, 0, 0.7, 0, 0], "the limit is 6")])
def test_a_lens_that_cannot_be_drawn_is_refused(client, distortion, cause):
    assert cause in refusal(client, "frame.render", **Lens(distortion).frame).message


def test_zeros_are_no_distortion(client):
    add_slope(client)
    assert client.render(**Lens([0] * 5).frame) == client.render(**Lens(None).frame) != client.render(**Lens().frame)


def test_distortion_scales_with_the_frame_and_comes_back_in_its_camera(client):
    lens = Lens([LENSES["barrel"]])  # one row, as cv2.calibrateCamera gives it
    add_panel(client, "marker", "#ff0000", translation=list(4 * lens.rays([20, 100])), scale=0.1)
    lens.camera["intrinsics"].update(lens.size)
    frame = client.call("frame.render", camera=lens.camera, width=320, height=240, binary=True)
    assert centroid(pixels(frame["png"])[..., 3]) == pytest.approx([40.5, 200.5], abs=0.15)
    assert frame["camera"]["intrinsics"]["distortion"] == LENSES["barrel"]
    assert client.render(camera=frame["camera"], width=320, height=240) == frame["png"]


def test_an_exported_scene_keeps_its_lens(daemon, client):
    add_slope(client)
    client.call("camera.set", **Lens(LENSES["prism"]).camera)
    with daemon.connect() as other:
        other.call("scene.import", document=client.call("scene.export", binary=True)["document"])
        assert other.call("camera.get") == client.call("camera.get") and draw(other) == draw(client)
        assert other.call("camera.get")["intrinsics"]["distortion"] == LENSES["prism"][:12]


def test_views_and_streams_show_the_same_lens(client):
    add_slope(client)
    barrel, prism = Lens().frame, Lens(LENSES["prism"]).frame
    views = client.call("frame.render", views=[barrel, prism, barrel], binary=True)["views"]
    assert [view["png"] for view in views] == [client.render(**each) for each in (barrel, prism, barrel)]
    with client.stream(**prism) as frames:
        frame = next(frames)
    assert (frame["png"], frame["camera"]) == (views[1]["png"], views[1]["camera"])


def test_a_stream_of_a_z_up_world_has_the_labels_and_objects_of_a_view(client):
    client.call("scene.set", up_axis="z")
    add_slope(client)
    lens, asked = Lens(LENSES["prism"]), {"passes": ["color", "label", "position"], "objects": True, "format": "raw"}
    view = client.call("frame.render", views=[Lens().frame, lens.frame], binary=True, **asked)["views"][1]
    position = np.frombuffer(view["position"], "<f4").reshape(120, 160, 3)
    assert np.abs(lens.project(position) - lens.grid()).max() < 1e-3
    assert [each["label"] for each in view["objects"]] == [1, 2]
    with client.stream(**lens.frame, **asked) as frames:
        frame = next(frames)
    for member in ("image", "label", "position", "objects", "camera", "revision", "width", "height"):
        assert frame[member] == view[member], member
