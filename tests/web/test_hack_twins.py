"""The page's solver, practice game and text reader, held to Python's answers."""

import json
import random

import pytest
from hack_site import visiting
from screen_texts import FORMS, as_text, side_by_side, terminal

from ludometry.core.dice import Dice
from ludometry.hacking import explain, likeness, plan, solve
from ludometry.hacking.board import split_words
from ludometry.hacking.confusables import confusables
from ludometry.hacking.pasted import read_pasted
from ludometry.hacking.practice.generator import random_board
from ludometry.hacking.practice.terminal import SIZES, Practice

MODULES = ["solver/advice", "terminal/game", "terminal/conflicts", "practice/terminal"]
MODULES += ["board/pasted", "board/words"]


@pytest.fixture(scope="module")
def in_browser(browser, server):
    """Give a function that maps cases through JavaScript, which has the modules' names in `m`."""
    with visiting(browser, f"{server.base_url}/hack") as page:
        page.evaluate(
            """async (names) => { window.m = Object.assign({}, ...await Promise.all(
                 names.map((name) => import(`/hack/static/hack/${name}.js`)))) }""",
            MODULES,
        )
        yield lambda function, cases: json.loads(
            page.evaluate(
                f"(cases) => JSON.stringify(JSON.parse(cases).map({function}))", json.dumps(cases)
            )
        )


def as_game(words, tried=(), duds=(), refilled_after=None, attempts=4, brackets=0, chance=0.25):
    moves = [{"kind": "guess", "word": word, "likeness": score} for word, score in tried]
    if refilled_after is not None:
        moves.insert(refilled_after, {"kind": "refill"})
    moves += [{"kind": "dud", "word": word} for word in duds]
    pairs = brackets + len(moves) - len(tried)
    settings = {"attempts": attempts, "pairs": pairs, "refillChance": chance}
    return {"words": words, "moves": moves, **settings}


def random_position(seed, most_words):
    dice = random.Random(seed)
    length, count = dice.choice([4, 5, 7]), dice.randint(3, most_words)
    words = random_board(dice.choice(["strings", "words", "similar"]), length, count, Dice(seed))
    password, *wrong = dice.sample(words, count)
    attempts = dice.choice([1, 2, 2, 3, 3, 4])
    guesses = wrong[: dice.randrange(attempts)]
    return {
        "words": words,
        "tried": [(word, likeness(word, password)) for word in guesses],
        "duds": dice.sample(wrong, dice.choice([0, 0, 1, 2])),
        "refilled_after": dice.choice([None, None, dice.randint(0, len(guesses))]),
        "attempts": attempts,
    }


def check_advice(in_browser, positions):
    games = [as_game(**position) for position in positions]
    found = in_browser("(game) => m.advise(m.positionOf(game), 600)", games)
    for position, theirs in zip(positions, found, strict=True):
        ours = solve(refill_chance=position.pop("chance", 0.25), **position)
        assert (theirs["best"], theirs["spendsPair"]) == (ours.best, ours.spend_bracket), position
        assert theirs["isProven"] == ours.proven_optimal
        assert theirs["winChance"] == pytest.approx(ours.win_chance, abs=1e-12)
        assert (theirs["winChance"] == 1) == (ours.win_chance == 1)
        options = {option["word"]: option for option in theirs["options"]}
        assert sorted(options) == sorted(option.word for option in ours.options)
        for option in ours.options:
            twin = options[option.word]
            assert (twin["winChance"], twin["meanGuesses"], twin["isLive"]) == pytest.approx(
                (option.win_chance, option.mean_guesses, option.is_candidate), abs=1e-12
            )
    return found


@pytest.fixture
def real_boards(corpus):
    boards = json.loads((corpus / "hacking/boards.json").read_bytes())
    return [[word.upper() for word in board["words"]] for board in boards]


def test_advice_on_real_boards(in_browser, real_boards):
    check_advice(in_browser, [{"words": w, "attempts": n} for w in real_boards for n in (3, 4)])


@pytest.mark.long
def test_advice_on_real_boards_with_many_pairs(in_browser, real_boards):
    positions = [{"words": words, "attempts": 3, "brackets": 13} for words in real_boards]
    found = check_advice(in_browser, positions)
    assert not any(each["winChance"] == 1 and not each["isProven"] for each in found)


