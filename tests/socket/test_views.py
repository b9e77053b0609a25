"""Several cameras in one request. A view is held to the frame that its camera gives alone."""

import os
import signal

import numpy as np
import pytest

from http_support import await_jobs, fetch, jobs, rpc
from stream_support import sliding_square
from support import GREEN, RED, Wire, add_square, box_of, freeze, look_flat, pixels, refusal

MATTE = {"color": "#ffffff", "roughness": 1}
LIGHTS = [{"type": "directional"}, {"type": "spot", "intensity": 30, "outer_angle": 50},
          {"type": "point", "intensity": 30}]


def from_above(x=0, height=10):
    return {"eye": [x, 0, 50], "target": [x, 0, 0], "projection": "orthographic", "height": height}


def ring(count):
    return [{"camera": {"eye": [8 * np.cos(turn), 8 * np.sin(turn), 9], "target": [0, 0, 0], "up": [0, 0, 1]}}
            for turn in np.linspace(0, 2 * np.pi, count, endpoint=False)]


def shade_a_wall(client, light, at=(0, 0, 0)):
    """From straight above, the blind's shadow is the square of two units about (-3, 0), or larger."""
    client.call("node.add", name="all", translation=at)
    add_square(client, "wall", "#ffffff", scale=5, material=MATTE, parent="all")
    add_square(client, "blind", "#ffffff", translation=[-1, 0, 2], material=MATTE, parent="all")
    client.call("node.add", name="light", light={**light, "shadow": True}, translation=[4, 0, 7],
                rotation={"euler": [0, 45, 0]}, parent="all")


def shared(result):
    return [view["stats"].get("shared_shadows", False) for view in result["views"]]


def without_stats(frame):
    return {key: value for key, value in frame.items() if key != "stats"}


def test_each_view_is_the_frame_of_its_own_parameters_over_the_requests(client):
    add_square(client, "square", "#ff0000")
    request = {"width": 100, "height": 100, "antialias": False, "binary": True, "camera": from_above()}
    views = [{}, {"camera": from_above(2)}, {"width": 40, "height": 20, "passes": ["depth", "id"]},
             {"format": "raw", "look": {"background": "#00ff00"}}, {"camera": None, "width": None}]
    result = client.call("frame.render", views=views, **request)
    assert result.keys() == {"views", "time", "revision"}
    assert [box_of(view["png"], RED) for view in result["views"][:2]] == [(40, 40, 60, 60), (20, 40, 40, 60)]
    assert [(view["width"], view["height"]) for view in result["views"][2:]] == [(40, 20), (100, 100), (512, 100)]
    for view, drawn in zip(views, result["views"], strict=True):
        assert without_stats(drawn) == without_stats(client.call("frame.render", **{**request, **view}))


def test_all_views_show_one_moment_of_a_clip(client):
    look_flat(client)
    sliding_square("right", "up").show(client)
    result = client.call("frame.render", views=[{}] * 5, play={"clip": "right"}, time=1, width=100, height=100,
                         antialias=False, binary=True)
    assert [(view["time"], box_of(view["png"], GREEN)) for view in result["views"]] == [(1, (60, 40, 80, 60))] * 5


def test_no_views_give_no_frames(client):
    assert client.call("frame.render", views=[])["views"] == []


@pytest.mark.parametrize("bad, kind, words", [
    ({"camera": {"fov": 400}}, "invalid_params", "views[3].camera.fov is 400"),
    ({"camera": {"eye": [0, 0, 0]}}, "invalid_params", "views[3]: camera"),
    ({"camera": {"node": "lost"}}, "not_found", "views[3]: the camera is attached to 'lost'"),
    ({"play": {"clip": "x"}}, "invalid_params", "views[3].play belongs beside"),
    ({"time": 1}, "invalid_params", "views[3].time is not a parameter"),
])
def test_an_error_names_the_first_view_at_fault(client, bad, kind, words):
    error = refusal(client, "frame.render", width=8, height=8, views=[{}, {}, {}, bad, bad, {}])
    assert error.kind == kind and words in error.message


def test_the_count_and_the_pixels_are_limited(client):
    assert len(client.call("frame.render", width=2, height=2, binary=True, views=[{}] * 256)["views"]) == 256
    assert "limit of 256" in refusal(client, "frame.render", views=[{}] * 257).message
    error = refusal(client, "frame.render", width=8192, height=4096, views=[{}, {}, {"width": 1}])
    assert error.kind == "limit" and str(8192 * 8192) in error.message


def test_views_that_the_memory_cannot_hold_are_refused(start_daemon):
    with start_daemon("--max-memory", "64").connect() as client:
        error = refusal(client, "frame.render", width=1024, height=1024, format="raw", binary=True, views=[{}] * 40)
        assert error.kind in ("busy", "limit") and "views[" in error.message
        assert client.call("frame.render", width=8, height=8, views=[{}])["views"]


