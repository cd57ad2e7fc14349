from decimal import Decimal

import numpy as np

from treeviewer.formats.tables.decimals import plain_decimals
from treeviewer.formats.tables.numbers import numbers
from treeviewer.formats.tables.packed import Packed


def read(texts):
    return plain_decimals(Packed.of([texts]))[0]


def test_up_to_nineteen_digits_are_rounded_as_python_rounds_them():
    rng, texts = np.random.default_rng(0), []
    for count in range(1, 20):
        for digits, point in zip(
            rng.integers(10, size=(500, count)), rng.integers(min(count, 12), size=500), strict=True
        ):
            spelled = "".join(map(str, digits))
            texts += [f"{spelled[:point]}.{spelled[point:]}", f"-{spelled[:point]}.{spelled[point:]}"]
    assert read(texts).tolist() == [*map(float, texts)]


def test_decimals_at_and_beside_the_midpoint_of_two_floats():
    rng = np.random.default_rng(1)
    lows = [*10 ** rng.uniform(0, 15, 1000), *rng.uniform(2**50, 2**52, 300), *np.nextafter(2.0 ** np.arange(1, 51), 0)]
    middles = [Decimal(low) + Decimal(np.spacing(low)) / 2 for low in lows]
    texts = [
        f"{middle + step * Decimal(10) ** (middle.adjusted() - 18):.19g}" for middle in middles for step in (-1, 0, 1)
    ]
    assert numbers(Packed.of([texts]), decimal_comma=False).values.tolist() == [*map(float, texts)]


def test_other_forms_are_left_to_the_caller():
    assert np.isnan(read(["", "-", ".", "1.2.3", "1-2", "1e3", "1 2", "9" * 19, "1" * 20, "0." + "1" * 280])).all()
