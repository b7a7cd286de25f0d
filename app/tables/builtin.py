"""Tables that come with the app, as CSV."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from ..loading import IMPORTING


def as_csv(names: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([list(names), *rows])
    return text.getvalue()


def bundled(loader: str) -> str:
    """scikit-learn's copies of the UCI sets."""
    with IMPORTING:
        from sklearn import datasets
    found = getattr(datasets, loader)()
    rows = zip(*found.data.T.tolist(), found.target_names[found.target], strict=True)
    return as_csv([*found.feature_names, "class"], rows)


def together(seed: int = 0, n: int = 400) -> str:
    """The class is whether two features have the same sign, so each says nothing alone.

    Two hints each say a little, which is what a greedy search goes for. The rest are noise.
    """
    random = np.random.default_rng(seed)
    first, second = np.resize([1, 1, -1, -1], n), np.resize([1, -1], n)
    same = first * second
    centres = [0.45 * same, first, 0 * same, 0.4 * same, second, 0 * same, 0 * same]
    blurs = np.array([1, 0.35, 1, 1, 0.35, 1, 1])[:, None]
    values = (centres + blurs * random.standard_normal((len(centres), n))).round(2)
    names = ["hint 1", "left key", "noise 1", "hint 2", "right key", "noise 2", "noise 3", "class"]
    return as_csv(names, zip(*values.tolist(), np.where(same > 0, "open", "shut"), strict=True))


BUILTIN: dict[str, Callable[[], str]] = {
    "iris": partial(bundled, "load_iris"),
    "wine": partial(bundled, "load_wine"),
    "cancer": partial(bundled, "load_breast_cancer"),
    "together": together,
}
