from .game.rules import Conquest as Conquest
from .playtests import playtest as playtest
from .results import Balance as Balance
from .results import EvenStarts as EvenStarts
from .results import Playtest as Playtest
from .search.balancing import balance as balance
from .search.even_starts import even_starts as even_starts
