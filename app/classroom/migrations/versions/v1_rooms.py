"""Rooms, with their members, points and answers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def columns(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def owner(name: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([name], [target], ondelete="CASCADE")


def upgrade() -> None:
    text, number, whole, key = sa.Text, sa.Double, sa.Integer, sa.PrimaryKeyConstraint
    op.create_table("settings", *columns(name=text, value=text), key("name"))
    op.create_table(
        "rooms",
        *columns(code=text, key=text, invite=text, network=text, touched=number, revision=whole),
        *columns(state=text, scene=text, hidden=text),
        key("code"),
    )
    op.create_table(
        "members",
        *columns(id=text, room=text, nickname=text, folded=text, network=text, seen=number),
        key("id"),
        owner("room", "rooms.code"),
        sa.UniqueConstraint("room", "folded"),
    )
    op.create_index("ix_members_room", "members", ["room"])
    op.create_table(
        "points",
        *columns(member=text, id=text, round=whole, x=number, y=number, look=whole, label=text),
        key("member", "id"),
        owner("member", "members.id"),
    )
    op.create_table(
        "answers",
        *columns(member=text, round=whole, given=number, value=text),
        key("member", "round"),
        owner("member", "members.id"),
    )
    op.create_table(
        "operations", *columns(room=text, id=text), key("room", "id"), owner("room", "rooms.code")
    )
