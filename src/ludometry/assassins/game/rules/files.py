"""Rules as a file that `read_rules` reads back."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Any, get_args

import yaml

from ludometry.assassins.game.rules.rules import PRESETS, Appointment, Happening, Rules
from ludometry.assassins.game.rules.times import has_zone, parse_moment, parse_time_of_day
from ludometry.core.limits import TARGETS
from ludometry.core.words import did_you_mean, keyword, listed, quoted, tidy_lines
from ludometry.errors import InputError
from ludometry.files.source import PathLike, Source, open_source
from ludometry.files.yaml_tree import Node, read_yaml_tree

Written = PathLike | Source | Mapping[str, Any]
LONGEST_ANNOUNCEMENT = 2000
_MOST_APPOINTMENTS = 500
_NOTHING = ("", "no", "none", "never", "off", "false")
_Reader = Callable[[Node], Any]


def _one_of(*choices: str) -> _Reader:
    def read(node: Node) -> str:
        if (text := node.text().lower()) not in choices:
            raise InputError(f"write {listed(choices, last='or')}, not {quoted(node.text())}.")
        return text

    return read


def _whole(low: int, high: int, *, or_none: bool = False) -> _Reader:
    def read(node: Node) -> int | None:
        text = node.text()
        if or_none and text.lower() in _NOTHING:
            return None
        if not (re.fullmatch("[0-9]{1,9}", text) and low <= int(text) <= high):
            raise InputError(f"write a whole number from {low} to {high:,}, not {quoted(text)}.")
        return int(text)

    return read


def _yes_or_no(node: Node) -> bool:
    spelled = {"true": "yes", "on": "yes", "false": "no", "off": "no"}
    text = spelled.get(node.text().lower(), node.text())
    return bool(_one_of("yes", "no")(replace(node, value=text)) == "yes")


def _moment(time_of_day: str) -> _Reader:
    """Read a local time. A date alone means `time_of_day` on that day."""

    def read(node: Node) -> str:
        text = node.text()
        if text.lower() in _NOTHING:
            return ""
        if has_zone(text):
            raise InputError(f"write {quoted(text)} in the game's own time, with no zone.")
        return f"{parse_moment(text, UTC, time_of_day):%Y-%m-%d %H:%M}"

    return read


def _announcement(node: Node) -> str:
    text = node.text() and tidy_lines(str(node.value))
    if len(text) > LONGEST_ANNOUNCEMENT:
        raise InputError(f"an announcement may have {LONGEST_ANNOUNCEMENT:,} characters.")
    return text


_APPOINTMENT: dict[str, _Reader] = {
    "at": _moment("00:00"),
    "do": _one_of(*get_args(Happening)),
    "until": _moment("23:59"),
    "text": _announcement,
    "quota": _whole(0, 100, or_none=True),
}
_TAKEN_BY = {"until": ("purge", "pause"), "text": ("announce",), "quota": ("round",)}


def _appointment(node: Node) -> Appointment:
    values = _read_keys(node, _APPOINTMENT) if node.is_mapping else {}
    if not (values.get("at") and "do" in values):
        raise _fault(node, "each line is as {at: 2027-05-08 08:00, do: purge}.", "calendar")
    entry = Appointment(**values)
    for key, kinds in _TAKEN_BY.items():
        if values.get(key) not in (None, "") and entry.do not in kinds:
            raise _fault(node, f"'{key}' goes only with {listed(kinds, last='or')}.", "calendar")
    if entry.until and entry.until <= entry.at:
        raise _fault(node, f"this {entry.do} would end before it begins.", "calendar")
    if entry.do == "announce" and not entry.text:
        raise _fault(node, "an announcement needs its 'text'.", "calendar")
    return entry


def _calendar(node: Node) -> tuple[Appointment, ...]:
    if len(node.items()) > _MOST_APPOINTMENTS:
        raise InputError(f"it may have {_MOST_APPOINTMENTS} lines.")
    return tuple(sorted(dict.fromkeys(map(_appointment, node.items())), key=lambda each: each.at))


_RULES: dict[str, _Reader] = {
    "preset": _one_of(*PRESETS),
    "targets": _whole(1, TARGETS),
    "after_kill": _one_of("rematch", "inherit"),
    "teams": _one_of("together", "separately"),
    "team_size": _whole(1, 100, or_none=True),
    "hitting_hunter": _one_of("kill", "stun", "nothing"),
    "stun_hours": _whole(1, 1000),
    "reports": _one_of("code", "victim", "umpire"),
    "details": lambda node: tuple(item.text() for item in node.items()),
    "pseudonyms": _yes_or_no,
    "name_winner": _yes_or_no,
    "umpire_plays": _yes_or_no,
    "deadline_days": _whole(0, 3650, or_none=True),
    "deadline_time": lambda node: f"{parse_time_of_day(node.text()):%H:%M}",
    "attempt_days": _whole(0, 3650),
    "overdue": _one_of("listed", "open", "removed"),
    "round_days": _whole(1, 3650, or_none=True),
    "quota": _whole(0, 100),
    "ends": _moment("23:59"),
    "mail": _yes_or_no,
    "remind_hours": _whole(0, 1000),
    "erase_days": _whole(1, 3650, or_none=True),
    "calendar": _calendar,
}


def _fault(node: Node, message: str, field: str | None) -> InputError:
    return node.source.error(message, node.line, code="bad_rules", field=field)


def _read_keys(mapping: Node, readers: Mapping[str, _Reader]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in mapping.entries():
        name = keyword(key.text()).replace(" ", "_")
        if name not in readers:
            known = [each.replace("_", "-") for each in readers]
            hint = did_you_mean(key.text(), known) or f" Use {listed(known, most=30, last='or')}."
            raise _fault(key, f"{quoted(key.text())} means nothing here.{hint}", None)
        if name in values:
            raise _fault(key, f"{quoted(key.text())} is given twice. Keep one.", name)
        try:
            values[name] = readers[name](value)
        except InputError as error:
            if error.code in ("bad_rules", "bad_file"):  # It names its place already.
                error.code = "bad_rules"
                raise
            raise _fault(key, f"under {quoted(key.text())}, {error}", name) from None
    return values


def _as_node(value: Any, source: Source) -> Node:
    """Make a program's values into the text that a file would hold, so that one reader serves."""
    if isinstance(value, Mapping):
        parts = [_as_node(part, source) for pair in value.items() for part in pair]
        return Node(source, 0, parts, is_mapping=True)
    if isinstance(value, list | tuple):
        return Node(source, 0, [_as_node(item, source) for item in value])
    return Node(source, 0, "" if value is None else str(value))


