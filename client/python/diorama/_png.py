"""Writes and reads PNG files with zlib alone, since the package depends on no image library."""

import itertools
import struct
import zlib
from collections.abc import Iterator

from ._arrays import Array, swap_bytes

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PALETTE = 3
_CHANNELS = {0: 1, 4: 2, 2: 3, 6: 4}  # by colour type
_COLOR_TYPES = {channels: color_type for color_type, channels in _CHANNELS.items()}


def check_pixels(pixels: Array, name: str) -> Array:
    """Returns them with the shape (height, width, channels)."""
    shape = (*pixels.shape, 1) if len(pixels.shape) == 2 else pixels.shape
    if len(shape) != 3 or shape[2] not in _COLOR_TYPES or 0 in shape:
        raise ValueError(f"{name} is {pixels.describe()}, but a picture is (height, width) or "
                         "(height, width, channels), with up to 4 channels")
    if pixels.type not in ("u8", "u16"):
        raise TypeError(f"{name} is {pixels.describe()}, but a picture holds uint8 or uint16: "
                        'scale it and convert it, as in (pixels * 255).round().astype("uint8")')
    return pixels._replace(shape=shape)


def encode(pixels: Array, name: str, level: int = 6) -> bytes:
    height, width, channels = check_pixels(pixels, name).shape
    data, bits = (pixels.data, 8) if pixels.type == "u8" else (swap_bytes(pixels).data, 16)
    stride = len(data) // height
    rows = b"\0".join([b"", *(data[start:start + stride] for start in range(0, len(data), stride))])
    header = struct.pack(">IIBBBBB", width, height, bits, _COLOR_TYPES[channels], 0, 0, 0)
    return SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(rows, level)) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I4s", len(body), kind) + body + struct.pack(">I", zlib.crc32(body, zlib.crc32(kind)))


def decode(png: bytes, name: str) -> Array:
    """Returns u8 or u16 with the shape (height, width, channels)."""
    if png.startswith(b"version https://git-lfs"):
        raise ValueError(f"{name} is a Git LFS pointer: run `git lfs pull`")
    if not png.startswith(SIGNATURE):
        raise ValueError(f"{name} is not a PNG")
    try:
        return _decode(png, name)
    except (struct.error, zlib.error, LookupError, ArithmeticError) as error:
        raise ValueError(f"{name} is a damaged PNG ({error})") from None


def _decode(png: bytes, name: str) -> Array:
    chunks = _read_chunks(png)
    width, height, bits, color_type, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    if interlaced:
        raise ValueError(f"{name} is an interlaced PNG, which is not read: save it without interlacing")
    channels = 1 if color_type == _PALETTE else _CHANNELS[color_type]
    stride = (width * channels * bits + 7) // 8
    filtered = zlib.decompressobj().decompress(chunks[b"IDAT"], (stride + 1) * height)
    if len(filtered) != (stride + 1) * height or not filtered:
        raise ValueError(f"{name} is a truncated PNG")
    rows = _unfilter(filtered, stride, max(1, channels * bits // 8))
    data = b"".join(row if bits >= 8 else _unpack(row, bits)[:width] for row in rows)
    if color_type == _PALETTE:
        data, channels = _look_up(data, chunks[b"PLTE"], chunks.get(b"tRNS", b"")), 4
    elif b"tRNS" in chunks:
        raise ValueError(f"{name} has a transparent colour key, which is not read: save it with alpha")
    elif bits < 8:
        data = data.translate(bytes(min(255, value * 255 // (2 ** bits - 1)) for value in range(256)))
    pixels = Array(memoryview(data), "u16" if bits == 16 else "u8", (height, width, channels))
    return swap_bytes(pixels) if bits == 16 else pixels


def _read_chunks(png: bytes) -> dict[bytes, bytearray]:
    """Chunks of one kind are joined."""
    chunks: dict[bytes, bytearray] = {}
    offset = len(SIGNATURE)
    while b"IEND" not in chunks:
        size, kind = struct.unpack_from(">I4s", png, offset)
        chunks.setdefault(kind, bytearray()).extend(png[offset + 8:offset + 8 + size])
        offset += size + 12
    return chunks


def _unfilter(filtered: bytes, stride: int, step: int) -> Iterator[bytearray]:
    """`step` is the number of bytes in a pixel."""
    above = bytearray(stride)
    for start in range(0, len(filtered), stride + 1):
        kind, row = filtered[start], bytearray(filtered[start + 1:start + 1 + stride])
        if kind == 1:
            for channel in range(step):
                row[channel::step] = [total & 255 for total in itertools.accumulate(row[channel::step])]
        elif kind == 2:
            row[:] = [(own + up) & 255 for own, up in zip(row, above)]
        elif kind:
            predict = {3: _average, 4: _paeth}[kind]
            for index in range(stride):
                left, corner = (row[index - step], above[index - step]) if index >= step else (0, 0)
                row[index] = (row[index] + predict(left, above[index], corner)) & 255
        yield row
        above = row


def _average(left: int, up: int, corner: int) -> int:
    return (left + up) // 2


def _paeth(left: int, up: int, corner: int) -> int:
    to_left, to_up, to_corner = abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)
    return left if to_left <= min(to_up, to_corner) else up if to_up <= to_corner else corner


def _unpack(row: bytearray, bits: int) -> bytes:
    return bytes(byte >> shift & 2 ** bits - 1 for byte in row for shift in range(8 - bits, -1, -bits))


def _look_up(indices: bytes, palette: bytes, alphas: bytes) -> bytes:
    rgba = bytearray(4 * len(indices))
    for channel, table in enumerate((palette[0::3], palette[1::3], palette[2::3], alphas)):
        rgba[channel::4] = indices.translate(table.ljust(256, b"\xff"))
    return bytes(rgba)
