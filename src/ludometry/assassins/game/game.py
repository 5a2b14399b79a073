"""What an umpire can do to a game. Each action is one event, kept whole or not at all."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from ludometry.assassins.game.actions import action
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.players import contestants, find_living, find_person
from ludometry.assassins.game.events import (
    calendar,
    draws,
    erasing,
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
    address_warning,
    choose_site,
    is_better,
    site_of,
    take_offer,
)
from ludometry.assassins.game.notify.mail import Mailing, MailServer, send_mail
from ludometry.assassins.game.player_api import PlayerApi
from ludometry.assassins.game.rules.files import Written, check_sense, keys_in, read_rules
from ludometry.assassins.game.session import Session, utc_now
from ludometry.assassins.game.storage.copies import delete_with_copies, make_copy
from ludometry.assassins.game.storage.facts import Sight
from ludometry.assassins.game.storage.file import snapshot, transaction
from ludometry.assassins.game.storage.records import Event, Player
from ludometry.assassins.game.views.agenda import Agenda, agenda_of
from ludometry.assassins.game.views.audiences import (
    Audience,
    Names,
    hides_targets,
    proof_for,
    targets_of,
)
from ludometry.assassins.game.views.claims import ClaimList, claims_of
from ludometry.assassins.game.views.history import Decision, History, Outcome, outcome_of
from ludometry.assassins.game.views.people import RosterList, roster_of
from ludometry.assassins.game.views.results import Results, RulesInWords, results_of, rules_in_words
from ludometry.assassins.game.views.status import Status, status_of
from ludometry.core.notices import notify
from ludometry.core.options import Help
from ludometry.core.words import quoted
from ludometry.errors import ImpossibleError, InputError
from ludometry.files.source import PathLike

When = str | datetime
Name = Annotated[str, Help("A name or a pseudonym.")]
People = Annotated[str, Help("Names or pseudonyms, of players or of teams.")]
Whom = Annotated[str, Help("Only these players or teams. [default: everyone]")]
Until = Annotated[
    When | None, Help("When it ends by itself, as '2027-03-14 20:00'.", metavar="TIME")
]
Details = Annotated[
    Mapping[str, str] | None,
    Help("What their hunters see. Repeat it for more.", ("detail",), "HEADING=TEXT"),
]
AsAKill = Annotated[bool, Help("Count it as a kill, whatever the rules say.")]
AsItStands = Annotated[bool, Help("Go on, despite likely double entries and requests to join.")]
Yes = Annotated[bool, Help("Do it, though it cannot be undone.")]
ClaimNumber = Annotated[int, Help("The claim's number.")]
Ruling = Annotated[str, Help("Your reason, which both players can read.", metavar="TEXT")]
StateSeen = Annotated[str, Help("Do nothing unless the claim is still open, disputed or so on.")]


def _find_people(builder: EventBuilder, names: Iterable[str]) -> list[Player]:
    """Find people, alive or not, each once and in the roster's order."""
    people = {find_person(builder.store, name) for name in names}
    if not people:
        raise InputError("name at least one player.", field="names")
    return sorted(people, key=lambda person: person.id)


def _require(yes: bool, what: str) -> None:
    if not yes:
        message = f"this would erase {what} for good, from the game and from its backups."
        raise InputError(message, code="needs_yes", field="yes")


