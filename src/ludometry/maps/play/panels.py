"""Fairness by play, as part of a map's report."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

from ludometry.core.estimate import as_percent
from ludometry.core.words import counted, listed
from ludometry.drawing.pages import render_page
from ludometry.errors import ImpossibleError, LudometryError
from ludometry.maps.drawing.overlays import fighting_picture
from ludometry.maps.measures.report import Panel, Section, faults_of
from ludometry.maps.measures.verdict import Verdict
from ludometry.maps.model import Map
from ludometry.maps.play.chances import (
    ANY_LEVEL,
    EARLY_ROUNDS,
    GOOD_GAP,
    MOST_OUT_EARLY,
    Levels,
    gap_text,
    in_play,
    out_early,
    shortfall,
    too_many_draws,
    worse,
    worse_level,
)
from ludometry.maps.play.deck_odds import DeckOdds
from ludometry.maps.play.playtests import playtest
from ludometry.maps.play.results import Playtest
from ludometry.maps.play.search.balancing import balance
from ludometry.maps.play.search.even_starts import even_starts
from ludometry.maps.play.search_results import Balance, EvenStarts
from ludometry.maps.play.setup import USUAL_PLAYERS, PlayOptions, game_named

SECONDS = 6.0
# Shares of that. The search for an edit is made only where play has shown a fault.
_FOR_OWN_STARTS, _FOR_EVEN_STARTS, _FOR_AN_EDIT = 0.35, 0.7, 0.45
_REGIONS_A_PLAYER = 4
_FOR_DRAWS = "None to the board: let the game run longer, or give it a rule that breaks ties."
_TITLES = {Playtest: "Playtest", EvenStarts: "Starts by play", Balance: "Balance"}

Played = Playtest | EvenStarts | Balance


def _panel(title: str, found: Played) -> Panel:
    verdict, *details = found.view()
    return Panel(title, str(verdict), found.picture(), tuple(details), picture_first=True)


def verdict_of(found: Played) -> Verdict:
    """Say what a result shows of fairness, of the worst fault and of an edit."""
    if isinstance(found, Balance):
        return _with_edit(_judged(found.stages[0], found.labels, found.homes, "games"), found)
    played = found.playtest if isinstance(found, EvenStarts) else found
    games = f"games of {played.game}"
    if isinstance(found, Playtest):
        games += "" if played.homes else " from random starts" * (not played.deck)
        verdict = _judged(played.levels, played.labels, played.homes, games)
        return _with_deck(verdict, played.deck) if played.deck else verdict
    whence = f", from the best starts that a search found for {len(played.starts)} players"
    verdict = _judged(played.levels, played.labels, played.homes, games, whence)
    if not verdict.wrong:
        return replace(
            verdict, edit=f"None to the board: start in {listed(found.starts, most=12)}."
        )
    return _with_edit(verdict, found.remedy) if found.remedy else verdict


def _by(level: str) -> str:
    return "" if level == ANY_LEVEL else f" by {level} players"


def _judged(
    levels: Levels,
    labels: tuple[str, ...],
    homes: tuple[tuple[str, ...], ...],
    games: str,
    whence: str = "",
) -> Verdict:
    """The answer is sure only if the gap's whole interval lies on one side of the limit."""
    chances, level, out = worse(levels), worse_level(levels), out_early(levels)
    gap, values, equal = chances.gap, chances.values, 1 / len(labels)
    is_uneven = gap.value > GOOD_GAP and gap.low > 0
    if is_uneven:
        answer = "No" if gap.low > GOOD_GAP else "Probably not"
    elif max(each.gap.high for each in levels.values()) <= GOOD_GAP:
        answer = "Yes"
    else:
        answer = "Probably" if gap.value <= GOOD_GAP else "Too few games to tell"
    ends_early = out and out.low > MOST_OUT_EARLY
    draws = too_many_draws(levels)
    if (ends_early or draws) and answer in ("Yes", "Probably"):
        answer += ", but only in its win chances"
    fair = (
        f"{answer}{whence}: in {chances.games:,} simulated {games}{_by(level)}, the gap "
        f"between the best and worst win chances is {gap_text(gap)}, and up to {GOOD_GAP} "
        "counts as fair."
    )
    wrong = ""
    if out and ends_early and out.value - MOST_OUT_EARLY > gap.value - GOOD_GAP:
        wrong = f"Somebody is out by round {EARLY_ROUNDS} in {as_percent(out, 0)} of those games."
    elif is_uneven:
        odd = max(range(len(labels)), key=lambda at: abs(values[at] - equal) + 1e-9 * values[at])
        wrong = (
            f"{labels[odd]} wins too {'often' if values[odd] > equal else 'seldom'}: "
            f"{as_percent(chances.each[odd], 0)} of those games, where {equal:.0%} would be even."
        )
    edit = "Not known, as no edit was tried in play." if wrong else ""
    if draws and not wrong:
        wrong, edit = draws, _FOR_DRAWS
    return Verdict(fair, wrong, edit, labels, homes, tuple(values))


