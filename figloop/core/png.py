"""Reads the PNGs that Figma exports, and writes opaque ones."""

from __future__ import annotations

import struct
import zlib
from functools import cache
from itertools import accumulate

from figloop.core.errors import ToolError

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHANNELS = {2: 3, 6: 4}  # by colour type


def decode(data: bytes, background: bytes) -> list[bytes]:
    """The rows of RGB pixels that the picture shows over the colour `background`."""
    width, height, depth, kind, _, _, is_interlaced = struct.unpack_from(">IIBBBBB", data, 16)
    if depth != 8 or kind not in _CHANNELS or is_interlaced:
        raise ToolError("EXPORT_FAILED", "Figma gave a kind of PNG that cannot be joined.", "Export without sheet.")
    chunks, at = [], len(_SIGNATURE)
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        chunks.append(data[at + 8 : at + 8 + length] if name == b"IDAT" else b"")
        at += length + 12
    filtered, channels = zlib.decompress(b"".join(chunks)), _CHANNELS[kind]
    stride = width * channels + 1

    @cache
    def blended(pixel: int) -> bytes:
        *color, alpha = struct.pack("I", pixel)
        return bytes((own * alpha + behind * (255 - alpha) + 127) // 255 for own, behind in zip(color, background))

    rows, row = [], bytearray(stride - 1)
    for start in range(0, height * stride, stride):
        row = _unfiltered(filtered[start], bytearray(filtered[start + 1 : start + stride]), row, channels)
        shown = bytearray(row)
        if channels == 4 and row[3::4].count(255) < width:
            shown[:] = b"".join(map(blended, memoryview(row).cast("I")))
        elif channels == 4:
            del shown[3::4]
        rows.append(bytes(shown))
    return rows


def _unfiltered(method: int, row: bytearray, above: bytearray, channels: int) -> bytearray:
    if method in (2, 4) and row.count(0) == len(row):
        return above
    if method == 2:
        return bytearray([(own + up) & 255 for own, up in zip(row, above)])
    for channel in range(channels if method else 0):
        own, ups = row[channel::channels], above[channel::channels]
        row[channel::channels] = (
            [total & 255 for total in accumulate(own)] if method == 1 else _predicted(method, own, ups)
        )
    return row


def _predicted(method: int, differences: bytearray, ups: bytearray) -> list[int]:
    """One channel of a row that has the Average filter (3) or Paeth's (4)."""
    values, left, corner = [], 0, 0
    for difference, up in zip(differences, ups):
        if method == 3:
            left = (left + up) >> 1
        elif left == corner:
            left = up
        elif up != corner:
            to_left, to_up, to_corner = abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)
            if to_left > to_up or to_left > to_corner:
                left = up if to_up <= to_corner else corner
        left, corner = (left + difference) & 255, up
        values.append(left)
    return values


def encode(rows: list[bytearray]) -> bytes:
    """A PNG file of these rows of RGB pixels."""
    header = struct.pack(">IIBBBBB", len(rows[0]) // 3, len(rows), 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)), b"IEND")
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
