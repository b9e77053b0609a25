"""Pixels whose right values follow from geometry and colour arithmetic."""

import math
import struct

import numpy as np
import pytest

from support import (BLUE, CLEAR, GREEN, RED, SQUARE, add_square, box_of, centre, draw, look_flat, pixels, srgb,
                     unlit)


@pytest.mark.parametrize("color, expected", [
    ("#336699", (0x33, 0x66, 0x99, 255)), ("#33669980", (0x33, 0x66, 0x99, 0x80)), ("transparent", CLEAR),
    ([0.5, 0, 1], (188, 0, 255, 255))])
def test_the_background_is_exact_around_a_model_too(client, color, expected):
    client.call("scene.set", background=color, tone_mapping="aces", exposure=3)
    assert (pixels(draw(client)) == expected).all()
    look_flat(client)
    add_square(client, "a", "#ff0000")
    picture = pixels(draw(client, antialias=True))
    assert (picture == expected).all(axis=2).sum() == 100 * 100 - 20 * 20


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("shape", ["box", "sphere", "cone"])
def test_a_flat_background_cuts_nothing_off(client, shape, projection):
    """Only what a model covers is drawn, unless the background is a gradient."""
    client.call("model.create", name="shape", shape=shape)
    client.call("node.add", name="solid", model="shape", rotation={"euler": [20, 50, 70]}, scale=[2, 0.5, 1])
    client.call("node.add", name="veil", model="shape", translation=[1, 1, 0], material={"color": "#3366cc80"})
    for eye in [5, 4, 3], [-7, 0, 1], [0.5, -3, 2]:
        client.call("camera.set", eye=eye, target=[0, 0, 0], projection=projection)
        pictures = []
        for background in "#808080", {"top": "#808080", "bottom": "#808081"}:
            client.call("scene.set", background=background)
            pictures.append(pixels(draw(client, width=200, height=150)))
        assert (pictures[0][..., :3] != 0x80).any(axis=2).sum() > 200
        assert abs(pictures[0] - pictures[1]).max() <= 1


def test_every_unlit_byte_is_exact(client):
    client.call("camera.set", eye=[127.5, 0, 5], target=[127.5, 0, 0], projection="orthographic", height=1)
    client.call("model.create", name="box", shape="box")
    client.call("batch", commands=[{"method": "node.add", "params": {
        "name": str(i), "model": "box", "translation": [i, 0, 0], "material": unlit(f"#{i:02x}{255 - i:02x}00")}}
        for i in range(256)])
    assert pixels(draw(client, width=256, height=1))[0].tolist() == [[i, 255 - i, 0, 255] for i in range(256)]


def test_x_is_right_y_is_up_and_the_nearer_hides_the_farther(client):
    look_flat(client)
    add_square(client, "near", "#ff0000", translation=[2, 3, 1])
    add_square(client, "far", "#00ff00", translation=[3, 3, 0])
    picture = draw(client)
    assert (box_of(picture, RED), box_of(picture, GREEN)) == ((60, 10, 80, 30), (80, 10, 90, 30))


def test_the_field_of_view_is_vertical(client):
    add_square(client, "a", "#ff0000")
    client.call("camera.set", eye=[0, 0, 5], target=[0, 0, 0], fov=90)
    assert box_of(draw(client, width=200), RED) == (90, 40, 110, 60)


def test_near_and_far_clip(client):
    look_flat(client)
    for z, color in ((10, "#ff0000"), (0, "#00ff00")):
        add_square(client, color, color, translation=[0, 0, z])
    client.call("camera.set", near=45)
    assert centre(draw(client)) == GREEN
    client.call("camera.set", far=49)
    assert centre(draw(client)) == CLEAR


@pytest.mark.parametrize("azimuth, elevation, color", [(0, 0, BLUE), (90, 0, RED), (0, 90, GREEN)])
def test_orbit_angles_follow_the_convention(client, azimuth, elevation, color):
    client.call("model.create", name="box", shape="box")
    for place, paint in zip(np.eye(3).tolist(), ("#ff0000", "#00ff00", "#0000ff")):
        client.call("node.add", name=paint, model="box", translation=place, scale=0.5, material=unlit(paint))
    client.call("camera.set", eye=[0, 0, 9], target=[0, 0, 0])
    client.call("camera.orbit", azimuth=azimuth, elevation=elevation)
    assert centre(draw(client)) == color


@pytest.mark.parametrize("width, height", [(200, 50), (50, 200)])
@pytest.mark.parametrize("fitted", [False, True])
def test_the_scene_fills_the_frame_without_touching_its_edge(client, width, height, fitted):
    client.call("model.create", name="box", shape="box")
    client.call("node.add", name="a", model="box", translation=[1e6, 0, 0], scale=[3, 2, 1], material=unlit("#ff0000"))
    if fitted:
        client.call("camera.fit", azimuth=20, elevation=10, aspect=width / height)
    left, top, right, bottom = box_of(draw(client, width=width, height=height), RED)
    assert 0 < left and 0 < top and right < width and bottom < height
    assert max((right - left) / width, (bottom - top) / height) > 0.8


