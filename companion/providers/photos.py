"""Making an uploaded photograph safe to keep and show."""

from io import BytesIO
from typing import IO

from PIL import Image, ImageOps

MOST_BYTES = 15 * 1024 * 1024
MOST_PIXELS = 50_000_000
LONGEST_SIDE = 1400
LIMITS = f"JPEG, PNG or WebP, up to {MOST_BYTES // 1024**2} MB and {MOST_PIXELS // 10**6} megapixels"


class UnfitPhoto(ValueError):
    """The message is for the person who chose the file."""


def as_plain_jpeg(upload: IO[bytes]) -> bytes:
    """Upright, no larger than a tablet needs, and nothing but pixels: no place, date or camera."""
    too_large = UnfitPhoto(f"That photo is too large. Choose a {LIMITS}.")
    if upload.seek(0, 2) > MOST_BYTES:
        raise too_large
    upload.seek(0)
    try:
        with Image.open(upload, formats=("JPEG", "PNG", "WEBP")) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError) as error:
        raise UnfitPhoto(f"That file could not be read as a photo. Choose a {LIMITS}.") from error
    plain, saved = Image.new("RGB", upright.size, "white"), BytesIO()
    plain.paste(upright, mask=upright)
    plain.save(saved, "JPEG", quality=85)
    return saved.getvalue()
