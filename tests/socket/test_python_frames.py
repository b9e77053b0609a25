"""Client.capture and its Frames."""

import io
import math
import os
import pickle
import re
import subprocess
import sys
import weakref

import numpy as np
import pytest
from PIL import Image

from diorama import NotCapturedError
from support import BUILD, ROOT

PASSES = ["color", "depth", "normal", "label", "position", "id"]
# The box's front is 4 away, so it covers the middle 4 x 4 pixels. An odd size leaves the passes unaligned.
VIEW = {"width": 15, "height": 9, "camera": {"eye": [0, 0, 4.5], "intrinsics": {"fx": 16, "fy": 16, "cx": 7, "cy": 4}}}


@pytest.fixture
def boxed(client):
    client.model.create("box", shape="box", material={"color": "#ff8000", "unlit": True})
    client.node.add("box", model="box", label=300)
    return client


def run_python(*words, **options):
    return subprocess.run([sys.executable, *words], check=True, stdout=subprocess.PIPE, text=True, timeout=120, env={
        "PYTHONPATH": ROOT / "client/python", "PATH": os.path.abspath(BUILD)}, **options).stdout


def test_each_pass_is_a_writable_array_of_its_shape_and_type(boxed):
    frame = boxed.capture(passes=PASSES, **VIEW)
    for name, dtype, inside, outside in [
            ("color", "u1", [255, 128, 0, 255], [0] * 4), ("depth", "f4", 4, 0), ("normal", "f4", [0, 0, 1], [0] * 3),
            ("label", "u2", 300, 0), ("position", "f4", [0.25, 0.25, 0.5], [math.nan] * 3),
            ("id", "u4", frame.ids.index("box"), 0)]:
        pixels = getattr(frame, name)
        assert (pixels.dtype, pixels.shape) == (dtype, (9, 15, *np.shape(inside))) and pixels.flags.aligned, name
        np.testing.assert_allclose([pixels[3, 8], pixels[0, 0]], [inside, outside], atol=1e-3)
        pixels[:] = 1
        assert (getattr(frame, name) == 1).all()


@pytest.mark.parametrize("over_unix", [False, True])
def test_frames_keep_their_own_pixels_after_the_client_has_gone(start_daemon, daemon, tmp_path, over_unix):
    with (start_daemon("--listen", f"unix:{tmp_path}/s") if over_unix else daemon).connect() as client:
        frames = [client.capture(look={"background": color}) for color in ("#ff0000", "#0000ff", "#0000ff")]
    frames[1].color[:] = 7
    assert [np.unique(frame.color.reshape(-1, 4).view("u4")).tolist() for frame in frames] == [
        [0xff0000ff], [0x07070707], [0xffff0000]]


def test_a_frame_says_what_it_shows(boxed):
    revision = boxed.node.set("box", label=2)["revision"]
    frame = boxed.capture(objects=True, time=1.5, **VIEW)
    assert (frame.revision, frame.time, frame.passes, [each["label"] for each in frame.objects]) == (
        revision, 1.5, ["color"], [2])
    assert frame.camera.K.tolist() == [[16, 0, 7], [0, 16, 4], [0, 0, 1]] and not frame.camera.distortion.any()
    assert frame.camera.extrinsics.tolist() == [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 4.5], [0, 0, 0, 1]]


def test_a_frames_camera_and_pose_draw_the_same_view(boxed):
    frame = boxed.capture(width=20, height=20, camera={"eye": [1, 2, 3]}, passes=["depth"])
    assert frame.camera.pose == pytest.approx(np.linalg.inv(frame.camera.extrinsics) @ np.diag([1, -1, -1, 1]))
    for camera in frame.camera, {"matrix": frame.camera.pose}:
        again = boxed.capture(width=20, height=20, camera=camera, passes=["depth"])
        assert frame.depth.any() and again.depth == pytest.approx(frame.depth)


def test_a_view_is_an_array_whatever_format_it_names(boxed):
    (frame,) = boxed.capture(views=[{**VIEW, "format": "jpeg"}])
    assert frame.color[4, 7].tolist() == [255, 128, 0, 255]


def test_render_says_what_draws_views(boxed):
    with pytest.raises(TypeError, match="use frame or capture"):
        boxed.render(views=[VIEW])


def test_views_give_a_list(boxed):
    first, second = boxed.capture(passes=["depth"], views=[VIEW, {"width": 3, "height": 2, "passes": ["label"]}])
    assert (first.depth[4, 7], second.label.shape, second.passes) == (pytest.approx(4), (2, 3), ["label"])


