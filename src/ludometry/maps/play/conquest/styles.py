"""The styles of play. Each is a set of weights for the casual player, or for the planner."""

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
_PLANNERS = {
    "strategist": "plans; lets rivals wear each other down, and strikes at the strongest",
    "warlord": "plans; takes more risks, to break a bonus or put a rival out",
    "steward": "plans; values income most, and takes a continent early",
    "marshal": "plans; gathers land early, and attacks only at very good odds",
}
TRAITS = {
    "horizon": (2.9, 3.2, 6, 3.5),
    "land": (0.12, 0.12, 0.12, 0.5),
    "progress": (0.13, 0.13, 0.13, 0.1),
    "spite": (0.055, 0.08, 0.03, 0.07),
    "envy": (1.1, 1.1, 1, 0.7),
    "spoil": (1.7, 2.3, 1.2, 3),
    "kill": (0.5, 7, 0.5, 4),
    "caution": (31, 24, 31, 45),
    "guard": (0.39, 0.39, 0.45, 0.25),
    "exposure": (1.1, 1, 1.1, 1.4),
    "clash": (0.66, 0.7, 0.66, 0.5),
    "fear": (7, 7, 10, 15),
    "idle": (0.2, 0.2, 0.1, 0.3),
    "patience": (6, 7, 7, 7),
}
"""Each field of a `Temperament`, for the planners in turn."""
WEIGHTS = tuple(weights for _, weights in _STYLES.values())
"""Each casual style's fields of a `Style`."""
DESCRIPTIONS = {name: text for name, (text, _) in _STYLES.items()} | _PLANNERS
NAMES = tuple(DESCRIPTIONS)
PLANNERS = tuple(_PLANNERS)
MIX = (*NAMES[:6], *PLANNERS[:3])
"""The styles that play unless others are named."""
HELD_OUT_STYLE, HELD_OUT_PLANNER = "leveller", "marshal"
"""The styles that are kept out of every search, so that they can judge what it finds."""
