"""Whether a straight line can separate the classes."""

import numpy as np
import shapely

from ...arrays import Floats
from ..base import Examples


def inseparable_classes(examples: Examples) -> list[str]:
    """The classes that no line separates from all the rest.

    Two sets of points have a line between them exactly when their convex hulls do not touch.
    """
    places = np.stack([examples.x, examples.y], axis=1)
    found = []
    for c in range(len(examples.classes) if len(examples.classes) > 2 else 1):
        own = examples.labels == c
        if hull(places[own]).intersects(hull(places[~own])):
            found.append(examples.classes[c])
    return found


def hull(places: Floats) -> shapely.Geometry:
    # A line string is built in one call, and needs two points.
    return shapely.linestrings(np.concatenate([places, places[:1]])).convex_hull
