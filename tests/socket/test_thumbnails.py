import numpy as np
import pytest

from gltf_support import Gltf, flat
from support import BLUE, RED, box_of, centre, pixels, refusal, write_brick


def solid_box(png):
    rows, columns = (pixels(png)[..., 3] == 255).nonzero()
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@pytest.fixture
def brick(tmp_path):
    return write_brick(tmp_path / "brick.obj")


@pytest.mark.parametrize("axis", range(3))
def test_a_flat_model_shows_its_face(client, axis):
    corners = np.insert([[0, 0], [1, 0], [1, 1], [0, 1]], axis, 0, axis=1)
    obj = "".join("v {} {} {}\n".format(*corner) for corner in corners) + "f 1 2 3 4\n"
    png = client.call("thumbnail", files={"a.obj": obj.encode()}, binary=True)["png"]
    assert (pixels(png)[..., 3] > 0).mean() > 0.5


def test_the_shadow_is_black_soft_beneath_the_model_and_within_the_frame(client, brick):
    picture = pixels(client.thumbnail(brick, shadow=True, antialias=False)["png"])
    alpha = picture[..., 3]
    shadow = (0 < alpha) & (alpha < 255)
    assert shadow.mean() > 0.03 and (picture[shadow][:, :3] == 0).all() and len(np.unique(alpha)) > 30
    assert shadow.nonzero()[0].mean() > (alpha == 255).nonzero()[0].mean()
    assert not (alpha[[0, -1]].any() or alpha[:, [0, -1]].any())


@pytest.mark.parametrize("steady, ratio", [(False, 1), (True, 0.5)])
def test_views_come_from_one_import_framed_alone_or_alike(client, brick, steady, ratio):
    """From the front it is 4 by 2, and from the side 1 by 2."""
    result = client.thumbnail(brick, views=[{"azimuth": 0}, {"azimuth": 90}], elevation=0, projection="orthographic",
                              steady=steady)
    front, side = (solid_box(view["png"]) for view in result["views"])
    assert (side[3] - side[1]) / (front[2] - front[0]) == pytest.approx(ratio, abs=0.01)
    assert 450 < front[2] - front[0] < 500


def test_a_steady_turntable_never_touches_the_edge(client, brick):
    views = [{"azimuth": azimuth} for azimuth in range(0, 360, 30)]
    boxes = np.array([solid_box(view["png"])
                      for view in client.thumbnail(brick, views=views, steady=True, width=200, height=100)["views"]])
    assert boxes.min() > 0 and boxes[:, 2].max() < 200 and 92 < boxes[:, 3].max() < 100


def test_a_time_poses_the_model(client):
    gltf = Gltf()
    gltf.add("nodes", mesh=gltf.square(flat(baseColorFactor=[1, 0, 0, 1])))
    gltf.clip("stretch", 0, "scale", [1, 1, 1, 3, 1, 1])
    png = client.call("thumbnail", files=gltf.files(), time=1, azimuth=0, elevation=0, binary=True)["png"]
    left, top, right, bottom = box_of(png, (255, 0, 0, 255))
    assert (right - left) / (bottom - top) == pytest.approx(2, abs=0.02)
    assert refusal(client, "thumbnail", files=gltf.files(), clip="shrink").kind == "not_found"


@pytest.mark.parametrize("degrees", [55, 125, 180])
def test_a_sheet_at_any_angle_shows_its_front(client, degrees):
    gltf, half = Gltf(), np.radians(degrees / 2)
    gltf.add("nodes", mesh=gltf.square(flat(baseColorTexture=gltf.texture([[RED] * 8 + [BLUE] * 8]))),
             rotation=[0, np.sin(half), 0, np.cos(half)])
    picture = pixels(client.call("thumbnail", files=gltf.files(), binary=True)["png"])
    assert (tuple(picture[256, 100]), tuple(picture[256, 400])) == (RED, BLUE)


def test_a_shadow_does_not_hide_that_nothing_is_seen(client):
    gltf = Gltf()
    gltf.add("nodes", mesh=gltf.square({**flat(baseColorFactor=[1, 1, 1, 0]), "alphaMode": "MASK"}))
    plain, shadowed = (refusal(client, "thumbnail", files=gltf.files(), shadow=shadow) for shadow in (False, True))
    assert str(plain) == str(shadowed)


@pytest.mark.parametrize("also_mipmapped", [False, True])
def test_a_palette_keeps_its_size_where_other_textures_shrink(client, also_mipmapped):
    """Its texels are red and blue by turns, so a smaller level is all purple."""
    gltf = Gltf()
    palette = gltf.texture([[RED, BLUE] * 2048], magFilter=9728, minFilter=9728)
    one_texel = {"TEXCOORD_0": gltf.accessor([1001.5 / 4096, 0.5] * 4, 2)}
    if also_mipmapped:
        same_image = {"index": gltf.add("textures", source=0)}
        gltf.add("nodes", mesh=gltf.square(flat(baseColorTexture=same_image)), translation=[0, 0, -1], scale=[0.1] * 3)
    gltf.add("nodes", mesh=gltf.square(flat(baseColorTexture=palette), one_texel))
    assert centre(client.call("thumbnail", files=gltf.files(), width=64, height=64, binary=True)["png"]) == BLUE
