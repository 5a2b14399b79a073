"""Finding the name that a file means, among those that it has declared."""

from collections.abc import Iterable

from ludometry.core.words import fold, name_key, tidy


class DeclaredNames:
    """An exact spelling wins, then one that differs only in case, then any by `name_key`."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._waiting = list(names)  # Most files spell each name one way, and need no index.
        self._by_key: dict[str, str] = {}
        self._twins: dict[str, str] = {}
        self._last = "", ""

    def add(self, name: str) -> None:
        self._waiting.append(name)

    def find(self, name: str) -> str | None:
        for each in self._waiting:
            first = self._by_key.setdefault(self._key(each), each)
            if first != each:
                for twin in (first, each):
                    self._twins[twin] = twin
                    self._twins.setdefault(fold(twin), twin)
        self._waiting.clear()
        found = self._by_key.get(self._key(name))
        if found in self._twins:
            return self._twins.get(tidy(name)) or self._twins.get(fold(name), found)
        return found

    def _key(self, name: str) -> str:
        """A name that was looked for in vain is usually the next to be added."""
        if name != self._last[0]:
            self._last = name, name_key(name)
        return self._last[1]
