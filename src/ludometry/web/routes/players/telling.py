"""How views become replies, and errors lose what is for the umpire alone."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from ludometry.assassins.game.notify.page import OwnClaim, PlayerPage
from ludometry.assassins.game.views.audiences import OpenTarget
from ludometry.assassins.game.views.results import Conditions, Results
from ludometry.errors import InputError
from ludometry.web.replies import players as replies
from ludometry.web.server.problems import Refusal

_ABOUT_THE_FILE = ("no_such_game", "bad_file", "damaged_game", "game_unusable", "newer_format")


@contextmanager
def discreetly() -> Iterator[None]:
    """Messages about the game's file are for the umpire, and name it."""
    try:
        yield
    except InputError as error:
        if error.code not in _ABOUT_THE_FILE:
            raise Refusal(str(error), code=error.code, field=error.field) from None
        raise Refusal(
            "the game cannot be opened just now. Tell the umpire.", code="game_unusable", status=503
        ) from None


def api_of(game: str, key: str) -> str:
    return f"/api/games/{game}/players/{key}"


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None


def _news(entries: Iterable[tuple[datetime, str]]) -> list[replies.News]:
    return [replies.News(time=_iso(time) or "", text=text) for time, text in entries]


def _topics(pairs: Iterable[tuple[str, str]]) -> list[replies.Topic]:
    return [replies.Topic(topic=topic, text=text) for topic, text in pairs]


def _conditions(conditions: Conditions) -> replies.Conditions:
    times = {key: _iso(at) for key, at in vars(conditions).items() if isinstance(at, datetime)}
    return replies.Conditions.model_validate(vars(conditions) | times)


def _open_targets(people: Iterable[OpenTarget]) -> list[replies.OpenTarget]:
    return [replies.OpenTarget(**vars(person)) for person in people]


def claim_reply(claim: OwnClaim, api: str) -> replies.OwnClaim:
    return replies.OwnClaim(
        number=claim.number,
        mine=claim.is_mine,
        other=claim.other,
        attempt=claim.is_attempt,
        happened=claim.happened.isoformat(timespec="seconds"),
        state=claim.state,
        note=claim.note,
        link=claim.link,
        photo=f"{api}/claims/{claim.number}/photo" if claim.has_photo else None,
        evidence=[replies.Evidence(**vars(each)) for each in claim.evidence],
        answer=claim.answer,
        ruling=claim.ruling,
    )


def briefing_reply(own: PlayerPage, api: str) -> replies.Briefing:
    briefing, person = own.briefing, own.briefing.player
    quarries = [
        replies.Quarry(
            name=quarry.name,
            team=quarry.team,
            details=_topics(quarry.details),
            photo=f"{api}/photos/{quarry.id}" if quarry.has_photo else None,
        )
        for quarry in briefing.quarries
    ]
    return replies.Briefing(
        title=briefing.title,
        name=person.name,
        pseudonym=person.pseudonym,
        alive=person.alive,
        kills=person.kills,
        code=person.code,
        targets=list(briefing.targets),
        deadline=_iso(briefing.deadline),
        won=briefing.has_won,
        stage=own.stage,
        fate=own.fate,
        winners=list(briefing.winners),
        points=person.points,
        quarries=quarries,
        team=briefing.team.name,
        teammates=[replies.Teammate(name=name, alive=alive) for name, alive in briefing.team.mates],
        round_kills=briefing.team.round_kills,
        overdue=own.is_overdue,
        paused=person.is_paused,
        stunned_until=_iso(own.stunned_until),
        conditions=_conditions(own.conditions),
        open_targets=_open_targets(own.open_targets),
        claims=[claim_reply(claim, api) for claim in own.claims],
        news=_news((each.time, each.text) for each in own.news),
        rules=_topics(own.rules_in_words),
        invitation=own.invitation,
        proof=own.proof,
    )


def results_reply(results: Results) -> replies.Results:
    bulletin, draw = results.bulletin, results.bulletin.draw
    scored = zip(results.leaderboard, bulletin.points, strict=True)
    return replies.Results(
        title=results.title,
        winner=results.winner,
        winners=list(results.winners),
        leaderboard=[
            replies.Leader(name=name, kills=kills, alive=alive, points=points)
            for (name, kills, alive), points in scored
        ],
        timeline=_news(results.timeline),
        commitment=results.commitment,
        teams=[
            replies.TeamStanding(
                name=team.name,
                size=team.size,
                alive=team.alive,
                kills=team.kills,
                points=team.points,
            )
            for team in bulletin.teams
        ],
        conditions=_conditions(bulletin.conditions),
        open_targets=_open_targets(bulletin.open_targets),
        announcements=_news(bulletin.announcements),
        rules=_topics(bulletin.rules),
        takes_sign_ups=bulletin.takes_sign_ups,
        draw=(
            replies.SealedDraw(source=draw.source, public=draw.public, proof=draw.proof)
            if draw
            else None
        ),
    )
