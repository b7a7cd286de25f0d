"""A room's state, and the operations that change it."""

from typing import Annotated, Any, Literal

from pydantic import Field

from .. import limits
from ..scene import AnyModel, Axes, Coordinate, Document, Name, Scene

Token = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Activity = Literal["follow", "data", "predict", "contest"]


def with_view(scene: Scene) -> dict[str, Any]:
    """The scene as it is stored: with a view that holds still as points come and go."""
    left, right, bottom, top = scene.window
    return {**scene.model_dump(), "view": {"x": [left, right], "y": [bottom, top]}}


class State(Document):
    activity: Activity = "follow"
    round: int = 0
    """Counts questions, contests and sheets of points."""
    locked: bool = False
    frozen: bool = False
    open: bool = False
    """Whether votes or entries are being taken."""
    revealed: bool = False
    words: str = ""
    """What the lecturer's lesson says at this step."""
    errors: bool = True
    """Whether that step shows the errors."""
    sheet: int = 0
    """The round of the students' points. It lasts through other activities."""
    sheet_axes: Axes | None = None
    earlier: list[tuple[Axes, int]] = []
    """Sheets with other axes, which come back when their axes do."""
    categories: dict[str, Axes] = {}
    """The axes of each sheet that has points on a categorical one, so the results can name them."""
    shown: str | None = None
    """The member whose entry is on the plot."""


class Show(Document):
    op: Literal["show"]
    scene: Scene
    words: Annotated[str, Field(max_length=2500)] = ""
    errors: bool = True


class Start(Document):
    op: Literal["start"]
    activity: Literal["follow", "data", "predict"]
    scene: Scene


class Ask(Document):
    op: Literal["ask"]
    scene: Scene


class Contest(Document):
    op: Literal["contest"]
    name: Literal["blobs", "overlap", "moons", "circles", "xor", "spirals"] = "moons"
    size: Annotated[int, Field(ge=10, le=300)] = 100
    noise: Annotated[float, Field(ge=0, le=1)] = 0.6


class Reveal(Document):
    op: Literal["reveal"]
    round: int


class Switch(Document):
    op: Literal["lock", "freeze"]
    on: bool


class Pick(Document):
    op: Literal["expel", "spotlight"]
    member: Token


class Strike(Document):
    """Points are named by their place, so that the lecturer's page need not know whose they are."""

    op: Literal["strike"]
    places: Annotated[list[tuple[Coordinate, Coordinate]], Field(max_length=limits.POINTS)]


class Clear(Document):
    op: Literal["clear"]


class Place(Document):
    op: Literal["add", "move"]
    point: Token
    x: Coordinate
    y: Coordinate
    label: Name


class Withdraw(Document):
    op: Literal["withdraw"]
    point: Token


class Vote(Document):
    op: Literal["vote"]
    round: int
    label: Name


class Enter(Document):
    op: Literal["enter"]
    round: int
    model: AnyModel


ByLecturer = Show | Start | Ask | Contest | Reveal | Switch | Pick | Strike | Clear
ByStudent = Place | Withdraw | Vote | Enter
Operation = Annotated[ByLecturer | ByStudent, Field(discriminator="op")]
