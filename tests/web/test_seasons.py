"""Whole games, from a sheet to a winner: over HTTP, by real mail, with a moved clock.

The players know only what they were mailed, and every letter is searched for others' secrets.
"""

import json
import re
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

import anyio
import httpx
import pytest
from clocks import Clock
from posting import Inbox
from serving import SECRET, UMPIRE

from ludometry.assassins.game.storage.file import snapshot
from ludometry.web.app import create_app
from ludometry.web.scheduler import Scheduler

SITE = "https://game.example.org"


class Season:
    def __init__(self, client, site, inbox):
        self.client, self.site, self.inbox = client, site, inbox
        self.scheduler, self.began = Scheduler(site), site.clock()
        self.targets, self.codes, self.keys = {}, {}, {}
        self.letters = defaultdict(list)

    def day(self, number):
        return f"{self.began + timedelta(number):%F}"

    async def call(self, method, path, **request):
        reply = await self.client.request(method, path, **request)
        assert reply.is_success, reply.text
        return reply.json()

    async def umpire(self, path="", **body):
        method = "POST" if body else "GET"
        return await self.call(
            method, f"/api/games/{self.name}{path}", headers=UMPIRE, json=body or None
        )

    async def player(self, name, path, **request):
        own = f"/api/games/{self.name}/players/{self.keys[name]}"
        return await self.call("POST", own + path, **request)

    async def begin(self, sheet, **rules):
        form = {"title": "Season", "timezone": "UTC", "rules": json.dumps(rules)}
        request = {"headers": UMPIRE, "data": form, "files": {"roster": sheet}}
        self.name = (await self.call("POST", "/api/games", **request))["game"]
        return await self.wait(minutes=1)

    async def wait_until(self, day, time):
        moment = datetime.fromisoformat(f"{self.day(day)} {time}Z")
        return await self.wait(seconds=(moment - self.site.clock()).total_seconds())

    async def wait(self, **span):
        """Let the server's clock run, and give the letters that came."""
        for step in (span, {"minutes": 1}):
            self.site.clock.advance(**step)
            await self.scheduler.do_what_is_due()
            await self.scheduler.send_what_is_due("mail")
        assert self.site.trouble == {}
        mail = {name: text.replace("\r", "") for name, text in self.inbox.take().items()}
        hunts = {each["name"]: each["targets"] for each in (await self.umpire())["players"]}
        with snapshot(self.site.file_of(self.name)) as store:
            for name, text in mail.items():
                self._read(name, text)
                person = store.find(name)
                assert set(re.findall(r"\b\w{3}-\w{3}\b", text.split("https:")[0])) <= {person.code}
                assert set(re.findall(r"/p/(\S+)", text)) <= {store.note("link", str(person.id))}
                assert set(re.findall(r"House of (Person \d+)", text)) <= set(hunts[name])
        for name, targets in hunts.items():  # Whoever has targets has been told just those.
            assert not targets or set(self.targets[name]) == set(targets)
        return mail

    def _read(self, name, text):
        self.letters[name].append(text)
        if code := re.search(r"Your kill code is (\S+)\.", text):
            self.codes[name], self.keys[name] = code[1], re.search(r"/p/(\S+)", text)[1]
            self.targets[name] = re.findall(r"^  - (Person \d+)", text, re.MULTILINE)

    async def living(self):
        return [each for each in (await self.umpire())["players"] if each["alive"]]

    async def kinds(self):
        return Counter(each["kind"] for each in (await self.umpire())["events"])


@asynccontextmanager
async def hosting(folder):
    with Inbox() as inbox:
        app = create_app(folder, SECRET, public_url=SITE, mail_server=inbox.server, clock=Clock())
        try:
            async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url=SITE) as web:
                yield Season(web, app.state.site, inbox)
        finally:
            app.state.site.workers.close()


def sheet_of(count, *, team_size):
    rows = [
        f"Person {at},p{at}@example.org,House of Person {at},Team {at // team_size}"
        for at in range(count)
    ]
    return "\n".join(["Name,Email,Address,Team", *rows])


async def hit_by_code(season, killer, victim):
    receipt = await season.player(killer, "/kills", json={"code": season.codes[victim]})
    assert (receipt["victim"], receipt["outcome"]) == (victim, "claimed")
    [claim] = (await season.umpire("/claims"))["claims"]
    return await season.umpire("/events", kind="approve", claim=claim["number"])


async def half_the_teams_score(season):
    """Give the teams that made a kill. No team both kills and is hit."""
    living = await season.living()
    team_of = {each["name"]: each["team"] for each in living}
    scored, hit = set(), set()
    for killer, team in team_of.items():
        victim = season.targets[killer][0]
        if not {team, team_of[victim]} & (scored | hit):
            await hit_by_code(season, killer, victim)
            scored.add(team)
            hit.add(team_of[victim])
    return scored