def _with_edit(verdict: Verdict, found: Balance) -> Verdict:
    """Name the first edit, or the whole of a handicap, with its effect in fresh games."""
    if not verdict.wrong or verdict.edit == _FOR_DRAWS:
        return verdict
    if not found.edits:
        return replace(verdict, edit="The search found no single edit that helps.")
    before, after = found.stages[:2]
    edits = found.edits if found.handicap else found.edits[:1]
    was, now = worse(before).gap, worse(after).gap
    effects = [f"the gap from {gap_text(was)} to {gap_text(now)}"]
    is_sure = now.high < was.low
    if (
        (out := out_early(before))
        and (then := out_early(after))
        and max(out.value, then.value) > MOST_OUT_EARLY
    ):
        effects.append(f"early knock-outs from {out.value:.0%} to {then.value:.0%}")
        is_sure |= then.high < out.low
    level = _by(worse_level(before)) if len(before) == 1 else ""
    text = (
        f"{'; '.join(map(str, edits))}, the best edit that was tried: in fresh games{level} it "
        f"took {' and '.join(effects)}{'' if is_sure else ', which may be luck'}."
    )
    added, closed = found.changed_borders(len(edits))
    return replace(verdict, edit=text, added=added, closed=closed)


def _with_deck(verdict: Verdict, deck: DeckOdds) -> Verdict:
    """A ticket that decides games is the worst fault, unless the seats are uneven."""
    uneven = [it for it in deck.tickets if it.verdict != "even"]
    if not uneven:
        return verdict
    fair = (
        f"Not in its tickets: in simulated games, {len(uneven):,} of "
        f"{counted(len(deck.tickets), 'ticket')} win more or less often than luck explains."
    )
    worst = max(uneven, key=lambda it: abs(it.holder_wins.value - deck.usual))
    wrong = (
        f"Whoever holds {worst.name} wins {as_percent(worst.holder_wins, 0)} of those games, "
        f"where {deck.usual:.0%} is usual."
    )
    edit = (
        f"Make that ticket worth {worst.even_points:g} points, not {worst.points:g}: with the "
        f"deck evened out, its holder won {as_percent(worst.holder_wins_after, 0)} of fresh games."
    )
    if worst.even_points == worst.points:
        edit = "No change of that ticket's points was found that helps."
    changed = replace(verdict, fair=fair, wrong=wrong, edit=edit, faulty=worst.regions)
    return verdict if verdict.wrong else changed


def report_panel(found: Played) -> str:
    """Give a result as HTML, which the editor puts in a report in place of a comment."""
    panel = _panel(_TITLES[type(found)], found)
    return render_page("maps/drawing/templates/panel.html", name="play", panel=panel)


def playtest_page(found: Playtest) -> str:
    """Give a playtest as a page of its own."""
    panels = {"play": _panel("Playtest", found)}
    if found.fighting and found.holders:
        note = f"Where players' armies fall{in_play(found.level)}."
        panels["fighting"] = Panel("Fighting", note, fighting_picture(found))
    template = "maps/drawing/templates/play.html"
    return render_page(
        template, map_name=found.map.name, panels=panels.items(), data={"regions": []}
    )


def play_sections(
    board: Map, players: int | None = None, **options: Unpack[PlayOptions]
) -> Iterator[Section]:
    """Play the map's own starts, if it has any, and seek even ones. Say why if either fails.

    In a game with tickets, those are judged instead of starts. A fault in the game is an error.
    """
    game = options["game"] = game_named(options.get("game"), options.get("rules"))
    options["tickets"] = options.get("tickets") if game.takes_tickets else None
    seconds = options.get("budget") or SECONDS

    def share(part: float) -> PlayOptions:
        own = options.copy()
        own["budget"] = part * seconds
        return own

    usual = max(2, min(USUAL_PLAYERS, len(board.regions) // _REGIONS_A_PLAYER))
    players = usual if players is None else players
    questions: dict[str, Callable[[], Playtest | EvenStarts]] = {}
    if has_starts := len(board.factions) > 1:
        questions["The map's own starts"] = partial(playtest, board, **share(_FOR_OWN_STARTS))
    if options.get("tickets"):
        questions["Tickets by play"] = partial(playtest, board, players=players, **share(1))
    else:
        part = _FOR_EVEN_STARTS + _FOR_OWN_STARTS / 2 * (not has_starts)
        questions["Starts by play"] = partial(even_starts, board, players, **share(part))
    needs_edit = not (faults_of(board).errors or options.get("tickets"))
    for topic, answer in questions.items():
        try:
            found = answer()
        except LudometryError as error:
            if error.field in ("game", "tickets"):
                raise
            why = str(error).partition(". ")[0].rstrip(".")
            if error.code == "budget_ran_out":
                why = "games on this map take too long for the time that this report had"
            yield Section(topic, f"Not played: {error}", None, Verdict(f"Not known: {why}."))
            continue
        verdict = verdict_of(found)
        if needs_edit and verdict.wrong and verdict.edit != _FOR_DRAWS:
            verdict = _edit_sought(board, found, verdict, share(_FOR_AN_EDIT))
        needs_edit = False  # Only the first verdict opens the report.
        remark = f"{found.verdict()} These are simulated players."
        yield Section(topic, remark, _panel(topic, found), verdict)


def _edit_sought(
    board: Map, found: Playtest | EvenStarts, verdict: Verdict, options: PlayOptions
) -> Verdict:
    """So short a search plays only the level of skill at which the fault showed."""
    played, starts = (found, ()) if isinstance(found, Playtest) else (found.playtest, found.starts)
    options["skill"] = max(
        played.levels, key=lambda level: shortfall({level: played.levels[level]}, MOST_OUT_EARLY)
    )
    try:
        return _with_edit(verdict, balance(board, starts, edits=1, **options))
    except ImpossibleError:
        return replace(verdict, edit="Not known: no edit could be tried in so short a search.")
