"""A sum modulo 2 of numbered cells, whose greatest is at hand: a bit for each, under four levels of summary."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from treeviewer.model.arrays import Ints
from treeviewer.runtime.jit import inlined
from treeviewer.tracing.grey.cubical.neighbours import Whole

_LEVELS = 5


def empty_chain(cells: int) -> Ints:
    """Its first entries say where each level begins."""
    sizes = [(cells >> 6 * (level + 1)) + 1 for level in range(_LEVELS)]
    chain = np.zeros(_LEVELS + sum(sizes), np.int64)
    chain[:_LEVELS] = _LEVELS + np.cumsum(sizes) - sizes
    return chain


@inlined
def toggle(chain: Ints, cell: Whole) -> None:
    for level in range(_LEVELS):
        word, bit = np.uint64(chain[level] + (cell >> 6)), 1 << (cell & 63)
        chain[word] ^= bit
        if chain[word] & ~bit:
            break
        cell >>= 6


@inlined
def greatest(chain: Ints) -> int:
    """-1 if the chain is empty."""
    if not chain[chain[_LEVELS - 1]]:
        return -1
    cell = 0
    for level in range(_LEVELS - 1, -1, -1):
        cell = cell << 6 | 63 - leading_zeros(chain[np.uint64(chain[level] + cell)])
    return cell