class Game:
    """A game file. Any number of processes may have it open.

    Players may be named by their name, a team member's name or their pseudonym, whatever the case
    and accents. A time with no zone is in the game's. Before each event, the game does what has
    fallen due.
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
        """Give what the player with this private key can see and do."""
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

    def roster(self) -> RosterList:
        with snapshot(self.path) as store:
            return roster_of(store)

    def agenda(self) -> Agenda:
        """Give what waits for a decision, and what the game will do by itself."""
        with transaction(self.path) as store:
            return agenda_of(store, self.session.clock())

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
            proof = proof_for(store, audience, person)
        if proof is None:
            message = "an older release sealed this draw, so its proof names players and groups."
            raise ImpossibleError(message, code="proof_has_names", field="real_names")
        self._own_up("targets")
        return proof

    def _own_up(self, at: Sight, names: Iterable[str] = ()) -> None:
        """If the umpire plays, put what they have just been given in the public timeline."""
        with transaction(self.path) as store:
            if not hides_targets(store):
                return
        with replace(self.session, seen=None).new_event(catching_up=False) as builder:
            store = builder.store
            people = [each for name in names for each in store.people_of(store.find(name).id)]
            phases.record_look(builder, at, people)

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
        made = hand_out(self.path, "cards", render, names=names, only_news=changed, file=file)
        self._own_up("links", names)
        return made

    def mail_merge(
        self, *names: str, file: PathLike | None = None, changed: bool = False
    ) -> Handout:
        """Make a CSV of targets, codes, deadlines and links. The options are those of `cards`."""
        self._warn_of_local_links()
        made = hand_out(self.path, "export", merge_csv, names=names, only_news=changed, file=file)
        self._own_up("links", names)
        return made

    def mail(self, server: MailServer | None, *, budget: float | None = None) -> Mailing:
        """Mail those who have news. With no server, only say what would be sent.

        After `budget` seconds the run stops, and the result says who is left.
        """
        self._warn_of_local_links()
        mailing = send_mail(self.path, server, budget=budget, now=self.session.clock())
        with transaction(self.path) as store:
            if not hides_targets(store):
                return mailing
        # Even who has news would show who hunted the last victim.
        blank = (
            replace(each, name="", address="", subject="", body="") for each in mailing.letters
        )
        return replace(mailing, letters=tuple(blank))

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
        if warning := address_warning(self.site()):
            notify(warning.text, warning.code)

    def backup(self, file: PathLike) -> None:
        """Copy the game to a new file. This is safe while it is being played."""
        make_copy(self.path, Path(file))
        self._own_up("file")

    def link(self, name: str, *, replace: bool = False) -> str:
        """Give a player's private link. If it is replaced, the old one stops working."""
        self._warn_of_local_links()
        with transaction(self.path, writing=replace) as store:
            link = links.link_of(store, name, replace=replace)
        self._own_up("links", [name])
        return link

    def umpires_link(self, *, replace: bool = False) -> str:
        """Give a link that opens this one game to an umpire. If replaced, the old one stops."""
        with transaction(self.path, writing=True) as store:
            page = links.public_page(store)
            return f"{page}/umpire#secret={links.umpires_key(store, replace=replace)}"

    def delete(self, *, yes: bool = False) -> list[Path]:
        """Delete the game and the copies of it that we made. Give the files that went."""
        with transaction(self.path) as store:
            _require(yes, f"all of {quoted(store.settings.title)}")
        return delete_with_copies(self.path)

    def tick(self) -> tuple[Outcome, ...]:
        """Do all that has fallen due, each thing once, however long ago that was."""
        return tuple(self.session.catch_up())

    # The actions.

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

    def _decide(
        self, decision: Decision, decide: Callable[[EventBuilder], Event | None]
    ) -> Outcome:
        with self.session.new_event() as builder:
            event = decide(builder)
            outcome = outcome_of(builder, event) if event else Outcome(None, {})
        return replace(outcome, decision=decision)

    @action("sign_up")
    def take_sign_ups(self, are_open: bool = True) -> Outcome:
        """Open or close the game's own sign-up page. The draw closes it too."""
        return self._act(partial(people.record_sign_ups, are_open=are_open))

    @action("commit", "Starting", '"Saturday\'s lottery numbers"', is_slow=True)
    def commit(
        self,
        source: Annotated[str, Help("Where the public value will come from.")],
        *,
        force: AsItStands = False,
    ) -> Outcome:
        """Close the sign-up, and make the draw verifiable."""
        return self._act(partial(draws.record_commitment, source=source, force=force))

    @action("draw", "Starting", '"4 8 15 16 23 42"', is_slow=True)
    def draw(
        self,
        public: Annotated[str, Help("After a commitment: the public value, as announced.")] = "",
        *,
        force: AsItStands = False,
    ) -> Outcome:
        """Draw the first targets, after a sign-up or a commitment."""
        return self._act(partial(draws.record_draw, public=public, force=force))

    @action("announce", "Telling players", '"The library is a safe zone."')
    def announce(self, text: Annotated[str, Help("The message.")]) -> Outcome:
        """Put a message on every page, and in the next mail."""
        return self._act(partial(phases.record_announcement, text=text))

    @action("kill", "Kills and claims", '"Irene Adler" "Mina Harker"')
    def kill(
        self,
        killer: Name,
        *names: Annotated[str, Help("A target, or anyone whom the rules allow.", metavar="VICTIM")],
        force: AsAKill = False,
        at: Annotated[
            When | None, Help("When it happened, as 14:30 or '2027-03-14 14:30'.", metavar="TIME")
        ] = None,
    ) -> Outcome:
        """Record a kill, or a stun where the rules make it one.

        A hit that is reported late is judged as things stood then, so its killer may be out now.
        """
        with self.session.new_event() as builder:
            builder.require_drawn()
            hitter, hit = find_person(builder.store, killer), _find_people(builder, names)
            event = kills.record_hit(builder, hitter, hit, at=builder.past(at), force=force)
            return outcome_of(builder, event)

    @action("attempt", "Kills and claims", '"Irene Adler"')
    def attempt(self, name: Name) -> Outcome:
        """Accept a failed attempt, which extends a deadline."""
        return self._act(lambda it: kills.record_attempt(it, find_person(it.store, name)))

    @action("approve", "Kills and claims", "1")
    def approve(
        self,
        claim: ClaimNumber,
        *,
        ruling: Ruling = "",
        force: AsAKill = False,
        state: StateSeen = "",
    ) -> Outcome:
        """Let a claim count, as of when it happened."""
        approve = partial(claiming.approve, number=claim, ruling=ruling, force=force, state=state)
        return self._decide(Decision(claim, approved=True), approve)

    @action("reject", "Kills and claims", "2")
    def reject(self, claim: ClaimNumber, *, ruling: Ruling = "", state: StateSeen = "") -> Outcome:
        """Turn a claim down, or annul a disputed kill."""
        reject = partial(claiming.reject, number=claim, ruling=ruling, state=state)
        return self._decide(Decision(claim, approved=False), reject)

    @action("join", "Players", '"Jane Eyre"')
    def join(
        self,
        name: Annotated[str, Help("Their name.")],
        *,
        email: Annotated[str, Help("Their email address.")] = "",
        phone: Annotated[str, Help("Their phone number, for the export.")] = "",
        pseudonym: Annotated[str, Help("Their name in public.")] = "",
        group: Annotated[str, Help("The house or class to keep them apart from.")] = "",
        team: Annotated[str, Help("The team that they play in, old or new.")] = "",
        details: Details = None,
        police: Annotated[bool, Help("They hunt only outlaws.")] = False,
    ) -> Outcome:
        """Add a player, before the draw or after it."""
        answers = tuple((details or {}).items())
        entry = people.Entry(name, email, pseudonym, group, team, answers, phone)
        return self._act(partial(people.record_join, entry=entry, is_police=police))

    @action("edit", "Players", '"John Watson"')
    def edit(
        self,
        player: Annotated[str, Help("A player or a team.", metavar="NAME")],
        *,
        name: Annotated[str | None, Help("Their right name.", metavar="NEW")] = None,
        email: Annotated[str | None, Help("Their email address.", metavar="ADDRESS")] = None,
        phone: Annotated[str | None, Help("Their phone number.")] = None,
        pseudonym: Annotated[str | None, Help("Their name in public.")] = None,
        team: Annotated[str | None, Help("The team to move to, or '' to play alone.")] = None,
        group: Annotated[str | None, Help("The house or class to keep apart from.")] = None,
        details: Details = None,
        new_code: Annotated[bool, Help("Replace their kill code.")] = False,
    ) -> Outcome:
        """Correct a player. Their kills and targets stay.

        If the code and the link may have gone to an address that is corrected, both are replaced.
        """
        edit = Edit(name, email, pseudonym, team, group, details or {}, new_code, phone)
        return self._act(partial(record_edit, called=player, edit=edit))

    @action("merge", "Players", '"Jane Eyre" "Jane Eyre (2)"')
    def merge(
        self,
        name: Annotated[str, Help("The entry to keep, with its link and its targets.")],
        duplicate: Annotated[str, Help("The same person's other entry, whose link stops working.")],
    ) -> Outcome:
        """Make one player of someone who signed up twice."""
        with self.session.new_event() as builder:
            kept, other = (find_person(builder.store, each) for each in (name, duplicate))
            return outcome_of(builder, merging.record_merge(builder, kept, other))

    @action("remove", "Players", '"John Watson"')
    def remove(self, *names: People) -> Outcome:
        """Take players out, with no credit to anyone.

        Before the draw, this strikes them off.
        """
        with self.session.new_event() as builder:
            is_drawn = builder.store.has_begun()
            record = player_status.record_removal if is_drawn else people.record_withdrawal
            return outcome_of(builder, record(builder, find_living(builder.store, names)))

    @action("remove_overdue")
    def remove_overdue(self, *names: Annotated[str, Help("Those whom you expect.")]) -> Outcome:
        """Take out all who are overdue. If any are named, it must be just those."""
        return self._act(partial(player_status.record_overdue_removal, expected=names))

    @action("revive", "Players", '"John Watson"')
    def revive(self, *names: People) -> Outcome:
        """Bring players back. Their killers keep the credit."""
        return self._act(lambda it: player_status.record_revival(it, _find_people(it, names)))

    @action("forget", "Players", '"John Watson"', is_slow=True)
    def forget(self, name: Name, *, yes: Yes = False) -> Outcome:
        """Erase a person from the game and its backups.

        The game goes on, and its history calls them a former player. Nothing before this can be
        undone afterwards.
        """
        with transaction(self.path) as store:
            traces = erasing.traces_of(store, name)
        _require(yes, f"all that is known of {quoted(name)}")
        forget = partial(erasing.record_forgetting, traces=traces)
        with self.session.erasing(forget):
            return self._act(forget)

    @action("erase", "The whole game", is_slow=True)
    def erase_contacts(self, *, yes: Yes = False) -> Outcome:
        """Erase everyone's contact details and photos, after the end."""
        with transaction(self.path) as store:
            if not store.winners():
                raise ImpossibleError("the game is not over, and still needs them.")
        _require(yes, "everyone's contact details and photos")
        with self.session.erasing(erasing.record_erasure):
            return self._act(erasing.record_erasure)

    @action("deadline", "Players", '"2027-03-14 23:30" "Irene Adler"')
    def set_deadline(
        self,
        when: Annotated[When | None, Help("A date, or a date and time. 'none' lifts it.")],
        *names: Whom,
    ) -> Outcome:
        """Move a deadline, or lift it."""
        with self.session.new_event() as builder:
            builder.require_drawn()
            moment = None if when is None or str(when).lower() == "none" else builder.deadline(when)
            whose = find_living(builder.store, names) if names else []
            return outcome_of(builder, player_status.record_deadline(builder, moment, whose))

    @action("bounty", "Players", '"James Moriarty"')
    def bounty(
        self,
        *names: People,
        points: Annotated[int, Help("What their killer gets beyond the kill's point.")] = 1,
    ) -> Outcome:
        """Let anyone kill these players, for extra points."""
        return self._act_on(names, partial(player_status.record_bounty, points=points))

    @action("wanted", "Players", '"James Moriarty"')
    def wanted(self, *names: People) -> Outcome:
        """Let anyone kill these players, the police included."""
        return self._act_on(names, player_status.record_wanted)

    @action("pardon", "Players", '"James Moriarty"')
    def pardon(self, *names: People) -> Outcome:
        """Take players off the wanted list, and lift any bounty."""
        return self._act_on(names, player_status.record_pardon)

    @action("rules")
    def change_rules(self, rules: Written) -> Outcome:
        """Change the rules, or the calendar, that a file or a mapping names, from now on."""
        with self.session.new_event() as builder:
            changed, was_hidden = read_rules(rules, builder.rules), hides_targets(builder.store)
            check_sense(changed)
            event = phases.record_rules(builder, changed, names_details="details" in keys_in(rules))
            if was_hidden and not hides_targets(builder.store):
                phases.record_look(EventBuilder(builder.store, builder.now), "targets")
            return outcome_of(builder, event)

    @action("pause", "The whole game")
    def pause(self, *names: Whom, until: Until = None) -> Outcome:
        """Pause the game or some players. No kill counts."""
        if names and until:
            raise InputError("only a pause of the whole game ends by itself.", field="until")
        if names:
            return self._act_on(names, phases.record_own_pause)
        return self._act(lambda it: phases.record_pause(it, it.future(until, "until")))

    @action("resume", "The whole game")
    def resume(self, *names: Whom) -> Outcome:
        """End a pause. Deadlines move on by its length."""
        if names:
            return self._act_on(names, phases.record_own_resumption)
        return self._act(phases.record_resumption)

    @action("purge")
    def purge(self, *, until: Until = None) -> Outcome:
        """Let anyone kill anyone but a teammate."""
        return self._act(lambda it: phases.record_purge(it, it.future(until, "until")))

    @action("end_purge")
    def end_purge(self) -> Outcome:
        return self._act(phases.record_purge_end)

    @action("round", "The whole game", is_slow=True)
    def next_round(
        self,
        *,
        quota: Annotated[int | None, Help("The kills needed in the new round alone.")] = None,
    ) -> Outcome:
        """End the round now, and begin the next.

        Those short of its quota go out, and the rest get fresh targets.
        """
        return self._act(partial(draws.record_round, quota=quota))

    @action("round_end", "The whole game", '"2027-03-14 20:00"')
    def set_round_end(self, when: Annotated[When, Help("A date, or a date and time.")]) -> Outcome:
        """Give the present round a new end."""
        return self._act(lambda it: calendar.move_round_end(it, it.ahead(when, "when")))

    @action("reshuffle", "The whole game", is_slow=True)
    def reshuffle(self) -> Outcome:
        """Draw new targets for everyone alive.

        Where that is possible, nobody keeps one.
        """
        with transaction(self.path) as store:
            builder = EventBuilder(store, self.session.clock())
            builder.require_running()
            rules, count = store.rules, len(store.living())
        design = draws.design_for(rules, count, builder.dice.below(2**48))  # Slow, so not locked.
        return self._act(partial(draws.record_reshuffle, design=design))

    @action("repair", "The whole game")
    def repair(self) -> Outcome:
        """Under inherit, give a target to whoever has none."""
        with self.session.new_event() as builder:
            builder.require_drawn()
            if not status_of(builder.store, builder.now).problems:
                raise ImpossibleError("there is nothing to repair.")
            return outcome_of(builder, draws.record_repair(builder))

    @action("end", "The whole game")
    def end(self, *, by_points: Annotated[bool, Help("The most points win.")] = False) -> Outcome:
        """End the game now. The survivors share the win."""
        return self._act(partial(phases.record_end, by_points=by_points))

    @action("look", "Looking and taking back", '"Irene Adler"')
    def look(self, *names: Whom) -> Outcome:
        """See targets though you play. Everyone is told that you did."""
        with self.session.new_event() as builder:
            store = builder.store
            builder.require_drawn()
            if not hides_targets(store):
                raise ImpossibleError("no target is hidden from you, since you do not play.")
            people = find_living(store, names) if names else []
            seen = {
                person.name: tuple(target.name for target in targets_of(store, person))
                for person in people or contestants(store)
            }
            return Outcome(phases.record_look(builder, "targets", people), {}, seen=seen)

    @action("undo", "Looking and taking back")
    def undo(self) -> Outcome:
        """Take back the last event exactly. Repeat it to go further back."""
        return self._act(undo.record_undo, catching_up=False)

    @action("annul", "Looking and taking back", "3")
    def annul(self, event: Annotated[int, Help("Its number in the history.")]) -> Outcome:
        """Take back an earlier event, and keep what happened since.

        It may be a kill, a stun, an attempt, a removal, a join or a revival.
        """
        return self._act(partial(undo.record_annulment, number=event))
