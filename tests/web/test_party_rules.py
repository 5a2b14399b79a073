"""The party page's links, rules and dealing, held to Python's and to the stored format."""

import base64
import hashlib
import json
import os
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import segno
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from hack_site import visiting
from PIL import Image
from scipy.ndimage import gaussian_filter
from support import DATA
from zxingcpp import read_barcodes

from benchmarks.renderings import warped
from ludometry.assassins import deal, new_game
from ludometry.assassins.designs.table import tabled_design
from ludometry.assassins.party.links import card_fragments
from ludometry.drawing import qr

MODULES = ["links", "play", "dealing", "inbox", "qr/code", "qr/finder", "qr/layout"]
SIMULATION = Path(__file__).with_name("party_simulation.js").read_text(encoding="utf-8")
SAMPLES = json.loads((DATA / "party-links-1.json").read_text(encoding="utf-8"))
FUZZ = int(os.environ.get("LUDOMETRY_FUZZ", "1"))
# Ada hunts Bo and Cy, Bo hunts Cy and Di, and so on round.
NAMES = ["Ada", "Bo", "Cy", "Di", "Eve", "Fitzwilliam Darcy of Pemberley"]
TARGETS = [[(at + 1) % 6, (at + 2) % 6] for at in range(6)]
HELPERS = """
  window.phone = async (link) => ({ card: await m.readLink(link), inbox: [] });
  window.hunted = ({ card }) => m.liveTargets(card).map((each) => each.name).sort();
  window.give = async (to, link) => (await m.receive(to, await m.readLink(link))).outcome;
  window.accept = (player) => m.answerOffer(player, m.offerOf(player), true);
  window.chat = (from, state) => m.chatLink({ ...from.card, state });
"""


@pytest.fixture(scope="module")
def js(browser, server):
    """Give a function that runs a function's body in the page, with its modules' names in `m`."""
    with visiting(browser, f"{server.base_url}/party/") as page:
        page.evaluate(
            f"""async (names) => {{ window.m = Object.assign({{}}, ...await Promise.all(
                  names.map((name) => import(`/party/static/party/${{name}}.js`))));
                {HELPERS} }}""",
            MODULES,
        )
        yield lambda body, **values: json.loads(
            page.evaluate(
                f"async (json) => {{ const {{ {', '.join(values)} }} = JSON.parse(json);"
                f"return JSON.stringify(await (async () => {{ {body} }})()) }}",
                json.dumps(values),
            )
        )


@pytest.fixture
def six(js):
    """Run a script in which the six players' phones have their names."""
    start = "const [ada, bo, cy, di, eve, fitz] = await Promise.all(links.map(phone));"
    return lambda body, **more: js(start + body, links=card_fragments(NAMES, TARGETS), **more)


def test_links_of_version_1_still_open(js):
    seen = js(
        """const player = await phone(s.card);
        const seen = [player.card.name, hunted(player), await give(player, s.hand_over)];
        await accept(player);
        seen.push(hunted(player), await give(player, s.out), await give(player, s.leaving));
        seen.push(hunted(player), hunted(await phone(s.restoring)));
        return [...seen, m.stillIn(player.card)]""",
        s=SAMPLES,
    )
    assert seen == [
        *("Ada", ["Bo", "Zoë"], "offered", ["Zoë", "李雷"], "crossed_off", "inherited"),
        *(["Eve", "Fitz"], ["Eve", "Fitz"], 3),
    ]


def test_python_and_the_page_write_the_same_link(js):
    names = ["<b>Zoë</b>", "مريم", "é" * 70, *(f"Player {at}" for at in range(200))]
    cards = deal(names, targets=3, site="https://example.org").players
    read = js(
        """return Promise.all(links.map(async (link) => {
          const player = await phone(link);
          return [player.card.name, hunted(player), await m.cardLink(player.card)] }))""",
        links=[card.link for card in cards],
    )
    assert read == [
        [card.name, sorted(card.targets), card.link[card.link.index("#") :]] for card in cards
    ]