def test_antialiased_edges_have_straight_alpha_and_no_dark_fringe(client):
    look_flat(client)
    add_square(client, "a", "#ffffff", rotation=[0, 0, 0.2, 1], scale=3)
    picture = pixels(draw(client, antialias=True))
    alpha = picture[..., 3]
    assert ((0 < alpha) & (alpha < 255)).sum() > 100
    assert (picture[alpha > 0][:, :3] >= 253).all()
    assert alpha.sum() / 255 == pytest.approx(60 * 60, rel=0.002)


def test_blended_surfaces_lie_back_to_front_whatever_their_order(client):
    look_flat(client)
    add_square(client, "front", [1, 0, 0, 0.5], translation=[0, 0, 1])
    add_square(client, "back", [0, 0, 1, 0.5])
    assert np.allclose(centre(draw(client)), (170, 0, 85, 191), atol=2)


def test_back_faces_are_culled_and_a_mirror_keeps_the_front(client):
    look_flat(client)
    add_square(client, "a", "#ff0000", scale=[-1, 1, 1], material=unlit("#ff0000", double_sided=False))
    assert centre(draw(client)) == RED
    client.call("node.set", name="a", rotation=[0, 1, 0, 0])
    assert centre(draw(client)) == CLEAR


def test_a_hidden_parent_hides_its_children(client):
    client.call("node.add", name="group", visible=False)
    add_square(client, "a", "#ff0000", parent="group")
    assert box_of(draw(client), RED) is None


def test_instances_share_a_draw_and_those_out_of_view_are_culled(client):
    look_flat(client)
    client.call("model.create", name="box", shape="box")
    for i in range(-20, 21):
        client.call("node.add", name=str(i), model="box", translation=[i, 0, 0],
                    material={"color": [0, abs(i) / 20, 0]})
    stats = client.call("frame.render")["stats"]
    assert [stats[key] for key in ("drawn", "culled", "draw_calls", "triangles")] == [11, 30, 1, 132]


def test_interleaved_vertices_match_plain_arrays(client):
    look_flat(client)
    colors = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]
    packed = b"".join(struct.pack("<3f3Bx", *SQUARE[3 * i:3 * i + 3], *colors[i]) for i in range(4))
    client.call("model.create", name="m", positions=SQUARE, colors=[c / 255 for color in colors for c in color],
                indices=[0, 1, 2, 0, 2, 3])
    client.call("node.add", name="n", model="m", material={"unlit": True})
    plain = draw(client)
    client.call("model.create", name="m", positions={"data": packed, "stride": 16},
                colors={"data": packed, "type": "u8", "offset": 12, "stride": 16},
                indices={"data": struct.pack("<6H", 0, 1, 2, 0, 2, 3), "type": "u16"})
    assert draw(client) == plain
    assert np.allclose(centre(plain), (srgb(0.475), srgb(0.05), srgb(0.475), 255), atol=1)


def glow(client, level, **settings):
    """A black metal reflects almost nothing head on, so its pixels show its emission alone."""
    look_flat(client)
    add_square(client, "a", "#000000", material={"color": "#000000", "metallic": 1, "roughness": 1, "emissive": level})
    client.call("scene.set", **settings)
    return centre(draw(client))[:3]


def test_exposure_multiplies_light(client):
    assert np.allclose(glow(client, [0.4, 0.2, 0.1], tone_mapping="none", exposure=2),
                       [srgb(0.8), srgb(0.4), srgb(0.2)], atol=2)


def test_neutral_tone_mapping_keeps_mid_tones_less_its_offset(client):
    assert np.allclose(glow(client, [0.6, 0.4, 0.2]), [srgb(0.56), srgb(0.36), srgb(0.16)], atol=2)


@pytest.mark.parametrize("light", [0.02, 0.3])
def test_aces_is_hills_fit_with_the_sample_viewers_gamma(client, light):
    v = light / 0.6
    grey = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)
    assert np.allclose(glow(client, [light] * 3, tone_mapping="aces", studio=0), 255 * grey ** (1 / 2.2), atol=1)


def test_a_model_is_well_lit_from_every_side_and_frames_repeat(client):
    client.call("model.create", name="box", shape="box")
    client.call("node.add", name="a", model="box")
    for step in range(8):
        client.call("camera.fit", azimuth=45 * step, elevation=80 * math.sin(step))
        picture = pixels(draw(client))
        brightness = picture[picture[..., 3] > 0][:, :3].max(axis=1)
        assert 80 < brightness.min() and brightness.max() < 250
    assert draw(client, antialias=True) == draw(client, antialias=True)


def test_small_triangles_are_antialiased_in_the_same_place_as_large_ones(client):
    """Many copies of a square make its triangles count as small, and so the frame supersampled."""
    look_flat(client)
    add_square(client, "a", "#ff0000", translation=[0.05, 0.25, 0])
    few = pixels(draw(client, antialias=True))
    client.call("node.set", name="a", instances={"translations": [0, 0, 0] * 500})
    assert (pixels(draw(client, antialias=True)) == few).all() and 128 in few[..., 3]
