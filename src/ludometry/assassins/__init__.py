"""Fair targets for Assassins, and a game that runs itself. The circulant score is Drew Fisher's.

Names are loaded when first used, so that recording a kill does not wait for Numba.
"""

from typing import TYPE_CHECKING

from ludometry.core.lazy import lazy_names

if TYPE_CHECKING:
    from ludometry.assassins.designs.design import Design, circulant
    from ludometry.assassins.designs.designer import best_design
    from ludometry.assassins.draw.assignment import Assignment, assign
    from ludometry.assassins.draw.roster import Roster, read_roster
    from ludometry.assassins.game.creation import new_game
    from ludometry.assassins.game.notify.mail import MailServer
    from ludometry.assassins.game.rules.proof import verify_draw
    from ludometry.assassins.game.umpire import Game
    from ludometry.assassins.play.recommendation import Recommendation, advise
    from ludometry.assassins.play.simulation import Simulation, simulate

__all__ = [
    "Assignment",
    "Design",
    "Game",
    "MailServer",
    "Recommendation",
    "Roster",
    "Simulation",
    "advise",
    "assign",
    "best_design",
    "circulant",
    "new_game",
    "read_roster",
    "simulate",
    "verify_draw",
]

_HOMES = {
    "draw.assignment": ("Assignment", "assign"),
    "designs.design": ("Design", "circulant"),
    "designs.designer": ("best_design",),
    "game.creation": ("new_game",),
    "game.rules.proof": ("verify_draw",),
    "game.notify.mail": ("MailServer",),
    "game.umpire": ("Game",),
    "play.recommendation": ("Recommendation", "advise"),
    "draw.roster": ("Roster", "read_roster"),
    "play.simulation": ("Simulation", "simulate"),
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
