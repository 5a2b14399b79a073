"""Zip files, which are read within the limit on size."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import PurePosixPath

from ludometry.core.limits import FILE_BYTES
from ludometry.errors import InputError

ZIP_START = b"PK\x03\x04"
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_DOCUMENT_PARTS = ("[Content_Types].xml", "xl/workbook.xml", "mimetype", "content.xml")


def too_large(name: str) -> InputError:
    return InputError(
        f"{name} is larger than the limit of {FILE_BYTES // 10**6} MB.", code="past_limit"
    )


def zipped(files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def zip_path(path: str) -> PurePosixPath:
    """Some Windows programs write backslashes."""
    return PurePosixPath(path.replace("\\", "/"))


def _key(path: str) -> str:
    return path.replace("\\", "/").lower()


class Archive:
    """Paths match in any letter case. Damage raises whatever `zipfile` raises."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data
        self.zip = zipfile.ZipFile(io.BytesIO(data))
        self.members = {_key(member.filename): member for member in self.zip.infolist()}

    def has(self, path: str) -> bool:
        return _key(path) in self.members

    def is_document(self) -> bool:
        """Tell an office program's own file from a folder that was zipped."""
        return any(map(self.has, _DOCUMENT_PARTS))

    def check_size(self) -> None:
        if sum(member.file_size for member in self.zip.infolist()) > FILE_BYTES:
            raise too_large(f"{self.name}, once unpacked,")

    def read(self, path: str) -> bytes:
        member = self.members[_key(path)]
        if member.file_size > FILE_BYTES:
            raise too_large(f"{self.name}, once unpacked,")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("other methods unpack without a bound")
        with self.zip.open(member) as stream:  # This reads no further than the declared size.
            return stream.read(member.file_size)

    def files(self) -> list[str]:
        """List the files, but for empty ones and those that a system hides."""
        return [
            member.filename
            for path, member in self.members.items()
            if member.file_size
            and not path.startswith("__macosx/")
            and not PurePosixPath(path).name.startswith((".", "~$"))
        ]

    def candidates(self) -> list[str]:
        """List the files that may be meant: the tables, or else text files, or else a lone file."""
        files = self.files()
        tables = [path for path in files if path.lower().endswith(_TABLES)]
        texts = [path for path in files if path.lower().endswith(".txt")]
        return files if len(files) == 1 else tables or texts
