"""Each stated limit from both sides: it can be reached, and one more is refused by name.

The client's timeout caps the time, and the last test caps the server's memory.
"""

import json

import psutil
import pytest

from app import limits
from app.lessons.files import written

from .hall import Hall, ask_to_join
from .scenes import LECTURE, document, random_rows

GOOD = document(LECTURE)
STEP = {"title": "t", "set": {"name": "rugby"}}


def both_sides(ask, limit, named=None):
    reached, passed = ask(limit), ask(limit + 1)
    assert reached.status_code == 200, reached.text
    assert passed.status_code in (413, 422)
    assert (named or f"{limit:,}") in passed.json()["detail"]


def with_levels(n):
    return document([(0, 0, "a")], "knn", {"axes": {"x_levels": [f"l{i}" for i in range(n)]}})


@pytest.mark.parametrize(
    ("path", "build", "limit"),
    [
        ("evaluate", lambda n: document(random_rows(0, n)), limits.POINTS),
        ("evaluate", lambda n: document(random_rows(0, 50, n)), limits.CLASSES),
        ("evaluate", lambda n: {**GOOD, "view": {"width": n, "height": n}}, limits.GRID_SIDE),
        ("evaluate", lambda n: document([(0, 0, "a" * n)]), limits.NAME_LENGTH),
        ("evaluate", lambda n: document(LECTURE, "logistic", epochs=n), limits.EPOCHS),
        ("evaluate", lambda n: {**GOOD, "rivals": [{"kind": "stump"}] * n}, limits.RIVALS),
        ("evaluate", with_levels, limits.LEVELS),
        ("predict", lambda n: {"scene": GOOD, "at": [[1, 2]] * n}, limits.QUERY_ROWS),
        ("lessons/save", lambda n: {"title": "t", "steps": [STEP] * n}, limits.LESSON_STEPS),
    ],
)
def test_a_document(client, path, build, limit):
    both_sides(lambda n: client.post(f"/api/{path}", json=build(n)), limit)


def test_a_message(client):
    def ask(n):
        body = json.dumps(GOOD).ljust(n)
        return client.post(
            "/api/evaluate", content=body, headers={"content-type": "application/json"}
        )

    both_sides(ask, limits.MESSAGE_BYTES, "8 MB")


def wide(n):
    return "".join(f"{row}.5," * (n - 1) + f"{'ab'[row % 2]}\n" for row in range(9)).encode()


def long(n):
    return "".join(f"{i % 97}.5,{i % 89}.5,{'ab'[i % 2]}\n" for i in range(n)).encode()


def heavy(n):
    rows = wide(100)
    return (rows * (n // len(rows))).ljust(n, b"\n")


def lesson(n):
    return written({"title": "t", "steps": [STEP]}).ljust(n, b"\n")


@pytest.mark.parametrize(
    ("path", "build", "limit", "named"),
    [
        ("tables", wide, limits.TABLE_COLUMNS, None),
        ("tables", long, limits.TABLE_ROWS, None),
        ("tables", heavy, limits.TABLE_BYTES, "20 MB"),
        ("lessons/open", lesson, limits.LESSON_BYTES, "2 MB"),
    ],
)
def test_a_file(client, path, build, limit, named):
    both_sides(lambda n: client.post(f"/api/{path}", files={"file": build(n)}), limit, named)


def test_a_nickname(server):
    with Hall(server.url) as hall:
        both_sides(lambda n: ask_to_join(hall.url, hall.code, "n" * n), limits.NICKNAME_LENGTH)


def test_the_server_stays_small_through_all_of_that(server):
    process = psutil.Process(server.process.pid)
    assert sum(each.memory_info().rss for each in [process, *process.children(True)]) < 2e9
