"""The built-in games. Each file here imports nothing of ours, and is run as a designer's own is."""

CONQUEST = "conquest"
BUILT_IN = {
    CONQUEST: "Armies fight for regions and continents, as in Risk.",
    "area-control": "Cubes spread from each home, and majorities score regions and continents.",
    "routes": "Players claim routes to join the cities on their tickets.",
}
