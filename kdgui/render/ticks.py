"""Round numbers for axes, and numbers as people like to read them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from kdgui.index.layout import Floats


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(multiple * power for multiple in (1, 2, 5, 10, 20) if multiple * power >= least)


def ticks(low: float, high: float, least_step: float) -> list[tuple[float, str]]:
    """The round values between `low` and `high`, each with a label that tells it from its neighbours."""
    step = round_step(least_step)
    values = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    last_digit = math.floor(math.log10(step) + 1e-9)
    largest = max(abs(low), abs(high))
    if 1e-4 <= largest < 1e7:
        return [(value, f"{value:.{max(-last_digit, 0)}f}") for value in values]
    digits = max(math.floor(math.log10(largest)) - last_digit, 0) + 1
    return [(value, f"{value:.{digits}g}") for value in values]


def round_to_pixel(points: Floats, pixel: tuple[float, float]) -> Floats:
    """Drop the digits that a click cannot mean, so that placed points have short coordinates."""
    across, up = (-math.floor(math.log10(size)) for size in pixel)
    return np.reshape([(round(x, across), round(y, up)) for x, y in points.reshape(-1, 2).tolist()], points.shape)


def number_text(value: float, digits: int = 6) -> str:
    return f"{value + 0.0:.{digits}g}"  # Adding zero turns -0 into 0.


def point_text(point: ArrayLike, most: int = 6) -> str:
    values = np.asarray(point).tolist()
    return "(" + ", ".join(map(number_text, values[:most])) + (", …)" if len(values) > most else ")")


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
