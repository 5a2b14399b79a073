"""Drawing targets: at the start, sealed or not, in a reshuffle, and for each new round."""

import json
import secrets
from dataclasses import replace

from ludometry.assassins.designs.choice import opening_design
from ludometry.assassins.designs.design import FamilyName, Targets
from ludometry.assassins.draw.seating import check_draw, draw_seats
from ludometry.assassins.draw.target_graph import Arc
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import mark_out
from ludometry.assassins.game.engine.players import contestants, live_people_of
from ludometry.assassins.game.engine.proof import (
    VERSION,
    Place,
    commitment_of,
    first_targets,
    places_of,
)
from ludometry.assassins.game.engine.roster_checks import check_roster, warn_if_too_large
from ludometry.assassins.game.rules.rules import Rules
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.records import Event, Player, names_of
from ludometry.assassins.game.storage.store import Store
from ludometry.core.dice import Dice, fresh_seed
from ludometry.core.limits import check_range
from ludometry.core.notices import notify
from ludometry.core.words import tidy
from ludometry.errors import ImpossibleError, InputError


class _Entries:
    """The live sides in the roster's order, as a draw wants them."""

    def __init__(self, store: Store) -> None:
        self.sides = [each for each in store.players() if each.is_side and each.alive]
        self.names = [side.name for side in self.sides]
        spellings: dict[str, str] = {}
        self.groups = [spellings.setdefault(s.group, s.group_name or s.group) for s in self.sides]
        places = {side.id: at for at, side in enumerate(self.sides)}
        avoided = ((side.id, other) for side in self.sides for other in side.avoids)
        self.pairs = sorted(
            (places[one], places[other])
            for one, other in avoided
            if one < other and other in places
        )


def design_for(rules: Rules, sides: int, seed: int, family: FamilyName = "any") -> Targets:
    """Find a design for so many sides. Past the table, that may take seconds under inherit."""
    targets = min(rules.targets, sides - 1)
    return opening_design(sides, targets, rules.after_kill, seed, family).targets


def _first_design(store: Store, entries: _Entries) -> Targets:
    check_draw(entries.names, entries.groups, entries.pairs, store.rules.targets)
    settings = store.settings
    seed = fresh_seed() if settings.design_seed is None else settings.design_seed
    return design_for(store.rules, len(entries.sides), seed, settings.family)


def seal(store: Store, source: str) -> None:
    """Fix all that decides the draw but a public value, which will come from `source`."""
    entries = _Entries(store)
    design = _first_design(store, entries)
    # Exclusions that cannot hold are refused now, and not at the draw.
    draw_seats(design, entries.names, entries.groups, entries.pairs, Dice(fresh_seed()))
    unsorted = [Place(side.id, side.name, secrets.token_hex(16)) for side in entries.sides]
    places = sorted(unsorted, key=lambda place: place.label)  # The roster's order is private too.
    at = {place.side: number for number, place in enumerate(places)}
    groups = [store.group_of(place.side) for place in places]
    numbers = {group: str(number) for number, group in enumerate(dict.fromkeys(["", *groups]))}
    ends = ([at[entries.sides[each].id] for each in pair] for pair in entries.pairs)
    sealed = {
        "format": VERSION,
        "names": [place.label for place in places],
        "groups": [group and numbers[group] for group in groups],
        "pairs": sorted(map(sorted, ends)),
        "design": design,
        "source": tidy(source),
        # The commitment hides nothing unless its secret is long, so a short seed is not used.
        "secret": secrets.token_hex(16),
    }
    store.put_sealed(sealed)
    store.set_note("draw", "places", json.dumps(places))


def facts_sealed(store: Store) -> object:
    """Give what a commitment rests on, if the game is waiting for a verifiable draw."""
    if store.has_begun() or not store.sealed:
        return None
    entries = _Entries(store)
    return entries.names, entries.groups, entries.pairs, store.rules.targets, store.rules.after_kill


def reseal_if_changed(store: Store, facts: object) -> None:
    if facts is not None and store.sealed and facts_sealed(store) not in (None, facts):
        seal(store, store.sealed["source"])
        notify(
            "The roster changed, so there is a new commitment. Publish it before the public value "
            f"is known: {commitment_of(store.sealed)}",
            "new_commitment",
        )


def record_commitment(builder: EventBuilder, source: str, *, force: bool) -> Event:
    """Close the sign-up, and make the coming draw verifiable."""
    if builder.store.has_begun():
        raise ImpossibleError("the targets are drawn already, and a draw cannot be repeated.")
    if not tidy(source):
        raise InputError("say where the public value will come from.", field="source")
    if not force:
        check_roster(builder.store)
    seal(builder.store, source)
    builder.update_phase(takes_sign_ups=False)
    return builder.record(facts.Committed(tidy(source)))


