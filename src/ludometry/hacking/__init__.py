"""Fallout's terminal hacking, solved exactly. The four rules of thumb are Matt Lane's."""

from ludometry.hacking.advice import Advice, solve
from ludometry.hacking.board import likeness
from ludometry.hacking.explain import explain
from ludometry.hacking.screen import Screen, read_screen
from ludometry.hacking.strategies import Comparison, compare
from ludometry.hacking.wordlist import read_words

__all__ = [
    "Advice",
    "Comparison",
    "Screen",
    "compare",
    "explain",
    "likeness",
    "read_screen",
    "read_words",
    "solve",
]
