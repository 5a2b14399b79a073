"""Helpers for running games. They are light, so that a child process starts quickly."""

import contextlib

from ludometry import ImpossibleError, LudometryError
from ludometry.assassins import Game
from ludometry.assassins.game.storage.file import transaction


def hunts(game):
    """The live players' targets."""
    return {player.name: set(player.targets) for player in game.status().players if player.alive}


def first_pair(game):
    return next((name, min(targets)) for name, targets in hunts(game).items() if targets)


def record_of(game, name):
    with transaction(game.path) as store:
        return store.find(name)


def as_player(game, name):
    """The game as a player's private link has it."""
    with transaction(game.path) as store:
        return game.as_player(store.note("link", str(store.find(name).id)))


def play_on(path, events, pipe):
    """Kill and revive by turns, and report each event once it is confirmed."""
    game = Game(path)
    while events:
        dead = [player.name for player in game.status().players if not player.alive]
        with contextlib.suppress(ImpossibleError):  # Another umpire may have got there first.
            event = (game.revive(dead[0]) if len(dead) > 5 else game.kill(*first_pair(game))).event
            pipe.send((event.number, event.text))
            events -= 1


def history_as_saved(game):
    """The history without the facts, which no release before game format 3 gave."""
    events = game.history().to_dict()["events"]
    return {"events": [{k: v for k, v in each.items() if k != "facts"} for each in events]}


@contextlib.contextmanager
def refused(code, field=None):
    """Expect an error of ours with this code, and about this field if one is given."""
    try:
        yield
    except LudometryError as error:
        found = error.code, field and error.field
    else:
        found = None
    assert found == (code, field)
