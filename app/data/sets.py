"""The starting sets. A larger size adds points and keeps the earlier ones where they were."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints


class Sample(NamedTuple):
    places: Floats
    """A row of (x, y) for each point."""
    labels: Ints


Draw = Callable[[int, float, int], Sample]


@dataclass(frozen=True)
class StartingSet:
    title: str
    about: str
    draw: Draw
    """From the size, the noise (0 to 1) and the seed."""
    size: int = 120
    noise: float = 0.3
    classes: tuple[str, ...] = ("A", "B")
    axes: tuple[str, str] = ("x", "y")


@dataclass(frozen=True)
class Shape:
    """Classes that take turns. A point is a random spot on its class's shape, plus Gaussian noise."""

    spot: Callable[[Ints, Floats, Floats], tuple[Floats, Floats]]
    """From the labels and two numbers that are uniform between 0 and 1."""
    blur: tuple[float, float]
    """The standard deviation of the noise, at a noise of 0 and of 1."""
    classes: int = 2

    def deviation(self, noise: float) -> float:
        return self.blur[0] + noise * (self.blur[1] - self.blur[0])

    def __call__(self, size: int, noise: float, seed: int) -> Sample:
        along, jitter = np.random.default_rng(seed).spawn(2)
        labels = np.arange(size) % self.classes
        places = np.stack(self.spot(labels, *along.random((size, 2)).T), axis=1)
        places += self.deviation(noise) * jitter.standard_normal((size, 2))
        return Sample(places.round(2) + 0.0, labels)


def polar(radius: Floats | float, turns: Floats) -> tuple[Floats, Floats]:
    return radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)


def blobs(labels: Ints, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    return polar(3.0, 0.55 + labels / 3)


def clusters(labels: Ints, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    return polar(1.5, 0.58 + labels / 2)


def moons(labels: Ints, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    x, y = polar(3.0, u / 2)
    side = 1 - 2 * labels
    return side * (x - 1.5), side * (y - 0.75)


def circles(labels: Ints, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    return polar(np.where(labels == 0, 4.0, 1.7), u)


def xor(labels: Ints, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    across = np.where(u < 0.5, -1, 1)
    return across * (0.3 + 3.7 * (2 * u % 1)), across * (1 - 2 * labels) * (0.3 + 3.7 * v)


def spirals(labels: Ints, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    out = np.sqrt(0.01 + 0.99 * u)  # The root spaces points evenly along the arm.
    return polar(4.8 * out, 1.5 * out + labels / 2)


# Weight in kg and height in cm, from the lecture: five dancers, then five players.
LECTURE_ROWS = np.array(
    [
        [(63, 190), (55, 185), (75, 202), (50, 180), (57, 174)],
        [(85, 150), (93, 145), (75, 130), (99, 163), (100, 171)],
    ],
    np.float64,
)


def rugby_and_ballet(size: int, noise: float, seed: int) -> Sample:
    """The lecture's ten people, then invented ones like them: eleven players to five dancers."""
    extra = max(0, size - 10)
    labels = (np.arange(extra) % 16 % 3 != 1).astype(np.int64)
    build, height = np.random.default_rng(seed).standard_normal((extra, 2)).T
    spread = 0.4 + 2 * noise
    centres = LECTURE_ROWS.mean(axis=1)[labels]
    # Taller people are heavier.
    invented = centres + spread * np.stack([6 * build + 4 * height, 9 * height], axis=1)
    # Below ten, take dancers and players in turn.
    given = np.sort(np.arange(10).reshape(2, 5).T.ravel()[:size])
    return Sample(
        np.concatenate([LECTURE_ROWS.reshape(10, 2)[given], np.maximum(invented.round(), 30)]),
        np.concatenate([given // 5, labels]),
    )


def blank(size: int, noise: float, seed: int) -> Sample:
    return Sample(np.empty((0, 2)), np.empty(0, np.int64))


SETS = {
    "rugby": StartingSet(
        "Rugby",
        "A rugby club and a ballet troupe. The first ten people are the lecture's; the others are "
        "invented.",
        rugby_and_ballet,
        size=26,
        noise=0.55,
        classes=("dancer", "player"),
        axes=("weight (kg)", "height (cm)"),
    ),
    "blobs": StartingSet(
        "Blobs",
        "Three groups with room between them.",
        Shape(blobs, (0.3, 1.8), classes=3),
        size=90,
        noise=0.25,
        classes=("A", "B", "C"),
    ),
    "overlap": StartingSet(
        "Overlap",
        "Two overlapping clusters: even the best boundary makes mistakes.",
        Shape(clusters, (0.7, 2.5)),
        noise=0.4,
    ),
    "moons": StartingSet(
        "Moons", "Two arcs that call for a curved boundary.", Shape(moons, (0, 2)), noise=0.45
    ),
    "circles": StartingSet(
        "Circles", "One class surrounds the other.", Shape(circles, (0, 1.6)), noise=0.3
    ),
    "xor": StartingSet(
        "XOR",
        "Each feature is useless alone; together they decide.",
        Shape(xor, (0, 1.6)),
        noise=0.15,
    ),
    "spirals": StartingSet(
        "Spirals",
        "Two arms that only a very flexible model can follow.",
        Shape(spirals, (0, 1)),
        size=200,
        noise=0.2,
    ),
    "blank": StartingSet("Blank", "An empty sheet for your own points.", blank, size=0, noise=0),
}
