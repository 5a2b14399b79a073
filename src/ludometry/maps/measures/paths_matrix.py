"""Brandes' sums for many sources at once, as two triangular systems. It needs no compile.

Each source has its own copy of the map, with only the arcs on its shortest paths. With the regions
in order of distance, all copies together are a triangular matrix A. The counts of paths then solve
(I - A) paths = sources, and the credit solves the transposed system. The memory grows with sources
times borders, so this serves small maps, and `paths_kernel.py` the others.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import spsolve_triangular

from ludometry.maps.network import Floats, Network


def sweep_at_once(
    network: Network, sources: NDArray[np.uint32], ends: NDArray[np.uint32]
) -> tuple[Floats, Floats, Floats]:
    """Give what the kernel's `sweep` gives."""
    matrix, size, copies = network.matrix, network.size, np.arange(len(sources))
    tails, heads = network.arcs()
    distance = csgraph.dijkstra(matrix, indices=sources)
    is_reached = np.isfinite(distance)
    is_tight = is_reached[:, tails] & (distance[:, tails] + matrix.data == distance[:, heads])
    copy, arcs = np.nonzero(is_tight)
    near, far = copy * size + tails[arcs], copy * size + heads[arcs]
    origins, shape = copies * size + sources, (distance.size, distance.size)

    def joined(values: Floats, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> sparse.sparray:
        return sparse.csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)

    keys = [distance]
    if (is_free := distance.flat[near] == distance.flat[far]).any():  # As few of those as may be.
        frees = csgraph.dijkstra(joined(1.0 * is_free, near, far), indices=origins, min_only=True)
        keys.insert(0, frees.reshape(distance.shape))
        kept = frees[near] + is_free == frees[far]
        near, far, arcs = near[kept], far[kept], arcs[kept]
    order = (np.lexsort(keys) + size * copies[:, None]).ravel()
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    steps = sparse.eye_array(len(order)) - joined(np.ones(len(arcs)), rank[far], rank[near])

    def solved(system: sparse.sparray, given: Floats, *, lower: bool) -> Floats:
        return np.asarray(spsolve_triangular(system, given[order], lower, unit_diagonal=True)[rank])

    paths = solved(steps, np.bincount(origins, minlength=len(order)).astype(float), lower=True)
    wanted = is_reached.ravel()
    if len(ends):
        wanted = wanted & np.isin(np.arange(len(order)), copies * size + ends)
    per_path = solved(steps.T, wanted / np.maximum(paths, 1), lower=False)
    with np.errstate(invalid="ignore"):  # The caller refuses counts that overflow.
        flow = paths[near] * per_path[far]
    is_passing = near != origins[near // size]
    sums = np.stack(
        [
            np.bincount(near[is_passing] % size, flow[is_passing], size),
            distance.sum(axis=0, where=is_reached),
            is_reached.sum(axis=0) - np.bincount(sources, minlength=size),
        ]
    )
    longest = distance[copies, ends] if len(ends) else distance.max(1, where=is_reached, initial=0)
    return sums, np.bincount(arcs, flow, len(tails)).astype(float), longest
