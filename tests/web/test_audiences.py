"""A marker is planted in every private field, and all that each audience can get is searched."""

import base64
import csv
import io
import json
import re
import secrets
from datetime import UTC, datetime, timedelta

import pypdfium2
import pytest
from support import source
from umpiring import as_player, first_pair, hunts, record_of

from ludometry.assassins import new_game, read_roster, verify_draw
from ludometry.assassins.game.events.claims import NewEvidence

COLUMNS = {
    "Name": "Name{}x Moor",
    "Email": "mail{}x@example.org",
    "Phone": "phone{}x",
    "Address": "street{}x",
    "IP Address": "ip{}x",
    "Billing address": "billing{}x",
    "Dietary notes": "diet{}x",
    "Notes for the organiser": "organiser{}x",
}
MARKER = re.compile(
    r"(name|mail|phone|street|ip|billing|diet|organiser|house|squad|note|answer|plan)([a-z])x", re.I
)
LETTERS = "abcdefghijkl"


def markers(text):
    """Give the markers in a text, and in any proof that it holds as an address."""
    proofs = [base64.b64decode(each).decode() for each in re.findall('json;base64,([^"]+)', text)]
    plain = " ".join([re.sub(r'base64,[^"]+|/p(layers)?/\w+', "", text), *proofs])
    return {kind.lower() + letter for kind, letter in MARKER.findall(plain)}


def letter_of(name):
    return name[4]


class Table:
    """A hosted game, and what its players have come to know by playing it."""

    def __init__(self, server, preset):
        rows = [
            [*(form.format(letter) for form in COLUMNS.values()), f"4 house{LETTERS[at // 2 % 3]}x"]
            + [f"Squad{LETTERS[at // 2]}x"] * (preset == "senior")
            for at, letter in enumerate(LETTERS)
        ]
        headings = [*COLUMNS, "House"] + ["Team"] * (preset == "senior")
        sheet = source("\n".join(",".join(row) for row in [headings, *rows]))
        later = f"{datetime.now(UTC) + timedelta(days=3):%F}"
        rules = {"preset": preset, "calendar": [{"at": later, "do": "announce", "text": "planax"}]}
        self.server, self.preset, self.name = server, preset, f"g{secrets.token_hex(4)}"
        self.names = [row[0] for row in rows]
        self.game = new_game(
            server.log.parent / f"{self.name}.game",
            read_roster(sheet),
            preset=rules,
            apart="House",
            pairs=[self.names[1:3]],
            sign_up=True,
            timezone="UTC",
        )
        self.game.set_site(str(server.base_url))
        self.met = {name: set() for name in self.names}

    def get(self, *addresses):
        replies = [self.server.get(address) for address in addresses]
        assert all(reply.is_success for reply in replies)
        return " ".join(reply.text for reply in replies)

    def names_of(self, *people):
        teams = {each.name: each.team for each in self.game.status().players}
        return markers(" ".join(f"{name} {teams[name]}" for name in people))

    def winners(self):
        return markers(" ".join(self.game.status().winners))

    def secrets_of(self, name):
        return {record_of(self.game, name).code, self.game.link(name).rpartition("/")[2]}

    def check_the_public(self):
        page, results = f"/games/{self.name}", self.game.results()
        shown = self.get(page, f"{page}/join", f"{page}/tree.svg", f"/api{page}/public")
        shown += f"{results} {results.to_dict()}"
        if self.game.status().winners:
            shown += results.to_html() + json.dumps(self.game.proof())
        assert markers(shown) == self.winners()
        keys = {self.game.umpires_link().rpartition("=")[2]}.union(
            *map(self.secrets_of, self.names)
        )
        assert [key for key in keys if key in shown] == []

    def check_the_players(self):
        status, game = self.game.status(), self.game
        letters = {each.name: each.subject + each.body for each in game.mail(None).letters}
        is_running = status.drawn and not status.winners
        export = game.mail_merge().data.decode("utf-8-sig") if is_running else ""
        rows = {row["Name"]: row for row in csv.DictReader(io.StringIO(export))}
        every_secret = {name: self.secrets_of(name) for name in self.names}
        for player in status.players[:: 1 if is_running else 4]:
            name, link = player.name, game.link(player.name)
            api = link.replace("/games/", "/api/games/").replace("/p/", "/players/")
            own = self.get(link, api) + letters.get(name, "")
            if name in rows:
                row = rows[name]
                assert markers(row.pop("Email") + row.pop("Phone")) == {
                    f"mail{letter_of(name)}",
                    f"phone{letter_of(name)}",
                }
                card = pypdfium2.PdfDocument(game.cards(name).data)[0]
                own += f"{row} {card.get_textpage().get_text_range()}"
            mates = [
                each.name for each in status.players if player.team and each.team == player.team
            ]
            self.met[name] |= self.names_of(name, *mates, *player.targets)
            addresses = {f"street{letter_of(each)}" for each in player.targets}
            addresses = addresses if self.preset == "guild" else set()
            assert addresses <= markers(own) <= self.met[name] | addresses | self.winners()
            standings = self.get(f"{link}/standings", f"{api}/standings")
            by_name = status.drawn and self.preset != "guild"
            assert markers(standings) == (self.names_of(*self.names) if by_name else self.winners())
            others = set().union(*(every_secret[each] for each in self.names if each != name))
            assert [key for key in others if key in own + standings] == []

    def check(self):
        self.check_the_public()
        self.check_the_players()


