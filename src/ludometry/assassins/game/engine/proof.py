"""A draw that players can check: commit, mix in a public value, reveal."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ludometry.assassins.designs.design import check_size
from ludometry.assassins.draw.exclusions import format_1
from ludometry.assassins.draw.seating import draw_seats
from ludometry.assassins.game.storage.damage import decoding
from ludometry.assassins.game.storage.store import Store
from ludometry.core.data import key
from ludometry.core.dice import Dice
from ludometry.core.versions import check_version
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import listed, quoted, tidy
from ludometry.errors import ImpossibleError, InputError
from ludometry.files.json_text import read_json
from ludometry.files.source import PathLike, Source, open_source

VERSION = 3
Sealed = dict[str, Any]
"""All that decides the draw but the public value: names, groups, pairs, design, source, secret.

From format 2 on it also holds the format, so that the umpire has no choice of method afterwards.
From format 3 on its names are the labels of places, and its groups are numbers.
"""


class Place(NamedTuple):
    """A side in a sealed draw. Its label fixes its name, which only the salt shows."""

    side: int
    name: str
    salt: str

    @property
    def label(self) -> str:
        return _label(self.name, self.salt)


def _label(name: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}:{name}".encode()).hexdigest()


def places_of(store: Store) -> list[Place]:
    """Give the places in the sealed order. A draw that was sealed before format 3 has none."""
    with decoding(store.path, "its sealed draw"):
        return [Place(*each) for each in json.loads(store.note("draw", "places") or "[]")]


def commitment_of(sealed: Sealed) -> str:
    return hashlib.sha256(
        json.dumps(sealed, sort_keys=True, separators=(",", ":")).encode()
    ).hexdigest()


def _format_of(sealed: Sealed) -> int:
    version: int = sealed.get("format", 1)
    return version


def first_targets(sealed: Sealed, public: str) -> tuple[tuple[int, ...], ...]:
    """Draw by the method of the format in which the commitment was made."""
    check_version(_format_of(sealed), VERSION, "the commitment")
    dice = Dice(sealed["secret"], tidy(public))
    design, groups, pairs = sealed["design"], sealed["groups"], sealed["pairs"]
    if _format_of(sealed) == 1:
        return format_1.draw_targets(design, groups, pairs, dice)
    return draw_seats(design, sealed["names"], groups, pairs, dice).targets


def make_proof(sealed: Sealed, public: str, opened: Iterable[Place] = ()) -> dict[str, Any]:
    """The places that are `opened` come with their names."""
    salts = {place.name: place.salt for place in opened}
    return {
        "ludometry-proof": _format_of(sealed),
        "sealed": sealed,
        "public": public,
        "targets": _by_name(sealed, public),
    } | ({"salts": salts} if salts else {})


def _by_name(sealed: Sealed, public: str) -> dict[str, list[str]]:
    names = sealed["names"]
    return {
        name: sorted(names[t] for t in row)
        for name, row in zip(names, first_targets(sealed, public), strict=True)
    }


@dataclass(frozen=True)
class Verified(Result):
    """A proof that holds together. `compared` says whether it met the published commitment.

    A place whose name the proof does not give is called by its number, as "Place 7".
    """

    commitment: str
    compared: bool = field(metadata=key("verified"))
    source: str
    public: str
    targets: dict[str, list[str]]
    exclusions: list[list[str]]

    def view(self) -> list[Block]:
        match = (
            "matches" if self.compared else "must match the one published before the draw. It is"
        )
        origin = f", from {self.source}" if self.source else ""
        kept = [f"Kept apart: {', '.join(names)}" for names in self.exclusions]
        return [
            f"The commitment {match}: {self.commitment}\nThe public value was "
            f"'{self.public}'{origin}.\n"
            "Together they give these first targets. Check yours against what you were told. "
            "Your own copy of the proof has your name and theirs.",
            Table(
                ("Player", "First targets"),
                [(name, ", ".join(own)) for name, own in self.targets.items()],
            ),
            *(["\n".join(kept)] if kept else []),
        ]


def verify_draw(
    proof: PathLike | Source, *, commitment: str | None = None, public: str | None = None
) -> Verified:
    """Redo a draw from its proof. Raise an error unless it agrees with what was published."""
    source = open_source(proof)
    data = read_json(source)
    version = data.get("ludometry-proof") if isinstance(data, dict) else None
    if type(version) is not int:
        raise source.error(
            "this is no proof. Ask the umpire for the proof of the draw.",
            code="not_a_proof",
        )
    check_version(version, VERSION, source.name)
    try:
        sealed, used, claimed = data["sealed"], tidy(data["public"]), data["targets"]
        _check_sealed(sealed, version)
        found, targets = commitment_of(sealed), _by_name(sealed, used)
        opened = {_label(tidy(name), salt): name for name, salt in data.get("salts", {}).items()}
    except (KeyError, TypeError, IndexError, AttributeError, ValueError):
        raise source.error("the proof is damaged: a part of it is missing or malformed.") from None
    if commitment is not None and commitment.strip().lower() != found:
        raise ImpossibleError(f"the draw is NOT verified: the proof gives the commitment {found}.")
    if public is not None and tidy(public) != used:
        raise ImpossibleError(f"the draw is NOT verified: it used the public value {quoted(used)}.")
    if claimed != targets:
        raise ImpossibleError("the draw is NOT verified: its targets do not follow from its seed.")
    if strangers := [name for label, name in opened.items() if label not in targets]:
        raise ImpossibleError(f"the draw is NOT verified: it has no place for {listed(strangers)}.")
    shown = {
        label: label if version < 3 else opened.get(label, f"Place {at}")
        for at, label in enumerate(sealed["names"], 1)
    }
    in_order = list(shown.values())
    named_first = sorted(targets, key=lambda label: label not in opened)
    targets = {shown[label]: sorted(shown[t] for t in targets[label]) for label in named_first}
    groups: dict[str, list[str]] = {}
    for name, group in zip(in_order, sealed["groups"], strict=True):
        groups.setdefault(group, []).append(name)
    pairs = [[in_order[at] for at in pair] for pair in sealed["pairs"]]
    exclusions = [names for group, names in groups.items() if group and names[1:]] + pairs
    return Verified(found, commitment is not None, sealed["source"], used, targets, exclusions)


def _check_sealed(sealed: Sealed, version: int) -> None:
    names, design = sealed["names"], sealed["design"]
    check_size(len(design), len(design[0]))
    texts = [*names, *sealed["groups"], sealed["source"]]
    seats = sorted(target for row in design for target in set(row))
    if (
        _format_of(sealed) != version
        or any(text != tidy(text) for text in texts)
        or not len(set(names)) == len(design) == len(sealed["groups"])
        or any(len(row) != len(design[0]) or seat in row for seat, row in enumerate(design))
        or seats != [seat for seat in range(len(design)) for _ in design[0]]
    ):
        raise InputError("malformed")
