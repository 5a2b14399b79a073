"""The umpire's request to record an event."""

from typing import Annotated, Any, Literal, assert_never

from pydantic import Field

from ludometry.assassins import Game
from ludometry.assassins.game.views.history import Outcome
from ludometry.web.server.context import Change
from ludometry.web.server.problems import Refusal

_OfRoster = Literal["join", "edit", "merge", "open_sign_up", "close_sign_up", "commit", "draw"]
_OfLives = Literal["kill", "attempt", "remove", "remove_overdue", "revive"]
_OfMarks = Literal["deadline", "clear_deadline", "bounty", "wanted", "pardon"]
_OfGame = Literal[
    "pause",
    "resume",
    "purge",
    "end_purge",
    "round",
    "round_end",
    "reshuffle",
    "repair",
    "announce",
    "rules",
    "end",
    "undo",
    "annul",
]
Kind = Literal[_OfRoster, _OfLives, _OfMarks, _OfGame]
_FIELDS: dict[Kind, set[str]] = {
    "join": {"names", "email", "phone", "pseudonym", "group", "team", "details", "police"},
    "merge": {"names", "duplicate"},
    "edit": {"names", "to"},
    "commit": {"source", "force"},
    "draw": {"public", "force"},
    "kill": {"killer", "names", "force", "at"},
    "attempt": {"names"},
    "remove": {"names"},
    "remove_overdue": {"overdue"},
    "revive": {"names"},
    "deadline": {"when", "names"},
    "clear_deadline": {"names"},
    "bounty": {"names", "points"},
    "wanted": {"names"},
    "pardon": {"names"},
    "pause": {"names", "until"},
    "resume": {"names"},
    "purge": {"until"},
    "round": {"quota"},
    "round_end": {"when"},
    "announce": {"text"},
    "rules": {"rules"},
    "end": {"by_points"},
    "annul": {"event"},
}

Seen = Annotated[
    int | None,
    Field(description="The last event that you saw. If there is a later one, nothing is done."),
]


class Correction(Change):
    """What is left out stays as it is. An empty team is none, and an empty detail goes."""

    name: str | None = None
    email: str | None = None
    phone: str | None = None
    pseudonym: str | None = None
    team: str | None = None
    group: str | None = None
    details: dict[str, str] = {}
    new_code: bool = False


class Action(Change):
    """One event. A field that means nothing to its kind is refused, unless it is left empty."""

    kind: Kind
    seen: Seen = None
    names: Annotated[
        list[str],
        Field(
            description="kill: the victims. "
            "remove, revive, bounty, wanted, pardon: those concerned. "
            "join, edit, attempt, merge: the one player. "
            "deadline, clear_deadline, pause, resume: those concerned, and by default everyone."
        ),
    ] = []
    killer: Annotated[str, Field(description="For kill.")] = ""
    force: Annotated[
        bool,
        Field(
            description="For kill: whoever the victim is. For commit, draw: whatever the roster."
        ),
    ] = False
    at: Annotated[str, Field(description="For kill: when it happened, if not just now.")] = ""
    email: Annotated[str, Field(description="For join.")] = ""
    phone: Annotated[str, Field(description="For join.")] = ""
    duplicate: Annotated[str, Field(description="For merge: the entry that is not kept.")] = ""
    pseudonym: Annotated[str, Field(description="For join.")] = ""
    group: Annotated[str, Field(description="For join.")] = ""
    team: Annotated[str, Field(description="For join.")] = ""
    details: Annotated[dict[str, str], Field(description="For join: what hunters see.")] = {}
    police: Annotated[bool, Field(description="For join.")] = False
    to: Annotated[Correction, Field(description="For edit.")] = Correction()
    event: Annotated[int, Field(description="For annul: the event's number.")] = 0
    when: Annotated[str, Field(description="For deadline and round_end: a date, or a time.")] = ""
    until: Annotated[str, Field(description="For purge, and a pause of the whole game.")] = ""
    overdue: Annotated[
        list[str],
        Field(description="For remove_overdue: if given, it is refused unless just these are."),
    ] = []
    points: Annotated[int, Field(description="For bounty.")] = 1
    quota: Annotated[int | None, Field(description="For round: that of the new one alone.")] = None
    text: Annotated[str, Field(description="For announce.")] = ""
    rules: Annotated[dict[str, Any], Field(description="For rules: those that change.")] = {}
    by_points: Annotated[bool, Field(description="For end: else the survivors share it.")] = False
    source: Annotated[str, Field(description="For commit: that of the public value.")] = ""
    public: Annotated[str, Field(description="For draw: the public value.")] = ""

    def apply(self, game: Game) -> Outcome:
        self._refuse_stray_fields()
        game = game.seeing(self.seen)
        match self.kind:
            case "join":
                return self._join(game)
            case "edit":
                return game.edit(self._only_name(), **self.to.model_dump())
            case "merge":
                return game.merge(self._only_name(), self.duplicate)
            case "open_sign_up" | "close_sign_up":
                return game.take_sign_ups(self.kind == "open_sign_up")
            case "commit":
                return game.commit(self.source, force=self.force)
            case "draw":
                return game.draw(self.public, force=self.force)
            case "kill":
                return game.kill(self.killer, *self.names, force=self.force, at=self.at or None)
            case "attempt":
                return game.attempt(self._only_name())
            case "remove":
                return game.remove(*self.names)
            case "remove_overdue":
                return game.remove_overdue(*self.overdue)
            case "revive":
                return game.revive(*self.names)
            case "deadline":
                return game.set_deadline(self.when, *self.names)
            case "clear_deadline":
                return game.set_deadline(None, *self.names)
            case "bounty":
                return game.bounty(*self.names, points=self.points)
            case "wanted":
                return game.wanted(*self.names)
            case "pardon":
                return game.pardon(*self.names)
            case _:
                return self._apply_to_whole(game, self.kind)

    def _apply_to_whole(self, game: Game, kind: _OfGame) -> Outcome:
        match kind:
            case "pause":
                return game.pause(*self.names, until=self.until or None)
            case "resume":
                return game.resume(*self.names)
            case "purge":
                return game.purge(until=self.until or None)
            case "end_purge":
                return game.end_purge()
            case "round":
                return game.next_round(quota=self.quota)
            case "round_end":
                return game.set_round_end(self.when)
            case "reshuffle":
                return game.reshuffle()
            case "repair":
                return game.repair()
            case "announce":
                return game.announce(self.text)
            case "rules":
                return game.change_rules(self.rules)
            case "end":
                return game.end(by_points=self.by_points)
            case "undo":
                return game.undo()
            case "annul":
                return game.annul(self.event)
            case _:
                assert_never(kind)

    def _join(self, game: Game) -> Outcome:
        entry = self.model_dump(include=_FIELDS["join"] - {"names"})
        return game.join(self._only_name(), **entry)

    def _refuse_stray_fields(self) -> None:
        for field in self.model_dump(exclude={"kind", "seen"}, exclude_defaults=True):
            if field not in _FIELDS.get(self.kind, ()):
                message = f"an event of the kind '{self.kind}' takes no '{field}'."
                raise Refusal(message, code="bad_request", field=field)

    def _only_name(self) -> str:
        if len(self.names) != 1:
            message = f"an event of the kind '{self.kind}' takes one name, not {len(self.names)}."
            raise Refusal(message, code="bad_request", field="names")
        return self.names[0]
