"""A game's rules in plain words, for its players."""

from collections.abc import Iterator
from datetime import tzinfo
from typing import assert_never

from ludometry.assassins.game.rules.rules import Appointment, Manner, Rules
from ludometry.assassins.game.rules.times import parse_moment, show_moment
from ludometry.core.words import counted, listed

MANNERS: dict[Manner, str] = {
    "": "",
    "bounty": " for the bounty",
    "purge": " in the purge",
    "self_defence": " in self-defence",
}
_AFTER_KILL = {
    "inherit": "Kill your target, and you take over their targets. "
    "If they go out in any other way, their hunters do.",
    "rematch": "When a target is out, their hunters each get a new one.",
}
_REPORTS = {
    "code": "Ask your victim for their kill code, and enter it on your page or tell the umpire.",
    "victim": "Enter your victim's kill code on your page. Or write a report there, which counts "
    "once the victim confirms it or the umpire approves it.",
    "umpire": "Report it on your page with proof: a note, a link, a photo or the victim's code. "
    "It counts once the umpire approves it.",
}
_UMPIRE_PLAYS = (
    "The umpire plays too, and is shown nobody's targets or code. If they look, or take a "
    "player's link, the timeline says so."
)
_OVERDUE = {
    "listed": "If you miss it, the umpire may remove you.",
    "open": "If you miss it, anyone may kill you until you make one.",
    "removed": "If you miss it, you are out.",
}


def in_plain_words(rules: Rules, zone: tzinfo, *, has_teams: bool) -> list[tuple[str, str]]:
    """Give (topic, text) pairs. The calendar is left out, since a purge may be a surprise."""
    topics = {
        "Targets": _targets(rules, has_teams),
        "Teams": _teams(rules) if has_teams else (),
        "Your hunters": _hunters(rules),
        "After a kill": [_REPORTS[rules.reports]],
        "Deadlines": _deadlines(rules),
        "Rounds": _rounds(rules, has_teams),
        "Open targets": _open_targets(rules, has_teams),
        "Pauses": [
            "No kill counts during a pause, and deadlines move on by its length. "
            "A player who is paused can neither kill nor be killed."
        ],
        "The umpire": [_UMPIRE_PLAYS] if rules.umpire_plays else (),
        "Winning": _winning(rules, zone, has_teams),
    }
    return [(topic, text) for topic, sentences in topics.items() if (text := " ".join(sentences))]


def _targets(rules: Rules, has_teams: bool) -> Iterator[str]:
    who = "Each team has" if has_teams else "You have"
    yield f"{who} {counted(rules.targets, 'target')} and {counted(rules.targets, 'hunter')}."
    yield _AFTER_KILL[rules.after_kill]
    if rules.hands_over_cards:
        yield "If you play with cards, hand yours to whoever kills you."
    if rules.details:
        yield f"Your hunters, and no other players, see your {listed(rules.details)}."


def _teams(rules: Rules) -> Iterator[str]:
    if rules.teams == "together":
        yield "A team plays as one: when one member is killed, the whole team is out."
    else:
        yield "Teammates share their targets, but each has their own page and kill code."
        yield "They fall one by one, and a team is out when all its members are."


def _hunters(rules: Rules) -> Iterator[str]:
    match rules.hitting_hunter:
        case "kill":
            yield "You may kill someone who hunts you, in self-defence."
        case "stun":
            hours = counted(rules.stun_hours, "hour")
            yield f"Hitting someone who hunts you stuns them: for {hours} they cannot kill."
        case "nothing":
            yield "Hitting someone who hunts you does nothing."
        case _:
            assert_never(rules.hitting_hunter)


def _deadlines(rules: Rules) -> Iterator[str]:
    if rules.deadline_days is None:
        return
    days = counted(rules.deadline_days, "day")
    yield f"Make a kill within {days} of the start or of your last, by {rules.deadline_time}."
    if rules.teams == "separately":
        yield "A teammate's kill counts too."
    if rules.attempt_days:
        grace = counted(rules.attempt_days, "day")
        yield f"An attempt that the umpire accepts gives you {grace} from then."
    yield _OVERDUE[rules.overdue]


def _rounds(rules: Rules, has_teams: bool) -> Iterator[str]:
    if not rules.has_rounds:
        return
    if rules.round_days:
        days = counted(rules.round_days, "day")
        yield f"A round lasts {days}, and ends at {rules.deadline_time}."
    if rules.quota:
        who = "A team" if has_teams else "A player"
        yield f"{who} needs {counted(rules.quota, 'kill')} in each round to go on."
        yield "If nobody has that many, all go on."
    yield "Each round brings fresh targets."


def _open_targets(rules: Rules, has_teams: bool) -> Iterator[str]:
    yield f"In a purge, anyone may kill anyone{' but a teammate' * has_teams}."
    yield "Anyone may kill a player who is wanted or has a bounty on their head."
    outlaws = "the wanted and the overdue" if rules.overdue == "open" else "the wanted"
    yield f"The police, if there are any, hunt only {outlaws}, who may kill them in turn."


def _winning(rules: Rules, zone: tzinfo, has_teams: bool) -> Iterator[str]:
    yield f"The last {'team' if has_teams else 'one'} standing wins."
    if rules.ends:
        yield f"If there is none by {_shown(rules.ends, zone)}, the most points win."
        yield "A kill is a point, plus any bounty. Among equals, those still alive win."
    yield "The survivors may agree with the umpire to share the win."


def _shown(moment: str, zone: tzinfo) -> str:
    return show_moment(parse_moment(moment, zone, "00:00"))


def describe(entry: Appointment, zone: tzinfo) -> str:
    """Say what a line of the calendar does, for the umpire."""
    until = f", until {_shown(entry.until, zone)}" if entry.until else ""
    match entry.do:
        case "purge" | "pause":
            return f"A {entry.do} begins{until}."
        case "round":
            quota = "" if entry.quota is None else f", with a quota of {entry.quota}"
            return f"A new round begins{quota}."
        case "reshuffle":
            return "The targets are reshuffled."
        case "announce":
            return f"Announce: {entry.text}"
        case _:
            assert_never(entry.do)
