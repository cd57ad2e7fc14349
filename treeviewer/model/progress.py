"""How long work reports its progress and is cancelled."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with (done, total). It cancels the work by raising, usually `Cancelled`."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


def unwatched(done: int, total: int) -> None:
    """The progress callback of work that nobody follows."""


def part_of(progress: Progress, part: int, parts: int) -> Progress:
    """The callback for one of several equal parts of the work."""
    return lambda done, total: progress(part * total + done, parts * total)
