"""People coming into the game and going out of it, and what that does to their side."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ludometry.assassins.game.engine.codes import fresh_code
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.players import live_people_of
from ludometry.assassins.game.storage.records import Event, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.errors import ImpossibleError


def mark_out(builder: EventBuilder, person: Player, event: int) -> bool:
    """Note who took a person out, and say whether their side is out with them."""
    builder.update(person.id, alive=False, out=event)
    if person.team is not None and not live_people_of(builder.store, person.team):
        builder.update(person.team, alive=False, out=event)
        return True
    return person.is_side


def take_out(builder: EventBuilder, person: Player, heir: int | None = None) -> None:
    if mark_out(builder, person, builder.number):
        builder.targets.cut_out(person.side, heir)


def leaves_anyone(builder: EventBuilder, people: Sequence[Player]) -> bool:
    """Say whether some side would be left if these live people went."""
    going = Counter(person.side for person in people if person.role != "police")
    lost = sum(len(live_people_of(builder.store, side)) == count for side, count in going.items())
    return len(builder.store.living(lost + 1)) > lost


def take_out_all(builder: EventBuilder, people: Sequence[Player]) -> None:
    if not leaves_anyone(builder, people):
        raise ImpossibleError(
            "that would leave nobody alive. Leave one to win, or move the deadline."
        )
    for person in people:
        take_out(builder, person)


def mark_alive(builder: EventBuilder, person: Player) -> bool:
    """Bring a person back, and say whether their side comes back with them.

    They get a new kill code, since their killer has seen the old one, and are not overdue at once.
    """
    deadline = person.deadline
    if deadline is not None and deadline <= builder.timestamp:
        deadline = builder.rules.first_deadline(builder.now)
    builder.update(person.id, alive=True, out=None, code=fresh_code(), deadline=deadline)
    if builder.phase.ending == "mutual" and person.role != "police":
        builder.update_phase(ending=None, winners=())
    if person.team is not None and not builder.store.player(person.team).alive:
        builder.update(person.team, alive=True, out=None)
        return True
    return person.is_side


def bring_back(builder: EventBuilder, person: Player) -> None:
    if mark_alive(builder, person):
        builder.targets.splice_in(person.side)


def add_credit(
    builder: EventBuilder, records: Iterable[int], *, kills: int, bonus: int, round_kills: int
) -> None:
    """A team's score is the sum of its members', so the same is added to both records."""
    for record in map(builder.store.player, records):
        builder.update(
            record.id,
            kills=record.kills + kills,
            bonus=record.bonus + bonus,
            round_kills=record.round_kills + round_kills,
        )


def name_the_winners(builder: EventBuilder) -> None:
    """Say who has won a game that was declared over, or say it again after a correction."""
    if builder.phase.ending == "points":
        sides = [player for player in builder.store.players() if player.is_side]
        scores = {side.id: (side.points, side.alive) for side in sides}
        builder.update_phase(winners=builder.rules.leaders(scores))
    elif builder.phase.ending == "split":
        builder.update_phase(winners=tuple(sorted(builder.store.living())))


def ending_event(store: Store) -> Event | None:
    """Find the event that settled who won. A last survivor's win has no event of its own."""
    if not store.winners():
        return None
    for event in store.log.backwards():
        changes = store.log.changes(event.number)
        if store.phase.ending:
            if changes.phase and changes.phase[0].winners != changes.phase[1].winners:
                return event
        elif any(_is_live_side(old) != _is_live_side(new) for old, new in changes.players):
            return event
    return None


def _is_live_side(player: Player | None) -> bool:
    return player is not None and player.is_side and player.alive