@pytest.mark.parametrize("light", LIGHTS, ids=lambda light: light["type"])
def test_shared_shadows_differ_from_a_lone_frames_only_at_their_edges(client, light):
    shade_a_wall(client, light, at=[1000, 0, 0])
    views = [{"camera": {**view["camera"], "node": "all"}} for view in ring(6)]
    request = {"width": 160, "height": 120, "binary": True}
    together = client.call("frame.render", views=views, **request)
    assert all(shared(together))
    alone = [pixels(client.render(**view, **request)) for view in views]
    client.call("node.set", name="light", light={"shadow": False})
    for view, drawn, expected in zip(views, together["views"], alone):
        shadow = abs(pixels(client.render(**view, **request)) - expected).max(axis=2) > 30
        wrong = abs(pixels(drawn["png"]) - expected).max(axis=2) > 30
        assert shadow.sum() > 50 and wrong.sum() < shadow.sum() / 20


def test_a_shared_shadow_lies_where_geometry_says_and_follows_an_edit(client):
    shade_a_wall(client, LIGHTS[0])
    for blind in (-1, 2):
        client.call("node.set", name="blind", translation=[blind, 0, 2])
        result = client.call("frame.render", width=100, height=100, antialias=False, binary=True,
                             views=[{"camera": from_above(x)} for x in (0, -1, 1)])
        assert all(shared(result))
        for x, view in zip((0, -1, 1), result["views"]):
            picture = pixels(view["png"])
            rows, columns = np.nonzero((picture[..., 0] < 60) & (picture[..., 3] == 255))
            left = 10 * (blind - 3 - x) + 50
            assert (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) == (left, 40, left + 20, 60)


def test_views_that_need_other_maps_keep_their_own(client):
    shade_a_wall(client, LIGHTS[0])
    own = [{"camera": {**from_above(-4, 0.5), "near": 49.9, "far": 50.1}}, {"samples": 2}, {"passes": ["depth"]},
           {"look": {"exposure": 2}}]
    request = {"width": 64, "height": 64, "binary": True, "camera": from_above()}
    result = client.call("frame.render", views=[{}, *own, {}], **request)
    assert shared(result) == [True, False, False, False, False, True]
    for view, drawn in zip(own, result["views"][1:]):
        assert without_stats(drawn) == without_stats(client.call("frame.render", **{**request, **view}))


def test_pictures_do_not_depend_on_the_number_of_renderers(client, start_daemon):
    pictures = []
    with start_daemon("--workers", "1").connect() as single:
        for each in (single, client):
            shade_a_wall(each, LIGHTS[0])
            result = each.call("frame.render", views=ring(8), width=96, height=64, binary=True,
                               look={"ground_shadow": True})
            assert all(shared(result))
            pictures.append([view["png"] for view in result["views"]])
    assert pictures[0] == pictures[1]


def test_a_renderer_that_dies_is_replaced_and_draws_the_shared_maps_again(start_daemon):
    daemon = start_daemon("--http", "127.0.0.1:0")
    with daemon.connect() as client:
        shade_a_wall(client, LIGHTS[0])
        request = {"views": ring(4), "width": 64, "height": 64, "binary": True}
        expected = [view["png"] for view in client.call("frame.render", **request)["views"]]
        renderers = freeze(client, "render")
        client.send("frame.render", **request)
        while not jobs(daemon, "running"):
            pass
        for pid in renderers:
            os.kill(pid, signal.SIGKILL)
        assert [view["png"] for view in client.result()["views"]] == expected


def test_a_client_that_leaves_frees_the_renderers(start_daemon):
    daemon = start_daemon("--http", "127.0.0.1:0", "--workers", "2")
    wire = Wire(daemon.address)
    wire.ask({"method": "model.create", "params": {"name": "m", "positions": [0, 0, 0, 1, 0, 0, 0, 1, 0]}})
    wire.ask({"method": "node.add", "params": {"name": "n", "model": "m"}})
    wire.send({"method": "frame.render", "params": {"samples": 1024, "views": [{}] * 256}})  # hours of work
    while not jobs(daemon, "running"):
        pass
    wire.reset()
    await_jobs(daemon, "running", 0)


def test_http_takes_views_only_in_a_call(daemon):
    views = rpc(daemon, "frame.render", views=[{"width": 3}, {"width": 5}]).json["result"]["views"]
    assert [view["width"] for view in views] == [3, 5]
    for query in ("views=[{}]", "views.0.width=3", "view=front", "shared_memory=true"):
        assert fetch(daemon, f"/scenes/default/frame.png?{query}").status == 400
