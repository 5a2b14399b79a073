"""Fairness by play: simple players at a conquest game, many thousand times over."""

from ludometry.maps.play.game.rules import Conquest
from ludometry.maps.play.playtests import Playtest, playtest
from ludometry.maps.play.search.balancing import Balance, balance
from ludometry.maps.play.search.even_starts import EvenStarts, even_starts

__all__ = ["Balance", "Conquest", "EvenStarts", "Playtest", "balance", "even_starts", "playtest"]
