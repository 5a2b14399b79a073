"""The words in a grid of chances. All have one length and one alphabet."""

import string
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ludometry.hacking.screen.network import chance_of, model
from ludometry.hacking.screen.pixels import Floats

_PROBES = 12
COMMON = "+"  # A common word is in the filter a second time, with this after it.
_LENGTHS = range(4, 16)
_WORD_COST, _TOUCHING_COST, _ENGLISH_BONUS = 2.0, 3.0, 0.7  # The bonus is for each letter.
_RARE_ODDS, _COMMON_ODDS = 40, 400  # How much likelier than any other an English spelling is.
_CLEAR = 0.97
_BEAM = 200
_LOOKALIKES = dict(zip("0158$", "OISBS", strict=True))
_AS_CYRILLIC = dict(zip("ABCEHKMOPTXYIËÏ3", "АВСЕНКМОРТХУІЁЇЗ", strict=True))
_ONLY_LATIN = "DFGJLNQRSUVWZ"
_ACCENTS = {
    "German": "ÄÖÜ",
    "Czech": "ÁČĎÉĚÍŇÓŘŠŤÚŮÝŽ",
    "French": "ÀÂÇÉÈÊËÎÏÔÙÛ",
    "Hungarian": "ÁÉÍÓÖŐÚÜŰ",
    "Italian": "ÀÈÉÌÒÙ",
    "Nordic": "ÅÄÆÖØ",
    "Polish": "ĄĆĘŁŃÓŚŹŻ",
    "Portuguese": "ÁÀÂÃÇÉÊÍÓÔÕÚ",
    "Spanish": "ÁÉÍÑÓÚÜ",
    "Turkish": "ÇĞİÖŞÜ",
}


@dataclass(frozen=True)
class Alphabet:
    """`folding` turns the chances of glyphs into those of `letters`."""

    letters: str
    folding: Floats
    is_english: bool = False

    def chances(self, glyph_chances: Floats) -> Floats:
        folded = glyph_chances @ self.folding + 1e-5
        return np.asarray(folded / folded.sum(axis=-1, keepdims=True))

    def likeliest(self, chances: Floats) -> str:
        return "".join(self.letters[at] for at in chances.argmax(axis=1))


@dataclass(frozen=True)
class Spelling:
    text: str
    is_sure: bool


def _is_cyrillic(glyph: str) -> bool:
    return "Ѐ" <= glyph <= "ӿ"


def _capitals() -> str:
    return "".join(glyph for glyph in model().glyphs if glyph.isupper())


def letterness(chances: Floats) -> Floats:
    """Give each cell's chance to hold a letter. A digit or a $ may be a misread letter."""
    letters = chance_of(chances, _capitals() + string.ascii_lowercase)
    return letters + chance_of(chances, string.digits) / 2 + chance_of(chances, "$") / 4


def _alphabet(kind: str, accents: str = "") -> Alphabet:
    """Make the alphabet "english", "latin" or "cyrillic". Other `accents` than its own are rare."""
    shares: list[tuple[int, str, float]] = []
    for at, glyph in enumerate(model().glyphs):
        letter = _LOOKALIKES.get(glyph, glyph.upper() if glyph.isascii() else glyph)
        if kind == "cyrillic":
            letter = _AS_CYRILLIC.get(letter, letter)
        if not letter.isupper() or _is_cyrillic(letter) != (kind == "cyrillic"):
            continue
        bare = unicodedata.normalize("NFD", letter)[0]
        if kind == "english" and not letter.isascii():
            shares += [(at, letter, 0.02), (at, bare, 0.1)]
        elif kind == "latin" and not letter.isascii() and letter not in accents:
            shares.append((at, letter, 0.03))
        else:
            shares.append((at, letter, 1 if glyph.isalpha() else 0.3))
    letters = "".join(dict.fromkeys(letter for _, letter, _ in shares))
    folding = np.zeros((len(model().glyphs), len(letters)))
    for at, letter, share in shares:
        folding[at, letters.index(letter)] += share
    return Alphabet(letters, folding, kind == "english")