def record_draw(builder: EventBuilder, public: str, *, force: bool = True) -> Event:
    """Hand out the first targets, and start the clocks. `force` passes a roster in doubt."""
    store, public = builder.store, tidy(public)
    if store.has_begun():
        raise ImpossibleError("the targets are drawn already, and a draw cannot be repeated.")
    entries, sealed = _Entries(store), store.sealed
    if sealed and not public:
        message = "the public value is empty. Give it exactly as it was announced."
        raise InputError(message, field="public")
    if public and not sealed:
        message = (
            "this draw has no commitment, so a public value would prove nothing. Leave it out."
        )
        raise InputError(message, field="public")
    if not (sealed or force):
        check_roster(store)
    ids = [side.id for side in entries.sides]
    warn_if_too_large(store, ids)
    if sealed:
        store.set_note("draw", "public", public)
        ids = [place.side for place in places_of(store)] or ids
        rows = first_targets(sealed, public)
    else:
        design, dice = _first_design(store, entries), Dice(store.settings.seed, "seats")
        rows = draw_seats(design, entries.names, entries.groups, entries.pairs, dice).targets
    builder.targets.hand_out(
        {ids[at]: [ids[target] for target in row] for at, row in enumerate(rows)}
    )
    if (deadline := builder.rules.first_deadline(builder.now)) is not None:
        for person in contestants(store):
            builder.update(person.id, deadline=deadline)
    _begin_round(builder, builder.rules.quota)
    store.photos.drop_those_of_the_withdrawn()
    return builder.record(facts.Drawn(public))


def _begin_round(builder: EventBuilder, quota: int) -> None:
    builder.update_phase(
        takes_sign_ups=False,
        round=builder.phase.round + 1,
        round_began=builder.number,
        round_ends=builder.rules.round_end(builder.now),
        quota=quota,
    )


def _arcs_used(store: Store) -> list[set[Arc]]:
    """Give the hunts that fresh targets should not repeat: first of all today's, then any ever."""
    ever = {arc for event in store.log.standing() for arc in store.log.changes(event.number).added}
    return [set(store.arcs()), ever]


def _redraw(builder: EventBuilder, design: Targets | None = None) -> None:
    count = len(builder.store.living())
    if design is None or len(design) != count:
        design = design_for(builder.rules, count, builder.dice.below(2**48))
    builder.targets.reseat(design, _arcs_used(builder.store))


def record_reshuffle(builder: EventBuilder, design: Targets | None = None) -> Event:
    """`design` is one that was searched for beforehand, while the game was not locked."""
    builder.require_running()
    _redraw(builder, design)
    return builder.record(facts.Reshuffled())


def record_repair(builder: EventBuilder) -> Event:
    builder.targets.mend(builder.dice.shuffled(builder.store.living()))
    return builder.record(facts.Repaired())


def short_of_quota(store: Store) -> list[Player]:
    """List the sides that would go out if the round ended now. A paused side is spared."""
    sides = [store.player(side) for side in sorted(store.living())]
    active = [
        side
        for side in sides
        if any(person.paused_since is None for person in live_people_of(store, side.id))
    ]
    kills = {side.id: side.round_kills for side in active}
    return [store.player(side) for side in store.rules.short_of_quota(kills, store.phase.quota)]


def record_round(builder: EventBuilder, quota: int | None = None) -> Event:
    """End the round, and begin the next with fresh targets. `quota` is for that one alone."""
    builder.require_running()
    check_range(quota or 0, 0, 100, "the quota", "quota")
    store, short = builder.store, short_of_quota(builder.store)
    fallen = [person for side in short for person in live_people_of(store, side.id)]
    for person in fallen:
        if mark_out(builder, person, builder.number):
            builder.targets.hunts.cut_out(person.side)
    are_all_short = all(store.player(s).round_kills < builder.phase.quota for s in store.living())
    ended = facts.RoundEnded(builder.phase.round, names_of(short), are_all_short and not short)
    if len(store.living(2)) > 1:
        for record in store.players():
            if record.round_kills:
                builder.update(record.id, round_kills=0)
        _redraw(builder)
        _begin_round(builder, builder.rules.quota if quota is None else quota)
        ended = replace(ended, next_quota=builder.phase.quota, next_ends=builder.phase.round_ends)
    return builder.record(ended, fallen)
