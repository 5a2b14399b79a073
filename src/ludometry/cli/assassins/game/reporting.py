"""How the game's commands open a game, and say what they did to it."""

from pathlib import Path
from typing import TYPE_CHECKING

from ludometry import assassins
from ludometry.cli.output import note_saved, print_blocks, print_json, remark
from ludometry.core.words import counted, listed

if TYPE_CHECKING:
    from ludometry.assassins import Game
    from ludometry.assassins.game.views.agenda import Agenda
    from ludometry.assassins.game.views.history import Outcome

_BY_HAND = {
    "round": "`game round` ends it now, and `game round --ends TIME` later.",
    "end_purge": "`game purge --end` ends it now, and `game purge --until TIME` later.",
    "resume": "`game resume` ends it now, and `game pause --until TIME` later.",
    "end": "`game end --by-points` ends it now, and `game rules --set ends=TIME` later.",
}


def caught_up(file: Path) -> "Game":
    """Open a game for an event. What fell due comes first, and the umpire is told of it."""
    game = assassins.Game(file)
    for outcome in game.tick():
        event = outcome.event
        news = " Targets have changed." if outcome.changed else ""
        remark(f"Event {event.number} had fallen due: {event.text}{news}")
    return game


def as_it_stands(file: Path) -> "Game":
    """Open a game to tell its players, with a warning if their news is about to be outdated."""
    game = assassins.Game(file)
    if due := _due(agenda(game)):
        remark(f"Warning: {due}")
    return game


def agenda(game: "Game") -> "Agenda":
    from ludometry.assassins.game.storage.file import transaction
    from ludometry.assassins.game.views.agenda import agenda_of

    with transaction(game.path) as store:
        return agenda_of(store, game.session.clock())


def _due(plans: "Agenda") -> str:
    due = [item.text for item in plans.items if item.is_due and not item.held]
    return f"`game tick` will do what has fallen due: {' '.join(due)}" if due else ""


def reminders(game: "Game") -> list[str]:
    """Say what waits for a tick, or for the umpire."""
    plans = agenda(game)
    held = [item for item in plans.items if item.held]
    said = [f"Held up: {item.text} {item.held} {_BY_HAND[item.action]}" for item in held]
    for why in dict.fromkeys(plans.excuses.values()):
        names = listed(name for name, excuse in plans.excuses.items() if excuse == why)
        said.append(f"Left to you, since {why}: the deadline of {names}.")
    if due := _due(plans):
        said.append(due)
    if plans.claims:
        said.append(f"`game claims` has {counted(plans.claims, 'claim')} to decide.")
    return said


def note_recorded(outcome: "Outcome") -> None:
    note_saved(f"Event {outcome.event.number} was recorded: {outcome.event.text}")


def report(game: "Game", outcome: "Outcome | None", as_json: bool, *, decision: str = "") -> None:
    """Print what was done, and the state. A `decision` on a claim may have led to no event."""
    if decision:
        note_saved(decision)
    if outcome:
        note_recorded(outcome)
    status = game.status()
    if as_json:
        done = outcome.to_dict() if outcome else {"event": None, "changed": [], "amendment": None}
        print_json(status.to_dict() | done)
    else:
        told = [*([decision] if decision else []), *(outcome.view() if outcome else [])]
        print_blocks([*told, status.headline(), *status.alerts(), *reminders(game)])
