"""What an answer looks like: an address, a name, several names, or nothing."""

import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

from ludometry.core.words import fold, name_key

EMAIL = re.compile(r"[^\s@<>,;:\"()]{1,64}@[^\s@<>,;:\"()]{1,250}\.[^\s@<>,;:\"()]{1,63}")
LONGEST_NAME = 200
_NO_GROUP = {"", "-", "none", "n/a", "na", "no team"}

_NOBODY = re.compile(
    r"[\W_]*|n/?a|nil|none|no|nope|nobody|no ?one|solo|alone|myself|me|tb[acd]|idk|unknown|random|"
    r"anonymous|not sure|(no|need an?|any) (partner|team\w*).*|none yet|"
    r"(i )?(don.?t|do not) (have|know).*|(i.?m |i am )?(going|playing) (solo|alone)|"
    r"keine[rn]?|aucune?|ninguno|nadie"
)
_YES_OR_NO = re.compile(
    r"(yes|no|y|n|true|false|ok|okay|maybe|agreed?|accepted|checked|paid|unpaid|done|"
    r"ja|nein|nee|oui|non|s[ií]|sim|não|да|нет)[.!]?|(yes|no)[,!].*|"
    r"i (agree|accept|consent|confirm|understand|have|will|do|am)\b.*"
)
_BETWEEN_NAMES = re.compile(r"[,;&+/|\n•]|\s(?:and|und|et)\s|(?:^|\s)\d{1,2}[.)]\s")
_WORD = re.compile(r"[^\x00-/:-@\[-`{-\xbf\u2000-\u206f]+")  # `\w` lacks many scripts' vowels.
_GENERATIONS = {"jr", "sr", "ii", "iii", "iv"}


def share(test: Callable[..., object], items: Iterable[object]) -> float:
    results = [bool(test(item)) for item in items]
    return sum(results) / len(results) if results else 0.0


def is_nobody(cell: str) -> bool:
    """Tell the ways of leaving a question about a partner blank."""
    return bool(_NOBODY.fullmatch(fold(cell[:LONGEST_NAME]).rstrip(".!")))


def is_yes_or_no(cell: str) -> bool:
    return bool(_YES_OR_NO.fullmatch(fold(cell[:LONGEST_NAME])))


def is_no(cell: str) -> bool:
    return bool(
        re.match(r"(no|n|false|nein|nee|non|não|нет)($|[.,!])|i (do not|don.t) ", fold(cell))
    )


def is_data(cell: str) -> bool:
    """Tell an address, a link, a time, a number, a yes or a no from a word that could be a name."""
    has_letter = any(map(str.isalpha, cell[:LONGEST_NAME]))
    return not has_letter or bool(re.search(r"@|://|^\$\w|\d:\d\d", cell)) or is_yes_or_no(cell)


def could_be_name(cell: str) -> bool:
    return len(cell.split()) <= 7 and not is_data(cell)


def is_capitalised(cell: str) -> bool:
    """Say whether text is written as names are. A script that has no capitals always is."""
    words = cell[:LONGEST_NAME].split()
    ends = (word[0] for word in words[:1] + words[-1:])
    return not any(map(str.islower, ends)) and not re.search(r"\d", cell)


def addresses_in(cell: str) -> list[str]:
    """Find addresses, also in a link, in brackets or in a list."""
    pieces = re.split(r"[\s<>,;:\"()\[\]|]+", cell) if "@" in cell else []
    return [piece.rstrip(".") for piece in pieces if EMAIL.fullmatch(piece)]


def name_and_address(text: str) -> tuple[str, str]:
    """Part a name from the one address that stands beside it.

    >>> name_and_address("Ann Lee : ann@example.org"), name_and_address("Bob (b@example.org)")
    (('Ann Lee', 'ann@example.org'), ('Bob', 'b@example.org'))
    """
    found = addresses_in(text)
    if len(found) != 1:
        return text, ""
    before, _, after = text.partition(found[0])
    before = before.removesuffix("mailto:").rstrip(" <([:;,|=>-–—").strip('"')
    after = after.lstrip(" >)].:;,|=-–—")
    return before or after or found[0], found[0]


def names_in(cell: str) -> list[str]:
    """Split a list of people. Each keeps an address that stands beside their name.

    >>> names_in("Ann Lee, Sam Roe, Jr. and Cid")
    ['Ann Lee', 'Sam Roe, Jr.', 'Cid']
    """
    names: list[str] = []
    for piece in [] if is_nobody(cell) else _BETWEEN_NAMES.split(re.sub(r"(?i)\bn/a\b", "", cell)):
        name = piece.strip(" -*").removeprefix("and ")
        is_suffix = fold(name).rstrip(".") in _GENERATIONS
        if names and (is_suffix or (EMAIL.fullmatch(name) and "@" not in names[-1])):
            names[-1] += f", {name}"
        elif not is_nobody(name):
            names.append(name)
    return names


def words_of(name: str) -> list[str]:
    """Give the words of a name's key, without the punctuation between them."""
    return _WORD.findall(name_key(name[:LONGEST_NAME]))


def fits_address(name: str, address: str) -> int:
    """Count the words of a name that show in an address."""
    mailbox = "".join(words_of(address.partition("@")[0]))
    return sum(word in mailbox for word in words_of(name) if len(word) > 2 or word == mailbox)


def spells_address(name: str, address: str) -> bool:
    """Say whether both ends of a name show in an address, one perhaps by its initial."""
    mailbox, words = "".join(words_of(address.partition("@")[0])), words_of(name)
    ends = [(words[0], words[-1]), (words[-1], words[0])] if len(words) > 1 else []
    return any(one[0] + other in mailbox or one + other[0] in mailbox for one, other in ends)


def is_short_for(short: str, full: str) -> bool:
    """Say whether each word of one name is a word of another, or its start.

    >>> is_short_for("ben r.", "Benjamin Rook"), is_short_for("Dan Lee", "Dana Lee")
    (True, False)
    """
    words, others = words_of(short), words_of(full)
    if not words or _GENERATIONS.intersection(words) != _GENERATIONS.intersection(others):
        return False
    for word in words:
        fitting = [other for other in others if _abbreviates(word, other)]
        if not fitting:
            return False
        others.remove(min(fitting, key=len))
    return True


def _abbreviates(word: str, other: str) -> bool:
    is_well_short = len(word) == 1 or len(other) - len(word) > 2
    return word == other or (other.isalpha() and other.startswith(word) and is_well_short)


def is_same_person(one: str, other: str) -> bool:
    """Allow for a shortened name, or for a slip in the surname."""
    if name_key(one) == name_key(other) or is_short_for(one, other) or is_short_for(other, one):
        return True
    first, second = words_of(one), words_of(other)
    if not (len(first) == len(second) > 1 and first[:-1] == second[:-1] and first[-1].isalpha()):
        return False
    return SequenceMatcher(None, first[-1], second[-1]).ratio() >= 0.75


def group_key(answer: str) -> str:
    """Give the form in which two answers name the same group; it is empty for no group."""
    key = name_key(answer)
    return "" if key in _NO_GROUP else key
