"""Fair targets for games of Assassins. The circulant score is Drew Fisher's."""

from ludometry.assassins.assignment import Assignment, assign
from ludometry.assassins.design import Design, circulant
from ludometry.assassins.designer import best_design
from ludometry.assassins.recommendation import Recommendation, advise
from ludometry.assassins.roster import Roster, read_roster
from ludometry.assassins.simulation import Simulation, simulate

__all__ = [
    "Assignment",
    "Design",
    "Recommendation",
    "Roster",
    "Simulation",
    "advise",
    "assign",
    "best_design",
    "circulant",
    "read_roster",
    "simulate",
]
