"""Making an uploaded photograph safe to keep and show."""

from io import BytesIO
from typing import IO

from PIL import Image, ImageOps

from companion.providers.child_reader import ChildReader, TooDemanding

MOST_BYTES = 15 * 1024 * 1024
# A camera that is sold as 50 megapixels takes a little more.
MOST_PIXELS = 52_000_000
# The WebP decoder needs 16 bytes for each pixel, four times as much as the others.
MOST_WEBP_PIXELS = 25_000_000
LONGEST_SIDE = 1400
LIMITS = f"JPEG, PNG or WebP, up to {MOST_BYTES // 1024**2} MB and 50 megapixels ({MOST_WEBP_PIXELS // 10**6} for WebP)"
TOO_LARGE = f"That photo is too large. Choose a {LIMITS}."

_reader = ChildReader(most_seconds=60)


class UnfitPhoto(ValueError):
    """The message is for the person who chose the file."""


def as_plain_jpeg(upload: IO[bytes]) -> bytes:
    """Upright, no larger than a tablet needs, and nothing but pixels: no place, date or camera."""
    if upload.seek(0, 2) > MOST_BYTES:
        raise UnfitPhoto(TOO_LARGE)
    upload.seek(0)
    try:
        return _reader.run(_convert, upload.read())
    except TooDemanding:
        raise UnfitPhoto("That photo needs too much memory or time to read. Save it as a smaller JPEG.") from None


def _convert(content: bytes) -> bytes:
    try:
        with Image.open(BytesIO(content), formats=("JPEG", "PNG", "WEBP")) as opened:
            if opened.width * opened.height > (MOST_WEBP_PIXELS if opened.format == "WEBP" else MOST_PIXELS):
                raise Image.DecompressionBombError
            opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise UnfitPhoto(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError) as error:
        raise UnfitPhoto(f"That file could not be read as a photo. Choose a {LIMITS}.") from error
    plain, saved = Image.new("RGB", upright.size, "white"), BytesIO()
    plain.paste(upright, mask=upright)
    plain.save(saved, "JPEG", quality=85)
    return saved.getvalue()
