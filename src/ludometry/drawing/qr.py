"""The QR code of a link, for a PDF page, a web page or a terminal."""

import re
import string
from functools import cache
from urllib.parse import quote

import zxingcpp

from ludometry.errors import InputError

_QUIET = 4  # The blank squares that a scanner wants round a code.
_DARK_RUN = re.compile(b"\0+")


def _squares(link: str) -> tuple[bytes, int]:
    """Give the squares row by row, with 0 for dark, and their number across the quiet zone too."""
    try:
        plain = quote(link, safe=string.punctuation)  # Scanners disagree on letters beyond ASCII.
        # The party page scans only this level and mask.
        code = zxingcpp.create_barcode(
            plain, zxingcpp.BarcodeFormat.QRCode, ec_level="L", data_mask=2
        )
    except ValueError:
        raise InputError("this link is empty, or no QR code can hold it.", field="link") from None
    image = memoryview(zxingcpp.write_barcode_to_image(code))  # type: ignore[arg-type]
    return image.tobytes(), len(image)


@cache
def _bar(span: tuple[int, int], across: int, form: str) -> str:
    y, x = divmod(span[0], across)
    return form.format(x=x - _QUIET, y=y - _QUIET, width=span[1] - span[0])


def bars(link: str, form: str) -> tuple[str, int]:
    """Write each run of dark squares in a form with x, y and width. Also give the code's side."""
    squares, across = _squares(link)
    runs = _DARK_RUN.finditer(squares)
    return "".join([_bar(run.span(), across, form) for run in runs]), across - 2 * _QUIET


def as_svg(link: str) -> str:
    path, side = bars(link, "M{x} {y}h{width}v1H{x}")
    whole = side + 2 * _QUIET
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-{_QUIET} -{_QUIET} {whole} {whole}" '
        f'shape-rendering="crispEdges"><path d="M-{_QUIET} -{_QUIET}h{whole}v{whole}H-{_QUIET}" '
        f'fill="#fff"/><path d="{path}"/></svg>'
    )


def as_text(link: str) -> str:
    """Give two rows to a line, for light letters on a dark ground."""
    squares, across = _squares(link)
    rows = [squares[at : at + across] for at in range(0, len(squares), across)]
    return "\n".join(
        "".join(" ▄▀█"[2 * bool(top) + bool(bottom)] for top, bottom in zip(*pair, strict=True))
        for pair in zip(rows[1::2], rows[2::2], strict=True)
    )
