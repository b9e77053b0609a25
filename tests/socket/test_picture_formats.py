"""The `format` of frames, streams and thumbnails, and the sheets and turntables that the daemon draws."""

import io

import numpy as np
import pytest
from PIL import Image

import diorama
from shader_support import VERTEX, fragment
from support import ROOT, Cli, add_square, write_brick

SMALL = {"width": 40, "height": 24}


def rgba(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"), int)


@pytest.fixture
def brick(tmp_path):
    return write_brick(tmp_path / "brick.obj")


@pytest.mark.parametrize("background", ["transparent", "#336699", "#33669980"])
def test_raw_has_the_pixels_of_the_png_beside_the_other_passes(client, background):
    add_square(client, "a", "#ff000080")
    params = {**SMALL, "look": {"background": background}, "passes": ["color", "depth", "id"], "depth_format": "f32"}
    usual, raw = client.frame(**params), client.frame(**params, format="raw")
    assert "png" not in raw and "image" not in usual
    assert raw["image"] == rgba(usual["png"]).astype(np.uint8).tobytes()
    assert raw["depth"] == usual["depth"]
    assert raw["id"] == (rgba(usual["id"])[..., :3] @ [1, 256, 65536]).astype("<u4").tobytes()


def test_a_jpeg_lies_over_white_and_a_webp_keeps_its_alpha(client, brick):
    exact = rgba(client.thumbnail(brick)["png"])
    jpeg, webp = (client.thumbnail(brick, format=name)["image"] for name in ("jpeg", "webp"))
    assert [Image.open(io.BytesIO(each)).format for each in (jpeg, webp)] == ["JPEG", "WEBP"]
    alpha = exact[..., 3:] / 255
    assert np.abs(rgba(jpeg)[..., :3] - (exact[..., :3] * alpha + 255 * (1 - alpha))).mean() < 1
    assert (rgba(webp)[..., 3] == exact[..., 3]).all() and (np.abs(rgba(webp) - exact) * alpha).mean() < 1


@pytest.mark.parametrize("name", ["jpeg", "webp"])
def test_a_lower_quality_gives_a_smaller_file(client, brick, name):
    low, usual, high = (len(client.thumbnail(brick, format=name, quality=each)["image"]) for each in (10, None, 100))
    assert low < usual < high


@pytest.mark.parametrize("name", ["jpeg", "webp"])
def test_the_encoders_work_in_the_shader_workers_sandbox(start_daemon, name):
    with diorama.Client(start_daemon("--allow-shaders").address) as client:
        add_square(client, "a", "#ff0000")
        client.call("shader.create", name="green", vertex=VERTEX, fragment=fragment("", "vec4(0, 1, 0, 1)"))
        client.call("node.set", name="a", material={"shader": "green"})
        assert rgba(client.render(width=100, height=100, format=name))[50, 50] == pytest.approx([0, 255, 0, 255], abs=4)


def test_streams_of_two_formats_do_not_share_frames(client):
    add_square(client, "a", "#ff0000")
    for name in ("png", "jpeg"):
        client.call("stream.start", name=name, format=name, binary=True, **SMALL)
    frames = {frame["stream"]: frame for frame in (client.notification().params for _ in range(2))}
    assert frames["png"]["png"].startswith(b"\x89PNG") and frames["jpeg"]["image"].startswith(b"\xff\xd8")


def test_a_sheet_is_a_grid_of_steady_views_with_the_background_in_its_empty_cell(client, brick):
    params = {**SMALL, "background": "#336699", "views": [{"azimuth": 20 * index} for index in range(5)]}
    cells = [rgba(view["png"]) for view in client.thumbnail(brick, **params, steady=True)["views"]]
    cells.append(np.full_like(cells[0], (0x33, 0x66, 0x99, 255)))
    result = client.thumbnail(brick, **params, sheet=True)
    assert (rgba(result["png"]) == np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])])).all()
    assert "views" not in result and result["stats"]["triangles"] == 5 * 12


@pytest.mark.parametrize("params, size", [({}, (40, 24)), ({"turntable": 2}, (40, 24)), ({"sheet": True}, (120, 48)),
                                          ({"sheet": True, "turntable": 9, "view_count": 2}, (80, 24))])
def test_a_raw_thumbnail_says_its_size(client, brick, params, size):
    result = client.thumbnail(brick, **SMALL, **params, format="raw")
    for picture in result.get("views", [result]):
        assert (picture["width"], picture["height"]) == size and len(picture["image"]) == 4 * size[0] * size[1]


def test_a_turntable_goes_once_around_from_its_azimuth(client, brick):
    views = [{"azimuth": angle} for angle in (10, 130, 250)]
    turned = client.thumbnail(brick, **SMALL, azimuth=10, turntable=3)["views"]
    listed = client.thumbnail(brick, **SMALL, views=views, steady=True)["views"]
    assert [view["png"] for view in turned] == [view["png"] for view in listed]


def test_a_turntable_plays_its_clip_once(client):
    figure, params = ROOT / "examples/models/figure.glb", {**SMALL, "clip": "Walk", "format": "raw"}
    turned = client.thumbnail(figure, **params, azimuth=0, turntable=4)
    views = [{"azimuth": 90 * index, "time": turned["clip_duration"] * index / 4} for index in range(4)]
    listed = client.thumbnail(figure, **params, views=views, steady=True)
    assert [view["image"] for view in turned["views"]] == [view["image"] for view in listed["views"]]


@pytest.mark.parametrize("name", ["png", "jpeg", "webp"])
@pytest.mark.parametrize("words, params", [((), {}), (("--sheet",), {"sheet": True})], ids=["one", "sheet"])
def test_the_daemon_makes_the_picture_that_the_cli_makes(daemon, client, brick, name, words, params):
    saved = brick.with_suffix(f".{name}")
    Cli(brick.parent, daemon.address)("thumb", brick, "-o", saved, "--size", "40x24", *words)
    result = client.thumbnail(brick, **SMALL, **params, format=name)
    assert np.array_equal(rgba(result["png" if name == "png" else "image"]), rgba(saved.read_bytes()))


def test_call_saves_an_image_as_it_comes(daemon, tmp_path):
    Cli(tmp_path, daemon.address)("call", "frame.render", "width=3", "height=2", "format=raw", "-o", "pixels")
    assert (tmp_path / "pixels").read_bytes() == bytes(3 * 2 * 4)


@pytest.mark.parametrize("params, cause", [
    ({"sheet": True, "width": 6000, "height": 8}, "the sheet would be 18000x16"),
    ({"sheet": True, "view_count": 0}, "no view for the sheet"),
    ({"turntable": 4, "views": [{}]}, "views or turntable"),
    ({"format": "jpeg", "quality": 0}, "quality"),
    ({"style": {"format": "jpeg"}}, "format belongs to a request"),
])
def test_a_mistake_is_named(client, brick, params, cause):
    with pytest.raises(diorama.Error, match=cause):
        client.thumbnail(brick, **params)