@pytest.mark.parametrize(("players", "each"), [(8, 1), (12, 2), (12, 3)])
def test_targets_agree_with_the_engines_after_every_kill(js, tmp_path, players, each):
    names, dice = [f"Player {at}" for at in range(players)], random.Random(each)
    game = new_game(tmp_path / "a.game", names, targets=each, rule="inherit", seed=each)

    def targets():
        alive = [one for one in game.status().players if one.alive]
        return {one.name: sorted(one.targets) for one in alive}

    kills, expected = [], [targets()]
    while hunts := [(one, other) for one, own in expected[-1].items() for other in own]:
        kills.append(dice.choice(hunts))
        game.kill(*kills[-1])
        expected.append(targets())
    seen = js(
        """const all = await Promise.all(links.map(phone));
        const alive = new Map(all.map((player) => [player.card.name, player]));
        const seen = [];
        for (const [killer, victim] of kills) {
          const dead = alive.get(victim);
          alive.delete(victim);
          for (const player of alive.values()) await give(player, await chat(dead, "killed"));
          await give(alive.get(killer), await m.handOverLink(dead.card));
          if (m.offerOf(alive.get(killer))) await accept(alive.get(killer));
          seen.push(Object.fromEntries([...alive].map(([name, one]) => [name, hunted(one)])));
        }
        return seen""",
        links=card_fragments(names, [list(map(names.index, expected[0][one])) for one in names]),
        kills=kills,
    )
    assert len(kills) >= players - 3
    assert seen == expected[1:]


def simulated(js, games):
    play = f"const play = {SIMULATION}; return Promise.all(games.map((game) => play(m, game)))"
    return js(play, games=games)


def test_every_game_has_one_winner_whatever_goes_wrong(js):
    sizes = [(3, 1), (3, 2), (5, 2), (8, 1), (12, 2), (12, 3), (20, 3), (16, 5)] * 4 * FUZZ
    games = [{"players": n, "targets": t, "seed": seed} for seed, (n, t) in enumerate(sizes)]
    played = simulated(js, games)
    assert {(each["alive"], each["winners"], each["faults"]) for each in played} == {(1, 1, 0)}
    happened = sum(map(Counter, played), Counter())
    assert set(happened) >= {"by_outlaws", "left", "vanished", "wiped", "mutual"}


def test_without_outlaws_players_would_be_left_with_nobody_to_hunt(js):
    games = [{"players": 12, "targets": 2, "seed": at, "hasOutlaws": False} for at in range(8)]
    assert any(each["alive"] > 1 for each in simulated(js, games))


def test_a_hand_over_twice_early_astray_or_from_another_game_does_no_harm(six):
    seen = six(
        """const [ofBo, ofDi] = [await m.handOverLink(bo.card), await m.handOverLink(di.card)];
        const stranger = await m.handOverLink((await phone(other)).card);
        const seen = [await give(ada, ofDi), await give(ada, stranger), await give(bo, ofBo)];
        seen.push(await give(ada, ofBo), await give(fitz, ofBo), hunted(ada), hunted(bo));
        await m.answerOffer(fitz, m.offerOf(fitz), false);
        await accept(ada);
        await accept(ada);
        return [...seen, await give(ada, ofBo), hunted(ada), hunted(fitz), ada.inbox]""",
        other=card_fragments(NAMES, TARGETS)[1],
    )
    assert seen == [
        *("not_your_target", "other_game", "own", "offered", "offered", ["Bo", "Cy"]),
        *(["Cy", "Di"], "repeated", ["Cy", *NAMES[4:]], ["Ada"], []),
    ]


def test_a_late_hand_over_is_passed_on_by_a_killer_who_is_out(six):
    seen = six(
        """await give(fitz, await m.handOverLink(ada.card));
        await accept(fitz);
        m.setState(ada.card, "killed");
        await give(ada, await m.handOverLink(cy.card));
        await accept(ada);
        await give(fitz, await m.handOverLink(ada.card));
        await accept(fitz);
        return hunted(fitz)"""
    )
    assert seen == ["Bo", "Cy", "Di", "Eve"]


def test_a_targets_printed_card_serves_as_their_hand_over(six):
    seen = six(
        """await m.takeLinks({ players: [ada], deals: [], unclaimed: [] }, links[1], ada);
        await accept(ada);
        return hunted(ada)"""
    )
    assert seen == ["Cy", "Di"]


