"""Newton's method for likelihoods that may be flat, not concave, or greatest at infinity."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Floats

Slopes = Callable[[], tuple[Floats, Floats]]
"""Gives the gradient and the information (minus the Hessian), which a rejected step never needs."""
Objective = Callable[[Floats], tuple[float, Slopes]]

_TOLERANCE = 1e-5
_MOST_STEPS = 60
_LONGEST_STEP = 4.0
_MOST_HALVINGS = 20
_MOST_DOUBLINGS = 5


class Peak(NamedTuple):
    at: Floats
    height: float


def maximise(objective: Objective, start: Floats, *, to_beat: float = -np.inf) -> Peak:
    """Climb from `start`, and give up as soon as `to_beat` is plainly out of reach."""
    at = start
    height, slopes = objective(at)
    for count in range(_MOST_STEPS if len(at) else 0):
        gradient, information = slopes()
        step, concave = _step(gradient, information)
        promise = float(step @ gradient)
        hopeless = count > (0 if concave else 3) and height + 3 * promise + 0.5 < to_beat
        if promise < _TOLERANCE or hopeless:
            break
        step *= min(1.0, _LONGEST_STEP / np.abs(step).max())
        for _ in range(_MOST_HALVINGS):
            reached, slopes = objective(at + step)
            if reached > height:
                break
            step /= 2
        else:
            break
        # A parabola gains half of the promise. More means an exponential tail, as under separation: stride along it.
        if reached - height > 0.6 * promise:
            for _ in range(_MOST_DOUBLINGS):
                further, further_slopes = objective(at + 2 * step)
                if not further > reached + _TOLERANCE:
                    break
                step, reached, slopes = 2 * step, further, further_slopes
        # What is left after a short step is about the square of its departure from the parabola.
        settled = promise < 1 and (reached - height - promise / 2) ** 2 < 0.1 * _TOLERANCE * promise
        at, height = at + step, reached
        if settled:
            break
    return Peak(at, height)


def _step(gradient: Floats, information: Floats) -> tuple[Floats, bool]:
    """Newton's step, turned uphill where the likelihood curves upwards; and whether it is concave."""
    information.flat[:: len(gradient) + 1] += 1e-9 + 1e-13 * abs(information.trace())
    try:
        np.linalg.cholesky(information)
        return np.linalg.solve(information, gradient), True
    except np.linalg.LinAlgError:
        curvatures, axes = np.linalg.eigh(information)
        return axes @ (gradient @ axes / (np.abs(curvatures) + 1e-9)), False
