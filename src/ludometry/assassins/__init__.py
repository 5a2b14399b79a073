"""Fair targets for games of Assassins. The circulant score is Drew Fisher's."""

from ludometry.assassins.assignment import Assignment, assign
from ludometry.assassins.design import Design, circulant
from ludometry.assassins.roster import Roster, read_roster

__all__ = ["Assignment", "Design", "Roster", "assign", "circulant", "read_roster"]
