"""How like the labelled examples a passage is, taken as a whole.

A network carries what it has learnt into talk that resembles nothing it has seen. Likeness fades there instead, and
it places a new wording of a known need beside the old ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from companion.core.ports import Vector

# How quickly an example's say fades with distance: slowly for the regression, fast for the nearest neighbours.
BROAD, NARROW = 4, 20
# What the regression gives far from every example, where 1 is a call for help and -1 is harmless.
UNFAMILIAR = -0.5
# Log-odds for each unit of the two opinions.
REGRESSION_WEIGHT, NEIGHBOURS_WEIGHT = 2.5, 0.4
# Directions are stored as whole numbers of this many to the unit, which fit a byte and compress well.
STEPS = 127


@dataclass(frozen=True)
class Likeness:
    # A row for each example: its direction, its coefficient in a kernel ridge regression, and whether it alerts.
    examples: Vector
    pulls: Vector
    calls: NDArray[np.bool_]

    def concern(self, texts: Sequence[Vector]) -> Vector:
        """In log-odds, from each text's token states."""
        cosines = directions(texts) @ self.examples.T
        regression = closeness(cosines, BROAD) @ self.pulls + UNFAMILIAR
        near = closeness(cosines, NARROW)
        neighbours = np.log((near @ self.calls) / (near @ ~self.calls))
        concern: Vector = REGRESSION_WEIGHT * regression + NEIGHBOURS_WEIGHT * neighbours
        return concern


def directions(texts: Sequence[NDArray[np.floating]]) -> Vector:
    means = np.stack([states.mean(axis=0, dtype=np.float32) for states in texts])
    units: Vector = means / np.linalg.norm(means, axis=1, keepdims=True)
    return units


def closeness(cosines: Vector, fading: int) -> Vector:
    found: Vector = np.exp(fading * (cosines - 1))
    return found
