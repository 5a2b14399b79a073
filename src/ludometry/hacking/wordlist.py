"""A terminal's words from a file or from text."""

import re

from ludometry.core.limits import LETTERS, WORDS
from ludometry.core.notices import notify
from ludometry.core.words import keyword, quoted
from ludometry.files.source import PathLike, Source, open_source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import read_table
from ludometry.hacking.board import split_words
from ludometry.hacking.pasted import Reading, read_pasted

_REMARK = re.compile(r"\s*(#(?!\d{1,3}\W+\w+\s*$)|sep=)")  # But "#1 HARD" is a numbered word.
_HEADINGS = {
    "word",
    "words",
    "password",
    "passwords",
    "candidate",
    "candidates",
    "wort",
    "wörter",
    "mot",
    "mots",
    "palabra",
    "palabras",
    "слово",
    "слова",
}


def read_words(
    file: PathLike | Source, *, encoding: str | None = None, sheet: str | None = None
) -> list[str]:
    """Read words from text or a spreadsheet, leaving out # comments and a column heading.

    A heading with the length and the case of the words below it could be one of them, so it
    stays, with a warning. The text may also be that of a whole screen, junk and all.
    """
    reading = read_terminal(open_source(file, encoding=encoding, sheet=sheet))
    for question in reading.questions():
        notify(question.text)
    return list(reading.words)


def read_terminal(source: Source) -> Reading:
    """Read the words, and from the text of a whole screen its log too."""
    if is_spreadsheet(source.data):
        lines = [" ".join(row.cells) for row in read_table(source)]
    elif len(source.text) > 30 * WORDS * LETTERS:
        raise source.error(
            f"it is far too long: the limit is {WORDS} words of {LETTERS} letters.",
            code="past_limit",
        )
    elif screen := read_pasted(source.text):
        return screen
    else:
        lines = source.text.split("\n")
    return Reading(words=tuple(_listed_words(source, lines)))


def _listed_words(source: Source, lines: list[str]) -> list[str]:
    lines = [line for line in lines if line.strip() and not _REMARK.match(line)]
    words = split_words("\n".join(lines))
    if len(words) < 2 or keyword(words[0]) not in _HEADINGS:
        return words
    heading, below = lines[0], "".join(lines[1:])
    if len(words[0]) != len(words[1]):
        return words[1:]
    if len(split_words(heading)) > 1:
        return words
    if _case(heading) != _case(below):
        notify(
            f"{source.name}: {quoted(heading)} is read as a heading. "
            "If it is a word, write it like the others."
        )
        return words[1:]
    notify(f"{source.name}: {quoted(heading)} is read as a word. If it is a heading, delete it.")
    return words


def _case(text: str) -> tuple[bool, bool]:
    return text.isupper(), text.islower()
