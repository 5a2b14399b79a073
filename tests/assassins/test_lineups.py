"""What a sheet settles before the draw: what hunters see, and who is grouped or kept apart."""

import pytest
from support import source

from ludometry import InputError
from ludometry.assassins import new_game, read_roster

PRIVATE = ["IP Address", "Billing address", "Dietary notes", "Notes for the organiser", "Room"]


def form(headings):
    rows = [[name, *(f"secret {at}" for at in range(len(headings)))] for name in "ABCD"]
    return "\n".join(map(",".join, [["Name", *headings], *rows]))


@pytest.mark.parametrize("ours", [[], ["ADDRESS"], ["Notes", "Address"]])
def test_a_guilds_hunters_see_only_columns_headed_as_our_sign_ups(cli, write, ours):
    done = cli("assassins game new g.game --preset guild", write(form(PRIVATE + ours)))
    assert cli.json("assassins game rules g.game")["settings"]["details"] == ours
    assert "hunters will see" in done.err
    assert all(f"'{heading}'" in done.err for heading in ours)


def test_a_column_for_hunters_is_not_found_by_a_part_of_its_heading(tmp_path):
    roster = read_roster(source(form(["IP Address", "Dietary notes"])))
    for asked in ({"details": ["Address"]}, {"preset": {"details": ["notes"]}}):
        with pytest.raises(InputError) as refused:
            new_game(tmp_path / "g.game", roster, **asked)
        assert (refused.value.code, refused.value.field) == ("unknown_name", "details")
    game = new_game(tmp_path / "g.game", roster, details=["dietary notes", "2"])
    assert game.rules().settings["details"] == ["Dietary notes", "IP Address"]
