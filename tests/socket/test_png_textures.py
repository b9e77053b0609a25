"""PNGs as encoders really write them, checked texel by texel."""

import struct
import zlib

import numpy as np
import pytest

from support import SQUARE, draw, pixels, refusal


def filtered(image, filters):
    """The rows of the PNG specification's section 9."""
    rows = np.pad(image.astype(int), ((1, 0), (1, 0), (0, 0)))
    left, above, corner = rows[1:, :-1], rows[:-1, 1:], rows[:-1, :-1]
    neighbours = np.stack([left, above, corner])
    nearest = np.argmin(abs(neighbours - (left + above - corner)), axis=0)
    guesses = [0 * left, left, above, (left + above) // 2, np.choose(nearest, neighbours)]
    return b"".join(bytes([kind]) + (image[y] - guesses[kind % 5][y]).astype(np.uint8).tobytes()
                    for y, kind in zip(range(len(image)), filters * len(image)))


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def encode(image, filters, piece=8192):
    height, width, channels = image.shape
    packed = zlib.compress(filtered(image, filters))
    header = struct.pack(">IIBBBBB", width, height, 8, {3: 2, 4: 6}[channels], 0, 0, 0)
    pieces = [chunk(b"IDAT", packed[at:at + piece]) for at in range(0, len(packed), piece)]
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + b"".join(pieces) + chunk(b"IEND", b"")


def noise(side, channels):
    image = np.random.default_rng(side).integers(0, 256, (side, side, channels))
    image[..., 3:] = 255
    return image


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("side, piece", [(1, 1), (7, 1), (33, 5), (301, 8192), (301, 1 << 30)])
def test_every_filter_gives_back_its_texels(client, channels, side, piece):
    image = noise(side, channels)
    client.call("texture.load", name="t", file=encode(image, [4, 3, 2, 1, 0, 4, 4], piece), filter="nearest")
    client.call("model.create", name="m", mode="triangle_fan", positions=SQUARE, uvs=[0, 1, 1, 1, 1, 0, 0, 0])
    client.call("node.add", name="n", model="m", material={"color": "#ffffff", "unlit": True, "texture": "t"})
    client.call("camera.set", eye=[0, 0, 5], target=[0, 0, 0], projection="orthographic", height=2)
    assert abs(pixels(draw(client, width=side, height=side))[..., :3] - image[..., :3]).max() <= 1


@pytest.mark.parametrize("damage, cause", [
    (lambda png: png[:len(png) // 2], "truncated"),
    (lambda png: png[:-16] + b"\0\0\0\0" + png[-12:], "CRC"),
    (lambda png: encode(noise(64, 3), [0, 5]), "filter"),
])
def test_damage_is_named(client, damage, cause):
    assert cause in refusal(client, "texture.load", name="t", file=damage(encode(noise(64, 3), [4]))).message
