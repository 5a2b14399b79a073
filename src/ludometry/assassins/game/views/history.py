"""What an event did, and the whole log, as the umpire sees them."""

from dataclasses import dataclass, field

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.players import live_people_of
from ludometry.assassins.game.engine.quota import Amendment, amendment_after
from ludometry.assassins.game.rules.times import show_moment
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import Event
from ludometry.assassins.game.views.audiences import hides_targets
from ludometry.core.data import IF_SET, INLINE, NOT_IN_JSON, in_json
from ludometry.core.notices import Notice
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import listed
from ludometry.errors import Code

TELL_THEM = Notice("The players have yet to be told their targets.", "not_told")


@dataclass(frozen=True)
class Decision:
    claim: int
    approved: bool

    def __str__(self) -> str:
        return f"Claim {self.claim} was {'approved' if self.approved else 'rejected'}."


@dataclass(frozen=True)
class Outcome(Result):
    """An event, and the live players whose targets it changed, with their new targets.

    It has an `amendment` if it changes who should have gone out at the end of an earlier round.
    Only a `decision` on a claim may lead to no event. `seen` has the targets that were looked at.
    """

    event: Event | None
    changed: dict[str, tuple[str, ...]] = field(metadata=NOT_IN_JSON)
    amendment: Amendment | None = None
    decision: Decision | None = None
    seen: dict[str, tuple[str, ...]] | None = field(default=None, metadata=IF_SET)

    @property
    @in_json("changed")
    def changed_names(self) -> list[str]:
        return list(self.changed)

    def view(self) -> list[Block]:
        """The first targets are left out, so that they are not seen by accident."""
        shown = self.seen or self.changed
        rows = [(name, ", ".join(targets) or "(none)") for name, targets in shown.items()]
        said: list[Block] = [str(self.decision)] if self.decision else []
        if self.event:
            said.append(f"Event {self.event.number}: {self.event.text}")
            if self.event.kind is Kind.DRAW:
                said.append(TELL_THEM)
            elif rows:
                said.append(
                    Table(("Player", "Targets") if self.seen else ("Tell", "New targets"), rows)
                )
        return [*said, *([_told(self.amendment)] if self.amendment else [])]


def _told(amendment: Amendment) -> Notice:
    code: Code = "should_be_in" if amendment.action == "revive" else "should_be_out"
    return Notice(f"{amendment.text} That concerns {listed(amendment.names, most=100)}.", code)


@dataclass(frozen=True)
class LoggedEvent:
    event: Event = field(metadata=INLINE)
    cancelled: bool


@dataclass(frozen=True)
class History(Result):
    events: tuple[Event, ...] = field(metadata=NOT_IN_JSON)

    @property
    @in_json("events")
    def logged(self) -> list[LoggedEvent]:
        cancelled = self._cancelled()
        return [LoggedEvent(each, each.number in cancelled) for each in self.events]

    def _cancelled(self) -> dict[int, str]:
        undone = {
            each.cancels: "undone"
            for each in self.events
            if each.cancels and each.kind is Kind.UNDO
        }
        annulled = (
            each.cancels
            for each in self.events
            if each.kind is Kind.ANNUL and each.number not in undone
        )
        return {number: "annulled" for number in annulled if number} | undone

    def view(self) -> list[Block]:
        cancelled = self._cancelled()
        rows = [
            (str(e.number), show_moment(e.when), e.text, cancelled.get(e.number, ""))
            for e in self.events
        ]
        return [Table(("Event", "When", "What", ""), rows)]


def outcome_of(builder: EventBuilder, event: Event) -> Outcome:
    """Targets also change for those who hunt a team whose live members did."""
    store, hunts = builder.store, builder.targets.hunts
    hunters = {hunter for hunter, _ in hunts.added | hunts.dropped}
    for team in builder.teams_reshaped():
        hunters |= hunts.hunters(team)
    changed = {}
    for side in (
        [] if store.winners() or hides_targets(store) else sorted(filter(store.has_player, hunters))
    ):
        targets = [each for t in sorted(hunts.targets(side)) for each in live_people_of(store, t)]
        for person in live_people_of(store, side):
            changed[person.name] = tuple(target.name for target in targets)
    return Outcome(event, changed, amendment_after(store, event))
