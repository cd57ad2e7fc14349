"""Sets of a voxel's neighbours as 27 bits: the one at (dz, dy, dx) is bit 13 + 9 dz + 3 dy + dx.

A picture uses the middle layer alone.
"""

from typing import Any, TypeAlias

from numba.cpython.unsafe.numbers import trailing_zeros

from treeviewer.runtime.jit import bare_kernel, inlined

Whole: TypeAlias = Any
"""An integer in a kernel. Casts fix its width, so that a callee compiles once, or say that it is not negative."""
CENTRE = 13
ALL = (1 << 27) - 1
_LEFT, _FRONT, _BOTTOM = 0o111111111, 0o007007007, 0o000000777
_RIGHT, _BACK = _LEFT << 2, _FRONT << 6
_CORNERS = 0o505000505
_FLAT_FACES = 0o000252000
FACES = {2: _FLAT_FACES, 3: 0o020252020}
"""The neighbours that share a side of a pixel, or a face of a voxel."""


@inlined
def first_of(bits: Whole) -> int:
    return trailing_zeros(bits)


@inlined
def count_of(bits: int) -> int:
    """LLVM knows this loop, and makes one instruction of it."""
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@inlined
def _along_x(bits: int) -> int:
    return bits | (bits & ~_RIGHT) << 1 | (bits & ~_LEFT) >> 1


@inlined
def _along_y(bits: int) -> int:
    return bits | (bits & ~_BACK) << 3 | (bits & ~_FRONT) >> 3


@inlined
def _along_z(bits: int) -> int:
    return (bits | bits << 9 | bits >> 9) & ALL


@inlined
def touching(bits: Whole) -> int:
    """These, and all that share at least a corner with one."""
    return _along_z(_along_y(_along_x(bits)))


@inlined
def bright_side(seed: int, higher: int) -> int:
    """The higher neighbours that are joined to those in `seed` without the voxel itself."""
    while True:
        grown = touching(seed) & higher
        if grown == seed:
            return seed
        seed = grown


@inlined
def dark_side(seed: int, higher: int) -> int:
    """The lower neighbours that are joined to those in `seed` face to face. Corners join nothing new."""
    lower = ~(higher | _CORNERS | 1 << CENTRE)
    while True:
        grown = (_along_x(seed) | _along_y(seed) | _along_z(seed)) & lower
        if grown == seed:
            return seed
        seed = grown


@bare_kernel
def sides_of(higher: int, faces: int) -> int:
    """The first neighbour of each dark side, or of each bright side if no `faces` are given."""
    left = faces & ~higher if faces else higher
    if faces == _FLAT_FACES:
        higher |= _BOTTOM | _BOTTOM << 18
    seeds = 0
    while left:
        seed = left & -left
        seeds |= seed
        left &= ~(dark_side(seed, higher) if faces else bright_side(seed, higher))
    return seeds
