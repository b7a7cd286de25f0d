"""The vote for many values of k at once. Each row of the arrays is one place's neighbours."""

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import kernel
from ..decision import TOLERANCE


def nearest_first(distance: Floats, k: int) -> Ints:
    """Each row's columns in order of distance, as far as any that could have a seat."""
    kth = np.partition(distance, k - 1, axis=1)[:, k - 1, None]
    seated = np.count_nonzero(distance <= kth * (1 + TOLERANCE), axis=1).max(initial=k)
    near = np.argpartition(distance, seated - 1, axis=1)[:, :seated]
    return np.take_along_axis(near, np.take_along_axis(distance, near, axis=1).argsort(), axis=1)


@kernel()
def tallies(distance: Floats, weights: Floats, labels: Ints, ks: Ints, classes: int) -> Floats:
    """The votes by class, k and place, with seats as in `knn.seats`. The values of k descend."""
    places, width = distance.shape
    votes = np.empty((classes, len(ks), places))
    inside, seated = np.empty(classes), np.empty(classes)
    for place in range(places):
        inside[:], seated[:] = 0.0, 0.0
        sure, reached = 0, 0
        for i in range(len(ks) - 1, -1, -1):
            kth = distance[place, ks[i] - 1]
            while distance[place, sure] < kth * (1 - TOLERANCE):
                inside[labels[place, sure]] += weights[place, sure]
                sure += 1
            while reached < width and distance[place, reached] <= kth * (1 + TOLERANCE):
                seated[labels[place, reached]] += weights[place, reached]
                reached += 1
            share = (ks[i] - sure) / (reached - sure)
            for c in range(classes):
                votes[c, i, place] = inside[c] + share * (seated[c] - inside[c])
    return votes
