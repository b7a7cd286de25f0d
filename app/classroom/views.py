"""What each person may see of a room. Nothing else is ever sent to a student."""

import hashlib
import time
from collections import Counter, defaultdict
from typing import Any

import orjson

from ..models import MODELS
from .documents import State
from .rooms import Snapshot

Document = dict[str, Any]

PRESENT_SECONDS = 45
PUBLIC_BOARD = 10


def veiled(state: State) -> bool:
    return state.activity in ("predict", "contest") and not state.revealed


def for_students(scene: Document, state: State) -> Document:
    """Before a reveal: the points and the probe, with no seed, weights or threshold."""
    if not veiled(state):
        return scene
    kind = scene["model"]["kind"]
    blank = {"model": MODELS[kind](kind=kind).model_dump(), "rivals": [], "seed": 0, "source": None}
    return {**scene, **blank, "step": None}


def difference(before: Document, after: Document) -> Document:
    """The fields that differ. Of the points, it holds how many there are, and those that differ."""
    patch = {
        name: value
        for name, value in after.items()
        if name != "points" and value != before.get(name)
    }
    old, new = before["points"], after["points"]
    rows = [[row, point] for row, point in enumerate(new) if row >= len(old) or point != old[row]]
    return {**patch, "points": [len(new), rows]}


def patched(scene: Document, patch: Document) -> Document:
    length, rows = patch.get("points", (len(scene["points"]), []))
    points = scene["points"][:length]
    for row, point in rows:
        points[row : row + 1] = [point]
    return {**scene, **patch, "points": points}


class Views:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.state = snapshot, snapshot.state
        self.nicknames = {member.id: member.nickname for member in snapshot.members}
        self.private: dict[str, Document] = defaultdict(dict)
        self.rows: dict[tuple[str, str], int] = {}
        """Each student's point's place in the scene, by member and id."""
        self.public: Document = self.state.model_dump(
            exclude={"sheet", "sheet_axes", "earlier", "categories", "shown", "locked"}
        )
        self.lecturer_only: Document = {"locked": self.state.locked}
        self.whole: Document = orjson.loads(snapshot.scene)
        self.drawn = not veiled(self.state)
        """Whether students are sent a picture."""
        answers = {
            row.member: orjson.loads(row.value)
            for row in snapshot.answers
            if row.member in self.nicknames
        }
        if self.state.activity == "data":
            self._sheet()
        elif self.state.activity == "predict" and (self.state.open or self.state.revealed):
            self._question(answers)
        elif self.state.activity == "contest":
            self._contest(answers)
        self.scene = for_students(self.whole, self.state)
        since = time.time() - PRESENT_SECONDS
        people = [
            {"id": m.id, "nickname": m.nickname, "here": m.seen > since} for m in snapshot.members
        ]
        self.lecturer_only.update(members=people, answers=len(answers))

    def _sheet(self) -> None:
        """In an order that says nothing of who placed them, or of which go together."""
        names = {each["look"]: each["name"] for each in self.whole["classes"]}
        known = [point for point in self.snapshot.points if point.look in names]
        known.sort(key=lambda point: hashlib.sha256(f"{point.member}{point.id}".encode()).digest())
        self.whole["points"] = [{"x": p.x, "y": p.y, "label": names[p.look]} for p in known]
        for axis in "xy" if known else "":  # A typed point must not be out of its owner's reach.
            (low, high), values = self.whole["view"][axis], [getattr(p, axis) for p in known]
            margin = (high - low) / 25
            low, high = (
                (low if min(values) >= low else min(values) - margin),
                (high if max(values) <= high else max(values) + margin),
            )
            self.whole["view"][axis] = [low, high]
        for row, point in enumerate(known):
            self.rows[point.member, point.id] = row
            self.private[point.member].setdefault("points", []).append([row, point.id])

    def _question(self, answers: dict[str, Document]) -> None:
        hidden = orjson.loads(self.snapshot.hidden)
        self.public.update(caption=hidden["caption"], probe=hidden["probe"])
        for member, vote in answers.items():
            self.private[member]["vote"] = vote["label"]
        if self.state.revealed:
            counts = Counter(vote["label"] for vote in answers.values())
            self.public.update(
                answer=hidden["answer"], tally=[[name, counts[name]] for name in hidden["classes"]]
            )

    def _contest(self, answers: dict[str, Document]) -> None:
        """Equal errors share a rank, and are listed in the order that they came."""
        revealed = self.state.revealed
        by, shown = (
            ("test", ["training", "test", "model"]) if revealed else ("training", ["training"])
        )
        board: list[Document] = []
        for member, entry in sorted(answers.items(), key=lambda item: item[1][by]):
            rank = board[-1]["rank"] if board and board[-1][by] == entry[by] else len(board) + 1
            line = {"rank": rank, "nickname": self.nicknames[member], "caption": entry["caption"]}
            self.private[member]["entry"] = line = line | {name: entry[name] for name in shown}
            self.private[member]["model"] = entry["model"]
            board.append(line | {"id": member})
        self.lecturer_only["board"] = board
        self.public["board"] = [self.private[line["id"]]["entry"] for line in board[:PUBLIC_BOARD]]
        if revealed:
            self.whole["points"] += orjson.loads(self.snapshot.hidden)["test"]
            chosen = next(
                (line for line in board if line["id"] == self.state.shown), next(iter(board), None)
            )
            self.drawn = chosen is not None
            if chosen:
                self.whole["model"], self.public["shown"] = chosen["model"], chosen["nickname"]

    def of_member(self, member: str) -> Document:
        return {"nickname": self.nicknames[member], **self.private.get(member, {})}
