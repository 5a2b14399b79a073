"""The rules as every card states them, and the number of targets that is advised."""

_KILLING = (
    "Kill any of your targets, in the way that the host has set. "
    "If two of you kill each other at once, neither kill counts."
)
_OUTLAWS = (
    "With no targets left, tell the group that you are an outlaw. "
    "From then on you may kill anyone, and anyone may kill you."
)
_WINNING = "Cross off any target who is out. The last player left wins."

ON_PHONES = (
    _KILLING,
    "If your hunter kills you, hand over to them and tell the group. They take your targets.",
    _OUTLAWS,
    "If an outlaw kills you, or you leave, tell the group. Your hunters take your targets.",
    "If you lose your phone, ask the host for your link again. "
    "Anyone who cannot be reached is out, and the host tells the group.",
    _WINNING,
)
ON_PAPER = (
    _KILLING,
    "If your hunter kills you, give them all your cards and tell the group. "
    "They hunt everyone named inside, except themselves.",
    _OUTLAWS,
    "If an outlaw kills you, or you leave, tell the group. "
    "Give your cards to the first of your hunters who asks.",
    "If you lose your cards, hunt those you remember. Anyone who cannot be reached is out.",
    _WINNING,
)

ADVISED = ((2, 1), (5, 2), (100, 3))
"""From each number of players on, the targets each that `advise` favours under inherit.

Its choice wavers between two and three from one size to the next, so this is the best single step.
"""


def advised_targets(players: int) -> int:
    """
    >>> [advised_targets(players) for players in (4, 12, 100)]
    [1, 2, 3]
    """
    return max((targets for fewest, targets in ADVISED if players >= fewest), default=1)
