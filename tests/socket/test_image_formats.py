"""DDS, TIFF, PSD, JPEG and Radiance files. Pillow is the second opinion on compressed blocks."""

import io
import random
import struct

import numpy as np
import pytest
from PIL import Image

from environment_support import hdr
from gltf_support import Gltf, encode_image, flat
from mesh_support import SQUARE_OBJ, show
from support import BLUE, RED, centre, draw, look_flat, pixels, refusal

HAS_ALPHA, HAS_FOURCC, HAS_RGB, HAS_LUMINANCE = 0x1, 0x4, 0x40, 0x20000
COLORS = np.array([[(255, 0, 0), (0, 255, 0), (0, 0, 255)], [(255, 255, 0), (51, 102, 153), (255, 255, 255)]], "uint8")
GREYS = np.array([[0, 51, 102], [153, 204, 255]], "uint8")


def texels(client, file, width, height, alpha_mode="OPAQUE"):
    """Draws the image with one pixel for each texel."""
    gltf = Gltf()
    gltf.square({**flat(baseColorTexture=gltf.texture(file, magFilter=9728, minFilter=9728)), "alphaMode": alpha_mode})
    assert gltf.show(client, scale=[5 * width / height, 5, 1])["warnings"] == []
    look_flat(client)
    return pixels(draw(client, width=width, height=height))


def dds(data, width, height, format=b"", flags=HAS_FOURCC, bits=0, masks=(0, 0, 0, 0), caps=0):
    """`format` is a four-character code, or a number in DXGI_FORMAT."""
    extension = struct.pack("<5I", format, 3, 0, 1, 0) if isinstance(format, int) else b""
    return struct.pack("<4s7I44x2I4s7I12x", b"DDS ", 124, 0x1007, height, width, 0, 0, 1, 32, flags,
                       b"DX10" if extension else format, bits, *masks, 0x1000, caps) + extension + bytes(data)


def random_blocks(count, size):
    chance = random.Random(size)
    return [chance.getrandbits(8 * size).to_bytes(size, "little") for _ in range(count)]


def assert_same_as_pillow(client, file, channels=3):
    reference = pixels(file)
    height, width = reference.shape[:2]
    assert np.abs(texels(client, file, width, height) - reference)[..., :channels].max() <= 1
    client.call("scene.clear")
    assert np.abs(texels(client, file, width, height, "BLEND") - reference)[..., 3].max() <= 1


@pytest.mark.parametrize("format, size, channels", [
    (b"DXT1", 8, 3), (b"DXT3", 16, 3), (b"DXT5", 16, 3), (b"ATI1", 8, 3), (b"ATI2", 16, 2), (83, 16, 2), (99, 16, 3)])
def test_blocks_fill_a_size_that_is_no_multiple_of_four(client, format, size, channels):
    blocks = [bytes([block[0] or 1]) + block[1:] for block in random_blocks(8 * 6, size)]
    assert_same_as_pillow(client, dds(b"".join(blocks), 30, 21, format), channels)


def test_bc7_in_every_mode_and_partition(client):
    starts = [(2 * partition + 1 << mode, mode + 7) for mode in range(8) for partition in range(64)]
    blocks = [(int.from_bytes(block, "little") >> bits << bits | start).to_bytes(16, "little")
              for (start, bits), block in zip(starts, random_blocks(512, 16))]
    assert_same_as_pillow(client, dds(b"".join(blocks), 128, 64, 98))


def even(value):
    return bytes([value % 256] * 2) + bytes(6)


@pytest.mark.parametrize("file, color", [
    (dds(even(204) + even(128), 1, 1, b"ATI2"), (204, 128, 230, 255)),  # x is 0.6, so z is 0.8
    (dds(even(-76) + even(0), 1, 1, b"BC5S"), (51, 128, 230, 255)),
    (dds(even(127), 1, 1, 81), (255, 255, 255, 255)),
    (dds(even(153) + struct.pack("<2HI", 16 << 11, 0, 0), 1, 1, b"DXT4"), (220, 0, 0, 153)),
    (dds([10, 20, 30], 1, 1, flags=HAS_RGB, bits=24, masks=(0xff0000, 0xff00, 0xff, 0)), (30, 20, 10, 255)),
    (dds([10, 20, 30, 0], 1, 1, flags=HAS_RGB, bits=32, masks=(0xff, 0xff00, 0xff0000, 0xff << 24)), (10, 20, 30, 255)),
    (dds([0x1f, 0xf8], 1, 1, flags=HAS_RGB, bits=16, masks=(0xf800, 0x7e0, 0x1f, 0)), (255, 0, 255, 255)),
    (dds([100, 204], 1, 1, flags=HAS_LUMINANCE | HAS_ALPHA, bits=16, masks=(0xff, 0, 0, 0xff00)), (100, 100, 100, 204)),
    (dds([10, 20, 30, 255], 1, 1, 29), (10, 20, 30, 255)), (dds([10, 20, 30, 0], 1, 1, 88), (30, 20, 10, 255)),
    (dds([10, 10, 20, 20, 30, 30, 255, 255], 1, 1, 11), (10, 20, 30, 255))],
    ids="normal signed_normal signed_grey premultiplied bgr rgbx 565 luminance dx10 dx10_bgrx 16_bits".split())
