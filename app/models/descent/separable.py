"""Whether a straight line can separate the classes.

Two sets of points have a line between them exactly when their convex hulls do not touch.
"""

import numpy as np
import shapely

from ...arrays import Flags, Floats
from ..base import Examples
from ..decision import TOLERANCE


class Hulls:
    """Convex hulls, with the points' bounding box taken as the unit square."""

    def __init__(self, examples: Examples) -> None:
        self.labels = examples.labels
        places = np.stack([examples.x, examples.y], axis=1)
        self.corner, self.size = places.min(axis=0), np.ptp(places, axis=0)
        self.size[self.size < 1e-200] = 1
        self.places = (places - self.corner) / self.size
        self.places[self.places < 1e-30] = 0  # The square of a tinier edge would vanish.

    def of(self, members: Flags) -> shapely.Geometry:
        places = self.places[members]
        # A line string is built in one call, and needs two points.
        return shapely.linestrings(np.concatenate([places, places[:1]])).convex_hull

    def in_units(self, hull: shapely.Geometry) -> Floats:
        return np.asarray(self.corner + self.size * shapely.get_coordinates(hull))

    def sides(self, label: int) -> tuple[shapely.Geometry, shapely.Geometry]:
        return self.of(self.labels == label), self.of(self.labels != label)

    def separable(self, label: int) -> bool:
        """Points that are in line as decimals still count as touching once rounded to floats."""
        own, rest = self.sides(label)
        shapely.prepare(own)
        return not shapely.dwithin(own, rest, TOLERANCE)


def inseparable_classes(examples: Examples) -> list[str]:
    """The classes that no line separates from all the rest."""
    hulls, names = Hulls(examples), examples.classes
    return [names[c] for c in range(len(names) if len(names) > 2 else 1) if not hulls.separable(c)]
