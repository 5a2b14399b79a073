"""Bytes to text, in the encodings that people's programs really write."""

import codecs
import re
import unicodedata

from ludometry.core.notices import notify
from ludometry.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
PICTURE_START = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|II[*+]\0|MM\0[*+]|"
    rb".{4}ftyp(avi[fs]|hei[cxms]|hev[cxms]|mif1|msf1)",
    re.DOTALL,
)
_BINARY_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF", b"PK\x03\x04", b"\x1f\x8b")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LATIN = ("cp1252", "cp1250", "mac_roman", "cp850", "cp1254", "iso8859_2")
_OTHER = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949"]
_SAMPLE = 200_000


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    r"""Decode a file and make its line ends line feeds. A guessed encoding is announced.

    >>> decode("Zoë\r\n".encode("utf-16"), "names.txt")
    'Zoë\n'
    """
    binary = InputError(
        f"{name} is not a text file. Save it as CSV or plain text.", code="bad_file"
    )
    if data.startswith(_BINARY_STARTS):
        raise binary
    chosen = encoding or _evident_encoding(data)
    if chosen is None:
        if _CONTROLS.search(data[:_SAMPLE].decode("latin-1")):
            raise binary
        chosen = _guess_encoding(data[:_SAMPLE])
        notify(
            f"{name} is not UTF-8, so it was read as {chosen}. "
            "If letters look wrong, save it as UTF-8.",
            "unsure_encoding",
        )
    try:
        text = data.decode(chosen)
    except LookupError:
        raise InputError(
            f"there is no encoding '{chosen}'. Try utf-8 or cp1252.", field="encoding"
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}, line {line}: this is not valid {chosen}. Save the file as UTF-8.",
            code="unsure_encoding",
            field="encoding",
        ) from None
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    if _CONTROLS.search(text):
        raise binary
    if not text.strip():
        raise InputError(f"{name} is empty.", code="bad_file")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(r"(?m)^```\w*$", "", text) if text.startswith("```") else text


def encoding_of(data: bytes, encoding: str | None = None) -> str:
    """Give the encoding in which `decode` reads a file."""
    return encoding or _evident_encoding(data) or _guess_encoding(data[:_SAMPLE])


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > 4 * min(even, odd) + 1 and _fits(data, "utf-16-le" if odd else "utf-16-be"):
        return "utf-16-le" if odd > even else "utf-16-be"
    if _fits(data, "utf-8"):
        return "utf-8"
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", data)
    return declared[1].decode() if declared and _fits(data, declared[1].decode()) else None


def _fits(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except (UnicodeError, LookupError):
        return False
    return True


def _guess_encoding(data: bytes) -> str:
    """Tell legacy encodings apart.

    charset-normalizer knows other alphabets well, but it judges by prose and misreads a few
    accented names in a table. So Latin text goes to whichever code page spells the least oddly.
    """
    high = re.findall(rb"[\x80-\xff]+", data)
    in_runs = sum(len(run) for run in high if len(run) > 2)
    if 2 * in_runs > sum(map(len, high)):
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=_OTHER).best()
        if best:
            return best.encoding
    fitting = [encoding for encoding in _LATIN if _fits(data, encoding)]
    return min(fitting, key=lambda encoding: _oddness(data.decode(encoding)))


def _oddness(text: str) -> int:
    """Count accented characters that no word would have in that place."""
    odd = 0
    for found in re.finditer(r"(?<=(.))([^\x00-\x7f])(?=(.))", f" {text} ", re.DOTALL):
        before, character, after = found.groups()
        if unicodedata.category(character) in ("Lu", "Ll") and character not in "µƒ":
            odd += 2 * (character.isupper() and before.islower())
            odd += character.isupper() and before.isupper() and after.islower()
            odd += character.islower() and not before.isalpha() and after.islower()
        elif character not in "\u00a0’–—":
            odd += 2 * (before.isalpha() + after.isalpha())
    return odd
