"""What a frame says of its stages, and what it weighs."""

import io

from PIL import Image


def add_ball(client):
    client.call("model.create", name="ball", shape="sphere")
    client.call("node.add", name="ball", model="ball")
    client.call("scene.set", background="#333333")


def test_stats_give_the_time_of_each_stage(client):
    add_ball(client)
    times = client.frame(width=1280, height=720)["stats"]["ms"]
    assert list(times) == ["import", "plan", "upload", "draw", "read", "encode"]
    assert times["import"] == 0 and min(times["draw"], times["read"], times["encode"]) > 0


def test_a_frame_is_within_one_and_a_half_times_the_size_that_deflates_level_1_gives(client):
    add_ball(client)
    png, again = client.render(width=1280, height=720), io.BytesIO()
    Image.open(io.BytesIO(png)).save(again, "PNG", compress_level=1)
    assert len(png) <= 1.5 * again.tell()
