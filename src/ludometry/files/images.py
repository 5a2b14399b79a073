"""Pictures as arrays, upright, with quick refusals for what is cut off, huge or no picture."""

import io
import warnings
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from ludometry.core.limits import PIXELS
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.files.text import PICTURE_START

Pixels = NDArray[np.uint8]
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")


def require_vision(*modules: str) -> None:
    """Say how to install the extra that reads pictures, if any of these modules is missing."""
    if any(find_spec(module) is None for module in modules):
        raise InputError("reading pictures needs the vision extra.", code="no_vision_extra")


def is_picture(data: bytes) -> bool:
    """Tell from its first bytes whether a file is of a kind that `read_image` reads. SVG is not.

    >>> is_picture(b"GIF89a..."), is_picture(b"BMW,Audi")
    (True, False)
    """
    return bool(PICTURE_START.match(data))


def _formats_for(data: bytes) -> tuple[str, ...]:
    """Load the decoder of HEIC, which phones write, only for a file that needs it."""
    is_boxed = data[4:8] == b"ftyp" and is_picture(data)
    if not is_boxed or b"avif" in data[8:40] or b"avis" in data[8:40]:
        return _FORMATS
    require_vision("pi_heif")
    import pi_heif

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return ("HEIF",)


def read_image(source: Source, *, longest: int) -> tuple[Pixels, float]:
    """Give RGB pixels, shrunk to at most `longest` on a side, and the scale that this took.

    EXIF rotation is applied, and whatever is transparent becomes white.
    """
    too_large = source.error(
        f"the picture is larger than the limit of {PIXELS // 10**6} megapixels.", code="past_limit"
    )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            formats = _formats_for(source.data)
            image: Image.Image = Image.open(io.BytesIO(source.data), formats=formats)
            if image.width * image.height > PIXELS:
                raise too_large
            original = max(image.size)
            image.draft("RGB", (longest, longest))
            image = _opaque(ImageOps.exif_transpose(image))
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise source.error("this is no picture that can be read. Save it as PNG or JPEG.") from None
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise source.error("the picture is damaged or cut off. Save or copy it again.") from error
    image.thumbnail((longest, longest))
    return np.array(image), max(image.size) / original


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    white = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")


_LONGEST = 1280
_MOST_BYTES = 250_000


def small_jpeg(source: Source) -> bytes:
    """Copy the upright pixels alone, so that no place, time or camera comes along."""
    pixels, _ = read_image(source, longest=_LONGEST)
    image = Image.fromarray(pixels)
    while True:
        out = io.BytesIO()
        image.save(out, "JPEG", quality=75)
        if out.tell() <= _MOST_BYTES:
            return out.getvalue()
        image.thumbnail((image.width * 3 // 4 + 1, image.height * 3 // 4 + 1))
