"""Plain decimals such as -12.5, read many at a time and rounded exactly as `float` rounds them."""

import numpy as np

from treeviewer.formats.tables.packed import SPARE, Packed
from treeviewer.model.arrays import Column, Flags, Floats

_MOST_DIGITS = 19  # that 64 bits hold
_POWERS_OF_FIVE = 5 ** np.arange(_MOST_DIGITS + 1, dtype=np.uint64)


def plain_decimals(cells: Packed) -> tuple[Floats, Column]:
    """The value and the decimal mark of each cell; NaN and 0 for a cell of any other form."""
    sizes = np.minimum(cells.sizes, SPARE).astype(np.uint8)
    places = np.arange(max(int(sizes.max()) + 7, 8) // 8 * 8, dtype=np.uint8)[:, None]
    codes = cells.first_codes(len(places)) * (places < sizes)
    digits = codes - np.uint8(ord("0"))
    is_digit, is_mark = digits < 10, (codes == ord(".")) | (codes == ord(","))
    count, marked, negative = is_digit.sum(axis=0, dtype=np.uint8), is_mark.any(axis=0), codes[0] == ord("-")
    fits = (count + marked + negative == sizes) & (count > 0) & (count <= _MOST_DIGITS)
    decimals = (sizes - 1 - (is_mark * places).max(axis=0)) * (marked & fits)
    values, known = _over_powers_of_ten(_joined(digits, is_digit), decimals)
    fits &= known
    return np.where(fits, values * (1 - 2.0 * negative), np.nan), (codes * is_mark).max(axis=0) * fits


def _joined(digits: Column, is_digit: Flags) -> Column:
    """The whole number that each column spells. Neighbours are joined in the smallest type that holds them."""
    values, scales = digits * is_digit, is_digit * np.uint8(9) + np.uint8(1)
    for kind in (np.uint8, np.uint16, np.uint32):
        shifts: Column = scales[1::2].astype(kind)
        values, scales = values[::2] * shifts + values[1::2], scales[::2] * shifts
    total = values[0].astype(np.uint64)
    for value, scale in zip(values[1:], scales[1:], strict=True):
        total = total * scale + value
    return total


def _over_powers_of_ten(wholes: Column, powers: Column) -> tuple[Floats, Flags]:
    """The nearest float to each `whole / 10**power`, and whether it is known: of the largest numbers it is not.

    Past 15 digits, dividing floats can miss the last bit, so the remainder corrects it. That is far below 2**63,
    and so is exact although both of its terms wrap around.
    """
    fives = _POWERS_OF_FIVE.take(powers)
    fractions, exponents = np.frexp(wholes / fives)
    leading, shifts = fractions * 2.0**53, 53 - exponents
    remainders = (wholes << shifts.astype(np.uint64)) - leading.astype(np.int64).view(np.uint64) * fives
    return np.ldexp(leading + remainders.view(np.int64) / fives.view(np.int64), -shifts - powers), shifts >= 0
