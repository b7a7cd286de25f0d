"""Applies an operation to a room: once, in one transaction, and only for someone who may."""

import time
from dataclasses import dataclass
from typing import Any

import orjson
import sqlalchemy as sa

from .. import limits
from ..refusal import Refusal
from ..scene import Axes, Scene
from .access import Denied
from .documents import (
    Activity,
    Ask,
    ByLecturer,
    ByStudent,
    Clear,
    Contest,
    Enter,
    Pick,
    Place,
    Reveal,
    Show,
    Start,
    State,
    Strike,
    Switch,
    Vote,
    Withdraw,
    with_view,
)
from .rooms import advance
from .schema import answers, members, operations, points, rooms

REACH = 1.0
"""How many widths of the lecturer's view a student's point may lie outside it."""


def check_role(operation: ByLecturer | ByStudent, member: str | None) -> None:
    if isinstance(operation, ByStudent) != (member is not None):
        raise Refusal(f"Only {'the lecturer' if member else 'a student'} can do that.")


def fits(scene: dict[str, Any], x: float, y: float) -> bool:
    """One wild point would wreck every scaled model, for everyone."""
    for axis, value in (("x", x), ("y", y)):
        (low, high), levels = scene["view"][axis], scene["axes"][f"{axis}_levels"]
        near = low - REACH * (high - low) <= value <= high + REACH * (high - low)
        if not (value in range(len(levels)) if levels else near):
            return False
    return True


