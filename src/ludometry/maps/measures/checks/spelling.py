"""Regions that are only a slip of the pen."""

from collections import Counter
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

import numpy as np

from ludometry.core.words import name_key, quoted
from ludometry.maps.measures.checks.findings import about
from ludometry.maps.model import Finding, Map
from ludometry.maps.network import Network

_MOST_NAMES_COMPARED = 300_000
_LETTERS_COMPARED = 80


def misspellings(board: Map, network: Network) -> Iterator[Finding]:
    """In an edge list a typo makes a new region, with one border and nearly another's name."""
    degrees = np.diff(network.neighbours.indptr)
    lone = [board.names[place] for place in np.flatnonzero(degrees == 1)]
    declares_regions = any(region.position or region.continent for region in board.regions)
    if declares_regions or len(lone) * len(board.names) > _MOST_NAMES_COMPARED:
        return
    word_counts = Counter(word for name in board.names for word in name_key(name).split())
    for name in lone:
        for other in _similar_names(name, board.names):
            if _differs_by_typo(name, other, word_counts):
                message = f"{quoted(name)} has only one border. Did you mean {quoted(other)}?"
                yield about(board, "likely_misspelling", "warning", message, name, other)
                break


def _similar_names(name: str, names: Collection[str]) -> Iterator[str]:
    matcher = SequenceMatcher(b=name_key(name)[:_LETTERS_COMPARED])
    for other in names:
        matcher.set_seq1(name_key(other)[:_LETTERS_COMPARED])
        if other != name and matcher.quick_ratio() >= 0.8 and matcher.ratio() >= 0.8:
            yield other


def _differs_by_typo(name: str, other: str, word_counts: Counter[str]) -> bool:
    """Tell a typo from the word by which "Sea 12" or "North Asia" differs from its like."""
    words, other_words = set(name_key(name).split()), set(name_key(other).split())
    odd_words = words - other_words
    typed = "".join(sorted(odd_words))
    meant = "".join(sorted(other_words - words))
    return name_key(name) == name_key(other) or (
        typed.isalpha()
        and len(typed) > 3
        and SequenceMatcher(a=typed, b=meant).ratio() >= 0.75
        and all(word_counts[word] == 1 for word in odd_words)
    )
