"""Making one person of two entries, before the draw or after it."""

from dataclasses import replace

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import add_credit, leaves_anyone, mark_out
from ludometry.assassins.game.events.edits import keep_apart_as_before
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.records import Event, Member, Player
from ludometry.core.words import name_key, quoted
from ludometry.errors import ImpossibleError


def record_merge(builder: EventBuilder, kept: Player, copy: Player) -> Event:
    """The entry that is kept stays as it is, and takes the copy's kills and what it lacks itself.

    The copy's link and code stop working, since anyone may have signed up under that name.
    """
    store = builder.store
    if kept.id == copy.id:
        raise ImpossibleError(
            f"both are the entry {quoted(kept.name)}. Name two.", field="duplicate"
        )
    if len(copy.members) > 1:
        message = f"{quoted(copy.name)} is a team. Keep that entry, or move the copy out of it."
        raise ImpossibleError(message, field="duplicate")
    if copy.alive and not leaves_anyone(builder, [copy]):
        raise ImpossibleError(
            "that would leave nobody alive. Keep the other entry.", field="duplicate"
        )
    _drop(builder, copy, kept)
    add_credit(builder, {kept.id, kept.side}, **_score(copy, 1))
    if len(kept.members) == 1:
        _fill_in(builder, store.player(kept.id), copy)
    for claim in store.claims.involving(copy.id):
        killer, victim = (store.merged(each).id for each in (claim.killer, claim.victim))
        store.claims.put(replace(claim, killer=killer, victim=victim))
    return builder.record(facts.Merged(kept.name, copy.name), [kept, copy])


def _score(person: Player, sign: int) -> dict[str, int]:
    return {name: sign * getattr(person, name) for name in ("kills", "bonus", "round_kills")}


def _drop(builder: EventBuilder, copy: Player, kept: Player) -> None:
    store = builder.store
    if copy.alive and mark_out(builder, copy, builder.number) and store.has_begun():
        builder.targets.cut_out(copy.side)
    add_credit(builder, {copy.id, copy.side}, **_score(copy, -1))
    builder.update(copy.id, merged_into=kept.id, code="")
    if copy.team is not None and not store.people_of(copy.team):
        builder.update(copy.team, merged_into=kept.side)
    if store.player(copy.side).merged_into is not None:
        keep_apart_as_before(builder, store.player(copy.side), kept.side)


def _fill_in(builder: EventBuilder, kept: Player, copy: Player) -> None:
    store, [own], [other] = builder.store, kept.members, copy.members
    was_numbered = name_key(kept.given_name) == name_key(other.name)
    name = kept.given_name if was_numbered else own.name
    lacking = tuple(each for each in copy.details if each[0] not in dict(kept.details))
    builder.update(
        kept.id,
        members=(Member(name, own.email or other.email, own.phone or other.phone),),
        details=kept.details + lacking,
        asks_for=kept.asks_for or copy.asks_for,
    )
    for record in map(store.player, {kept.id, kept.side}):
        if was_numbered and record.name == own.name:
            builder.update(record.id, name=name, given_name="")
    side = store.player(kept.side)
    if copy.group and not side.group:
        for record in {side, *store.people_of(side.id)}:
            builder.update(record.id, group=copy.group, group_name=copy.group_name)
        if store.has_begun():
            builder.targets.regroup()
    photo = store.photos.get(of_player(copy.id))
    if photo and not store.photos.has(of_player(kept.id)):
        store.photos.put(of_player(kept.id), photo)
