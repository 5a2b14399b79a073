"""What an umpire can do to a game. Each action is one event, kept whole or not at all."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.players import find_living, find_person, overdue
from ludometry.assassins.game.events import (
    calendar,
    draws,
    kills,
    merging,
    people,
    phases,
    player_status,
    undo,
)
from ludometry.assassins.game.events import claims as claiming
from ludometry.assassins.game.events.edits import Edit, record_edit
from ludometry.assassins.game.notify import links
from ludometry.assassins.game.notify.briefings import Handout, hand_out, merge_csv
from ludometry.assassins.game.notify.links import (
    Offer,
    choose_site,
    is_better,
    local_links_warning,
    site_of,
    take_offer,
)
from ludometry.assassins.game.notify.mail import Mailing, MailServer, send_mail
from ludometry.assassins.game.player_api import PlayerApi
from ludometry.assassins.game.rules.files import Written, check_sense, keys_in, read_rules
from ludometry.assassins.game.session import Session, utc_now
from ludometry.assassins.game.storage.file import copy_game, snapshot, transaction
from ludometry.assassins.game.storage.records import Event, Player
from ludometry.assassins.game.views.audiences import Audience, Names, proof_for
from ludometry.assassins.game.views.claims import ClaimList, claims_of
from ludometry.assassins.game.views.history import History, Outcome, outcome_of
from ludometry.assassins.game.views.results import Results, RulesInWords, results_of, rules_in_words
from ludometry.assassins.game.views.status import Status, status_of
from ludometry.core.notices import notify
from ludometry.core.words import listed
from ludometry.errors import ImpossibleError, InputError
from ludometry.files.source import PathLike

When = str | datetime


def _find_people(builder: EventBuilder, names: Iterable[str]) -> list[Player]:
    """Find people, alive or not, each once and in the roster's order."""
    people = {find_person(builder.store, name) for name in names}
    if not people:
        raise InputError("name at least one player.", field="names")
    return sorted(people, key=lambda person: person.id)


