"""The styles of play. Each is a set of weights for the kernel's one simple player."""

_STYLES: dict[str, tuple[str, dict[str, float]]] = {
    "builder": (
        "completes the continent of which it has most",
        {"weak": 0.3, "whole": 12, "mass": 0.1, "margin": 1},
    ),
    "opportunist": (
        "takes the weakest neighbour, wherever that is",
        {"weak": 1, "mass": 0.2, "margin": 1},
    ),
    "raider": (
        "marches on the nearest rival, and attacks at even odds",
        {"weak": 0.2, "rival": 4, "near": 1.5, "spoil": 1, "mass": 0.2},
    ),
    "keeper": (
        "keeps its borders short and guarded, and attacks only at good odds",
        {
            "weak": 0.5,
            "whole": 3,
            "compact": 0.7,
            "rival": -1,
            "odds": 1.5,
            "margin": 0,
            "retreat": 1,
            "guard": 0.5,
            "rear": 0.5,
        },
    ),
    "banker": (
        "goes for the most income for the fewest regions, and breaks rivals' bonuses",
        {
            "weak": 0.5,
            "income": 3,
            "spoil": 1.5,
            "mass": 0.3,
            "odds": 1.2,
            "retreat": 0.7,
            "rear": 0.3,
        },
    ),
    "sentry": (
        "meets each threat with armies, and attacks only when well ahead",
        {"weak": 0.7, "whole": 6, "rival": 1, "mass": 0.1, "margin": 2, "guard": 0.6},
    ),
    "leveller": (
        "turns on whoever has the most regions",
        {
            "weak": 0.5,
            "whole": 5,
            "leader": 3,
            "spoil": 0.5,
            "mass": 0.1,
            "margin": 2,
            "guard": 0.34,
        },
    ),
    "random": ("places and attacks at random", {"noise": 1000, "odds": 0}),
}
NAMES = tuple(_STYLES)
DESCRIPTIONS = {name: text for name, (text, _) in _STYLES.items()}
WEIGHTS = tuple(weights for _, weights in _STYLES.values())
"""Each style's fields of the kernel's `Style`."""
MIX = NAMES[:6]
"""The styles that play unless others are named."""
HELD_OUT_STYLE = "leveller"
"""The style that is kept out of every search, so that it can judge what a search finds."""
