"""The tables as they are now. Any change here needs a migration."""

import sqlalchemy as sa

metadata = sa.MetaData()


def belongs_to(
    table: str, key: str, kind: sa.types.TypeEngine[str], **options: bool
) -> sa.Column[str]:
    target = sa.ForeignKey(f"{table}s.{key}", ondelete="CASCADE")
    return sa.Column(table, kind, target, nullable=False, **options)  # type: ignore[arg-type]


settings = sa.Table(
    "settings",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

rooms = sa.Table(
    "rooms",
    metadata,
    sa.Column("code", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("invite", sa.Text, nullable=False),
    sa.Column("network", sa.Text, nullable=False),
    sa.Column("touched", sa.Double, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("scene", sa.Text, nullable=False),
    sa.Column("hidden", sa.Text, nullable=False),
)

# A member's id is a hash of their token, and a network is a keyed hash of an IP address.
members = sa.Table(
    "members",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    belongs_to("room", "code", sa.Text(), index=True),
    sa.Column("nickname", sa.Text, nullable=False),
    sa.Column("folded", sa.Text, nullable=False),
    sa.Column("network", sa.Text, nullable=False),
    sa.Column("seen", sa.Double, nullable=False),
    sa.UniqueConstraint("room", "folded"),
)

points = sa.Table(
    "points",
    metadata,
    belongs_to("member", "id", sa.Text(), primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("round", sa.Integer, nullable=False),
    sa.Column("x", sa.Double, nullable=False),
    sa.Column("y", sa.Double, nullable=False),
    sa.Column("look", sa.Integer, nullable=False),
    sa.Column("label", sa.Text, nullable=False),
)

answers = sa.Table(
    "answers",
    metadata,
    belongs_to("member", "id", sa.Text(), primary_key=True),
    sa.Column("round", sa.Integer, primary_key=True),
    sa.Column("given", sa.Double, nullable=False),
    sa.Column("value", sa.Text, nullable=False),
)

# What has been applied, so that a retry is not applied again.
operations = sa.Table(
    "operations",
    metadata,
    belongs_to("room", "code", sa.Text(), primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
)
