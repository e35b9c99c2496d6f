"""How a long job tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Told what is under way, and the share of it that is done."""
Report = Callable[[float], None]
"""Told the share of one task that is done."""


def quiet(task: str, share: float) -> None:
    pass
