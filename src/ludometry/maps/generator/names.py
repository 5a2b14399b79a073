"""Made-up names that can be said aloud, and told apart across a table.

A name is a stem and an ending. No stem is used twice while another is unused, and the regions of
a continent share a family of endings.
"""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

STEMS = [
    "Al",
    "Amb",
    "Ard",
    "Arv",
    "Bal",
    "Bel",
    "Bor",
    "Bram",
    "Brev",
    "Cal",
    "Cam",
    "Cas",
    "Cor",
    "Crem",
    "Dal",
    "Del",
    "Dor",
    "Drum",
    "Dun",
    "Eld",
    "Elv",
    "Em",
    "Esk",
    "Fal",
    "Far",
    "Fen",
    "Fir",
    "Gal",
    "Gar",
    "Glen",
    "Gor",
    "Gren",
    "Hal",
    "Har",
    "Hel",
    "Hol",
    "Il",
    "Ind",
    "Irv",
    "Jal",
    "Jor",
    "Kes",
    "Kir",
    "Kel",
    "Kin",
    "Kov",
    "Lan",
    "Lem",
    "Lin",
    "Lor",
    "Lun",
    "Mal",
    "Mar",
    "Mel",
    "Mir",
    "Mor",
    "Nal",
    "Nar",
    "Nev",
    "Nor",
    "Ol",
    "Or",
    "Osm",
    "Pal",
    "Par",
    "Pel",
    "Quil",
    "Rav",
    "Ral",
    "Ren",
    "Rim",
    "Ros",
    "Sal",
    "Sel",
    "Sil",
    "Sol",
    "Sun",
    "Tal",
    "Tam",
    "Tel",
    "Tir",
    "Tor",
    "Ul",
    "Umb",
    "Urs",
    "Val",
    "Var",
    "Vel",
    "Ver",
    "Vin",
    "Wal",
    "Wen",
    "Wil",
    "Wyn",
    "Yal",
    "Yar",
    "Yor",
    "Zan",
    "Zel",
    "Zor",
]
ENDINGS = (
    ("ara", "essa", "ina", "ona", "ella"),
    ("vik", "und", "dal", "stad", "heim"),
    ("os", "ion", "ene", "yra", "eon"),
    ("ahar", "abad", "azi", "im", "esh"),
    ("ey", "ow", "ham", "wick", "worth"),
    ("oa", "iki", "ama", "uru", "eo"),
    ("ac", "ette", "agne", "oise", "ault"),
    ("ov", "itsa", "ek", "ovo", "ava"),
)
CONTINENTS = [
    "Aurelia",
    "Borea",
    "Caldera",
    "Dravia",
    "Estmark",
    "Faroland",
    "Galdria",
    "Hesperia",
    "Ismara",
    "Jorvia",
    "Kestria",
    "Lyonne",
    "Meridia",
    "Norland",
    "Oriel",
    "Pelagia",
    "Quenda",
    "Rhovia",
    "Solmark",
    "Tyria",
    "Umbria",
    "Vesper",
    "Westria",
    "Zephyra",
]


def joined(stem: str, ending: str) -> str:
    """Join them so that three consonants never meet.

    >>> joined("Amb", "wick"), joined("Amb", "ara"), joined("Bel", "wick")
    ('Amberwick', 'Ambara', 'Belwick')
    """
    return stem + "er" * set((stem[-2:] + ending[0]).lower()).isdisjoint("aeiouy") + ending


def names_for(
    continents: Sequence[int], random: np.random.Generator
) -> tuple[list[str], list[str]]:
    """Name the regions that lie in these continents, and then the continents."""
    families = random.permutation(len(ENDINGS))
    stems = cycle(random.permutation(STEMS).tolist())
    regions: list[str] = []
    for continent in continents:
        stem, endings = next(stems), ENDINGS[families[continent % len(ENDINGS)]]
        turn = len(regions) % len(endings)
        choices = (joined(stem, ending) for ending in (*endings[turn:], *endings[:turn]))
        regions.append(next(name for name in choices if name not in regions))
    return regions, random.permutation(CONTINENTS)[: max(continents) + 1].tolist()