def test_what_was_not_asked_for_says_how_to_ask(boxed):
    frame = boxed.capture(**VIEW)
    with pytest.raises(NotCapturedError, match=re.escape("capture it with passes=['color', 'depth']")):
        frame.depth
    with pytest.raises(NotCapturedError, match="objects=True"):
        frame.objects
    assert not hasattr(frame, "label")


def test_a_frame_is_saved_and_pickled(boxed, tmp_path):
    frame = boxed.capture(passes=PASSES, **VIEW)
    for name, expected in ("color", frame.color), ("label", frame.label), ("depth", (frame.depth > 0) * 4000):
        frame.save(tmp_path / "a.png", name)
        assert np.array_equal(Image.open(tmp_path / "a.png"), expected)
    frame.save(tmp_path / "a.npy", "normal")
    frame.save(tmp_path / "a.npz")
    assert np.array_equal(np.load(tmp_path / "a.npy"), frame.normal)
    assert set(np.load(tmp_path / "a.npz")) == {*PASSES, "K", "distortion", "extrinsics"}
    assert np.array_equal(pickle.loads(pickle.dumps(frame)).depth, frame.depth)
    for file, name, message in ("b.png", "depth", "larger depth_scale"), ("b.png", "id", "as .npy"), (
            "b.jpg", "color", ".png, .npy or .npz"):
        with pytest.raises(ValueError, match=message):
            frame.save(tmp_path / file, name, depth_scale=1e-6)
        assert not (tmp_path / file).exists()


@pytest.mark.parametrize("name", PASSES)
def test_a_notebook_shows_any_pass(boxed, name):
    shown = np.array(Image.open(io.BytesIO(boxed.capture(passes=[name], **VIEW)._repr_png_())))
    assert shown.shape[:2] == (9, 15) and np.any(shown[4, 7] != shown[0, 0])


def test_a_stream_gives_frames_that_can_be_matched_to_an_edit(boxed):
    with boxed.capture_stream(passes=["label"], **VIEW) as frames:
        assert next(frames).label[4, 7] == 300
        revision = boxed.node.set("box", label=5)["revision"]
        frame = next(frame for frame in frames if frame.revision >= revision)
        assert frame.label[4, 7] == 5 and frame.label.flags.writeable
    with boxed.stream(format="raw", **VIEW) as frames:
        assert type(next(frames)["image"]) is bytes


def test_without_numpy_the_passes_are_shaped_memoryviews():
    assert run_python("-S", "-c", f"""if True:
        import array, sys, diorama
        with diorama.Daemon() as daemon, daemon.connect() as client:
            client.model.create("m", positions=array.array("d", [-9, -9, 0.5, 9, -9, 0.5, 0, 9, 0.5]))
            client.node.add("m", model="m", label=300)
            frame = client.capture(passes=["color", "depth", "label"], **{VIEW})
        frame.label[0, 0] = 1
        print(type(frame.color).__name__, frame.color.shape, round(frame.depth[4, 7], 3), frame.label[4, 7],
              frame.camera.K[0, 2], frame._repr_png_()[1:4])
        """) == "memoryview (9, 15, 4) 4.0 300 7.0 b'PNG'\n"


def test_numpy_is_not_imported_until_it_is_needed():
    assert run_python("-c", """if True:
        import sys, diorama
        with diorama.Daemon() as daemon, daemon.connect() as client:
            client.node.add("n", matrix=[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]])
            frame = client.capture(width=1, height=1)
        print("numpy" in sys.modules, type(frame.color).__name__)
        """) == "False ndarray\n"


def test_a_client_that_is_dropped_goes_at_once(daemon):
    client = daemon.connect()
    client.scene.get()
    client.close()
    reference = weakref.ref(client)
    del client
    assert reference() is None


def test_the_wrist_camera_sees_the_cube_where_the_arms_geometry_puts_it(tmp_path):
    example = ROOT / "examples/wrist_camera.py"
    pixels, distance = re.findall(r"covers (\d+) pixels, is ([\d.]+) m", run_python(example, cwd=tmp_path))[-1]
    above_cube = 0.14 + 0.3 * math.cos(0.3) + 0.25 * math.cos(1.6) - 0.065 - 0.05  # the hand points straight down
    assert float(distance) == pytest.approx(above_cube, abs=0.001)
    assert int(pixels) == pytest.approx((240 * 0.05 / above_cube) ** 2, rel=0.1)
    assert Image.open(tmp_path / "wrist.png").size == (320, 240) and len(example.read_text().splitlines()) < 40
