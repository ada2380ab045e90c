"""Made-up point sets with known classes. Each fits a sheet about 10 units high."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import Floats, Ints

Shape = Callable[[int, float, np.random.Generator], tuple[Floats, Ints]]


def blobs(count: int, noise: float, rng: np.random.Generator) -> tuple[Floats, Ints]:
    classes = np.arange(count) % 3
    return np.array([[2.5, 3.0], [9.5, 3.6], [5.6, 7.4]])[classes] + rng.normal(0, noise, (count, 2)), classes


SHAPES: dict[str, Shape] = {"blobs": blobs}


def generate(shape: str, count: int, noise: float = 1.0, seed: int = 0) -> tuple[Floats, Ints]:
    """(count, 2) points and their classes. A noise of 1 is the shape's usual scatter."""
    return SHAPES[shape](count, noise, np.random.default_rng(seed))
