"""The API for running a game. All of it needs the umpire's secret, or the game's own key."""

from fastapi import APIRouter

from ludometry.web.routes.umpire.agenda import router as _agenda
from ludometry.web.routes.umpire.events import router as _events
from ludometry.web.routes.umpire.people import router as _people
from ludometry.web.routes.umpire.running import router as _running

router = APIRouter()
for _part in (_running, _events, _agenda, _people):
    router.include_router(_part)
