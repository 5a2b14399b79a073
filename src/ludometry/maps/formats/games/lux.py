"""Lux's .luxb boards: continents that hold countries, with y growing upwards."""

from ludometry.core import limits
from ludometry.core.words import quoted, tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Region, Ring


def read(source: Source, root: Element) -> Draft:
    draft = Draft(source)
    draft.name = _text(root, "title") or draft.name
    height = draft.number(_text(root, "height") or "0", "the height", root.line)
    continents = list(root.within("continent"))
    limits.check_limit(len(continents), limits.CONTINENTS, "continents")
    names: dict[str, str] = {}
    for number, continent in enumerate(continents, 1):
        title = _text(continent, "continentname") or f"Continent {number}"
        title = f"{title} ({number})" if title in draft.continents else title
        bonus = _text(continent, "bonus")
        draft.continents[title] = draft.number(bonus, "a bonus", continent.line) if bonus else None
        for country in continent.named("country"):
            key = _text(country, "id")
            if not key or key in names:
                message = f"each country needs an <id> of its own, and this has {quoted(key)}."
                raise source.error(message, country.line)
            region = _region(draft, country, title, height)
            names[key] = draft.add_region(region, country.line, distinct=True)
    for country in (each for continent in continents for each in continent.named("country")):
        for near in country.named("adjoining"):
            for key in near.text.replace(",", " ").split():
                other = names.get(key, f"number {key}")
                draft.add_exit(names[_text(country, "id")], other, near.line)
    return draft


def _text(holder: Element, tag: str) -> str:
    return next((tidy(each.text) for each in holder.named(tag)), "")


def _region(draft: Draft, country: Element, continent: str, height: float) -> Region:
    rings = [_points(draft, polygon, height) for polygon in country.named("polygon")]
    marks = (at for each in country.named("armylocation") for at in _points(draft, each, height))
    owner = _text(country, "initialOwner")
    return Region(
        _text(country, "name") or _text(country, "id"),
        next(marks, None),
        continent,
        shape=tuple(ring for ring in rings if len(ring) > 2),
        owner=f"Player {owner}" if owner.isdecimal() else None,
    )


def _points(draft: Draft, element: Element, height: float) -> Ring:
    numbers = element.text.replace(",", " ").split()
    if len(numbers) % 2:
        raise draft.source.error("points are pairs of numbers, as: 0,0 4,0 4,3", element.line)
    pairs = zip(numbers[::2], numbers[1::2], strict=True)
    return tuple((x, height - y) for x, y in (draft.point(*pair, element.line) for pair in pairs))
