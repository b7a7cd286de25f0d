"""Whole requests over HTTP and the socket: `python -m benchmarks.interfaces`."""

import http.client
import itertools
import json
from functools import partial

from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits
from websockets.sync.client import connect

from tests.scenes import arrays, document, rows_of, scene_of, unpack
from tests.server import Server

from .cases import cells_of
from .timing import best_time, geometric_mean, met, milliseconds, print_table, times

SIDE = 512


def nudged(scene, wrap=lambda scene: scene):
    """Bodies in which one point has moved, so that no answer could come from a cache."""
    first = scene["points"][0]["x"]
    scene = {**scene, "points": [{**scene["points"][0], "x": "?"}, *scene["points"][1:]]}
    before, after = json.dumps(wrap(scene)).split('"?"')
    return (f"{before}{first + i / 1e6}{after}" for i in itertools.count())


def columns_of(scene):
    return scene.get("view", {}).get("width", SIDE)


def over_http(server, scene):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    bodies, answer = nudged(scene), bytearray()

    def post():
        connection.request(
            "POST", "/api/evaluate", next(bodies).encode(), {"content-type": "application/json"}
        )
        answer[:] = connection.getresponse().read()

    taken = best_time(post, 4, 0.15)
    assert len(json.loads(answer)["grid"]["x"]) == columns_of(scene)
    return taken


def over_the_socket(server, scene):
    """Until the final picture and the errors have both come."""
    messages, answer = nudged(scene, lambda scene: {"scene": scene}), bytearray()
    with connect(server.socket_url, max_size=None, proxy=None) as socket:

        def ask():
            socket.send(next(messages))
            picture = report = None
            while not (picture and report):
                reply = socket.recv()
                if isinstance(reply, str):
                    report = reply
                elif b'"draft":false' in reply[:100]:
                    picture = reply
            answer[:] = picture

        taken = best_time(ask, 4, 0.15)
    assert unpack(bytes(answer))["columns"] == columns_of(scene)
    return taken


def measure(server, n, peer, kind, **parameters):
    """The peer's time to predict alone, then ours over HTTP and the socket."""
    rows = rows_of("moons", n, seed=11)
    scene = scene_of(rows)
    x, y = scene.window.cells(SIDE, SIDE)
    cells = cells_of(x, y)
    data = arrays(scene)
    theirs = best_time(partial(peer.fit(*data).predict, cells), 2)
    given = document(rows, kind, **parameters)
    return theirs, over_http(server, given), over_the_socket(server, given)


def row(n, name, theirs, *ours):
    cells = [cell for taken in ours for cell in (milliseconds(taken), times(theirs / taken))]
    return f"{n:,}", name, milliseconds(theirs), *cells


def main():
    header = ["Points", "Model", "scikit-learn (ms)", "HTTP (ms)", "Ratio", "Socket (ms)", "Ratio"]
    with Server() as server, threadpool_limits(1):
        knn = {
            (n, k): measure(server, n, KNeighborsClassifier(k), "knn", k=k)
            for n in (26, 200, 2000, 10_000)
            for k in (1, 15)
        }
        rows = [row(n, f"{k}-NN", *taken) for (n, k), taken in knn.items()]
    print_table("Whole kNN requests, 512 × 512", header, rows)
    mean = geometric_mean(t[0] / t[1] for (n, _), t in knn.items() if n <= 2000)
    print(f"kNN over HTTP, up to 2,000 points: geometric mean {times(mean)} ({met(mean >= 20)}).\n")


if __name__ == "__main__":
    main()
