"""Bytes to text, in the encodings that people's programs really write."""

import re

from ludometry.core.limits import FILE_BYTES
from ludometry.core.notices import gathering_notices, notify
from ludometry.errors import InputError

PICTURE_START = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|II[*+]\0|MM\0[*+]|"
    rb".{4}ftyp(avi[fs]|hei[cxms]|hev[cxms]|mif1|msf1)",
    re.DOTALL,
)
# A few names are little evidence, so chardet's rare code pages would often win by chance.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "cp874", "cp932", "cp949", "gb18030", "big5", "euc-jp"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("iso8859-1", "iso8859-2", "iso8859-9", "iso8859-15", "koi8-r", "mac-roman", "cp850"),
)
_DOS_END = b"\x1a"


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    r"""Decode a file and make its line ends line feeds. A guessed encoding is announced.

    >>> decode("Zoë\r\n".encode("utf-16"), "names.txt")
    'Zoë\n'
    """
    chosen = encoding or _detect(data, name)
    try:
        text = data.decode(chosen).lstrip("\ufeff").rstrip("\x1a\x00")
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
    if "\0" in text:
        raise _not_text(name)
    if not text.strip():
        raise InputError(f"{name} is empty.", code="bad_file")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(r"(?m)^```\w*$", "", text) if text.startswith("```") else text


def encoding_of(data: bytes, encoding: str | None = None) -> str:
    """Give the encoding in which `decode` reads a file."""
    with gathering_notices():
        return encoding or _detect(data, "the file")


def _detect(data: bytes, name: str) -> str:
    import chardet  # Commands that read no file start without it.

    found = chardet.detect(
        data.removesuffix(_DOS_END),
        max_bytes=FILE_BYTES,
        include_encodings=_ENCODINGS,
        prefer_superset=False,
        compat_names=False,
    )
    encoding = "utf-8" if found["encoding"] == "ascii" else found["encoding"]
    if encoding is None:
        raise _not_text(name)
    is_declared = found["mime_type"] == "text/xml"
    if not (encoding.startswith("utf") or is_declared):
        notify(
            f"{name} is not UTF-8, so it was read as {encoding}. "
            "If letters look wrong, save it as UTF-8.",
            "unsure_encoding",
        )
    return encoding


def _not_text(name: str) -> InputError:
    return InputError(f"{name} is not a text file. Save it as CSV or plain text.", code="bad_file")