async def a_senior_game(folder):
    async with hosting(folder) as season:
        calendar = [
            {"at": f"{season.day(3)} 08:00", "do": "purge", "until": f"{season.day(3)} 20:00"},
            {"at": f"{season.day(9)} 09:00", "do": "announce", "text": "School is a safe zone."},
        ]
        sheet = sheet_of(150, team_size=2)
        mail = await season.begin(sheet, preset="senior", details=["Address"], calendar=calendar)
        assert len(mail) == len(set(season.keys.values())) == 150
        assert all(text.count("Address: House of") == 2 for text in mail.values())
        scored = await half_the_teams_score(season)
        await season.wait(hours=1)

        mail = await season.wait_until(3, "08:00")
        living = await season.living()
        assert all("A purge is on" in mail[each["name"]] for each in living)
        killer = next(each for each in living if each["team"] in scored)
        victim = next(
            each["name"]
            for each in living
            if each["team"] in scored - {killer["team"]}
            and each["name"] not in killer["targets"]
            and killer["name"] not in each["targets"]
        )
        done = await hit_by_code(season, killer["name"], victim)
        assert "in the purge" in done["event"]["text"]
        assert "You are out" in (await season.wait(hours=1))[victim]

        old_code = season.codes[victim]
        dispute = await season.player(victim, "/disputes", json={"text": "I was at work."})
        await season.umpire(
            "/events", kind="reject", claim=dispute["number"], ruling="Work is safe."
        )
        assert "does not count. Work is safe." in (await season.wait(hours=1))[victim]
        assert season.codes[victim] != old_code

        mail = await season.wait_until(7, "09:00")
        living = await season.living()
        reminded = {name for name, text in mail.items() if "need 1 more kill" in text}
        assert reminded == {each["name"] for each in living if each["team"] not in scored}

        for week in range(1, 9):  # The server is down as each round ends, and catches up.
            before = dict(season.targets)
            await season.wait_until(7 * week + 2, "12:00")
            state, living = await season.umpire(), await season.living()
            assert {each["team"] for each in living} == scored
            if state["winners"]:
                break
            assert state["round"] == week + 1
            if len(scored) > 3:
                assert not any(set(each["targets"]) & set(before[each["name"]]) for each in living)
            scored = await half_the_teams_score(season)
            await season.wait(hours=1)

        assert state["winners"] == list(scored)
        kinds = await season.kinds()
        assert [kinds[each] for each in ("purge", "end_purge", "announce", "annul")] == [1] * 4
        assert kinds["round"] >= 4
        for letters in season.letters.values():
            assert sum("School is a safe zone." in text for text in letters) == 1
            assert re.search(f"won by {state['winner']}|(has|have) won", letters[-1])
        assert await season.wait(days=30) == {}


async def hit_with_a_note(season, killer, victim, **more):
    return await season.player(
        killer, "/claims", data={"victim": victim, "note": "Got them."} | more
    )


async def confirmed_hit(season, killer, victim):
    claim = await hit_with_a_note(season, killer, victim)
    answered = await season.player(victim, f"/claims/{claim['number']}", json={"action": "confirm"})
    assert answered["state"] == "approved"


async def a_guild_game(folder):
    async with hosting(folder) as season:
        pause = {"at": f"{season.day(10)} 00:00", "do": "pause", "until": f"{season.day(12)} 00:00"}
        purge = {"at": f"{season.day(13)} 00:00", "do": "purge", "until": f"{season.day(13)} 23:00"}
        await season.begin(sheet_of(24, team_size=1), preset="guild", calendar=[pause, purge])
        await season.umpire(
            "/events", kind="join", name="Person 99", email="law@example.org", police=True
        )
        assert "You are of the police" in (await season.wait(hours=1))["Person 99"]

        killer, victim = "Person 0", season.targets["Person 0"][0]
        claim = await hit_with_a_note(season, killer, victim)
        assert list(await season.wait(days=2)) == [victim]
        answer = {"action": "dispute", "text": "It missed."}
        await season.player(victim, f"/claims/{claim['number']}", json=answer)
        await season.umpire("/events", kind="approve", claim=claim["number"], ruling="Two saw it.")
        assert "counts. Two saw it." in (await season.wait(hours=1))[victim]

        mail = await season.wait_until(7, "09:00")
        assert sum("Your deadline is" in text for text in mail.values()) == 23
        mail = await season.wait_until(8, "09:00")
        overdue = [name for name, text in mail.items() if "You are overdue" in text]
        assert len(overdue) == 23  # The one kill was made on the first day, and earned no more.
        outlaw = next(name for name in overdue if name != killer)
        assert f"{outlaw} is overdue, and you may kill them." in mail["Person 99"]
        await confirmed_hit(season, "Person 99", outlaw)

        assert "The game is paused" in (await season.wait_until(10, "09:00"))[killer]
        mail = await season.wait_until(13, "09:00")
        assert "The pause is over" in mail[killer]
        assert "A purge is on" in mail[killer]

        while not (state := await season.umpire())["winners"]:
            await confirmed_hit(season, killer, season.targets[killer][0])
            await season.wait(hours=6)
        assert state["winners"] == [killer]
        assert "You have won." in season.letters.pop(killer)[-1]
        assert all(f"won by {killer}." in letters[-1] for letters in season.letters.values())
        public = await season.call("GET", f"/api/games/{season.name}/public")
        assert set(re.findall(r"Person \d+", json.dumps(public))) == {killer}


@pytest.mark.long
def test_a_senior_game_of_150_in_pairs_runs_to_a_winning_team(tmp_path):
    anyio.run(a_senior_game, tmp_path)


@pytest.mark.long
def test_a_guild_game_runs_to_a_winner(tmp_path):
    anyio.run(a_guild_game, tmp_path)