def test_advice_at_random_positions(in_browser):
    large = {
        "words": random_board("words", 6, 60, Dice(1)) + random_board("strings", 6, 5, Dice(1))
    }
    check_advice(in_browser, [large, *(random_position(seed, 24) for seed in range(200))])


def test_advice_at_random_positions_with_brackets(in_browser):
    positions = [
        random_position(seed, 9) | {"brackets": 1 + seed % 4, "chance": [0.25, 0, 0.35][seed % 3]}
        for seed in range(200)
    ]
    found = check_advice(in_browser, positions)
    assert sum(each["spendsPair"] for each in found) > 20
    assert sum(each["countsOnBrackets"] and not each["spendsPair"] for each in found) > 10


def test_plans_and_reasons(in_browser):
    def shape(step):
        replies = [[score, shape(then)] for score, then in step.replies.items()]
        return {"guess": step.guess, "replies": replies}

    positions = [random_position(seed, 14) for seed in range(40)]
    games = [as_game(**position) for position in positions]
    plans = in_browser("(game) => m.plan(m.positionOf(game), 600)", games)
    assert plans == [shape(plan(**position)) | {"isProven": True} for position in positions]
    reasons = in_browser("(game) => game.words.map((word) => m.whyRuledOut(game, word))", games)
    for position, theirs in zip(positions, reasons, strict=True):
        ours = [explain(w, position["words"], tried=position["tried"]) for w in position["words"]]
        assert theirs == [reason if "ruled out" in reason else "" for reason in ours]


def test_a_seed_gives_the_same_practice_game(in_browser):
    cases, expected = [], []
    seeds = [(level, seed) for level in SIZES for seed in (0, 1, 2, 2**53)]
    for level, seed in seeds + [("master", seed) for seed in range(3, 24)]:
        game = Practice(level, seed)
        moves = [str(pair["number"]) for pair in game.to_dict()["brackets"][:4]]
        for move in moves:
            game.play(move)
        moves.append(game.to_dict()["words"][0]["text"])
        game.play(moves[-1])
        rows = game.to_dict()["rows"]
        cases.append([level, str(seed), moves])
        expected.append(
            ["".join(row["text"] for row in rows), int(rows[0]["address"], 0), game.log]
        )
    play = """([level, seed, moves]) => {
      const game = new m.Practice(level, seed);
      for (const move of moves) game.play(move);
      return [game.buffer, game.address, game.log.flat()];
    }"""
    assert in_browser(play, cases) == expected


def test_pasted_text(in_browser):
    texts = ["HARD HERD HERO", "\n".join(random_board("words", 12, 20, Dice(0)))]
    for level in SIZES:
        words, rows = terminal(level, 5)
        texts += [as_text(form(rows)) for form in FORMS.values()]
        log = [
            words[0],
            "Entry denied",
            "2/7 correct.",
            "[]",
            "Tries Reset.",
            words[1],
            "Likeness=O",
        ]
        texts.append(as_text(side_by_side(rows, log)).replace(words[2][:2], "|1"))
        texts += [as_text(side_by_side(rows)[:10]), as_text(" ".join(row) for row in rows[:16])]
        for reply in ("Exact match!", "Entry denied", "No exact match"):
            texts.append(as_text(side_by_side(rows, [*log[:3], words[1], reply]), left=3))
        dudded = [(at, text.replace(words[0], "." * len(words[0]))) for at, text in rows]
        texts.append("\n".join(["Attempts Remaining: ■ ■", *side_by_side(dudded, log[:3])]))
    expected = [read_pasted(text) for text in texts]
    assert expected[:2] == [None, None]
    found = in_browser("(text) => m.readPasted(text)", texts)
    assert found == json.loads(json.dumps([each and vars(each) for each in expected]))
    assert in_browser("(read) => m.allowanceOf(read)", found[2:]) == [
        each.allowance for each in expected[2:]
    ]


def test_typed_lists(in_browser):
    texts = ["1. HARD 2.HERD\n(3) HERO", "#1 HARD\n#2 - 'HERD'", "HARD 2 HERD", "1) 123; 2) 124"]
    texts += [
        "• TOMAT0ES,POTATOES",
        "РАКЕТА|KOMETA\tМОНЕТА",
        "S\u030cKOLA \u200bMAMUT",
        "HA?D HERD",
    ]
    found = in_browser("(text) => m.splitWords(text)", texts)
    assert found == list(map(split_words, texts))
    assert in_browser("(words) => [...m.confusables(words).values()]", found) == list(
        map(confusables, found)
    )
