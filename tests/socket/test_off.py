import numpy as np
import pytest

from support import BLUE, GREEN, RED, draw, look_flat, pixels, refusal

CORNERS = ["-2 -1 0", "0 -1 0", "0 1 0", "-2 1 0", "2 -1 0", "2 1 0"]


def off(keyword="OFF\n", vertex="", left="", right=""):
    """Two squares side by side, which face +Z."""
    rows = "".join(f"{corner} {vertex}\n" for corner in CORNERS)
    return f"{keyword}6 2 0\n{rows}4 0 1 2 3 {left}\n4 1 4 5 2 {right}\n".encode()


def sides(client, content):
    client.call("model.load", name="m", files={"m.off": content})
    client.call("node.add", name="m", model="m", material={"unlit": True})
    look_flat(client)
    picture = pixels(draw(client))
    return tuple(picture[50, 40]), tuple(picture[50, 60])


@pytest.mark.parametrize("name, content", [
    ("a.dat", off()), ("a.dat", off("OFF")), ("a.dat", off("# note\n\nOFF ")), ("a.off", off("")),
    ("a.dat", off("NOFF\n", "0 0 1")), ("a.dat", off("STCNOFF\n", "0 0 1 1 0 0 1 0.5 0.5")),
    ("a.dat", off("4OFF\n", "1")), ("a.dat", off("nOFF\n3\n")), ("a.dat", off(left="7")),
    ("a.dat", off().replace(b"\n", b"\r\n")), ("a.dat", off().decode().encode("utf-16"))], ids=range(11))
def test_every_header_gives_the_same_shape(client, name, content):
    report = client.call("model.load", name="m", files={name: content})
    assert (report["format"], report["triangles"]) == ("off", 4)
    assert np.allclose(report["bounds"], [[-2, -1, 0], [2, 1, 0]])


@pytest.mark.parametrize("content, colors", [
    (off(left="255 0 0", right="0 0 255 255"), (RED, BLUE)), (off(left="1.0 0 0", right="0 1.0 0"), (RED, GREEN)),
    (off("COFF\n", "0 255 0 255"), (GREEN, GREEN)), (off("CNOFF\n", "0 0 1 0 0 1 1"), (BLUE, BLUE)),
    (off("COFF\n", "0 255 0 255", right="255 0 0"), (GREEN, RED))], ids=range(5))
def test_colours_by_face_and_by_vertex(client, content, colors):
    assert sides(client, content) == colors


def test_a_face_without_a_colour_is_clay_beside_one_that_has(client):
    clay, _ = sides(client, off())
    client.call("node.remove", name="m")
    assert sides(client, off(left="255 0 0")) == (RED, clay)


@pytest.mark.parametrize("content, words", [
    (off()[:30], "truncated"), (off()[:-8], "truncated"), (off().replace(b"4 5 2", b"4 9 2"), "out of range"),
    (b"OFF\n4000000000 1 0\n0 0 0\n", "truncated"), (b"OFF BINARY\n\0\0\0\3", "binary")], ids=range(5))
def test_a_refusal_names_the_cause(client, content, words):
    assert words in refusal(client, "model.load", name="m", files={"m.off": content}).message
