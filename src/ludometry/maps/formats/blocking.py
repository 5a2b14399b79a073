"""Making impassable what the user names: a region, a terrain, or what a reader offers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ludometry.core.notices import notify
from ludometry.core.words import did_you_mean, listed, name_key, quoted
from ludometry.maps.formats.draft import Draft

_MOST_LISTED = 20


def block_regions(draft: Draft, names: Sequence[str]) -> None:
    if draft.blockable and not names:
        notify(
            f"{draft.source.name}: nothing blocks, so every cell can be entered. "
            f"What could block: {listed(map(quoted, _offered(draft)), last='or')}.",
            "nothing_blocks",
        )
    for wanted in dict.fromkeys(names):
        meant = _meant(draft, wanted)
        if not meant:
            notify(f"{draft.source.name}: {quoted(wanted)} covers the centre of no cell.")
        for name in meant:
            draft.regions[name] = replace(draft.regions[name], impassable=True)
    if names and all(region.impassable for region in draft.regions.values()):
        message = f"blocking {listed(map(quoted, names))} leaves no region to enter."
        raise draft.source.error(message, code="invalid", field="block")


def _offered(draft: Draft) -> list[str]:
    terrains = dict.fromkeys(region.terrain for region in draft.regions.values())
    return list(dict.fromkeys(chain(draft.blockable, *map(_called, terrains))))


def _called(terrain: str | None) -> list[str]:
    """A mix, such as forest+hills, also goes by each of its parts."""
    return [*filter(None, terrain.split("+")), terrain] if terrain else []


def _meant(draft: Draft, wanted: str) -> set[str]:
    spellings = (name_key(wanted), name_key(f"tile {wanted}"))
    offers = [offer for offer in _offered(draft) if name_key(offer) in spellings]
    if offers:
        regions = draft.regions.values()
        found = {it.name for it in regions if any(map(offers.__contains__, _called(it.terrain)))}
        return found.union(*(part for offer in offers for part in draft.blockable.get(offer, ())))
    if region := draft.find(wanted):
        return {region}
    offered = _offered(draft)
    others = f", or {listed(map(quoted, offered), most=_MOST_LISTED, last='or')}" if offered else ""
    raise draft.source.error(
        f"there is no {quoted(wanted)} to block."
        f"{did_you_mean(wanted, [*offered, *draft.regions])} Name a region{others}.",
        code="unknown_name",
        field="block",
    )