def test_an_older_link_takes_nothing_away_and_a_newer_one_brings_its_changes(six):
    seen = six(
        """const dealt = structuredClone(ada.card);
        await give(ada, await chat(bo, "left"));
        const { card } = await phone(await m.cardLink(ada.card));
        return [m.merged(card, dealt), m.merged(dealt, card)].map((card) => hunted({ card }))"""
    )
    assert seen == [["Cy", "Di"]] * 2


def bytes_in(fragment):
    return base64.urlsafe_b64decode(fragment[4:-6] + "==")


def opened(fragment, kind, key):
    """Open a message as the format's page says, with another implementation of the cipher."""
    whole = bytes_in(fragment)
    try:
        return AESGCM(key).decrypt(whole[7:19], whole[19:], kind.encode() + whole[:7])
    except InvalidTag:
        return None


def test_only_hunters_can_open_a_message_and_a_victims_tells_them_no_target(six):
    *cards, out, leaving = six(
        "return [...links, await chat(bo, 'killed'), await chat(bo, 'left')]"
    )
    secrets = [bytes_in(card)[7:23] for card in cards]
    assert len(set(secrets)) == len(NAMES)
    for at, card in enumerate(map(bytes_in, cards)):
        assert [name for name in NAMES[4:] if name.encode() in card] == [
            NAMES[each] for each in (4, 5) if each in (at, *TARGETS[at])
        ]
        assert [each for each in secrets if each in card] == [secrets[at]]
        # Try as a key whatever the card or the public message holds, and the hash of that.
        known = card + bytes_in(out)
        runs = [known[start : start + 16] for start in range(len(known) - 15)]
        keys = runs + [hashlib.sha256(run).digest()[:16] for run in runs]
        is_entitled = at == 1 or 1 in TARGETS[at]
        assert any(opened(leaving, "leaving", key) for key in keys) == is_entitled
        assert {opened(out, "out", key) for key in keys} - {None} == (
            {secrets[1]} if is_entitled else set()
        )


def test_a_messages_length_gives_no_name_away(six):
    lengths = six(
        "return Promise.all([ada, di].map(async (it) => (await chat(it, 'left')).length))"
    )
    assert lengths[0] == lengths[1]


def test_a_message_that_its_sender_did_not_make_is_refused(six):
    seen = six(
        """const made = await m.chatLink({ ...di.card, number: bo.card.number, state: "killed" });
        const real = await m.readLink(await m.handOverLink(bo.card));
        const relabelled = (await m.receive(ada, { ...real, kind: "leaving" })).outcome;
        const seen = [await give(ada, made), await give(bo, made)];
        return [...seen, relabelled, hunted(ada), bo.card.state]"""
    )
    assert seen == ["forged", "forged", "forged", ["Bo", "Cy"], "in"]


def test_every_cut_or_slip_in_a_link_is_called_damage(js):
    link = SAMPLES["card"]
    spoiled = [link[:end] for end in range(1, len(link))]
    spoiled += [link[:at] + "xy"[link[at] == "x"] + link[at + 1 :] for at in range(1, len(link))]
    codes = js(
        """const kept = { players: [], deals: [], unclaimed: [] };
        const codeOf = (link) => m.takeLinks(kept, link).catch(({ code }) => code);
        return Promise.all(links.map(codeOf))""",
        links=[*spoiled, link.replace("#v1", "#v2"), "Hello"],
    )
    assert codes == ["damaged"] * len(spoiled) + ["newer", "no_link"]


def test_the_page_has_pythons_designs(js):
    sizes = [(3, 1), (3, 2), (12, 3), (53, 4), (60, 2), (100, 3), (288, 5), (300, 1), (300, 3)]
    designs = js("return sizes.map((size) => m.designOf(...size))", sizes=sizes)
    assert designs == [list(map(list, tabled_design(*size).targets)) for size in sizes]


