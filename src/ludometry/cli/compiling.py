"""`ludometry compile`: fill the cache of compiled code, so that no later command waits for it."""

from collections.abc import Callable

from ludometry.cli.output import remark
from ludometry.core.notices import Listener, listening


def conquest() -> None:
    from ludometry import maps
    from ludometry.maps.play import playtest

    playtest(maps.read_map("petersen"), players=2, games=10)


def the_others() -> None:
    """Each input is just too large to run as plain Python."""
    from ludometry import assassins, maps
    from ludometry.maps.measures.centrality import measure
    from ludometry.maps.network import network_of

    measure(network_of(maps.read_map("petersen")), 1, compiled=True)
    assassins.simulate(assassins.best_design(301, 3, budget=0.01), games=100)


def _quietly(work: Callable[[], None]) -> None:
    with listening(Listener(lambda _: None, lambda *_: None)):
        work()


def compile_kernels() -> None:
    """Compile the fast routines now, and not when each is first needed.

    Example: ludometry compile
    """
    from concurrent.futures import ProcessPoolExecutor

    remark("Compiling the fast routines. This takes about 15 seconds, the first time only.")
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(_quietly, [conquest, the_others]))
