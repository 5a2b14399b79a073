"""The API for maps. It keeps nothing: each request brings its map, in our format as JSON.

These routes run inside workers.
"""

from fastapi import APIRouter

from ludometry.web.routes.maps import measures, opening, outlines, play, printing, saving

router = APIRouter(prefix="/api/maps", tags=["Maps"])
for part in (opening, saving, printing, measures, outlines, play):
    router.include_router(part.router)
