"""Files that are written whole or not at all."""

import csv
import io
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ludometry.core.words import listed
from ludometry.errors import InputError
from ludometry.files.overwrite_guard import note_output
from ludometry.files.source import PathLike
from ludometry.files.tables import FORMULA_STARTS


def check_folder(path: Path) -> None:
    if not os.path.isdir(path.parent):  # noqa: PTH112 (this one never raises)
        raise InputError(
            f"cannot write {path}: there is no folder {path.parent}. Create it first.",
            code="cannot_write",
        )


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Lend a temporary name in the same folder as `path`, and clear it away afterwards."""
    scratch = path.parent / f".{secrets.token_hex(8)}.tmp"
    check_folder(path)
    try:
        yield scratch
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.", code="cannot_write") from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_file(file: PathLike, content: str | bytes, *, private: bool = False) -> None:
    """Replace a file in one step. A private one is readable by its owner alone."""
    path = Path(file)
    note_output(path)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    with scratch_beside(path) as scratch:
        if path.exists() and not path.is_file():  # A device or pipe must not be replaced.
            path.write_bytes(data)
            return
        if _is_database(path):
            raise InputError(
                f"{path} looks like a game, which is never overwritten. Choose another name.",
                code="would_overwrite",
            )
        scratch.touch(0o600 if private else 0o666)
        with scratch.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        scratch.replace(path)
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Put a file's new name on disk too. Windows and some file systems neither can nor need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(15) == b"SQLite format 3"


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Make CSV that Excel opens as UTF-8, in which no text runs as a formula.

    >>> as_csv([["=1+1", -2]]).lstrip("\ufeff").strip()
    "'=1+1,-2"
    """
    out = io.StringIO()
    csv.writer(out).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell[:1] in FORMULA_STARTS else cell
            for cell in row
        ]
        for row in rows
    )
    return "\ufeff" + out.getvalue()


def check_suffix(path: Path, *allowed: str) -> str:
    """Give the kind of file that a name asks for."""
    kind = path.suffix.lower().lstrip(".")
    if kind not in allowed:
        endings = listed((f".{each}" for each in allowed), last="or")
        raise InputError(f"cannot tell what to write to {path}. End its name with {endings}.")
    return kind


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot make the folder {path}: {error.strerror}.", code="cannot_write"
        ) from None