@pytest.mark.parametrize(("players", "each", "size"), [(12, 3, 2), (12, 2, 3), (300, 3, 60)])
def test_groups_are_kept_apart(js, players, each, size):
    groups = [list(range(start, start + size)) for start in range(0, players, size)]
    hunted = js(
        """const cards = await m.deal(names, each, groups);
        return cards.map((card) => card.targets.map((target) => target.number))""",
        names=list(map(str, range(players))),
        each=each,
        groups=groups,
    )
    assert Counter(one for row in hunted for one in row) == dict.fromkeys(range(players), each)
    assert all(at // size != one // size for at, row in enumerate(hunted) for one in row)


def test_every_seating_is_about_as_likely(js):
    seatings = js("return Array.from({ length: 2400 }, () => m.seating(m.designOf(4, 1), []))")
    counts = Counter(map(tuple, seatings))
    assert len(counts) == 24
    assert 40 < min(counts.values()) <= max(counts.values()) < 170  # Six deviations from 100.


def test_pasted_lists_give_their_names(js):
    lists = ["Ada, Bo Li; Cy", "1. Ada\r\n2) Bo  Li,\n\n- Cy\n\u200b", "Ada\tBo Li\tCy\n"]
    lists += ["Ada, Bo Li and Cy", "Ada, Bo Li, and Cy"]
    assert js("return lists.map(m.namesIn)", lists=lists) == [["Ada", "Bo Li", "Cy"]] * 5
    mixed = "Ada, Bo, Cy\nLi, Di,\nEve and Flo"
    names = ["Ada", "Bo", "Cy", "Li, Di", "Eve and Flo"]
    assert js("return m.namesIn(mixed)", mixed=mixed) == names


def text_of(length):
    return "".join(random.Random(length).choices("abcdefgh-_#/:XYZ", k=length))


def test_full_qr_codes_of_every_version_are_segnos(js):
    """Segno pads a code that is not full in its own way."""
    bits = [segno.consts.SYMBOL_CAPACITY[v][segno.consts.ERROR_LEVEL_L] for v in range(1, 41)]
    texts = [text_of(each // 8 - (2 if at < 9 else 3)) for at, each in enumerate(bits)]
    *codes, too_long = js("return texts.map(m.encode)", texts=[*texts, texts[-1] + "x"])
    for text, code in zip(texts, codes, strict=True):
        assert np.array_equal(code, segno.make_qr(text, error="l", mask=2).matrix)
    assert too_long is None


def test_the_page_reads_printed_codes_that_change_between_modes(js):
    dice = random.Random(1)
    parts = [
        "".join(dice.choices(letters, k=dice.randrange(1, 40)))
        for letters in ["0123456789", "ABCXYZ09-/:.", "abc_#"] * 40
    ]
    texts = ["".join(parts[:count]) for count in (*range(1, 14), 30, 120)]
    codes = [qr.bars(text, "[{x},{y},{width}],") for text in texts]
    assert min(side for _, side in codes) < 57 < codes[-2][1] < 125 < codes[-1][1]
    read = js(
        """return codes.map(([bars, side]) => m.decode(m.layoutOf((side - 17) / 4), (x, y) =>
          bars.some((bar) => bar[1] === y && bar[0] <= x && x < bar[0] + bar[2])))""",
        codes=[(json.loads(f"[{bars[:-1]}]"), side) for bars, side in codes],
    )
    assert read == texts


def photograph(code, seed):
    """Give a dim, blurred and noisy picture of a code, at an angle and with a smudge on it."""
    dice = np.random.default_rng(seed)
    flat = np.kron(210.0 - 160 * np.pad(code, 4), np.ones((8, 8)))
    flat[200:216, 200:232] = 120
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    seen = np.roll(corners, seed, axis=0) * 380 + 50 + dice.uniform(-20, 20, (4, 2))
    picture = gaussian_filter(warped(Image.fromarray(np.float32(flat)), seen, (480, 480)), 1.2)
    picture = picture * np.linspace(0.6, 1.1, 480) + dice.normal(0, 5, picture.shape)
    return picture.clip(0, 255).astype(np.uint8)


def test_zxing_and_the_page_read_the_pages_codes_from_a_photograph(js):
    texts = [text_of(length) for length in (120, 200, 260, 300)]
    codes = js("return texts.map(m.encode)", texts=texts)
    pictures = [photograph(code, seed) for seed, code in enumerate(codes)]
    assert [read_barcodes(each)[0].text for each in pictures] == texts
    half_hidden = np.where(np.arange(480)[:, None] // 120 == 2, 0, pictures[0]).astype(np.uint8)
    read = js(
        """return pictures.map((grey) => m.scan({ width: 480, height: 480,
          data: [...atob(grey)].flatMap((it) => Array(4).fill(it.charCodeAt(0))) }))""",
        pictures=[base64.b64encode(each.tobytes()).decode() for each in [*pictures, half_hidden]],
    )
    assert read == [*texts, None]