@pytest.mark.parametrize("preset", ["paranoia", "office", "senior", "guild"])
def test_each_audience_gets_only_what_is_listed_for_it(server, preset):
    table = Table(server, preset)
    game = table.game
    table.check()
    game.commit("the lottery")
    game.draw("4 8 15")
    for name, targets in hunts(game).items():
        table.met[name] |= table.names_of(*targets)
    killer, victim = first_pair(game)
    table.met[victim] |= table.names_of(killer)
    if preset in ("senior", "guild"):
        as_player(game, killer).claim(victim, NewEvidence("noteax"))
        as_player(game, victim).answer(1, confirms=False, text="answerax")
        table.met[killer].add("notea")
        table.met[victim] |= {"notea", "answera"}
        game.approve(1)
    else:
        game.kill(killer, victim)
    table.check()
    while not game.status().winners:
        for name, targets in hunts(game).items():
            table.met[name] |= table.names_of(*targets)
        killer, victim = first_pair(game)
        table.met[victim] |= table.names_of(killer)
        game.kill(killer, victim)
    table.check()


def test_a_players_copy_of_the_proof_shows_their_place_and_cannot_be_forged(server):
    table = Table(server, "guild")
    game, name = table.game, table.names[0]
    game.commit("the lottery")
    game.draw("4 8 15")
    first = hunts(game)[name]
    copy = game.proof(early=True, player=name)
    checked = verify_draw(source(json.dumps(copy)), commitment=game.status().commitment)
    assert set(checked.targets[name]) == first
    assert markers(json.dumps(copy)) == table.names_of(name, *first)
    copy["salts"][table.names[1] + " Jr"] = copy["salts"].pop(name)
    with pytest.raises(ValueError, match="NOT verified"):
        verify_draw(source(json.dumps(copy)))


def test_a_winner_is_in_the_table_and_players_are_not_told_who_hunts_whom(server):
    table = Table(server, "senior")
    game = table.game
    game.draw()
    killer, victim = first_pair(game)
    game.kill(victim, killer)  # A stun.
    game.kill(
        *next(pair for n, ts in hunts(game).items() for t in ts if killer not in (pair := (n, t)))
    )
    api = game.link(killer).replace("/games/", "/api/games/").replace("/p/", "/players/")
    timeline = [each["text"] for each in server.get(f"{api}/standings").json()["timeline"]]
    assert [len(markers(line)) for line in timeline] == [0, 1, 1]
    game.end(by_points=True)
    public = server.get(f"/api/games/{table.name}/public").json()
    assert {team["name"] for team in public["teams"]} == {"A team", public["winner"]}
    assert {each["name"] for each in public["leaderboard"]} == {"A player"}
