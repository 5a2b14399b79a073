from .game.rules import Conquest as Conquest
from .playtests import Playtest as Playtest
from .playtests import playtest as playtest
from .search.balancing import Balance as Balance
from .search.balancing import balance as balance
from .search.even_starts import EvenStarts as EvenStarts
from .search.even_starts import even_starts as even_starts