class Game:
    """A game file. Any number of processes may have it open.

    Players may be named by their name, a team member's name or their pseudonym, whatever the case
    and accents. A time with no zone is in the game's.
    Before each event, the game does what has fallen due.
    """

    def __init__(self, file: PathLike, *, clock: Callable[[], datetime] = utc_now) -> None:
        self.path = Path(file)
        self.session = Session(self.path, clock)

    def seeing(self, event: int | None) -> "Game":
        """Give the game as one who last saw this event has it: any later one stops their action."""
        game = Game(self.path)
        game.session = replace(self.session, seen=event)
        return game

    def as_player(self, key: str) -> PlayerApi:
        """Give the game as the holder of a private link's key has it."""
        return PlayerApi(self.session, key)

    # What there is to see.

    def status(self) -> Status:
        with snapshot(self.path) as store:
            return status_of(store, self.session.clock())

    def history(self) -> History:
        with snapshot(self.path) as store:
            return History(tuple(store.log.all()))

    def rules(self) -> RulesInWords:
        with transaction(self.path) as store:
            return rules_in_words(store)

    def claims(self, *, decided: bool = False) -> ClaimList:
        """Give the claims that wait for a decision, and with `decided` all the others too."""
        with snapshot(self.path) as store:
            return claims_of(store, self.session.clock(), decided=decided)

    def results(self, *, real_names: bool | None = None) -> Results:
        """Give what the public may know, as the public page does.

        `real_names` makes it everyone's real name instead, or if false, everyone's pseudonym.
        """
        with snapshot(self.path) as store:
            audience = Audience.UMPIRE if real_names else Audience.PUBLIC
            names = Names(store, audience, by_pseudonym=real_names is False)
            return results_of(store, names, self.session.clock())

    def proof(
        self, *, early: bool = False, player: str | None = None, real_names: bool = False
    ) -> dict[str, Any]:
        """Give what `verify_draw` needs. It names nobody, and waits for the end unless `early`.

        A `player`'s own copy names them and their first targets, and `real_names` names everyone.
        """
        with transaction(self.path) as store:
            if not (store.sealed and store.has_begun()):
                message = "there is no proof: only a verifiable draw has one, once it is drawn."
                raise ImpossibleError(message, code="no_proof")
            if not (store.winners() or early):
                message = "the game is not over, and the proof shows targets."
                raise ImpossibleError(message, code="not_over", field="early")
            audience = Audience.UMPIRE if real_names else Audience.PUBLIC
            person = store.find(player) if player and not real_names else None
            if proof := proof_for(store, audience, person):
                return proof
        message = "an older release sealed this draw, so its proof names every player and group."
        raise ImpossibleError(message, code="proof_has_names", field="real_names")

    # Telling players.

    def cards(
        self,
        *names: str,
        file: PathLike | None = None,
        changed: bool = False,
        paper: Literal["a4", "letter"] = "a4",
        fonts: Iterable[PathLike] = (),
    ) -> Handout:
        """Make a PDF of cards for these players, or for all alive, and write it to any `file`.

        With `changed`, only those with news since the last cards get one.
        """
        from ludometry.assassins.game.drawing.cards import cards_pdf

        self._warn_of_local_links()
        render = partial(cards_pdf, paper=paper, fonts=[Path(font) for font in fonts])
        return hand_out(self.path, "cards", render, names=names, only_news=changed, file=file)

    def mail_merge(
        self, *names: str, file: PathLike | None = None, changed: bool = False
    ) -> Handout:
        """Make a CSV of targets, codes, deadlines and links. The options are those of `cards`."""
        self._warn_of_local_links()
        return hand_out(self.path, "export", merge_csv, names=names, only_news=changed, file=file)

    def mail(self, server: MailServer | None, *, budget: float | None = None) -> Mailing:
        """Mail those who have news. With no server, only say what would be sent.

        After `budget` seconds the run stops, and the result says who is left.
        """
        self._warn_of_local_links()
        return send_mail(self.path, server, budget=budget, now=self.session.clock())

    def set_site(self, address: str) -> None:
        """Note the address of the server that hosts the game, so that players get links."""
        with transaction(self.path, writing=True) as store:
            choose_site(store, address)

    def site(self, offered: Offer | None = None) -> str:
        """Give the address that players' links start with, or would after a server's offer."""
        with transaction(self.path) as store:
            return offered.address if offered and is_better(offered, store) else site_of(store)

    def offer_site(self, offer: Offer) -> None:
        """Take a server's own address, unless the game has a better one."""
        if self.site(offer) != self.site():
            with transaction(self.path, writing=True) as store:
                take_offer(store, offer)

    def _warn_of_local_links(self) -> None:
        if warning := local_links_warning(self.site()):
            notify(warning.text, warning.code)

    def backup(self, file: PathLike) -> None:
        """Copy the game to a new file. This is safe while it is being played."""
        copy_game(self.path, Path(file))

    def link(self, name: str, *, replace: bool = False) -> str:
        """Give a player's private link. If it is replaced, the old one stops working."""
        self._warn_of_local_links()
        with transaction(self.path, writing=replace) as store:
            return links.link_of(store, name, replace=replace)

    def umpires_link(self, *, replace: bool = False) -> str:
        """Give a link that opens this one game to an umpire. If replaced, the old one stops."""
        with transaction(self.path, writing=True) as store:
            page = links.public_page(store)
            return f"{page}/umpire#secret={links.umpires_key(store, replace=replace)}"

    # The roster and the draw.

    def _act(self, record: Callable[[EventBuilder], Event], *, catching_up: bool = True) -> Outcome:
        with self.session.new_event(catching_up=catching_up) as builder:
            return outcome_of(builder, record(builder))

    def _act_on(
        self, names: Iterable[str], record: Callable[[EventBuilder, list[Player]], Event]
    ) -> Outcome:
        """Record an event about live people, in a game that has been drawn."""
        with self.session.new_event() as builder:
            builder.require_drawn()
            return outcome_of(builder, record(builder, find_living(builder.store, names)))

    def join(
        self,
        name: str,
        *,
        email: str = "",
        phone: str = "",
        pseudonym: str = "",
        group: str = "",
        team: str = "",
        details: Mapping[str, str] | None = None,
        police: bool = False,
    ) -> Outcome:
        """Add a player, who is kept apart from others of the same `group`."""
        entry = people.Entry(
            name, email, pseudonym, group, team, tuple((details or {}).items()), phone
        )
        return self._act(lambda builder: people.record_join(builder, entry, is_police=police))

    def edit(
        self,
        player: str,
        *,
        name: str | None = None,
        email: str | None = None,
        phone: str | None = None,
        pseudonym: str | None = None,
        team: str | None = None,
        group: str | None = None,
        details: Mapping[str, str] | None = None,
        new_code: bool = False,
    ) -> Outcome:
        """Correct what is given, and keep all else.

        If the code and the link may have gone to an address that is corrected, both are replaced.
        """
        edit = Edit(name, email, pseudonym, team, group, details or {}, new_code, phone)
        return self._act(lambda builder: record_edit(builder, player, edit))

    def merge(self, name: str, copy: str) -> Outcome:
        """Make one person of two entries. The first is kept, and the copy's link stops working."""
        with self.session.new_event() as builder:
            kept, other = (find_person(builder.store, each) for each in (name, copy))
            return outcome_of(builder, merging.record_merge(builder, kept, other))

    def take_sign_ups(self, are_open: bool = True) -> Outcome:
        """Open or close the game's own sign-up page. The draw closes it too."""
        return self._act(lambda builder: people.record_sign_ups(builder, are_open=are_open))

    def commit(self, source: str, *, force: bool = False) -> Outcome:
        """Make the coming draw verifiable. `source` says where its public value will come from."""
        return self._act(lambda builder: draws.record_commitment(builder, source, force=force))

    def draw(self, public: str = "", *, force: bool = False) -> Outcome:
        """Draw the first targets. A game with a commitment needs its public value.

        Unless `force` is set, likely double entries and requests to join a team stop the draw,
        as they stop a commitment.
        """
        return self._act(lambda builder: draws.record_draw(builder, public, force=force))

    def reshuffle(self) -> Outcome:
        """Draw new targets for everyone alive. Where that is possible, nobody keeps one."""
        with transaction(self.path) as store:
            builder = EventBuilder(store, self.session.clock())
            builder.require_running()
            rules, count = store.rules, len(store.living())
        design = draws.design_for(rules, count, builder.dice.below(2**48))  # Slow, so not locked.
        return self._act(lambda builder: draws.record_reshuffle(builder, design))

    def repair(self) -> Outcome:
        """Under inherit, end a stall, and leave nobody without a target or a hunter."""
        with self.session.new_event() as builder:
            builder.require_drawn()
            if not status_of(builder.store, builder.now).problems:
                raise ImpossibleError("there is nothing to repair.")
            return outcome_of(builder, draws.record_repair(builder))

    # Events of single players.

    def kill(
        self, killer: str, *victims: str, force: bool = False, at: When | None = None
    ) -> Outcome:
        """Record a hit, which the rules make a kill or a stun. `force` makes any hit a kill.

        `at` is when it happened. It is judged as things stood then, so its killer may be out now.
        """
        with self.session.new_event() as builder:
            builder.require_drawn()
            hitter = find_person(builder.store, killer)
            hit = _find_people(builder, victims)
            event = kills.record_hit(builder, hitter, hit, at=builder.past(at), force=force)
            return outcome_of(builder, event)

    def attempt(self, name: str) -> Outcome:
        """Accept a failed attempt, which extends a deadline where the rules say so."""
        return self._act(
            lambda builder: kills.record_attempt(builder, find_person(builder.store, name))
        )

    def approve(
        self, claim: int, *, ruling: str = "", force: bool = False, state: str = ""
    ) -> Outcome | None:
        """Let a claim count, as of when it happened. Give the event that this led to, if any.

        If the claim's `state` is given, and is another by now, nothing is done.
        """
        with self.session.new_event() as builder:
            event = claiming.approve(builder, claim, ruling=ruling, force=force, state=state)
            return outcome_of(builder, event) if event else None

    def reject(self, claim: int, *, ruling: str = "", state: str = "") -> Outcome | None:
        """Turn a claim down. If it is about a recorded kill, that is annulled."""
        with self.session.new_event() as builder:
            event = claiming.reject(builder, claim, ruling=ruling, state=state)
            return outcome_of(builder, event) if event else None

    def remove(self, *names: str) -> Outcome:
        """Take players out with no credit to anyone. Before the draw, strike them off."""
        with self.session.new_event() as builder:
            record = (
                player_status.record_removal
                if builder.store.has_begun()
                else people.record_withdrawal
            )
            return outcome_of(builder, record(builder, find_living(builder.store, names)))

    def remove_overdue(self, *expected: str) -> Outcome:
        """Take out all who are overdue. If any are `expected`, it must be just those."""
        with self.session.new_event() as builder:
            builder.require_drawn()
            late = overdue(builder.store, builder.now)
            if expected and set(expected) != set(names := [person.name for person in late]):
                message = (
                    f"nothing was done, since the overdue are now: {listed(names) or 'nobody'}."
                )
                raise ImpossibleError(message, code="stale")
            if not late:
                raise ImpossibleError("nobody is overdue.")
            return outcome_of(builder, player_status.record_removal(builder, late, as_overdue=True))

    def revive(self, *names: str) -> Outcome:
        """Bring players back, as when they buy back in. Their killers keep the credit."""
        return self._act(
            lambda builder: player_status.record_revival(builder, _find_people(builder, names))
        )

    def set_deadline(self, when: When | None, *names: str) -> Outcome:
        """Move some players' deadline, or everyone's. None lifts it."""
        with self.session.new_event() as builder:
            builder.require_drawn()
            moment = None if when is None else builder.deadline(when)
            whose = find_living(builder.store, names) if names else []
            return outcome_of(builder, player_status.record_deadline(builder, moment, whose))

    def bounty(self, *names: str, points: int = 1) -> Outcome:
        """Let anyone kill these players, for so many points more."""
        return self._act_on(names, partial(player_status.record_bounty, points=points))

    def wanted(self, *names: str) -> Outcome:
        """Let anyone kill these players, the police included."""
        return self._act_on(names, player_status.record_wanted)

    def pardon(self, *names: str) -> Outcome:
        """Take players off the wanted list, and lift any bounty on them."""
        return self._act_on(names, player_status.record_pardon)

    # Events of the whole game.

    def pause(self, *names: str, until: When | None = None) -> Outcome:
        """Pause these players, or the whole game. No kill counts, and deadlines wait."""
        if names and until:
            raise InputError("only a pause of the whole game ends by itself.", field="until")
        if names:
            return self._act_on(names, phases.record_own_pause)
        return self._act(
            lambda builder: phases.record_pause(builder, builder.future(until, "until"))
        )

    def resume(self, *names: str) -> Outcome:
        if names:
            return self._act_on(names, phases.record_own_resumption)
        return self._act(phases.record_resumption)

    def purge(self, *, until: When | None = None) -> Outcome:
        """Let anyone kill anyone but a teammate."""
        return self._act(
            lambda builder: phases.record_purge(builder, builder.future(until, "until"))
        )

    def end_purge(self) -> Outcome:
        return self._act(phases.record_purge_end)

    def next_round(self, *, quota: int | None = None) -> Outcome:
        """End the round: those short of its quota go out, and the rest get fresh targets."""
        return self._act(lambda builder: draws.record_round(builder, quota))

    def set_round_end(self, when: When) -> Outcome:
        """Give the present round a new end, as when it was held after an outage or an undo."""
        return self._act(
            lambda builder: calendar.move_round_end(builder, builder.ahead(when, "when"))
        )

    def announce(self, text: str) -> Outcome:
        """Put a message on every player's page and on the public one, and in the next mail."""
        return self._act(lambda builder: phases.record_announcement(builder, text))

    def change_rules(self, rules: Written) -> Outcome:
        """Change the rules, or the calendar, that a file or a mapping names, from now on."""
        with self.session.new_event() as builder:
            changed = read_rules(rules, builder.rules)
            check_sense(changed)
            names_details = "details" in keys_in(rules)
            return outcome_of(
                builder, phases.record_rules(builder, changed, names_details=names_details)
            )

    def end(self, *, by_points: bool = False) -> Outcome:
        """End the game now. The survivors share the win, unless it goes by points."""
        return self._act(partial(phases.record_end, by_points=by_points))

    def tick(self) -> tuple[Outcome, ...]:
        """Do all that has fallen due, each thing once, however long ago that was."""
        return tuple(self.session.catch_up())

    # Taking events back.

    def undo(self) -> Outcome:
        """Put everything back as it was before the last event. Undo again to go further back."""
        return self._act(undo.record_undo, catching_up=False)

    def annul(self, number: int) -> Outcome:
        """Take back an earlier kill, stun, removal, join or revival. What came since stands."""
        return self._act(lambda builder: undo.record_annulment(builder, number))
