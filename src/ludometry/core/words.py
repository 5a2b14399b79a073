"""Names as users type them, and small pieces of English for messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u00ad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# These letters carry a stroke, which Unicode does not count as an accent.
_STROKED = str.maketrans("øłđħı", "oldhi")
_APOSTROPHES = re.compile("['`´‘’ʼ]")
# Before a digit, such a mark is part of a number, unless it follows a letter.
_WORD_BREAKS = re.compile(r"[-‐–—_.,!?](?!-?\d)|(?<=[^\W\d_])[-‐–—_.,]")


def tidy(text: str) -> str:
    r"""Put text on one line, with single spaces and no control or invisible characters.

    >>> tidy("  Ada\u00a0 Lovelace\n")
    'Ada Lovelace'
    """
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _CONTROLS.sub(" ", _INVISIBLE.sub("", text)))
    return " ".join(text.split())


def tidy_lines(text: str) -> str:
    r"""Tidy each line of a message, and keep its line breaks and paragraphs.

    >>> tidy_lines(" Safe zones:\r\n- the  gym\n\n\n\nHave fun ")
    'Safe zones:\n- the gym\n\nHave fun'
    """
    return re.sub("\n{3,}", "\n\n", "\n".join(map(tidy, text.splitlines()))).strip()


def fold(name: str) -> str:
    """Give a keyword, heading or address without its case. Names use `name_key`."""
    return tidy(name).casefold()


def name_key(name: str) -> str:
    r"""Give the form in which two typed names are the same name.

    This is the one rule for people, teams, groups, pseudonyms and regions. Case, accents, the
    width of letters, apostrophes, and the punctuation around words do not count. Symbols do.

    >>> {name_key(name) for name in ("Château Nord", "chateau-nord.", "\uff23HATEAU_Nord")}
    {'chateau nord'}
    >>> [name_key(name) for name in ("O\u2019Neil", "C++", "1.5", "2,-1", "Room-4", "?!")]
    ['oneil', 'c++', '1.5', '2,-1', 'room 4', '?!']
    """
    folded = fold(name)
    if folded.isascii() and folded.replace(" ", "").isalnum():
        return folded
    letters = unicodedata.normalize("NFKD", _APOSTROPHES.sub("", folded)).casefold()
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", letters)).translate(_STROKED)
    return " ".join(_WORD_BREAKS.sub(" ", plain).split()) or folded


def keyword(heading: str) -> str:
    """Reduce a heading to its lower-case words.

    >>> keyword("E-mail_Address *")
    'e mail address'
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(heading))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def nearest(name: str, known: Iterable[str]) -> str | None:
    """Find the known name that was most likely meant.

    >>> nearest("venezuala", ["Peru", "Venezuela"]), nearest("HRAD", ["HARD", "HERD"])
    ('Venezuela', 'HARD')
    """
    folded, wanted = {fold(each): each for each in known}, fold(name)[:200]
    close = difflib.get_close_matches(wanted, folded, cutoff=0.65)
    close.sort(key=lambda each: sorted(each) != sorted(wanted))  # Swapped letters come first.
    close = close or [each for each in folded if len(wanted) > 1 and wanted in each]
    return folded[close[0]] if close else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Give a suggestion to append to a message, or nothing."""
    meant = nearest(name, known)
    return f" Did you mean {quoted(meant)}?" if meant else ""


def quoted(text: str) -> str:
    """Quote a user's text for a message, cut to a readable length."""
    text = tidy(text[:400])
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def counted(count: float, noun: str, plural: str = "") -> str:
    """Put a number before a noun.

    >>> counted(1, "guess", "guesses"), counted(1200, "region")
    ('1 guess', '1,200 regions')
    """
    return f"{count:,.10g} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], *, most: int = 8, last: str = "and") -> str:
    """Join items as a sentence would.

    >>> listed("ABC"), listed("ABCDE", most=2)
    ('A, B and C', 'A, B and 3 more')
    """
    texts = [str(item) for item in items]
    if len(texts) > most + 1:
        texts = [*texts[:most], f"{len(texts) - most:,} more"]
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def plain_number(number: float) -> float:
    """Drop the ".0" of a whole number, for files and JSON."""
    return int(number) if float(number).is_integer() else number


def plus_or_minus(value: float, error: float | None) -> str:
    """Show a figure, with its margin of error if it has one."""
    return f"{value:.2f} ± {error:.2f}" if error else f"{value:.2f}"


def percent(share: float, digits: int = 1) -> str:
    """Show a share, never rounded up to certainty or down to nothing.

    >>> percent(1), percent(0.99999), percent(11 / 12)
    ('100%', '99.9%', '91.7%')
    """
    if share in (0, 1):
        return f"{share:.0%}"
    step = 10.0 ** -(digits + 2)
    return f"{min(max(share, step), 1 - step):.{digits}%}"