def _yaml_tree(written: Written) -> Node:
    if isinstance(written, str) and written.lower() in PRESETS:
        written = {"preset": written}
    if isinstance(written, Mapping):
        return _as_node(written, Source("the rules", b"{}"))
    if isinstance(written, str) and written.isalpha() and not Path(written).exists():
        hint = did_you_mean(written, PRESETS) or f" Use {listed(PRESETS, last='or')}, or a file."
        message = f"there is no preset {quoted(written)}.{hint}"
        raise InputError(message, code="bad_rules", field="preset")
    root = read_yaml_tree(open_source(written))
    if not root.is_mapping:
        raise _fault(root, "rules are lines such as 'preset: senior' and 'quota: 2'.", None)
    return root


def read_rules(written: Written, base: Rules | None = None) -> Rules:
    """Read rules. What they leave out comes from their preset, or else from `base`.

    >>> rules = read_rules({"preset": "senior", "round-days": 5})
    >>> rules.teams, rules.round_days
    ('separately', 5)
    """
    values = _read_keys(_yaml_tree(written), _RULES)
    base = base or Rules()
    if values.get("preset") not in (None, base.preset):
        base = PRESETS[values["preset"]]
    return replace(base, **values)


def keys_in(written: Written) -> set[str]:
    return set(_read_keys(_yaml_tree(written), _RULES))


def check_sense(rules: Rules) -> None:
    """Refuse rules that are each well written, but contradict each other."""
    if rules.ends and (late := [each for each in rules.calendar if each.at > rules.ends]):
        message = f"the calendar has a line for {late[0].at}, but the game ends at {rules.ends}."
        raise InputError(message, code="bad_rules", field="calendar")


def rules_file(settings: Mapping[str, Any]) -> str:
    """Write what `Rules.to_dict` gives. Every rule is there, so that it shows what can be changed.

    >>> print(rules_file({"round_days": None, "mail": True, "details": ["a, b"]}))
    round-days: none
    mail: yes
    details: ['a, b']
    <BLANKLINE>
    """
    lines = []
    for name, value in settings.items():
        key = name.replace("_", "-")
        if name == "calendar" and value:
            lines += [f"{key}:", *(f"  - {_written(_without_blanks(each))}" for each in value)]
        else:
            lines.append(f"{key}: {_written(value)}")
    return "".join(f"{line}\n" for line in lines)


def _without_blanks(appointment: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in appointment.items() if value not in (None, "")}


def _written(value: object) -> str:
    """Only lists and mappings hold the umpire's own words, which may need quotes."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | dict):
        return yaml.safe_dump(
            value, default_flow_style=True, allow_unicode=True, sort_keys=False, width=math.inf
        ).strip()
    return "none" if value in (None, "") else str(value)
