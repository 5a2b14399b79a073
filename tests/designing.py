"""What the tests of the map editor share."""

import io

from PIL import Image, ImageDraw


def three_fields():
    """A picture of two regions side by side, and a third that lies apart."""
    image, png = Image.new("RGB", (400, 200), "white"), io.BytesIO()
    for left in (20, 120, 280):
        ImageDraw.Draw(image).rectangle((left, 40, left + 100, 160), "tan", "black", 2)
    image.save(png, "PNG")
    return png.getvalue()
