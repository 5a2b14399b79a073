"""The words of a letter."""

from collections.abc import Iterator, Sequence

from ludometry.assassins.game.notify.briefings import Briefing
from ludometry.assassins.game.notify.mail.bulletins import Bulletin
from ludometry.assassins.game.rules.times import show_moment
from ludometry.core.words import listed


def compose(
    name: str, briefing: Briefing, news: Sequence[Bulletin], *, in_full: bool
) -> tuple[str, str]:
    """Give a subject and a body. Only a letter `in_full` repeats the targets and the code."""
    paragraphs = [f"{name},", *(bulletin.text for bulletin in news)]
    is_playing = briefing.player.alive and not briefing.winners
    if in_full and briefing.has_won and briefing.player.alive:
        subject = "you have won"
        paragraphs.append(_victory(briefing))
    elif in_full and not briefing.player.alive and not briefing.has_won:
        subject = "you are out"
        paragraphs.insert(1, _farewell(briefing))
    elif in_full and is_playing:
        subject = "your orders" if briefing.player.is_police else "your targets"
        paragraphs += [_orders(briefing), "\n".join(_own_facts(briefing))]
    else:
        subject = news[0].subject if news else "the game is over"
        paragraphs += [_page(briefing)] if briefing.link else []
    return subject, "\n\n".join(paragraphs) + "\n"


def _victory(briefing: Briefing) -> str:
    if len(briefing.winners) > 1:
        return f"The game is over. You have won, and the win is shared: {listed(briefing.winners)}."
    if briefing.team.name:
        return f"The game is over, and your team, {briefing.team.name}, has won."
    if briefing.is_last_standing:
        return "You are the last one standing. You have won."
    return "The game is over, and you have won."


def _farewell(briefing: Briefing) -> str:
    if playing := [name for name, is_alive in briefing.team.mates if is_alive]:
        return f"You are out of the game. Your team is still in it, with {listed(playing)}."
    return "You are out of the game. Thank you for playing."


def _orders(briefing: Briefing) -> str:
    if briefing.player.is_police:
        return "You are of the police, who hunt outlaws and nobody else."
    lines = ["Your targets, which replace any earlier ones:", ""]
    for quarry in briefing.quarries:
        lines.append(f"  - {quarry.label}")
        lines += [f"      {heading}: {text}" for heading, text in quarry.details]
    return "\n".join(lines if briefing.quarries else [*lines, "  None for now."])


def _own_facts(briefing: Briefing) -> Iterator[str]:
    if briefing.deadline:
        yield f"Make a kill by {show_moment(briefing.deadline)}."
    if briefing.team.mates:
        mates = listed(name for name, _ in briefing.team.mates)
        yield f"Your team is {briefing.team.name}, with {mates}."
    if briefing.player.pseudonym:
        yield f"You play as {briefing.player.pseudonym}."
    yield f"Your kill code is {briefing.player.code}. Give it only to whoever kills you."
    if briefing.link:
        yield _page(briefing)


def _page(briefing: Briefing) -> str:
    return f"Your private page: {briefing.link}"