@dataclass
class Change:
    connection: sa.Connection
    code: str
    state: State
    computed: dict[str, Any]

    def store(self, **columns: Any) -> None:
        texts = {name: orjson.dumps(value).decode() for name, value in columns.items()}
        self.connection.execute(rooms.update().where(rooms.c.code == self.code).values(**texts))

    def load(self, name: str) -> Any:
        query = sa.select(rooms.c[name]).where(rooms.c.code == self.code)
        return orjson.loads(self.connection.execute(query).scalar_one())

    def store_scene(self, scene: Scene) -> None:
        document = with_view(scene)
        self.store(scene={**document, "points": []} if self.state.activity == "data" else document)

    def begin(self, activity: Activity, open: bool = False) -> None:
        state = self.state
        state.errors = True
        state.activity, state.round, state.open = activity, state.round + 1, open
        state.revealed, state.shown, state.words = False, None, ""

    def turn_to_sheet(self, axes: Axes) -> None:
        state = self.state
        if state.sheet_axes:
            state.earlier = [*state.earlier[-20:], (state.sheet_axes, state.sheet)]
        known = (sheet for other, sheet in reversed(state.earlier) if other == axes)
        state.sheet, state.sheet_axes, state.frozen = next(known, state.round), axes, False

    @property
    def on_sheet(self) -> sa.ColumnElement[bool]:
        here = sa.select(members.c.id).where(members.c.room == self.code)
        return points.c.member.in_(here) & (points.c.round == self.state.sheet)

    def by_lecturer(self, operation: ByLecturer) -> None:
        state = self.state
        match operation:
            case Show() if state.activity != "contest" and not state.open:
                self.store_scene(operation.scene)
                state.errors = operation.errors or state.activity != "follow"
                state.words = operation.words if state.activity == "follow" else ""
                state.sheet_axes = (
                    operation.scene.axes if state.activity == "data" else state.sheet_axes
                )
            case Start():
                self.begin(operation.activity)
                self.store_scene(operation.scene)
                if operation.activity == "data" and operation.scene.axes != state.sheet_axes:
                    self.turn_to_sheet(operation.scene.axes)
            case Ask():
                self.begin("predict", open=True)
                self.store_scene(operation.scene)
                self.store(hidden=self.computed)
            case Contest():
                self.begin("contest", open=True)
                self.store_scene(Scene.model_validate(self.computed["scene"]))
                self.store(hidden={"test": self.computed["test"]})
            case Reveal() if state.open and operation.round == state.round:
                state.open, state.revealed = False, True
            case Switch():
                setattr(state, "locked" if operation.op == "lock" else "frozen", operation.on)
            case Pick(op="expel"):
                whom = members.c.id == operation.member, members.c.room == self.code
                self.connection.execute(members.delete().where(*whom))
            case Pick() if state.revealed:
                state.shown = operation.member
            case Strike():
                places = sa.tuple_(points.c.x, points.c.y).in_(operation.places)
                self.connection.execute(points.delete().where(self.on_sheet, places))
            case Clear() if state.activity == "data":
                self.begin("data")
                state.sheet, state.frozen = state.round, False

    def place(self, member: str, operation: Place | Withdraw) -> None:
        if self.state.activity != "data" or self.state.frozen:
            raise Refusal(
                "The plot is frozen." if self.state.frozen else "Points are not being taken now."
            )
        mine = (points.c.member == member) & (points.c.round == self.state.sheet)
        this = mine & (points.c.id == operation.point)
        if isinstance(operation, Withdraw):
            self.connection.execute(points.delete().where(this))
            return
        scene = self.load("scene")
        looks = {each["name"]: each["look"] for each in scene["classes"]}
        if operation.label not in looks:
            raise Refusal("That class is not on the plot.")
        if not fits(scene, operation.x, operation.y):
            raise Refusal("That is too far outside the plot. Check the units.")
        values = {
            "x": operation.x,
            "y": operation.y,
            "label": operation.label.replace("\0", ""),  # PostgreSQL's text cannot hold it.
            "look": looks[operation.label],
        }
        if self.connection.execute(points.update().where(this).values(**values)).rowcount:
            return
        ids = sa.select(points.c.id).where(
            points.c.member == member, points.c.id == operation.point
        )
        if operation.op == "move" or self.connection.scalar(ids):
            raise Refusal("That point has been removed.")
        for where, most, whose in (
            (mine, limits.POINTS_EACH, "You have"),
            (self.on_sheet, limits.POINTS, "The room has"),
        ):
            if (
                self.connection.execute(sa.select(sa.func.count()).where(where)).scalar_one()
                >= most
            ):
                raise Refusal(f"{whose} the limit of {most:,} points.")
        axes, sheet = Axes.model_validate(scene["axes"]), str(self.state.sheet)
        if (axes.x_levels or axes.y_levels) and self.state.categories.get(sheet) != axes:
            self.state.categories[sheet] = axes
            self.store(state=self.state.model_dump())
        self.connection.execute(
            points.insert().values(
                member=member, id=operation.point, round=self.state.sheet, **values
            )
        )

    def answer(self, member: str, operation: Vote | Enter) -> None:
        state, value = self.state, self.computed
        activity = "predict" if isinstance(operation, Vote) else "contest"
        # An entry has scores only if it came before the reveal.
        if (state.activity, state.round) != (activity, operation.round) or not (
            state.open or value
        ):
            raise Refusal("That round is over, so this was not counted.")
        if isinstance(operation, Enter) and not value:
            raise Refusal("That entry came too early. Send it again.")
        if isinstance(operation, Vote):
            hidden = self.load("hidden")
            if operation.label not in hidden["classes"]:
                raise Refusal("That class is not on the plot.")
            value = {"label": operation.label, "right": operation.label in hidden["answer"]}
            value |= {"caption": hidden["caption"], **hidden["probe"]}
        which = {"member": member, "round": state.round}
        self.connection.execute(answers.delete().filter_by(**which))
        self.connection.execute(
            answers.insert().values(**which, given=time.time(), value=orjson.dumps(value).decode())
        )


def apply(
    connection: sa.Connection,
    code: str,
    member: str | None,
    number: str,
    operation: ByLecturer | ByStudent,
    computed: dict[str, Any],
) -> int:
    """Gives a revision of the room that has it."""
    check_role(operation, member)
    room, mark = advance(connection, code), {"room": code, "id": f"{member or ''}:{number}"}
    if member and not connection.scalar(sa.select(members.c.id).where(members.c.id == member)):
        raise Denied(403, "The lecturer has removed you from this room.")
    if not connection.scalar(sa.select(operations.c.id).filter_by(**mark)):
        change = Change(connection, code, State.model_validate_json(room.state), computed)
        if isinstance(operation, Place | Withdraw):
            change.place(member or "", operation)
        elif isinstance(operation, Vote | Enter):
            change.answer(member or "", operation)
        else:
            change.by_lecturer(operation)
            change.store(state=change.state.model_dump())
        connection.execute(operations.insert().values(**mark))
    return int(room.revision)
