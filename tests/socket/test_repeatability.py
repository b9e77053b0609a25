"""A frame's bytes depend on its request and its scene, and not on timing or on what its renderer drew before."""

import os
import random

import pytest

IMAGES = ("png", "depth", "normal", "id")
MATERIALS = [{"color": "#cc3333"}, {"color": "#3366cc80"}, {"transmission": 1, "roughness": 0.3},
             {"color": "#33cc33", "wireframe": True}]


def random_requests(seed, frames):
    """Edits, each followed by a frame. Few sizes are used, so that frames inherit each other's targets."""
    rng = random.Random(seed)
    yield "model.create", {"name": "ball", "shape": "sphere"}
    yield "model.create", {"name": "ground", "shape": "plane"}
    yield "node.add", {"name": "ground", "model": "ground", "scale": 6}
    yield "node.add", {"name": "sun", "light": {"shadow": True}, "rotation": {"euler": [-50, 30, 0]}}
    for i, material in enumerate(MATERIALS):
        yield "node.add", {"name": f"ball{i}", "model": "ball", "material": material}
    for _ in range(frames):
        place = [rng.uniform(-2, 2), rng.uniform(0, 2), rng.uniform(-2, 2)]
        name = rng.choice(["ground", *(f"ball{i}" for i in range(len(MATERIALS)))])
        yield "node.set", {"name": name, "translation": place, "visible": rng.random() < 0.7}
        yield "scene.set", {"background": rng.choice(["#336699", "#00000000"])}
        width, height = rng.choice([(320, 240), (97, 61)])
        camera = {"eye": [rng.uniform(-9, 9), rng.uniform(1, 9), rng.uniform(3, 20)], "target": place}
        yield "frame.render", {"width": width, "height": height, "antialias": rng.random() < 0.7, "binary": True,
                               "camera": rng.choice([camera, None]),
                               "passes": rng.choice([["color"], ["color", "depth", "normal", "id"]])}


def images(results):
    return [[result.get(key) for key in IMAGES] for result in results if "png" in result]


@pytest.mark.parametrize("seed", [1, 2])
def test_pipelined_requests_give_the_same_bytes_as_serial_ones(start_daemon, seed):
    requests = list(random_requests(seed, frames=30))
    with start_daemon("--workers", "1").connect() as client:
        serial = images([client.call(method, **params) for method, params in requests])
    with start_daemon("--workers", "3").connect() as client:
        for method, params in requests:
            client.send(method, **params)
        pipelined = images([client.result() for _ in requests])
    assert len({frame[0] for frame in serial}) > 20
    assert [i for i, frame in enumerate(serial) if frame != pipelined[i]] == []


def test_one_core_gives_the_same_bytes_as_all(start_daemon):
    def draw_on(cores):
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores)
        try:
            daemon = start_daemon("--workers", "1")
        finally:
            os.sched_setaffinity(0, allowed)
        with daemon.connect() as client:
            return images([client.call(method, **params | ({"width": 1280, "height": 960} if "width" in params else {}))
                           for method, params in random_requests(3, frames=3)])

    cores = os.sched_getaffinity(0)
    assert draw_on({min(cores)}) == draw_on(cores)
