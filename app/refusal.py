"""The one way to say no to a user."""


class Refusal(Exception):
    """What was asked cannot be done with what was given. The text says why, and what would help."""
