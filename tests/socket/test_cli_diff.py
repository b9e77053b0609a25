"""`diorama diff`."""

import json
import struct
import zlib

import pytest
from PIL import Image

from support import RED, WHITE, Cli, pixels, write, write_texture

ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path, f"unix:{tmp_path}/nobody")


def png(samples_at, kind, depth, interlaced=False, **chunks):
    """Nine pixels square, which gives each pass of an interlaced file something."""
    def row(y, columns):
        bits = "".join(f"{sample:0{depth}b}" for x in columns for sample in samples_at(x, y))
        size = -(-len(bits) // 8)
        return b"\0" + int(bits.ljust(8 * size, "0"), 2).to_bytes(size, "big")

    rows = b"".join(row(y, range(left, 9, across)) for left, top, across, down in
                    (ADAM7 if interlaced else [(0, 0, 1, 1)]) for y in range(top, 9, down))
    chunks = {"IHDR": struct.pack(">IIBBBBB", 9, 9, depth, kind, 0, 0, interlaced), **chunks,
              "IDAT": zlib.compress(rows), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name.encode() + data + struct.pack(">I", zlib.crc32(name.encode() + data))
        for name, data in chunks.items())


def shade(x, y):
    """0 to 3, where 0 stands for a hole."""
    return (x + 2 * y) % 4


def test_the_difference_is_measured_marked_and_judged(cli):
    write_texture(cli.folder / "a.png", WHITE)
    changed = Image.new("RGB", (4, 4), "white")
    changed.putpixel((1, 2), (255, 255 - 30, 255 - 40))
    changed.save(cli.folder / "b.png")
    report = json.loads(cli("diff", "a.png", "b.png", "--json", "-o", "d.png", status=1).stdout)
    assert report == {"ok": False, "width": 4, "height": 4, "differing_pixels": 1, "max_difference": 40,
                      "rmse": 50 / 8}  # the root of (30² + 40²) / (16 pixels × 4 channels)
    marked = (pixels(cli.folder / "d.png") != WHITE).any(axis=2)
    assert marked.sum() == 1 and marked[2, 1]
    assert "1 of 16 pixels" in cli("diff", "a.png", "b.png", "--threshold", "6.25").stdout
    assert "over the threshold" in cli("diff", "a.png", "b.png", "--threshold", "6.2", status=1).stderr
    cli("diff", "a.png", "b.png", "--threshold", "-1", status=2)
    cli("diff", "a.png", status=2)


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("kind, depth, samples, chunks", [
    (GREY, 2, lambda s: [s], {"tRNS": b"\0\0"}),
    (GREY, 16, lambda s: [21845 * s], {"gAMA": struct.pack(">I", 100000), "tRNS": b"\0\0"}),
    (PALETTE, 4, lambda s: [s], {"PLTE": bytes([9, 99, 199] + [85] * 3 + [170] * 3 + [255] * 3), "tRNS": b"\0"}),
    (GREY_ALPHA, 8, lambda s: [85 * s, 255] if s else [77, 0], {}),
    (RGB, 8, lambda s: [85 * s] * 3, {"tRNS": bytes(6)}),
    (RGBA, 16, lambda s: [21845 * s] * 3 + [65535] if s else [1, 2, 3, 0], {}),
])
def test_every_form_of_one_picture_is_equal(cli, kind, depth, samples, chunks, interlaced):
    write(cli.folder / "a.png", png(lambda x, y: [85 * shade(x, y)] * 3 + [255 * (shade(x, y) > 0)], RGBA, 8))
    write(cli.folder / "b.png", png(lambda x, y: samples(shade(x, y)), kind, depth, interlaced, **chunks))
    assert cli.json("diff", "a.png", "b.png", "--json")["differing_pixels"] == 0


def test_one_step_in_sixteen_bits_counts(cli):
    write(cli.folder / "a.png", png(lambda x, y: [1000], GREY, 16))
    write(cli.folder / "b.png", png(lambda x, y: [1000 + (x == y)], GREY, 16))
    report = json.loads(cli("diff", "a.png", "b.png", "--json", status=1).stdout)
    assert report["differing_pixels"] == 9 and report["max_difference"] == pytest.approx(1 / 257)


@pytest.mark.parametrize("content, cause", [
    (png(lambda x, y: [0], GREY, 1), "a.png is 4x4 and b.png is 9x9"),
    (png(lambda x, y: [0], GREY, 1)[:45], "b.png: not a valid PNG: it is truncated"),
    (b"<html>Not found</html>", "b.png: not a PNG"),
    (b"", "b.png: the file is empty"),
])
def test_what_cannot_be_compared_fails_at_any_threshold(cli, content, cause):
    write_texture(cli.folder / "a.png", RED)
    write(cli.folder / "b.png", content)
    run = cli("diff", "a.png", "b.png", "--threshold", "255", "--json", "-o", "d.png", status=1)
    assert cause in json.loads(run.stdout)["error"] and cause in run.stderr
    assert not (cli.folder / "d.png").exists()
