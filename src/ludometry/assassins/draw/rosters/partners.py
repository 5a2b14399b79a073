"""A column in which players name each other."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ludometry.assassins.draw.rosters import cells
from ludometry.core.notices import notify
from ludometry.core.words import did_you_mean, fold, name_key, quoted

_MOST_NAMESAKES = 50
_MOST_HINTS = 20
_SAMPLE = 100


def _in_any_order(name: str) -> str:
    return " ".join(sorted(cells.words_of(name))) or name_key(name)


def _index(keys: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for at, own in enumerate(keys):
        for key in filter(None, own):
            places.setdefault(key, []).append(at)
    return places


class Directory:
    """Finds players by what others call them."""

    def __init__(self, names: Sequence[str], addresses: Sequence[str] = ()) -> None:
        self.names = names
        self._by_address = _index([fold(address)] for address in addresses)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return _index([_in_any_order(name)] for name in self.names)

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        return _index(set(cells.words_of(name)) for name in self.names)

    def names_in(self, cell: str) -> list[str]:
        """Split a list, unless it is one player's name, such as "Doe, Jo"."""
        return [cell] if cell and self.find_exactly(cell) else cells.names_in(cell)

    def names_or_words_in(self, cell: str) -> list[str]:
        """Split a list that may also have only spaces between its names."""
        names: list[str] = []
        for name in self.names_in(cell):
            is_several = not self.find_exactly(name) and all(map(self.find_exactly, name.split()))
            names += name.split() if is_several else [name]
        return names

    def find_exactly(self, text: str) -> list[int]:
        """Find an address, or a name with its words in this order or else in another."""
        name, address = cells.name_and_address(text)
        found = self._by_address.get(fold(address)) or self._by_name.get(_in_any_order(name), [])
        alike = [at for at in found[:_MOST_NAMESAKES] if name_key(self.names[at]) == name_key(name)]
        return alike or found

    def find(self, text: str) -> list[int]:
        """List everyone who may be meant, also by a shortened or misspelled name."""
        if found := self.find_exactly(text):
            return found
        holders = [self._by_word.get(word, []) for word in cells.words_of(text)]
        near = {at for places in holders if len(places) <= _MOST_NAMESAKES for at in places}
        return [at for at in sorted(near) if cells.is_same_person(text, self.names[at])]


def names_others(directory: Directory, answers: Sequence[str]) -> bool:
    """Say whether a column's answers, one for each player, are mostly other players' names.

    Answers that repeat may be groups, and a house may bear a player's surname, so then only whole
    names count. One name on most rows, with no other, is the organiser's.
    """
    filled = [(at, answer) for at, answer in enumerate(answers) if answer]
    blanks = set(filter(cells.is_nobody, {answer for _, answer in filled[:_SAMPLE]}))
    filled = [(at, answer) for at, answer in filled if answer not in blanks]
    times = Counter(answer for _, answer in filled)
    if not filled or (len(times) == 1 and 2 * len(filled) > len(answers)):
        return False
    is_varied = 2 * len(times) > len(filled)
    find = directory.find if is_varied else directory.find_exactly
    authors = {
        name: at
        for at, answer in filled[:: -(-len(filled) // _SAMPLE)]
        for name in directory.names_or_words_in(answer[: cells.LONGEST_NAME])
    }
    is_other = [bool(found := find(name)) and at not in found for name, at in authors.items()]
    return cells.share(bool, is_other) >= (0.5 if is_varied else 0.75)


@dataclass(frozen=True)
class Partners:
    """Players by their places. `teams` holds only those of two or more."""

    teams: list[list[int]]
    named: list[tuple[int, int]]


def find_partners(
    directory: Directory, answers: Sequence[Sequence[str]], *, as_teams: bool
) -> Partners:
    """Pair up the players by whom each one names, and announce whatever does not match.

    Two who name each other are teammates. So is someone who names a player who names nobody else,
    unless a third names that player too.
    """
    import networkx as nx  # It is slow to load, and a kill does not need it.

    names = directory.names
    chosen = _chosen(directory, answers, as_teams=as_teams)
    links = nx.Graph()
    named = [(one, other) for one, own in enumerate(chosen) for other in sorted(own - {one})]
    claims = Counter(other for _, other in named)
    one_sided = []
    for one, other in named:
        is_listed = other in chosen[other]  # They share one row, or their answer lists the team.
        if one in chosen[other] or is_listed:
            links.add_edge(one, other)
            continue
        one_sided.append((one, other))
        if not chosen[other] and claims[other] == 1:
            links.add_edge(one, other)
    teams = sorted(map(sorted, nx.connected_components(links)))
    team_of = {member: team[0] for team in teams for member in team}
    for one, other in one_sided:
        instead = quoted(names[min(chosen[other])]) if chosen[other] else "no player"
        is_together = team_of.get(one, one) == team_of.get(other, other)
        outcome = "play together" if is_together else "do not play together"
        notify(
            f"{quoted(names[one])} names {quoted(names[other])}, who names {instead}. "
            f"They {outcome if as_teams else 'are kept apart'}. If need be, correct the sheet."
        )
    return Partners(teams, named)


def _chosen(
    directory: Directory, answers: Sequence[Sequence[str]], *, as_teams: bool
) -> list[set[int]]:
    """Find whom each player names. Of several who fit, it is the one who names them back."""
    names = directory.names
    meant = [{text: directory.find(text) for text in texts} for texts in answers]
    chosen: list[set[int]] = [set() for _ in answers]
    unknown = 0
    for one, by_text in enumerate(meant):
        for text, places in by_text.items():
            if len(places) > 1:
                others = [at for at in places[:_MOST_NAMESAKES] if at != one]
                back = [at for at in others if any(one in each for each in meant[at].values())]
                places = back or others
            start = f"{quoted(names[one])} names {quoted(text)}"
            if len(places) == 1:
                chosen[one].add(places[0])
                if not directory.find_exactly(text):
                    notify(f"{start}, which is taken for {quoted(names[places[0]])}.")
            elif places and not as_teams:
                chosen[one].update(places)
            elif places:
                notify(f"{start}, which fits several players and is not used. Write it in full.")
            else:
                unknown += 1
                hint = did_you_mean(text, names) if unknown <= _MOST_HINTS else ""
                notify(
                    f"{start}, who has not signed up and does not play.{hint} "
                    "Correct the name, or add a row."
                )
    return chosen
