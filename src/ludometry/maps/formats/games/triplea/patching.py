"""A changed map, written into the TripleA game that it was read from.

The game is read again and compared with the map under the territories' old names, so it does not
matter how the map was changed. The new names are put in last.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import counted, fold, listed, quoted, tidy
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.files.xml import Element, read_xml
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games.changes import GameFiles, successors
from ludometry.maps.formats.games.triplea import mentions, reading
from ludometry.maps.formats.games.triplea.attachments import (
    BANKS,
    CANAL,
    CAPITAL,
    IMPASSABLE,
    PRODUCTION,
    Attachment,
    territory_attachments,
)
from ludometry.maps.formats.games.triplea.markup import Markup, tag
from ludometry.maps.formats.games.triplea.texts import changed_texts
from ludometry.maps.formats.losses import GAMES_LACK, warn_of_losses
from ludometry.maps.formats.new_names import with_names
from ludometry.maps.model import Canal, Map, Region

_Changes = Mapping[tuple[str, ...], str | None]  # By an option's spellings. None removes it.
_JAVA_CLASS = "games.strategy.triplea.attachments.TerritoryAttachment"
_MODEL = Element("attachment", {"name": "territoryAttachment", "javaClass": _JAVA_CLASS}, 0)
_LACKING = ("continents", "terrains other than water", "wrapping", "one-way borders", *GAMES_LACK)


def patched(board: Map, original: Source) -> GameFiles:
    """Give the original game, and its text files, with only what differs touched."""
    with gathering_notices():  # They were given when it was first read.
        root = read_xml(original)
        if root.tag != "game":
            raise original.error("this is no TripleA game, so the map cannot be put into it.")
        draft = reading.read(original, root)
        before = draft.finish()
    warn_of_losses(board, "TripleA's XML", _LACKING)
    names = successors(before.places, board.names, board.former_names.regions)
    for name in board.names:
        if ":" in name and name not in before.places:
            raise InputError(f"TripleA parts names with colons, so {quoted(name)} cannot have one.")
    old_names = {new: old for old, new in names.items() if new != old}
    for name in set(board.names).intersection(names).difference(names.values()):
        old_names[name] = name  # It is new, and has a name that another has given up.
        while old_names[name] in before.places or old_names[name] in board.places:
            old_names[name] += " (new)"
    content = _Patch(draft, root, before, with_names(board, old_names, {})).written()
    if old_names:
        content = _renamed(replace(original, data=content), {v: k for k, v in old_names.items()})
    return GameFiles(content, changed_texts(original, before, board, names))


def _renamed(game: Source, names: Mapping[str, str]) -> bytes:
    with gathering_notices():
        root = read_xml(game)
    markup = Markup(game, root)
    mentions.rename(markup, root, names)
    return markup.finish()


def _pairs(board: Map) -> dict[frozenset[str], tuple[str, str]]:
    ends = [(border.source, border.target) for border in board.borders]
    return {frozenset(pair): pair for pair in ends}


class _Patch:
    def __init__(self, draft: Draft, root: Element, before: Map, after: Map) -> None:
        self.source, self.find = draft.source, draft.find
        self.root, self.before, self.after = root, before, after
        self.markup = Markup(self.source, root)
        self.territories: dict[str, list[Element]] = {}
        for each in self._in_map("territory"):
            self.territories.setdefault(tidy(each.get("name")), []).append(each)
        self.attachments: dict[str, list[Attachment]] = {}
        for attachment in territory_attachments(self.source, root):
            self.attachments.setdefault(self.find(attachment.territory) or "", []).append(
                attachment
            )
        self.gone = set(before.names) - set(after.names)
        self.players = {fold(each.get("name")): each.get("name") for each in root.within("player")}
        self.new_attachments: list[str] = []
        self.rewritten: set[int] = set()

    def _in_map(self, kind: str) -> list[Element]:
        return [each for board in self.root.within("map") for each in board.within(kind)]

    def written(self) -> bytes:
        self._write_title()
        self._write_territories()
        self._write_connections()
        self._write_canals()
        self._write_owners()
        self._add_within(self.root, ["attachmentList"], self.new_attachments)
        if self.gone:
            self._remove_territories()
            mentions.remove(self.markup, self.source, self.root, self.gone, self.rewritten)
        return self.markup.finish()

    def _spelt(self, name: str) -> str:
        """TripleA matches names exactly, stray spaces and all."""
        known = self.territories.get(name)
        return known[0].get("name") if known else name

    def _old(self, region: Region) -> Region:
        is_new = region.name not in self.territories
        return Region(region.name) if is_new else self.before.region(region.name)

    def _player(self, name: str, region: Region) -> str:
        if fold(name) not in self.players:
            raise InputError(
                f"{region.name} cannot belong to {quoted(name)}, who is no player of this game. "
                f"It has: {listed(self.players.values(), most=12) or 'none'}.",
                code="unknown_name",
            )
        return self.players[fold(name)]

    def _add_within(self, parent: Element, path: Sequence[str], lines: list[str]) -> None:
        """Add lines to the element at the end of a path of tags, making what is not there."""
        if not path:
            self.markup.append(parent, lines)
        elif found := parent.named(path[0]) or parent.named(path[0].replace("ttach", "ttatch")):
            self._add_within(found[0], path[1:], lines)
        elif lines:
            for kind in reversed(path):
                lines = self.markup.wrapped(tag(kind), lines)
            self.markup.append(parent, lines)

    def _write_title(self) -> None:
        for info in self.root.named("info"):
            if tidy(info.get("name")) not in ("", tidy(self.after.name)):
                self.markup.set(info, "name", tidy(self.after.name))

    def _write_territories(self) -> None:
        added = []
        for region in self.after.regions:
            water = {"water": "true"} if region.terrain == "water" else {}
            changes = self._changed_options(self._old(region), region)
            is_new = region.name not in self.territories
            if is_new:
                added.append(tag("territory", name=region.name, **water))
            elif bool(water) != (self._old(region).terrain == "water"):
                for element in self.territories[region.name]:
                    self.markup.set(element, "water", water.get("water"))
            is_new_land = not water and (is_new or self._old(region).terrain == "water")
            if changes or is_new_land:  # TripleA expects an attachment on all land.
                self._set_options(region.name, changes)
        self.markup.insert_after(self._in_map("territory")[-1], added)

    def _changed_options(self, old: Region, new: Region) -> _Changes:
        changes: dict[tuple[str, ...], str | None] = {}
        if (new.value or 0) != (old.value or 0):
            changes[PRODUCTION] = str(production := round(new.value or 0))
            if production != (new.value or 0):
                notify(f"Production is a whole number, so that of {new.name} is {production}.")
        if new.impassable != old.impassable:
            changes[IMPASSABLE] = "true" if new.impassable else None
        if new.start != old.start:
            changes[CAPITAL] = new.start and self._player(new.start, new)
        return changes

    def _set_options(self, name: str, changes: _Changes) -> None:
        own = [each for each in self.attachments.get(name, ()) if not each.spelt(CANAL)]
        if own and not own[-1].is_repeated:
            self._change(own[-1], changes)
        elif changes or not own:  # A later attachment takes the place of a repeated one.
            options = own[-1].options if own else ()
            changed = {spelling.lower() for spellings in changes for spelling in spellings}
            kept = [
                tag("option", **each.element.attributes | {"value": each.value})
                for each in options
                if each.name.lower() not in changed
            ]
            self._attach(name, kept + _options(changes))

    def _change(self, attachment: Attachment, changes: _Changes) -> None:
        for spellings, value in changes.items():
            present = [option.element for option in attachment.spelt(spellings)]
            self.rewritten.update(map(id, present))
            if value is None:
                for element in present:
                    self.markup.remove(element)
            elif present:
                self.markup.set(present[-1], "value", value)
            else:
                self.markup.append(attachment.element, _options({spellings: value}))

    def _attach(self, territory: str, options: list[str], canal: str = "") -> None:
        """Add an attachment, spelt like the game's others, since old engines spell differently."""
        known = (each for group in self.attachments.values() for each in group)
        model = next((each.element for each in known if not each.spelt(CANAL)), _MODEL)
        name, java_class = (model.get(key, _MODEL.get(key)) for key in ("name", "javaClass"))
        if canal:
            name = name.replace("territory", "canal") + canal
            java_class = java_class.replace("Territory", "Canal")
        target = {"attatchTo" if model.get("attatchTo") else "attachTo": self._spelt(territory)}
        start = tag(model.tag, name=name, **target, javaClass=java_class, type="territory")
        self.new_attachments += self.markup.wrapped(start, options or _options({PRODUCTION: "0"}))

    def _write_connections(self) -> None:
        old, new = _pairs(self.before), _pairs(self.after)
        connections = self._in_map("connection")
        for each in connections:
            ends = frozenset(self.find(each.get(end)) for end in ("t1", "t2"))
            if (ends in old and ends not in new) or ends & self.gone:
                self.markup.remove(each)
        added = [
            tag("connection", t1=self._spelt(one), t2=self._spelt(other))
            for ends, (one, other) in new.items()
            if ends not in old
        ]
        self.markup.insert_after((connections or self._in_map("territory"))[-1], added)

    def _write_canals(self) -> None:
        ends: dict[str, list[Attachment]] = {}
        for attachments in self.attachments.values():
            for each in attachments:
                ends.setdefault(tidy(each.value(CANAL)), []).append(each)
        for name in {**self.before.canals, **self.after.canals}:
            old, new = self.before.canals.get(name), self.after.canals.get(name)
            if old != new:
                self._write_canal(name, old, new, ends.get(name, []))

    def _write_canal(
        self, name: str, old: Canal | None, new: Canal | None, ends: Sequence[Attachment]
    ) -> None:
        if repeated := [end.element for end in ends if end.is_repeated]:
            lines = mentions.lines_of(repeated)
            notify(f"The canal {name} comes from a foreach. Change it on {lines}.")
            return
        if new and not new.banks:
            notify(f"TripleA needs land beside a canal. {name} has none, so it is left out.")
            new = None
        banks = ":".join(map(self._spelt, new.banks if new else ()))
        if old and new and old.ends == new.ends:
            for end in ends:
                self._change(end, {BANKS: banks})
            return
        for end in ends:
            self.markup.remove(end.element)
        for territory in new.ends if new else ():
            self._attach(territory, _options({CANAL: name, BANKS: banks}), canal=name)

    def _write_owners(self) -> None:
        owners = {
            self.find(each.get("territory")): each for each in self.root.within("territoryOwner")
        }
        added = []
        for region in self.after.regions:
            if region.owner == self._old(region).owner:
                continue
            owner = region.owner and self._player(region.owner, region)
            element = owners.get(region.name)
            if element and owner:
                self.markup.set(element, "owner", owner)
            elif element:
                self.markup.remove(element)
            elif owner:
                added.append(tag("territoryOwner", territory=self._spelt(region.name), owner=owner))
        self._add_within(self.root, ["initialize", "ownerInitialize"], added)

    def _remove_territories(self) -> None:
        """Remove them with all that is theirs alone: attachments, owners and units."""
        for name in self.gone:
            attached = [
                each.element for each in self.attachments.get(name, ()) if not each.is_repeated
            ]
            for element in (*self.territories[name], *attached):
                self.markup.remove(element)
        placed = [
            each
            for each in self.markup.remaining(self.root)
            if self.find(each.get("territory")) in self.gone
        ]
        for element in placed:
            self.markup.remove(element)
        if units := [each for each in placed if each.tag == "unitPlacement"]:
            notify(
                f"{counted(len(units), 'placement')} of units went with the removed territories."
            )
        for region in self.before.regions:
            if region.start and region.name in self.gone:
                notify(f"{region.name} was the capital of {region.start}, who may need another.")


def _options(changes: _Changes) -> list[str]:
    return [tag("option", name=names[0], value=value) for names, value in changes.items() if value]
