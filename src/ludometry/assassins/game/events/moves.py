"""Moving a person from one team to another, with all that is theirs."""

from ludometry.assassins.game.events import people
from ludometry.assassins.game.rules.codes import fresh_code, replace_link
from ludometry.assassins.game.rules.lives import add_credit
from ludometry.assassins.game.rules.standing import live_people_of
from ludometry.assassins.game.rules.turn import Turn
from ludometry.assassins.game.storage.records import Player
from ludometry.core.notices import notify
from ludometry.core.words import quoted
from ludometry.errors import ImpossibleError


def move_member(turn: Turn, member: Player, team: str) -> None:
    """Move one of a team that falls one by one. Their kills go with them."""
    store, old = turn.store, turn.store.player(member.side)
    new = people.team_for(turn, team, member.name, old.group_name)
    turn.update(member.id, team=new.id, group=new.group, group_name=new.group_name)
    for side, sign in ((old.id, -1), (new.id, 1)):
        kills, bonus, in_round = (
            sign * n for n in (member.kills, member.bonus, member.round_kills)
        )
        add_credit(turn, [side], kills=kills, bonus=bonus, round_kills=in_round)
    if not store.people_of(old.id):
        keep_apart_as_before(turn, old, new.id)
    if not new.alive:
        people.open_side(turn, new.id)
    if not live_people_of(store, old.id):
        people.close_side(turn, store.player(old.id))


def move_from_whole_team(turn: Turn, old: Player, at: int, team: str) -> Player:
    """Such a team has one code and one link, so whoever changes teams takes the new one's."""
    store, (name, email, phone) = turn.store, old.members[at]
    is_alone = len(old.members) == 1
    if is_alone and not people.find_team(store, team):
        turn.update(old.id, name=team or name)
        return store.player(old.id)
    if is_alone and store.has_begun():
        raise ImpossibleError(
            f"{name} has targets and a code of their own, and cannot join a team that falls "
            "together. Remove them, and add them to it under another name.",
            field="team",
        )
    if is_alone:
        turn.put(old, None)
    else:
        _leave_behind(turn, old, at)
    details, _ = people.details_by_owner(old, at)
    entry = people.Entry(name, email, group=old.group_name, team=team, details=details, phone=phone)
    moved = people.add_person(turn, entry)
    if is_alone:
        keep_apart_as_before(turn, old, moved.id)
    return store.player(moved.id)


def _leave_behind(turn: Turn, team: Player, at: int) -> None:
    """Whoever leaves knows the team's code and link, so both are replaced."""
    leaver, rest = team.members[at].name, team.members[:at] + team.members[at + 1 :]
    name = rest[0].name if team.name == leaver else team.name
    _, details = people.details_by_owner(team, at)
    turn.update(team.id, name=name, members=rest, details=details, code=fresh_code())
    replace_link(turn.store, team.id)
    notify(f"{quoted(name)} has a new code and a new link, since {leaver} knew the old ones.")


def keep_apart_as_before(turn: Turn, old: Player, new: int) -> None:
    """Those who were to be kept from a lone player are now kept from that player's team."""
    store = turn.store
    others = [each for each in old.avoids if each != new and store.has_player(each)]
    for other in others:
        for one, avoided in ((new, other), (other, new)):
            turn.update(one, avoids=tuple(sorted({*store.player(one).avoids, avoided})))
    if others and store.has_begun():
        turn.targets.regroup()
