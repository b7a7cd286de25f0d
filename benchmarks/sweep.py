"""Every model, on data that nothing was tuned to: `python -m benchmarks.sweep`."""

import json
import warnings
from functools import partial
from itertools import product

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from tests.scenes import arrays, document, scene_of
from tests.server import Server

from .interfaces import SIDE, over_http, over_the_socket
from .timing import best_time, milliseconds, print_table, times

SIZES = (26, 200, 2000, 10_000)
KINDS = list(product((2, 10), ("clustered", "integers", "unequal")))
OWN = {
    "1-NN": ("knn", {}, KNeighborsClassifier(1)),
    "15-NN": ("knn", {"k": 15}, KNeighborsClassifier(15)),
    "stump": ("stump", {}, DecisionTreeClassifier(max_depth=1)),
    "perceptron": ("perceptron", {}, make_pipeline(StandardScaler(), Perceptron())),
    "linear": ("linear", {}, make_pipeline(StandardScaler(), RidgeClassifier())),
    "logistic": ("logistic", {}, make_pipeline(StandardScaler(), LogisticRegression())),
    "naive Bayes": ("naive_bayes", {}, GaussianNB()),
}
WRAPPED = ("tree", "svm", "forest", "boosting", "network")


def rows_of(n, classes, data):
    random, labels = np.random.default_rng([n, classes]), np.arange(n) % classes
    places = random.normal(0, 3, (classes, 3, 2))[
        labels, random.integers(3, size=n)
    ] + random.normal(size=(n, 2))
    places = {"clustered": places, "integers": places.round(), "unequal": places * (1e4, 1e-2)}[
        data
    ]
    return [(x, y, f"c{c}") for (x, y), c in zip(places.tolist(), labels, strict=True)]


def cells_of(scene, side):
    xs, ys = scene.window.cells(side, side)
    return xs, ys, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def span(ratios, write=times):
    return f"{write(min(ratios))} to {write(max(ratios))}"


def fit_and_grid(peer, data, cells):
    """Both a label and a confidence for each cell, as ours gives."""
    fitted = clone(peer).fit(*data)
    if not hasattr(fitted, "predict_proba"):
        return fitted, fitted.predict(cells)
    shares = fitted.predict_proba(cells)
    return fitted, shares.argmax(axis=1), shares.max(axis=1)


def own_rows():
    for title, (kind, parameters, peer) in OWN.items():
        row = [title]
        for n in SIZES:
            ratios = []
            for classes, data in KINDS:
                scene = scene_of(rows_of(n, classes, data), kind, **parameters)
                xs, ys, cells = cells_of(scene, 256)
                ours = best_time(lambda s=scene, xs=xs, ys=ys: s.fit().paint(xs, ys), 2, 0.02)
                ratios.append(
                    best_time(partial(fit_and_grid, peer, arrays(scene), cells), 1, 0.02) / ours
                )
            row.append(span(ratios))
        yield row


def wrapped_rows():
    for kind in WRAPPED:
        row = [kind]
        for n, (classes, data) in zip(SIZES, [KINDS[i] for i in (0, 4, 5, 1)], strict=True):
            scene = scene_of(rows_of(n, classes, data), kind)
            xs, ys, cells = cells_of(scene, 256 if n < 2000 else 96)
            bare = scene.model.estimator(scene.training, 0)
            peer = (
                bare
                if kind in ("tree", "forest", "boosting")
                else make_pipeline(StandardScaler(), bare)
            )
            repeats = 3 if n < 2000 else 1
            ours = best_time(lambda s=scene, xs=xs, ys=ys: s.fit().paint(xs, ys), repeats)
            row.append(
                f"{ours / best_time(partial(fit_and_grid, peer, arrays(scene), cells), repeats):.2f}"
            )
        yield row


def baseline(peer, text, cells):
    """The same outputs from scikit-learn and JSON, with no network in between."""
    points = json.loads(text)["points"]
    data = (
        np.array([(p["x"], p["y"]) for p in points]),
        np.array([int(p["label"][1:]) for p in points]),
    )
    fitted, *grids = fit_and_grid(peer, data, cells)
    wrong = [
        fitted.predict(data[0]),
        cross_val_predict(peer, *data, cv=KFold(5, shuffle=True)),
    ] != data[1]
    return json.dumps([[grid.round(3).tolist() for grid in grids], wrong.tolist()])


def request_rows(server):
    for title, (kind, parameters, peer) in OWN.items():
        row = [title]
        for n, (classes, data) in zip(SIZES, [KINDS[i] for i in (1, 3, 2, 4)], strict=True):
            given = document(rows_of(n, classes, data), kind, **parameters)
            cells = cells_of(scene_of(rows_of(n, classes, data)), SIDE)[2]
            theirs = best_time(partial(baseline, peer, json.dumps(given), cells), 1)
            http, socket = over_http(server, given), over_the_socket(server, given)
            row.append(f"{milliseconds(http)} ms: {times(theirs / http)}, {times(theirs / socket)}")
        yield row


def main():
    warnings.simplefilter("ignore")
    header = ["Model", *(f"{n:,} points" for n in SIZES)]
    with threadpool_limits(1):
        print_table("Our models in process: times as fast as scikit-learn", header, own_rows())
        print_table(
            "The wrapped models in process: time, as a share of scikit-learn's",
            header,
            wrapped_rows(),
        )
        with Server() as server:
            print_table(
                "Whole requests: HTTP's time, then its ratio and the socket's",
                header,
                request_rows(server),
            )


if __name__ == "__main__":
    main()