def test_a_dds_texel(client, file, color):
    assert np.allclose(texels(client, file, 1, 1, "BLEND")[0, 0], color, atol=1)


def tiff(samples, order="<", tile=None, **tags):
    """An uncompressed one, of rows of samples. A tag is given as, for example, t274=6."""
    samples = np.atleast_3d(samples)
    height, width, count = samples.shape
    if tile:
        samples = np.pad(samples, [(0, tile - height), (0, tile - width), (0, 0)])
    data = samples.astype(samples.dtype.newbyteorder(order)).tobytes()
    place = {322: tile, 323: tile, 324: 8, 325: len(data)} if tile else {273: 8, 278: height, 279: len(data)}
    tags = {256: width, 257: height, 258: 8 * samples.itemsize, 262: 2 if count > 2 else 1, 277: count, **place,
            **{int(name[1:]): value for name, value in tags.items()}}
    entries = b"".join(struct.pack(order + "2HI2H", tag, 3, 1, tags[tag], 0) for tag in sorted(tags))
    return (struct.pack(order + "2sHI", b"II" if order == "<" else b"MM", 42, 8 + len(data)) + data
            + struct.pack(order + "H", len(tags)) + entries + bytes(4))


def with_alpha(colors, alpha):
    return np.dstack([colors, np.full(colors.shape[:2], alpha, colors.dtype)])


def palette_tiff():
    data = io.BytesIO()
    Image.fromarray(COLORS).quantize(6).save(data, "TIFF")
    return data.getvalue()


def psd(colors):
    return struct.pack(">4sH6xH2I2H14x", b"8BPS", 1, 3, *colors.shape[:2], 8, 3) + colors.transpose(2, 0, 1).tobytes()


@pytest.mark.parametrize("file, colors", [
    (tiff(COLORS), COLORS), (tiff(COLORS.astype("uint16") * 257, ">"), COLORS), (tiff(COLORS, tile=16), COLORS),
    (tiff(GREYS), GREYS), (tiff(GREYS, t262=0), 255 - GREYS),
    (tiff(GREYS.astype("uint16") * 256, tile=16), GREYS),
    (palette_tiff(), COLORS), (tiff(with_alpha(COLORS, 0), t338=2), COLORS),
    (encode_image(COLORS, "TIFF", compression="tiff_lzw"), COLORS),
    (encode_image(COLORS, "TIFF", compression="tiff_adobe_deflate"), COLORS),
    (encode_image(COLORS * 0 + COLORS[1, 1], "TIFF", compression="jpeg", quality=100), COLORS * 0 + COLORS[1, 1]),
    (psd(COLORS), COLORS)],
    ids="rgb 16_bits tiles grey inverted grey_16 palette hidden lzw deflate jpeg psd".split())
def test_a_tiff_or_psd_shows_its_colours(client, file, colors):
    assert np.abs(texels(client, file, 3, 2)[..., :3] - np.atleast_3d(colors)).max() <= 1


@pytest.mark.parametrize("file, color", [
    (tiff(np.uint8([[(200, 100, 0, 153)]]), t338=2), (200, 100, 0, 153)),
    (tiff(np.uint8([[(120, 60, 0, 153)]]), t338=1), (200, 100, 0, 153)),
    (tiff(np.uint16([[(200, 100, 0, 153)]]) * 257, t338=2), (200, 100, 0, 153)),
    (tiff(np.uint8([[(200, 153)]]), t338=2), (200, 200, 200, 153)),
    (tiff(np.uint16([[(200, 153)]]) * 256, ">", t338=2), (200, 200, 200, 153))],
    ids="straight premultiplied 16_bits grey grey_16".split())
