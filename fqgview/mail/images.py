"""Tells which pictures may be drawn, from their first bytes alone and without decoding them."""

import struct
from contextlib import suppress
from typing import NamedTuple

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.message import Picture

DRAWN_TYPES = ("image/png", "image/jpeg", "image/gif", "image/bmp")
LOGO_PIXELS = 60_000  # As 300 by 200, or a banner of 600 by 100.
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_MOST_JPEG_SEGMENTS = 1000


class ImageHeader(NamedTuple):
    """A picture's real type, whatever the mail calls it, and its size in pixels."""

    media_type: str
    width: int
    height: int


def image_header(content: bytes) -> ImageHeader | None:
    """None for anything but PNG, JPEG, GIF and BMP."""
    with suppress(struct.error):
        if content.startswith(b"\x89PNG\r\n\x1a\n") and content[12:16] == b"IHDR":
            return ImageHeader("image/png", *struct.unpack_from(">II", content, 16))
        if content.startswith((b"GIF87a", b"GIF89a")):
            return ImageHeader("image/gif", *struct.unpack_from("<HH", content, 6))
        if content.startswith(b"BM") and content[15:18] == bytes(3):
            return ImageHeader("image/bmp", *map(abs, struct.unpack_from("<ii", content, 18)))
        if content.startswith(b"\xff\xd8\xff"):
            return _jpeg_header(content)
    return None


def shown_size(picture: Picture, real: tuple[int, int]) -> tuple[int, int]:
    """As the writer set it, but in the proportions of its real size, where that is known."""
    if not all(real):
        return picture.width, picture.height
    scale = picture.width / real[0] or picture.height / real[1] or 1
    return max(1, round(real[0] * scale)), max(1, round(real[1] * scale))


def require_drawable(content: bytes) -> ImageHeader:
    """Raises UnreadableError with the reason why the picture is not drawn."""
    if not (header := image_header(content)):
        raise UnreadableError("not a PNG, JPEG, GIF or BMP picture")
    require_small(len(content), header.width, header.height)
    return header


def require_small(size: int, width: int, height: int) -> None:
    limits.require(size, limits.PICTURE_BYTES, "bytes in a picture")
    limits.require(width * height, limits.PICTURE_PIXELS, "pixels in a picture")


def _jpeg_header(content: bytes) -> ImageHeader | None:
    at = 2
    for _ in range(_MOST_JPEG_SEGMENTS):
        marker, length = struct.unpack_from(">xBH", content, at)
        if marker in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", content, at + 5)
            return ImageHeader("image/jpeg", width, height)
        at += 1 if marker == 0xFF else 2 + length
    return None
