"""How the game's commands open a game, and say what they did to it."""

from pathlib import Path

from ludometry.assassins.game.game import Game
from ludometry.assassins.game.rules.times import show_moment
from ludometry.assassins.game.views.agenda import Agenda
from ludometry.assassins.game.views.history import Outcome
from ludometry.cli.output import note_saved, print_blocks, print_json, remark
from ludometry.core.words import counted, listed

_BY_HAND = {
    "round": "`game round` ends it now, and `game round-end` later.",
    "end_purge": "`game purge --end` ends it now, and `game purge --until TIME` later.",
    "resume": "`game resume` ends it now, and `game pause --until TIME` later.",
    "end": "`game end --by-points` ends it now, and `game rules --set ends=TIME` later.",
}


def caught_up(file: Path) -> Game:
    """Open a game for an event. What fell due comes first, and the umpire is told of it."""
    game = Game(file)
    for outcome in game.tick():
        if event := outcome.event:
            news = " Targets have changed." if outcome.changed else ""
            remark(f"Event {event.number} had fallen due: {event.text}{news}")
    return game


def as_it_stands(file: Path) -> Game:
    """Open a game to tell its players, with a warning if their news is about to be outdated."""
    game = Game(file)
    if due := _due(game.agenda()):
        remark(f"Warning: {due}")
    return game


def _due(agenda: Agenda) -> str:
    due = [plan.text for plan in agenda.next if plan.due and not plan.held]
    return f"`game tick` will do what has fallen due: {' '.join(due)}" if due else ""


def reminders(game: Game) -> list[str]:
    """Say what waits for a tick, or for the umpire."""
    agenda = game.agenda()
    held = [plan for plan in agenda.next if plan.held]
    said = [f"Held up: {plan.text} {plan.held} {_BY_HAND[plan.action]}" for plan in held]
    for why in dict.fromkeys(agenda.excuses.values()):
        names = listed(name for name, excuse in agenda.excuses.items() if excuse == why)
        said.append(f"Left to you, since {why}: the deadline of {names}.")
    if due := _due(agenda):
        said.append(due)
    for plan in (each for each in agenda.next if each.action == "erase" and not each.due):
        when = show_moment(plan.at)
        said.append(f"{when}: {plan.text} `game rules --set erase-days=none` keeps them.")
    if agenda.asking_to_be_forgotten:
        said.append(f"`game forget` is asked for by {listed(agenda.asking_to_be_forgotten)}.")
    if agenda.waiting:
        said.append(f"`game claims` has {counted(agenda.waiting, 'claim')} to decide.")
    return said


def note_recorded(outcome: Outcome) -> None:
    if outcome.decision:
        note_saved(str(outcome.decision))
    if outcome.event:
        note_saved(f"Event {outcome.event.number} was recorded: {outcome.event.text}")


def report(game: Game, outcome: Outcome, as_json: bool) -> None:
    """Print what was done, and the state."""
    note_recorded(outcome)
    status = game.status()
    if as_json:
        print_json(status.to_dict() | outcome.to_dict())
    else:
        print_blocks([*outcome.view(), status.headline(), *status.alerts(), *reminders(game)])