def test_a_tiffs_alpha(client, file, color):
    assert np.allclose(texels(client, file, 1, 1, "BLEND")[0, 0], color, atol=1)


@pytest.mark.parametrize("orientation, upright", enumerate([
    GREYS, GREYS[:, ::-1], GREYS[::-1, ::-1], GREYS[::-1],
    GREYS.T, np.rot90(GREYS, -1), GREYS[::-1, ::-1].T, np.rot90(GREYS)], 1))
def test_a_tiff_is_turned_upright(client, orientation, upright):
    assert texels(client, tiff(GREYS, t274=orientation), *upright.shape[::-1])[..., 0].tolist() == upright.tolist()


@pytest.mark.parametrize("file", [tiff(np.uint8([[RED[:3]]])), dds(RED, 1, 1, 28)], ids=["tiff", "dds"])
def test_they_serve_wherever_an_image_does(client, file):
    assert client.call("texture.load", name="t", file=file) == {"width": 1, "height": 1, "revision": 1}
    report = show(client, {"a.obj": f"mtllib a.mtl\nusemtl m\n{SQUARE_OBJ}f 1/1 2/2 3/3 4/4\n",
                           "a.mtl": "newmtl m\nmap_Kd t\nmap_Ke e\n", "t": file, "e": encode_image([[BLUE]])})
    assert report["warnings"] == [] and centre(draw(client))[0] == 255


NOISE = np.random.default_rng(1).integers(0, 256, (24, 24, 3))
JPEG, PROGRESSIVE = encode_image(NOISE, "JPEG"), encode_image(NOISE, "JPEG", progressive=True)


@pytest.mark.parametrize("file", [JPEG, PROGRESSIVE], ids=["baseline", "progressive"])
def test_a_jpeg_needs_no_end_marker(client, file):
    assert np.abs(texels(client, file[:-2], 24, 24) - pixels(file)).max() <= 1


@pytest.mark.parametrize("file, words", [
    (JPEG[:-9], "truncated"), (JPEG[:200], "truncated"), (PROGRESSIVE[:-9], "truncated"),
    (PROGRESSIVE[:PROGRESSIVE.rindex(b"\xff\xda")], "truncated"),
    (dds(bytes(31), 5, 5, b"DXT1"), "truncated"), (dds(b"", 1, 1, 98)[:-1], "truncated"),
    (dds(bytes(16), 4, 4, 95), "format 95"), (dds(bytes(16), 4, 4, b"UYVY"), "UYVY"),
    (dds(bytes(16), 1, 1, b"t"), "floats"), (dds(bytes(48), 4, 4, b"DXT1", caps=0xfe00), "cube map"),
    (dds(b"", 1 << 31, 4, b"DXT1"), "limit"), (dds(bytes(9), 1, 1, flags=HAS_RGB, bits=72), "72 bits"),
    (tiff(COLORS)[:20], "truncated"), (tiff(COLORS, t273=9999), "truncated"), (tiff(COLORS, t256=20000), "limit"),
    (tiff(np.float32(COLORS), t339=3), "32-bit")],
    ids=lambda value: value if isinstance(value, str) else "")
def test_an_image_that_cannot_be_read_names_the_cause(client, file, words):
    assert words in refusal(client, "texture.load", name="t", file=file).message


def repeats(*digits):
    return b"".join(bytes([1, 1, 1, digit]) for digit in digits)


def test_radiances_older_runs_repeat_the_last_pixel(client):
    plain = hdr([[(1, 0, 0)] * 300 + [(0, 0.5, 0)] * 100] * 2)
    header = plain[:-4 * 800]
    row = bytes([128, 0, 0, 129]) + repeats(43, 1) + bytes([0, 64, 0, 129]) + repeats(99)
    show(client, {"a.obj": SQUARE_OBJ + "f 1 2 3 4\n"})
    client.call("node.set", name="n", material={"unlit": False})
    pictures = []
    for file in plain, header + 2 * row:
        client.call("environment.load", name="sky", file=file)
        client.call("scene.set", environment="sky")
        pictures.append(centre(draw(client)))
    assert pictures[0] == pictures[1] and pictures[0][0] > pictures[0][2]
    assert "damaged" in refusal(client, "environment.load", name="sky", file=header + 2 * (row[:-1] + b"d")).message
