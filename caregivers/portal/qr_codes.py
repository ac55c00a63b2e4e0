import segno


def qr_code(text: str, scale: int = 5) -> str:
    """The `src` of an image. It has a white ground, because a camera cannot read a code on a dark page."""
    return segno.make(text).svg_data_uri(scale=scale, light="#fff")
