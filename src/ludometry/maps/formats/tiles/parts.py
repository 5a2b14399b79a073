"""The parts of a Tiled file, which holds the same things whether it is XML or JSON."""

from collections.abc import Iterator
from typing import Any

from ludometry.core.words import quoted, tidy
from ludometry.files.source import Source
from ludometry.files.tables import parse_number
from ludometry.files.xml import Element

WITHOUT_FLIPS = 0x0FFFFFFF  # The four highest bits say how a tile is flipped and turned.
_DEEPEST = 50
# The tag that XML gives to each member of a list in JSON.
_TAGS = {
    **{"tilesets": "tileset", "tiles": "tile", "chunks": "chunk", "objects": "object"},
    **{"properties": "property", "terrains": "terrain", "wangsets": "wangset"},
    **{"colors": "wangcolor", "wangtiles": "wangtile"},
}
_SINGLE_PARTS = ("object", "tileset", "tileoffset")


def from_json(tag: str, values: dict[str, Any], depth: int = 0) -> Element:
    """Give an object of Tiled's JSON as the element that its XML would have, near enough."""
    element = Element(tag, {}, 0)
    for key, value in values.items():
        if key in ("data", "chunks"):
            element.children.append(_data(values))
        elif key == "polygon" and isinstance(value, list):
            points = (f"{each.get('x')},{each.get('y')}" for each in _objects(value))
            element.children.append(Element(key, {"points": " ".join(points)}, 0))
        elif key == "tileproperties" and isinstance(value, dict) and depth < _DEEPEST:
            tiles = ({"id": name, "properties": each} for name, each in value.items())
            element.children += [from_json("tile", tile, depth + 1) for tile in tiles]
        elif key in ("objectgroup", "polyline", "ellipse") and value:
            element.children.append(Element(key, {}, 0))
        elif key in _SINGLE_PARTS and isinstance(value, dict) and depth < _DEEPEST:
            element.children.append(from_json(key, value, depth + 1))
        elif (key in _TAGS or key == "layers") and depth < _DEEPEST:
            for each in _members(key, value):
                kind = _TAGS.get(key) or str(each.get("type")).removeprefix("tile")
                element.children.append(from_json(kind, each, depth + 1))
        elif not isinstance(value, dict) and value is not None:
            element.attributes[key] = _text(value)
    if tag not in ("tile", "object"):  # Elsewhere the type says only what kind of part this is.
        element.attributes.pop("type", None)
    return element


def _text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _objects(values: Any) -> list[dict[str, Any]]:
    return [each for each in values if isinstance(each, dict)] if isinstance(values, list) else []


def _members(key: str, value: Any) -> list[dict[str, Any]]:
    """Before Tiled 1.2, properties and tiles were not lists but objects, by name and by id."""
    if not isinstance(value, dict):
        return _objects(value)
    if key == "properties":
        return [{"name": name, "value": each} for name, each in value.items()]
    return [each | {"id": name} for name, each in value.items() if isinstance(each, dict)]


def _data(layer: dict[str, Any]) -> Element:
    packing = {name: str(layer.get(name) or "") for name in ("encoding", "compression")}
    data = Element("data", packing | {"encoding": packing["encoding"] or "csv"}, 0)
    data.pieces.append(_text(layer.get("data", "")))
    for chunk in _objects(layer.get("chunks")):
        box = {name: str(chunk.get(name)) for name in ("x", "y", "width", "height")}
        data.children.append(Element("chunk", box, 0, pieces=[_text(chunk.get("data"))]))
    return data


def number(source: Source, element: Element, name: str, default: float | None = None) -> float:
    text = element.get(name)
    value = parse_number(text) if text else default
    if value is None or abs(value) > 2**32:
        message = f"the {name} of a {element.tag} must be a number, not {quoted(text)}."
        raise source.error(message, element.line)
    return value


def whole(source: Source, element: Element, name: str, default: int | None = None) -> int:
    return int(number(source, element, name, default))


def class_of(element: Element) -> str:
    return tidy(element.get("class") or element.get("type"))


def labels(element: Element) -> Iterator[str]:
    """Yield a part's class and properties: `collides` if that is true, else as `ground=mud`."""
    if kind := class_of(element):
        yield kind
    for holder in (element, *element.named("properties")):
        for each in holder.named("property"):
            name, value = tidy(each.get("name")), tidy(each.get("value") or each.text)
            if name and value:
                yield name if value.lower() == "true" else f"{name}={value.lower()}"
