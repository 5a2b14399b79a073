"""A playtest without the evenings: who wins at each level of skill, and how games go."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from ludometry.core.budget import DEFAULT_SECONDS
from ludometry.core.limits import check_range
from ludometry.core.notices import notify
from ludometry.core.words import counted
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.sides import Start
from ludometry.maps.model import Map
from ludometry.maps.play.chances import SKILLED, Levels, worse_level
from ludometry.maps.play.game import Tally, Trial
from ludometry.maps.play.results import Holder, Playtest
from ludometry.maps.play.runner import Runner
from ludometry.maps.play.search_results import Effect
from ludometry.maps.play.setup import Opening, PlayOptions, Setup, opening_of, prepare
from ludometry.maps.play.tickets import deck_odds

FEWEST_GAMES = 50
_USUAL_GAMES = 10_000
_USUAL_SKILLED_GAMES = 2000
_MOST_GAMES = 100_000_000
_MIXED_TO_ALONE = 5  # So many mixed games are played for each of one style alone.
_SECONDS_FOR_MORE_LEVELS = 120


def playtest(
    board: Map,
    starts: Iterable[Start] = (),
    *,
    factions: Collection[str] = (),
    players: int | None = None,
    games: int | None = None,
    handicap: Sequence[int] = (),
    **options: Unpack[PlayOptions],
) -> Playtest:
    """Play from these starts, from the factions' homes, or with so many `players` at random. With
    none of them, take the map's own homes, or else four at random. See `PlayOptions` for the rest.

    There are so many `games` at each level of skill. The default is 10,000, or 2,000 of skilled
    play, or as many as 10 seconds allow.

    >>> from ludometry.maps import read_map
    >>> found = playtest(read_map("risk"), ["Iceland", "Indonesia", "Venezuela"], games=200)
    >>> list(found.levels), found.chances.extremes(found.starts)[1]
    (['casual', 'skilled'], 'Iceland')
    """
    if games is not None:
        check_range(games, 2 * _MIXED_TO_ALONE, _MOST_GAMES, "the number of games", "games")
    is_open_ended = games is not None and options.get("budget") is None
    setup, runner = prepare(
        board, _SECONDS_FOR_MORE_LEVELS if is_open_ended else DEFAULT_SECONDS, **options
    )
    opening = opening_of(setup, starts, factions, players)
    trial = opening.trial(setup, handicap)
    runner.size_up(trial, min(games or FEWEST_GAMES, FEWEST_GAMES) * 2)
    if games and is_open_ended:  # The first level gets all its games, however long they take.
        runner.allowed += 4 * len(runner.levels) * games * runner.cost(runner.levels[0])
    found = played_out(setup, opening, trial, runner, runner.left, games, is_last=True)
    if games and (fewest := min(each.games for each in found.levels.values())) < games:
        notify(f"The budget allowed only {counted(fewest, 'game')}.", "budget_ran_out")
    return found


def _usual_games(level: str) -> int:
    return _USUAL_SKILLED_GAMES if level == SKILLED else _USUAL_GAMES


def affordable(
    runner: Runner, seconds: float, times: float, games: int | None = None
) -> dict[str, int]:
    """Give the games for each level, if they are to be played so many times in so much work.

    Each level may take an equal part of what the cheaper ones leave.
    """
    found = {}
    for done, level in enumerate(runner.levels):
        cost = times * runner.cost(level)
        most = int(seconds / (len(runner.levels) - done) / cost)
        found[level] = min(games or _usual_games(level), max(FEWEST_GAMES, most))
        seconds -= found[level] * cost
    return found


def levels_of(runner: Runner, trials: Sequence[Trial], games: dict[str, int]) -> list[Levels]:
    """Play each trial at each level."""
    jobs = [(replace(it, skill=level), count) for it in trials for level, count in games.items()]
    played = iter(list(runner.play(jobs)))
    return [{level: next(played).chances() for level in games} for _ in trials]


def played_out(
    setup: Setup,
    opening: Opening,
    trial: Trial,
    runner: Runner,
    seconds: float,
    games: int | None = None,
    *,
    judge: str | None = None,
    is_last: bool = False,
) -> Playtest:
    """Play fresh games at each level, and fewer with each style alone, but for the `judge`."""
    game = setup.game
    styles = {
        level: [*game.styles.get(level, ()), *filter(None, [game.held_out.get(level)])]
        for level in runner.levels
    }
    times = 1 + len(styles[runner.levels[-1]]) / _MIXED_TO_ALONE + bool(judge) + bool(trial.tickets)
    counts = affordable(runner, seconds, times, games)
    for level, own in styles.items():
        fewer = max(2, min(counts[level], _usual_games(level)) // _MIXED_TO_ALONE)
        counts |= {style: counts[level] if style == judge else fewer for style in own}
    if is_last:
        work = sum(count * runner.cost(skill) for skill, count in counts.items())
        runner.expect(work * (1 + bool(trial.tickets)))
    jobs = [(replace(trial, skill=skill), count) for skill, count in counts.items()]
    tallies = dict(zip(counts, runner.play(jobs), strict=True))
    levels = {level: tallies[level].chances() for level in runner.levels}
    shown = replace(trial, skill=worse_level(levels))
    tally = tallies[shown.skill]
    return Playtest(
        map=setup.drawn,
        starts=opening.names,
        labels=opening.labels,
        homes=opening.homes(setup),
        game=game.name,
        levels=levels,
        alone={style: tallies[style].chances() for own in styles.values() for style in own},
        holders=_holders(setup.board, tally) if trial.ways else {},
        model=setup.model(trial),
        deck=deck_odds(runner, shown, tally) if tally.hands else None,
        **game.figures(shown, tally),
    )


def _holders(board: Map, tally: Tally) -> dict[str, Holder]:
    if "holders" not in tally.counts:
        return {}
    return {
        name: Holder(int(row.argmax()), float(row.max() / tally.games))
        for name, row in zip(board.names, tally.counts["holders"], strict=True)
        if row.any()
    }


def effect_of(
    before: Map,
    after: Map,
    starts: Sequence[Start] = (),
    *,
    factions: Collection[str] = (),
    **options: Unpack[PlayOptions],
) -> Effect:
    """Play both maps from these starts, or else from the first one's own factions."""
    setup, runner = prepare(before, DEFAULT_SECONDS, **options)
    setups = [setup, replace(setup, whole=after)]
    homes = (name for start in starts for name in ([start] if isinstance(start, str) else start))
    if removed := [name for name in homes if name in before and name not in after]:
        raise ImpossibleError(f"the change removes {removed[0]}, so nobody can start there.")
    first, second = (opening_of(each, starts, factions) for each in setups)
    if (first.players, first.is_random) != (second.players, second.is_random):
        raise ImpossibleError("the change leaves a faction with no region to begin in.")
    trials = [first.trial(setups[0]), second.trial(setups[1])]
    runner.size_up(trials[0], 2 * FEWEST_GAMES)
    games = affordable(runner, runner.left, 2)
    runner.expect(2 * sum(count * runner.cost(level) for level, count in games.items()))
    was, now = levels_of(runner, trials, games)
    return Effect(first.names, first.labels, (was, now), setup.model(trials[0]))
