"""Words as they are pasted and typed: whole screens, numbered lists and look-alike letters."""

import json

import pytest
from screen_texts import FORMS, as_text, side_by_side, terminal
from support import source

from ludometry.hacking import likeness, read_words


@pytest.mark.parametrize("form", FORMS)
def test_the_text_of_a_screen_gives_its_words_joined_across_rows(form):
    for level in ("novice", "advanced", "master"):
        for seed in range(8):
            words, rows = terminal(level, seed)
            assert read_words(source(as_text(FORMS[form](rows)))) == words


def test_real_pasted_text_is_read_from_a_file_an_argument_or_standard_input(cli, corpus):
    folder = corpus / "faults/terminals"
    words = json.loads((folder / "expected.json").read_bytes())["pasted.txt"]["words"]
    text = (folder / "pasted.txt").read_text()
    assert cli.json("hack solve", folder / "pasted.txt")["candidates"] == words
    assert cli.json("hack solve", text)["candidates"] == words
    assert cli.json("hack solve", stdin=text)["candidates"] == words


@pytest.mark.parametrize("reply", ["Likeness={}", "{}/7 correct."])
def test_a_pasted_log_counts_once_and_can_be_corrected(cli, reply):
    words, rows = terminal("advanced", 1)
    first, second, password = words[:3]
    log = [first, "Entry denied.", reply.format(likeness(first, password)), "(#)", "Tries Reset."]
    log += [second, "Entry denied.", reply.format(likeness(second, password))]
    text = as_text(side_by_side(rows, log), left=3)
    tried = [f"--tried={word}={likeness(word, password)}" for word in (first, second)]
    expected = cli.json("hack solve --refilled-after 1", *words, *tried)
    assert cli.json("hack solve", stdin=text) == expected
    assert cli.json("hack solve", tried[0], stdin=text) == expected


def test_a_word_that_lost_a_letter_is_named(cli):
    words, rows = terminal("advanced", 1)
    lines = side_by_side(rows)
    whole = next(word for word in words if word in "\n".join(lines))
    done = cli("hack solve", stdin=as_text(lines).replace(whole, f"{whole[:-1]}|"))
    assert f"left out '{whole[:-1]}'" in done.err


@pytest.mark.parametrize(
    "item", ["{}. {} ", "{} {}\n", "{}.{}\n", "{}: {}, ", "#{} {}\n", "({}) {}\n", "{} - {}\n"]
)
def test_a_list_may_be_numbered_in_any_way(cli, item):
    words = ["HARD", "HERD", "HERO"]
    text = "".join(item.format(*each) for each in enumerate(words, 1))
    assert cli.json("hack solve", stdin=text)["candidates"] == words
    assert cli.json("hack solve", *text.replace("-", "").split())["candidates"] == words


def test_a_number_after_a_word_is_not_dropped_since_it_may_be_a_clue(cli):
    assert "'2' has 1 letter" in cli.refusal("hack solve HARD 2 HERD HERO")


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("POTATOES TOMAT0ES", "'TOMAT0ES' has the digit 0 among Latin letters"),
        ("РАКЕТА KOMETA МОНЕТА", "'KOMETA' has the Latin letter K among Cyrillic letters"),
        ("ŠKOLA KŘÍDA MAMUT", None),
        ("1234 1243 12A4", None),
    ],
)
def test_a_character_that_only_looks_right_gets_a_warning(cli, words, warning):
    done = cli(f"hack solve {words}")
    assert done.status == 0
    assert warning in done.err if warning else not done.err
