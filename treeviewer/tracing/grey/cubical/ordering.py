"""A stable sort by level, several times faster than numpy's: of whole numbers that end in the index."""

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.runtime.jit import kernel


def brightest_first(levels: Floats) -> Ints:
    index_bits = (1 << len(levels).bit_length()) - 1
    keys = _keys(levels, index_bits)
    keys.sort()
    keys &= index_bits
    if levels.dtype == np.float32 or _descend(levels, keys):
        return keys
    return keys[np.argsort(-levels[keys], kind="stable")]  # some differ only in the bits that the index took


@kernel
def _keys(levels: Floats, index_bits: int) -> Ints:
    keys = np.empty(len(levels), np.int64)
    for index in range(len(levels)):
        bits = np.float64(0.0 - levels[index]).view(np.int64)  # unlike negation, this gives both zeros one sign
        keys[index] = (bits ^ (bits >> 63 & (1 << 63) - 1)) & ~index_bits | index
    return keys


@kernel
def _descend(levels: Floats, order: Ints) -> bool:
    rises = False
    for place in range(1, len(order)):
        rises |= levels[np.uint64(order[place])] > levels[np.uint64(order[place - 1])]
    return not rises
