"""Bytes that a text file holds as base64, perhaps compressed."""

import base64
import zlib

from ludometry.files.source import Source

ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
BARE_DEFLATE = -zlib.MAX_WBITS


def unpack(source: Source, text: str, line: int | None, *, window: int | None, most: int) -> bytes:
    """Decode the text and, given zlib's `window`, inflate it to at most `most` bytes."""
    damaged = source.error("the packed data is damaged or cut off. Save the file again.", line)
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        if window is None:
            return data
        inflater = zlib.decompressobj(window)
        data = inflater.decompress(data, most + 1)
    except (ValueError, zlib.error):
        raise damaged from None
    if len(data) > most:
        message = f"the packed data is too large once unpacked: its limit is {most:,} bytes."
        raise source.error(message, line, code="past_limit")
    if not inflater.eof:
        raise damaged
    return data