def alphabet_of(words: list[Floats]) -> Alphabet:
    """Choose the alphabet from the words' chances of glyphs."""
    cells, cyrillic = np.concatenate(words), "".join(filter(_is_cyrillic, model().glyphs))
    if chance_of(cells, cyrillic).sum() > chance_of(cells, _ONLY_LATIN).sum():
        return _alphabet("cyrillic")
    english = _alphabet("english")
    known = sum(is_english(spell(word, english).text) for word in words)
    return english if known >= 0.5 * len(words) else _alphabet("latin", _accents_of(cells))


def _accents_of(cells: Floats) -> str:
    """Accents are tiny and much alike, but those of one board come from one language."""
    plain = chance_of(cells, string.ascii_uppercase) + 0.001

    def fit(accents: str) -> float:
        return float(np.log(plain + chance_of(cells, accents) / len(accents) ** 0.5).sum())

    return max(_ACCENTS.values(), key=fit)


def find_spans(chances: Floats, lengths: Iterable[int] = _LENGTHS) -> tuple[float, list[range]]:
    """Pick the length, and the runs of it, that best separate letters from junk, with the score.

    A run that spells an English word counts for more. That settles the length on blurred pictures.
    """
    letter, english = np.clip(letterness(chances), 0.03, 0.99), _alphabet("english")
    plain, size = english.likeliest(english.chances(chances)), len(letter)
    totals = np.concatenate([[0], np.cumsum(np.log(letter / (1 - letter)))]).tolist()
    options = []
    for length in lengths:
        best: list[tuple[float, list[range]]] = [(0.0, [])] * (size + length + 2)
        for start in range(size - length, -1, -1):
            best[start], end = best[start + 1], start + length
            gain = totals[end] - totals[start] - _WORD_COST
            if gain > -_ENGLISH_BONUS * length:
                gain += _ENGLISH_BONUS * length * is_english(plain[start:end])
            for cost, (score, later) in ((0, best[end + 1]), (_TOUCHING_COST, best[end])):
                if gain + score - cost > best[start][0]:
                    best[start] = (gain + score - cost, [range(start, end), *later])
        options.append(best[0])
    return max(options, key=lambda option: option[0])


def spell(chances: Floats, alphabet: Alphabet) -> Spelling:
    """Spell a word from its chances of glyphs. It is not sure if any cell looks like junk."""
    found = _likeliest_spelling(alphabet.chances(chances), alphabet)
    return Spelling(found.text, found.is_sure and bool(letterness(chances).min() > 0.3))


def _odds(text: str) -> int:
    if not is_english(text):
        return 1
    return _COMMON_ODDS if is_common(text) else _RARE_ODDS


def _likeliest_spelling(chances: Floats, alphabet: Alphabet) -> Spelling:
    """A word that was read clearly stays as it is, since the game has names and misspellings.

    Otherwise the spellings that the picture allows are weighed, and English ones count for more.
    """
    plain, weakest = alphabet.likeliest(chances), float(chances.max(axis=1).min())
    if not alphabet.is_english:
        return Spelling(plain, weakest >= 0.85)
    if weakest >= _CLEAR:
        return Spelling(plain, weakest >= 0.9995 or is_english(plain))
    spellings = [(1.0, "")]
    for letter in chances:
        likely = [
            (float(letter[at]), alphabet.letters[at]) for at in np.flatnonzero(letter > 0.002)
        ]
        longer = [
            (chance * more, text + last) for chance, text in spellings for more, last in likely
        ]
        spellings = sorted(longer, key=lambda each: -each[0])[:_BEAM]
    weights = [chance * _odds(text) for chance, text in spellings]
    chance, text = spellings[int(np.argmax(weights))]
    return Spelling(text, is_english(text) and chance > 0.1 and max(weights) > 0.9 * sum(weights))


def bits_of(word: str, size: int) -> Iterator[int]:
    """Give the bits that stand for a word in a filter of so many, from two FNV-1a hashes."""
    first, second = 0x811C9DC5, 0x9747B28C
    for letter in word:
        first = (first ^ ord(letter)) * 0x01000193 & 0xFFFFFFFF
        second = (second ^ ord(letter)) * 0x5BD1E995 & 0xFFFFFFFF
    return ((first + probe * second) % size for probe in range(_PROBES))


def is_english(word: str) -> bool:
    """Look a spelling up in a Bloom filter that is small enough to send to a phone."""
    bits = model().word_filter
    return all(bits[at >> 3] >> (at & 7) & 1 for at in bits_of(word, 8 * len(bits)))


def is_common(word: str) -> bool:
    return is_english(word + COMMON)
