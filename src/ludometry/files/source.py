"""A user's file, wherever it came from: a path, standard input or an upload."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from ludometry.core.limits import FILE_BYTES, LINE_LENGTH, LINES, check_limit
from ludometry.core.notices import progress
from ludometry.core.words import fold, listed, quoted, tidy
from ludometry.errors import Code, InputError
from ludometry.files.archives import ZIP_START, Archive, too_large, zip_path
from ludometry.files.overwrite_guard import note_input
from ludometry.files.text import decode

PathLike = str | os.PathLike[str]
_CHARACTERS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    path: Path | None = None
    encoding: str | None = None
    sent_with: "tuple[Source, ...]" = ()
    sheet: str | None = None

    def __post_init__(self) -> None:
        if len(self.data) > FILE_BYTES:
            raise too_large(self.name)
        if not self.data.strip():
            raise InputError(f"{self.name} is empty.", code="bad_file")

    @cached_property
    def text(self) -> str:
        """The decoded content, with every line end a line feed."""
        return decode(self.data, self.name, self.encoding)

    def lines(self) -> Iterator[str]:
        """Give the lines, each with its line feed, and say how far through the file they are."""
        check_limit(self.text.count("\n"), LINES, f"lines in {self.name}")
        return chain.from_iterable(map(io.StringIO, self._parts()))

    def _parts(self) -> Iterator[str]:
        """Cut the text between lines. Only the last line of a part can be too long."""
        text, start = self.text, 0
        while start < len(text):
            progress(f"Reading {self.name}", start / len(text))
            end = text.find("\n", start + _CHARACTERS_AT_ONCE) + 1 or len(text)
            if end - text.rfind("\n", 0, end - 1) - 1 > LINE_LENGTH:
                raise self.error(
                    f"this line is too long: the limit is {LINE_LENGTH:,} characters.",
                    text.count("\n", 0, end - 1) + 1,
                    code="past_limit",
                )
            yield text[start:end]
            start = end

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    def companions(self, name: str, *, above: bool = True) -> "Iterator[Source]":
        """Find files of this name in this file's folder, then in the one `above`, or sent with it.

        A link that leads out of its folder is not followed.
        """
        yield from (other for other in self.sent_with if other.name.lower() == name.lower())
        if self.path is None:
            return
        for folder in self.path.resolve().parents[: 2 if above else 1]:
            file = folder / name
            if file.is_file() and file.resolve().is_relative_to(folder) and file.stat().st_size:
                yield open_source(file, encoding=self.encoding)

    def error(
        self,
        message: str,
        line: int | None = None,
        *,
        code: Code = "bad_file",
        field: str | None = None,
    ) -> InputError:
        """Make an error that names this file and the line."""
        return InputError(
            f"{self.name}{f', line {line}' if line else ''}: {message}", code=code, field=field
        )


def open_source(
    file: PathLike | Source, *, encoding: str | None = None, sheet: str | None = None
) -> Source:
    """Read a file, or standard input for "-". Of a zip, read the table that is in it.

    `sheet` chooses among a workbook's sheets or a zip's tables, by name or by number from 1.
    """
    source = open_packed(file, encoding=encoding, sheet=sheet)
    return _unzipped(source) if source.data.startswith(ZIP_START) else source


def open_packed(file: PathLike | Source, *, encoding: str | None, sheet: str | None) -> Source:
    """Read a file as `open_source` does, but leave a zip as it is."""
    source = file if isinstance(file, Source) else _read(file, encoding)
    return replace(source, sheet=sheet) if sheet else source


def place_of_sheet(source: Source, names: Sequence[str]) -> int:
    """Find the one that `source.sheet` names. A name, such as 2026, goes before a number."""
    wanted = fold(source.sheet or "")
    numbers = [str(number) for number in range(1, len(names) + 1)]
    paths = list(map(zip_path, names))
    for spellings in (names, [at.name for at in paths], numbers, [at.stem for at in paths]):
        if wanted in (folded := list(map(fold, spellings))):
            return folded.index(wanted)
    raise source.error(
        f"there is no sheet {quoted(source.sheet or '')}. "
        f"It has {listed(map(quoted, names), most=20)}.",
        code="unknown_name",
        field="sheet",
    )


@contextmanager
def unpacking(source: Source) -> Iterator[Archive]:
    """Lend a zip's content, and put whatever goes wrong with it in words."""
    try:
        yield Archive(source.name, source.data)
    except InputError:
        raise
    except Exception as error:  # zipfile raises many kinds.
        raise source.error(
            "this zip or workbook is damaged, has a password or is packed in a rare way. "
            "Unpack it, or save it again."
        ) from error


def _unzipped(source: Source) -> Source:
    with unpacking(source) as archive:
        if archive.is_document():
            return source
        files = archive.candidates()
        if not files:
            raise source.error(
                "there is no CSV file or workbook in this zip. "
                "Unpack it, or export the table as CSV."
            )
        if len(files) == 1:  # Any sheet that is named lies inside it.
            return file_in_zip(source, archive, files[0])
        path = meant_in_zip(source, files, "table")
        return replace(file_in_zip(source, archive, path), sheet=None)


def file_in_zip(source: Source, archive: Archive, path: str) -> Source:
    return replace(source, name=f"{source.name}/{tidy(path)[-120:]}", data=archive.read(path))


def meant_in_zip(source: Source, paths: Sequence[str], kind: str) -> str:
    """Give the path that `source.sheet` names, or the only one."""
    if source.sheet:
        return paths[place_of_sheet(source, paths)]
    if len(paths) == 1:
        return paths[0]
    names = [zip_path(path).name for path in paths]
    shown = names if len(set(names)) == len(names) else paths
    raise source.error(
        f"which {kind} in this zip is meant? It has {listed(map(quoted, shown), most=20)}.",
        code="several_sheets",
        field="sheet",
    )


def _read(file: PathLike, encoding: str | None) -> Source:
    if file == "-":
        with suppress(OSError):  # It may be no real file, as in a notebook.
            note_input(sys.stdin.fileno())
        return Source("standard input", sys.stdin.buffer.read(FILE_BYTES + 1), None, encoding)
    path = Path(file)
    note_input(path)
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file in it.", code="no_such_file")
        if path.stat().st_size > FILE_BYTES:
            raise too_large(str(path))
        with path.open("rb") as stream:
            return Source(str(path), stream.read(FILE_BYTES + 1), path, encoding)
    except FileNotFoundError:
        raise InputError(
            f"there is no file {path}. Check its name and folder.", code="no_such_file"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.", code="bad_file") from None
