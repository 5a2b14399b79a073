"""What everyone may know: the leaderboard, the kills and the timeline. No target enters here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, assert_never

from ludometry.assassins.game.rules.proof import commitment_of
from ludometry.assassins.game.storage.records import Event, Kind
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.bulletin import Bulletin, bulletin_of
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, listed


@dataclass
class Life:
    """One spell in the game, from one step of the timeline to another."""

    name: str
    start: int = 0
    end: int | None = None
    victims: "list[Life]" = field(default_factory=list)


@dataclass(frozen=True)
class Results(Result):
    """`lives` are the roots of the tree of kills. `leaderboard` has (name, kills, alive) rows.

    `winners` are those who have won, and `winner` is set if there is just one.
    """

    title: str
    winner: str | None
    leaderboard: tuple[tuple[str, int, bool], ...]
    timeline: tuple[tuple[datetime, str], ...]
    lives: tuple[Life, ...]
    commitment: str | None
    bulletin: Bulletin
    winners: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "winner": self.winner,
            "leaderboard": [
                dict(zip(("name", "kills", "alive"), row, strict=True)) for row in self.leaderboard
            ],
            "timeline": [
                {"time": time.isoformat(timespec="seconds"), "text": text}
                for time, text in self.timeline
            ],
            "commitment": self.commitment,
            "winners": list(self.winners),
        }

    def headline(self) -> str:
        alive = sum(alive for *_, alive in self.leaderboard)
        if self.winners:
            return f"{listed(self.winners)} {'has won' if self.winner else 'share the win'}."
        if not self.bulletin.has_begun:
            return f"The targets are not drawn yet. The game has {counted(alive, 'player')}."
        return f"{alive:,} of {len(self.leaderboard):,} are still alive."

    def leaders(self) -> Table:
        """Points have a column once a bounty has made them differ from kills."""
        scored = list(zip(self.leaderboard, self.bulletin.points, strict=True))
        has_points = any(kills != points for (_, kills, _), points in scored)
        rows = [
            (name, str(kills), *([str(points)] if has_points else []), "alive" if alive else "out")
            for (name, kills, alive), points in scored
        ]
        return Table(("Player", "Kills", *(["Points"] if has_points else []), "State"), rows)

    def view(self) -> list[Block]:
        return [self.headline(), self.leaders()]

    def to_svg(self) -> str:
        """Give the tree of kills, or nothing while everyone is alive."""
        from ludometry.assassins.game.drawing.results import tree_picture

        picture = tree_picture(self)
        return picture.svg() if picture else ""

    def to_html(self) -> str:
        """Give a page to share, as one self-contained file."""
        from ludometry.assassins.game.drawing.results import results_page

        return results_page(self)


def winners_in_public(store: Store, *, by_name: bool) -> tuple[str, ...]:
    sides = map(store.player, store.winners())
    return tuple(sorted(side.name if by_name else side.pseudonym for side in sides))


def results_of(
    store: Store, real_names: bool | None, *, name_winner: bool, now: datetime
) -> Results:
    """With `name_winner`, the winners go by their names even among pseudonyms."""
    if real_names is None:
        real_names = not (store.settings.has_pseudonyms or store.rules.pseudonyms)
    people = [player for player in store.players() if player.is_person]

    def name_of(number: int) -> str:
        player = store.player(number)
        return player.name if real_names else player.pseudonym

    # The order must not follow the sign-up sheet, which would unmask the pseudonyms.
    ranked = sorted(people, key=lambda p: (not p.alive, -p.points, name_of(p.id).casefold()))
    events = store.log.standing()
    news = ((event.when, _told(event, name_of)) for event in events)
    lives = {p.id: Life(name_of(p.id), end=None if p.alive else 0) for p in ranked}
    winners = winners_in_public(store, by_name=real_names or name_winner)
    contestants = [player for player in ranked if player.role != "police"]
    bulletin = bulletin_of(
        store,
        contestants,
        name_of,
        now,
        real_names=real_names,
        shows_proof=real_names or name_winner,
    )
    return Results(
        title=store.settings.title,
        winner=winners[0] if len(winners) == 1 else None,
        leaderboard=tuple((name_of(each.id), each.kills, each.alive) for each in contestants),
        timeline=tuple(sorted((each for each in news if each[1]), key=lambda each: each[0])),
        lives=_tree(events, lives),
        commitment=commitment_of(store.sealed) if store.sealed else None,
        bulletin=bulletin,
        winners=winners,
    )


def _told(event: Event, name_of: Callable[[int], str]) -> str:
    """Word an event for everyone, or give nothing if it is not theirs to know."""

    def subjects() -> str:
        return listed(sorted(map(name_of, event.subjects)))

    match event.kind:
        case Kind.KILL | Kind.STUN:
            verb = "killed" if event.kind is Kind.KILL else "stunned"
            return f"{name_of(event.actor or 0)} {verb} {subjects()}."
        case Kind.REMOVE:
            return f"{subjects()} left the game."
        case Kind.JOIN:
            return f"{subjects()} joined."
        case Kind.REVIVE:
            return f"{subjects()} came back."
        case Kind.DRAW:
            return "The game began."
        case Kind.RESHUFFLE:
            return "The targets were reshuffled."
        case Kind.ROUND:
            short = f" Short of the quota: {subjects()}." if event.subjects else ""
            return f"A round ended.{short}"
        case Kind.PAUSE | Kind.RESUME:
            return "" if event.subjects else event.text
        case Kind.PURGE | Kind.END_PURGE | Kind.ANNOUNCE:
            return event.text
        case Kind.BOUNTY | Kind.WANTED | Kind.PARDON:
            return event.text  # These give real names, so that anyone can act on them.
        case Kind.END:
            return "The game ended."
        case (
            Kind.NEW
            | Kind.COMMIT
            | Kind.SIGN_UP
            | Kind.WITHDRAW
            | Kind.EDIT
            | Kind.ATTEMPT
            | Kind.REPAIR
            | Kind.DEADLINE
            | Kind.RULES
            | Kind.UNDO
            | Kind.ANNUL
        ):
            return ""
        case _:
            assert_never(event.kind)


def _tree(events: list[Event], current: dict[int, Life]) -> tuple[Life, ...]:
    roots = {id(life): life for life in current.values()}
    ended: set[int] = set()
    kinds = (Kind.KILL, Kind.REMOVE, Kind.ROUND, Kind.JOIN, Kind.REVIVE)
    steps = [event for event in events if event.subjects and event.kind in kinds]
    for step, event in enumerate(steps, 1):
        for subject in filter(current.__contains__, event.subjects):
            life = current[subject]
            if event.kind is Kind.JOIN:
                life.start = step
            elif event.kind is not Kind.REVIVE:
                life.end = step
                ended.add(subject)
                killer = None if event.actor is None else current.get(event.actor)
                if killer and id(life) in roots and not _descends(killer, life):
                    del roots[id(life)]
                    killer.victims.append(life)
            elif subject in ended:
                ended.remove(subject)
                current[subject] = Life(life.name, step)
                roots[id(current[subject])] = current[subject]
    return tuple(life for life in roots.values() if life.victims or life.end)


def _descends(life: Life, ancestor: Life) -> bool:
    """Only a late or mutual kill can have a killer who hangs below their own victim."""
    if life.end is None:
        return False
    waiting = list(ancestor.victims)
    while waiting:
        each = waiting.pop()
        if each is life:
            return True
        waiting += each.victims
    return False
